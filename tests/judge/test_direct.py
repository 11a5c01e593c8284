"""The direct runner collects what pytest would, or leaves the module to pytest."""

from contextlib import closing
from pathlib import Path
from types import ModuleType

import pytest

from grader.judge.runners.direct import direct_items
from grader.judge.runners.session import WarmSession

pytestmark = pytest.mark.filterwarnings("ignore::pytest.PytestUnknownMarkWarning")  # a judge's session knows ours

PATH = Path("/course/test_hidden.py")
PLAIN = """
test_data = [1, 2]
def helper(): pass
def test_none(): pass
def figure_picture(rng): pass

@pytest.mark.parametrize("a", [1, (2, 3), [4], "x", None])
@pytest.mark.parametrize("b, c", [(1.5, "y"), pytest.param(2, 3, id="named")])
@pytest.mark.parametrize(["d"], [(1,), (1,)])
def test_stacked(a, rng, b, c, d): pass

@pytest.mark.parametrize("n", range(2), ids=["first", "second"])
def test_ids(n): pass
"""
NEEDS_PYTEST = [
    "@pytest.fixture(autouse=True)\ndef always(): pass",
    "class TestGroup:\n    def test_a(self): pass",
    "import unittest\nclass Group(unittest.TestCase): pass",
    "def setup_function(): pass",
    "def pytest_generate_tests(metafunc): pass",
    "pytestmark = pytest.mark.skip",
    "pytestmark = [pytest.mark.points(2), pytest.mark.parametrize('n', [1])]",
    "def test_a(tmp_path): pass",
    "def test_a(): yield",
    "async def test_a(): pass",
    "def test_a(rng=None): pass",
    "@pytest.mark.skip\ndef test_a(): pass",
    "@pytest.mark.parametrize('n', [])\ndef test_a(n): pass",
    "@pytest.mark.parametrize('n', [1])\ndef test_a(): pass",
    "@pytest.mark.parametrize('n', [1], indirect=True)\ndef test_a(n): pass",
    "@pytest.mark.parametrize('n', [pytest.param(1, marks=pytest.mark.xfail)])\ndef test_a(n): pass",
    "from unittest import mock\n@mock.patch('os.getcwd')\ndef test_a(getcwd): pass",
    "def check(): pass\ncheck.__test__ = True",
]


def module_of(source):
    module = ModuleType("test_hidden")
    exec(f"import pytest\n{source}", vars(module))
    return module


def test_cases_order_and_labels_are_pytests(tmp_path):
    module = module_of(PLAIN)
    with closing(WarmSession(tmp_path, frozenset())) as session, session.collected(PATH, module) as items:
        theirs = [(item.name, item.label(), getattr(getattr(item.node, "callspec", 0), "params", {})) for item in items]
    assert len(theirs) == 24
    assert [(item.name, item.label(), item.node[0]) for item in direct_items(PATH, module)] == theirs


@pytest.mark.parametrize("marks", ["pytest.mark.points(2)", "[pytest.mark.needs('test_x'), pytest.mark.points(2)]"])
def test_a_modules_marks_come_after_a_tests_own(tmp_path, marks):
    module = module_of(f"pytestmark = {marks}\ndef test_a(): pass\n@pytest.mark.points(3)\ndef test_b(): pass")
    with closing(WarmSession(tmp_path, frozenset())) as session, session.collected(PATH, module) as items:
        theirs = [item.marks for item in items]
    assert [item.marks for item in direct_items(PATH, module)] == theirs
    assert [mark.args for mark in theirs[1] if mark.name == "points"] == [(3,), (2,)]


@pytest.mark.parametrize("source", NEEDS_PYTEST)
def test_anything_unusual_is_left_to_pytest(source):
    assert direct_items(PATH, module_of(f"{PLAIN}\n{source}")) is None
