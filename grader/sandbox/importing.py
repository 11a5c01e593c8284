"""In the child: runs the student's modules one top-level statement at a time."""

import builtins
import importlib.machinery
import marshal
import os
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

from grader.sandbox.describing import describe
from grader.sandbox.messages import OUT_OF_MEMORY, Load, Raised

_MAX_FAILURES = 20
_STUDENTS_BUILTINS: dict[str, Any] = {}


def copy_builtins() -> None:
    """Once, in the server: in a child, merely touching them all would copy dozens of pages."""
    _STUDENTS_BUILTINS.update(vars(builtins))


def code_filename(module: str) -> str:
    return f"<{module}>"


class StudentImporter:
    """Finds and runs the student's modules. A statement that fails is noted, and the next one runs."""

    def __init__(self, load: Load, announce: Callable[[str, int], None]) -> None:
        self.files = {code_filename(name): name for name in load.modules}
        self.failures: list[tuple[str, int, Raised]] = []
        self._load = load
        self._announce: Callable[[str, int], None] | None = announce
        self._packages = {name[:end] for name in load.modules for end, letter in enumerate(name) if letter == "."}
        self._allowed = {*load.libraries, *load.modules, *self._packages}
        self._builtins = _STUDENTS_BUILTINS
        self._builtins["__import__"] = self._import

    def load_main(self) -> ModuleType:
        sys.meta_path.insert(0, self)
        module = sys.modules[self._load.main] = ModuleType(self._load.main)
        self.exec_module(module)
        self._announce = None
        return module

    def find_spec(self, name: str, *_: Any) -> importlib.machinery.ModuleSpec | None:
        if name in self._load.modules or name in self._packages:
            return importlib.machinery.ModuleSpec(name, self, is_package=name in self._packages)  # type: ignore[arg-type]
        return None

    def create_module(self, _: object) -> None:
        """The default module will do."""

    def exec_module(self, module: ModuleType) -> None:
        name = module.__name__
        vars(module).update(__builtins__=self._builtins, __file__=f"{os.getcwd()}/{name}.py")
        for index, (code, risky) in enumerate(self._load.modules.get(name, ())):
            if (name, index) in self._load.skip:
                continue
            if risky and self._announce:
                self._announce(name, index)
            try:
                exec(marshal.loads(code), vars(module))
            except BaseException as error:
                if isinstance(error, MemoryError) and self._announce:
                    os._exit(OUT_OF_MEMORY)  # what it still holds would fail the checks; start again without it
                if len(self.failures) < _MAX_FAILURES:
                    self.failures.append((name, index, describe(error, self.files)))

    def _import(self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> Any:
        # Whatever else happens to be installed, the same work must get the same mark on every machine.
        top = name.partition(".")[0]
        by_statement = fromlist != []  # compiled extensions import through their caller's builtins, with a list
        if by_statement and not level and top not in sys.stdlib_module_names and top not in self._allowed:
            raise ModuleNotFoundError(
                f"No module named {top!r} among your files or the course's libraries "
                f"({', '.join(self._load.libraries)})",
                name=top,
            )
        return builtins.__import__(name, globals, locals, fromlist, level)
