"""Steps that combine facts: which facts a step may draw on, how many, and that it is no leap."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import islice
from typing import NamedTuple

from grader.maths import limits
from grader.maths.algebra.normal import normal
from grader.maths.proof.known.established import Established
from grader.maths.proof.known.scopes import Scope, Task
from grader.maths.proof.known.support import Support
from grader.maths.proof.steps.leaps import Leaps
from grader.maths.proof.steps.work import Part, is_given, parts_of
from grader.maths.reasoning.deriving import derive
from grader.maths.reasoning.equations import by_combining
from grader.maths.reasoning.facts import Fact, facts_of
from grader.maths.reasoning.grounds import Grounds
from grader.maths.reasoning.inequalities import ORDER, squares_in
from grader.maths.reasoning.instantiating import instances_for
from grader.maths.reasoning.knowledge import Knowledge
from grader.maths.reasoning.logic import difference_of_sides, is_identity, same
from grader.maths.reasoning.premises import Derivation, Premise
from grader.maths.reasoning.rules import Step
from grader.maths.terms import Term, names, number, statement, subterms, zero_of

_RESULTS = 24  # the student's latest, that a step can draw on
_IN_VIEW = 3  # of those, whose terms a general fact is tried at
_DERIVATIONS = 8  # that are tried, if the first is too large


class Outcome(Enum):
    """How the search for a step's derivation ended."""

    FOLLOWS = auto()
    LEAP = auto()  # it follows, but does all that the theorem does
    TOO_MANY = auto()  # it follows, but from too many facts
    BOTH_ZERO = auto()  # it holds because each side is 0, as it would with any slip in a factor
    NOT_FOUND = auto()


class Finding(NamedTuple):
    """An outcome, with the facts of the derivation if there is one."""

    outcome: Outcome
    facts: frozenset[Fact] = frozenset()


class Context(NamedTuple):
    """All that the verdict on a step depends on."""

    task: Task
    hypotheses: tuple[Term, ...]
    fixed: frozenset[str]
    known: Knowledge
    shown: tuple[Term, ...]

    @classmethod
    def of(cls, scope: Scope, support: Support) -> "Context":
        """What a scope has for sure, or with `Support.DOUBTFUL` what it would have had no line been refused."""
        sure, assuming_refused_lines = scope.knowledge()
        known, shown = (
            (sure, scope.proved) if support.is_sure else (assuming_refused_lines, scope.assuming_refused_lines)
        )
        return cls(scope.task, tuple(scope.hypotheses), scope.fixed, known, tuple(shown.claims))

    def parts(self, step: Step) -> Iterator[Part]:
        """The things that a step asks to be shown."""
        return parts_of(step.whole(), self.known.names.union(self.fixed, *map(names, self.shown)))

    def leaps(self, part: Part, known: Knowledge) -> Leaps:
        """The test for leaps, for one part of a step."""
        return Leaps(self.task, self.shown, (*self.hypotheses, *part.assumed), known)


@limits.memoised
def examine(step: Step, context: Context) -> Finding:
    """Look for a derivation of each part of a step that is defined. The first part without one decides."""
    facts: frozenset[Fact] = frozenset()
    for part in context.parts(step):
        finding = PartSearch(part, context).run()
        if finding.outcome is not Outcome.FOLLOWS:
            return finding
        facts |= finding.facts
    return Finding(Outcome.FOLLOWS, facts)


def is_bare_goal(step: Step, context: Context) -> bool:
    """Whether a step states the goal, or a part of it, with no work before it."""
    return any(context.leaps(part, context.known).is_bare_goal(part) for part in context.parts(step))


