"""The first steps of a worker process: it imports the judge, or is forked by one that has, and follows its parent."""

import gc
import importlib
import multiprocessing
import os
import signal
import socket
import sys
import threading
from multiprocessing.connection import Connection

from grader.machine import die_with
from grader.sandbox import warm_up
from grader.workers.worker import serve

FORK, SERVE = b"F", b"S"  # orders: to fork a worker, or to be it


def take_orders(orders: socket.socket) -> None:
    """Be the foreman: see that each pipe that is sent has a worker, and wait for them all."""
    _follow_parent()
    warm_up()
    _import_judge()
    foreman, workers = os.getpid(), []
    while (order := socket.recv_fds(orders, 1, 1))[1]:
        with Connection(order[1][0]) as pipe:
            if order[0] == SERVE:
                serve(pipe)
            elif pid := os.fork():
                workers.append(pid)
            else:
                try:
                    orders.close()
                    die_with(foreman)
                    serve(pipe)
                finally:
                    os._exit(0)
    for pid in workers:
        os.waitpid(pid, 0)


def serve_alone(pipe: Connection) -> None:
    """Be a worker on a system without fork."""
    _follow_parent()
    _import_judge()
    serve(pipe)


def _import_judge() -> None:
    gc.disable()  # imports make many objects and no garbage
    importlib.import_module("grader.judge.engine")
    gc.freeze()
    gc.enable()


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and die with it however it ends."""
    signal.signal(signal.SIGINT, lambda *_: None)  # not SIG_IGN, which student code would inherit
    if hasattr(os, "setpgid"):
        os.setpgid(0, 0)  # or the terminal's signals would reach student code, and change its mark
    parent = multiprocessing.parent_process()
    assert parent is not None
    if sys.platform == "linux":
        die_with(parent.pid)
    else:

        def watch() -> None:
            parent.join()
            os._exit(1)

        threading.Thread(target=watch, daemon=True).start()
