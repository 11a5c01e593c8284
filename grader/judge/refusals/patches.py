"""Refuse checks that patch a library or the student's module. A patch never reaches the student's process."""

import re
import sys
from collections.abc import Collection, Iterator, Sequence
from types import ModuleType
from typing import Any

from grader.judge.refusals.callers import Refuse

_ASSIGNED = re.compile(r"(?<!\bself)\.(\w+) *=(?!=)")
_PATCHES = re.compile(r"\bpatch[(.]|\b(setattr|delattr|setitem)\(")
_HARMLESS = re.compile(
    r"(warnings|unittest|numpy\.testing)\..*|sys\.\w+hook"  # the test's own affairs
    r"|time\.sleep|matplotlib\..*\.(show|pause|savefig)"  # patched for speed and quiet
    r"|(socket|urllib)\..*"  # the sandbox has no network anyway
)
_ABSENT = object()

_Attribute = tuple[Any, str]  # a module or a class, and a name in it


class Patches:
    """Compares attributes of modules and classes with what they were before the checks ran.

    Only a changed value refuses a check. The checks' texts just narrow down which attributes are compared, since
    comparing all of them at each call of student code would take far longer than the checks do.
    """

    def __init__(self, texts: Sequence[str]) -> None:
        text = "\n".join(texts)
        self._words = set(re.findall(r"\w+", text))
        self._names = self._words if _PATCHES.search(text) else set(_ASSIGNED.findall(text))
        self._watched: list[_Attribute] = []
        self._originals: list[Any] = []
        self._modules: dict[str, object] = {}

    def start(self) -> None:
        """Take the libraries as they are now for unpatched."""
        self._watched = list(self._search()) if self._names else []
        self._originals = [vars(owner).get(name, _ABSENT) for owner, name in self._watched]
        self._modules = dict(sys.modules)

    def may_have_missed_some(self) -> bool:
        """Whether libraries have been imported since, which the tests could have patched unseen."""
        if not self._names or len(self._modules) == len(sys.modules):
            return False
        return not {(id(owner), name) for owner, name in self._search()} <= {(id(o), name) for o, name in self._watched}

    def refuse_any_in_force(self, students: list[ModuleType], libraries: Collection[str], refuse: Refuse) -> None:
        """Refuse the running test if something that student code could use is patched right now."""
        if patched := self._in_force(students, libraries):
            refuse(
                f"patches {patched[0]}. Student code runs in another process and never sees a patch, so plain pytest "
                "and the grader disagree. Take it out; to ban a function, list it under `forbidden` in exercise.yaml."
            )

    def _in_force(self, students: list[ModuleType], libraries: Collection[str]) -> list[str]:
        if not self._names:
            return []
        changed = [
            f"{owner.__module__}.{owner.__name__}.{name}" if isinstance(owner, type) else f"{owner.__name__}.{name}"
            for owner, name, original in self._changed()
            if original is _ABSENT or callable(original) or hasattr(original, "__get__")  # not a library's own counter
        ]
        if "modules" in self._names:
            changed += [name for name, entry in list(sys.modules.items()) if self._replaces_a_module(name, entry)]
        usable = {*libraries, *sys.stdlib_module_names}
        return [
            *(f"{each.__name__}.{name}" for each in students for name in vars(each) if not name.startswith("__")),
            *(name for name in changed if name.partition(".")[0] in usable and not _HARMLESS.fullmatch(name)),
        ]

    def _replaces_a_module(self, name: str, entry: object) -> bool:
        """Whether a check put this in `sys.modules`. Some libraries keep objects of their own there."""
        if isinstance(entry, ModuleType) or self._modules.get(name, _ABSENT) is entry:
            return False
        return type(entry).__module__.partition(".")[0] != name.partition(".")[0]

    def _changed(self) -> Iterator[tuple[Any, str, Any]]:
        for (owner, name), original in zip(self._watched, self._originals, strict=True):
            if vars(owner).get(name, _ABSENT) is not original:
                yield owner, name, original

    def _search(self) -> Iterator[_Attribute]:
        classes: dict[int, type] = {}
        for module in [each for each in sys.modules.values() if type(each) is ModuleType or each is sys]:
            space = vars(module)
            for name in sorted(space.keys() & self._words):
                if name in self._names and callable(space[name]):
                    yield module, name
                if issubclass(type(space[name]), type):
                    classes[id(space[name])] = space[name]
        for kind in classes.values():
            attributes = {name for base in kind.__mro__ for name in vars(base)}
            yield from ((kind, name) for name in sorted(attributes & self._names))
