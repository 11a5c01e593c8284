"""What counts as the student's own work towards a goal, and what only says again what the theorem says."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from grader.maths.limits import memoised
from grader.maths.proof.known.scopes import Task
from grader.maths.reasoning.facts import Fact, facts_of
from grader.maths.reasoning.logic import at_arbitrary, implications, is_identity, negation, same
from grader.maths.reasoning.matching import Matcher
from grader.maths.reasoning.premises import as_relation
from grader.maths.reasoning.restating import is_written_alike, outer_products, restates, says_again, unpadded
from grader.maths.reasoning.rewriting import sides_of
from grader.maths.terms import ARROWS, RELATIONS, Term, free_indices, names, unbracketed


class Part(NamedTuple):
    """One of the things that a statement asks to be shown, with what may be assumed for it."""

    claim: Term
    assumed: tuple[Term, ...] = ()


def parts_of(claim: Term, taken: frozenset[str], assumed: tuple[Term, ...] = ()) -> Iterator[Part]:
    """Split a statement at `and`, `all` and arrows. No index is given a name that is `taken`."""
    if claim.op == "and":
        for each in claim.args:
            yield from parts_of(each, taken, assumed)
    elif claim.op == "all":
        yield from parts_of(at_arbitrary(claim, taken), taken, assumed)
    elif claim.op in ARROWS:
        for each in implications(claim):
            yield from parts_of(each.right, taken | names(each.left), (*assumed, each.left))
    else:
        yield Part(claim, assumed)


def is_given(fact: Fact, task: Task) -> bool:
    """Whether a fact is one that the theorem offers, perhaps restated."""
    if fact.is_general or _is_among(fact.claim, task.givens, task):
        return True
    return fact.claim.op == "=" and not is_identity(fact.claim) and is_written_alike(fact.claim, task.givens)


class Work(NamedTuple):
    """The work towards one part of the goal. `shown` is what the student has established, and `supposed` assumed."""

    target: Part
    task: Task
    shown: Sequence[Term]
    supposed: tuple[Term, ...]

    def denials(self, facts: Iterable[Fact]) -> list[Fact]:
        """Those of some facts that suppose the goal to fail."""
        task, goal = self.task, self.target.claim
        supposed = (fact for fact in facts if _is_among(fact.claim, self.supposed, task) and not is_given(fact, task))
        return [
            fact
            for fact in supposed
            if _is_among(fact.claim, (negation(goal), negation(task.goal)), task)
            or (goal.op in RELATIONS and restates(fact.claim, goal, task.givens) and not self._says_goal(fact.claim))
        ]

    def among(self, facts: Iterable[Fact]) -> list[Fact]:
        """Those of some facts that are work: results, and cases."""
        own = [fact for fact in facts if not is_given(fact, self.task) and self._leads_on(fact.claim)]
        denials = self.denials(own)
        return [
            fact for fact in own if fact not in denials and not _is_among(fact.claim, self.target.assumed, self.task)
        ]

    def results(self, *more: Term) -> list[Fact]:
        """All that has been established and can serve as a fact."""
        return [Fact("", claim) for claim in (*self.shown, *more) if not is_identity(claim)]

    def has_begun(self) -> bool:
        """Whether there is any result that is work, and is not itself a part of the goal."""
        return any(not _is_among(fact.claim, (self.task.goal,), self.task) for fact in self.among(self.results()))

    def has_rewritten_goal(self) -> bool:
        """Whether the student has multiplied out or regrouped something that the goal shows."""
        goal = as_relation(self.target.claim)
        for identity in filter(is_identity, self.shown):
            if self.brings_out_given(identity):
                return True
            sides = unpadded(identity).args
            for side, other in (sides, sides[::-1]) if not is_written_alike(identity, ()) else ():
                opened = (part for part in sides_of(goal) if _shows(side, part) and not _shows(other, part))
                if _shows(goal, side) or any(opened):
                    return True
        return False

    def has_linked_sides(self) -> bool:
        """Whether the student's equivalences lead away from both sides of the goal, or really change one of them."""
        task, target = self.task, self.target
        shown = (each for each in self.shown if each.op == "⇔" and each not in self.supposed)
        links = [each for each in shown if not restates(each.left, each.right, task.givens)]
        ends = [(side, negation(side)) for side in (*target.assumed, target.claim)] if target.assumed else []
        if ends and all(any(_is_among(side, end, task) for link in links for side in link.args) for end in ends):
            return True
        sides = ([as_relation(side) for side in link.args] for link in links)
        changed = [side for left, right in sides if not same(left, right) for side in (left, right)]
        return any(same(side, as_relation(each)) for side in changed for end in ends for each in end)

    def brings_out_given(self, claim: Term) -> bool:
        """Whether a claim writes `(u·x)²` as `uᵀ x xᵀ u`, where a given speaks of `x xᵀ` and the goal doesn't."""
        wanted = frozenset().union(*map(outer_products, self.task.givens)) - outer_products(self.task.goal)
        return not wanted.isdisjoint(outer_products(claim))

    def _says_goal(self, claim: Term) -> bool:
        return says_again(claim, self.target.claim, self.task.givens)

    def _leads_on(self, claim: Term) -> bool:
        """Whether a result can be work for this direction of the goal. An implication may belong to the other."""
        goal, assumed = self.target
        if claim.op in ARROWS and restates(claim.left, claim.right, self.task.givens):
            return False
        if claim.op != "⇒" or not assumed:
            return True
        starts, ends = (*assumed, negation(goal)), (goal, *map(negation, assumed))
        return _is_among(claim.left, starts, self.task) or _is_among(claim.right, ends, self.task)


@memoised
def _is_among(claim: Term, statements: tuple[Term, ...], task: Task) -> bool:
    wanted = [fact.claim for each in statements for fact in facts_of("", each)]
    return all(any(says_again(own.claim, other, task.givens) for other in wanted) for own in facts_of("", claim))


def _shows(term: Term, part: Term) -> bool:
    """Whether something that is more than a letter can be seen in a term, at any indices."""
    matcher = Matcher(frozenset(free.name for free in free_indices(part)), part)
    return bool(unbracketed(part).args and names(part)) and any(matcher.occurrences(part, term, {}))
