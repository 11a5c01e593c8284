"""Search the combinations of known edits for the one that a student's function behaves like."""

from collections.abc import Collection, Iterable, Sequence
from functools import partial
from itertools import accumulate, combinations

import msgspec
import numpy as np
from msgspec import Struct

from grader.cache import Cache
from grader.course.solutions import Edit
from grader.judge.diagnosis import replaying
from grader.judge.diagnosis.choosing import choose, columns_of, differences
from grader.judge.diagnosis.explaining import Comparison
from grader.judge.diagnosis.merging import merged
from grader.judge.diagnosis.samples import Combination, Sample, Sampled, Table
from grader.judge.diagnosis.sketches import CELL, UNKNOWN

_MAX_EDITS = 3
_MAX_CANDIDATES = 40  # of a function's calls, to choose its samples from
_MAX_ROWS = 700  # of a table
_STEPS_A_TABLE = 10_000_000  # a second or two
_STEPS_TO_COMPILE = 2000
_EXTENDED = 3  # where there are too many combinations of a size, the best smaller ones get one more edit
_EMPTY = Table([], b"")


class EditedReference(Struct):
    """What the tables are made from. A handout has none of it."""

    text: str
    edits: dict[int, list[Edit]]  # by place; only those that can be replayed
    files: dict[str, bytes]  # the exercise's data


class Search:
    """Explains students' results by up to three edits of a function.

    `mistake_of` gives the id of each edit's mistake. Tables are also kept in the cache, if there is a `key`.
    """

    def __init__(self, reference: EditedReference | None, mistake_of: Sequence[str], key: str) -> None:
        self._reference = reference
        self._mistake_of = mistake_of
        self._key = key
        self._tables: dict[tuple[str, int, Combination], Table] = {}

    def sample(self, calls: Iterable[Sample], edits: Collection[int]) -> Sampled | None:
        """Choose, from the reference's calls of a function, those that tell these edits apart."""
        assert self._reference
        distinct: dict[bytes, Sample] = {}
        for call in sorted(calls, key=lambda each: each.turn):  # the first of every case, then the second, and so on
            distinct.setdefault(call.arguments, call)
        edits = [edit for edit in self._reference.edits if edit in edits]
        if len(edits) < 2 or not distinct:
            return None
        candidates = list(distinct.values())[:_MAX_CANDIDATES]
        replaying.import_ahead(self._reference.text, candidates[0].function)
        return replaying.replay(partial(_sample, self._reference, edits, candidates), self._reference.files)

    def compare(self, sampled: Sampled, own: np.ndarray, possible: Collection[int]) -> Comparison:
        """Compare a student's cells with more and more of the `possible` edits at once, until all are explained."""
        tables = [sampled.singles]
        found = self._comparison(own, tables, possible)
        for size in range(2, min(_MAX_EDITS, len({self._mistake_of[edit] for edit in possible})) + 1):
            if found.is_complete:
                break
            if (whole := self.table(sampled, size)).cells:
                tables.append(whole)
            else:
                tables += [self.table(sampled, size, each) for each in found.promising(size - 1, _EXTENDED)]
            found = self._comparison(own, tables, possible)
        return found

    def table(self, sampled: Sampled, size: int, holding: Combination = ()) -> Table:
        """The table of the combinations of a size that hold some edits. It is empty if it would take too long."""
        if not self._reference:
            return sampled.pairs if sampled.pairs and size == 2 and not holding else _EMPTY
        key = sampled.samples[0].function, size, holding
        if key not in self._tables:
            listed = (tuple(sorted(holding + more)) for more in combinations(sampled.edits, size - len(holding)))
            wanted = [each for each in listed if len({self._mistake_of[edit] for edit in each}) == size]
            is_affordable = 0 < len(wanted) <= min(_MAX_ROWS, _STEPS_A_TABLE // sampled.steps)
            self._tables[key] = self._make(self._reference, sampled, wanted) if is_affordable else _EMPTY
        return self._tables[key]

    def _make(self, reference: EditedReference, sampled: Sampled, wanted: list[Combination]) -> Table:
        key = f"{self._key} {sampled.samples[0].function} {wanted}"
        if self._key and (stored := Cache().get(key)):
            return msgspec.msgpack.decode(stored, type=Table)
        replaying.import_ahead(reference.text, sampled.samples[0].function)
        table = replaying.replay(partial(_table, reference, sampled.samples, wanted), reference.files)
        if self._key and table:
            Cache().set(key, msgspec.msgpack.encode(table))
        return table or _EMPTY

    def _comparison(self, own: np.ndarray, tables: list[Table], possible: Collection[int]) -> Comparison:
        listed = [each for table in tables for each in table.combinations]
        rows = np.frombuffer(b"".join(table.cells for table in tables), CELL).reshape(len(listed), -1)
        kept = [place for place, each in enumerate(listed) if all(edit in possible for edit in each)]
        return Comparison(own, [listed[place] for place in kept], rows[kept], self._mistake_of)


def _sample(reference: EditedReference, edits: list[int], calls: list[Sample]) -> Sampled | None:
    costs = {call: cost for call, cost in zip(calls, replaying.steps(reference.text, calls), strict=True) if cost}
    totals = accumulate(costs.values())
    calls = [call for call, total in zip(costs, totals, strict=True) if total * len(edits) <= 2 * _STEPS_A_TABLE]
    if not calls:
        return None
    right = replaying.cells(reference.text, calls)
    right["kind"][differences(right, replaying.cells(reference.text, calls, seed=1))] = UNKNOWN
    rows: dict[Combination, np.ndarray] = {(): right}
    for edit in edits:
        row = replaying.cells(merged(reference.text, [reference.edits[edit]]) or "", calls)
        row["kind"][right["kind"] == UNKNOWN] = UNKNOWN
        if differences(right, row).any():
            rows[edit,] = row
    table = np.array(list(rows.values()))
    chosen = choose(table, calls, [costs[call] for call in calls])
    columns = [column for place in chosen for column in columns_of(calls)[place]]
    samples = [calls[place] for place in chosen]
    steps = _STEPS_TO_COMPILE + sum(costs[each] for each in samples)
    return Sampled(samples, steps, Table(list(rows), table[:, columns].tobytes())) if chosen else None


def _table(reference: EditedReference, samples: Sequence[Sample], wanted: Sequence[Combination]) -> Table:
    texts = {each: merged(reference.text, [reference.edits[edit] for edit in each]) for each in wanted}
    rows = {each: replaying.cells(text, samples) for each, text in texts.items() if text}
    return Table(list(rows), b"".join(row.tobytes() for row in rows.values()))
