"""Leaderboards for challenges, under names that only the teacher can trace."""

import hmac
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence

from msgspec import Struct

from grader.record import Metric, Record

COLOURS = "Amber Azure Bronze Cobalt Copper Coral Crimson Golden Indigo Ivory Jade Lilac Olive Ruby Silver Teal"
BIRDS = "Avocet Crane Curlew Egret Falcon Finch Heron Ibis Kestrel Lark Osprey Petrel Plover Robin Swift Wren"
LETTERS = "23456789BCDFGHJKMNPQRSTVWXZ"  # none looks like another, and they spell no words
TAG_LENGTH = 7  # 2.7e12 names: in a class of 10,000, two are equal once in 50,000 courses


class Standing(Struct, frozen=True):
    """A student's result, or a par, which has no rank."""

    value: float
    rank: int | None
    name: str


class Board(Struct, frozen=True):
    """The ranking of one challenge."""

    title: str
    metric: str
    entries: list[Standing]  # best first


def pseudonym(seed: str, student_id: str) -> str:
    """Make a name such as "Jade Heron 7KQ2M9X": the same on every run, and no clue to the id without the seed."""
    number = int.from_bytes(hmac.digest(seed.encode(), f"pseudonym {student_id}".encode(), "sha256"))
    picks = []
    for choices in (COLOURS.split(), BIRDS.split(), *[LETTERS] * TAG_LENGTH):
        number, index = divmod(number, len(choices))
        picks.append(choices[index])
    colour, bird, *tag = picks
    return f"{colour} {bird} {''.join(tag)}"


def has_leaderboard(records: Sequence[Record]) -> bool:
    """Whether anyone has a result in a challenge."""
    return any(exercise.metric for record in records for exercise in record.exercises)


def boards(records: Sequence[Record], seed: str) -> list[Board]:
    """Rank each exercise in which someone has a result. Lower is better, and equal results share a rank."""
    results: defaultdict[tuple[str, str], list[tuple[str, Metric]]] = defaultdict(list)
    for record in records:
        for exercise in record.exercises:
            if exercise.metric:
                name = record.pseudonym or pseudonym(seed, record.id)
                results[exercise.id, exercise.title].append((name, exercise.metric))
    return [_board(title or exercise_id, found) for (exercise_id, title), found in results.items()]


def _board(title: str, results: list[tuple[str, Metric]]) -> Board:
    values = sorted(metric.value for _, metric in results)
    _, first = results[0]
    entries = [Standing(metric.value, bisect_left(values, metric.value) + 1, name) for name, metric in results]
    entries += [Standing(value, None, name) for name, value in first.pars.items()]
    # Ties go by pseudonym: the order of the class list would give names away.
    return Board(title, first.name, sorted(entries, key=lambda entry: (entry.value, entry.rank is None, entry.name)))
