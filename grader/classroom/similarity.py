"""Pairs of submissions that are unusually alike. A lead for the teacher; it never changes a mark.

A fingerprint weighs more the fewer students have it, and nothing if it is in the stub or many share it. Each
submission is compared only with the few that share its rarest fingerprints, so the time grows with the class, and
not with the number of pairs.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from grader.classroom.fingerprints import Fingerprints, fingerprints, is_python
from grader.course.model import Exercise
from grader.record import Record, Source
from grader.text import decode

LEAST_SHARE = 0.7  # of the weight of the two submissions together
LEAST_FINGERPRINTS = 8  # two to a statement: a few lines can be the same by chance
VERBATIM_FINGERPRINTS = 20  # this much of the reference is a lead even if half the class has it
FEW = 4  # what this many students share is never common,
COMMON_SHARE = 0.25  # and what a larger part of the class shares always is
PROBES = 8  # the rarest fingerprints through which partners are sought
HOLDERS_PER_PROBE = 12
PARTNERS = 2


class Work(NamedTuple):
    """One side of a match. The reference has no student."""

    student: Record | None
    source: Source
    prints: Fingerprints


class Match(NamedTuple):
    """Two solutions of one exercise."""

    exercise: str
    first: Work
    second: Work
    share: float
    strength: float  # grows with the share, and with how much and how rare the common part is

    def marks(self, side: Work) -> dict[int, str]:
        """The lines of one side that the other has too."""
        spans = (side.prints[each] for each in self.first.prints.keys() & self.second.prints.keys())
        return {line: "" for first, last in spans for line in range(first, last + 1)}


def similar_pairs(records: Sequence[Record], exercises: Sequence[Exercise]) -> list[list[Match]]:
    """For each pair of students, or student and reference, their matches. The strongest come first."""
    pairs: defaultdict[tuple[str | None, ...], list[Match]] = defaultdict(list)
    for exercise in exercises:
        for match in _matches(records, exercise):
            pairs[tuple(work.student and work.student.id for work in (match.first, match.second))].append(match)
    ordered = [sorted(matches, key=lambda match: -match.strength) for matches in pairs.values()]
    return sorted(ordered, key=lambda matches: -sum(match.strength for match in matches))


def _matches(records: Sequence[Record], exercise: Exercise) -> Iterator[Match]:
    stub = fingerprints(_text(exercise.stubs().get(".py")))

    def work(student: Record | None, source: Source) -> Work:
        prints = fingerprints(source.text)
        for given in stub:
            prints.pop(given, None)
        return Work(student, source, prints)

    works = [work(record, source) for record in records if (source := _code(record, exercise.id))]
    if not works:
        return
    reference = work(None, Source(f"{exercise.id}.py", _text(exercise.reference().get(".py"))))
    comparison = _Comparison(exercise.id, [*works, reference])
    yield from comparison.matches()


class _Comparison:
    """One exercise's submissions, indexed by fingerprint. The last of them is the reference."""

    def __init__(self, exercise_id: str, works: list[Work]) -> None:
        self.exercise_id = exercise_id
        self.works = works
        self.holders: defaultdict[int, list[int]] = defaultdict(list)
        for index, work in enumerate(works):
            for each in work.prints:
                self.holders[each].append(index)
        common = max(FEW, COMMON_SHARE * len(works))
        # Whole numbers, so that sums don't depend on the order of a set. What one student alone has weighs
        # as much as what two share: one changed line must not outweigh the rest.
        self.weights = {
            each: round(100 * math.log(1 + len(works) / max(len(holders), 2)))
            for each, holders in self.holders.items()
            if len(holders) <= common
        }
        self.telling = [work.prints.keys() & self.weights.keys() for work in works]
        self.totals = [sum(map(self.weights.__getitem__, prints)) for prints in self.telling]

    def matches(self) -> Iterator[Match]:
        reference = len(self.works) - 1
        candidates = {(min(pair), max(pair)) for index in range(reference) for pair in self._partners(index)}
        candidates |= {(index, reference) for index in range(reference)}
        for first, second in sorted(candidates):
            share, weight = self._overlap(first, second)
            if second == reference and self._is_verbatim(first):
                share = 1
            if share >= LEAST_SHARE:
                yield Match(self.exercise_id, self.works[first], self.works[second], share, weight * share**4)

    def _partners(self, index: int) -> list[tuple[int, int]]:
        if len(self.telling[index]) < LEAST_FINGERPRINTS:
            return []
        holders = (self.holders[each] for each in self.works[index].prints if each in self.weights)
        probes = sorted((found for found in holders if len(found) > 1), key=len)[:PROBES]
        votes = Counter(chain.from_iterable(found[:HOLDERS_PER_PROBE] for found in probes))
        del votes[index]
        return [(index, other) for other in sorted(votes, key=votes.__getitem__, reverse=True)[:PARTNERS]]

    def _overlap(self, first: int, second: int) -> tuple[float, int]:
        shared = self.telling[first] & self.telling[second]
        if len(shared) < LEAST_FINGERPRINTS:
            return 0, 0
        weight = sum(map(self.weights.__getitem__, shared))
        return 2 * weight / (self.totals[first] + self.totals[second]), weight

    def _is_verbatim(self, index: int) -> bool:
        reference = self.works[-1].prints
        return len(reference) >= VERBATIM_FINGERPRINTS and reference.keys() <= self.works[index].prints.keys()


def _code(record: Record, exercise_id: str) -> Source | None:
    """All of a student's Python for an exercise, as one text."""
    sources = [
        source for each in record.exercises if each.id == exercise_id for source in each.sources if is_python(source)
    ]
    if len(sources) > 1:
        return Source(sources[0].file, "\n".join(f"# {source.file}\n{source.text}" for source in sources))
    return sources[0] if sources else None


def _text(path: Path | None) -> str:
    return decode(path.read_bytes()) if path else ""
