"""Finds what tests patch in libraries during the reference's run. A patch never reaches the student's process."""

import re
import sys
from collections.abc import Collection, Iterator, Sequence
from types import ModuleType
from typing import Any

_ASSIGNED = re.compile(r"(?<!\bself)\.(\w+) *=(?!=)")
_PATCHES = re.compile(r"\bpatch[(.]|\b(setattr|delattr|setitem)\(")
_HARMLESS = re.compile(
    r"(warnings|unittest|numpy\.testing)\..*|sys\.\w+hook"  # the test's own affairs
    r"|time\.sleep|matplotlib\..*\.(show|pause|savefig)"  # patched for speed and quiet
    r"|(socket|urllib)\..*"  # the sandbox has no network anyway
    r"|typing\.(io|re)"  # no patches, though they lie in sys.modules and are no modules
)
_ABSENT = object()

Place = tuple[Any, str]  # a module or a class, and the name of an attribute


class Patches:
    """Only what the tests' texts mention is watched, so most courses pay nothing."""

    def __init__(self, texts: Sequence[str]) -> None:
        text = "\n".join(texts)
        self._words = set(re.findall(r"\w+", text))
        self._names = self._words if _PATCHES.search(text) else set(_ASSIGNED.findall(text))
        self._places: list[Place] = []
        self._originals: list[Any] = []
        self._modules_searched = 0

    def watch(self) -> None:
        """Take the libraries as they are now for unpatched."""
        self._places = list(self._search()) if self._names else []
        self._originals = [vars(owner).get(name, _ABSENT) for owner, name in self._places]
        self._modules_searched = len(sys.modules)

    def may_have_missed_some(self) -> bool:
        """Whether libraries have been imported since, which the tests could have patched unseen."""
        if not self._names or self._modules_searched == len(sys.modules):
            return False
        return not {(id(owner), name) for owner, name in self._search()} <= {(id(o), name) for o, name in self._places}

    def in_force(self, student: ModuleType, libraries: Collection[str]) -> list[str]:
        """The dotted names, of those that student code could use, that are patched right now."""
        if not self._names:
            return []
        changed = [
            f"{owner.__module__}.{owner.__name__}.{name}" if isinstance(owner, type) else f"{owner.__name__}.{name}"
            for owner, name, original in self._changed()
            if original is _ABSENT or callable(original) or hasattr(original, "__get__")  # not a library's own counter
        ]
        if "modules" in self._names:
            changed += [
                name
                for name, module in sys.modules.items()
                if not isinstance(module, ModuleType) and self._names.issuperset(name.split("."))
            ]
        usable = {*libraries, *sys.stdlib_module_names}
        return [
            *(f"{student.__name__}.{name}" for name in vars(student) if not name.startswith("__")),
            *(name for name in changed if name.partition(".")[0] in usable and not _HARMLESS.fullmatch(name)),
        ]

    def _changed(self) -> Iterator[tuple[Any, str, Any]]:
        for (owner, name), original in zip(self._places, self._originals, strict=True):
            if vars(owner).get(name, _ABSENT) is not original:
                yield owner, name, original

    def _search(self) -> Iterator[Place]:
        classes: dict[int, type] = {}
        for module in [each for each in sys.modules.values() if type(each) is ModuleType]:
            space = vars(module)
            for name in sorted(space.keys() & self._words):
                if name in self._names and callable(space[name]):
                    yield module, name
                if issubclass(type(space[name]), type):
                    classes[id(space[name])] = space[name]
        for kind in classes.values():
            attributes = {name for base in kind.__mro__ for name in vars(base)}
            yield from ((kind, name) for name in sorted(attributes & self._names))
