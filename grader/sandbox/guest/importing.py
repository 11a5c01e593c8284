"""Runs the student's modules in the child, one top-level statement at a time."""

import builtins
import dis
import importlib.machinery
import inspect
import marshal
import os
import sys
from collections.abc import Callable, Coroutine
from types import CodeType, ModuleType
from typing import Any

from grader.sandbox.guest import stand_ins
from grader.sandbox.guest.describing import describe
from grader.sandbox.protocol.messages import OUT_OF_MEMORY, Load, Raised, code_filename

_MAX_FAILURES = 20
STUDENTS_BUILTINS: dict[str, Any] = {}


def copy_builtins() -> None:
    """Make the built-ins for student code. The server does so, since a child would copy dozens of pages for it."""
    STUDENTS_BUILTINS.update(vars(builtins), display=stand_ins.display, get_ipython=stand_ins.get_ipython)


class StudentImporter:
    """Finds and runs the student's modules. A statement that fails is noted, and the next one runs."""

    def __init__(self, load: Load, announce: Callable[[str, int], None]) -> None:
        self.files = {code_filename(name): name for name in load.modules}
        self.failures: list[tuple[str, int, Raised]] = []
        self._load = load
        self._skip = set(load.skip)
        self._announce: Callable[[str, int], None] | None = announce
        self._packages = {name[:end] for name in load.modules for end, letter in enumerate(name) if letter == "."}
        self._allowed = {*load.libraries, *load.modules, *self._packages}
        self._builtins = STUDENTS_BUILTINS
        self._builtins["__import__"] = self._import

    def load_main(self) -> ModuleType:
        """Run the main module, and return it."""
        sys.meta_path.insert(0, self)
        module = sys.modules[self._load.main] = ModuleType(self._load.main)
        self.exec_module(module)
        self._announce = None
        return module

    def find_spec(self, name: str, *_: Any) -> importlib.machinery.ModuleSpec | None:
        """Claim the student's modules and packages from the import system."""
        if name in self._load.modules or name in self._packages:
            return importlib.machinery.ModuleSpec(name, self, is_package=name in self._packages)  # type: ignore[arg-type]
        return None

    def create_module(self, _: object) -> None:
        """The default module will do."""

    def exec_module(self, module: ModuleType) -> None:
        """Run a module's statements, less those that the judge leaves out."""
        name = module.__name__
        self._set_up(module, name)
        indexes = [index for index in range(len(self._load.modules.get(name, ()))) if (name, index) not in self._skip]
        if name in self._load.notebooks:
            self._run_notebook(module, indexes)
        else:
            for index in indexes:
                self._run(module, index)

    def _set_up(self, module: ModuleType, name: str) -> None:
        vars(module).update(__builtins__=self._builtins, __file__=f"{os.getcwd()}/{name}.py")

    def _run_notebook(self, module: ModuleType, indexes: list[int]) -> None:
        name, namespace = module.__name__, vars(module)
        too_early: list[int] = []
        functions: dict[str, Any] = {}
        for index in indexes:
            if self._run(module, index) is NameError:
                too_early.append(index)
            functions |= {each: namespace[each] for each in self._load.functions if callable(namespace.get(each))}
        namespace.update(functions)  # trying one out, as in `mean = mean(X)`, doesn't withdraw it
        # The cells may have been run in any order, so what is still missing gets a second chance.
        for index in too_early:
            marshalled, _ = self._load.modules[name][index]
            if (names := _names_set(marshalled)) and names.isdisjoint(namespace):
                self.failures[:] = [each for each in self.failures if each[:2] != (name, index)]
                self._run(module, index)

    def _run(self, module: ModuleType, index: int) -> type[BaseException] | None:
        """Run one statement, and return the type of its exception."""
        name = module.__name__
        marshalled, risky = self._load.modules[name][index]
        if risky and self._announce:
            self._announce(name, index)
        try:
            output = evaluate(marshalled, name, module)
        except BaseException as error:
            if isinstance(error, MemoryError) and self._announce:
                os._exit(OUT_OF_MEMORY)  # what it still holds would fail the checks; start again without it
            if len(self.failures) < _MAX_FAILURES:
                self.failures.append((name, index, describe(error, self.files)))
            return type(error)
        if output is not None:  # of a notebook's cell
            self._builtins.update(_=output, __=self._builtins.get("_"))
        return None

    def _import(self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> Any:
        # Whatever else happens to be installed, the same work must get the same mark on every machine.
        top = name.partition(".")[0]
        by_statement = fromlist != []  # compiled extensions import through their caller's builtins, with a list
        if not by_statement or level or top in sys.stdlib_module_names or top in self._allowed:
            return builtins.__import__(name, globals, locals, fromlist, level)
        is_tried = top in self._load.tried
        # Trying to import Colab's module asks whether Colab's folders are there, and they are not.
        if top in stand_ins.SHOWING and not (top == stand_ins.COLAB and is_tried):
            return stand_ins.stand_in_for(top)
        error = ModuleNotFoundError(
            f"No module named {top!r} among your files or the course's libraries ({', '.join(self._load.libraries)})",
            name=top,
        )
        is_in_function = globals is not None and locals is None
        if is_in_function and not is_tried:
            return stand_ins.Unavailable(error)
        raise error


class ScriptImporter(StudentImporter):
    """Runs the student's modules as `python` would: the main one as `__main__`, and only up to the first error."""

    def __init__(self, load: Load) -> None:
        super().__init__(load, lambda *_: None)

    def load_main(self) -> ModuleType:
        """Run the script, and let its exception out."""
        sys.meta_path.insert(0, self)
        module = sys.modules["__main__"] = ModuleType("__main__")
        self._run_whole(module, self._load.main)
        return module

    def exec_module(self, module: ModuleType) -> None:
        """Run a module that the script imports."""
        self._run_whole(module, module.__name__)

    def _run_whole(self, module: ModuleType, name: str) -> None:
        self._set_up(module, name)
        for marshalled, _ in self._load.modules.get(name, ()):
            evaluate(marshalled, name, module)


def evaluate(marshalled: bytes, name: str, module: ModuleType) -> Any:
    """Run one statement of the student's module `name`, and return its value if it ends a notebook's cell."""
    code = marshal.loads(marshalled)
    if not isinstance(code, CodeType):
        text, line, flags = code
        code = _moved(compile(text, code_filename(name), "exec", flags, dont_inherit=True), line - 1)
    output = eval(code, vars(module))
    return _await(output) if code.co_flags & inspect.CO_COROUTINE else output


def _moved(code: CodeType, lines: int) -> CodeType:
    """The same code, so many lines further down."""
    inner = tuple(_moved(each, lines) if isinstance(each, CodeType) else each for each in code.co_consts)
    return code.replace(co_firstlineno=code.co_firstlineno + lines, co_consts=inner)


def _names_set(marshalled: bytes) -> set[str]:
    code = marshal.loads(marshalled)
    steps = dis.get_instructions(code) if isinstance(code, CodeType) else ()
    return {step.argval for step in steps if step.opname == "STORE_NAME"}


def _await(coroutine: Coroutine[Any, Any, Any]) -> Any:
    """Finish a statement that has a top-level `await`."""
    import asyncio

    class Loop(asyncio.SelectorEventLoop):
        """Without the pair of sockets through which other threads wake a loop: a child may open none."""

        _csock = None

        def _make_self_pipe(self) -> None:
            pass

        def _close_self_pipe(self) -> None:
            pass

    with asyncio.Runner(loop_factory=Loop) as runner:
        return runner.run(coroutine)
