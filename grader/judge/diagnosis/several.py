"""Tell apart several slips in one function, by what it gave for its sample calls."""

import os
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING

import msgspec
import numpy as np
from msgspec import Struct

from grader.cache import Cache
from grader.course import solutions
from grader.course.model import Exercise
from grader.digests import digest
from grader.judge.baseline import Baseline
from grader.judge.case_names import CaseName
from grader.judge.diagnosis.behaviour import Signature
from grader.judge.diagnosis.naming import Explanation
from grader.judge.diagnosis.samples import WRONG, Sample, Sampled
from grader.judge.outcomes import CaseResult, Run

if TYPE_CHECKING:
    from grader.judge.diagnosis.combinations import Search

_MAX_REMEMBERED = 1000
_QUICK_SECONDS = 0.05  # of the reference's run


class Reference(Struct):
    """The reference's side of an exercise with known mistakes, from which the samples are learnt."""

    exercise: Exercise
    files: solutions.Files
    run: Run
    mistakes: Callable[[], list[tuple[solutions.KnownMistake, list[solutions.Files]]]]
    key: str  # a digest of all that its behaviour depends on; empty if none can cover that


class SeveralSlips:
    """One exercise's samples, and the explanations that they give.

    A function's samples are chosen when someone first fails it. Without `reference` there are only the baseline's.
    """

    def __init__(
        self, baseline: Baseline, signatures: Callable[[], list[Signature]], reference: Reference | None = None
    ) -> None:
        self._sampled = baseline.sampled
        self._signatures = signatures
        self._reference = reference
        self._key = ""
        self._explained: dict[tuple[str, bytes, frozenset[int]], Explanation] = {}
        self._unlearnt = {call.function for call in reference.run.calls} if reference else set()
        if reference and reference.key:
            self._key = f"samples {reference.key} {digest(solutions.mistakes_file(reference.exercise).read_bytes())}"

    def samples(self) -> dict[str, list[Sample]]:
        """By function, the samples that are known, here or to another worker."""
        for function in sorted(self._unlearnt):
            self._recall(function)
        return {name: each.samples for name, each in self._sampled.items()}

    def learn_for(self, cases: Mapping[CaseName, CaseResult]) -> bool:
        """Choose the samples that this run is the first to need, and say whether it must be repeated with them."""
        wanted = self._unlearnt & {name for case in cases.values() if case.status in WRONG for name in case.used}
        for function in sorted(wanted):
            self._learn(function)
        if wanted and self._reference and self._reference.run.seconds < _QUICK_SECONDS:
            self.learn_all()  # which costs less than a repeated run for each
        return not wanted.isdisjoint(self._sampled)

    def learn_a_function(self) -> bool:
        """Choose one more function's samples, and say whether there was one."""
        if not self._unlearnt:
            return False
        # Workers that start at different places share the work through the cache.
        self._learn(sorted(self._unlearnt)[os.getpid() % len(self._unlearnt)])
        return True

    def learn_all(self) -> None:
        """Choose every function's samples."""
        while self.learn_a_function():
            pass

    def learn_for_handout(self) -> None:
        """Put all samples and all pairs of edits into the baseline, since a handout has no reference to edit."""
        self.learn_all()
        for function, sampled in sorted(self._sampled.items()):
            sampled.pairs = self._search.table(sampled, 2)
            self._sampled[function] = self._sampled.pop(function)  # in an order that doesn't depend on the cache

    def explain(self, cells: Mapping[str, np.ndarray], cases: Mapping[CaseName, CaseResult]) -> list[Explanation]:
        """Explain what each function gave for its samples."""
        return [each for function, own in cells.items() for each in self._explain(function, own, cases)]

    def _explain(self, function: str, own: np.ndarray, cases: Mapping[CaseName, CaseResult]) -> Iterator[Explanation]:
        sampled, signatures = self._sampled[function], self._signatures()
        if len({cell.tobytes() for cell in own}) <= sampled.samples[0].parts + 1 < len(own):
            return  # a fixed answer, or the same exception every time, could be anything
        if not own["numbers"].any():
            return  # and so could nothing but zeros or NaN, in whatever shapes
        possible = {edit for edit in sampled.edits if _fails_too(signatures[edit], function, cases)}
        key = function, own.tobytes(), frozenset(possible)
        if key not in self._explained:  # classmates with the same slips give the same cells
            found = self._search.compare(sampled, own, possible)
            excluded = (
                {signatures[edit].id for edit in sampled.edits} - found.plausible() if found.is_complete else set()
            )
            if len(self._explained) >= _MAX_REMEMBERED:
                self._explained.clear()
            self._explained[key] = Explanation(function, [signatures[edit] for edit in found.certain()], excluded)
        yield self._explained[key]

    def _learn(self, function: str) -> None:
        assert self._reference
        if self._recall(function):  # another worker may have been first
            return
        run = self._reference.run
        using = {name for name, case in run.cases.items() if function in case.used}
        edits = {place for place, signature in enumerate(self._signatures()) if not using.isdisjoint(signature.fails)}
        sampled = self._search.sample([call for call in run.calls if call.function == function], edits)
        if self._key:
            Cache().set(f"{self._key} {function}", msgspec.msgpack.encode(sampled))
        self._keep(function, sampled)

    def _recall(self, function: str) -> bool:
        if stored := self._key and Cache().get(f"{self._key} {function}"):
            self._keep(function, msgspec.msgpack.decode(stored, type=Sampled | None))
        return bool(stored)

    def _keep(self, function: str, sampled: Sampled | None) -> None:
        self._unlearnt.discard(function)
        if sampled:
            self._sampled[function] = sampled

    @cached_property
    def _search(self) -> "Search":
        from grader.judge.diagnosis.combinations import EditedReference, Search

        signatures, edited = self._signatures(), None
        if self._reference:
            exercise = self._reference.exercise
            code = self._reference.files.get(".py")
            known = self._reference.mistakes()
            ways = [way for mistake, variants in known for way in zip(mistake.ways, variants, strict=True)]
            edits = {
                place: edits
                for place, (edits, files) in enumerate(ways)
                if files.get(".py") != code and not _is_stopped(signatures[place])
            }
            data = {name: (exercise.folder / name).read_bytes() for name in exercise.files}
            edited = EditedReference(code.text if code else "", edits, data)
        return Search(edited, [each.id for each in signatures], self._key)


def _fails_too(signature: Signature, function: str, cases: Mapping[CaseName, CaseResult]) -> bool:
    """Whether the student passes none of the function's cases that an edit fails, and fails one."""
    own = [cases[name].status for name in signature.fails if name in cases and function in cases[name].used]
    return bool(own) and "passed" not in own


def _is_stopped(signature: Signature) -> bool:
    """Whether an edit passes a limit somewhere, so that it must not be run outside the sandbox."""
    return any(pattern.token.startswith(("timeout", "memory")) for pattern in signature.fails.values())
