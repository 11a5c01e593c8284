"""Tell what a check does from what the grader and the libraries do for themselves, by the call stack."""

import os
from collections.abc import Callable
from pathlib import Path
from types import FrameType

from grader.sandbox import PACKAGE, import_path

Refuse = Callable[[str], None]  # takes a sentence without its subject, which is the name of the running test
READ_THE_SOURCE = 'The text of the student\'s file is `handed_in[".py"]`.'

_INSPECTING_MODULES = ("inspect", "doctest")  # they look at just what they are handed


class CheckCode:
    """The code under `exercises/`: the test modules and their helpers."""

    def __init__(self, exercises: Path) -> None:
        self._prefix = str(exercises) + os.sep

    def runs_in(self, frame: FrameType) -> bool:
        """Whether this very frame is a check's."""
        return frame.f_code.co_filename.startswith(self._prefix)

    def is_behind(self, frame: FrameType | None) -> bool:
        """Whether this frame works for a check. Our own code doesn't, nor does a library that is being imported."""
        while frame:
            if self.runs_in(frame):
                return True
            file = frame.f_code.co_filename
            is_import = frame.f_code.co_name == "<module>" and os.path.realpath(file).startswith(tuple(import_path()))
            if is_import or file.startswith(str(PACKAGE) + os.sep):
                return False
            frame = frame.f_back
        return False

    def is_inspecting(self, frame: FrameType) -> bool:
        """Whether a look from this frame is a check's own. Other libraries scan modules for their own ends."""
        return self.runs_in(frame) or (frame.f_globals.get("__name__") in _INSPECTING_MODULES and self.is_behind(frame))
