"""Call a function in a process that is then thrown away, so that nothing it changes outlives the call."""

import gc
import os
import pickle
import signal
import subprocess
import sys
import tempfile
import traceback
from collections.abc import Callable
from typing import BinaryIO, NoReturn, TypeVar

from grader.errors import GraderFault, UserError
from grader.machine import die_with
from grader.sandbox import CAN_FORK, SandboxDied, remove_tree, scratch_prefix

T = TypeVar("T")
_LENGTH_BYTES = 8  # before each reply


def in_own_process(function: Callable[[], T], under: str | None = None) -> T:
    """Call `function` in a new process, with a temporary folder of its own `under` another, and return its result.

    The result must pickle. Where there is no fork, so must the function.
    """
    try:
        folder = tempfile.mkdtemp(prefix=scratch_prefix() if CAN_FORK else "eigengrade-", dir=under)
    except OSError as error:
        raise SandboxDied(f"no folder can be made in {tempfile.gettempdir()} ({error.strerror})") from None
    try:
        reply = _forked(function, folder) if CAN_FORK else _spawned(function, folder)
    finally:
        remove_tree(folder)
    try:
        result: T | Exception = pickle.loads(reply)  # from our own code: no student's process can write here
    except (EOFError, pickle.UnpicklingError):
        raise SandboxDied("the process that ran the checks ended early") from None
    if isinstance(result, Exception):
        raise result
    return result


def serve_spawned() -> NoReturn:
    """Run in the new interpreter: take the function on standard input, and answer on standard output."""
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    function, folder = pickle.load(sys.stdin.buffer)
    _answer(function, folder, replies)


def _forked(function: Callable[[], object], folder: str) -> bytes:
    parent = os.getpid()
    reading, writing = os.pipe()
    with open(reading, "rb") as ours, open(writing, "wb") as theirs:
        try:
            pid = os.fork()
        except OSError as error:
            raise SandboxDied(f"no process can be started ({error.strerror})") from None
        if not pid:
            gc.freeze()  # a collection would copy every page that it looks at
            die_with(parent)
            _answer(function, folder, theirs)
        try:
            theirs.close()
            # Not to the end of the pipe, which a process that a check has started may hold open.
            return ours.read(int.from_bytes(ours.read(_LENGTH_BYTES)))
        finally:
            os.kill(pid, signal.SIGKILL)
            os.waitpid(pid, 0)


def _spawned(function: Callable[[], object], folder: str) -> bytes:
    code = f"import sys; sys.path[:] = {sys.path!a}; from {__name__} import serve_spawned; serve_spawned()"
    done = subprocess.run([sys.executable, "-c", code], input=pickle.dumps((function, folder)), stdout=subprocess.PIPE)
    return done.stdout[_LENGTH_BYTES:]


def _answer(function: Callable[[], object], folder: str, replies: BinaryIO) -> NoReturn:
    try:
        os.environ["TMPDIR"] = tempfile.tempdir = folder
        try:
            reply = pickle.dumps(function())
        except (SandboxDied, UserError, GraderFault) as error:
            reply = pickle.dumps(error)
        except MemoryError:
            reply = pickle.dumps(SandboxDied("the grader ran out of memory"))
        except Exception as error:
            traceback.print_exc()
            reply = pickle.dumps(SandboxDied(f"{type(error).__name__}: {error}"))
        replies.write(len(reply).to_bytes(_LENGTH_BYTES) + reply)
        replies.flush()
    finally:
        os._exit(0)
