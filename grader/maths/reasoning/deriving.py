"""Derive a statement from premises: take its logic apart, and hand on each relation.

To make the checker accept more, add a way here, in `equations.py` or in `inequalities.py`. An accepted step earns
marks, so a way must be exact, must ask `known` for its side conditions and must count its loops with `limits.spend`.
It lists the facts that it used, since they decide whether the step is a leap. Then give it a row in docs/theorems.md,
cases in tests/maths/test_steps.py, and a way to be drawn in tests/maths/combined_steps.py.
"""

from collections.abc import Iterator, Sequence

from grader.maths import limits
from grader.maths.reasoning.definedness import undefined
from grader.maths.reasoning.equations import by_cancelling, by_combining, by_inverse, derive_equation
from grader.maths.reasoning.facts import Fact
from grader.maths.reasoning.grounds import MOST, Grounds
from grader.maths.reasoning.inequalities import ORDER, contradiction_by_order
from grader.maths.reasoning.inference import follows, zero_product
from grader.maths.reasoning.logic import at_arbitrary, contrapositive, implications, is_identity, negation, same
from grader.maths.reasoning.premises import (
    CANCELLING,
    FROM_NOTHING,
    ONE_MORE,
    Derivation,
    Premise,
    as_relation,
    joined,
    of_all,
)
from grader.maths.terms import ARROWS, FALSE, RELATIONS, Op, Term, free_indices, names, statement, substitute

_LINKS = 3  # implications, one after another


