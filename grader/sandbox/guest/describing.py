"""Describes the exceptions, exits, prints and warnings of student code, in text of bounded length."""

import io
import re
import sys
import traceback
import warnings
from collections.abc import Callable, Iterable
from types import FrameType, FunctionType, MethodType
from typing import Any

from grader.sandbox.protocol.messages import MAX_PRINTED, Done, Frames, Raised, clean
from grader.sandbox.protocol.operations import ErrorParts, is_exception

_MAX_FRAMES = 20
_MAX_WARNINGS = 20
# scikit-learn quotes whole tracebacks in its messages. They show where Python is installed, and bury the cause.
_QUOTED_FRAMES = re.compile(r"^Traceback \(most recent call last\):\n(  .*\n)+", re.MULTILINE)


def class_names(kind: type) -> list[str]:
    """The dotted names of a class and its bases, nearest first."""
    return [clean(f"{each.__module__}.{each.__qualname__}", 400) for each in kind.__mro__[:40]]


def describe(error: BaseException, student_files: dict[str, str]) -> Raised:
    """Describe an exception, with the frames that lie in the student's files."""
    frames = student_frames(traceback.walk_tb(error.__traceback__), student_files)
    token = getattr(error, "_callback_token", 0)
    text = _QUOTED_FRAMES.sub("", clean(error, 40_000))[:4000]
    return Raised(class_names(type(error)), text, frames, _errno(error), token)


def error_parts(error: BaseException) -> ErrorParts:
    """An exception of student code, for the judge to rebuild."""
    kind = type(error) if is_exception(type(error)) else Exception
    attributes = {name: value for name, value in vars(error).items() if not name.startswith("_")}
    args = error.args[:10]
    if isinstance(error, OSError) and len(args) == 2 and error.filename is not None:
        args += (error.filename,)
    return ErrorParts(kind, clean(error, 4000), args, attributes)


def student_frames(stack: Iterable[tuple[FrameType, int]], student_files: dict[str, str]) -> Frames:
    """Those of a stack's frames that lie in the student's files, without the middle of a long list."""
    frames = [
        (student_files[frame.f_code.co_filename], line or 0, clean(frame.f_code.co_name, 100))
        for frame, line in stack
        if frame.f_code.co_filename in student_files
    ]
    return frames if len(frames) <= _MAX_FRAMES else frames[: _MAX_FRAMES // 2] + frames[-_MAX_FRAMES // 2 :]


def _errno(error: BaseException | None) -> int:
    for _ in range(5):  # libraries wrap the refusal in errors of their own
        if isinstance(error, OSError) and type(error.errno) is int:
            return error.errno
        error = error and (error.__cause__ or error.__context__)
    return 0


class Exit:
    """Notes in `done` the line at which the function that is called inside this context returns.

    A frame that has ended still knows its last line. The profiler only catches the frame, and is gone before the
    function's first instruction, so the code neither sees it nor runs any slower.
    """

    def __init__(self, function: Any, student_files: dict[str, str], done: Done) -> None:
        self._is_plain = type(function) in (FunctionType, MethodType)
        self._files = student_files
        self._done = done
        self._frame: FrameType | None = None

    def __enter__(self) -> None:
        if self._is_plain and sys.getprofile() is None:
            sys.setprofile(self._catch)

    def __exit__(self, *_: object) -> None:
        # If no function began, entering this method has ended the profiler.
        frame, self._frame = self._frame, None
        if frame and (module := self._files.get(frame.f_code.co_filename)):
            self._done.exit = module, frame.f_lineno or 0

    def _catch(self, frame: FrameType, event: str, _: object) -> None:
        if event == "call":
            sys.setprofile(None)
            if frame.f_code.co_filename in self._files:
                self._frame = frame


class _Text(io.TextIOWrapper):
    def detach(self) -> Any:
        """Give the buffer but keep it too, so that wrapping stdout for another encoding doesn't end the capture."""
        return self.buffer


class Output(io.RawIOBase):
    """Takes the place of stdout or stderr, and keeps the start of what is written."""

    def __init__(self, stream: str, *, at_once: bool = False) -> None:
        self.name = f"<{stream}>"
        self._stream = stream
        self._kept = b""
        self._flooded = False
        self.on_flood: Callable[[], None] = lambda: None
        self._text = _Text(self, "utf-8", "replace", newline="\n", write_through=at_once)

    def install(self) -> None:
        """Become the stream, also if student code has replaced it."""
        setattr(sys, self._stream, self._text)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1

    def close(self) -> None:
        """Do nothing, since closing stdout must not end the capture."""

    def write(self, data: Any) -> int:
        room = MAX_PRINTED - len(self._kept)
        self._kept += bytes(data[:room])
        if len(data) > room and not self._flooded:
            self._flooded = True
            vars(self._text)["write"] = len  # encoding text only to drop it would use up the student's time
            self.on_flood()
        return len(data)

    def take(self) -> str:
        """What was printed since the last call."""
        self._text.flush()
        vars(self._text).pop("write", None)
        taken = self._kept.decode(errors="replace")
        self._kept, self._flooded = b"", False
        return taken


class Warnings:
    """Collects warnings as pairs: the names of their classes, and their text."""

    def __init__(self) -> None:
        self.seen: list[tuple[str, str]] = []

    def start(self) -> None:
        """Start collecting afresh."""
        self.seen = []
        warnings.showwarning = self._keep
        warnings.simplefilter("default")  # also forgets which were shown in the call before

    def _keep(self, message: Any, category: type, *_: Any, **__: Any) -> None:
        if len(self.seen) < _MAX_WARNINGS:
            self.seen.append((" ".join(class_names(category)[:6])[:500], clean(message, 400)))
