"""Decide whether one statement follows from another by rearranging, or by one operation on both sides.

To allow a new operation on both sides of an equation, yield it from `_operations`.
"""

from collections.abc import Callable, Iterator
from functools import partial

from grader.maths import limits
from grader.maths.algebra.division import is_zero, numerator, quotient
from grader.maths.algebra.monomials import Poly
from grader.maths.algebra.normal import difference, equal, normal
from grader.maths.algebra.poly import multiply, subtract
from grader.maths.reasoning.bounds import bounds_of, sign_conditions, visible_squares
from grader.maths.reasoning.facts import Fact, facts_of
from grader.maths.reasoning.knowledge import DEPTH, Knowledge
from grader.maths.reasoning.logic import (
    at_arbitrary,
    difference_of_sides,
    instance_at,
    is_identity,
    is_scalar_relation,
    negation,
    same,
)
from grader.maths.reasoning.outline import KEEP_POWERS, as_product, chain_product, outline, transposed_chain
from grader.maths.reasoning.rewriting import rewrites_to
from grader.maths.reasoning.signs import NONZERO, NOT_NEGATIVE, OF_RELATION, ZERO, SignBound, Signs, within
from grader.maths.terms import (
    RELATIONS,
    SCALAR,
    TRUTH,
    Term,
    free_indices,
    inverse,
    is_square,
    is_vector,
    minus,
    names,
    square,
    statement,
    subterms,
    tree_size,
    unbracketed,
    zero_of,
)

_MULTIPLIERS = 12  # matrices and vectors that are tried as a factor on both sides
_EACH_SIDE = 6  # of those, when multiplying from the left and the right at once
_SQUARED_TERMS = 6  # longer equations are not squared

Operation = Callable[[Term], Term]


def follows(premise: Term, claim: Term, known: Knowledge) -> bool:
    """Whether a tidy statement follows from another in one step."""
    if premise.op == "false" or same(premise, claim):
        return True
    if claim.op == "and":
        return all(follows(premise, part, known) for part in claim.args)
    if claim.op == "all":
        return follows(premise, at_arbitrary(claim, names(premise) | known.names), known)
    if claim.op == "false":
        return known.holds(negation(premise))
    if premise.op == "some":
        return follows(at_arbitrary(premise, names(claim) | known.names), claim, known)
    if premise.op == "or":
        return all(follows(part, claim, known) or known.holds(negation(part)) for part in premise.args)
    if premise.op == "and" and (
        any(follows(part, claim, known) for part in premise.args) or _by_antisymmetry(premise, claim)
    ):
        return True
    if claim.op == "or":
        return any(follows(premise, part, known) for part in [*claim.args, *zero_product(claim)])
    if premise.op == "all":
        return _from_all(premise, claim, known)
    if claim.op == "some":
        return premise.op in RELATIONS and _from_all(negation(claim), negation(premise), known)
    return _from_one(premise, claim, known)


def _by_antisymmetry(premise: Term, claim: Term) -> bool:
    """a ≤ b and a ≥ b give a = b."""
    halves = [statement("≤", *claim.args), statement("≥", *claim.args)] if claim.op == "=" else []
    return bool(halves) and all(any(same(part, half) for part in premise.args) for half in halves)


def zero_product(claim: Term) -> list[Term]:
    """`a = 0 or b = 0` as `a b = 0`, where at most one factor is not a number."""
    if any(part.op != "=" for part in claim.args):
        return []
    factors = tuple(minus(*part.args) for part in claim.args)
    shapes = [factor.shape for factor in factors if factor.shape != SCALAR] or [SCALAR]
    return [statement("=", Term("mul", factors, shapes[0]), zero_of(shapes[0]))] if len(shapes) == 1 else []


def _from_all(premise: Term, claim: Term, known: Knowledge) -> bool:
    bound = premise.bound
    if any(follows(instance_at(premise, at), claim, known) for at in free_indices(claim) if at.shape == bound.shape):
        return True
    facts = list(facts_of("", premise, names(premise)))
    if claim.op == "=":
        return any(_by_replacing(fact, claim, known) for fact in facts)
    return is_scalar_relation(claim) and known.only(facts).holds(claim)


def _from_one(premise: Term, claim: Term, known: Knowledge) -> bool:
    if claim.op == "eigenvalue":
        return _is_eigenpair(premise, claim, known)
    if premise.op == claim.op == "=":
        return _equation_follows(premise, claim, known)
    if premise.op == claim.op == "≠" and _equation_follows(negation(claim), negation(premise), known):
        return True
    return _by_signs(premise, claim, known) or (
        claim.op in ("=", "not") and _by_signs(negation(claim), negation(premise), known)
    )


def _is_eigenpair(premise: Term, claim: Term, known: Knowledge) -> bool:
    """`M w = t w` with w ≠ 0 makes t an eigenvalue of M."""
    matrix, value = claim.args
    if premise.op != "=" or premise.left.shape != (matrix.shape.rows, "1"):
        return False
    for side in premise.args:
        chain = as_product(side, KEEP_POWERS).chain
        for vector in (chain_product(chain[start:]) for start in range(len(chain))):
            if vector.shape == side.shape:
                sides = [Term("mul", (factor, vector), vector.shape) for factor in (matrix, value)]
                shown = set(map(outline, sides)) == set(map(outline, premise.args))
                if shown and same(premise, statement("=", *sides)) and known.is_nonzero(vector):
                    return True
    return False


