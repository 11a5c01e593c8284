"""Which files the checks use, as seen in the reference's run."""

import os
import sys
from pathlib import Path
from types import FrameType
from typing import Any

from grader import cache
from grader.course.model import Exercise
from grader.sandbox import PACKAGE, import_path

_READS = {"open", "os.listdir", "os.scandir", "os.remove", "sqlite3.connect"}
_REACHES_OUT = {"subprocess.Popen", "os.system", "socket.connect"}


class FileUse:
    """Watches this process from now on and for good, so make one only in a process that is thrown away."""

    def __init__(self, exercise: Exercise, temporary: Path) -> None:
        self.reads_outside = False  # something that no digest covers, so a result may differ next time
        self._written: set[Path] = set()
        self._read: set[Path] = set()
        self._folder = Path(os.path.abspath(exercise.folder))
        self._course_code = str(exercise.folder.parent) + os.sep
        self._temporary = temporary
        self._search_path = set(map(os.path.abspath, sys.path))
        sys.addaudithook(self._note)

    @property
    def shared(self) -> Path | None:
        """A file that the checks write and also use, through which one student's run would reach the next."""
        places = self._folder.parents[1], self._temporary  # elsewhere it is a library's cache
        return min((path for path in self._written & self._read if any(map(path.is_relative_to, places))), default=None)

    def _note(self, event: str, args: tuple[Any, ...]) -> None:
        if (event not in _READS and event not in _REACHES_OUT) or not self._is_for_a_check(sys._getframe(1)):
            return
        if event in _REACHES_OUT:
            self.reads_outside = True
        elif isinstance(args[0], str | bytes | os.PathLike):
            self._note_path(Path(os.path.abspath(os.fsdecode(args[0]))), args[2] if event == "open" else 0)

    def _note_path(self, path: Path, flags: int) -> None:
        if not path.is_relative_to(self._folder.parent) and self._is_ours_or_installed(path):
            return
        if flags & (os.O_WRONLY | os.O_RDWR) and "__pycache__" not in path.parts:
            self._written.add(path)
        if not flags & os.O_WRONLY:
            self._read.add(path)
            self.reads_outside |= not self._is_digested(path)

    def _is_for_a_check(self, frame: FrameType | None) -> bool:
        """What we do ourselves, and what a library does while it is imported, is no input of the checks."""
        while frame:
            file = frame.f_code.co_filename
            if file.startswith(self._course_code):
                return True
            is_import = frame.f_code.co_name == "<module>" and os.path.realpath(file).startswith(tuple(import_path()))
            if is_import or file.startswith(str(PACKAGE) + os.sep):
                return False
            frame = frame.f_back
        return False

    def _is_ours_or_installed(self, path: Path) -> bool:
        if path.is_relative_to(self._temporary) and path != self._temporary:
            top = self._temporary / path.relative_to(self._temporary).parts[0]
            if top.name.startswith("eigengrade-") and not self._folder.is_relative_to(top):
                return True
        places: list[str | Path] = [*import_path(), PACKAGE, cache.home().resolve(), "/proc", "/sys", "/dev"]
        return str(path) in self._search_path or any(map(path.resolve().is_relative_to, places))

    def _is_digested(self, path: Path) -> bool:
        exercises = self._folder.parent
        if not path.is_relative_to(exercises):
            return False
        parts = path.relative_to(exercises).parts
        top = exercises.joinpath(*parts[:1])
        is_another_exercise = top != self._folder and (top / "exercise.yaml").exists()
        return not is_another_exercise and not any(part.startswith(".") for part in parts)
