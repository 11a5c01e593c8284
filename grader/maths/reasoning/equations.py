"""Derive an equation: by combining others, and then perhaps cancelling, or by a definition."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from grader.maths.algebra.division import quotient, ratio
from grader.maths.algebra.monomials import UNIT, Poly, has_root
from grader.maths.algebra.multiples import letters_in
from grader.maths.algebra.normal import difference, equal, normal
from grader.maths.algebra.poly import ONE, multiply, subtract
from grader.maths.reasoning.bounds import squared_length, vanishing_term
from grader.maths.reasoning.grounds import MOST, Grounds
from grader.maths.reasoning.inequalities import ORDER, SQUARED_TERMS, contradiction_by_order
from grader.maths.reasoning.inference import cancels
from grader.maths.reasoning.logic import difference_of_sides, negation
from grader.maths.reasoning.outline import EXPAND_POWERS, KEEP_POWERS, as_product, chain_product
from grader.maths.reasoning.premises import (
    CANCELLING,
    FROM_NOTHING,
    Derivation,
    cleared,
    cleared_difference,
    joined,
    of_all,
)
from grader.maths.reasoning.signs import ANY, NOT_NEGATIVE
from grader.maths.terms import (
    RELATIONS,
    SCALAR,
    Shape,
    Term,
    is_complex,
    is_square,
    is_vector,
    minus,
    square,
    statement,
    subterms,
    unbracketed,
)

_LATEST = 3  # products, in which several factors may be cancelled at once


class _Target(NamedTuple):
    """A normal form that is zero only if the claim's is, and what it takes to go back to that."""

    poly: Poly
    shape: Shape
    cost: Derivation = CANCELLING


def derive_equation(claim: Term, grounds: Grounds) -> Derivation | None:
    """Derive an equation in any way."""
    found = by_cancelling(claim, grounds) or _by_kernel(claim, grounds) or _as_only_factor(claim, grounds)
    return found or (None if is_complex(claim) else _by_order(claim, grounds))


def by_combining(claim: Term, grounds: Grounds) -> Derivation | None:
    """Derive an equation as a sum of multiples of others."""
    return grounds.combiner(claim).vanishes(cleared_difference(claim), claim.left.shape)


def by_cancelling(claim: Term, grounds: Grounds) -> Derivation | None:
    """Combine equations, and then cancel at most one factor or take one root."""
    combiner = grounds.combiner(claim)
    for poly, shape, cost in _targets(claim, grounds):
        if found := combiner.vanishes(poly, shape):
            return joined([found, cost])
    return None


def _targets(claim: Term, grounds: Grounds) -> Iterator[_Target]:
    known, shape = grounds.known, claim.left.shape
    poly = cleared_difference(claim)
    yield _Target(poly, shape, FROM_NOTHING)
    if has_root(poly) and shape == SCALAR and not is_complex(claim):
        squares = difference(square(claim.left), square(claim.right))
        if all(known.shows(side, NOT_NEGATIVE) for side in claim.args):
            yield _Target(cleared(squares)[0], shape, FROM_NOTHING)
    for denominator in grounds.denominators:
        yield _Target(multiply(denominator, poly), shape, FROM_NOTHING)
    alike = (each.claim for each in grounds.with_sign("=") if each.claim.left.shape == shape)
    for found in (quotient(cleared_difference(each), poly) for each in alike):
        if found and cancels(found, known):
            yield _Target(multiply(found, poly), shape)
    is_of_numbers = all(part.shape == SCALAR for side in claim.args for part in subterms(side))
    for factor in _factors(grounds):
        targets = _times(factor, poly, shape)
        cancels_out = known.is_nonzero if SCALAR in (shape, factor.shape) else known.is_invertible
        # `λ = μ` comes of cancelling an inner product, which substituting may have yet to bring into view.
        is_awaited = is_of_numbers and factor in grounds.nonzero[:1] and unbracketed(factor).op in ("dot", "mul")
        if (is_awaited or any(grounds.speak_of(each.poly, ["="]) for each in targets)) and cancels_out(factor):
            yield from targets


def _factors(grounds: Grounds) -> list[Term]:
    """What may turn out not to be zero, or to be invertible: the terms said to be so, and all letters."""
    matrices = [unbracketed(term).operand for term in grounds.nonzero if unbracketed(term).op == "det"]
    parts = (part for premise in grounds.premises for part in subterms(premise.claim))
    letters = [part for part in parts if part.op == "letter" and not part.args]
    return list(dict.fromkeys([*grounds.nonzero, *matrices, *letters]))


