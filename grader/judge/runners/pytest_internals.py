"""Every use of pytest's private names. Review this module before allowing a new minor version of pytest."""

import functools
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import suppress
from types import ModuleType
from typing import Any

import numpy as np
import pytest
from _pytest.assertion import rewrite
from _pytest.assertion.rewrite import rewrite_asserts
from _pytest.config import _prepareconfig, default_plugins
from _pytest.fixtures import FixtureFunctionDefinition, reorder_items
from _pytest.mark import ParameterSet
from _pytest.nodes import Node
from _pytest.outcomes import TEST_OUTCOME
from _pytest.python import IdMaker
from _pytest.runner import SetupState, runtestprotocol

from grader.judge.showing import show
from grader.text import shorten

__all__ = ["ParameterSet", "default_plugins", "reorder_items", "rewrite_asserts", "runtestprotocol"]

IMPORTED = pytest.StashKey[ModuleType]()
_SMALL_ARRAY = 16  # entries
_describe = rewrite._saferepr


def _describe_briefly(value: object) -> str:
    """Show a value in a failed assert. pytest would have NumPy format a whole array, only to cut most of it."""
    return shorten(show(value), 240) if type(value) is np.ndarray and value.size > _SMALL_ARRAY else _describe(value)


vars(rewrite)["_saferepr"] = _describe_briefly


class ImportedModule(pytest.Module):
    """The collector of a test module that is imported already. Put the module in its stash, under `IMPORTED`."""

    def _getobj(self) -> ModuleType:
        return self.stash[IMPORTED]


def configure(arguments: list[str], plugins: list[Any], options: Mapping[str, object]) -> pytest.Config:
    """Configure pytest as its command line would, with `options` set besides."""
    config = _prepareconfig(arguments, plugins)
    vars(config.option).update(options)
    config._do_configure()
    return config


def unconfigure(config: pytest.Config) -> None:
    """Undo `configure`."""
    config._ensure_unconfigure()


def tear_down(session: pytest.Session, following: pytest.Item | None) -> None:
    """Tear down the fixtures that the following item doesn't use, ignoring their errors."""
    with suppress(*TEST_OUTCOME, BaseExceptionGroup):
        session._setupstate.teardown_exact(following)


def forget_module_fixtures(session: pytest.Session) -> None:
    """Drop the definitions of the fixtures that test modules and their classes brought."""
    manager = session._fixturemanager
    tables: list[dict[Any, Any]] = [*manager._arg2node2fixturedefs.values(), manager._node_autousenames]
    for table in tables:
        for node in [node for node in table if node is not session]:
            del table[node]


def is_fixture(value: object) -> bool:
    """Whether `@pytest.fixture` made this value."""
    return type(value) is FixtureFunctionDefinition


def is_did_not_raise(error: BaseException | None) -> bool:
    """Whether `pytest.raises` failed for want of an exception. Only pytest's wording tells."""
    return isinstance(error, pytest.fail.Exception) and str(error).startswith("DID NOT RAISE")


def parse_parametrize(names: Any, values: Any) -> tuple[Sequence[str], list[ParameterSet]]:
    """The parameters' names, and a row of values for each case, from the arguments of `parametrize`."""
    parsed, as_tuple = ParameterSet._parse_parametrize_args(names, values)
    return parsed, ParameterSet._parse_parametrize_parameters(values, as_tuple)


def parameter_ids(names: Sequence[str], rows: Sequence[ParameterSet], ids: Sequence[Any] | None) -> list[str]:
    """The id that pytest shows for each row."""
    return [str(each) for each in IdMaker(names, rows, None, ids, None, None).make_unique_parameterset_ids()]


class ThoroughTeardown:
    """A plugin that tears down every fixture, even if student code crashed in one.

    A crash is raised as no `Exception`, so that tests can't catch it, and pytest takes such an error for the end of its
    session. It would leave fixtures half set up, or still holding their values, for later checks and later students.
    """

    @pytest.hookimpl(trylast=True)
    def pytest_sessionstart(self, session: pytest.Session) -> None:
        """Make an error in one finalizer spare the others."""
        session._setupstate = _ThoroughState()

    @pytest.hookimpl(wrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any, request: Any) -> Generator[None, object, object]:
        """Record a crash as the fixture's result, so that it is torn down like any that failed."""
        try:
            return (yield)
        except BaseException as error:
            if fixturedef.cached_result is None:
                fixturedef.cached_result = None, fixturedef.cache_key(request), (error, error.__traceback__)
            raise


class _ThoroughState(SetupState):
    def addfinalizer(self, finalizer: Callable[[], object], node: Node) -> None:
        super().addfinalizer(functools.partial(_finalize, finalizer), node)


def _finalize(finalizer: Callable[[], object]) -> None:
    try:
        finalizer()
    except (*TEST_OUTCOME, KeyboardInterrupt):
        raise
    except BaseException as error:
        raise RuntimeError("a fixture could not be torn down") from error
