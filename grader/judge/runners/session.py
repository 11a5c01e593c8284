"""Collect and run test modules in a real pytest session, which is kept from one student to the next."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any

import pytest

from grader.judge.checks import fixtures
from grader.judge.runners import pytest_internals
from grader.judge.runners.items import FIGURE_PREFIX, Item

_ALWAYS = {"mark", "main", "runner", "fixtures", "helpconfig", "python", "unittest", "monkeypatch", "recwarn"}
# Each plugin costs time for every test of every student, so these load only if the checks mention them.
_ON_DEMAND = {
    "skipping": ("skip", "xfail"),
    "subtests": ("subtests", "subTest"),
    "capture": ("capsys", "capfd", "capteesys"),
    "logging": ("caplog",),
    "warnings": ("filterwarnings",),
    "tmpdir": ("tmp_path_factory", "tmpdir"),
    "legacypath": ("tmpdir",),
    "assertion": ("pytest_assertrepr_compare",),
}
_DEFAULTS_OF_ABSENT_PLUGINS = {"verbose": 0, "trace": False, "usepdb": False}  # which other plugins read
_OUTSIDE_SETTINGS = ("PYTEST_ADDOPTS", "PYTEST_PLUGINS")


def plugins_for(texts: Sequence[str]) -> frozenset[str]:
    """The names of pytest's optional plugins that these modules may need."""
    return frozenset(name for name, words in _ON_DEMAND.items() if any(w in text for w in words for text in texts))


class _Recorder:
    """The plugin that takes down each exception of each report, subtests included."""

    def __init__(self) -> None:
        self.errors: list[BaseException] = []

    def pytest_runtest_makereport(self, item: pytest.Item, call: Any) -> pytest.TestReport:
        if call.excinfo:
            self.errors.append(call.excinfo.value)
        outcome: Any = "failed" if call.excinfo else "passed"
        return pytest.TestReport(item.nodeid, ("", None, ""), {}, outcome, None, call.when)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if isinstance(report, pytest.SubtestReport) and not report.passed:
            self.errors[-1].__dict__["in_subtest"] = True


class WarmSession:
    """A pytest session that can run one module after another, and formats no reports.

    It loads no configuration, plugin or conftest.py but those that it is given.
    """

    def __init__(self, root: Path, plugins: frozenset[str], conftests: Sequence[ModuleType] = ()) -> None:
        unwanted = [name for name in pytest_internals.default_plugins if name not in _ALWAYS | plugins]
        arguments = [
            *("-c", os.devnull, f"--rootdir={root}", "--noconftest", "--disable-plugin-autoload"),
            *("-o", f"python_functions=test {FIGURE_PREFIX}"),
            *(each for name in unwanted for each in ("-p", f"no:{name}")),
            *(["--capture=no"] if "capture" in plugins else []),
            *(["--assert=plain"] if "assertion" in plugins else []),  # the modules come rewritten
        ]
        for name in _OUTSIDE_SETTINGS:
            os.environ.pop(name, None)
        self._recorder = _Recorder()
        ours = [fixtures, fixtures.SharedFolder(), pytest_internals.ThoroughTeardown(), self._recorder]
        self.config = pytest_internals.configure(arguments, ours, _DEFAULTS_OF_ABSENT_PLUGINS)
        self._session = pytest.Session.from_config(self.config)
        self.config.hook.pytest_sessionstart(session=self._session)
        self._has_conftest = bool(conftests)
        for number, conftest in enumerate(conftests):
            self.config.pluginmanager.register(conftest, f"course-conftest-{number}")

    def close(self) -> None:
        """End the session."""
        pytest_internals.unconfigure(self.config)

    @contextmanager
    def collected(self, path: Path, module: ModuleType) -> Iterator[list[Item]]:
        """Collect a module's items. Afterwards every fixture is torn down, and the module's own are forgotten."""
        node = pytest_internals.ImportedModule.from_parent(self._session, path=path, nodeid=path.name)
        node.stash[pytest_internals.IMPORTED] = module
        try:
            items = list(_items_under(node))
            if self._has_conftest:
                self.config.hook.pytest_collection_modifyitems(session=self._session, config=self.config, items=items)
            elif any(hasattr(item, "callspec") for item in items):
                items = pytest_internals.reorder_items(items)
            yield [_as_item(item) for item in items]
        finally:
            pytest_internals.forget_module_fixtures(self._session)
            self.skip(None)

    def run(self, item: Item, following: Item | None) -> list[BaseException]:
        """Run one item, and return what its set-up, call, subtests and teardown raised."""
        if item.function is not item.node.obj:
            item.node.obj = item.function
        self._recorder.errors = []
        protocol: Callable[..., object] = self.config.hook.pytest_runtest_protocol
        if len(self.config.hook.pytest_runtest_protocol.get_hookimpls()) == 1:
            protocol = lambda item, nextitem: pytest_internals.runtestprotocol(item, False, nextitem)  # noqa: E731
        protocol(item=item.node, nextitem=following and following.node)
        return self._recorder.errors

    def skip(self, following: Item | None) -> None:
        """Leave an item out. Errors of this teardown are ignored, since its case earns nothing anyway."""
        pytest_internals.tear_down(self._session, following.node if following else None)


def _items_under(collector: pytest.Collector) -> Iterator[pytest.Item]:
    for node in collector.collect():
        if isinstance(node, pytest.Collector):
            yield from _items_under(node)
        else:
            yield node


def _as_item(node: Any) -> Item:
    label = node.name.partition("[")[2].removesuffix("]")
    return Item(check_name(node), node.path, node.obj, list(node.iter_markers()), lambda: label, node)


def check_name(item: pytest.Item) -> str:
    """An item's name without its parameters: `test_x` or `TestClass::test_x`."""
    classes = [node.name for node in item.listchain() if isinstance(node, pytest.Class)]
    return "::".join([*classes, getattr(item, "originalname", item.name)])
