"""Watch which files the checks use: the stub, a file that students' runs would share, or one outside the course."""

import contextlib
import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from grader import cache
from grader.course.model import Exercise
from grader.judge.refusals.callers import READ_THE_SOURCE, CheckCode, Refuse
from grader.sandbox import PACKAGE, import_path

_READS = {"open", "os.listdir", "os.scandir", "os.remove", "sqlite3.connect"}
_REACHES_OUT = {"subprocess.Popen", "os.system", "socket.connect"}
_WATCHED = {*_READS, *_REACHES_OUT, "os.mkdir"}
_ASKS_FOR_A_FILE = re.compile(r"\b(exists|is_?file|is_?dir|getsize)\(")  # these are not audited
_WORD_OF_A_COMMAND = re.compile(r"""[^\s"'<>|;&]+""")


class FileUse:
    """Notes the files that checks open, list or remove, and the programs that they start."""

    def __init__(self, exercise: Exercise, checks: CheckCode, temporary: Path) -> None:
        self.reads_outside = False  # something that no digest covers, so a result may differ next time
        self._written: set[Path] = set()
        self._read: set[Path] = set()
        self._relative: dict[Path, bool] = {}  # those named from the exercise's folder, and whether each was there
        self._folder = Path(os.path.abspath(exercise.folder))
        package = exercise.package_files()
        stubs = package.stubs().values() if package else [self._folder / f"{exercise.id}.py"]
        self._stubs = set(map(_absolute, stubs))
        self._checks = checks
        self._temporary = temporary
        self._search_path = set(map(os.path.abspath, sys.path))

    def start(self, refuse: Refuse) -> None:
        """Add the audit hook, which can never be removed."""

        def hook(event: str, args: tuple[Any, ...]) -> None:
            if event in _WATCHED and self._checks.is_behind(sys._getframe(1)):
                self._note(event, args)
                for stub in self._stubs.intersection(_files_used(event, args)):
                    refuse(f"reads the file {stub.name}, which is only the stub. {READ_THE_SOURCE}")

        sys.addaudithook(hook)

    @property
    def shared(self) -> Path | None:
        """A file that the checks write and also use, through which one student's run would reach the next."""
        places = self._folder.parents[1], self._temporary  # elsewhere it is a library's cache
        return min((path for path in self._written & self._read if any(map(path.is_relative_to, places))), default=None)

    def needs_only_an_empty_folder(self, texts: Sequence[str]) -> bool:
        """Whether the checks, with these texts, use files in their working folder, but none that the course has there.

        In a folder that they share with student code, it could replace those.
        """
        if any(was_there and path not in self._written for path, was_there in self._relative.items()):
            return False
        return bool(self._relative) or any(map(_ASKS_FOR_A_FILE.search, texts))

    def remove_new_files(self) -> None:
        """Take out of the course what the checks have made in their working folder."""
        for path in [path for path, was_there in reversed(self._relative.items()) if not was_there]:
            with contextlib.suppress(OSError):
                if path.is_dir():
                    path.rmdir()
                elif path in self._written:
                    path.unlink()

    def _note(self, event: str, args: tuple[Any, ...]) -> None:
        if (
            event not in _REACHES_OUT
            and isinstance(name := args[0], str | bytes | os.PathLike)
            and not os.path.isabs(name)
        ):
            self._note_relative(_absolute(name))
        match event, args:
            case _ if event in _REACHES_OUT:
                self.reads_outside = True
            case "os.mkdir", _:
                pass
            case "open", (str() | bytes() | os.PathLike() as path, _, flags):
                self._note_path(_absolute(path), flags)
            case _, (str() | bytes() | os.PathLike() as path, *_):
                self._note_path(_absolute(path), os.O_RDONLY)

    def _note_relative(self, path: Path) -> None:
        if path.is_relative_to(self._folder.parents[1].resolve()):  # and not in a `tmp_path` that a check went to
            self._relative.setdefault(path, os.path.exists(path))

    def _note_path(self, path: Path, flags: int) -> None:
        if not path.is_relative_to(self._folder.parent) and self._is_ours_or_installed(path):
            return
        if flags & (os.O_WRONLY | os.O_RDWR) and "__pycache__" not in path.parts:
            self._written.add(path)
        if not flags & os.O_WRONLY:
            self._read.add(path)
            self.reads_outside |= not self._is_digested(path)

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


def _files_used(event: str, args: tuple[Any, ...]) -> list[Path]:
    """The file that an event opens, or whose bytecode it opens; or those that a command names."""
    match event, args:
        case "open", (str() | bytes() | os.PathLike() as path, *_):
            opened = _absolute(path)
            is_bytecode = opened.suffix == ".pyc"
            return [opened.parent.parent / f"{opened.name.partition('.')[0]}.py" if is_bytecode else opened]
        case "os.system", (command,):
            return _paths_in(command, ".")
        case "subprocess.Popen", (_, command, folder, _):
            return _paths_in(command, folder or ".")
    return []


def _absolute(path: Any) -> Path:
    return Path(os.path.abspath(os.fsdecode(path)))


def _paths_in(command: Any, folder: Any) -> list[Path]:
    """Each argument of a command, and each word of one, taken for a path from `folder`."""
    arguments = [os.fsdecode(each) for each in (command if isinstance(command, list | tuple) else [command])]
    words = _WORD_OF_A_COMMAND.findall(" ".join(arguments))
    return [_absolute(_absolute(folder) / each) for each in [*arguments, *words]]
