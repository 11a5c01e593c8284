"""What one step may do: algebra or an operation on both sides, one fact, or several equations that are in view."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from grader.maths import limits
from grader.maths.algebra.division import ratio
from grader.maths.algebra.normal import equal
from grader.maths.algebra.poly import scale, subtract
from grader.maths.limits import remembered
from grader.maths.reasoning.facts import Fact, rules
from grader.maths.reasoning.inference import follows
from grader.maths.reasoning.knowledge import Knowledge, is_instance
from grader.maths.reasoning.logic import at_arbitrary, for_all, gap, is_identity, is_scalar_relation, negation, same
from grader.maths.reasoning.matching import Matcher
from grader.maths.reasoning.outline import outline, shown
from grader.maths.reasoning.rewriting import implied, instances, rewrites_to, rewrites_together, sides_of
from grader.maths.terms import RELATIONS, Term, minus, statement, substitute, subterms

_INSTANCES = 8


class Step(NamedTuple):
    """A tidy statement, alone or after an arrow."""

    claim: Term
    premise: Term | None = None
    arrow: str = "⇒"
    general: tuple[Term, ...] = ()  # the indices for all of which the premise is known

    def whole(self) -> Term:
        """What the step asserts."""
        return statement(self.arrow, self.premise, self.claim) if self.premise else self.claim

    def shows_a_sum(self) -> bool:
        """Whether there is a sum over an index in it, which a fact's step must leave whole."""
        return any(part.op == "sum" for part in subterms(self.whole()))


def needs_no_fact(step: Step, known: Knowledge) -> bool:
    """Whether a step holds with facts as side conditions at most."""
    return limits.attempt(_needs_no_fact, step, known)


def _needs_no_fact(step: Step, known: Knowledge) -> bool:
    claim, premise = step.claim, step.premise
    if premise is None:
        return _evident(claim, known)
    if step.arrow == "⇔":
        return follows(premise, claim, known) and follows(claim, premise, known)
    if follows(premise, claim, known) or _evident(claim, known):
        return True
    return bool(step.general) and follows(for_all(premise, list(step.general)), claim, known)


def _evident(claim: Term, known: Knowledge) -> bool:
    if claim.op in ("and", "or"):
        return (all if claim.op == "and" else any)(_evident(part, known) for part in claim.args)
    if claim.op == "all":
        return _evident(at_arbitrary(claim, known.names), known)
    if claim.op in ("⇒", "⇔"):
        return needs_no_fact(Step(claim.args[1], claim.args[0], claim.op), known)
    if claim.op == "=":
        return is_identity(claim)
    return (known if claim.op in RELATIONS else known.only(())).holds(claim)


def uses(step: Step, fact: Fact, known: Knowledge, whole_sums: bool = True) -> bool:
    """Whether one fact does a step's work."""
    return limits.attempt(_uses, step, fact, known, whole_sums and step.shows_a_sum())


def uses_several(step: Step, facts: Sequence[Fact], known: Knowledge) -> bool:
    """Whether a step only replaces sides of several equations, which are all visible in it as it is written."""
    equations = [fact for fact in facts if fact.claim.op == "=" and not fact.is_general]
    return len(equations) > 1 and limits.attempt(_uses_several, step, equations, known)


def _uses_several(step: Step, equations: list[Fact], known: Knowledge) -> bool:
    if step.premise is not None:
        both = statement("⇔", step.premise, step.claim)
        return rewrites_together(both, equations, known, lambda result, _: _agree(both, result, True))
    return step.claim.op in RELATIONS and rewrites_together(
        step.claim, equations, known, lambda result, _: _settles(result, False, known, True)
    )


def _uses(step: Step, fact: Fact, known: Knowledge, whole_sums: bool) -> bool:
    claim, premise = step.claim, step.premise
    if premise is None:
        return _gives(claim, fact, known, whole_sums)
    if claim.op == "false":
        return _gives(negation(premise), fact, known, whole_sums)
    if fact.claim.op == "=" and _by_equation(premise, claim, fact, known, whole_sums):
        return True
    if step.arrow == "⇔":
        return _by_rule(premise, claim, fact, known) and _by_rule(claim, premise, fact, known)
    if _by_rule(premise, claim, fact, known) or _gives(claim, fact, known.assuming(premise), whole_sums):
        return True
    return _by_inequality(step, fact, known)


