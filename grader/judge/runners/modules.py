"""An exercise's test modules and their helpers: compiled once, and run afresh for each student."""

import ast
import importlib.abc
import importlib.machinery
import importlib.util
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from _pytest.assertion.rewrite import rewrite_asserts

from grader.course.model import Exercise
from grader.judge.runners.shared_state import leaves_no_state
from grader.sandbox import import_path
from grader.text import decode


class CourseModules(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    """Imports from the exercise's folder and from `exercises/`, without sys.path and without writing bytecode."""

    def __init__(self, exercise: Exercise) -> None:
        self._id = exercise.id
        folders = [exercise.folder.parent, exercise.folder]
        self.conftests = [path for folder in folders if (path := folder / "conftest.py").is_file()]
        self._paths = {name: path for folder in folders for name, path in _modules_in(folder) if name != exercise.id}
        self._compiled: dict[Path, CodeType] = {}
        self._stateless: dict[Path, bool] = {}

    @cached_property
    def texts(self) -> dict[Path, str]:
        return {path: decode(path.read_bytes()) for path in sorted({*self._paths.values(), *self.conftests})}

    @property
    def compiled(self) -> list[Path]:
        """The modules that have run so far. A script beside the checks is not among them."""
        return list(self._compiled)

    def leave_no_state(self, paths: Iterable[Path]) -> bool:
        """Whether these modules, and any that they could import, change nothing that outlasts a run."""
        pending, seen = list(paths), set[Path]()
        while pending:
            if (path := pending.pop()) in seen:
                continue
            seen.add(path)
            if path not in self._stateless:
                self._stateless[path] = leaves_no_state(self.texts[path], {self._id, *self._paths})
            if not self._stateless[path]:
                return False
            words = set(re.findall(r"\w+", self.texts[path]))
            pending += [each for name, each in self._paths.items() if name.partition(".")[0] in words]
        return True

    @contextmanager
    def afresh(self, student: ModuleType | None = None) -> Iterator[None]:
        """Within this, the course's modules import anew, and the exercise's name is the student's module."""
        shadowed = {name: sys.modules.pop(name) for name in [*self._paths, self._id] if name in sys.modules}
        if student:
            sys.modules[self._id] = student
        sys.meta_path.insert(0, self)
        search_path, imported = list(sys.path), set(sys.modules)
        try:
            yield
        finally:
            sys.meta_path.remove(self)
            for name in [*self._paths, self._id, *_not_installed(sys.modules.keys() - imported)]:
                sys.modules.pop(name, None)
            sys.path[:] = search_path
            sys.modules.update(shadowed)

    def run(self, path: Path) -> ModuleType:
        """Import the module in a file, even if a nearer one has its name."""
        if self._paths.get(path.stem) == path:
            return importlib.import_module(path.stem)
        module = importlib.util.module_from_spec(self._spec(path.stem, path))
        self.exec_module(module)
        return module

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> importlib.machinery.ModuleSpec | None:
        return self._spec(name, self._paths[name]) if name in self._paths else None

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__
        path = module.__spec__.loader_state
        module.__file__ = str(path)
        exec(self.compile(path), vars(module))

    def compile(self, path: Path) -> CodeType:
        if path not in self._compiled:
            source = self.texts[path]
            tree = ast.parse(source, str(path))
            if "assert " in source or "assert(" in source:
                rewrite_asserts(tree, source.encode(), str(path))
            self._compiled[path] = compile(tree, str(path), "exec", dont_inherit=True, optimize=0)
        return self._compiled[path]

    def _spec(self, name: str, path: Path) -> importlib.machinery.ModuleSpec:
        return importlib.machinery.ModuleSpec(name, self, loader_state=path, is_package=path.name == "__init__.py")


def _not_installed(names: set[str]) -> list[str]:
    """Of new modules, those that a test found in another way, as by sys.path. They may hold a student's functions."""

    def is_loose(name: str) -> bool:
        spec = getattr(sys.modules[name], "__spec__", None)
        places = (spec.submodule_search_locations or [spec.origin] * spec.has_location) if spec else []
        return any(not any(map(Path(place).resolve().is_relative_to, import_path())) for place in places)

    tops = {name for name in names if "." not in name and is_loose(name)}
    return [name for name in names if name.partition(".")[0] in tops]


def _modules_in(folder: Path, prefix: str = "") -> Iterator[tuple[str, Path]]:
    for path in folder.iterdir():
        if path.suffix == ".py" and path.stem != "__init__":
            yield prefix + path.stem, path
        elif (path / "__init__.py").is_file() and not (path / "exercise.yaml").exists():
            yield prefix + path.name, path / "__init__.py"
            yield from _modules_in(path, f"{prefix}{path.name}.")
