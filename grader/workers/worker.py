"""A worker process: it holds one judge, and calls the pool's functions with it until told to stop."""

import traceback
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Literal

from msgspec import Struct

from grader.course.model import Course
from grader.errors import GraderFault, UserError


class JudgeSettings(Struct):
    """The arguments of each worker's `Judge`."""

    course: Course
    sandbox: Literal["required", "if possible", "off"] = "required"
    hidden: bool = True
    secrets: list[Path] = []


class WorkerDied(Struct):
    """Stands for the result of an item that ended every worker that tried it."""

    reason: str


def serve(pipe: Connection) -> None:
    """Take the settings, send an empty list when ready, then each chunk's results. An error is the last word."""
    try:
        _work(pipe)
    except (UserError, GraderFault) as error:
        pipe.send(error)
    except (EOFError, ConnectionError):
        pass  # the grader was killed
    except Exception as error:
        traceback.print_exc()
        pipe.send(WorkerDied(f"{type(error).__name__}: {error}"))


def _work(pipe: Connection) -> None:
    from grader.judge.engine import Judge

    settings: JudgeSettings = pipe.recv()
    with Judge(
        settings.course,
        sandbox=settings.sandbox,
        hidden=settings.hidden,
        secrets=settings.secrets,
    ) as judge:
        if settings.sandbox == "required":
            judge.probe()
        pipe.send([])
        while request := pipe.recv():
            function, items = request
            pipe.send([function(judge, item) for item in items])
