"""A worker process: it holds one judge, and calls the pool's functions with it until told to stop."""

import os
import pickle
import time
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, Literal

from msgspec import Struct

from grader.course.model import Course
from grader.errors import GraderFault, UserError
from grader.lanes import Overran
from grader.machine import keep_to

if TYPE_CHECKING:
    from grader.judge.engine import Judge

Sandbox = Literal["required", "if possible", "off"]
SLOW_CALL_SECONDS = 0.5  # such a call ends its chunk, whose rest other workers can take
_SPARE_NICENESS = 12  # a fifteenth of a busy core, so that slow work still ends on a machine that is never idle


class JudgeSettings(Struct):
    """The arguments of each worker's `Judge`."""

    course: Course
    sandbox: Sandbox = "required"
    hidden: bool = True
    secrets: list[Path] = []
    is_spare: bool = False  # it has a low priority, and so have the children that it starts


class Chunk(Struct):
    """Calls for a worker to make, each a function and its item."""

    calls: list[tuple[Callable[["Judge", Any], object], object]]
    cores: list[int]  # those on which it and its children are to run; none on a system that can't choose


class WorkerDied(GraderFault):
    """A worker ended without an answer. A future gets this once its item has ended every worker that tried it."""


def send(pipe: IO[bytes], message: object) -> None:
    """Send a message between a pool and its worker. No student's process can reach this pipe."""
    pipe.write(pickle.dumps(message))
    pipe.flush()


def serve(requests: IO[bytes], replies: IO[bytes]) -> None:
    """Take the settings, send an empty list when ready, then answer each chunk of calls.

    An answer is a list of one call's result and whether the chunk ends there.
    After an error in place of a list, the worker ends.
    """
    try:
        try:
            _work(requests, replies)
        except (UserError, GraderFault) as error:
            send(replies, _plain(error))
        except (EOFError, ConnectionError):
            raise
        except Exception as error:
            traceback.print_exc()
            send(replies, WorkerDied(f"{type(error).__name__}: {error}"))
    except (EOFError, ConnectionError):
        pass  # the caller was killed


def _work(requests: IO[bytes], replies: IO[bytes]) -> None:
    from grader.judge.engine import Judge
    from grader.judge.runners.memory_limit import GarbageCollector

    settings: JudgeSettings = pickle.load(requests)
    if settings.is_spare and hasattr(os, "nice"):
        os.nice(_SPARE_NICENESS)
    with Judge(settings.course, sandbox=settings.sandbox, hidden=settings.hidden, secrets=settings.secrets) as judge:
        if settings.sandbox == "required":
            judge.probe()
        send(replies, [])
        collector = GarbageCollector()
        while chunk := pickle.load(requests):
            if chunk.cores:
                keep_to(chunk.cores)
            for number, (function, item) in enumerate(chunk.calls, 1):
                started = time.monotonic()
                result = _result(function, judge, item)
                is_last = number == len(chunk.calls) or time.monotonic() - started > SLOW_CALL_SECONDS
                send(replies, [result, is_last])
                if is_last:
                    break
            collector.collect_if_grown()


def _result(function: Callable[["Judge", Any], object], judge: "Judge", item: object) -> object:
    """What the function returns, or its error. One bad exercise must not end the work on the others."""
    try:
        return function(judge, item)
    except Overran as error:
        return error
    except (UserError, GraderFault) as error:
        return _plain(error)


def _plain(error: UserError | GraderFault) -> Exception:
    """The same error without its subclass, whose module the caller would have to import."""
    return (UserError if isinstance(error, UserError) else GraderFault)(str(error))
