"""Take a term apart as it is written: up to notation, bracketing and commuting, with nothing multiplied out.

A fact may replace only what is visible in this sense. The normal form would let a student skip any number of steps.
"""

from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from grader.maths.algebra.monomials import UNIT, Rational, spell
from grader.maths.algebra.normal import normal
from grader.maths.limits import memoised, spend
from grader.maths.terms import SCALAR, TRUTH, Shape, Term, inverse, number, unbracketed

_REPEATED_UP_TO = 6  # A³ shows A A A
KEEP_POWERS, EXPAND_POWERS = False, True  # for `expand_powers`, which a memoised function can't take by keyword


class Product(NamedTuple):
    """A product: a rational number, scalars in any order, and a chain of matrices and vectors in order.

    An inner product is one scalar: a `mul` node over the chain from its row to its column.
    """

    coefficient: Rational = 1
    scalars: tuple[Term, ...] = ()
    chain: tuple[Term, ...] = ()

    def term(self, shape: Shape) -> Term:
        """The product as a term of this shape."""
        factors = (*([] if self.coefficient == 1 else [number(self.coefficient)]), *self.scalars, *self.chain)
        if shape != SCALAR and not self.chain:
            factors += (Term("identity", shape=shape),)
        return factors[0] if len(factors) == 1 else Term("mul", factors, shape) if factors else number(1)


def chain_product(chain: tuple[Term, ...]) -> Term:
    """The product of a chain that is not empty."""
    return chain[0] if len(chain) == 1 else Term("mul", chain, Shape(chain[0].shape.rows, chain[-1].shape.columns))


def transposed_chain(chain: tuple[Term, ...]) -> tuple[Term, ...]:
    """The transpose of a chain, kept as one factor."""
    if not chain:
        return ()
    whole = chain_product(chain)
    if whole.op == "transpose":
        return as_product(whole.operand, KEEP_POWERS).chain
    return (Term("transpose", (whole,), whole.shape.transposed),)


def inner_product_chains(factor: Term) -> list[tuple[Term, ...]]:
    """The chains of an inner product, read from either end. Other scalars have none."""
    if factor.op != "mul":
        return []
    row, *rest = factor.args
    return (
        [factor.args, transposed_chain(tuple(rest)) + transposed_chain((row,))]
        if row.op == "transpose"
        else [factor.args]
    )


@memoised
def as_product(term: Term, expand_powers: bool) -> Product:
    """A term as a product. With `expand_powers`, small powers are written as repeated factors."""
    op, args = term.op, term.args
    if op == "number":
        return Product(Fraction(term.name))
    if op == "identity":
        return Product()
    if op in ("group", "mul", "neg"):
        return _product([Product(-1 if op == "neg" else 1), *(as_product(arg, expand_powers) for arg in args)])
    if op in ("transpose", "dot"):
        first = as_product(args[0], expand_powers)
        return _product(
            [first._replace(chain=transposed_chain(first.chain)), *(as_product(arg, expand_powers) for arg in args[1:])]
        )
    if op == "div" and as_product(term.right, expand_powers).coefficient:
        return _product([as_product(term.left, expand_powers), _reciprocal(as_product(term.right, expand_powers))])
    if op == "pow" and (written_out := _power(term, expand_powers)):
        return written_out
    return Product(scalars=(term,)) if term.shape == SCALAR else Product(chain=(term,))


def _power(term: Term, expand_powers: bool) -> Product | None:
    base, exponent = unbracketed(term.base), normal(term.exponent)
    times = int(exponent.get(UNIT, 0))
    if exponent.keys() - {UNIT} or abs(times) > _REPEATED_UP_TO:
        return None
    if base.op == "norm" and times % 2 == 0 and base.operand.shape.columns == "1":
        base, times = Term("dot", base.args * 2), times // 2
    if times not in (0, 1) and not expand_powers:
        return None
    normal(term)  # refuses a number that is too large
    inner = as_product(base, expand_powers)
    if times >= 0:
        return _product([inner] * times)
    return _product([_reciprocal(inner)] * -times) if term.shape == SCALAR and inner.coefficient else None


def _reciprocal(scalar: Product) -> Product:
    return Product(1 / Fraction(scalar.coefficient), tuple(map(inverse, scalar.scalars)))


def _product(parts: Iterable[Product]) -> Product:
    coefficient: Rational = 1
    scalars: list[Term] = []
    chain: list[Term] = []
    row = None
    for part in parts:
        spend((len(part.scalars) + len(part.chain)) // 2)
        coefficient = coefficient * part.coefficient if part.coefficient != 1 else coefficient
        scalars += part.scalars
        for factor in part.chain:
            row = len(chain) if factor.shape.rows == "1" else row
            chain.append(factor)
            if factor.shape.columns == "1" and row is not None:
                scalars.append(Term("mul", tuple(chain[row:])))
                chain, row = chain[:row], None
    return Product(coefficient, tuple(scalars), tuple(chain))


@memoised
def summands(term: Term, expand_powers: bool) -> list[Product]:
    """A term as a sum of products."""
    whole = as_product(term, expand_powers)
    factors = whole.scalars + whole.chain
    if len(factors) != 1 or factors[0].op != "add" or factors[0].shape != term.shape or abs(whole.coefficient) != 1:
        return [whole]
    parts = (part for arg in factors[0].args for part in summands(arg, expand_powers))
    return [part._replace(coefficient=part.coefficient * whole.coefficient) for part in parts]


@memoised
def outline(term: Term) -> str:
    """Text that two terms share if they show the same. That doesn't prove them equal; the normal form does."""
    if term.shape == TRUTH or term.op == "index":
        return _factor(term)
    return "+".join(sorted(f"{product}*{total}" for product, total in summand_outlines(term).items()))


def summand_outlines(term: Term) -> dict[str, Rational]:
    """The outlines of an expression's summands, each with its coefficient."""
    totals: dict[str, Rational] = {}
    for coefficient, scalars, chain in summands(term, EXPAND_POWERS):
        if all(factor.op != "zero" for factor in scalars + chain):
            product = " ".join([*sorted(map(_factor, scalars)), *map(_factor, chain)])
            spend(len(product) // 100)
            totals[product] = totals.get(product, 0) + coefficient
    return {product: total for product, total in totals.items() if total}


def _factor(term: Term) -> str:
    if term.op == "mul":
        return f"<{min(' '.join(map(_factor, view)) for view in inner_product_chains(term))}>"
    if term.op == "index":
        return "#" if "#" in term.name else term.name
    if term.op == "add":
        return f"({outline(term)})"
    if term.op == "pow":
        return f"({outline(term.base)})^({spell(normal(term.exponent))})"
    if term.op == "div":  # by zero
        return repr(term)
    return f"{term.op}:{term.name}({','.join(map(outline, term.args))})"
