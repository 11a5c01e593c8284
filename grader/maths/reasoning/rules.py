"""Plain steps: those that do only what can be seen in them, such as algebra, or replacing one side of a fact.

They are quick to check, and too small to be leaps, so a theorem whose goal is a plain step can't be set. Every other
step is left to `deriving.py`, and that is the place to make the checker accept more.
"""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from grader.maths import limits
from grader.maths.algebra.normal import equal
from grader.maths.limits import memoised
from grader.maths.reasoning.facts import Fact, implications_of
from grader.maths.reasoning.inference import follows
from grader.maths.reasoning.knowledge import Knowledge, is_instance
from grader.maths.reasoning.logic import (
    at_arbitrary,
    for_all,
    is_identity,
    is_scalar_relation,
    negation,
    same,
)
from grader.maths.reasoning.matching import Matcher
from grader.maths.reasoning.outline import outline, summand_outlines
from grader.maths.reasoning.rewriting import implied, instances, rewrites_to, rewrites_together
from grader.maths.terms import ARROWS, RELATIONS, Arrow, Term, has_sum, minus, statement, substitute

StepKind = Literal["statement", Arrow]


class Step(NamedTuple):
    """A tidy statement, alone or after an arrow."""

    claim: Term
    premise: Term | None = None
    arrow: Arrow = "⇒"

    @property
    def kind(self) -> StepKind:
        """Which rules apply to it."""
        return "statement" if self.premise is None else self.arrow

    def whole(self) -> Term:
        """What the step asserts."""
        return statement(self.arrow, self.premise, self.claim) if self.premise else self.claim

    def shows_a_sum(self) -> bool:
        """Whether there is a sum over an index in it, which a plain step with a fact must leave whole."""
        return has_sum(self.whole())


def is_plain(step: Step, known: Knowledge, cited: Sequence[str] = ()) -> bool:
    """Whether a step is a plain one. The facts that it cites are tried first, and then the latest."""
    return _is_without_fact(step, known) or bool(limits.search(limits.STEP_WORK, _uses_any, step, known, cited))


def _uses_any(step: Step, known: Knowledge, cited: Sequence[str]) -> bool:
    latest_first = known.facts[::-1]
    facts = sorted(latest_first, key=lambda fact: (fact.name not in cited, fact.is_general))
    return any(_uses_one(step, fact, known) for fact in facts) or _uses_several_at_once(step, known)


def _is_without_fact(step: Step, known: Knowledge) -> bool:
    """Whether a step holds with facts as side conditions at most."""
    return limits.attempt(_needs_no_fact, step, known)


def _needs_no_fact(step: Step, known: Knowledge) -> bool:
    return any(rule(step, known) for rule in RULES_WITHOUT_FACT[step.kind])


def _by_itself(step: Step, known: Knowledge) -> bool:
    """The claim holds by algebra, or by known signs."""
    return _evident(step.claim, known)


def _by_inference(step: Step, known: Knowledge) -> bool:
    """The premise is rearranged, or both its sides are treated alike."""
    assert step.premise is not None
    return follows(step.premise, step.claim, known)


def _by_inference_both_ways(step: Step, known: Knowledge) -> bool:
    """Each statement can be inferred from the other."""
    assert step.premise is not None
    return follows(step.premise, step.claim, known) and follows(step.claim, step.premise, known)


def _evident(claim: Term, known: Knowledge) -> bool:
    if claim.op in ("and", "or"):
        return (all if claim.op == "and" else any)(_evident(part, known) for part in claim.args)
    if claim.op == "all":
        return _evident(at_arbitrary(claim, known.names), known)
    if claim.op in ARROWS:
        return _is_without_fact(_as_step(claim), known)
    if claim.op == "=":
        return is_identity(claim)
    return (known if claim.op in RELATIONS else known.only(())).holds(claim)


def _as_step(claim: Term) -> Step:
    """An implication or an equivalence, as a step from its left side to its right."""
    return Step(claim.right, claim.left, "⇔" if claim.op == "⇔" else "⇒")


def _uses_one(step: Step, fact: Fact, known: Knowledge, whole_sums: bool = True) -> bool:
    """Whether one fact justifies a step."""
    return limits.attempt(_uses, step, fact, known, whole_sums and step.shows_a_sum())


def _uses_several_at_once(step: Step, known: Knowledge) -> bool:
    """Whether a step only replaces sides of several equations, which are all visible in it as it is written."""
    equations = [fact for fact in known.facts if fact.claim.op == "=" and not fact.is_general]
    return len(equations) > 1 and limits.attempt(_uses_several, step, equations, known)


def _uses_several(step: Step, equations: list[Fact], known: Knowledge) -> bool:
    if step.premise is not None:
        both = statement("⇔", step.premise, step.claim)
        return rewrites_together(both, equations, known, lambda result, _: _agree(both, result, whole_sums=True))
    return step.claim.op in RELATIONS and rewrites_together(
        step.claim,
        equations,
        known,
        lambda result, _: _holds_after_replacing(result, several=False, known=known, whole_sums=True),
    )


def _uses(step: Step, fact: Fact, known: Knowledge, whole_sums: bool) -> bool:
    if step.premise is not None and step.claim.op == "false":
        return _gives(negation(step.premise), fact, known, whole_sums)
    return any(rule(step, fact, known, whole_sums) for rule in RULES_WITH_FACT[step.kind])


