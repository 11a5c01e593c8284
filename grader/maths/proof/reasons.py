"""Hold a step against the reasons that the student gave, and say why a refused step doesn't follow."""

import re
from collections.abc import Sequence

from grader.maths.errors import Unreadable
from grader.maths.printing import text
from grader.maths.proof.ledger import key
from grader.maths.proof.scopes import Scope
from grader.maths.proof.script import STATED_REASON
from grader.maths.reading.parser import read_statement
from grader.maths.reasoning.facts import Fact
from grader.maths.reasoning.knowledge import Knowledge, undefined
from grader.maths.reasoning.logic import tidy
from grader.maths.reasoning.steps import Step, needs_no_fact, uses, uses_several
from grader.maths.terms import SCALAR, Term

HYPOTHESIS = "induction"
_HYPOTHESIS = re.compile(r"i\.?h|induction|inducti(?:on|ve)_(?:hypothesis|assumption)")
_ANY_FACT = re.compile(
    r"assumptions?|hypothesis|givens?|definition|above|contradiction|contraposition|cases|substitution|[0-9*]+"
)
_NO_FACT = re.compile(
    r"algebra|arithmetic|(?:bi)?linearity|(?:associativ|commutativ|distributiv)ity"
    r"|(?:expand|simplify|rearrang|factor|factoris|factoriz|cancell?)ing"
)
_FILLERS = re.compile(r"^(?:(?:the|lemma|theorem|fact|given)\s+)+", re.IGNORECASE)
_STEM = 6  # letters that a word shares with a fact's name, as `symmetry` does with `symmetric`


class Refusal(Exception):
    """A step that doesn't follow. Unless it is `settled`, a counterexample may yet show it to be false."""

    def __init__(self, message: str, step: Step, settled: bool = False) -> None:
        super().__init__(message)
        self.step, self.settled = step, settled


def standing(step: Step, scope: Scope, reasons: Sequence[str] = ()) -> bool | None:
    """True if a step follows, False if only by way of a refused line, and None if not at all."""
    cited = _cited(step, scope, reasons)
    if not undefined(step.claim, scope.knowledge()[-1]):
        key(step.claim)  # refuses what is too large, before any attempt can pass over that
    for doubts, known in enumerate(scope.knowledge()):
        if not undefined(step.claim, known) and _passes(step, known, cited):
            return not doubts
    if cited is None and step.premise is None and not undefined(step.claim, scope.knowledge()[0]):
        return scope.standing(step.claim)
    return None


def _cited(step: Step, scope: Scope, reasons: Sequence[str]) -> list[Fact] | None:
    """The facts that the reasons name, or None if any fact will do."""
    found: list[Fact] = []
    for reason in reasons:
        if STATED_REASON.search(reason):
            _check_stated(reason, step, scope)
            return None
        word = _FILLERS.sub("", reason.strip("`'\"“”‘’() "))
        in_words, word = " " in word, re.sub(r"[\s-]+", "_", word)
        named = _named(scope, word) or (_named(scope, HYPOTHESIS) if _HYPOTHESIS.fullmatch(word.casefold()) else [])
        is_remark = in_words and word not in scope.barred and not _HYPOTHESIS.fullmatch(word.casefold())
        if not named and (is_remark or _ANY_FACT.fullmatch(word.casefold())):
            return None
        abbreviation = word in scope.letters and scope.letters[word].op == "group"
        if not named and not abbreviation and not _NO_FACT.fullmatch(word.casefold()):
            named = _named_loosely(scope, word)
            if not named:
                raise Refusal(_not_citable(scope, word), step)
        found += named
    return found if reasons else None


def _check_stated(reason: str, step: Step, scope: Scope) -> None:
    """A reason that is written out must itself be known."""
    try:
        claim = tidy(read_statement(reason, scope.letters))
    except Unreadable:
        raise Refusal(f"The reason `{reason}` is neither a fact's name nor a statement.", step) from None
    if standing(Step(claim), scope) is None:
        raise Refusal(f"The reason `{reason}` is not known here.", step)


def _named(scope: Scope, word: str) -> list[Fact]:
    exact = [fact for fact in scope.facts if fact.name and fact.name == word]
    return exact or [fact for fact in scope.facts if fact.name and fact.name.casefold() == word.casefold()]


