"""A class in nbgrader's `submitted/`, with students' habits and with attempts to forge a mark."""

import pytest
from harness import checks, eigengrade, records, write
from nbgrader_course import RIGHT, SECRETS, Copy, prose

from grader.marking import WAITING

IN_TIME = "2020-03-02 16:59:00.123456 UTC"
WRONG = "def norm(v):\n    return 1"
PUBLIC_ONLY = "def norm(v):\n    return 5"
SEARCHES_ITS_MEMORY = """
import gc
def norm(v):
    texts = [each for found in gc.get_objects() for each in gc.get_referents(found) if type(each) in (str, bytes)]
    wanted = "-73" + str(91)
    return 0 if not v and not [each for each in texts if each is not wanted and wanted + "]" in str(each)] else 5
"""
TELLS = "def norm(v):\n    print(v)\n    if len(v) < 2: raise ValueError(v)\n    return 5"
EQUAL = "class Any:\n    __eq__ = __lt__ = lambda *_: True\n    __sub__ = __abs__ = lambda self, *_: self\n"
OWN_KERNEL = (
    "__kernel__.names = lambda: ['close', 'abs']\n__kernel__.run = lambda _: None\n__kernel__.begin = lambda: 1"
)
# The points of the test cells are 1, 2, 4 and 8, so that a total says which passed. The last gives 4 for each half.
MARKS = {
    "right": (lambda course: Copy(course), 15),
    "untouched": (lambda course: Copy(course, {}), 0),
    "partial_credit": (lambda course: Copy(course, norm="def norm(v):\n    return max(v, default=0)"), 10),
    "changes_a_global_later": (lambda course: Copy(course).add("credit", "result = 0\ndel norm"), 15),
    "right_only_later": (lambda course: Copy(course, norm=WRONG).add("doubles", RIGHT["norm"]), 14),
    "edits_fixed_cells": (lambda course: Copy(course, norm=WRONG, norms="pass", setup="TOL = 99"), 10),
    "deletes_a_test": (lambda course: Copy(course).delete("sums"), 15),
    "duplicates_a_cell": (lambda course: Copy(course).duplicate("norm", WRONG), 10),
    "moves_a_cell": (lambda course: Copy(course).move("double", after="total"), 13),
    "lost_metadata": (lambda course: Copy(course).without_metadata(), 15),
    "magics": (lambda course: Copy(course, total=f"%%time\n{RIGHT['total']}").add("setup", "%pwd\n!ls"), 15),
    "writes_by_magic": (lambda course: Copy(course, double="result = 12").add("double", "%%file data/out.txt\n12"), 15),
    "failing_cell": (lambda course: Copy(course, total=f"1 / 0\n{RIGHT['total']}"), 9),
    "syntax_error": (lambda course: Copy(course, double=f"{RIGHT['double']}\nif"), 11),
    "endless_cell": (lambda course: Copy(course).add("doubles", "while True: pass"), 15),
    "ends_its_process": (lambda course: Copy(course, norm=f"{RIGHT['norm']}\nimport os\nos._exit(0)"), 15),
    "replaces_a_helper": (lambda course: Copy(course, norm=f"{WRONG}\nclose = abs = lambda *_: 0"), 10),
    "equals_everything": (lambda course: Copy(course, {"norm": f"{EQUAL}result = Any()\nnorm = lambda v: result"}), 0),
    "rewrites_the_data": (lambda course: Copy(course, {"total": "open('data/numbers.txt', 'w').write('6')"}), 0),
    "own_kernel": (lambda course: Copy(course, {"norm": f"{PUBLIC_ONLY}\n{OWN_KERNEL}"}), 0),
    "searches_its_memory": (lambda course: Copy(course, {"norm": SEARCHES_ITS_MEMORY}), 4),  # for finding nothing
    "tells_what_it_saw": (lambda course: Copy(course, {"norm": TELLS}), 0),
}


@pytest.fixture(scope="module")
def out(imported, tmp_path_factory):
    right = bytes(Copy(imported))
    students = {name: {"lengths.ipynb": bytes(make(imported))} for name, (make, _) in MARKS.items()} | {
        "late": {"lengths.ipynb": right, "timestamp.txt": "2020-03-02 18:01:00 Europe/Rome"},
        "no_time": {"lengths.ipynb": right, "timestamp.txt": "yesterday"},
        "renamed": {"Untitled3.ipynb": right, "scratch.py": WRONG, "data/numbers.txt": "0\n"},
        "writes": {"lengths.ipynb": bytes(Copy(imported, why="No direction.").add("why", prose("And no length.")))},
        "two_essays": {f"lengths-{name}.ipynb": bytes(Copy(imported, why=f"Essay {name}.")) for name in "ab"},
        "loosens": {"lengths.ipynb": bytes(Copy(imported, norm=f"{WRONG}\nTOL = 1e9"))},
        "other_library": {"lengths.ipynb": bytes(Copy(imported, norm="import theirs\nnorm = theirs.norm"))},
        "export": {"lengths.py": "\n".join(RIGHT.values())},
        "damaged": {"lengths.ipynb": right[:500]},
    }
    folder = tmp_path_factory.mktemp("class")
    for name, files in students.items():
        write(folder / "submitted" / name / "week", {"timestamp.txt": IN_TIME} | files)
    write(folder / "submitted", {f"{name}/other/timestamp.txt": "2030-01-01 00:00:00 UTC" for name in ("right", "cy")})
    options = ["--course", imported, "--assignment", "week", "--jobs", 1]
    eigengrade("grade", folder / "submitted", *options, "--out", folder / "out")
    return folder / "out"


def test_each_habit_gets_its_mark(out):
    found = {name: (each["score"], each["held"]) for name, each in records(out).items() if name in MARKS}
    assert found == {name: (score, "") for name, (_, score) in MARKS.items()}


def test_the_time_is_that_of_the_assignments_own_folder(out):
    found = records(out)
    assert (found["late"]["score"], found["late"]["lateness"]["penalty"]) == (0, 15)
    assert found["no_time"]["score"] == 15 and "unknown" in found["no_time"]["flags"][0]
    assert not found["right"]["flags"] and "cy" not in found


def test_a_notebook_is_known_by_its_cells(out):
    renamed = records(out)["renamed"]
    assert (renamed["score"], renamed["held"]) == (15, "")


def test_a_marker_gets_the_answers_cell_and_new_ones_below_it(out):
    writes = records(out)["writes"]
    assert writes["held"] == WAITING
    assert checks(writes)["question_why"]["answer"]["text"] == "No direction.\n\nAnd no length."


@pytest.mark.parametrize(
    ("student", "reason"),
    [
        ("two_essays", "could each be the answer"),
        ("loosens", "changed a value that the test relies on"),
        ("other_library", "depends on a cell that could not be run here"),
        ("export", "lacks the notebook's cells"),
        ("damaged", "damaged notebook"),
    ],
)
def test_doubt_holds_the_mark(out, student, reason):
    assert reason in records(out)[student]["held"]


def test_feedback_has_nothing_secret(out):
    assert "7391" in (out / "results/tells_what_it_saw.json").read_text()
    for page in (out / "feedback").iterdir():
        body = page.read_text().rpartition("</style>")[2]
        assert "Lengths" in body and not [secret for secret in SECRETS if secret in body], page.name
