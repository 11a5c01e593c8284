"""Run a notebook's tests on its reference under plain pytest: in one process and one namespace, as Jupyter would."""

import contextlib
import functools
import linecache
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from grader import nose_tools
from grader.formats.cells import as_script, given_cells
from grader.judge.notebook.route import Route, Test, top_level, with_globals
from grader.record import Source
from grader.sandbox import Program, close_figures, fix_randomness, get_ipython, show_inline


@functools.cache
def plain_route(folder: Path) -> Route:
    """The route through the notebook of an exercise's folder. `validate` puts the reference there; else it is found."""
    name = f"{folder.name}.ipynb"
    reference = folder.parents[1] / "solutions" / folder.name / name
    path = reference if reference.is_file() else folder / name
    return _PlainRoute(as_script(name, given_cells(path.read_bytes())))


class _PlainRoute(Route):
    def __init__(self, source: Source) -> None:
        super().__init__(source, source)
        self._program = Program("__main__", source)
        self._lines = source.text.splitlines(keepends=True)
        self._module = ModuleType("__main__")

    def _is_intact(self) -> bool:
        return True

    def _restart(self, test: Test) -> None:
        fix_randomness(0)
        self._module = ModuleType("__main__")
        vars(self._module).update(display=print, get_ipython=get_ipython)
        sys.modules.update({"nose": nose_tools, "nose.tools": nose_tools})

    def _run_cell(self, lines: range) -> bool:
        close_figures()
        with contextlib.suppress(Exception):
            for code in self._program.code_in(lines):
                linecache.cache[code.co_filename] = 0, None, self._lines, code.co_filename  # for `inspect.getsource`
                show_inline()
                with contextlib.suppress(ImportError, OSError):
                    if (output := eval(code, vars(self._module))) is not None:
                        vars(self._module)["_"] = output
        return True

    def _replay(self, test: Test) -> bool:
        with contextlib.suppress(Exception):
            self._run_test(test, (), {})
        return True

    def _run_test(self, test: Test, args: tuple[Any, ...], fixtures: dict[str, Any]) -> Any:
        close_figures()
        space = vars(self._module)
        space.update(top_level(test, self.tests, space) | {"__name__": "__main__"})
        main, sys.modules["__main__"] = sys.modules["__main__"], self._module
        try:
            return with_globals(test.function, space)(*args, **fixtures)
        finally:
            sys.modules["__main__"] = main
