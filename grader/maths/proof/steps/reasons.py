"""Decide whether a step follows. The facts that it cites are tried first, and never restrict it."""

from collections.abc import Sequence
from itertools import takewhile

from grader.maths.proof.known.established import Established, written_key
from grader.maths.proof.known.scopes import Scope
from grader.maths.proof.known.support import Support
from grader.maths.proof.steps.combined import Context, Outcome, examine, is_bare_goal
from grader.maths.reasoning.definedness import undefined
from grader.maths.reasoning.logic import same
from grader.maths.reasoning.restating import unpadded
from grader.maths.reasoning.rules import Step, is_plain
from grader.maths.terms import FALSE, Term


class Refusal(Exception):
    """A step that doesn't follow.

    If the message `is_final`, no counterexample is sought to replace it. The `hint` is given either way.
    """

    def __init__(self, message: str, step: Step, *, is_final: bool = False, is_leap: bool = False, hint: str = ""):
        super().__init__(message)
        self.step, self.is_final, self.is_leap, self.hint = step, is_final, is_leap, hint


def check_step(step: Step, scope: Scope, reasons: Sequence[str] = ()) -> Support:
    """Check one step. A leap has no support. Raises `Refusal` if a reason names what can't be cited."""
    _check_citable(step, scope, reasons)
    sure, doubtful = Context.of(scope, Support.SURE), Context.of(scope, Support.DOUBTFUL)
    if undefined(step.claim, doubtful.known):
        return Support.NONE
    written_key(step.claim)  # refuses what is too large, before any attempt can pass over that
    if not undefined(step.claim, sure.known):
        if is_plain_step(step, sure, reasons):
            return Support.SURE
        if examine(step, sure).outcome is Outcome.FOLLOWS and not _goes_on_from_doubt(step, sure, doubtful):
            return Support.SURE
    if doubtful != sure and (
        is_plain_step(step, doubtful, reasons) or examine(step, doubtful).outcome is Outcome.FOLLOWS
    ):
        return Support.DOUBTFUL
    return Support.NONE


def _goes_on_from_doubt(step: Step, sure: Context, doubtful: Context) -> bool:
    """Whether a step draws on a doubtful result just before it. That we could find another way earns nothing."""
    latest = list(takewhile(lambda claim: claim not in sure.shown[-1:], reversed(doubtful.shown)))
    if not latest or Established(sure.shown).reaches(step.claim, sure.fixed):
        return False
    finding = examine(step, doubtful)
    uses_one = any(fact.claim in latest for fact in finding.facts) or any(same(step.claim, each) for each in latest)
    return finding.outcome is Outcome.FOLLOWS and uses_one


def _check_citable(step: Step, scope: Scope, reasons: Sequence[str]) -> None:
    for name in reasons:
        if name in scope.task.barred and not scope.has_fact(name):  # a lemma may take the name
            raise Refusal(f"`{name}` can't be cited here: {scope.uncitable[name]}", step)


def _could_hide_work(step: Step, premise: Term, context: Context) -> bool:
    """Whether one operation could be a leap: it gives a contradiction, or crosses a sum in a given as it stands."""
    givens = map(written_key, context.task.givens)
    return step.claim == FALSE or (step.shows_a_sum() and written_key(unpadded(premise)) in givens)


def is_plain_step(step: Step, context: Context, reasons: Sequence[str]) -> bool:
    """Whether a step does only what can be seen in it. Such a step is too small to be a leap."""
    if step.premise and _could_hide_work(step, step.premise, context) and is_bare_goal(step, context):
        return False
    is_shown = step.kind != "⇔" and Established(context.shown).reaches(step.claim, context.fixed)
    return is_shown or is_plain(step, context.known, reasons)