def _by_fact(step: Step, fact: Fact, known: Knowledge, whole_sums: bool) -> bool:
    """The fact gives the claim, with the premise, if any, as a side condition."""
    return _gives(step.claim, fact, known if step.premise is None else known.assuming(step.premise), whole_sums)


def _by_equation(step: Step, fact: Fact, known: Knowledge, whole_sums: bool) -> bool:
    """The fact is an equation, and replacing in either statement makes it the other. That can be undone."""
    assert step.premise is not None
    both = statement("⇔", step.premise, step.claim)
    return fact.claim.op == "=" and rewrites_to(both, fact, known, lambda result, _: _agree(both, result, whole_sums))


def _by_implication(step: Step, fact: Fact, known: Knowledge, whole_sums: bool) -> bool:
    """The fact is an implication that leads from the premise to the claim."""
    assert step.premise is not None
    return _implication_links(step.premise, step.claim, fact, known)


def _by_equivalence(step: Step, fact: Fact, known: Knowledge, whole_sums: bool) -> bool:
    """The fact leads from each statement to the other."""
    assert step.premise is not None
    return _by_implication(step, fact, known, whole_sums) and _implication_links(step.claim, step.premise, fact, known)


@memoised
def _gives(claim: Term, fact: Fact, known: Knowledge, whole_sums: bool) -> bool:
    if claim.op in ("all", "and"):
        parts = [at_arbitrary(claim, known.names)] if claim.op == "all" else claim.args
        given = [_gives(part, fact, known, whole_sums) for part in parts]
        if any(given) and all(done or known.holds(part) for done, part in zip(given, parts, strict=True)):
            return True
    if claim.op in ARROWS and _uses_one(_as_step(claim), fact, known, whole_sums):
        return True
    if claim.op == "=" and fact.claim.op in ("≠", "<", ">", "invertible"):
        return False
    if fact.claim.op == "=" and claim.op in RELATIONS:
        if rewrites_to(
            claim, fact, known, lambda result, several: _holds_after_replacing(result, several, known, whole_sums)
        ):
            return True
        if claim.op == "=":
            return not fact.is_general and _is_rearranged(fact.claim, claim)
    for effect in dict.fromkeys([claim, for_all(claim)]):
        if any(
            known.holds(cause)
            for rule in implications_of(fact)
            for cause in implied(effect, rule, known, effect, backwards=True)
        ):
            return True
    if not fact.is_general:
        if is_scalar_relation(fact.claim) and is_scalar_relation(claim) and claim.op != "=":
            return is_instance(fact, claim)  # anything more is a matter of signs, with the fact as a side condition
        return (
            is_instance(fact, claim)
            or (not _evident(claim, known.only(())) and follows(fact.closed(), claim, known.only(())))
            or (claim.op == "eigenvalue" and follows(fact.claim, claim, known))
        )
    proposals = Matcher(fact.variable_names, fact.claim).match(fact.claim, claim, {})
    choices = (values for proposal in proposals for values in instances(fact, proposal, claim, known))
    return any(same(substitute(fact.claim, values), claim) for values in choices)


def _is_rearranged(equation: Term, claim: Term) -> bool:
    """Whether terms were only moved across and scaled, with nothing multiplied out."""
    return (
        same(equation, claim)
        and summand_outlines(minus(*equation.args)).keys() == summand_outlines(minus(*claim.args)).keys()
    )


def _holds_after_replacing(result: Term, several: bool, known: Knowledge, whole_sums: bool) -> bool:
    if result.op != "=":
        return known.holds(result)
    # A general fact may be used for several terms at once only in a step that does nothing else.
    left, right = (_unmarked(side) if several else side for side in result.args)
    return equal(left, right, whole_sums) and (not several or outline(left) == outline(right))


def _unmarked(term: Term) -> Term:
    return _unmarked(term.operand) if term.op == "replaced" else term.with_args(*map(_unmarked, term.args))


def _agree(both: Term, result: Term, whole_sums: bool) -> bool:
    """Whether replacing has made two statements the same, and not merely both trivial."""
    return same(result.left, result.right, whole_sums) and not all(
        is_identity(new) and not is_identity(old) for new, old in zip(result.args, both.args, strict=True)
    )


def _implication_links(premise: Term, claim: Term, fact: Fact, known: Knowledge) -> bool:
    context = statement("⇒", premise, claim)
    known = known.assuming(premise) if fact.conditions else known
    return any(
        any(same(result, claim) for result in implied(premise, rule, known, context, backwards=False))
        or any(same(cause, premise) for cause in implied(claim, rule, known, context, backwards=True))
        for rule in implications_of(fact)
    )


# A step is accepted if any rule for its kind accepts it. They are tried in order, so the cheap ones come first.
RULES_WITHOUT_FACT: dict[StepKind, list[Callable[[Step, Knowledge], bool]]] = {
    "statement": [_by_itself],
    "⇒": [_by_inference, _by_itself],
    "⇔": [_by_inference_both_ways],
}
# The last argument, `whole_sums`, says that no sum over an index may be split or crossed.
RULES_WITH_FACT: dict[StepKind, list[Callable[[Step, Fact, Knowledge, bool], bool]]] = {
    "statement": [_by_fact],
    "⇒": [_by_equation, _by_implication, _by_fact],
    "⇔": [_by_equation, _by_equivalence],
}
