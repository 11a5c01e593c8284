"""Import an exercise's test modules and their helpers: compiled once, and run afresh for each student."""

import ast
import importlib.abc
import importlib.machinery
import importlib.util
import marshal
import re
import sys
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import pytest

from grader.cache import Cache
from grader.course.model import PERSONAL, Exercise
from grader.digests import code_digest
from grader.judge.runners.pytest_internals import rewrite_asserts
from grader.judge.runners.shared_state import leaves_no_state, libraries_bound_in
from grader.sandbox import import_path
from grader.text import decode


class CourseModules(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    """Imports from the exercise's folder and from `exercises/`, without sys.path and without writing bytecode."""

    def __init__(self, exercise: Exercise) -> None:
        self._students = exercise.import_names()
        self._folder = exercise.folder
        folders = [exercise.folder.parent, exercise.folder]
        self.conftests = [path for folder in folders if (path := folder / "conftest.py").is_file()]
        found = (each for folder in folders for each in _modules_in(folder, without=self._students))
        self._paths = dict(found)
        self._built_ins: dict[str, Any] = {}
        self._compiled: dict[Path, CodeType] = {}
        self.names = {*self._students, *self._paths}  # what the checks can import from the course

    @cached_property
    def texts(self) -> dict[Path, str]:
        """The source of every module that the checks could import."""
        return {path: decode(path.read_bytes()) for path in sorted({*self._paths.values(), *self.conftests})}

    @property
    def compiled(self) -> list[Path]:
        """The modules that have run so far. A script beside the checks is not among them."""
        return list(self._compiled)

    def leave_no_state(self, paths: Iterable[Path], reference_imports: Mapping[str, str]) -> bool:
        """Whether these modules, and any that they could import, change nothing that outlasts a run.

        `reference_imports` has the modules that the reference imports, by the names that it gives them.
        """
        texts = [self.texts[path] for path in self._reachable_from(paths)]
        exported = {name: library for text in texts for name, library in libraries_bound_in(text).items()}
        return all(leaves_no_state(text, self.names, {**exported, **reference_imports}) for text in texts)

    def _reachable_from(self, paths: Iterable[Path]) -> list[Path]:
        """These modules, and those of the course that they mention, directly or through each other."""
        pending, seen = list(paths), set[Path]()
        while pending:
            if (path := pending.pop()) not in seen:
                seen.add(path)
                words = set(re.findall(r"\w+", self.texts[path]))
                pending += [each for name, each in self._paths.items() if name.partition(".")[0] in words]
        return sorted(seen)

    @contextmanager
    def afresh(self, students: Sequence[ModuleType] = (), **built_ins: Any) -> Iterator[None]:
        """Make the course's modules import anew within this block, and `students` import under their names.

        Those modules find `built_ins` in place of Python's.
        """
        self._built_ins = built_ins
        stand_ins = {each.__name__: each for each in students}
        names = [*self._paths, *self._students, *stand_ins]
        shadowed = {name: sys.modules.pop(name) for name in names if name in sys.modules}
        sys.modules.update(stand_ins)
        sys.meta_path.insert(0, self)
        search_path, imported = list(sys.path), set(sys.modules)
        try:
            yield
        finally:
            self._built_ins = {}
            sys.meta_path.remove(self)
            for name in [*names, *_not_installed(sys.modules.keys() - imported)]:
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
        """Find one of the course's modules, for the import system."""
        return self._spec(name, self._paths[name]) if name in self._paths else None

    def exec_module(self, module: ModuleType) -> None:
        """Run a module's code, for the import system."""
        assert module.__spec__
        path = module.__spec__.loader_state
        module.__file__ = str(path)
        vars(module).update(self._built_ins)
        exec(self.compile(path), vars(module))

    @cached_property
    def personal_leaves_no_state(self) -> bool:
        """Whether the exercise's personal.py changes nothing that outlasts a run."""
        return self.leave_no_state([self._folder / PERSONAL], {})

    def compile(self, path: Path) -> CodeType:
        """Compile a module once, with pytest's rewriting of asserts."""
        if path not in self._compiled:
            source = self.texts[path]
            has_asserts = "assert " in source or "assert(" in source
            self._compiled[path] = (_rewritten if has_asserts else _compile)(source, str(path))
        return self._compiled[path]

    def _spec(self, name: str, path: Path) -> importlib.machinery.ModuleSpec:
        return importlib.machinery.ModuleSpec(name, self, loader_state=path, is_package=path.name == "__init__.py")


def _compile(source: str | ast.Module, path: str) -> CodeType:
    return compile(source, path, "exec", dont_inherit=True, optimize=0)


def _rewritten(source: str, path: str) -> CodeType:
    """Compile a module with its asserts rewritten. That takes longer than most checks, so it is kept between runs."""
    key = f"checks {sys.version} {pytest.__version__} {code_digest('judge/runners')} {path!a} {source!a}"
    if stored := Cache().get(key):
        code: CodeType = marshal.loads(stored)
        return code
    tree = ast.parse(source, path)
    rewrite_asserts(tree, source.encode(), path)
    code = _compile(tree, path)
    Cache().set(key, marshal.dumps(code))
    return code


def _not_installed(names: set[str]) -> list[str]:
    """Of new modules, those that a test found in another way, as by sys.path. They may hold a student's functions."""

    def is_loose(name: str) -> bool:
        spec = getattr(sys.modules[name], "__spec__", None)
        if not spec:
            return False
        places = spec.submodule_search_locations or ([spec.origin] if spec.has_location else [])
        return any(not any(map(Path(place).resolve().is_relative_to, import_path())) for place in places)

    tops = {name for name in names if "." not in name and is_loose(name)}
    return [name for name in names if name.partition(".")[0] in tops]


def _modules_in(folder: Path, prefix: str = "", without: Container[str] = ()) -> Iterator[tuple[str, Path]]:
    for path in folder.iterdir():
        if path.name.removesuffix(".py") in without:
            continue
        if path.suffix == ".py" and path.stem != "__init__":
            yield prefix + path.stem, path
        elif (path / "__init__.py").is_file() and not (path / "exercise.yaml").exists():
            yield prefix + path.name, path / "__init__.py"
            yield from _modules_in(path, f"{prefix}{path.name}.")
