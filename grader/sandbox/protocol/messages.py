"""What the judge, the fork server and a child say to each other."""

import math
from enum import IntEnum
from typing import Annotated, Any, NamedTuple

from msgspec import Meta, Raw, Struct

MAX_NAMES = 5000  # in one list
Short = Annotated[str, Meta(max_length=500)]
Long = Annotated[str, Meta(max_length=70_000)]
Names = Annotated[list[Short], Meta(max_length=MAX_NAMES)]
Frames = Annotated[list[tuple[Short, int, Short]], Meta(max_length=50)]  # module, line, function; outermost first
# An object that stayed behind, by number; a global of the student's module, by name; or any other, as `module:name`.
Ref = int | Short
THE_MODULE = ":"  # the student's module itself
OUT_OF_MEMORY = 86  # a child's exit code
MAX_PRINTED = 1 << 16  # bytes that are kept of each stream, in each call
KERNEL = "__kernel__"  # the global through which a notebook is run cell by cell
MAX_RECORDS = 200  # that are kept of what is logged, in each call
MAX_PLOTS = 12  # that are kept of a script's
NOTHING = Raw(b"\xc0")


class Packed(Struct, array_like=True):
    """A value as `wire` packs it: a tree of plain data, and the bytes of its arrays."""

    tree: Raw = NOTHING
    buffers: Annotated[list[bytes], Meta(max_length=200_000)] = []


class Raised(Struct, array_like=True):
    """An exception, as text."""

    bases: Annotated[list[Short], Meta(max_length=50)]  # its classes, nearest first
    text: Long
    frames: Frames = []
    errno: int = 0
    token: int = 0  # set if a callback raised it


class Changes(NamedTuple):
    """What a test has changed in its own process, and that student code must find changed too."""

    patched: tuple[tuple[str, str, Any], ...]  # a library's module or class as `module:name`, an attribute, its value
    deleted: tuple[tuple[str, str], ...]
    environment: tuple[tuple[str, str | None], ...]
    folder: str  # the working folder, if the test has moved into one that the child can use


class Fate(IntEnum):
    """What student code has done with its copy of a library's object."""

    DROPPED = 0
    KEPT = 1
    CHANGED = 2


class Do(Struct, array_like=True, tag=0):
    """Operate on an object of the other side. The payload holds (args, kwargs)."""

    operation: Short
    target: Ref
    payload: Packed
    seed: int | None = None
    forbidden: Names = []
    errstate: dict[Short, Short] = {}  # where the test has changed how NumPy treats floating-point errors
    expects_data: bool = False  # in the result, send whatever extends a built-in type as that type
    wants_exit: bool = False  # say at which line the function returned
    lasting: bool = False  # the test keeps its containers, as it does a global that it imports
    surroundings: Packed | None = None  # what the test has changed in its own process, as `Changes`
    log_levels: dict[Short, int] | None = None  # by logger, if the test wants to see what is logged
    scale: int = 1  # as in `Links`
    keeps_specials: bool = False  # as for a `Packer`


class Done(Struct, array_like=True, tag=1):
    """The answer to `Do`. The payload holds (result or `ErrorParts`, changes to the arguments)."""

    payload: Packed
    raised: Raised | None = None
    refusal: Short = ""  # why the result could not be sent
    forbidden: Short = ""  # the forbidden function that was called
    printed: Long = ""
    logged: Long = ""  # on stderr
    warnings: Annotated[list[tuple[Short, Short]], Meta(max_length=50)] = []
    exit: tuple[Short, int] | None = None  # the module and line at which the function returned, if that was asked
    argument: int | None = None  # which of the arguments the result is, counting keywords last
    held: Annotated[list[int], Meta(max_length=10_000)] = []  # the containers of both messages that this side keeps
    records: Annotated[list[tuple[Short, int, Long]], Meta(max_length=MAX_RECORDS)] = []  # logger, level and message
    fates: dict[int, Fate] | None = None  # of the copies that have come since the last answer
    dropped_specials: bool = False  # as for a `Packer`


class Load(Struct, array_like=True, tag=2):
    """The student's code, as marshalled top-level statements. Those that are marked risky announce themselves."""

    main: str  # empty for a package
    modules: dict[str, list[tuple[bytes, bool]]]
    skip: list[tuple[str, int]]
    imports: list[str]
    libraries: list[str]
    files: dict[str, bytes]
    memory_mb: int | None  # None in the rehearsal, which must not limit the server
    notebooks: list[str] = []  # the modules that come from one
    tried: list[str] = []  # the libraries that are imported under a `try`
    functions: list[str] = []  # that the exercise asks for
    script_seconds: float = 0  # if given, the main module is run as a script with that much time, and takes no calls
    packages: list[str] = []  # of a package: the modules that are folders
    by_cell: bool = False  # the main module is a notebook, whose cells run only when the judge asks
    wanted: list[str] = []  # of a package: what the checks import from it, each as `module.name`
    real_sleep: float = math.inf  # the seconds after which `time.sleep` returns at once


class Running(Struct, array_like=True, tag=3):
    """A top-level statement starts. With index -1 the student's time begins, and `module` is a library that failed."""

    module: Short
    index: int


class Loaded(Struct, array_like=True, tag=4):
    """The top-level code has run."""

    functions: Names  # callable globals, other than exceptions
    instances: Names  # those of them that are objects of the student's classes
    own: Names  # the public globals that aren't a library's
    modules: Annotated[dict[Short, Short], Meta(max_length=MAX_NAMES)]
    failures: Annotated[list[tuple[Short, int, Raised]], Meta(max_length=50)]
    defined_as: Annotated[
        dict[Short, Short], Meta(max_length=MAX_NAMES)
    ] = {}  # in a package: where each function is from
    classes: Names = []  # those of the functions that are classes of the student's own
    plain: Names = []  # and those that are plain functions


class Flooding(Struct, array_like=True, tag=5):
    """More is being printed than is kept. Said at once, since the call may never return."""


class Sleeping(Struct, array_like=True, tag=10):
    """The child's only thread is about to sleep."""

    seconds: Annotated[float, Meta(gt=0)]


class Printed(Struct, array_like=True, tag=6):
    """A script has written to stdout or stderr."""

    data: bytes


class Plotted(Struct, array_like=True, tag=7):
    """A script has shown a figure. Past MAX_PLOTS it is not drawn, and `png` is empty."""

    png: bytes


class Busy(Struct, array_like=True, tag=8):
    """A script's time is nearly over, and it is at these lines."""

    frames: Frames


class Ended(Struct, array_like=True, tag=9):
    """A script is over."""

    raised: Raised | None


class Confinement(Struct):
    """How a server's children are confined."""

    roots: list[str]  # all that they may read lies under these
    readable: list[str]  # the roots with the secrets cut out
    listable: list[str]  # import folders, whose names may be listed
    required: bool  # else as far as the system allows
    syscall_filter: bytes = b""


class Setup(Struct):
    """A fork server's first message."""

    forbidden: list[str]
    scratch: str
    confinement: Confinement | None
    niceness: int  # the judge's, which its children take too


class Ready(Struct):
    """A fork server's answer to `Setup`."""

    pid: int
    unrepeatable: list[str]  # the sources of randomness that it could not fix
    why_unconfined: str  # empty if it is confined as asked


def clean(text: object, limit: int) -> str:
    """The start of `str(text)` as valid Unicode, or "" if that raises."""
    try:
        return str(text)[:limit].encode(errors="replace").decode()
    except Exception:
        return ""


def code_filename(module: str) -> str:
    """The file name under which a student's module is compiled, by which its frames are known."""
    return f"<{module}>"
