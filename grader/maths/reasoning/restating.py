"""Whether a statement only says another again: in other notation, rearranged, or padded with ones and zeros."""

from collections.abc import Iterator
from itertools import pairwise, permutations

from grader.maths.algebra.division import quotient
from grader.maths.algebra.monomials import UNIT, Poly
from grader.maths.algebra.normal import equal, normal
from grader.maths.algebra.poly import ONE, add
from grader.maths.limits import memoised
from grader.maths.reasoning.facts import notations
from grader.maths.reasoning.logic import same
from grader.maths.reasoning.outline import (
    EXPAND_POWERS,
    KEEP_POWERS,
    Product,
    as_product,
    chain_product,
    inner_product_chains,
    outline,
    summands,
)
from grader.maths.reasoning.premises import cleared
from grader.maths.terms import (
    BINDERS,
    RELATIONS,
    SCALAR,
    TRUTH,
    Term,
    free_indices,
    index,
    is_vector,
    minus,
    names,
    number,
    square,
    substitute,
    subterms,
    tree_size,
    unbracketed,
    zero_of,
)


@memoised
def unpadded(term: Term) -> Term:
    """A term without factors of 1, added zeros or anything else that leaves a part of it as it is."""
    if term.op in ("letter", "index", "number", "identity", "zero", "eig"):
        return term
    term = term.with_args(*map(unpadded, term.args))
    if term.shape == TRUTH:
        return term
    value = normal(term)
    if value.keys() <= {UNIT} and (term.shape.rows == term.shape.columns or not value):
        return Product(value[UNIT]).term(term.shape) if value else zero_of(term.shape)
    product = as_product(term, KEEP_POWERS)
    if term.op == "mul" and len(term.args) == 2 and term.left == term.right and term.left.op == "norm":
        return square(term.left)
    if product.coefficient != 1 and [each.op for each in product.scalars + product.chain] == ["add"]:
        [total] = product.scalars + product.chain
        shares = (Product(product.coefficient, chain=(arg,)).term(total.shape) for arg in total.args)
        term = total.with_args(*shares) if total.shape == term.shape else term
    parts = [part for part in _parts(term) if part.shape == term.shape and part.op != "index"]
    parts += [number(1)] if term.op == "div" else []
    return min((part for part in parts if equal(part, term)), key=lambda part: tree_size(part).nodes, default=term)


def _parts(term: Term) -> Iterator[Term]:
    for arg in term.args if term.op not in BINDERS else ():
        yield arg
        yield from _parts(arg)


def restates(claim: Term, other: Term, givens: tuple[Term, ...] = ()) -> bool:
    """Whether a statement shows nothing but another. Of two relations, only the sides count and not the signs.

    What the `givens` say is 1 or 0 may be padding too.
    """
    pairs = dict.fromkeys([(claim, other), (_with_values(claim, givens), _with_values(other, givens))])
    return claim == other or any(
        _restates(_at_any_index(unpadded(one)), _at_any_index(unpadded(two))) for one, two in pairs
    )


def is_written_alike(equation: Term, givens: tuple[Term, ...]) -> bool:
    """Whether the two sides of an equation differ only by padding and notation."""
    sides = unpadded(_with_values(equation, givens)).args
    return not normal(_in_pieces(minus(*sides), frozenset(_brackets(minus(*sides)))))


@memoised
def _with_values(term: Term, givens: tuple[Term, ...]) -> Term:
    """A term with 1 or 0 for each number that a given says is so."""
    if value := _value_of(term, givens):
        return value
    term = term.with_args(*(_with_values(arg, givens) for arg in term.args))
    if term.op in ("mul", "dot", "pow"):  # as in ‖a u‖², which shows u·u
        product = as_product(term, EXPAND_POWERS)
        scalars = tuple(_value_of(factor, givens) or factor for factor in product.scalars)
        return product._replace(scalars=scalars).term(term.shape) if scalars != product.scalars else term
    return term


def _value_of(term: Term, givens: tuple[Term, ...]) -> Term | None:
    equations = (given for given in givens if given.op == "=" and given.left.shape == SCALAR)
    pairs = (pair for given in equations for pair in notations(given)) if term.shape == SCALAR and term.args else ()
    return next((value for side, value in pairs if normal(value) in ({}, ONE) and normal(side) == normal(term)), None)


