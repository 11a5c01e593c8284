"""Work out what must run before a test: the notebook's cells above it, and the tests among those."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextvars import ContextVar
from types import FunctionType
from typing import Any

from msgspec import Struct

from grader.course.model import PUBLIC_CHECKS
from grader.errors import UserError
from grader.formats.cells import Role, script_cells
from grader.record import Source

_PUBLIC = PUBLIC_CHECKS.removesuffix(".py")

current: ContextVar["Route"] = ContextVar("route")  # to which the test modules that are imported now belong


class Test(Struct, eq=False):
    """A test function, and the cell that it stands for."""

    function: Any  # a plain function
    cell: str
    lines: range  # of that cell's public text

    @property
    def module(self) -> str:
        """The name of its test module."""
        return str(self.function.__module__)

    @property
    def name(self) -> str:
        """A name that no other test of the exercise has."""
        return f"{self.module}.{self.function.__qualname__}"


Step = Test | range  # a range is the lines of a cell that the notebook runs itself


class Route(ABC):
    """Takes one notebook from test to test, and starts it anew where the way so far doesn't lead on.

    A public test follows only public ones, so nothing hidden can show in its feedback. A hidden one follows the
    hidden tests of each cell above it, or the public tests of a cell that has no others.
    """

    def __init__(self, source: Source, given: Source) -> None:
        """`given` is the stub. If `source` has lost its cells, as an export has, the tests come after all its code."""
        cells = list(script_cells(source.text))
        self._cells = [(cell.id if cell.role is Role.TEST else "", lines) for cell, lines in cells]
        self._cells = self._cells or [("", lines) for lines in _plain_cells(source)]
        tests = [cell.id for cell, _ in script_cells(given.text) if cell.role is Role.TEST]
        self._known = set(tests)
        present = {cell_id for cell_id, _ in self._cells}
        self._cells += [(cell_id, range(0)) for cell_id in tests if cell_id not in present]
        self.has_lost_its_cells = not cells
        self.tests: list[Test] = []
        self._done: list[Step] | None = None

    def add(self, cell_id: str, function: FunctionType) -> Test:
        """Learn of a test, as its module is imported."""
        if cell_id not in self._known:
            raise UserError(f"{function.__name__} names the cell `{cell_id}`, which is no test cell of the notebook.")
        lines = next(lines for each, lines in self._cells if each == cell_id)
        self.tests.append(Test(function, cell_id, lines))
        return self.tests[-1]

    def run(self, test: Test, args: tuple[Any, ...], fixtures: dict[str, Any]) -> Any:
        """Bring the notebook to a test's cell, and run the test."""
        while not self._arrive_at(test):
            self._done = None
        assert self._done is not None
        self._done.append(test)
        return self._run_test(test, args, fixtures)

    def _arrive_at(self, test: Test) -> bool:
        """Run what is still to come before a test, and say whether the process has lived through that."""
        way = list(self._way_to(test))
        done = [step for step in self._done or () if step is not test]  # its other cases
        if self._done is None or done != way[: len(done)] or not self._is_intact():
            self._restart(test)
            done = []
        self._done = done
        for step in way[len(done) :]:
            done.append(step)
            if not (self._replay(step) if isinstance(step, Test) else self._run_cell(step)):
                return False
        return True

    def _way_to(self, test: Test) -> Iterator[Step]:
        for cell_id, lines in self._cells:
            if not cell_id:
                yield lines
                continue
            here = [each for each in self.tests if each.cell == cell_id]
            own = [each for each in here if each.module == test.module]
            for each in own or [each for each in here if each.module == _PUBLIC]:
                if each is test:
                    return
                if not each.function.__code__.co_argcount:  # only pytest can supply fixtures
                    yield each

    @abstractmethod
    def _is_intact(self) -> bool:
        """Whether the notebook still has the state that the steps so far gave it."""

    @abstractmethod
    def _restart(self, test: Test) -> None:
        """Start with an empty notebook, on the way to this test."""

    @abstractmethod
    def _run_cell(self, lines: range) -> bool:
        """Run a cell, and say whether the notebook is intact. If not, the cell must be left out the next time."""

    @abstractmethod
    def _replay(self, test: Test) -> bool:
        """Run an earlier test for what it leaves behind. The result is as for `_run_cell`."""

    @abstractmethod
    def _run_test(self, test: Test, args: tuple[Any, ...], fixtures: dict[str, Any]) -> Any:
        """Run a test for its verdict."""


def with_globals(function: FunctionType, space: dict[str, Any]) -> FunctionType:
    """A copy of a function that has other globals."""
    copy = FunctionType(function.__code__, space, function.__name__, function.__defaults__, function.__closure__)
    copy.__kwdefaults__ = function.__kwdefaults__
    return copy


def top_level(test: Test, tests: list[Test], space: dict[str, Any]) -> dict[str, Any]:
    """What a test's module imports and defines, other than tests. Its functions get `space` as their globals."""
    module = test.function.__globals__
    checks = {each.function.__name__ for each in tests if each.module == test.module}
    return {
        name: with_globals(value, space) if type(value) is FunctionType and value.__globals__ is module else value
        for name, value in module.items()
        if name not in checks and name != "__builtins__"
    }


def _plain_cells(source: Source) -> list[range]:
    """A notebook's own cells; or each statement of a script, so that one error doesn't end them all."""
    end = source.text.count("\n") + 2
    starts = [first for _, first in source.cells]
    if not starts:
        lines = source.text.split("\n")
        starts = [number for number, line in enumerate(lines, 1) if line[:1].strip() not in ("", "#")]
    return [range(start, stop) for start, stop in zip(starts, [*starts[1:], end], strict=False)]
