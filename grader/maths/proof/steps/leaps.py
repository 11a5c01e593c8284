"""The rule that a step must do less than the theorem.

A step is judged by its derivation. If that uses no work of the student's, it is a leap if it is the goal again, or if
it holds only by way of the goal: its facts give the goal too, and with no more effort. After work, only a multiple of
the goal can be one.
"""

from collections.abc import Sequence

from grader.maths import limits
from grader.maths.algebra.division import quotient, ratio
from grader.maths.algebra.monomials import UNIT, Poly
from grader.maths.algebra.normal import normal
from grader.maths.algebra.poly import add, multiply, scale
from grader.maths.proof.known.scopes import Task
from grader.maths.proof.steps.work import Part, Work, parts_of
from grader.maths.reasoning.deriving import derive
from grader.maths.reasoning.facts import Fact
from grader.maths.reasoning.grounds import Grounds
from grader.maths.reasoning.instantiating import instances_for
from grader.maths.reasoning.knowledge import Knowledge
from grader.maths.reasoning.logic import difference_of_sides, negation, same
from grader.maths.reasoning.outline import outline
from grader.maths.reasoning.premises import Derivation, Premise, as_relation, cleared_difference
from grader.maths.reasoning.restating import is_multiplied_out, restates
from grader.maths.reasoning.rules import Step, is_plain
from grader.maths.terms import FALSE, RELATIONS, Term, is_vector, subterms


@limits.memoised
def _targets(goal: Term) -> list[Part]:
    """The parts of a goal, and their contrapositives."""
    parts = list(parts_of(goal, frozenset()))
    return parts + [Part(negation(assumed[0]), (negation(claim),)) for claim, assumed in parts if len(assumed) == 1]


