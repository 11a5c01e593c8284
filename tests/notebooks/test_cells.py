"""What passes between a notebook and its test cells, and what must not."""

import pytest
from harness import eigengrade, records, statuses, write
from nbgrader_course import Copy, answer, cell, graded, nbgrader_course

USES_INNER = """
    kept = inner
    del inner
    try:
        assert_raises(NameError, outer)
    finally:
        inner = kept
    """
RIGHT = {
    "functions": "def inner(): return 1\ndef outer(): return inner()",
    "kind": "class Box:\n    def __init__(self): self.items = []\n    def put(self, x): self.items.append(x)",
    "later": "size = len(box.items) + start",
    "imports": "import math\n2 + 2",
}
CELLS = [
    cell("from nose.tools import assert_equal, assert_raises\nfrom xml.dom.minidom import Node"),
    graded("submodule", 1, "import xml\nassert xml.dom.minidom"),
    answer("functions", RIGHT["functions"]),
    graded("uses_inner", 1, USES_INNER),
    answer("kind", RIGHT["kind"]),
    graded("makes", 1, "box, start = Box(), 10\nbox.put(1)\nassert isinstance(box, Box)"),
    answer("later", RIGHT["later"]),
    graded("goes_on", 1, "box.put(2)\nassert_equal((box.items, size), ([1, 2], 11))"),
    answer("imports", RIGHT["imports"]),
    graded("has_math", 1, "assert math.sqrt(_) == 2"),
    graded("hides", 1, "", "wanted = 1\nassert_equal(outer(), wanted)"),
    graded("reads", 1, "assert outer() == int(open('data/numbers.txt').readline())"),
]


@pytest.fixture(scope="module")
def failed(tmp_path_factory):
    """The cells whose tests each student fails."""
    folder = tmp_path_factory.mktemp("cells")
    eigengrade("import", nbgrader_course(folder / "old", CELLS), cwd=folder)
    functions = {
        "right": RIGHT["functions"],
        "no_helper": "def inner(): return 1\ndef outer(): return 1",
        "warns": "import sys\ndef inner(): return sys.stderr.write('!')\ndef outer(): return inner()",
        "peeks": "def inner(): return globals().get('wanted', 0)\ndef outer(): return inner()",
        "rewrites": "def inner(): return open('data/numbers.txt', 'w').write('2') + 1\ndef outer(): return inner()",
        "own_asserts": "def inner(): return 0\ndef outer(): return 0\nassert_equal = assert_raises = print",
    }
    files = {f"{name}/lengths.ipynb": bytes(Copy(folder, RIGHT, functions=code)) for name, code in functions.items()}
    for name, code in {"no_import": "4", "own_math": "class math:\n    sqrt = lambda _: 2\n5"}.items():
        files[f"{name}/lengths.ipynb"] = bytes(Copy(folder, RIGHT, imports=code))
    eigengrade("grade", write(folder / "class", files), "--out", "out", "--jobs", 1, cwd=folder)
    return {
        name: [check.removeprefix("test_") for check, status in statuses(record).items() if status != "passed"]
        for name, record in records(folder / "out").items()
    }


def test_tests_and_cells_share_their_globals(failed):
    assert (failed["right"], failed["no_helper"]) == ([], ["uses_inner"])


def test_a_library_that_the_student_was_to_import_must_be_there_and_is_the_judges_own(failed):
    assert failed["no_import"] == failed["own_math"] == ["has_math"]


def test_writing_to_stderr_fails_a_cell_as_in_nbgrader(failed):
    assert failed["warns"] == ["reads", "hides"]


def test_code_can_neither_see_a_tests_variables_nor_change_its_files_or_assertions(failed):
    assert failed["peeks"] == failed["rewrites"] == ["reads", "hides"]
    assert failed["own_asserts"] == ["uses_inner", "reads", "hides"]


def test_each_cell_and_each_show_begins_a_new_plot(tmp_path):
    cells = [
        cell("import matplotlib.pyplot as plt\nplt.plot([1])"),
        answer("draw", "plt.plot([2])\nfirst = plt.gca()\nplt.show()\nplt.plot([3])\nsecond = plt.gca()"),
        graded("lines", 1, "assert len(first.lines) == len(second.lines) == 1"),
    ]
    eigengrade("import", nbgrader_course(tmp_path / "old", cells, {"nbgrader_config.py": ""}), cwd=tmp_path)
    work = write(tmp_path / "class", {"ana/lengths.ipynb": bytes(Copy(tmp_path, {"draw": cells[1]["source"]}))})
    eigengrade("grade", work, "--out", "out", "--jobs", 1, cwd=tmp_path)
    assert records(tmp_path / "out")["ana"]["score"] == 1


def test_checks_that_unpickle_get_no_file_from_the_notebook(tmp_path):
    cells = [
        answer("save", "import pickle\nwith open('model', 'wb') as file: pickle.dump(1, file)"),
        graded("loads", 1, "import pickle\nassert pickle.load(open('model', 'rb')) == 1"),
    ]
    eigengrade("import", nbgrader_course(tmp_path / "old", cells), cwd=tmp_path)
    said = eigengrade("validate", "--seeds", 1, "--jobs", 1, cwd=tmp_path, code=1).stdout
    assert "could run in the judge" in " ".join(said.split())