def _times(factor: Term, poly: Poly, shape: Shape) -> list[_Target]:
    """A normal form times a factor, in each way that can be undone."""
    value = normal(factor)
    if factor.shape == SCALAR:
        return [_Target(multiply(value, poly), shape)]
    if shape == SCALAR:
        lengths = [] if is_complex(factor) else [squared_length(factor)]
        lengths += [Term("sqrt", (length,)) for length in lengths if has_root(poly)]
        by_length = (_Target(multiply(poly, normal(length)), shape) for length in lengths)
        return [_Target(multiply(poly, value), factor.shape), *by_length]
    size = factor.shape.rows if is_square(factor.shape) else None
    on_left = [_Target(multiply(value, poly), shape)] if size == shape.rows else []
    return on_left + ([_Target(multiply(poly, value), shape)] if size == shape.columns else [])


def _as_only_factor(claim: Term, grounds: Grounds) -> Derivation | None:
    """A product is zero, and its other factors are not: `a (λ − μ) v = 0` gives `a = 0`."""
    known = grounds.known
    supposing = known.only(fact for fact in known.facts if fact.claim.op != "=" or _has_constant_side(fact.claim))
    supposing = supposing.assuming(negation(claim))
    equations = (each for each in grounds.with_sign("=") if not _has_constant_side(each.claim))
    for product, origin, _ in [each for each in equations if _is_factor(claim, each.claim)][:_LATEST]:
        if supposing.is_nonzero(vanishing_term(product)):
            return joined([origin, CANCELLING])
    return None


def _is_factor(claim: Term, equation: Term) -> bool:
    """Whether what a claim says is zero stands in an equation, as a factor of all its terms or as a bracket."""
    factor, poly = vanishing_term(claim), difference_of_sides(claim)
    if len(poly) == 1:
        [term] = poly
        return all(letters_in(term) <= letters_in(other) for other in difference_of_sides(equation))
    return any(
        part.shape == factor.shape and ratio(normal(part), poly) for part in subterms(equation) if part.op == "add"
    )


def _has_constant_side(equation: Term) -> bool:
    """Whether it says, as `u·u = 1` does, that something is not zero."""
    return any(normal(side).keys() == {UNIT} for side in equation.args)


def _by_order(claim: Term, grounds: Grounds) -> Derivation | None:
    """Derive an equation by order: were the sides unequal, their squared gap would be above 0, and one larger."""
    poly, found = difference_of_sides(claim), None
    is_in_view = len(poly) <= SQUARED_TERMS and grounds.speak_of(normal(squared_length(minus(*claim.args))))
    if is_in_view or len(poly) == 1:
        found = contradiction_by_order(claim, grounds.assuming(negation(claim)))
        found = found if found and (is_in_view or len(found.facts) <= 1) else None  # `A x = 0` from `AᵀA x = 0`
    if not found and claim.left.shape == SCALAR:
        has_sign = grounds.known.signs.of(poly, 1) != ANY
        if grounds.speak_of(poly, RELATIONS if has_sign else ORDER):
            cases = (grounds.assuming(statement(sign, *claim.args)) for sign in ("<", ">"))
            found = of_all(contradiction_by_order(claim, case) for case in cases)
    return found and joined([found, CANCELLING])


def _matrix_of(claim: Term) -> Term | None:
    """The M of `det M = 0` or `det M ≠ 0`."""
    determinant = unbracketed(vanishing_term(claim))
    return determinant.operand if determinant.op == "det" else None


def _by_kernel(claim: Term, grounds: Grounds) -> Derivation | None:
    """`M w = 0` gives det M = 0, if w is known not to be zero."""
    if not (matrix := _matrix_of(claim)):
        return None
    chains = (as_product(side, EXPAND_POWERS).chain for each in grounds.with_sign("=", "≠") for side in each.claim.args)
    ends = [chain_product(chain[at:]) for chain in chains for at in range(len(chain))]
    ends += [term for term in _factors(grounds) if is_vector(term.shape)]
    for end in [end for end in dict.fromkeys(ends) if end.shape.rows == matrix.shape.columns][: 2 * MOST]:
        product, _ = cleared(multiply(normal(matrix), normal(end)))
        if grounds.known.is_nonzero(end) and (found := grounds.combiner(claim).vanishes(product, end.shape)):
            return joined([found, CANCELLING])
    return None


def by_inverse(claim: Term, grounds: Grounds) -> Derivation | None:
    """Derive det M ≠ 0 from a product of square matrices, M among them, that a premise shows and that is I."""
    if not (matrix := _matrix_of(claim)):
        return None
    for premise in grounds.with_sign("="):
        for side in premise.claim.args:
            chain = as_product(side, KEEP_POWERS).chain
            runs = (chain_product(chain[start:end]) for start, end in combinations(range(len(chain) + 1), 2))
            fits = all(each.shape == matrix.shape for each in chain) and any(equal(run, matrix) for run in runs)
            if fits and (found := grounds.combiner(claim).vanishes(subtract(normal(side), ONE), side.shape)):
                return joined([found, premise.origin])
    return None
