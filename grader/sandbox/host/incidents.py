"""Describes what went wrong in student code, in words of our own.

A child's words can carry hidden inputs, so `summary` is built only from fixed lists and checked line numbers.
"""

import builtins
import errno
import importlib
import os
import re
import signal
from functools import cache
from typing import Literal

from msgspec import Struct

from grader.record import Place
from grader.sandbox.installation import import_path
from grader.sandbox.protocol.messages import OUT_OF_MEMORY, Raised

_LIBRARY_TYPES = {
    "numpy.linalg.LinAlgError": "numpy.linalg",
    "numpy.exceptions.AxisError": "numpy.exceptions",
    "numpy.exceptions.ComplexWarning": "numpy.exceptions",
    "sklearn.exceptions.NotFittedError": "sklearn.exceptions",
    "sklearn.exceptions.ConvergenceWarning": "sklearn.exceptions",
}
_ADVICE_BY_ERRNO = {
    errno.EACCES: "Your code may not read or change files outside its own working folder.",
    errno.EPERM: "Your code may not start or signal other processes.",
    errno.ENETDOWN: "Your code may not open sockets or use the network.",
    errno.ENOENT: "Files on your computer are not here when your work is graded.",
    -3: "Your code may not open sockets or use the network.",  # a failed look-up of a host name
}
_OLD_NUMPY = "This worked in older versions of NumPy, and is no slip in the mathematics: "
_ADVICE_BY_TEXT = {
    r"EOF when reading a line": "Nobody is there to answer input().",
    r"among your files or the course's libraries": "It imports a module that the course doesn't offer.",
    r"`np\.mat` was removed": _OLD_NUMPY + "write np.asmatrix for np.mat.",
    r"module 'numpy' has no attribute '(float|int|complex)'": _OLD_NUMPY + "write float or int, without np.",
    r"only 0-dimensional arrays can be converted": _OLD_NUMPY + "take the number out of an array with .item().",
}
_ADDRESS = re.compile(r"(?<= at 0x)[0-9a-fA-F]+")
_MODULES_FILE = re.compile(r"(<module '[\w.]+') from '[^']*'")
_SCRATCH = re.compile(r"(?<![\w./-])/[\w./-]{0,200}?eigengrade-[\w.-]{1,200}-[0-9a-f]{16}/work(/tmp\w{8})?")


class Incident(Struct):
    """A failure of student code. `summary` is safe to show for a hidden check, and `detail` is not."""

    status: Literal["error", "timeout", "memory", "forbidden", "missing"]
    summary: str
    detail: str = ""
    traceback: list[Place] = []
    exception: str = ""  # the nearest known type, if it was one


class Stop(BaseException):
    """Ends a test at once. The incident counts even if the test catches this."""

    def __init__(self, incident: Incident) -> None:
        super().__init__(incident.summary)
        self.incident = incident


@cache
def known_type(name: str) -> type[Exception] | None:
    """The class with this dotted name, if it is built in or on our list."""
    module, _, attribute = name.rpartition(".")
    if name in _LIBRARY_TYPES:
        return getattr(importlib.import_module(_LIBRARY_TYPES[name]), attribute)  # type: ignore[no-any-return]
    kind = getattr(builtins, attribute, None) if module == "builtins" else None
    is_plain = isinstance(kind, type) and issubclass(kind, Exception) and not issubclass(kind, BaseExceptionGroup)
    return kind if is_plain else None


def nearest_type(class_names: list[str], default: type[Exception] = Exception) -> type[Exception]:
    """The first of these classes that is built in or on our list, and so can't skip a test or stop the run."""
    for name in class_names:
        if (name.startswith("builtins.") or name in _LIBRARY_TYPES) and (kind := known_type(name)):
            return kind if issubclass(kind, default) else default
    return default


def portable(text: str) -> str:
    """Remove the addresses and folders that differ between runs and between machines."""
    for folder in sorted(import_path(), reverse=True):  # one may lie inside another
        text = text.replace(folder + os.sep, "")
    return _SCRATCH.sub(".", _MODULES_FILE.sub(r"\1", _ADDRESS.sub("…", text)))


def quoted(raised: Raised) -> str:
    """An exception in the child's own words."""
    return f"{raised.bases[0].rpartition('.')[2] if raised.bases else 'Exception'}: {portable(raised.text)}"


def from_exception(raised: Raised, traceback: list[Place]) -> Incident:
    """The incident for an exception that student code raised."""
    where = f" at {traceback[-1]}" if traceback else ""
    detail = quoted(raised)
    if "builtins.MemoryError" in raised.bases or raised.errno == errno.ENOMEM:
        return Incident("memory", f"Your code ran out of memory{where}.", detail, traceback, "MemoryError")
    if "builtins.SystemExit" in raised.bases:
        return Incident("error", f"Your code called sys.exit(){where}. Return a value instead.", "", traceback)
    if "builtins.Exception" not in raised.bases:
        summary = f"Your code raised something that is no Exception, such as a skip or an interrupt{where}."
        return Incident("error", summary, detail, traceback)
    kind = nearest_type(raised.bases).__name__
    return Incident("error", f"Your code raised {kind}{where}. {advice_on(raised)}".strip(), detail, traceback, kind)


def was_denied_access(raised: Raised) -> bool:
    """Whether the code wanted a file, the network or a process, which it may have had where it was written."""
    return raised.errno in _ADVICE_BY_ERRNO or "builtins.FileNotFoundError" in raised.bases


def advice_on(raised: Raised) -> str:
    """A sentence of help for a common exception, or ""."""
    by_text = (advice for pattern, advice in _ADVICE_BY_TEXT.items() if re.search(pattern, raised.text))
    return _ADVICE_BY_ERRNO.get(raised.errno) or next(by_text, "")


def from_exit(code: int) -> Incident:
    """The incident for a child that ended with this code, which is negative for a signal."""
    if code == OUT_OF_MEMORY:
        return Incident("memory", "Your code ran out of memory.")
    if code >= 0:
        return Incident("error", "Your code ended its process, as os._exit() does.", f"Exit code {code}.")
    name = "a segmentation fault" if -code == signal.SIGSEGV else "a signal"
    return Incident("error", f"Your code crashed with {name}.", f"Signal {-code}.")