def derive(claim: Term, grounds: Grounds) -> Derivation | None:
    """Derive a tidy statement that is defined."""
    limits.spend(1 + len(grounds.premises) // 4)
    if claim.op == "and":
        return of_all(derive(part, grounds) for part in claim.args)
    if claim.op == "all":
        return derive(at_arbitrary(claim, grounds.names), grounds)
    if claim.op in ARROWS:
        return of_all(derive(each.right, grounds.assuming(each.left)) for each in implications(claim))
    tried = grounds.premises[:1] if claim.op != "=" else []  # for all but an equation, this is much the quickest
    if found := grounds.stated(claim) or _by_one_operation(claim, tried, grounds):
        return found
    wider = grounds
    for wider in _following_implications(grounds):
        if found := _directly(claim, wider):
            return found
    found = _by_one_operation(claim, [each for each in wider.premises[:2] if each not in tried], wider)
    return found or _by_exhaustion(claim, grounds) or _by_cases(claim, wider)


def _by_one_operation(claim: Term, premises: Sequence[Premise], grounds: Grounds) -> Derivation | None:
    """Treat both sides of a premise alike."""
    for premise in premises:
        is_particular = not premise.general and not any(fact.is_general for fact in premise.origin.facts)
        if (
            is_particular
            and not is_identity(premise.claim)
            and limits.attempt(follows, premise.claim, claim, grounds.known)
        ):
            return joined([premise.origin, CANCELLING if claim.op == "=" else FROM_NOTHING])  # else it would combine
    return None


def _following_implications(grounds: Grounds) -> Iterator[Grounds]:
    """The grounds as they are, and then with ever more of what their implications give."""
    yield grounds
    waiting = list(_implications(grounds))
    for _ in range(_LINKS):
        met = {rule: cause for rule in waiting if (cause := grounds.stated(rule.claim.left))}
        met = met or {rule: cause for rule in waiting if (cause := _cause_of(rule, grounds))}
        if not met:
            return
        for rule, cause in met.items():
            grounds = grounds.assuming(rule.claim.right, joined([cause, rule.origin]))
        waiting = [rule for rule in waiting if rule not in met and not grounds.stated(rule.claim.right)]
        yield grounds


def _implications(grounds: Grounds) -> Iterator[Premise]:
    for claim, origin, _ in grounds.premises:
        is_pair = claim.op == "or" and len(claim.args) == 2
        forward = [statement("⇒", negation(claim.left), claim.right)] if is_pair else implications(claim)
        for rule in forward if forward and not undefined(statement("or", *claim.args), grounds.known) else ():
            yield Premise(rule, origin)
            yield Premise(contrapositive(rule), origin)


def _cause_of(rule: Premise, grounds: Grounds) -> Derivation | None:
    """Derive what an implication asks for. Left unsaid, that may take substituting, and no more."""
    cause = as_relation(rule.claim.left)
    if cause.op == "=":
        return by_combining(cause, grounds)
    if grounds.known.holds(cause):
        return FROM_NOTHING
    found = _directly(cause, grounds) if any(fact.is_general for fact in rule.origin.facts) else None
    return found if found and not found.cancels else None


def _by_exhaustion(claim: Term, grounds: Grounds) -> Derivation | None:
    """The claim has been shown in several cases, and one of them must hold."""
    cases = [premise for premise in grounds.with_sign("⇒") if same(premise.claim.right, claim)]
    if len(cases) < 2 or undefined(statement("or", *(case.claim.left for case in cases)), grounds.known):
        return None
    first, *others = (case.claim.left for case in cases)
    found = _directly(first, grounds.assuming(statement("and", *map(negation, others))))
    return found and joined([found, *(case.origin for case in cases)])


def _by_cases(claim: Term, grounds: Grounds) -> Derivation | None:
    """Go through the first `or`, or take an index for which the first `some` holds."""
    premise = next((each for each in grounds.with_sign("or", "some") if not each.general), None)
    if not premise:
        return None
    choice, others = premise.claim, Grounds((each for each in grounds.premises if each is not premise), grounds.known)
    cases = choice.args if choice.op == "or" else [at_arbitrary(choice, grounds.names | names(claim))]
    found = of_all(derive(claim, others.assuming(case, premise.origin)) for case in cases)
    return found if found and not found.cancels else None  # that would be a proof by itself


def _directly(claim: Term, grounds: Grounds) -> Derivation | None:
    """Derive a statement without using any implication."""
    claim = as_relation(claim)
    if found := grounds.stated(claim):
        return found
    match claim.op:
        case "and":
            return of_all(_directly(part, grounds) for part in claim.args)
        case "all":
            return _directly(at_arbitrary(claim, grounds.names), grounds)
        case "or":
            return _one_of(claim, grounds)
        case "=":
            return derive_equation(claim, grounds)
        case "≠":
            return by_inverse(claim, grounds) or _by_contradiction(claim, grounds)
        case "<" | ">":
            return _by_contradiction(claim, grounds) or _strictly(claim, grounds)
        case "≤" | "≥" | "some" | "false":
            return _by_contradiction(claim, grounds)
    return None


def _one_of(claim: Term, grounds: Grounds) -> Derivation | None:
    """Derive an `or`: as a product that is zero, or one part from the opposites of the others."""
    found = next(filter(None, (derive_equation(product, grounds) for product in zero_product(claim))), None)
    for part in claim.args:
        others = [negation(other) for other in claim.args if other is not part]
        found = found or _directly(part, grounds.assuming(statement("and", *others)))
    return found and joined([found, ONE_MORE])


def _strictly(claim: Term, grounds: Grounds) -> Derivation | None:
    """a ≤ b and a ≠ b give a < b."""
    signs: tuple[Op, ...] = ("≤" if claim.op == "<" else "≥", "≠")
    halves = (_directly(statement(sign, *claim.args), grounds) for sign in signs)
    return of_all(halves) if grounds.with_sign("≠") else None


def _by_contradiction(claim: Term, grounds: Grounds) -> Derivation | None:
    """Suppose the opposite, and show that something is zero which is not, or that 0 > 0."""
    grounds = grounds if claim == FALSE else grounds.assuming(negation(claim))
    if claim.op in ORDER:
        return contradiction_by_order(claim, grounds)
    for premise in grounds.with_sign("≠")[:MOST]:
        for unequal in _at_indices(premise, grounds):
            if found := by_cancelling(negation(unequal), grounds):
                return joined([found, premise.origin])
    return contradiction_by_order(claim, grounds) or _contradiction_by_signs(grounds)


def _at_indices(premise: Premise, grounds: Grounds) -> list[Term]:
    """A premise that holds for every index, at those that the others speak of."""
    shown = free_indices(*(other.claim for other in grounds.premises if not other.general))
    changes = ({own.name: at} for own in premise.general[:1] for at in shown if at.shape == own.shape)
    return [substitute(premise.claim, change) for change in changes] or [premise.claim]


def _contradiction_by_signs(grounds: Grounds) -> Derivation | None:
    """The opposite of the first premise follows from one other, as a product's sign does from its factors'."""
    for first in [premise for premise in grounds.premises[:1] if premise.claim.op in RELATIONS]:
        for other in grounds.premises[1 : 1 + MOST]:
            if grounds.known.only([Fact("", other.claim, other.general)]).holds(negation(first.claim)):
                return joined([first.origin, other.origin])
    return None