@memoised
def _restates(claim: Term, other: Term) -> bool:
    if claim.op in RELATIONS and other.op in RELATIONS:
        brackets = frozenset(_brackets(minus(*other.args)))
        own, others = (_in_pieces(minus(*each.args), brackets) for each in (claim, other))
        return quotient(cleared(normal(own))[0], cleared(normal(others))[0]) is not None
    if claim.op != other.op or claim.op in RELATIONS:
        return False
    if claim.op in ("and", "or", "⇔"):
        return all(any(_restates(own, part) for own in claim.args) for part in other.args)
    pairs = zip(claim.args, other.args, strict=True)
    return all(_restates(a, b) if a.shape == TRUTH else outline(a) == outline(b) for a, b in pairs)


def _at_any_index(claim: Term) -> Term:
    return substitute(claim, {free.name: index("#", free.runs_to) for free in free_indices(claim)})


def _brackets(term: Term) -> Iterator[str]:
    """The sums that a term has as factors."""
    for part in summands(term, EXPAND_POWERS):
        yield from (outline(factor) for factor in part.scalars + part.chain if factor.op == "add")


def _in_pieces(term: Term, brackets: frozenset[str]) -> Term:
    """A number with a new letter for each piece of a term that it takes work to open, as it does these `brackets`."""
    parts = []
    for part in summands(term, EXPAND_POWERS):
        factors = (*part.scalars, *([chain_product(part.chain)] if part.chain else []))
        parts.append(Product(part.coefficient, tuple(_piece(factor, brackets) for factor in factors)).term(SCALAR))
    return Term("add", tuple(parts))


def _piece(factor: Term, brackets: frozenset[str]) -> Term:
    if factor.op == "zero":
        return number(0)
    if factor.op == "add" and outline(factor) not in brackets:
        return _in_pieces(factor, brackets)
    if factor.op == "pow" and factor.shape == SCALAR and not names(factor.exponent):
        return factor.with_args(_piece(unbracketed(factor.base), brackets), factor.exponent)
    if factor.op == "sqrt":
        return factor.with_args(_in_pieces(factor.operand, brackets))
    if factor.op == "norm" and factor.operand.shape.columns == "1":
        return Term("sqrt", (_in_pieces(Term("dot", factor.args * 2), brackets),))
    return Term("letter", name=outline(_untransposed(factor)), kind="real")


def _untransposed(factor: Term) -> Term:
    """Write `xᵀ Aᵀ x` as `xᵀ A x`, which it only reads backwards."""
    for chain in inner_product_chains(factor) if factor.shape == SCALAR else ():
        if len(chain) == 3 and chain[0].op == chain[1].op == "transpose" and chain[0].operand == chain[2]:
            return chain_product((chain[0], chain[1].operand, chain[2]))
    return factor


def is_multiplied_out(claim: Term) -> bool:
    """Whether one side has a term for each that the other multiplies out to, as `a − 2 b + b` has for `(x − y)²`."""
    if claim.op not in RELATIONS:
        return False
    return any(_has_terms_of(side, normal(other)) for side, other in permutations(unpadded(claim).args))


def _has_terms_of(side: Term, expansion: Poly) -> bool:
    terms = [poly for part in summands(side, EXPAND_POWERS) if (poly := normal(part.term(side.shape)))]
    if len(terms) <= len(normal(side)) or {monomial for term in terms for monomial in term} != normal(side).keys():
        return False  # nothing is left to collect, or something cancels outright
    for sign in (1, -1):
        written = add(*(_with_sign(term, sign) for term in terms))
        wanted = _with_sign(expansion, sign)
        if sum(written.values()) != sum(wanted.values()) or any(written.get(m, c) != c for m, c in wanted.items()):
            return False
    return True


def _with_sign(poly: Poly, sign: int) -> Poly:
    return {monomial: coefficient for monomial, coefficient in poly.items() if coefficient * sign > 0}


@memoised
def outer_products(term: Term) -> frozenset[str]:
    """The letters of the vectors that are written as `x xᵀ` somewhere in a term."""
    chains = (_written_factors(part) for part in subterms(term) if part.op == "mul")
    pairs = (pair for chain in chains for pair in pairwise(chain))
    return frozenset(x.name for x, row in pairs if is_vector(x.shape) and row.op == "transpose" and row.operand == x)


def _written_factors(term: Term) -> list[Term]:
    return [part for arg in term.args for part in _written_factors(arg)] if term.op in ("mul", "group") else [term]


def says_again(claim: Term, other: Term, givens: tuple[Term, ...]) -> bool:
    """Whether a statement restates another, and is of its kind: an equation, or a bound in its direction."""
    return restates(claim, other, givens) and (claim.op == other.op or same(_with_values(claim, givens), other))
