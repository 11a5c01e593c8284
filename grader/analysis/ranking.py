"""Leaderboards for challenges, under names that only the teacher can trace."""

import hmac
import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from grader.record import Challenge, ExerciseResult, Record, as_shown

COLOURS = "Amber Azure Bronze Cobalt Copper Coral Crimson Golden Indigo Ivory Jade Lilac Olive Ruby Silver Teal"
BIRDS = "Avocet Crane Curlew Egret Falcon Finch Heron Ibis Kestrel Lark Osprey Petrel Plover Robin Swift Wren"
LETTERS = "23456789BCDFGHJKMNPQRSTVWXZ"  # none looks like another, and they spell no words
TAG_LENGTH = 7  # 2.7e12 names: in a class of 10,000, two are equal once in 50,000 courses


class Standing(Struct, frozen=True):
    """A student's result, or a par, which has no rank."""

    value: float  # as it is shown
    rank: int | None
    name: str


class Board(Struct, frozen=True):
    """The ranking of one challenge."""

    title: str
    challenge: Challenge
    entries: list[Standing]  # best first
    is_final: bool = False  # the figures come from fresh inputs, to which nobody could tune
    failed: list[str] = []  # whose entries gave no figure on those


@lru_cache(maxsize=16_384)  # a live board needs the whole class's each time
def pseudonym(seed: str, student_id: str) -> str:
    """Make a name such as "Jade Heron 7KQ2M9X": the same on every run, and no clue to the id without the seed."""
    number = int.from_bytes(hmac.digest(seed.encode(), f"pseudonym {student_id}".encode(), "sha256"))
    picks = []
    for choices in (COLOURS.split(), BIRDS.split(), *[LETTERS] * TAG_LENGTH):
        number, index = divmod(number, len(choices))
        picks.append(choices[index])
    colour, bird, *tag = picks
    return f"{colour} {bird} {''.join(tag)}"


def ranked(figures: Iterable[tuple[str, float]], challenge: Challenge) -> list[Standing]:
    """Rank each name's figure, with the pars among them. Equal figures share a rank; NaN and infinities get none."""

    def finite(named: Iterable[tuple[str, float]]) -> list[tuple[str, float]]:
        return [(name, shown) for name, figure in named if math.isfinite(shown := as_shown(figure))]

    cost, entries = challenge.cost, finite(figures)
    costs = sorted(cost(figure) for _, figure in entries)
    standings = [Standing(figure, bisect_left(costs, cost(figure)) + 1, name) for name, figure in entries]
    standings += [Standing(figure, None, name) for name, figure in finite(challenge.pars.items())]
    # Ties go by pseudonym: the order of the class list would give names away.
    return sorted(standings, key=lambda each: (cost(each.value), each.rank is None, each.name))


def why_unranked(result: ExerciseResult, record: Record) -> str:
    """Tell a student of a batch why their work on a challenge is not ranked. It is empty if it is."""
    if result.is_in_doubt:
        return "This work is not on the leaderboard while its mark is held."
    if not result.metric:
        titles = (check.title for check in result.checks if result.challenge and check.id == result.challenge.check)
        return f"This work is not on the leaderboard, which takes a pass of “{next(titles, 'its check')}”."
    if record.lateness and record.lateness.penalty:
        return "Work that lost points for lateness is not on the leaderboard."
    return ""


def boards_of(records: Sequence[Record], seed: str) -> list[Board]:
    """Rank a batch, in each exercise in which someone has a result."""
    boards: dict[str, Board] = {}
    figures: defaultdict[str, list[tuple[str, float]]] = defaultdict(list)
    for record in records:
        for result in record.exercises:
            if metric := result.metric:
                challenge = result.challenge or Challenge(metric.name, "", metric.pars, metric.higher_is_better)
                boards.setdefault(result.id, Board(result.title or result.id, challenge, []))
                if not why_unranked(result, record):
                    figures[result.id].append((record.pseudonym or pseudonym(seed, record.id), metric.value))
    return [replace(board, entries=ranked(figures[name], board.challenge)) for name, board in boards.items()]
