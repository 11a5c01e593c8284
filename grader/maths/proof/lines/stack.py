"""Open and close the parts of a proof, hand on what each has shown, and work out what the whole has earned."""

from itertools import pairwise
from typing import NamedTuple

from grader.maths.errors import OutOfWork
from grader.maths.printing import text
from grader.maths.proof.known import induction
from grader.maths.proof.known.established import written_key
from grader.maths.proof.known.scopes import AssumptionKind, Scope
from grader.maths.proof.steps.reasons import Refusal, check_step
from grader.maths.proof.steps.refusals import is_leap
from grader.maths.proof.steps.verdicts import Verdicts
from grader.maths.prose.lines import HYPOTHESIS
from grader.maths.reasoning.facts import facts_of
from grader.maths.reasoning.logic import directions, implications, negation, same
from grader.maths.reasoning.restating import restates
from grader.maths.reasoning.rules import Step
from grader.maths.terms import ARROWS, FALSE, Term, statement
from grader.record import ProofLine

_UNPROVED_START = "A chain proves its last line only if its first is known. "


class _Unfinished(NamedTuple):
    scope: Scope
    message: str
    line: ProofLine


class ScopeStack:
    """The open scopes. Ending one early is always sound, so layout never decides whether a result is right."""

    def __init__(self, root: Scope, verdicts: Verdicts) -> None:
        self.scopes = [root]
        self.verdicts = verdicts
        self.last_line = root.line  # of whatever ends next
        self.closed: list[Scope] = []
        self.unfinished: list[_Unfinished] = []  # parts that cost nothing if the goal is reached without them

    @property
    def scope(self) -> Scope:
        """The innermost scope."""
        return self.scopes[-1]

    def outwards(self) -> list[Scope]:
        """The open scopes, the innermost first."""
        return self.scopes[::-1]

    def is_open(self, scope: Scope) -> bool:
        """Whether this very scope has not ended."""
        return any(scope is each for each in self.scopes)

    def around(self, scope: Scope) -> Scope:
        """The scope in which an open one lies."""
        return next(outer for outer, inner in pairwise(self.scopes) if inner is scope)

    def suppose(self, kind: AssumptionKind, claim: Term, line: ProofLine) -> None:
        """Open the scope of an assumption, which is not yet in force."""
        subgoal = _subgoal(self.scope.goal, claim)
        self.scopes.append(self.scope.inner(kind, line, subgoal.goal))
        self.scope.assumption, self.scope.direction = claim, subgoal.direction

    def close_before(self, kind: AssumptionKind, claim: Term) -> None:
        """End the assumptions that a new one can't be meant to add to."""
        for inner, outer in pairwise(self.outwards()):
            other = _subgoal(outer.goal, claim).direction
            if (inner.direction and other and other != inner.direction) or kind == inner.kind == "case":
                self.close_down_to(outer)
                break
            if inner.kind in ("base", "step"):
                break
        while self.scope.assumption and self.scope.goal and self.scope.support(self.scope.goal).follows:
            self.close(self.scope)

    def close_down_to(self, scope: Scope) -> None:
        """End all that is open inside a scope. One that has ended already has nothing open."""
        while any(outer is scope for outer in self.scopes[:-1]):
            self.close(self.scope)

    def close(self, inner: Scope) -> None:
        """End a scope, unless it has ended, and hand on what it has shown."""
        self.close_down_to(inner)
        if self.scope is not inner:
            return
        self.closed.append(self.scopes.pop())
        outer = self.scope
        if inner.kind == "have":
            self._close_lemma(inner)
            return
        named = {fact.name for fact in inner.facts} - {fact.name for fact in outer.facts} - {"", HYPOTHESIS}
        outer.uncitable |= dict.fromkeys(named, f"it ended with the part that starts on line {inner.line.number}.")
        if inner.assumption:
            self._discharge(inner, inner.assumption)
        elif message := induction.close_part(outer, inner):
            self.unfinished.append(_Unfinished(inner, message, self.last_line))
        self.name_lemma()

    def name_lemma(self) -> None:
        """Make a stated lemma citable as soon as it is shown."""
        scope = self.scope
        if scope.kind == "have" and scope.goal and (support := scope.support(scope.goal)).follows:
            scope.facts += facts_of(scope.name, scope.goal, scope.fixed, doubtful=not support.is_sure)
            scope.note(scope.goal, doubtful=not support.is_sure)
            scope.goal, scope.name, scope.induction = None, "", None

    def _close_lemma(self, lemma: Scope) -> None:
        self.scope.conclusions += lemma.conclusions
        if not lemma.goal:
            self.scope.unproved_starts += lemma.unproved_starts
            return
        left = induction.remaining(lemma) if lemma.induction else [f"Still to show: `{text(lemma.goal)}`."]
        self._report_unfinished(lemma, " ".join(left), lemma.line)
        lemma.facts += facts_of(lemma.name, lemma.goal, lemma.fixed, doubtful=True)
        lemma.note(lemma.goal, doubtful=True)

    def _discharge(self, inner: Scope, assumption: Term) -> None:
        """Conclude, outside an assumption, its opposite if it led to a contradiction, or else what it implies."""
        if (support := inner.support(FALSE)).follows:
            self.scope.conclude(negation(assumption), doubtful=not support.is_sure)
            return
        for result in dict.fromkeys([*inner.conclusions[-1:], *([inner.goal] if inner.goal else [])]):
            if (support := inner.support(result)).follows:
                self.scope.conclude(statement("⇒", assumption, result), doubtful=not support.is_sure)
            elif inner.direction:
                message = f"Still to show in this direction: `{text(result)}`."
                self.unfinished.append(_Unfinished(inner, message, self.last_line))
            else:
                self.scope.unproved_starts += inner.unproved_starts

    def _report_unfinished(self, scope: Scope, message: str, line: ProofLine | None = None) -> None:
        """Report a goal that was not reached, and blame first any chain that started from the unknown."""
        if scope.goal and scope.goal.op not in ARROWS:
            for opening, claim in scope.unproved_starts:
                refusal = Refusal("This doesn't follow in one step.", Step(claim), is_leap=is_leap(Step(claim), scope))
                self.verdicts.refuse(opening, refusal, scope, _UNPROVED_START)
        self.verdicts.mark(line or self.last_line, "incomplete", message)

    def conclude(self) -> tuple[float, list[str]]:
        """End the proof. Gives the share of the points that its finished parts earn, and what is left to show."""
        root = self.scopes[0]
        self.close_down_to(root)
        assert root.goal is not None
        last = root.conclusions[-1] if root.conclusions else FALSE
        if not root.support(root.goal).follows and restates(last, root.goal) and same(last, root.goal):
            root.note(root.goal, doubtful=not root.support(last).is_sure)
        support = root.support(root.goal)
        if support.is_sure:
            return 1.0, []
        for unfinished in self.unfinished if not support.follows else ():
            if unfinished.scope.conclusions or unfinished.scope.unproved_starts:
                self._report_unfinished(*unfinished)
        parts = directions(root.goal) if root.goal.op == "⇔" else root.goal.args if root.goal.op == "and" else ()
        by_part = {part: root.support(part) for part in parts or [root.goal]}
        share = sum(found.is_sure for found in by_part.values()) / len(by_part)
        left = [f"Still to show: `{text(part)}`." for part, found in by_part.items() if not found.follows]
        if root.induction:
            share, left = max(share, induction.share(root)), induction.remaining(root)
        if support.follows:
            return share, []
        is_last_sure = last != FALSE and root.support(last).is_sure
        if not parts and not root.induction and is_last_sure and _is_one_step(last, root):
            left.append("It follows from your last line, so write it as one more.")
        line = root.induction.line if root.induction and root.induction.begun != {"base", "step"} else None
        if line or not any(fault.verdict == "incomplete" for fault in self.verdicts.faults()):
            self._report_unfinished(root, " ".join(left), line)
        return share, left


def _is_one_step(last: Term, root: Scope) -> bool:
    """Whether the goal follows from the last result. This is only for advice, so it may run out of work."""
    assert root.goal is not None
    try:
        return check_step(Step(root.goal, last), root).is_sure
    except OutOfWork:
        return False


class _Subgoal(NamedTuple):
    direction: Term | None  # the implication of the goal that an assumption sets out to prove, if any
    goal: Term | None  # what is then to be shown


def _subgoal(goal: Term | None, assumption: Term) -> _Subgoal:
    """What is left to show of a goal, once something is assumed."""
    for direction in implications(goal) if goal else ():
        cause, effect = direction.args
        if written_key(assumption) == written_key(cause):
            return _Subgoal(direction, effect)
        if written_key(assumption) == written_key(negation(effect)):
            return _Subgoal(direction, negation(cause))
    return _Subgoal(None, goal)
