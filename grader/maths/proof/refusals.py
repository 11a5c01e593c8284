"""Tell the student why a refused step doesn't follow, and what to try."""

from collections.abc import Sequence

from grader.maths.printing import text
from grader.maths.proof.reasons import HYPOTHESIS, Refusal, check_step, cited_facts, justifying_fact
from grader.maths.proof.scopes import Scope
from grader.maths.reasoning.knowledge import undefined
from grader.maths.reasoning.rules import Step, needs_no_fact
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


def explain_refusal(step: Step, scope: Scope, reasons: Sequence[str]) -> Refusal:
    """Explain a step that doesn't follow."""
    known = scope.knowledge().assuming_refused_lines
    if part := undefined(step.claim, known):
        return Refusal(undefined_message(part), step, is_final=True)
    by = f"`by {', '.join(reasons)}`"
    if reasons and not undefined(step.claim, known.only(())) and needs_no_fact(step, known.only(())):
        return Refusal(f"This step is right, but it uses no fact. Remove {by}.", step, is_final=True)
    if reasons and check_step(step, scope).follows:
        fact = justifying_fact(step, known)
        fix = f"Cite `{fact.name}`." if fact and fact.name else "Name the right one, or leave `by` out."
        return Refusal(
            f"This step is right, but {by} doesn't name the fact that does the work. {fix}", step, is_final=True
        )
    if step.shows_a_sum() and justifying_fact(step, known, whole_sums=False):
        message = "A step that uses a fact may not also split a sum or move anything across one. Make it two steps."
        return Refusal(message, step, is_final=True)
    if step.arrow == "⇔" and check_step(step._replace(arrow="⇒"), scope).follows:
        message = (
            "This follows from the line above, but `<=>` needs one step, with one fact at most, that can be undone."
        )
        return Refusal(message, step)
    return Refusal(f"This doesn't follow in one step. {_advice(step, scope, reasons)}", step)


def _advice(step: Step, scope: Scope, reasons: Sequence[str]) -> str:
    if step.claim.op == "false":
        return "Derive the opposite of something known, and then write `contradiction`."
    if len(reasons) > 1:
        return "Use one fact a step: what one fact brings into view, the next line can replace."
    cited = cited_facts(step, scope, reasons) or []
    if len(cited) == 1 and cited[0].name == HYPOTHESIS:
        return f"Show more: the hypothesis is exactly `{text(cited[0].claim)}`, and one side of it must be in view."
    if any(fact.conditions for fact in cited):
        return f"Show more: one side of `{reasons[0]}` must be visible, and its givens must be known for your terms."
    if step.premise is not None:
        return (
            "Do one thing a line: rearrange, treat both sides alike, use one fact, or cancel what is known not to be 0."
        )
    if reasons:
        return f"Show more: first bring one side of `{reasons[0]}` into view, then replace it by the other."
    return "Show more: each step is either algebra, or replaces one visible side of one fact by the other."
