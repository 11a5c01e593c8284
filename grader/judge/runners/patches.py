"""Find the attributes of libraries that the checks might patch, so that the sandbox can carry a patch across.

The reference's run watches all of them. A student's run watches only those that were patched in that one.
"""

import re
import sys
from collections.abc import Collection, Iterator, Sequence
from types import ModuleType

from grader.sandbox import Attribute, path_of

_ASSIGNED = re.compile(r"(?<!\bself)\.(\w+) *=(?!=)")
_PATCHES = re.compile(r"\bpatch[(.]|\b(setattr|delattr|setitem)\(")
# The test's own affairs. What student code prints and warns of is repeated in the judge, where these are in force.
_STAYS = re.compile(r"(unittest|doctest|numpy\.testing)\b.*|warnings:(?!warn$).*|sys:(?!(stdin|argv|exit|platform)$).*")


class Patchable:
    """The attributes of imported libraries that the checks' texts name.

    Only a changed value counts as a patch. The texts just narrow down which attributes are compared, since comparing
    all of them at each call of student code would take far longer than the checks do.
    """

    def __init__(self, texts: Sequence[str]) -> None:
        text = "\n".join(texts)
        self._words = set(re.findall(r"\w+", text))
        self._names = self._words if _PATCHES.search(text) else set(_ASSIGNED.findall(text))
        self._found: set[tuple[int, str]] = set()
        self._libraries: Collection[str] = ()

    def find(self, libraries: Collection[str]) -> list[Attribute]:
        """Those in the standard library and in these libraries, as far as they are imported now."""
        self._libraries = {*libraries, *sys.stdlib_module_names}
        found = list(self._search())
        self._found = {(id(owner), name) for owner, name in found}
        return found

    def may_have_missed_some(self) -> bool:
        """Whether libraries have been imported since, which the tests could have patched unseen."""
        return not {(id(owner), name) for owner, name in self._search()} <= self._found

    def _search(self) -> Iterator[Attribute]:
        for owner, name in self._named() if self._names else ():
            path = path_of(owner)
            if re.split("[.:]", path)[0] in self._libraries and "<" not in path and not _STAYS.fullmatch(path + name):
                yield owner, name

    def _named(self) -> Iterator[Attribute]:
        classes: dict[int, type] = {}
        modules = {id(each): each for each in list(sys.modules.values()) if type(each) is ModuleType}
        for module in modules.values():
            space = vars(module)
            for name in sorted(space.keys() & self._words):
                is_a_librarys_counter = name.startswith("_") and not callable(space[name])
                if name in self._names and not is_a_librarys_counter:
                    yield module, name
                if issubclass(type(space[name]), type):
                    classes[id(space[name])] = space[name]
        for kind in classes.values():
            attributes = {name for base in kind.__mro__ for name in vars(base)}
            yield from ((kind, name) for name in sorted(attributes & self._names))