@remembered
def _gives(claim: Term, fact: Fact, known: Knowledge, whole_sums: bool) -> bool:
    if claim.op in ("all", "and"):
        parts = [at_arbitrary(claim, known.names)] if claim.op == "all" else claim.args
        given = [_gives(part, fact, known, whole_sums) for part in parts]
        if any(given) and all(done or known.holds(part) for done, part in zip(given, parts, strict=True)):
            return True
    if claim.op in ("⇒", "⇔") and uses(Step(claim.args[1], claim.args[0], claim.op), fact, known, whole_sums):
        return True
    if fact.claim.op == "=" and claim.op in RELATIONS:
        if rewrites_to(claim, fact, known, lambda result, several: _settles(result, several, known, whole_sums)):
            return True
        if claim.op == "=":
            return not fact.is_general and is_rearranged(fact.claim, claim)
    for effect in dict.fromkeys([claim, for_all(claim)]):
        if any(known.holds(cause) for rule in rules(fact) for cause in implied(effect, rule, known, True, effect)):
            return True
    if not fact.is_general:
        if is_scalar_relation(fact.claim) and is_scalar_relation(claim) and claim.op != "=":
            return is_instance(fact, claim)  # anything more is a matter of signs, with the fact as a side condition
        return (
            is_instance(fact, claim)
            or (not _evident(claim, known.only(())) and follows(fact.closed(), claim, known.only(())))
            or (claim.op == "eigenvalue" and follows(fact.claim, claim, known))
        )
    for proposal in Matcher(fact.variable_names, fact.claim).match(fact.claim, claim, {}):
        if any(same(substitute(fact.claim, values), claim) for values in instances(fact, proposal, claim, known)):
            return True
    return _by_inequality(Step(claim), fact, known)


def is_rearranged(equation: Term, claim: Term) -> bool:
    """Whether terms were only moved across and scaled, with nothing multiplied out."""
    return same(equation, claim) and shown(minus(*equation.args)).keys() == shown(minus(*claim.args)).keys()


def _settles(result: Term, several: bool, known: Knowledge, whole_sums: bool) -> bool:
    if result.op != "=":
        return known.holds(result)
    # A general fact may be used for several terms at once only in a step that does nothing else.
    left, right = (_unmarked(side) if several else side for side in result.args)
    return equal(left, right, whole_sums) and (not several or outline(left) == outline(right))


def _unmarked(term: Term) -> Term:
    return _unmarked(term.args[0]) if term.op == "replaced" else term.having(*map(_unmarked, term.args))


def _agree(both: Term, result: Term, whole_sums: bool) -> bool:
    """Whether replacing has made two statements the same, and not merely both trivial."""
    return same(result.args[0], result.args[1], whole_sums) and not all(
        is_identity(new) and not is_identity(old) for new, old in zip(result.args, both.args, strict=True)
    )


@remembered
def _by_equation(premise: Term, claim: Term, fact: Fact, known: Knowledge, whole_sums: bool) -> bool:
    """Replace in either statement, or add a multiple of the equation. Both can be undone."""
    both = statement("⇔", premise, claim)
    if rewrites_to(both, fact, known, lambda result, _: _agree(both, result, whole_sums)):
        return True
    if fact.is_general or not (premise.op == claim.op == "="):
        return False
    if not premise.args[0].shape == claim.args[0].shape == fact.claim.args[0].shape:
        return False
    old, new, added = (gap(each, whole_sums) for each in (premise, claim, fact.claim))
    for start, end in ((old, new), (new, old)):
        factors = {Fraction(start[monomial]) / added[monomial] for monomial in added if monomial in start}
        rests = (subtract(start, scale(added, factor)) for factor in factors | {Fraction(1), Fraction(-1)})
        if added and any(ratio(rest, end) for rest in rests):
            return True
    return False


def _by_rule(premise: Term, claim: Term, fact: Fact, known: Knowledge) -> bool:
    context = statement("⇒", premise, claim)
    known = known.assuming(premise) if fact.conditions else known
    return any(
        any(same(result, claim) for result in implied(premise, rule, known, False, context))
        or any(same(cause, premise) for cause in implied(claim, rule, known, True, context))
        for rule in rules(fact)
    )


def _by_inequality(step: Step, fact: Fact, known: Knowledge) -> bool:
    """Use a general inequality at the terms that the step shows."""
    if not fact.is_general or fact.claim.op not in RELATIONS or fact.claim.op == "=":
        return False
    matcher, whole = Matcher(fact.variable_names, fact.claim), step.whole()
    found: dict[Term, None] = {}
    for side in sides_of(fact.claim):
        for proposal, _ in matcher.occurrences(side, whole, {}):
            for values in instances(fact, proposal, whole, known):
                found[substitute(fact.claim, values)] = None
    for instance in list(found)[:_INSTANCES]:
        if needs_no_fact(step, known.assuming(instance)):
            return not needs_no_fact(step, known)
    return False