class Leaps:
    """Tells the leaps at one line. `shown` is what the student has established, and `supposed` assumed."""

    def __init__(self, task: Task, shown: Sequence[Term], supposed: tuple[Term, ...], known: Knowledge) -> None:
        self.task, self.known = task, known
        self.works = [Work(target, task, shown, supposed) for target in _targets(task.goal)]

    def is_bare_goal(self, part: Part) -> bool:
        """Whether a claim restates the goal, or contradicts its denial, with no work before it."""
        for work in self.works:
            results = work.results(*part.assumed)
            is_goal = work.denials(results) if part.claim == FALSE else self._restates_goal(part.claim, work)
            if is_goal and not work.among(results) and not work.has_rewritten_goal():
                return True
        return False

    def is_leap(self, claim: Term, found: Derivation) -> bool:
        """Whether a claim, so derived, does all that a part of the theorem does."""
        return any(self._leaps(claim, found, work) for work in self.works)

    def _restates_goal(self, claim: Term, work: Work) -> bool:
        """Whether a claim is the goal again, perhaps with `or` and something else, or by way of a determinant."""
        goal = work.target.claim
        if not work.target.assumed:  # else the way from one to the other may be all that there is to show
            claim, goal = as_relation(claim), as_relation(goal)
        options = [claim, *(claim.args if claim.op == "or" else ())]
        return any(restates(option, goal, self.task.givens) for option in options)

    def _leaps(self, claim: Term, found: Derivation, work: Work) -> bool:
        goal = work.target.claim
        used = sorted(found.facts, key=lambda fact: (fact.name, outline(fact.claim)))  # whatever their hashes
        if _is_their_sum(claim, goal, used):
            return False
        if work.among(used):
            whole = self._derive(goal, used) if _brings_in_factor(claim, goal, used) else None
            return whole is not None and (found.cancels or not whole.cancels)
        # A contradiction may use the denial only as a side condition, which no derivation lists.
        denials = work.denials([*used, *work.results()] if claim == FALSE else used)
        if denials or self._restates_goal(claim, work):
            if self._is_worked_for(claim, work) or self._is_small_part(claim, found, work):
                return False
            if not denials and is_plain(Step(goal), self.known.only(used)):
                return False  # this part of the goal takes no work
            if claim == FALSE or same(claim, goal):
                return True
            whole = self._derive(goal, [fact for fact in used if fact not in denials])
            return whole is not None and (found.cancels or not whole.cancels)
        whole = self._derive(goal, used) if len(used) > 1 and self._may_go_by(goal, claim) else None
        givens = {fact for fact in used if fact.name and not fact.is_general}
        return whole is not None and whole.size <= found.size and givens <= whole.facts

    def _is_worked_for(self, claim: Term, work: Work) -> bool:
        """Whether a claim that looks like the goal has work in it or before it, which its derivation doesn't show."""
        return (
            (is_multiplied_out(claim) and not is_multiplied_out(work.target.claim))
            or work.brings_out_given(claim)
            or work.has_rewritten_goal()
            or work.has_linked_sides()
        )

    def _is_small_part(self, claim: Term, found: Derivation, work: Work) -> bool:
        """Of several things to be shown, one may follow from one fact, and that something isn't 0 by substituting.

        The student must have worked on the others, or be unable to avoid that.
        """
        if self.task.goal.op != "and":
            return False
        if claim.op == "≠" and len(found.facts) <= 2 and not found.cancels:
            others = (Step(part) for part in self.task.goal.args if part.op != "≠")
            return work.has_begun() or not all(is_plain(other, self.known) for other in others)
        return len(found.facts) <= 1 and work.has_begun()

    def _may_go_by(self, goal: Term, claim: Term) -> bool:
        """Whether a claim may hold by way of the goal. Not if it is the goal up to algebra, or about another part."""
        is_all = len(self.works) == 1
        if claim.op not in RELATIONS or goal.op not in RELATIONS:
            return is_all
        own, wanted = (cleared_difference(each) for each in (claim, goal))
        if claim.left.shape == goal.left.shape and (factor := quotient(own, wanted)):
            return len(factor) > 1
        return is_all or not (own.keys() - {UNIT}).isdisjoint(wanted)

    def _derive(self, goal: Term, facts: Sequence[Fact]) -> Derivation | None:
        def search() -> Derivation | None:
            general = [fact for fact in facts if fact.is_general]
            particular = [Premise.of(fact) for fact in facts if not fact.is_general]
            shown = [goal, *(premise.claim for premise in particular)]
            return derive(goal, Grounds([*particular, *instances_for(general, shown, self.known)], self.known))

        return limits.search(limits.SIDE_WORK, search)


def _brings_in_factor(claim: Term, goal: Term, used: Sequence[Fact]) -> bool:
    """Whether a claim is the goal times something that none of its facts has, as after a slip in the last line."""
    if claim.op != "=" or goal.op != "=" or claim.left.shape != goal.left.shape:
        return False
    own, wanted = (cleared_difference(each) for each in (claim, goal))
    if not (quotient(own, wanted) or {}).keys() - {UNIT}:
        return False
    return not any(_has_factor(fact.claim, own) for fact in used if fact.claim.op == "=")


def _has_factor(equation: Term, factor: Poly) -> bool:
    """Whether an equation is a normal form times a number, and perhaps a vector, as `a (λ − μ) v = 0` is."""
    poly = cleared_difference(equation)
    is_number = not any(term.word for term in factor)
    vectors = (part for part in subterms(equation) if is_number and part.op == "letter" and is_vector(part.shape))
    return any(quotient(poly, each) for each in (factor, *(multiply(factor, normal(part)) for part in vectors)))


def _is_their_sum(claim: Term, goal: Term, used: Sequence[Fact]) -> bool:
    """Whether a claim is two equations added or subtracted, as `2 a = 0` may be, and has yet to be divided."""
    if len(used) != 2 or any(each.op != "=" for each in (claim, goal, *(fact.claim for fact in used))):
        return False
    own, one, other = (difference_of_sides(each) for each in (claim, *(fact.claim for fact in used)))
    is_sum = any(ratio(own, add(one, scale(other, sign))) in (1, -1) for sign in (1, -1))
    return is_sum and ratio(own, difference_of_sides(goal)) not in (1, -1)