class PartSearch:
    """The search for a derivation of one part of a step."""

    def __init__(self, part: Part, context: Context) -> None:
        self.part, self.context = part, context
        fixed = context.fixed.union(*map(names, part.assumed))
        self.assumed = [fact for claim in part.assumed for fact in facts_of("", claim, fixed)]
        self.known = context.known.only([*context.known.facts, *self.assumed])
        self.leaps = context.leaps(part, self.known)
        self.finding = Finding(Outcome.NOT_FOUND)

    def run(self) -> Finding:
        """Search, with counted work."""
        if Established(self.context.shown).reaches(self.part.claim, self.context.fixed):
            return Finding(Outcome.FOLLOWS)
        # For the goal itself, a derivation is seldom good for more than wording the refusal.
        limits.search(limits.SIDE_WORK if self._is_goal_itself() else limits.STEP_WORK, self._search)
        return self.finding

    def _search(self) -> None:
        """Find a derivation. A refused one may have used a fact that it could do without, so drop each in turn."""
        premises = self.premises()
        waiting: list[frozenset[Fact]] = [frozenset()]
        for dropped in islice(waiting, _DERIVATIONS):
            grounds = Grounds((each for each in premises if dropped.isdisjoint(each.origin.facts)), self.known)
            found = limits.search(limits.SIDE_WORK if dropped else limits.STEP_WORK, derive, self.part.claim, grounds)
            if not found:
                continue
            outcome = self._judge(found, premises)
            if not dropped or outcome is Outcome.FOLLOWS:
                self.finding = Finding(outcome, found.facts)
            if outcome is Outcome.FOLLOWS or (outcome is Outcome.LEAP and self._is_goal_itself()):
                return
            waiting += [more for fact in _facts_in_order(found, premises) if (more := dropped | {fact}) not in waiting]

    def _judge(self, found: Derivation, premises: Sequence[Premise]) -> Outcome:
        claim = self.part.claim
        goes_on = not all(is_given(fact, self.context.task) for fact in _facts_in_order(found, premises))
        if len(found.facts) + found.cancels > limits.FACTS + goes_on:
            return Outcome.TOO_MANY
        if self.leaps.is_leap(claim, found):
            return Outcome.LEAP
        return Outcome.BOTH_ZERO if self._goes_by_zero(found, premises) else Outcome.FOLLOWS

    def _goes_by_zero(self, found: Derivation, premises: Sequence[Premise]) -> bool:
        """Whether an equation is got by making each side 0, through a fact such as `v·w = 0`."""
        claim = self.part.claim
        if claim.op != "=" or len(found.facts) < 2 or not all(map(normal, claim.args)):
            return False
        used = Grounds((each for each in premises if each.origin.facts <= found.facts), self.known)
        if all(len(difference_of_sides(each.claim)) > 1 for each in used.with_sign("=")):
            return False
        return bool(by_combining(statement("=", claim.right, zero_of(claim.right.shape)), used))

    def _is_goal_itself(self) -> bool:
        """Whether the claim is the goal, with no work before it."""
        is_goal = any(same(self.part.claim, work.target.claim) for work in self.leaps.works)
        return is_goal and self.leaps.is_bare_goal(self.part)

    def premises(self) -> list[Premise]:
        """What the step starts from, then the student's results from the latest back, then what the theorem offers."""
        offered = {(fact.claim, fact.variables): fact for fact in self.context.known.facts if not fact.is_general}
        results = list(dict.fromkeys(self._results()))[:_RESULTS]
        own = list(dict.fromkeys(offered.get((each.claim, each.variables), each) for each in (*self.assumed, *results)))
        named = [fact for fact in offered.values() if fact.name and fact not in own]
        general = [fact for fact in self.known.facts if fact.is_general]
        in_view = [self.part.claim, *self.part.assumed, *self.context.shown[-_IN_VIEW:]]
        return [*map(Premise.of, own), *instances_for(general, in_view, self.known), *map(Premise.of, named)]

    def _results(self) -> Iterator[Fact]:
        for claim in self.context.shown[: -4 * _RESULTS : -1]:
            facts = facts_of("", claim, self.context.fixed)
            # An identity adds no equation, but it may show the product that makes a matrix invertible.
            yield from (fact for fact in facts if self.part.claim.op == "invertible" or not is_identity(fact.claim))
            for square in squares_in(claim) if self.part.claim.op in ORDER else ():
                if square not in subterms(self.part.claim):
                    yield from facts_of("", statement("≥", square, number(0)), self.context.fixed)


def _facts_in_order(found: Derivation, premises: Sequence[Premise]) -> list[Fact]:
    """A derivation's facts, from the last premise back. In a set's order, the work done would vary from run to run."""
    return list(dict.fromkeys(fact for each in premises[::-1] for fact in each.origin.facts & found.facts))
