"""Negate, quantify and compare statements.

A statement is called tidy when it has been through `tidy`. All of `reasoning` takes and gives tidy statements.
"""

from grader.maths import limits
from grader.maths.algebra.division import is_zero, ratio
from grader.maths.algebra.monomials import Poly
from grader.maths.algebra.normal import difference, equal
from grader.maths.algebra.poly import add, subtract
from grader.maths.printing import name_text
from grader.maths.terms import (
    FALSE,
    RELATIONS,
    SCALAR,
    TRUTH,
    Op,
    Term,
    free_indices,
    index,
    names,
    statement,
    substitute,
    tree_size,
    unbracketed,
    unused_index,
)

_OPPOSITE: dict[Op, Op] = {"=": "≠", "<": "≥", ">": "≤", "and": "or", "all": "some"}
_OPPOSITE |= {other: one for one, other in _OPPOSITE.items()}
MIRRORED: dict[Op, Op] = {"=": "=", "≠": "≠", "<": ">", ">": "<", "≤": "≥", "≥": "≤"}
QUANTIFIERS: tuple[Op, ...] = ("all", "some")


def tidy(claim: Term) -> Term:
    """Drop the brackets round statements, and leave `not` only before `invertible` and `eigenvalue`."""
    claim = unbracketed(claim)
    if claim.op == "not":
        return negation(tidy(claim.operand))
    return claim.with_args(*(tidy(arg) if arg.shape == TRUTH else arg for arg in claim.args))


def negation(claim: Term) -> Term:
    """The opposite of a tidy statement."""
    op, args = claim.op, claim.args
    if op in _OPPOSITE:
        return statement(_OPPOSITE[op], *(negation(arg) if arg.shape == TRUTH else arg for arg in args))
    if op == "⇒":
        return statement("and", claim.left, negation(claim.right))
    if op == "⇔":
        return statement("⇔", claim.left, negation(claim.right))
    return claim.operand if op == "not" else statement("not", claim)


TRUE = negation(FALSE)


def directions(claim: Term) -> list[Term]:
    """The two implications of an equivalence."""
    return [statement("⇒", *claim.args), statement("⇒", *reversed(claim.args))]


def implications(claim: Term) -> list[Term]:
    """An implication itself, both directions of an equivalence, and nothing for any other statement."""
    return directions(claim) if claim.op == "⇔" else [claim] if claim.op == "⇒" else []


def contrapositive(implication: Term) -> Term:
    """`not Q ⇒ not P`, for `P ⇒ Q`."""
    return statement("⇒", negation(implication.right), negation(implication.left))


def instance_at(claim: Term, at: Term) -> Term:
    """The body of `all` or `some` at one index."""
    limits.spend(tree_size(claim).nodes // 4)
    return substitute(claim.body, {claim.bound.name: at})


def at_arbitrary(claim: Term, taken: frozenset[str]) -> Term:
    """The body of `all` or `some` at a new index. Its name ends in `!`, as no binder's does, so none can capture it."""
    bound = claim.bound
    return instance_at(claim, unused_index(index(name_text(bound.name) + "#!", bound.runs_to), taken | names(claim)))


def for_all(claim: Term, indices: list[Term] | None = None) -> Term:
    """A statement for all values of these free indices; by default, of every one."""
    for free in free_indices(claim) if indices is None else indices:
        bound = unused_index(index(name_text(free.name), free.runs_to), names(claim))
        claim = statement("all", bound, substitute(claim, {free.name: bound}))
    return claim


def same(one: Term, other: Term, whole_sums: bool = False) -> bool:
    """Whether two tidy statements differ only by algebra, moving terms across, and rational factors."""
    limits.spend()
    if one == other:
        return True
    if one.op in RELATIONS and other.op in RELATIONS:
        return _same_relation(one, other, whole_sums)
    if one.op != other.op or len(one.args) != len(other.args):
        return False
    if one.op in QUANTIFIERS:
        shared = unused_index(one.bound, names(one) | names(other))
        fits = one.bound.shape == other.bound.shape
        return fits and same(instance_at(one, shared), instance_at(other, shared), whole_sums)
    if one.op in ("and", "or", "⇔"):
        return all(
            any(same(part, candidate, whole_sums) for candidate in second.args)
            for first, second in ((one, other), (other, one))
            for part in first.args
        )
    pairs = zip(one.args, other.args, strict=True)
    return all((same if a.shape == TRUTH else equal)(a, b, whole_sums) for a, b in pairs)


def _same_relation(one: Term, other: Term, whole_sums: bool) -> bool:
    if other.op not in (one.op, MIRRORED[one.op]) or one.left.shape != other.left.shape:
        return False
    first, second = difference_of_sides(one, whole_sums), difference_of_sides(other, whole_sums)
    factor = ratio(first, second)
    if factor is None:
        factor = 1 if is_zero(subtract(first, second)) else -1 if is_zero(add(first, second)) else 0
    if factor and (one.op in ("=", "≠") or not first or (factor > 0) == (one.op == other.op)):
        return True
    sides = other.args if one.op == other.op else other.args[::-1]
    return all(equal(a, b, whole_sums) for a, b in zip(one.args, sides, strict=True))


def difference_of_sides(relation: Term, whole_sums: bool = False) -> Poly:
    """The normal form of a relation's left side minus its right side."""
    return difference(relation.left, relation.right, whole_sums)


def is_identity(claim: Term) -> bool:
    """Whether a statement is an equation that holds by algebra."""
    return claim.op == "=" and equal(claim.left, claim.right)


def is_scalar_relation(claim: Term) -> bool:
    """Whether a statement compares two numbers."""
    return claim.op in RELATIONS and claim.left.shape == SCALAR
