"""The first steps of a worker: a new interpreter imports the judge, then serves or forks others that do."""

import functools
import gc
import importlib
import os
import signal
import socket
from typing import NoReturn

from grader.machine import die_with
from grader.sandbox import warm_up
from grader.workers.processes import SERVE


def supervise(parent: int) -> NoReturn:
    """See that each socket that arrives on standard input has a worker, and wait for them all."""
    die_with(parent)
    warm_up()
    orders = socket.socket(fileno=_take(0))
    orders.setblocking(True)
    _import_judge()
    supervisor, workers = os.getpid(), list[int]()
    while True:
        order, descriptors, _, _ = socket.recv_fds(orders, 1, 1)
        if not descriptors:
            break
        with socket.socket(fileno=descriptors[0]) as channel:
            workers = [pid for pid in workers if os.waitpid(pid, os.WNOHANG) == (0, 0)]
            if order == SERVE:
                _serve_on(channel)
                continue
            _share_start_up()
            try:
                pid = os.fork()
            except OSError:
                continue  # the pool sees the socket close, and the other workers go on
            if pid:
                workers.append(pid)
            else:
                try:
                    orders.close()
                    die_with(supervisor)
                    _serve_on(channel)
                finally:
                    os._exit(0)
    for pid in workers:
        os.waitpid(pid, 0)
    os._exit(0)  # tearing the interpreter down would keep the caller waiting


def serve_alone() -> NoReturn:
    """Be a worker on standard input and output, on a system without fork. It ends when those do."""
    signal.signal(signal.SIGINT, lambda *_: None)  # Windows sends Ctrl-C to all; SIG_IGN would reach student code
    requests, replies = os.fdopen(_take(0), "rb"), os.fdopen(_take(1), "wb")
    _import_judge()
    from grader.workers.worker import serve

    serve(requests, replies)
    os._exit(0)


def _serve_on(channel: socket.socket) -> None:
    from grader.workers.worker import serve

    channel.setblocking(True)
    channel.set_inheritable(False)
    serve(channel.makefile("rb"), channel.makefile("wb"))


def _take(descriptor: int) -> int:
    """Move a standard stream to where no check can read or write it by accident."""
    copy, null = os.dup(descriptor), os.open(os.devnull, os.O_RDWR)
    os.dup2(null, descriptor)
    os.close(null)
    return copy


@functools.cache
def _share_start_up() -> None:
    """Do once what each of several workers would do for itself on its first wrong answer."""
    from grader.digests import code_digest

    for name in ("grader.course.yamlfile", "grader.judge.diagnosis.combinations", "numpy.testing"):
        importlib.import_module(name)
    code_digest()
    gc.freeze()


def _import_judge() -> None:
    gc.disable()  # imports make many objects and no garbage
    importlib.import_module("grader.judge.engine")
    gc.freeze()
    gc.set_threshold(5000, 1, 1)  # each run's test modules end as cycles, and a heap keeps the size that they reach
    gc.enable()