def _by_signs(premise: Term, claim: Term, known: Knowledge) -> bool:
    own = list(bounds_of(Fact("", premise)))
    if not own:
        return False
    wanted = sign_conditions(claim)
    if is_scalar_relation(claim) and claim.op not in ("=", "≠") and _never_negative(claim, known):
        wanted.append((difference(square(claim.left), square(claim.right)), OF_RELATION[claim.op]))
    if is_scalar_relation(premise) and premise.op not in ("=", "≠") and _never_negative(premise, known):
        own.append(SignBound(difference(square(premise.left), square(premise.right)), OF_RELATION[premise.op]))
    squares = [*visible_squares(premise), *visible_squares(claim)]
    signs = known.signs.adding(squares)
    for depth in range(1, DEPTH + 1):
        for poly, allowed in wanted:
            found = signs.of(poly, 0)
            for bound in own:
                found &= signs.through(bound, poly, depth)
                if within(found, allowed):
                    return True
    # A product of several factors that are not zero has none that is.
    return any(within(Signs(own, known.lowest).of(poly, 1), allowed) for poly, allowed in wanted if allowed != ZERO)


def _never_negative(relation: Term, known: Knowledge) -> bool:
    return all(known.shows(side, NOT_NEGATIVE) for side in relation.args)


def _equation_follows(premise: Term, claim: Term, known: Knowledge) -> bool:
    if is_identity(claim) or _is_multiple(premise, claim, known) or _by_replacing(Fact("", premise), claim, known):
        return True
    for operation in _operations(premise, claim, known):
        if _is_multiple(premise.with_args(*map(operation, premise.args)), claim, known):
            return True
    short = min(len(difference_of_sides(premise)), len(difference_of_sides(claim))) <= _SQUARED_TERMS
    return short and limits.attempt(_by_squaring, premise, claim, known)


def _by_replacing(fact: Fact, claim: Term, known: Knowledge) -> bool:
    return fact.claim.op == "=" and rewrites_to(claim, fact, known, lambda result, _: is_identity(result))


def _is_multiple(premise: Term, claim: Term, known: Knowledge) -> bool:
    """Whether the claim is the premise times a number, or the premise with a factor cancelled that is not zero."""
    if premise.left.shape != claim.left.shape:
        return False
    old, new = numerator(difference_of_sides(premise)), numerator(difference_of_sides(claim))
    if (factor := quotient(new, old)) and known.signs.is_defined(factor, DEPTH):
        # A factor that may be zero must go on each side as it stands, or any leap would pass as one.
        left = multiply(factor, normal(premise.left))
        if any(is_zero(subtract(left, normal(side))) for side in claim.args) or cancels(factor, known):
            return True
    cancelled = quotient(old, new)
    return cancelled is not None and cancels(cancelled, known)


def cancels(factor: Poly, known: Knowledge) -> bool:
    """Whether a number is known to be defined and not zero."""
    signs = known.signs
    return signs.is_defined(factor, DEPTH) and any(within(signs.of(factor, d), NONZERO) for d in range(DEPTH + 1))


def _by_squaring(premise: Term, claim: Term, known: Knowledge) -> bool:
    """`x² = 0` gives `x = 0`, `‖v‖ = 0` gives `v = 0`, and `a² = b²` gives `a = b` for a, b ≥ 0."""
    wanted = [poly for poly, _ in sign_conditions(claim)]
    if is_scalar_relation(claim):
        wanted.append(normal(square(minus(*claim.args))))
        if _never_negative(claim, known):
            wanted.append(difference(square(claim.left), square(claim.right)))
    for old, _ in sign_conditions(premise):
        for new in wanted:
            if (factor := quotient(numerator(old), numerator(new))) and cancels(factor, known):
                return True
    return len(difference_of_sides(premise)) == 1 and _by_signs(negation(claim), negation(premise), known.only(()))


def _operations(premise: Term, claim: Term, known: Knowledge) -> Iterator[Operation]:
    """What might have been done to both sides to give the claim's shape."""
    rows, columns = shape = premise.left.shape
    wanted = claim.left.shape
    if shape != SCALAR and (columns, rows) == wanted:
        yield lambda side: Term("transpose", (side,), wanted)
    if is_square(shape) and wanted == SCALAR:
        yield lambda side: Term("tr", (side,))
    factors = _factors(claim)
    factors += [chain_product(transposed_chain((factor,))) for factor in factors]
    regular = [matrix for matrix in _factors(premise) if known.is_invertible(matrix)]
    factors += map(inverse, regular)
    lefts = [left for left in factors if left.shape == (wanted.rows, rows)]
    rights = [right for right in factors if right.shape == (columns, wanted.columns)]
    if columns == wanted.columns:
        yield from (partial(_between, (left,), ()) for left in lefts)
    if rows == wanted.rows:
        yield from (partial(_between, (), (right,)) for right in rights)
    if not is_vector(shape):
        yield from (
            partial(_between, (left,), (right,)) for left in lefts[-_EACH_SIDE:] for right in rights[-_EACH_SIDE:]
        )


def _between(left: tuple[Term, ...], right: tuple[Term, ...], side: Term) -> Term:
    return chain_product((*left, side, *right))


def _factors(claim: Term) -> list[Term]:
    """The matrices and vectors in a statement, the smallest first."""
    parts = [unbracketed(part) for part in subterms(claim) if part.shape not in (SCALAR, TRUTH)]
    usable = [part for part in parts if part.op != "index" and names(part) and names(part) <= names(claim)]
    found: list[Term] = []
    for part in sorted(dict.fromkeys(usable), key=lambda part: tree_size(part).nodes):
        if len(found) < _MULTIPLIERS and not any(equal(part, other) for other in found):
            found.append(part)
    return found
