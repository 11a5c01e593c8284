"""Confirms, from inside a real child, that the confinement holds."""

import contextlib
import os
import socket
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from grader.record import Source
from grader.sandbox.compiling.program import Program
from grader.sandbox.host.forkserver_client import ForkServerClient, NoSandbox
from grader.sandbox.host.incidents import Stop
from grader.sandbox.host.remote import Remote
from grader.sandbox.host.startup import Job

_FILES_PER_SECRET = 10
_PROBE = """
import importlib, os, socket

def works(action, *args):
    try:
        action(*args)
    except (OSError, ImportError):
        return False
    return True

def touch(path, flags):
    os.close(os.open(path, flags))

def fork():
    if os.fork() == 0:
        os._exit(0)

def breaches(paths, address):
    found = [f"read {path.decode(errors='replace')}" for path in paths if works(touch, path, os.O_RDONLY)]
    found += [f"change {path.decode(errors='replace')}" for path in paths if works(touch, path, os.O_WRONLY)]
    if works(lambda: socket.socket(socket.AF_UNIX).connect(address)):
        found.append("reach a socket")
    if works(fork):
        found.append("start a process")
    return found, works(importlib.import_module, "colorsys") and works(importlib.import_module, "numpy.version")
"""


def probe(forkservers: ForkServerClient, secrets: Iterable[Path]) -> None:
    """Raise NoSandbox unless a child can import a fresh module, but reach no secret, socket or new process."""
    paths = [os.fsencode(path) for secret in secrets for path in _samples(secret)]  # a name may be no valid text
    job = Job({"probe": Program("probe", Source("probe.py", _PROBE))}, 30, 256, [])
    address = f"\0eigengrade-{os.urandom(8).hex()}"
    with (
        contextlib.closing(Remote(forkservers.child, job, None, ())) as remote,
        socket.socket(socket.AF_UNIX) as listener,
    ):
        listener.bind(address)
        listener.listen()
        try:
            remote.load()
            breaches, can_import = remote.operate(remote.objects.named("breaches"), "call", paths, address)
        except Stop as stop:
            raise remote.trace.lost or NoSandbox(f"the probe did not run ({stop})") from None
    if breaches:
        advice = " (make that private to its owner)" if os.geteuid() == 0 else ""
        raise NoSandbox(f"it could {breaches[0]}{advice}")
    if not can_import:
        raise NoSandbox("it could not import Python's own modules (is the installation readable by every user?)")


def _samples(secret: Path) -> list[str]:
    """Some files under a secret, or the secret itself if it holds none."""

    def files() -> Iterator[str]:
        for folder, _, names in os.walk(secret):
            yield from (path for name in names if not os.path.islink(path := os.path.join(folder, name)))

    return [os.path.abspath(path) for path in list(islice(files(), _FILES_PER_SECRET)) or [str(secret)]]
