"""Eigengrade's public names: `Grader` for programs that grade, and `expect`, `figures` and `notebook` for checks."""

import importlib

from grader.errors import GraderFault, UserError

TYPE_CHECKING = False  # importing typing would slow every command's start
if TYPE_CHECKING:
    from grader.api import Grader
    from grader.judge.checks import expect, figures
    from grader.judge.notebook import api as notebook
    from grader.output.explanation import fix_next
    from grader.record import redact

__all__ = ["Grader", "GraderFault", "UserError", "expect", "figures", "fix_next", "notebook", "redact"]
__version__ = "0.1.0"


def __getattr__(name: str) -> object:
    # Lazy, because `eigengrade --help` must not import NumPy, and student code must not hold the judge's.
    if name in ("expect", "figures"):
        return importlib.import_module(f"grader.judge.checks.{name}")
    if name == "notebook":
        return importlib.import_module("grader.judge.notebook.api")
    if module := {"Grader": "api", "fix_next": "output.explanation", "redact": "record"}.get(name):
        return getattr(importlib.import_module(f"grader.{module}"), name)
    raise AttributeError(f"module 'grader' has no attribute {name!r}")
