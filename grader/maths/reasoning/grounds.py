"""The premises of one search, and what they say is not zero."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from grader.maths.algebra.monomials import UNIT, Poly
from grader.maths.algebra.poly import atom_poly
from grader.maths.reasoning.bounds import vanishing_term
from grader.maths.reasoning.combining import Combiner
from grader.maths.reasoning.facts import Fact
from grader.maths.reasoning.knowledge import Knowledge
from grader.maths.reasoning.logic import at_arbitrary, difference_of_sides, same
from grader.maths.reasoning.premises import FROM_NOTHING, Derivation, Premise, as_relation, cleared, cleared_difference
from grader.maths.terms import RELATIONS, Op, Term, free_indices, has_sum, names

MOST = 6  # of each kind of thing that is tried in turn, such as factors to cancel


class Grounds:
    """Premises, those to prefer first. `known` answers for side conditions, which no derivation lists."""

    def __init__(self, premises: Iterable[Premise], known: Knowledge) -> None:
        self.premises, self.known = list(premises), known

    @cached_property
    def names(self) -> frozenset[str]:
        """The letters and indices in use."""
        return self.known.names.union(*(names(premise.claim) for premise in self.premises))

    def assuming(self, claim: Term, origin: Derivation = FROM_NOTHING) -> "Grounds":
        """A copy with one more statement in front, at the indices that it has."""
        added = list(self._split(Premise(claim, origin)))
        facts = (Fact("", premise.claim, premise.general) for premise in added)
        return Grounds([*added, *self.premises], self.known.only([*self.known.facts, *facts]))

    def _split(self, premise: Premise) -> Iterator[Premise]:
        claim = premise.claim
        if claim.op == "and":
            for part in claim.args:
                yield from self._split(premise._replace(claim=part))
        elif claim.op == "all":
            body = at_arbitrary(claim, self.names)
            new = [free for free in free_indices(body) if free.name not in names(claim)]
            yield from self._split(Premise(body, premise.origin, (*premise.general, *new)))
        else:
            yield premise._replace(claim=as_relation(claim))

    def with_sign(self, *signs: Op) -> list[Premise]:
        """The premises that are such relations."""
        return [premise for premise in self.premises if premise.claim.op in signs]

    def combiner(self, claim: Term) -> Combiner:
        """The equations, ready to be combined towards a claim."""
        return Combiner(self.premises, claim, self.known.signs)

    def stated(self, claim: Term) -> Derivation | None:
        """The premise that is this statement, after rearranging."""
        wanted = as_relation(claim)
        return next((premise.origin for premise in self.premises if same(premise.claim, wanted)), None)

    def speak_of(self, poly: Poly, signs: Sequence[Op] = RELATIONS) -> bool:
        """Whether a premise has a term of a normal form. People cancel, or take roots, only in what they have."""
        terms = poly.keys() - {UNIT}
        return any(not terms.isdisjoint(cleared_difference(each.claim)) for each in self.with_sign(*signs))

    @cached_property
    def denominators(self) -> list[Poly]:
        """What the equations divide by."""
        divisors = (cleared(difference_of_sides(premise.claim))[1] for premise in self.with_sign("="))
        parts = dict.fromkeys(part for each in divisors for part, _ in each)
        return [atom_poly(part) for part in parts][:MOST]

    @cached_property
    def nonzero(self) -> list[Term]:
        """The terms without sums that a fact says are not zero, the latest first."""
        claims = (as_relation(fact.claim) for fact in reversed(self.known.facts) if not fact.is_general)
        unequal = (claim for claim in claims if claim.op in ("≠", "<", ">") and not has_sum(claim))
        return list(dict.fromkeys(map(vanishing_term, unequal)))[:MOST]
