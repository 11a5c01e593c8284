"""Run a small made-up solution in the fork server, before its first fork.

NumPy, msgspec and Python itself prepare much on first use, which every child would otherwise do again.
docs/figures.md has what that saves.
"""

import io
import marshal
import os
import sys
import warnings
from contextlib import suppress

import numpy as np

from grader.sandbox.guest.child import Child
from grader.sandbox.protocol.channel import frame
from grader.sandbox.protocol.links import Crossing, Links
from grader.sandbox.protocol.messages import Do, Load
from grader.sandbox.protocol.wire import Packer

_ROUNDS = 10  # Python 3.11 specialises a function after its eighth call
_MODULE = "_rehearsal"
_CODE = """
import numpy as np

def play(X, weights, k):
    Z = X - X.mean(axis=0) + np.mean(X, axis=0, keepdims=True)
    C = Z.T @ Z / (len(X) - 1) + np.eye(X.shape[1])
    v = np.random.default_rng(k).normal(size=len(C)) * np.asarray(weights, dtype=float)
    v = np.dot(C, v) / np.linalg.norm(v) + np.sqrt(v @ v) * np.abs(np.ones(3)).max()
    order = np.argsort(np.cumsum(v) / np.sum(v**2))[::-1]
    return np.array([v[order], np.diag(2.0 * np.outer(v, v))]), v @ v, int(np.argmax(v >= 0))
"""


def rehearse() -> None:
    """Load and call the code as a child would, then undo what a child may leave changed."""
    code = marshal.dumps(compile(_CODE, _MODULE, "exec"))
    packer = Packer(repr, share=True)
    packer.link = Crossing(Links(1)).sending
    arguments = packer.finish(packer.pack(((np.arange(12.0).reshape(4, 3), [1.0, 2.0, 3.0]), {"k": 1})))
    load = Load(_MODULE, {_MODULE: [(code, False)]}, [], ["numpy"], ["numpy"], {}, memory_mb=None)
    script = frame(load) + frame(Do("call", "play", arguments, seed=0))
    finders, streams = list(sys.meta_path), (sys.stdout, sys.stderr)
    with warnings.catch_warnings(), open(os.devnull, "wb") as nowhere:
        for _ in range(_ROUNDS):
            with suppress(EOFError):
                Child(io.BytesIO(script).read, nowhere.fileno()).run()
    sys.meta_path[:] = finders
    sys.stdout, sys.stderr = streams
    del sys.modules[_MODULE]
