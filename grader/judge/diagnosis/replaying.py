"""Make sample calls of the reference and of its edited copies.

This is the author's own code, and thousands of calls. So they are made directly, in one process that is thrown away.
"""

import contextlib
import os
import signal
import sys
import tempfile
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NoReturn, TypeVar

import numpy as np

from grader.course.model import LARGE_LIBRARIES
from grader.judge.diagnosis.behaviour import opening_words
from grader.judge.diagnosis.samples import Sample, cells_of
from grader.judge.diagnosis.sketches import Outcome
from grader.judge.diagnosis.trimming import large_imports, trimmed
from grader.judge.runners.isolation import in_own_process
from grader.judge.runners.memory_limit import memory_limit
from grader.judge.runners.process_state import set_watchdog
from grader.sandbox import SandboxDied, fix_randomness, import_quietly, pack_plain

T = TypeVar("T")
_SECONDS = 2  # for a sample, which takes the reference a tenth of that at most
_SECONDS_TO_IMPORT = 60
_MAX_STEPS = 400_000
_STEPS_OF_ANY_CALL = 150
_BYTES_A_STEP = 20


class _TooSlow(BaseException):
    """Not an Exception, so that the code does not catch it."""


def import_ahead(source: str, function: str) -> None:
    """Import here the large libraries that a function needs, which each replay would otherwise import anew."""
    wanted = large_imports(trimmed(source, function).body)
    import_quietly(name for name in wanted if not name.startswith("matplotlib"))  # whose import chooses a backend


def replay(action: Callable[[], T], files: Mapping[str, bytes]) -> T | None:
    """Do something with the functions below, in a process of its own whose folder holds the exercise's files.

    Returns None if that process dies, as under edits that crash only together. No mark may be held for that.
    """
    try:
        return in_own_process(partial(_among, files, action))
    except SandboxDied:
        return None


def cells(source: str, samples: Sequence[Sample], *, seed: int = 0) -> np.ndarray:
    """The row of cells that a module's text gives."""
    module = _module(source, samples[0].function)
    return cells_of((_outcome(module, sample, seed) for sample in samples), samples)


def steps(source: str, samples: Sequence[Sample]) -> list[int | None]:
    """About how much work each call is, or None if too much. It is a rounded count, so that every run agrees."""
    module = _module(source, samples[0].function)
    _outcome(module, samples[0], 0)  # libraries import more of themselves at their first use
    return [_steps(module, sample) for sample in samples]


def _among(files: Mapping[str, bytes], action: Callable[[], T]) -> T:
    os.chdir(tempfile.gettempdir())
    sys.path.append(os.getcwd())
    os.environ["MPLBACKEND"] = "agg"
    for name, data in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(data)
    for descriptor in (1, 2):  # not only `sys.stdout`, since LAPACK writes there itself
        os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
    if hasattr(signal, "SIGVTALRM"):
        signal.signal(signal.SIGVTALRM, _give_up)
    with memory_limit(0), warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        return action()


def _give_up(*_: object) -> NoReturn:
    raise _TooSlow


@contextlib.contextmanager
def _within(seconds: float) -> Iterator[None]:
    set_watchdog(seconds)
    try:
        yield
    finally:
        set_watchdog(0)


def _module(source: str, function: str) -> dict[str, Any]:
    module: dict[str, Any] = {"__name__": "reference"}
    with contextlib.suppress(Exception, SystemExit, _TooSlow), _within(_SECONDS_TO_IMPORT):
        is_light = not any(name in source for name in LARGE_LIBRARIES)
        exec(source if is_light else compile(trimmed(source, function), "<string>", "exec"), module)
    return module


def _outcome(module: dict[str, Any], sample: Sample, seed: int) -> Outcome | None:
    if sample.function not in module:
        return None
    args, kwargs = sample.fresh_arguments()
    outcome = Outcome()
    fix_randomness(seed)
    try:
        with _within(_SECONDS):
            outcome.result = module[sample.function](*args, **kwargs)
    except (_TooSlow, SystemExit):
        module.clear()  # its other calls would be as slow
        return None
    except Exception as error:
        outcome.raised = opening_words(f"{type(error).__qualname__}: {error}")
    outcome.changed = pack_plain((args, kwargs)) != sample.arguments
    return outcome


def _steps(module: dict[str, Any], sample: Sample) -> int | None:
    count = 0

    def note(*_: object) -> None:
        nonlocal count
        count += 1
        if count > _MAX_STEPS:
            raise _TooSlow

    args, kwargs = sample.fresh_arguments()
    try:
        sys.setprofile(note)
        module[sample.function](*args, **kwargs)
    except (Exception, SystemExit, _TooSlow):
        return None
    finally:
        sys.setprofile(None)
    return 1 << (_STEPS_OF_ANY_CALL + count + len(sample.arguments) // _BYTES_A_STEP).bit_length()
