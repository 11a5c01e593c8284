"""Tell the student why a refused step doesn't follow, and what would mend it."""

from collections.abc import Iterable, Sequence

from grader.maths import limits
from grader.maths.printing import text
from grader.maths.proof.known.induction import counters
from grader.maths.proof.known.scopes import Scope
from grader.maths.proof.known.support import Support
from grader.maths.proof.steps.combined import Context, Finding, Outcome, examine, is_bare_goal
from grader.maths.proof.steps.reasons import Refusal, check_step
from grader.maths.proof.steps.slips import slip_in
from grader.maths.prose.lines import HYPOTHESIS
from grader.maths.reasoning.definedness import undefined
from grader.maths.reasoning.facts import Fact
from grader.maths.reasoning.rules import Step
from grader.maths.terms import SCALAR, Term


def undefined_message(part: Term) -> str:
    """Why an expression may not be written yet."""
    first, last = text(part.args[0]), text(part.args[-1])
    if part.op == "sqrt":
        return f"`{text(part)}` is defined only if `{first} ≥ 0`, which is not known here."
    if part.op == "div":
        return f"This divides by `{last}`, which may be zero. Show first that `{last} ≠ 0`."
    need = f"{first} ≠ 0" if part.shape == SCALAR else f"invertible({first})"
    return f"`{text(part)}` may be undefined, as the exponent can be negative. Show first that `{need}`."


def is_leap(step: Step, scope: Scope) -> bool:
    """Whether a step that was refused goes for the goal without doing the work, rather than being unverified."""
    context = Context.of(scope, Support.DOUBTFUL)
    if undefined(step.claim, context.known):
        return False
    return examine(step, context).outcome is Outcome.LEAP or is_bare_goal(step, context)


def explain_refusal(step: Step, scope: Scope, reasons: Sequence[str]) -> Refusal:
    """Explain a step that doesn't follow."""
    context = Context.of(scope, Support.DOUBTFUL)
    if part := undefined(step.claim, context.known):
        return Refusal(undefined_message(part), step, is_final=True)
    finding, leaps = examine(step, context), is_leap(step, scope)
    is_true = finding.outcome is not Outcome.NOT_FOUND and context == Context.of(scope, Support.SURE)
    may_have_slip = finding.outcome is Outcome.NOT_FOUND or step.claim.op == "="
    hint = (limits.search(limits.SIDE_WORK, slip_in, step, context) if may_have_slip else None) or ""
    if ended := next((name for name in reasons if name in scope.uncitable and not scope.has_fact(name)), None):
        message = f"`{ended}` can't be cited here: {scope.uncitable[ended]}"
    elif hint:
        message = "This doesn't follow."
    elif leaps:
        message = _leap_message(finding, scope)
    elif finding.outcome is Outcome.BOTH_ZERO:
        message = f"This holds only because {listed(finding.facts)} make each side 0. Show that, or check the factors."
    elif finding.outcome is Outcome.TOO_MANY:
        uses = f"It takes {listed(finding.facts)}, and a step may use {limits.FACTS} facts."
        message = f"This is too much for one step. {uses} Show first what some of them give."
    else:
        message = _advice(step, scope)
    return Refusal(message, step, is_final=is_true, is_leap=leaps, hint=hint)


def listed(facts: Iterable[Fact]) -> str:
    """Some facts, as a message names them."""
    *others, last = sorted({_named(fact) for fact in facts})
    return f"{', '.join(others)} and {last}" if others else last


def _named(fact: Fact) -> str:
    if fact.name == HYPOTHESIS:
        return "the induction hypothesis"
    return f"`{fact.name if fact.name not in ('', 'assumption') else text(fact.claim)}`"


def _leap_message(finding: Finding, scope: Scope) -> str:
    mend = "Put in a line between: multiply out or regroup one side, until a given can be put in."
    if scope.kind == "proof" and not finding.facts and (letters := counters(scope)):
        mend = f"Put in the steps between, or use induction on {letters[0]}."
    elif len(finding.facts) > 1:
        mend = f"Put in a line between, and use {listed(finding.facts)} in separate steps."
    return f"This does in one step all that you are asked to show. {mend}"


def _advice(step: Step, scope: Scope) -> str:
    if step.claim.op == "false":
        return "No contradiction follows in one step. Derive the opposite of something known first."
    if step.arrow == "⇔" and check_step(step._replace(arrow="⇒"), scope).follows:
        return (
            "This follows from the statement before it, but not the other way round. Write `=>`, or show the way back."
        )
    return (
        f"This doesn't follow in one step. A step may use algebra and up to {limits.FACTS} facts, and cancel only what "
        "is known not to be 0. Put in a line between."
    )
