"""What the reference solution did with its objects, which sets how far a student's objects are trusted.

Everything is filed under an `Origin`. A handout's baseline stores the profile, so the texts built here must not change.
"""

from collections.abc import Iterable, Sequence
from typing import Any, NewType

from msgspec import Struct, field

from grader.sandbox.protocol.operations import QUESTIONS

# Where a value came from: an attribute ("shape"), a call ("fit()"), a global ("global TOL"), an operation on another
# value ("fit() getitem"), or one of the constants below.
Origin = NewType("Origin", str)

CALLBACK_ARGUMENT = Origin("a callback")  # what the code passed to a function of the test's
CHANGED_ARGUMENT = Origin("an argument")  # what the code put into an argument
ERROR_ARGUMENT = Origin("an exception")  # what the code passed to one that it raised
ANSWER = Origin("an answer")  # to one of the QUESTIONS
AS_ARRAY = Origin("data")  # the test made an array of an object
CONVERSION = Origin("a conversion")  # we turned an object into data
_DATA_BY_DEFAULT = (CALLBACK_ARGUMENT, CHANGED_ARGUMENT, ERROR_ARGUMENT, ANSWER, AS_ARRAY, CONVERSION)
_GLOBAL = "global "
_MOCK = "a mock "

ANYWHERE = -1  # in place of a position in a tuple
# A set or a dict does both, so a solution may do one where another, which keeps a list, does the other.
_GOES_WITH = {"eq": "hash", "hash": "eq"}


def global_origin(name: str) -> Origin:
    """The origin of the value of one of the student's globals."""
    return Origin(_GLOBAL + name)


def mock_origin(name: str) -> Origin:
    """The origin of what the code passed to the test's mock of this name."""
    return Origin(_MOCK + name)


def display_name(origin: Origin) -> str:
    """What feedback calls a value with this origin."""
    return origin.removeprefix(_GLOBAL)


def result_origins(origins: Sequence[Origin], operation: str, args: tuple[Any, ...]) -> list[Origin]:
    """The origins of the result of an operation on an object with these origins. Both lists have the latest first."""
    latest, *earlier = origins
    match operation:
        case "call":
            # Without the condition, an object that returns itself when called would double its work each time.
            return [Origin(f"{each}()") for each in (latest, *(each for each in earlier if not each.endswith("()()")))]
        case "getattr":
            return [Origin(str(args[0]))]
        case "value" | "original":
            return [global_origin(latest)]
        case "data":
            return [AS_ARRAY]
        case "convert":
            return [CONVERSION]
        case "inherited":
            return [Origin(str(args[-1]))]
        case "copy" | "deepcopy" | "clone":
            return list(origins)
    if operation in QUESTIONS or operation in ("dir", "exit", "hasattr", "pickle", "subclass"):
        return [ANSWER]
    return list(dict.fromkeys(Origin(f"{each.split()[0]} {operation}") for each in origins))


class CellProfile(Struct):
    """Which globals passed between one test of a notebook and the reference. No others pass for a student."""

    takes: list[str] = []  # the test reads them from the notebook
    needs: list[str] = []  # the test imports its own, but the student was to import them too
    lends: list[str] = []  # the notebook sees the test's values while the test runs
    leaves: list[str] = []  # and after it
    changed_by_calls: list[str] = []
    # Those that were still as a read-only cell had set them, with that value's snapshot; or as an earlier test had.
    fixed: dict[str, bytes] = {}
    files: list[str] = []  # that the notebook wrote, and the test may read
    random_states: dict[str, str] = {}  # of the generators that were seeded, as the test began
    states_after_calls: list[str] = []  # digests of those to which the test's calls moved them


class ReferenceProfile(Struct):
    """What the reference solution did. Student code gets no more trust than that.

    Where the reference gave plain data, a test will compute with the result. An object there could answer
    `abs(result - expected)` or `result.dot(axis)` as it liked, so it is turned into data first.

    Each `dict[..., None]` is an ordered set, so that a handout is the same each time.
    """

    names: list[str] = []  # the reference's own globals, which `import *` gives
    modules: dict[str, str] = {}  # its imported modules, which the judge imports for itself
    exports: dict[str, list[str]] = {}  # or what it gives instead: a module's `__all__`, by its globals' prefix
    objects_at: dict[Origin, list[int]] = {}  # which items of a tuple held objects; ANYWHERE for any other value
    operations: dict[str, None] = field(default_factory=dict, name="arithmetic")  # keys from `_operation_key`
    in_place: dict[Origin, None] = {}  # the calls that changed an argument
    procedures: dict[Origin, None] = {}  # those that returned None
    leaves_unwritten: bool = False  # it raises NotImplementedError on purpose
    instances: list[str] = []  # the globals that can be called, but are objects of its own classes
    cells: dict[str, CellProfile] = {}  # in a notebook, by test
    aliases: dict[str, str] = {}  # in a package: to the name by which the checks first asked for the same function
    permissions: dict[str, None] = {}  # what else it did that student code may do only if it did; see `Objects.may`
    patched: list[tuple[str, str]] = []  # the attributes of libraries that were patched while it ran

    def object_positions(self, origins: Sequence[Origin]) -> list[int]:
        """Where a value may hold objects, going by the latest of its origins that the reference's run had too."""
        for origin in origins:
            if origin in self.objects_at:
                return self.objects_at[origin]
        return [] if origins[0] in _DATA_BY_DEFAULT or origins[0].startswith(_MOCK) else [ANYWHERE]

    def record_operation(self, origins: Iterable[Origin], operation: str) -> None:
        """Note that a check did this to an object of the reference's."""
        self.operations.update({_operation_key(origin, operation): None for origin in origins})

    def allows(self, origins: Iterable[Origin], operation: str) -> bool:
        """Whether a check did this to an object of the reference's that had one of these origins."""
        enough = {operation, _GOES_WITH.get(operation, operation)}
        return any(_operation_key(origin, each) in self.operations for origin in origins for each in enough)

    def compared_own_objects(self) -> bool:
        """Whether a check used `==` or `!=` on an object of the reference's own class, so the student's will decide."""
        return any(_operation_in(key) in ("eq", "ne") for key in self.operations)


def _operation_key(origin: Origin, operation: str) -> str:
    return f"{origin} {operation}"


def _operation_in(key: str) -> str:
    return key.rpartition(" ")[2]
