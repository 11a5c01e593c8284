"""What is known at a line, and the side conditions that follow: signs, being non-zero, being invertible."""

from collections.abc import Iterable, Mapping
from functools import cached_property

from grader.maths.algebra.normal import normal
from grader.maths.limits import memoised
from grader.maths.reasoning.bounds import (
    all_bounds,
    signs_from,
    squared_length,
    term_signs,
    vanishing_term,
    visible_squares,
)
from grader.maths.reasoning.facts import Fact, facts_of
from grader.maths.reasoning.logic import at_arbitrary, is_identity, is_scalar_relation, same
from grader.maths.reasoning.matching import Matcher
from grader.maths.reasoning.outline import KEEP_POWERS, as_product
from grader.maths.reasoning.signs import (
    NONZERO,
    OF_RELATION,
    POSITIVE,
    Signs,
    SignSet,
    within,
)
from grader.maths.terms import (
    SCALAR,
    Term,
    is_complex,
    is_square,
    minus,
    names,
    substitute,
)

DEPTH = 2  # how many known signs may be used one inside another


class Knowledge:
    """The facts in force at a line, which answer questions about side conditions.

    `lowest` has the least value of each whole-number letter.
    """

    def __init__(self, facts: Iterable[Fact], lowest: Mapping[str, int]) -> None:
        self.facts = tuple(facts)
        self.lowest = lowest
        self._starts = tuple(lowest.items())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Knowledge) and (self.facts, self._starts) == (other.facts, other._starts)

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash(self.facts)

    def only(self, facts: Iterable[Fact]) -> "Knowledge":
        """A copy with other facts in place of these."""
        return Knowledge(facts, self.lowest)

    def assuming(self, claim: Term) -> "Knowledge":
        """A copy with one more statement, at the indices that it has."""
        return self.only([*self.facts, *facts_of("", claim, names(claim))])

    @cached_property
    def names(self) -> frozenset[str]:
        """The letters and indices that the facts speak of."""
        return frozenset().union(*(names(fact.claim) for fact in self.facts))

    @cached_property
    def signs(self) -> Signs:
        """What the facts say about the signs of normal forms."""
        about_signs = tuple(fact for fact in self.facts if not fact.is_general and all_bounds(fact))
        return signs_from(about_signs, self._starts)

    def shows(self, term: Term, allowed: SignSet) -> bool:
        """Whether a number can only have the allowed signs."""
        if any(within(term_signs(term, self.signs, depth), allowed) for depth in range(DEPTH + 1)):
            return True
        squares = list(visible_squares(term))
        return bool(squares) and within(self.signs.adding(squares).of(normal(term), DEPTH), allowed)

    def is_nonzero(self, term: Term) -> bool:
        """Whether a number, vector or matrix is known not to be zero."""
        if term.shape == SCALAR:
            return self.shows(term, NONZERO)
        if not is_complex(term) and self.shows(squared_length(term), POSITIVE):
            return True
        product = as_product(term, KEEP_POWERS)
        if not product.coefficient or product.scalars + product.chain == (term,):
            return False
        regular = all(map(self.is_invertible, product.chain[:-1]))
        return regular and all(map(self.is_nonzero, product.scalars + product.chain[-1:]))

    def is_invertible(self, matrix: Term) -> bool:
        """Whether a matrix is known to be invertible."""
        if not is_square(matrix.shape):
            return False
        if self.shows(Term("det", (matrix,)), NONZERO):
            return True
        product = as_product(matrix, KEEP_POWERS)
        if product.scalars + product.chain == (matrix,):
            return matrix.op in ("pow", "transpose") and self.is_invertible(matrix.args[0])
        regular = all(map(self.is_invertible, product.chain))
        return bool(product.coefficient) and regular and all(map(self.is_nonzero, product.scalars))

    def has(self, claim: Term) -> bool:
        """Whether a statement is one of the facts, after rearranging."""
        own = (fact for fact in self.facts if not fact.is_general)
        return any(is_instance(fact, claim) for fact in own)

    @memoised
    def holds(self, claim: Term) -> bool:
        """Whether a side condition is met."""
        if claim.op in ("and", "or"):
            return (all if claim.op == "and" else any)(map(self.holds, claim.args)) or self.has(claim)
        if claim.op == "all":
            return self.holds(at_arbitrary(claim, self.names))
        if is_identity(claim) or self.has(claim):
            return True
        if is_scalar_relation(claim):
            return self.shows(minus(*claim.args), OF_RELATION[claim.op])
        if claim.op == "≠":
            return self.is_nonzero(vanishing_term(claim))
        return claim.op == "invertible" and self.is_invertible(claim.operand)


def is_instance(fact: Fact, claim: Term) -> bool:
    """Whether a statement is a fact at some indices, after rearranging."""
    proposals = Matcher(fact.variable_names, fact.claim).match(fact.claim, claim, {})
    return any(same(substitute(fact.claim, values), claim) for values in proposals)
