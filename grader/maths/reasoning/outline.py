"""What a term shows: its parts up to notation, bracketing and commuting, with nothing multiplied out."""

from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from grader.maths.algebra.monomials import UNIT, Rational, spell
from grader.maths.algebra.normal import normal
from grader.maths.limits import remembered, spend
from grader.maths.terms import SCALAR, TRUTH, Shape, Term, bare, number

_REPEATED_UP_TO = 6  # A³ shows A A A


class Flat(NamedTuple):
    """A product: a rational number, scalars in any order, and a chain of matrices and vectors in order.

    An inner product is one scalar: a `mul` node over the chain from its row to its column.
    """

    coefficient: Rational = 1
    scalars: tuple[Term, ...] = ()
    chain: tuple[Term, ...] = ()

    def term(self, shape: Shape) -> Term:
        """The product as a term."""
        factors = (*([] if self.coefficient == 1 else [number(self.coefficient)]), *self.scalars, *self.chain)
        if shape != SCALAR and not self.chain:
            factors += (Term("identity", shape=shape),)
        return factors[0] if len(factors) == 1 else Term("mul", factors, shape) if factors else number(1)


def joined(chain: tuple[Term, ...]) -> Term:
    """The product of a chain that is not empty."""
    return chain[0] if len(chain) == 1 else Term("mul", chain, (chain[0].shape[0], chain[-1].shape[1]))


def turned(chain: tuple[Term, ...]) -> tuple[Term, ...]:
    """The transpose of a chain, kept as one factor."""
    if not chain:
        return ()
    whole = joined(chain)
    if whole.op == "transpose":
        return flat(whole.args[0], False).chain
    return (Term("transpose", (whole,), (whole.shape[1], whole.shape[0])),)


def views(factor: Term) -> list[tuple[Term, ...]]:
    """The chains of an inner product, read from either end. Other scalars have none."""
    if factor.op != "mul":
        return []
    row, *rest = factor.args
    return [factor.args, turned(tuple(rest)) + turned((row,))] if row.op == "transpose" else [factor.args]


@remembered
def flat(term: Term, repeat: bool) -> Flat:
    """A term as a product. With `repeat`, small powers are written as repeated factors."""
    op, args = term.op, term.args
    if op == "number":
        return Flat(Fraction(term.name))
    if op == "identity":
        return Flat()
    if op in ("group", "mul", "neg"):
        return _product([Flat(-1 if op == "neg" else 1), *(flat(arg, repeat) for arg in args)])
    if op in ("transpose", "dot"):
        first = flat(args[0], repeat)
        return _product([first._replace(chain=turned(first.chain)), *(flat(arg, repeat) for arg in args[1:])])
    if op == "div" and flat(args[1], repeat).coefficient:
        return _product([flat(args[0], repeat), _reciprocal(flat(args[1], repeat))])
    if op == "pow" and (written_out := _power(term, repeat)):
        return written_out
    return Flat(scalars=(term,)) if term.shape == SCALAR else Flat(chain=(term,))


def _power(term: Term, repeat: bool) -> Flat | None:
    base, exponent = bare(term.args[0]), normal(term.args[1])
    times = int(exponent.get(UNIT, 0))
    if exponent.keys() - {UNIT} or abs(times) > _REPEATED_UP_TO:
        return None
    if base.op == "norm" and times % 2 == 0 and base.args[0].shape[1] == "1":
        base, times = Term("dot", base.args * 2), times // 2
    if times not in (0, 1) and not repeat:
        return None
    normal(term)  # refuses a number that is too large
    inner = flat(base, repeat)
    if times >= 0:
        return _product([inner] * times)
    return _product([_reciprocal(inner)] * -times) if term.shape == SCALAR and inner.coefficient else None


def _reciprocal(scalar: Flat) -> Flat:
    return Flat(1 / Fraction(scalar.coefficient), tuple(Term("pow", (part, number(-1))) for part in scalar.scalars))


def _product(parts: Iterable[Flat]) -> Flat:
    coefficient: Rational = 1
    scalars: list[Term] = []
    chain: list[Term] = []
    row = None
    for part in parts:
        spend((len(part.scalars) + len(part.chain)) // 2)
        coefficient = coefficient * part.coefficient if part.coefficient != 1 else coefficient
        scalars += part.scalars
        for factor in part.chain:
            row = len(chain) if factor.shape[0] == "1" else row
            chain.append(factor)
            if factor.shape[1] == "1" and row is not None:
                scalars.append(Term("mul", tuple(chain[row:])))
                chain, row = chain[:row], None
    return Flat(coefficient, tuple(scalars), tuple(chain))


@remembered
def summands(term: Term, repeat: bool) -> list[Flat]:
    """A term as a sum of products."""
    whole = flat(term, repeat)
    factors = whole.scalars + whole.chain
    if len(factors) != 1 or factors[0].op != "add" or factors[0].shape != term.shape or abs(whole.coefficient) != 1:
        return [whole]
    parts = (part for arg in factors[0].args for part in summands(arg, repeat))
    return [part._replace(coefficient=part.coefficient * whole.coefficient) for part in parts]


@remembered
def outline(term: Term) -> str:
    """Text that two terms share if they show the same. That doesn't prove them equal; the normal form does."""
    if term.shape == TRUTH or term.op == "index":
        return _factor(term)
    return "+".join(sorted(f"{product}*{total}" for product, total in shown(term).items()))


def shown(term: Term) -> dict[str, Rational]:
    """The outlines of an expression's summands, each with its coefficient."""
    totals: dict[str, Rational] = {}
    for coefficient, scalars, chain in summands(term, True):
        if all(factor.op != "zero" for factor in scalars + chain):
            product = " ".join([*sorted(map(_factor, scalars)), *map(_factor, chain)])
            spend(len(product) // 100)
            totals[product] = totals.get(product, 0) + coefficient
    return {product: total for product, total in totals.items() if total}


def _factor(term: Term) -> str:
    if term.op == "mul":
        return f"<{min(' '.join(map(_factor, view)) for view in views(term))}>"
    if term.op == "index":
        return "#" if "#" in term.name else term.name
    if term.op == "add":
        return f"({outline(term)})"
    if term.op == "pow":
        return f"({outline(term.args[0])})^({spell(normal(term.args[1]))})"
    if term.op == "div":  # by zero
        return repr(term)
    return f"{term.op}:{term.name}({','.join(map(outline, term.args))})"