def _named_loosely(scope: Scope, word: str) -> list[Fact]:
    """`by orthogonality` cites `orthogonal`."""
    named = [fact for fact in scope.facts if len(fact.name) >= _STEM - 2 and word not in scope.barred]
    return [fact for fact in named if word.casefold().startswith(fact.name.casefold()[:_STEM])]


def _not_citable(scope: Scope, word: str) -> str:
    if word in scope.barred:
        return f"`{word}` can't be cited here: {scope.barred[word]}"
    if _HYPOTHESIS.fullmatch(word.casefold()):
        return "The induction hypothesis can be used only after `step`."
    citable = ", ".join(dict.fromkeys(f"`{fact.name}`" for fact in scope.facts if fact.name))
    return f"No fact is called `{word}`. " + (f"You can cite {citable}." if citable else "There is none to cite here.")


def _passes(step: Step, known: Knowledge, cited: list[Fact] | None) -> bool:
    if cited is None:
        return needs_no_fact(step, known) or _worker(step, known) is not None or uses_several(step, known.facts, known)
    usable = [fact for fact in cited if fact in known.facts]
    if any(uses(step, fact, known) for fact in usable) or uses_several(step, usable, known):
        return True
    return needs_no_fact(step, known) and (not cited or _is_side_condition(step, known, cited))


def _worker(step: Step, known: Knowledge, whole_sums: bool = True) -> Fact | None:
    """A fact that does a step's work."""
    facts = sorted(known.facts, key=lambda fact: fact.is_general)
    return next((fact for fact in facts if uses(step, fact, known, whole_sums)), None)


def _is_side_condition(step: Step, known: Knowledge, cited: list[Fact]) -> bool:
    """Whether the cited facts are what lets a step divide, cancel or tell a sign."""

    def is_enough(facts: list[Fact]) -> bool:
        fewer = known.only(facts)
        sides = [step.claim, step.premise or step.claim]
        return not any(undefined(side, fewer) for side in sides) and needs_no_fact(step, fewer)

    if is_enough([]):
        return False
    # The same thing may be known twice over, so do without the other facts as far as possible.
    named = [fact for fact in known.facts if fact in cited]
    others = [] if is_enough(named) else [fact for fact in known.facts if fact not in cited and not fact.is_general]
    for fact in reversed(others):
        if is_enough([*named, *(fewer := [other for other in others if other is not fact])]):
            others = fewer
    return not is_enough(others)


def undefined_message(part: Term) -> str:
    """Why an expression may not be written yet."""
    first, last = text(part.args[0]), text(part.args[-1])
    if part.op == "sqrt":
        return f"`{text(part)}` is defined only if `{first} ≥ 0`, which is not known here."
    if part.op == "div":
        return f"This divides by `{last}`, which may be zero. Show first that `{last} ≠ 0`."
    need = f"{first} ≠ 0" if part.shape == SCALAR else f"invertible({first})"
    return f"`{text(part)}` may be undefined, as the exponent can be negative. Show first that `{need}`."


def refusal(step: Step, scope: Scope, reasons: Sequence[str]) -> Refusal:
    """Explain a step that doesn't follow."""
    known = scope.knowledge()[-1]
    if part := undefined(step.claim, known):
        return Refusal(undefined_message(part), step, settled=True)
    by = f"`by {', '.join(reasons)}`"
    if reasons and not undefined(step.claim, known.only(())) and needs_no_fact(step, known.only(())):
        return Refusal(f"This step is right, but it uses no fact. Remove {by}.", step, settled=True)
    if reasons and standing(step, scope) is not None:
        fact = _worker(step, known)
        fix = f"Cite `{fact.name}`." if fact and fact.name else "Name the right one, or leave `by` out."
        return Refusal(f"This step is right, but {by} doesn't name the fact that does the work. {fix}", step, True)
    if step.shows_a_sum() and _worker(step, known, whole_sums=False):
        message = "A step that uses a fact may not also split a sum or move anything across one. Make it two steps."
        return Refusal(message, step, settled=True)
    if step.arrow == "⇔" and standing(step._replace(arrow="⇒"), scope) is not None:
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
    cited = _cited(step, scope, reasons) or []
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
