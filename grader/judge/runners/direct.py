"""Run a test module of plain functions without a pytest session, which would cost more than the checks do.

It takes only what pytest would treat in just the same way: functions with the marks `points`, `needs` and
`parametrize`, and our own fixtures. Anything else in the module leaves all of it to pytest.
"""

import functools
import inspect
import itertools
import unittest
from collections.abc import Iterator, Sequence
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

import pytest

from grader.judge.checks.context import CheckContext
from grader.judge.checks.fixtures import PROVIDERS
from grader.judge.runners.items import FIGURE_PREFIX, Item
from grader.judge.runners.pytest_internals import is_fixture, parameter_ids, parse_parametrize

_TEST_PREFIXES = ("test", FIGURE_PREFIX)
_PYTEST_PREFIXES = ("pytest_", "setup_", "teardown_", "setUp", "tearDown", "Test", "__test__")
_OUR_MARKS = ("points", "needs")
_UNUSUAL_CODE = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR


class _NeedsPytest(Exception):
    """The module uses something that only pytest can run."""


class DirectRunner:
    """Calls the test functions that `direct_items` collected."""

    def __init__(self, context: CheckContext) -> None:
        self._context = context

    def run(self, item: Item, following: Item | None) -> list[BaseException]:
        """Call one test with its parameters and fixtures, and return what it raised."""
        parameters, fixtures = item.node
        try:
            item.function(**parameters, **{name: PROVIDERS[name](self._context) for name in fixtures})
        except (KeyboardInterrupt, pytest.exit.Exception):
            raise
        except BaseException as error:
            return [error]
        return []

    def skip(self, following: Item | None) -> None:
        """Do nothing: our own fixtures have nothing to tear down."""


def direct_items(path: Path, module: ModuleType) -> list[Item] | None:
    """The module's cases in pytest's order, or None if it needs pytest."""
    items: list[Item] = []
    try:
        shared_marks = _marks_of(module)
        for name, value in vars(module).items():
            if name.startswith(_PYTEST_PREFIXES) or _matters_to_pytest(value):
                raise _NeedsPytest
            if name.startswith(_TEST_PREFIXES) and callable(value):
                items += _cases(path, name, value, shared_marks)
    except _NeedsPytest:
        return None
    return items


def _marks_of(module: ModuleType) -> list[pytest.Mark]:
    """The marks that a module gives all its tests."""
    given = vars(module).get("pytestmark", [])
    decorators = given if type(given) is list else [given]
    if not all(type(each) is pytest.MarkDecorator and each.name in _OUR_MARKS for each in decorators):
        raise _NeedsPytest
    return [each.mark for each in decorators]


def _matters_to_pytest(value: object) -> bool:
    if type(value) is FunctionType:
        return "__test__" in value.__dict__
    if issubclass(type(value), type):
        return issubclass(value, unittest.TestCase) or hasattr(value, "__test__")  # type: ignore[arg-type]
    return is_fixture(value)


def _cases(path: Path, name: str, function: Any, shared_marks: list[pytest.Mark]) -> Iterator[Item]:
    if type(function) is not FunctionType or function.__dict__.keys() - {"pytestmark"}:
        raise _NeedsPytest
    code = function.__code__
    if code.co_flags & _UNUSUAL_CODE or code.co_posonlyargcount or code.co_kwonlyargcount or function.__defaults__:
        raise _NeedsPytest
    marks = [*function.__dict__.get("pytestmark", []), *shared_marks]  # the nearest first
    axes = [_Axis(mark) for mark in marks if mark.name not in _OUR_MARKS]
    given = [each for axis in axes for each in axis.names]
    fixtures = [each for each in code.co_varnames[: code.co_argcount] if each not in given]
    if len(given) + len(fixtures) != code.co_argcount or not all(each in PROVIDERS for each in fixtures):
        raise _NeedsPytest
    for indices in itertools.product(*(range(len(axis.rows)) for axis in axes)):
        values = [value for axis, index in zip(axes, indices, strict=True) for value in axis.rows[index].values]
        label = functools.partial(_label, axes, indices)
        yield Item(name, path, function, marks, label, (dict(zip(given, values, strict=True)), fixtures))


class _Axis:
    """One `parametrize` mark."""

    def __init__(self, mark: pytest.Mark) -> None:
        if mark.name != "parametrize" or len(mark.args) != 2 or mark.kwargs.keys() - {"ids"}:
            raise _NeedsPytest
        self.ids = mark.kwargs.get("ids")
        values = mark.args[1]
        if not isinstance(values, list | tuple | range | dict) or not isinstance(self.ids, list | tuple | None):
            raise _NeedsPytest
        self.names, self.rows = parse_parametrize(*mark.args)
        if not self.rows or (self.ids is not None and len(self.ids) != len(self.rows)):
            raise _NeedsPytest
        if any(
            row.marks or not isinstance(row.values, tuple | list) or len(row.values) != len(self.names)
            for row in self.rows
        ):
            raise _NeedsPytest


def _label(axes: Sequence[_Axis], indices: Sequence[int]) -> str:
    return "-".join(parameter_ids(axis.names, axis.rows, axis.ids)[at] for axis, at in zip(axes, indices, strict=True))
