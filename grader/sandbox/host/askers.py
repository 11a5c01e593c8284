"""Tells who asks about a stand-in. A check is told of the student's object, and our own code of the stand-in."""

import dis
import sys
from types import FrameType
from typing import Any

from grader.sandbox.host.errors import FRAMEWORKS

_LOAD_ATTRIBUTE = {dis.opmap[name] for name in ("LOAD_ATTR", "LOAD_METHOD") if name in dis.opmap}


def is_ours(frame: FrameType) -> bool:
    """Whether the grader's own code runs in this frame."""
    return _package_of(frame) == "grader"


def is_a_checks(frame: FrameType) -> bool:
    """Whether the code in this frame is neither Python's nor a test framework's, which patch what they find."""
    package = _package_of(frame)
    return package not in FRAMEWORKS and package not in sys.stdlib_module_names


def reads_an_attribute(frame: FrameType) -> bool:
    """Whether this frame is at `x.name`, and not in a call such as `isinstance`, which reads `__class__` too."""
    return frame.f_code.co_code[frame.f_lasti] in _LOAD_ATTRIBUTE


def almost_equal_operands() -> tuple[Any, ...]:
    """The two values that unittest's `assertAlmostEqual` compares, if that is what has called our code."""
    frame = sys._getframe(1)
    while is_ours(frame) and frame.f_back:
        frame = frame.f_back
    is_it = _package_of(frame) == "unittest" and frame.f_code.co_name == "assertAlmostEqual"
    return (frame.f_locals.get("first"), frame.f_locals.get("second")) if is_it else ()


def _package_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__")).partition(".")[0]
