"""Calls that the checks made of the reference, which a student's function is asked again to tell its slips apart."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from msgspec import Struct

from grader.judge.case_names import CaseName
from grader.judge.diagnosis.behaviour import opening_words
from grader.judge.diagnosis.sketches import CELL, Outcome, sketch
from grader.judge.verdicts import FinishedCase
from grader.sandbox import Call, Remote, Stop, pack_plain, unpack_plain

_MAX_BYTES = 100_000  # of a call's arguments, since it is repeated hundreds of times
_MAX_PARTS = 4
WRONG = ("failed", "error")  # the statuses of cases whose functions are asked


class Sample(Struct, array_like=True, frozen=True):
    """One call of a function, with plain data as its arguments."""

    function: str
    arguments: bytes
    parts: int  # how many values the reference returned
    case: CaseName
    turn: int  # how many calls the case had made before

    def fresh_arguments(self) -> tuple[tuple[Any, ...], dict[str, Any]]:
        """A copy of the positional and the keyword arguments, which the call may change."""
        args, kwargs = unpack_plain(self.arguments)
        return args, kwargs


Combination = tuple[int, ...]  # edits that are made together, by their places in the exercise's list


class Table(Struct, array_like=True):
    """What some combinations of edits give for a function's samples: a row of cells for each."""

    combinations: list[Combination]
    cells: bytes


class Sampled(Struct, array_like=True):
    """One function's samples, and what the reference and each edit that matters there give."""

    samples: list[Sample]
    steps: int  # what a row costs
    singles: Table  # the reference first
    pairs: Table | None = None  # in a handout, which can't make them

    @property
    def edits(self) -> list[int]:
        """The edits that change what the function gives."""
        return [edit for each in self.singles.combinations for edit in each]


def samples_in(cases: Mapping[CaseName, FinishedCase]) -> list[Sample]:
    """Those calls of the reference's run that can be repeated."""
    return [sample for name, case in cases.items() for sample in _samples(name, case.trace.calls)]


def _samples(case: CaseName, calls: Iterable[Call]) -> Iterator[Sample]:
    for turn, call in enumerate(calls):
        is_small = sum(each.nbytes for each in call.args if isinstance(each, np.ndarray)) <= _MAX_BYTES
        if call.returned and not call.changed and call.name.isidentifier() and is_small:
            arguments = pack_plain((call.args, call.kwargs))
            if arguments and len(arguments) <= _MAX_BYTES:
                is_split = isinstance(call.result, tuple) and 0 < len(call.result) <= _MAX_PARTS
                yield Sample(call.name, arguments, len(call.result) if is_split else 1, case, turn)


def cells_of(outcomes: Iterable[Outcome | None], samples: Iterable[Sample]) -> np.ndarray:
    """One row of cells for the outcomes of these calls."""
    pairs = zip(outcomes, samples, strict=True)
    return np.array([cell for outcome, sample in pairs for cell in sketch(outcome, sample.parts)], CELL)


def ask(
    remote: Remote, samples: Mapping[str, Sequence[Sample]], cases: Mapping[CaseName, FinishedCase]
) -> dict[str, list[Outcome | None]]:
    """Make the sample calls of each function that a failed case used, once all the cases have their verdicts.

    The calls of a case that was stopped, as by a hang, are left out. If one is stopped here, no more are made.
    """
    suspects = {name for case in cases.values() if case.status in WRONG for name in case.trace.used}
    asked: dict[str, list[Outcome | None]] = {}
    for function in sorted(suspects.intersection(samples)):
        outcomes = asked[function] = [None] * len(samples[function])
        trace = remote.begin_case()
        for place, sample in enumerate(samples[function]):
            case = cases.get(sample.case)
            if case and (made := _made(case, sample)):
                outcomes[place] = made
            elif not (trace.stop or (case and case.trace.stop)):
                outcomes[place] = _outcome(remote, sample)
        if trace.lost:
            raise trace.lost
        if trace.stop and trace.stop.status != "missing":
            break
    return asked


def _made(case: FinishedCase, sample: Sample) -> Outcome | None:
    """What the call gave in its own case, if that got so far and left the arguments as they were."""
    for call in case.trace.calls[sample.turn : sample.turn + 1]:
        if call.returned and call.name == sample.function and pack_plain((call.args, call.kwargs)) == sample.arguments:
            return Outcome(call.result)
    return None


def _outcome(remote: Remote, sample: Sample) -> Outcome | None:
    args, kwargs = sample.fresh_arguments()
    outcome = Outcome()
    made = remote.trace.count
    try:
        outcome.result = remote.globals.value(sample.function)(*args, **kwargs)
    except Stop:
        return None
    except Exception as error:
        if not (incident := getattr(error, "incident", None)):
            return None  # there is no such function
        outcome.raised = opening_words(incident.detail)
    outcome.changed = remote.trace.count > made and bool(remote.trace.calls[-1].changed)
    return outcome
