"""Eigengrade's public names: `Grader` for programs that grade, and `expect` and `figures` for authors of checks."""

import importlib

from grader.errors import GraderFault, UserError

TYPE_CHECKING = False  # importing typing would slow every command's start
if TYPE_CHECKING:
    from grader.api import Grader
    from grader.judge.checks import expect, figures
    from grader.record import redact

__all__ = ["Grader", "GraderFault", "UserError", "expect", "figures", "redact"]
__version__ = "0.1.0"


def __getattr__(name: str) -> object:
    # Lazy, because `eigengrade --help` must not import NumPy, and student code must not hold the judge's.
    if name in ("expect", "figures"):
        return importlib.import_module(f"grader.judge.checks.{name}")
    if module := {"Grader": "api", "redact": "record"}.get(name):
        return getattr(importlib.import_module(f"grader.{module}"), name)
    raise AttributeError(f"module 'grader' has no attribute {name!r}")
