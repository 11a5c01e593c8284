"""Pairs of submissions that are unusually alike. A lead for the teacher; it never changes a mark.

The strength of a match is roughly the logarithm of the odds against chance. Each shared fingerprint adds to it, the
more the fewer students have it, and nothing if it is in the stub or most have it. Each difference takes some away.
A submission is compared only with the few that share its rarest fingerprints, so the time grows with the class, and
not with the number of pairs.

Pairs are ranked by the sum of their matches' weights. The statements of one solution are far from independent, while
exercises nearly are, so a weight grows only as the logarithm of the strength. The reference's statements are usually
common, but to have every one of them is rare, and weighs by how few students do.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain

from msgspec import Struct

from grader.analysis.fingerprints import Fingerprints, fingerprints, is_python
from grader.course import solutions
from grader.course.model import Exercise
from grader.formats.packages import ImportGraph
from grader.record import Record, Source

LEAST_FINGERPRINTS = 8  # two to a statement: a few lines can be the same by chance
LEAST_STRENGTH = 12
STRENGTH_PER_LOG_SIZE = 3  # a larger class has more coincidences
CHANGE_COST = 4  # of a fingerprint that was replaced by another
ADDITION_COST = 0.25  # of one that was only added, as by padding
FEW = 4  # what this many students share always counts
VERBATIM_FINGERPRINTS = 20  # a whole reference of this size is a lead, however many have it
VERBATIM_EXERCISES = 3  # and so are this many shorter ones
PROBES = 10  # the rarest fingerprints, through which partners are sought
HOLDERS_PER_PROBE = 40
PARTNERS = 3


class ComparedCode(Struct, frozen=True):
    """One side of a match. The reference has no student."""

    student: Record | None
    source: Source
    prints: Fingerprints


class SimilarPair(Struct, frozen=True):
    """Two solutions of one exercise that match."""

    exercise: str
    first: ComparedCode
    second: ComparedCode
    share: float  # of the shorter one, beyond the stub, that the other has too
    strength: float
    weight: float
    is_lead: bool  # by itself; if not, it is the whole of a short reference, which only adds to other matches

    def marks(self, side: ComparedCode) -> dict[int, str]:
        """The lines of one side that the other has too."""
        spans = (side.prints[each] for each in self.first.prints.keys() & self.second.prints.keys())
        return {line: "" for first, last in spans for line in range(first, last + 1)}


def similar_pairs(records: Sequence[Record], exercises: Sequence[Exercise]) -> list[list[SimilarPair]]:
    """Return the matches of each pair of students, or of a student and the reference. The weightiest come first."""
    pairs: defaultdict[tuple[str, ...], list[SimilarPair]] = defaultdict(list)
    authored: dict[object, _AuthorsCode] = {}
    for exercise in exercises:
        code = authored.setdefault(exercise.package_files() or exercise.id, _AuthorsCode(exercise))
        for match in _matches(records, exercise, code):
            pairs[tuple(side.student.id for side in (match.first, match.second) if side.student)].append(match)
    leads = [
        sorted(matches, key=lambda match: -match.weight)
        for matches in pairs.values()
        if len(matches) >= VERBATIM_EXERCISES or any(match.is_lead for match in matches)
    ]
    return sorted(leads, key=lambda matches: -sum(match.weight for match in matches))


class _AuthorsCode:
    """The Python of an exercise's stub and reference. Exercises that share a package share this."""

    def __init__(self, exercise: Exercise) -> None:
        self._exercise = exercise

    @cached_property
    def given_prints(self) -> set[int]:
        """The stub's fingerprints."""
        return {each for source in self._stubs.values() for each in fingerprints(source.text)}

    def answer_to(self, exercise: Exercise) -> list[Source]:
        """The reference's files. Of a package, those which a right answer to this exercise would have."""
        if not exercise.package:
            return list(self._reference.values())
        reached = ImportGraph(self._reference).reached(exercise.imports_of_checks(hidden=True)).values()
        return [each.source for each in reached if each.source != self._stubs.get(each.path)]

    @cached_property
    def _stubs(self) -> solutions.Files:
        return _python(solutions.stub(self._exercise))

    @cached_property
    def _reference(self) -> solutions.Files:
        return _python(solutions.reference(self._exercise) if solutions.reference_paths(self._exercise) else {})


