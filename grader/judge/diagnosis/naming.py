"""Name the known mistakes that a student's code behaves like. A wrong name is worse than none."""

from collections.abc import Collection, Mapping, Sequence

from msgspec import Struct

from grader.judge.case_names import CaseName, check_of
from grader.judge.diagnosis.behaviour import Behaviour, Signature
from grader.judge.outcomes import CaseResult
from grader.record import Mistake

_DISTINCTIVE = 2  # the weight from which equal values are no coincidence
_MATCHES_PER_MISMATCH = 2  # some wrong values are arbitrary, such as a direction in a null space


class _Match(Struct):
    """How a student's failures compare with those of one edit of a known mistake."""

    signature: Signature
    cases: frozenset[CaseName]  # failed in just the same way
    differing: frozenset[CaseName]  # failed by both, but not alike
    extra: frozenset[CaseName]  # cases of the same functions that only the student fails
    is_distinctive: bool

    @property
    def perfect(self) -> bool:
        return not self.differing and not self.extra


class Explanation(Struct):
    """What a function's sample calls show."""

    function: str
    slips: list[Signature]  # the edits that it certainly has
    excluded: set[str]  # the mistakes that would show there, and don't


def diagnose(
    signatures: Sequence[Signature],
    cases: Mapping[CaseName, CaseResult],
    behaviours: Mapping[CaseName, Behaviour],
    explanations: Sequence[Explanation],
) -> list[Mistake]:
    """The mistakes that a run shows, in the order of the checks. `behaviours` holds the cases that ran and failed."""
    shown = [
        (slip, {case for case in slip.fails if case in behaviours and each.function in cases[case].used})
        for each in explanations
        for slip in each.slips
    ]
    explained = {case for _, failed in shown for case in failed}
    matches = [match for each in signatures if (match := _match(each, cases, behaviours))]
    credible = [
        match
        for match in matches
        if _is_credible(match, matches, explained) and not _is_excluded(match, cases, explanations)
    ]
    best = [match for match in credible if not any(_explains_as_well(other, match) for other in credible)]
    named: dict[str, tuple[Signature, set[CaseName]]] = {}
    for signature, failed in [*((match.signature, match.cases) for match in best), *shown]:
        if failed:
            named.setdefault(signature.id, (signature, set()))[1].update(failed)
    position = {case: at for at, case in enumerate(cases)}
    in_order = sorted(named.values(), key=lambda each: min(map(position.__getitem__, each[1])))
    return [Mistake(signature.id, signature.message, _checks_of(failed, cases)) for signature, failed in in_order]


def only_hangs(cases: Mapping[CaseName, CaseResult], failed: Collection[CaseName]) -> bool:
    """Whether every failure is a timeout, of functions that pass nothing. That shows no one mistake."""
    hung = {name for case in failed for name in cases[case].used}
    passes_some = any(case.status == "passed" and not hung.isdisjoint(case.used) for case in cases.values())
    return not passes_some and all(cases[case].status == "timeout" for case in failed)


def _checks_of(failed: set[CaseName], cases: Mapping[CaseName, CaseResult]) -> tuple[str, ...]:
    """The checks of these cases, but for those whose feedback is about a case of other functions."""
    shown = {check_of(name): case.used for name, case in cases.items() if case.feedback}
    checks = []
    for name, case in cases.items():
        about = shown.get(check_of(name))
        if name in failed and not (about and case.used and about.isdisjoint(case.used)):
            checks.append(check_of(name))
    return tuple(dict.fromkeys(checks))


def _is_excluded(match: _Match, cases: Mapping[CaseName, CaseResult], explanations: Sequence[Explanation]) -> bool:
    """Whether the samples of each function that it concerns are explained in full without this mistake."""
    functions = {name for case in match.cases for name in cases[case].used}
    excluding = {each.function for each in explanations if each.slips and match.signature.id in each.excluded}
    return bool(functions) and functions <= excluding


def _match(
    signature: Signature, cases: Mapping[CaseName, CaseResult], behaviours: Mapping[CaseName, Behaviour]
) -> _Match | None:
    alike = {
        case for case, pattern in signature.fails.items() if case in behaviours and pattern.matches(behaviours[case])
    }
    if not alike:
        return None
    functions = {name for case in alike for name in cases[case].used}

    def is_related(case: str) -> bool:
        used = cases[case].used
        return not functions or not used or not functions.isdisjoint(used)

    related = [case for case in signature.fails if case in cases and is_related(case)]
    if any(cases[case].status == "passed" for case in related):
        return None
    differing = frozenset(case for case in related if case in behaviours and case not in alike)
    extra = frozenset(case for case in signature.passes if case in behaviours and is_related(case))
    weight = sum(signature.fails[case].weight for case in alike)
    # An edit that fails wherever the function is called has no pattern of passes, so its words must be the same too.
    has_passes = any(not functions.isdisjoint(used) for used in signature.passes.values())
    if not has_passes and all(cases[case].has_incident for case in alike):
        same_words = all(behaviours[case].wording == signature.fails[case].wording for case in alike)
        if not same_words or any(cases[case].status == "timeout" for case in alike):
            return None
    return _Match(signature, frozenset(alike), differing, extra, weight >= _DISTINCTIVE)


def _is_credible(match: _Match, matches: list[_Match], explained: set[CaseName]) -> bool:
    """Whether the evidence is enough. `explained` holds the cases that the slips which the samples show would fail."""
    others = [other for other in matches if other.is_distinctive and other.signature.id != match.signature.id]
    if match.is_distinctive:
        # Another value where the edit fails speaks against it, unless a second slip of the student's is at work there.
        second_slips = [other for other in others if other.cases.isdisjoint(match.cases)]
        against = [
            case
            for case in match.differing - explained
            if not any(case in each.signature.fails for each in second_slips)
        ]
        return len(match.cases) > _MATCHES_PER_MISMATCH * len(against)
    # Slight evidence counts only if nothing else is wrong with those functions, or all else has its own name.
    return all(any(case in other.cases for other in others) for case in (match.differing | match.extra) - explained)


def _explains_as_well(other: _Match, match: _Match) -> bool:
    """Whether another mistake explains the same evidence at least as well."""
    if other.signature.id == match.signature.id or not other.cases >= match.cases:
        return False
    return other.cases > match.cases or other.perfect or not match.perfect
