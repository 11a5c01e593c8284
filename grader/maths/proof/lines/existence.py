"""Find the nonzero vectors that the facts say exist, so that a proof may pick one."""

from typing import NamedTuple

from grader.maths.proof.known.scopes import Scope
from grader.maths.terms import (
    Term,
    free_indices,
    is_complex,
    minus,
    unbracketed,
)

_ZERO = Term("number", name="0")
_LATEST = 4  # that are tried


class Existence(NamedTuple):
    """There is a real `v ≠ 0` of which a claim about the real matrix `M` and the real number `t` holds."""

    claim: str
    matrix: Term
    value: Term = _ZERO


def existences(scope: Scope) -> list[Existence]:
    """The nonzero vectors that are known to exist, the latest first."""
    claims = (fact.claim for fact in reversed(scope.facts) if not fact.doubtful and not fact.is_general)
    found = (_existence(claim) for claim in claims if not free_indices(claim) and not is_complex(claim))
    return list(dict.fromkeys(filter(None, found)))[:_LATEST]


def _existence(claim: Term) -> Existence | None:
    if claim.op == "eigenvalue":
        value = unbracketed(claim.right)
        return Existence("M v = 0" if value == _ZERO else "M v = t v", claim.left, value)
    if claim.op == "not" and claim.operand.op == "invertible":
        return Existence("M v = 0", claim.operand.operand)
    if claim.op == "=" and claim.left.op == "det" and claim.right == _ZERO:
        return Existence("M v = 0", claim.left.operand)
    if claim.op != "≠" or "1" in claim.left.shape:
        return None
    return Existence("M v ≠ 0", claim.left if claim.right.op == "zero" else minus(*claim.args))
