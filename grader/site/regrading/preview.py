"""Work out whose marks would move under another version of the course. Nothing is written."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from uuid import UUID

from django.utils import timezone

from grader.digests import digest
from grader.record import rounded
from grader.site.coursework import fingerprints
from grader.site.coursework.fingerprints import Fingerprint
from grader.site.coursework.total import Total
from grader.site.coursework.weighting import TermTotal, Weighing, term_total
from grader.site.regrading.comparing import Comparison, Version, check_moves, compare
from grader.site.regrading.moves import CheckMove, Move, TermMove
from grader.site.store.models import BlankResult, Person


@dataclass
class CheckSummary:
    """What becomes of one check: its points, and in how many of the marks that move it gives more or less."""

    exercise: str
    worth: CheckMove
    gaining: int = 0
    losing: int = 0


@dataclass
class Preview:
    """All that would move, the worst first."""

    moves: list[Move]
    term_moves: list[TermMove]
    checks: list[CheckSummary]

    @property
    def state(self) -> str:
        """A digest, by which a form says what the teacher saw."""
        return digest(
            [
                (move.person.pk, move.assignment, each.before, each.after, each.needs_confirming)
                for move in self.moves
                for each in move.exercises
            ]
        )


class Previews:
    """The previews of one reload. An assignment is compared again only if something behind its marks has changed."""

    def __init__(self) -> None:
        self._kept: dict[str, tuple[list[Fingerprint], Comparison]] = {}

    def of(self, old: Version, new: Version, left_out: set[UUID]) -> Preview:
        """Compare the class's marks, without the attempts that are `left_out`. Call it within `database.snapshot`."""
        shared = fingerprints.read_shared()
        people, comparisons = fingerprints.people_of(shared), []
        for name in old.course.assignments | new.course.assignments:
            now = [fingerprints.read(each.course, name, shared) for each in (old, new)]
            then, comparison = self._kept.get(name, (None, None))
            if not (comparison and comparison.is_whole and then == now):
                comparison = compare(old, new, name, people, left_out)
                self._kept[name] = now, comparison
            comparisons.append(comparison)
        moves = [move for each in comparisons for move in each.moves]
        moves.sort(key=lambda move: (move.direction, -abs(move.gain)))
        terms = sorted(_term_moves(people, comparisons), key=lambda move: move.gain)
        return Preview(moves, terms, _summaries(moves, new.blanks))


def _term_moves(people: list[Person], comparisons: list[Comparison]) -> Iterator[TermMove]:
    before = _term_totals(people, (total for each in comparisons for total in each.before))
    after = _term_totals(people, (total for each in comparisons for total in each.after))
    return (TermMove(person, old, new) for person, old, new in zip(people, before, after, strict=True) if old != new)


def _term_totals(people: list[Person], totals: Iterable[Total]) -> Iterator[TermTotal]:
    weighing, cells = Weighing(timezone.now()), defaultdict(list)
    for total in totals:
        cells[total.terms.person.pk].append(weighing.cell(total))
    for person in people:
        found = term_total(cells[person.pk])
        yield found._replace(so_far=rounded(found.so_far))


def _summaries(moves: list[Move], blanks: Sequence[BlankResult]) -> list[CheckSummary]:
    """Sum up the checks that differ in the moves, with those that are added, removed or worth more."""
    summaries: dict[tuple[str, str], CheckSummary] = {}
    worth: dict[tuple[str, str], CheckMove] = {}
    for blank in blanks:
        if old := BlankResult.objects.filter(exercise=blank.exercise).first():
            for each in check_moves(old.result, blank.result, "max_score"):
                worth[blank.exercise, each.id] = each
                if each.before != each.after:
                    summaries[blank.exercise, each.id] = CheckSummary(blank.exercise, each)
    for exercise in (each for move in moves for each in move.exercises):
        for each in exercise.checks:
            if (key := (exercise.id, each.id)) not in summaries:
                summaries[key] = CheckSummary(exercise.id, worth.get(key, CheckMove(each.id, each.title, None, None)))
            summaries[key].gaining += (each.after or 0) > (each.before or 0)
            summaries[key].losing += (each.after or 0) < (each.before or 0)
    return sorted(summaries.values(), key=lambda each: (-each.losing, -each.gaining))
