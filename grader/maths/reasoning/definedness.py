"""Find what may be undefined in a term: a quotient, an inverse, a power or a root."""

from functools import lru_cache

from grader.maths.reasoning.knowledge import Knowledge
from grader.maths.reasoning.logic import QUANTIFIERS, at_arbitrary, tidy
from grader.maths.reasoning.signs import (
    NOT_NEGATIVE,
)
from grader.maths.terms import (
    SCALAR,
    TRUTH,
    Term,
    subterms,
)


def undefined(term: Term, known: Knowledge) -> Term | None:
    """The first divisor, inverse, power or root that is not known to be defined."""
    if not _is_partial(term):
        return None
    if term.op in QUANTIFIERS:
        return undefined(at_arbitrary(term, known.names), known)
    for arg in term.args:
        if found := undefined(arg, known):
            return found
        if arg.shape == TRUTH and term.op in ("⇒", "and"):
            known = known.assuming(tidy(arg))
    first, last = term.args[0], term.args[-1]
    if term.op == "div":
        return None if known.is_nonzero(last) else term
    if term.op == "sqrt":
        return None if known.shows(first, NOT_NEGATIVE) else term
    if term.op == "pow" and not known.shows(last, NOT_NEGATIVE):
        return None if (known.is_nonzero if term.shape == SCALAR else known.is_invertible)(first) else term
    return None


@lru_cache(maxsize=8192)
def _is_partial(term: Term) -> bool:
    """Whether a term has a quotient, a root, or an exponent with a minus sign."""
    return any(
        part.op in ("div", "sqrt") or (part.op == "pow" and any(e.op == "neg" for e in subterms(part.exponent)))
        for part in subterms(term)
    )
