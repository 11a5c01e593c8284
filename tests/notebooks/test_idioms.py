"""Test cells that ask about identity, classes, random numbers, source and captured output."""

import pytest
from harness import eigengrade, records, statuses, write
from nbgrader_course import Copy, answer, cell, graded, nbgrader_course

RIGHT = {
    "tables": "table = pd.DataFrame({'a': [1, 5]})\nsame, other = table, table.copy()",
    "changes": "def widen(): table['b'] = 0",
    "groups": "bins = pd.cut(given.a, 2).value_counts()\nmonths = pd.Series([pd.Period('2020-02')])",
    "objects": "from argparse import Namespace\noptions = Namespace()\ngrouped = table.groupby('a')",
    "draws": "def draw():\n    return np.random.rand()",
    "idle": "def spy(): return -1",
    "says": "def say():\n    print('hi')",
    "lists": "keys, labels = [1], np.array(table.columns)",
    "recurses": "def depth(n): return n and 1 + depth(n - 1)",
}
WRONG = {
    "tables": "table = pd.DataFrame({'a': [1, 5]})\nsame = other = table",
    "changes": "def widen(): table.assign(b=0)",
    "groups": "bins = pd.cut(given.a, 3).value_counts()\nmonths = None",
    "objects": "from argparse import Namespace\nclass Mine(Namespace): pass\noptions = Mine()\ngrouped = Mine()",
    "draws": "def draw():\n    np.random.seed(2)\n    return np.random.rand()",
    "idle": "def spy(): return -1 if np.random.rand() == np.random.RandomState(5).rand(2)[1] else 0",
    "says": "def say():\n    for word in ['ho']: print(word)",
    "lists": "keys, labels = {1: 2}.keys(), table.columns",
    "recurses": "def depth(n): return n",
}
COUNTS_CALLS = """
    calls, original = 0, depth
    def depth(n):
        global calls
        calls += 1
        return original(n)
    assert depth(2) == 2 and calls == 3
    """
CELLS = [
    cell("import inspect, random\nimport numpy as np, pandas as pd", "imports", locked=True),
    *(answer(name, RIGHT[name]) for name in ("tables", "changes")),
    graded("identity", 1, "assert same is table and other is not table"),
    graded("changed", 1, "given = table[['a']]\nwiden()\nassert 'b' in table"),
    *(answer(name, RIGHT[name]) for name in ("groups", "objects", "draws", "idle", "says", "lists", "recurses")),
    graded("list", 1, "assert keys == [1]"),
    graded("array", 1, "assert isinstance(labels, np.ndarray)"),
    graded("counts", 1, COUNTS_CALLS),
    graded("intervals", 1, "assert bins.index[1] == pd.Interval(3, 5) and months.dt.month[0] == 2"),
    graded("exact_class", 1, "assert type(options) is Namespace and isinstance(Namespace, type) and type(int) is type"),
    graded("any_library", 1, "assert isinstance(grouped, pd.api.typing.DataFrameGroupBy)"),
    cell("np.random.seed(1)\nrandom.seed(2)", "seeds", locked=True),
    graded("seeded", 1, "assert random.random() == random.Random(2).random() and len(table)"),
    graded("in_turn", 1, "assert [np.random.rand(), draw(), np.random.rand()] == [*np.random.RandomState(1).rand(3)]"),
    graded("not_chosen", 1, "draw()\nassert np.random.rand() != np.random.RandomState(2).rand(2)[1]"),
    cell("%%capture shown\nsay()\nprint('''a\nb''')", "captures", locked=True),
    graded("captured", 1, r"assert shown.stdout == 'hi\na\nb\n'"),
    graded("source", 1, "assert 'for' not in inspect.getsource(say)"),
    graded("kept_secret", 1, "", "np.random.seed(5)\nnp.random.rand()\nassert spy() == -1"),
]


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("idioms")
    eigengrade("import", nbgrader_course(folder / "old", CELLS, {"nbgrader_config.py": ""}), cwd=folder)
    return folder


def test_they_mean_the_same_in_one_process(course):
    assert "1 of 1 exercises are sound" in eigengrade("validate", "--seeds", 1, "--jobs", 1, cwd=course).stdout


def test_each_fails_wrong_work_and_it_can_neither_choose_nor_learn_a_tests_numbers(course):
    work = write(course / "class", {"ana/lengths.ipynb": bytes(Copy(course, WRONG))})
    eigengrade("grade", work, "--out", "out", "--jobs", 1, cwd=course)
    found = statuses(records(course / "out")["ana"])
    assert len(found) == 14
    assert [check for check, status in found.items() if status == "passed"] == ["test_seeded", "test_not_chosen"]
