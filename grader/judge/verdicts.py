"""Decide how one test case ended, from what it raised and what the student's code did."""

import errno
import traceback
import unittest

import pytest
from msgspec import Struct

from grader.judge.checks.mismatch import Mismatch, NotAnswered, PartialCredit
from grader.judge.runners.memory_limit import forget_variables
from grader.judge.runners.pytest_internals import is_did_not_raise
from grader.record import Status
from grader.sandbox import MAX_PRINTED, Incident, SandboxDied, Trace

SKIPS = (pytest.skip.Exception, pytest.xfail.Exception, unittest.SkipTest)
FLOODED = f"Your code printed more than {MAX_PRINTED >> 10} kB in one go; the rest was dropped."
_MACHINE_TROUBLE = (errno.ENOSPC, errno.EDQUOT, errno.EMFILE, errno.ENFILE, errno.EIO)


class FinishedCase(Struct):
    """The verdict on a case, with the live exception and results behind it. `CaseResult` is its plain form."""

    status: Status
    trace: Trace
    message: str = ""
    share: float = 0
    error: BaseException | None = None
    incident: Incident | None = None
    label: str = ""  # the parametrise id
    skips: int = 0


def judge_case(errors: list[BaseException], trace: Trace, allowed_skips: int = 0) -> FinishedCase:
    """Give the verdict on a case. It passes only if nothing at all went wrong."""
    if trace.lost:
        raise trace.lost
    if not errors and not trace.stop:
        return FinishedCase("passed", trace, share=1)
    failures = [error for error in errors if not isinstance(error, SKIPS)]
    skips = len(errors) - len(failures)
    if not failures and not trace.stop and skips <= allowed_skips:
        return FinishedCase("passed", trace, share=1, skips=skips)
    error = next((each for each in failures if not isinstance(each, PartialCredit)), errors[0] if errors else None)
    for each in errors:
        forget_variables(each)
    case = _failure(error, trace)
    case.skips = 0 if failures or trace.stop else skips
    if trace.flooded:
        case.message += f" {FLOODED}"
    return case


def _failure(error: BaseException | None, trace: Trace) -> FinishedCase:
    incident = trace.stop or getattr(error, "incident", None)
    if not incident and not isinstance(error, Mismatch):
        incident = trace.absent
    if incident:
        return FinishedCase(incident.status, trace, incident.summary, 0, error, incident)
    if isinstance(error, OSError) and error.errno in _MACHINE_TROUBLE:
        raise SandboxDied(f"a check could not run: {error.strerror}")
    if isinstance(error, NotAnswered):
        return FinishedCase("missing", trace, error.summary, 0, error)
    if isinstance(error, Mismatch):
        message = error.summary
    elif isinstance(error, MemoryError):
        message = "The check ran out of memory with your result. Is it of the shape that the statement asks for?"
    elif isinstance(error, SKIPS):
        message = "The check could not be made with your result."
    elif is_did_not_raise(error):
        message = "Your code should raise an exception here, but didn't."
    elif isinstance(error, AssertionError | pytest.fail.Exception):
        message = "Your result is not what the check expects."
    else:
        message = "The check could not use your result. Is it of the type and shape that the statement asks for?"
    if trace.unexpected_type:
        message += " Your code returned an object of its own, where plain data such as numbers or arrays was due."
    return FinishedCase("failed", trace, message, error.share if isinstance(error, PartialCredit) else 0, error)


def lines_in(case: FinishedCase, folder: str) -> list[tuple[str, int]]:
    """The lines of the course's own files through which a failure was raised."""
    frames = traceback.walk_tb(case.error.__traceback__ if case.error else None)
    return [(frame.f_code.co_filename, line) for frame, line in frames if frame.f_code.co_filename.startswith(folder)]
