"""A worker process: it holds one judge, and calls the pool's functions with it until told to stop."""

import gc
import importlib
import multiprocessing
import os
import signal
import socket
import sys
import threading
import traceback
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Literal

from msgspec import Struct

from grader.course.model import Course
from grader.errors import GraderFault, UserError
from grader.sandbox.launch import warm_up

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


def fork_workers(orders: socket.socket) -> None:
    """Be the foreman: fork a worker for each pipe that is sent, and wait for them all."""
    _follow_parent()
    warm_up()
    _import_judge()
    foreman, workers = os.getpid(), []
    while descriptors := socket.recv_fds(orders, 1, 1)[1]:
        with Connection(descriptors[0]) as pipe:
            if (pid := os.fork()) == 0:
                try:
                    orders.close()
                    _die_with(foreman)
                    _serve(pipe)
                finally:
                    os._exit(0)
        workers.append(pid)
    for pid in workers:
        os.waitpid(pid, 0)


def serve_alone(pipe: Connection) -> None:
    _follow_parent()
    _import_judge()
    _serve(pipe)


def _import_judge() -> None:
    gc.disable()  # imports make many objects and no garbage
    importlib.import_module("grader.judge.engine")
    gc.freeze()
    gc.enable()


def _serve(pipe: Connection) -> None:
    """Take the settings, send an empty list when ready, then each chunk's results. An error is the last word."""
    try:
        _work(pipe)
    except (UserError, GraderFault) as error:
        pipe.send(error)
    except Exception as error:
        traceback.print_exc()
        pipe.send(Lost(f"{type(error).__name__}: {error}"))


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


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and die with it however it ends."""
    signal.signal(signal.SIGINT, lambda *_: None)  # not SIG_IGN, which student code would inherit
    if hasattr(os, "setpgid"):
        os.setpgid(0, 0)  # or the terminal's signals would reach student code, and change its mark
    parent = multiprocessing.parent_process()
    assert parent is not None
    if sys.platform == "linux":
        _die_with(parent.pid)
    else:

        def watch() -> None:
            parent.join()
            os._exit(1)

        threading.Thread(target=watch, daemon=True).start()


def _die_with(parent: int | None) -> None:
    import ctypes

    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    if os.getppid() != parent:
        os._exit(1)