def _matches(records: Sequence[Record], exercise: Exercise, authored: _AuthorsCode) -> Iterator[SimilarPair]:
    def solution(student: Record | None, source: Source) -> ComparedCode:
        prints = {each: lines for each, lines in fingerprints(source.text).items() if each not in authored.given_prints}
        return ComparedCode(student, source, prints)

    students = [solution(record, source) for record in records if (source := _code(record, exercise.id))]
    if not students:
        return
    reference = solution(None, _joined(authored.answer_to(exercise)) or Source(f"{exercise.id}.py", ""))
    yield from _Comparison(exercise.id, [*students, reference]).matches()


class _Comparison:
    """One exercise's submissions, indexed by fingerprint. The last of them is the reference."""

    def __init__(self, exercise_id: str, solutions: list[ComparedCode]) -> None:
        self.exercise_id = exercise_id
        self.solutions = solutions
        self.holders: defaultdict[int, list[int]] = defaultdict(list)
        for index, solution in enumerate(solutions):
            for each in solution.prints:
                self.holders[each].append(index)
        self.common = max(FEW, len(solutions) / 2)
        self.weights = {
            each: self._rarity(len(holders))
            for each, holders in self.holders.items()
            if 1 < len(holders) <= self.common
        }
        self.uncommon = [frozenset(solution.prints.keys() & self.weights.keys()) for solution in solutions]

    def matches(self) -> Iterator[SimilarPair]:
        least = max(LEAST_STRENGTH, STRENGTH_PER_LOG_SIZE * math.log(len(self.solutions)))
        *students, reference = self.solutions
        verbatim = {index for index, each in enumerate(students) if each.prints.keys() >= reference.prints.keys()}
        for first, second in self._candidates():
            one, other = self.solutions[first], self.solutions[second]
            shared = len(one.prints.keys() & other.prints.keys())
            shorter, longer = sorted((len(one.prints), len(other.prints)))
            cost = CHANGE_COST * (shorter - shared) + ADDITION_COST * (longer - shorter)
            strength = self._evidence(first, second) - cost
            weight, is_lead, supports = math.log1p(max(strength, 0)), strength >= least, False
            if other is reference and first in verbatim and shared >= LEAST_FINGERPRINTS:
                weight = max(weight, self._rarity(len(verbatim)))
                is_lead = is_lead or shared >= VERBATIM_FINGERPRINTS
                supports = len(verbatim) <= self.common
            if is_lead or supports:
                yield SimilarPair(self.exercise_id, one, other, shared / shorter, strength, weight, is_lead)

    def _rarity(self, holders: int) -> float:
        # A small class says little about how rare a thing is, so it is taken to have a few more members.
        return math.log((len(self.solutions) + FEW) / holders)

    def _candidates(self) -> list[tuple[int, int]]:
        reference = len(self.solutions) - 1
        pairs = set()
        first_of_kind: dict[frozenset[int], int] = {}
        for index, prints in enumerate(self.uncommon[:reference]):
            pairs.add((index, reference))
            if len(prints) >= LEAST_FINGERPRINTS:
                # In a large class even the rarest fingerprint may have too many holders, so twins are looked up.
                others = {first_of_kind.setdefault(prints, index), *self._partners(index)} - {index}
                pairs.update((min(index, other), max(index, other)) for other in others)
        return sorted(pairs)

    def _partners(self, index: int) -> list[int]:
        probes = sorted((self.holders[each] for each in self.solutions[index].prints if each in self.weights), key=len)
        votes = Counter(chain.from_iterable(holders[:HOLDERS_PER_PROBE] for holders in probes[:PROBES]))
        del votes[index]
        return sorted(votes, key=votes.__getitem__, reverse=True)[:PARTNERS]

    def _evidence(self, first: int, second: int) -> float:
        shared = self.uncommon[first] & self.uncommon[second]
        # fsum, because the order of a set differs from run to run and must not change the result.
        return math.fsum(map(self.weights.__getitem__, shared)) if len(shared) >= LEAST_FINGERPRINTS else 0


def _code(record: Record, exercise_id: str) -> Source | None:
    """All of a student's Python for an exercise, as one text."""
    sources = [
        source for each in record.exercises if each.id == exercise_id for source in each.sources if is_python(source)
    ]
    return _joined(sources)


def _python(files: solutions.Files) -> solutions.Files:
    return {key: source for key, source in files.items() if key.endswith(".py")}


def _joined(sources: list[Source]) -> Source | None:
    if len(sources) > 1:
        return Source(sources[0].file, "\n".join(f"# {source.file}\n{source.text}" for source in sources))
    return sources[0] if sources else None
