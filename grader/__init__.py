"""Eigengrade's engine. Authors of checks need only `from grader import expect`."""

import importlib

TYPE_CHECKING = False  # importing typing would slow every command's start
if TYPE_CHECKING:
    from grader.judge.checks import expect, figures

__all__ = ["expect", "figures"]
__version__ = "0.1.0"


def __getattr__(name: str) -> object:
    # Lazy, because both import NumPy and `eigengrade --help` must not.
    if name in __all__:
        return importlib.import_module(f"grader.judge.checks.{name}")
    raise AttributeError(f"module 'grader' has no attribute {name!r}")
