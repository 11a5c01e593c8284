"""A worker process: it holds one judge, and calls the pool's functions with it until told to stop."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
import traceback
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Literal

from msgspec import Struct

from grader.course.model import Course
from grader.errors import GraderFault, UserError

_PR_SET_PDEATHSIG = 1


class JudgeSettings(Struct):
    """The arguments of each worker's `Judge`."""

    course: Course
    sandbox: Literal["required", "if possible", "off"] = "required"
    hidden: bool = True
    secrets: list[Path] = []


class Lost(Struct):
    """Stands for the result of an item that ended every worker that tried it."""

    reason: str


def serve(pipe: Connection) -> None:
    """Take the settings, send an empty list when ready, then each chunk's results. An error is the last word."""
    _follow_parent()
    try:
        _work(pipe)
    except (UserError, GraderFault) as error:
        pipe.send(error)
    except Exception as error:
        traceback.print_exc()
        pipe.send(Lost(f"{type(error).__name__}: {error}"))


def _work(pipe: Connection) -> None:
    from grader.sandbox.launch import warm_up

    warm_up()
    gc.disable()  # imports make many objects and no garbage
    from grader.judge.engine import Judge

    gc.freeze()
    gc.enable()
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


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and die with it however it ends."""
    signal.signal(signal.SIGINT, lambda *_: None)  # not SIG_IGN, which student code would inherit
    if hasattr(os, "setpgid"):
        os.setpgid(0, 0)  # or the terminal's signals would reach student code, and change its mark
    parent = multiprocessing.parent_process()
    assert parent is not None
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        if os.getppid() != parent.pid:
            os._exit(1)
    else:

        def watch() -> None:
            parent.join()
            os._exit(1)

        threading.Thread(target=watch, daemon=True).start()
