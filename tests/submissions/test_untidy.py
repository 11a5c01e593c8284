"""Untidy hand-ins through `grade`: each gets its right mark or none, and a tidy one is never held."""

import csv
import json

import pytest
from harness import DIVIDES_BY_N, REPOSITORY, RIGHT, STUB, eigengrade, records, small_course, statuses, write

HELD = ""
CENTRE, VARIANCES = RIGHT.split("\n\n\ndef variances")
VARIANCES = f"def variances{VARIANCES}"
RIGHT_TOO = RIGHT.replace("np.mean(X, axis=0)", "X.mean(axis=0)")
WRONG_CENTRE = RIGHT.replace("X - np.mean(X, axis=0)", "X")
WITH_A_CONSTANT = RIGHT.replace("- 1)", "- LOST)")
USES_TOOLS = "from tools import centre, variances\n"
MORE_EXERCISES = {
    "exercises/course.yaml": """
        title: Small course
        key: small
        seed: 918273645546372819
        assignments:
          examA: {exercises: [spread, sums]}
          examB: {exercises: [double, sums]}
        """,
    "exercises/double/exercise.yaml": "title: Double",
    "exercises/double/double.py": "def double(x):\n    raise NotImplementedError\n",
    "exercises/double/test_public.py": "from double import double\ndef test_double():\n    assert double(2) == 4\n",
    "solutions/double/double.py": "def double(x):\n    return 2 * x\n",
    "exercises/sums/exercise.yaml": "title: Sums",
    "exercises/sums/sums.yaml": "student:\neasy:\n  two:\n  four:\nhard:\n  two:\n",
    "exercises/sums/test_public.py": """
        import pytest

        @pytest.mark.parametrize("keys, value", [("easy two", "2"), ("easy four", "4"), ("hard two", "22")])
        @pytest.mark.points(3)
        def test_sums(answers, keys, value):
            assert answers.get(*keys.split()) == value
        """,
    "solutions/sums/sums.yaml": "easy:\n  two: 2\n  four: 4\nhard:\n  two: 22\n",
}
DOUBLE, SUMS = MORE_EXERCISES["solutions/double/double.py"], MORE_EXERCISES["solutions/sums/sums.yaml"]


@pytest.fixture
def grade(tmp_path):
    """Grade a class of {path: content}, and return the marks as they are exported."""
    course, out = small_course(tmp_path / "course", MORE_EXERCISES), tmp_path / "out"

    def grade(files, *options):
        options = options or ("--exercise", "spread")
        eigengrade("grade", write(tmp_path / "class", files), "--course", course, "--out", out, "--jobs", 1, *options)
        with (out / "grades.csv").open(encoding="utf-8-sig", newline="") as table:
            return {row["id"]: row["score"] for row in csv.DictReader(table)}

    return grade


def assert_marks(grade, cases, *options):
    """Each case is a student's folder: {student: (mark, {path: content})}."""
    files = {f"{student}/{path}": data for student, (_, own) in cases.items() for path, data in own.items()}
    assert grade(files, *options) == {student: mark for student, (mark, _) in cases.items()}


def test_two_files_that_could_be_the_answer(grade, tmp_path, notebook, zipped):
    four = {f"spread_v{number}.py": f"{RIGHT}version = {number}" for number in range(4)}
    cases = {
        "numbered": (HELD, {"spread.py": DIVIDES_BY_N, "spread (1).py": RIGHT}),
        "renamed": (HELD, {"spread.py": DIVIDES_BY_N, "spread_revised.py": RIGHT}),
        "nested": (HELD, {"spread.py": DIVIDES_BY_N, "resubmission/spread.py": RIGHT}),
        "worsened": (HELD, {"spread.py": RIGHT, "spread (1).py": DIVIDES_BY_N}),
        "zipped": (HELD, {"spread.py": DIVIDES_BY_N, "again.zip": zipped({"spread.py": RIGHT})}),
        "exported": (HELD, {"spread.py": DIVIDES_BY_N, "spread.ipynb": notebook(RIGHT)}),
        "constant": (HELD, {"a.py": f"LOST = 0{WITH_A_CONSTANT}", "b.py": f"LOST = 1{WITH_A_CONSTANT}"}),
        "helper": (HELD, {"spread.py": USES_TOOLS, "tools.py": DIVIDES_BY_N, "tools (1).py": RIGHT}),
        "of_three": (HELD, {"spread.py": RIGHT, "spread (1).py": RIGHT_TOO, "spread (2).py": DIVIDES_BY_N}),
        "of_four": (HELD, four),
        "three_equal": ("4", dict(list(four.items())[:3])),
        "both_right": ("4", {"spread.py": RIGHT, "spread (1).py": RIGHT_TOO}),
        "both_wrong": ("2", {"a.py": DIVIDES_BY_N, "b.py": f"{DIVIDES_BY_N}x = 1"}),
        "copies": ("4", {f"spread ({number}).py": f"# {number}{RIGHT}" for number in range(6)}),
        "stub": ("4", {"spread.py": f"import math{STUB}", "spread (1).py": RIGHT}),
        "named": ("2", {"spread.py": DIVIDES_BY_N, "spread_old.py": RIGHT}),
        "pasted": ("4", {"spread.py": RIGHT, "double.py": DOUBLE + DIVIDES_BY_N}),
        "in_parts": (HELD, {"q1.py": CENTRE, "q2.py": VARIANCES}),
        "half_way": ("4", {"spread.py": CENTRE, "spread (1).py": RIGHT}),
        "half_but_better": (HELD, {"spread.py": WRONG_CENTRE, "spread (1).py": CENTRE}),
        "two_modules": ("4", {"hw.py": f"from steps import centre\n{VARIANCES}", "steps.py": CENTRE}),
        "cell_rewritten": ("4", {"hw.ipynb": notebook(*(f"%%file spread.py{each}" for each in (DIVIDES_BY_N, RIGHT)))}),
        "cell_left": ("4", {"spread.py": RIGHT, "hw.ipynb": notebook(f"%%writefile spread.py{DIVIDES_BY_N}")}),
        "cell_not_run": (HELD, {"spread.py": DIVIDES_BY_N, "hw.ipynb": notebook(f"%%writefile spread.py{RIGHT}")}),
    }
    assert_marks(grade, cases)
    reasons = {student: record["held"] for student, record in records(tmp_path / "out").items()}
    assert reasons["of_three"].startswith("spread.py and spread (2).py could each be the answer")
    assert reasons["helper"].startswith("tools.py and tools (1).py could each be the answer")
    assert "is split: q1.py lacks variances, which q2.py has" in reasons["in_parts"]
    assert all(name in reasons["of_four"] for name in four)
    assert all(reason.endswith("or set an override.") for reason in reasons.values() if reason)


def test_a_changed_rival_is_changed_work(grade, tmp_path):
    assert grade({"ana/spread.py": RIGHT, "ana/spread (1).py": RIGHT_TOO, "bob/spread.py": RIGHT})["ana"] == "4"
    before = records(tmp_path / "out")["ana"]["exercises"][0]["work_digest"]
    assert grade({"ana/spread (1).py": DIVIDES_BY_N})["ana"] == HELD
    assert records(tmp_path / "out")["ana"]["exercises"][0]["work_digest"] != before
    (tmp_path / "class/ana/spread.py").rename(tmp_path / "class/ana/spread_old.py")
    assert grade({})["ana"] == "2"


def test_only_a_later_upload_of_the_same_name_replaces_a_file(grade):
    uploads = {
        "again_41_9001_spread.py": RIGHT,
        "again_41_9007_spread-1.py": DIVIDES_BY_N,
        "together_42_9002_spread (1).py": RIGHT,
        "together_42_9003_spread.py": DIVIDES_BY_N,
        "unlike_43_9004_hw.py": RIGHT,
        "unlike_43_9005_spread.py": DIVIDES_BY_N,
    }
    assert grade(uploads) == {"again-41": "2", "together-42": HELD, "unlike-43": HELD}


def test_answers_are_counted_as_they_are_marked(grade):
    equals, begun = SUMS.replace(": ", " = "), "student: Ana\neasy:\n  two: 2\n  four:\n"
    as_json = json.dumps({"easy": {"two": 2, "four": 4}, "hard": {"two": 22}}, indent=2)
    cases = {
        "equals": ("3", {"sums.yaml": begun, "sums (1).yaml": equals}),
        "unnamed": ("3", {"sums.yaml": "student: Ana\n", "answers.txt": equals}),
        "unindented": ("3", {"sums.yaml": begun, "mine.yaml": SUMS.replace("  ", "")}),
        "next_line": ("3", {"sums.yaml": begun, "mine.yaml": SUMS.replace(": ", ":\n    ")}),
        "bare_headings": ("3", {"sums.yaml": begun, "sums (1).yaml": equals.replace(":", "")}),
        "on_one_line": ("3", {"sums.yaml": begun, "sums (1).yaml": "easy: {two: 2, four: 4}\nhard: {two: 22}\n"}),
        "as_json": ("3", {"sums.yaml": begun, "answers.txt": as_json}),
        "corrected": (HELD, {"sums.yaml": SUMS.replace("22", "21"), "sums (1).yaml": equals}),
    }
    assert_marks(grade, cases, "--exercise", "sums")


def test_a_file_that_did_not_arrive_is_no_zero(grade, zipped):
    cases = {
        "icloud": (HELD, {".spread.py.icloud": b"bplist00"}),
        "icloud_zipped": (HELD, {"hw.zip": zipped({"spread.py": STUB, "hw/.mine.ipynb.icloud": "bplist00"})}),
        "icloud_newer": (HELD, {"spread.py": DIVIDES_BY_N, ".spread (1).py.icloud": b"bplist00"}),
        "icloud_downloaded": ("4", {"spread.py": RIGHT, ".spread.py.icloud": b"bplist00"}),
        "icloud_photo": ("4", {"spread.py": RIGHT, ".cat.jpg.icloud": b"bplist00"}),
        "no_bytes": (HELD, {"spread.py": b""}),
        "pointer": (HELD, {"spread.py": "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12\n"}),
        "editor": (HELD, {"spread.py~": RIGHT, "README.md": "Hello", "eigengrade.py": "x"}),
        "editor_too": ("0", {"spread.py~": STUB, "spread.py": STUB}),
        "checkpoint": (HELD, {".ipynb_checkpoints/hw-checkpoint.py": RIGHT}),
        "only_saved": (HELD, {".ipynb_checkpoints/spread-checkpoint.py": RIGHT, "eigengrade.py": "x"}),
        "address": (HELD, {"spread.py": "https://example.org/ana/hw\n"}),
        "empty_zip": (HELD, {"hw.zip": zipped({})}),
        "untouched": ("0", {"spread.py": STUB, ".DS_Store": "x"}),
    }
    files = {f"{student}/{path}": data for student, (_, own) in cases.items() for path, data in own.items()}
    marks = grade(files | {".whole.zip.icloud": b"bplist00"})
    assert marks == {student: mark for student, (mark, _) in cases.items()} | {"whole": HELD}


def test_lost_points_are_held_beside_what_may_be_a_better_version(grade, notebook, zipped):
    needs_tools = f"from tools import LOST{WITH_A_CONSTANT}"
    cut_short = notebook(RIGHT)[:-30]
    beside_a_slip = {
        "damaged": (HELD, {"Untitled.ipynb": cut_short}),
        "suffixed": (HELD, {"spread.py.new": RIGHT}),
        "downloaded": (HELD, {"hw.zip (1)": zipped({"spread.py": RIGHT})}),
        "markdown": (HELD, {"notes.md": f"```python{RIGHT}```"}),
        "word": (HELD, {"spread_corrected.docx": "PK"}),
        "phrase": (HELD, {"spread_old_bug_removed.py": RIGHT}),
        "relabelled": (HELD, {"final/spread_draft.py": RIGHT}),
        "damaged_and_old": ("2", {"old.ipynb": cut_short}),
        "merged": ("2", {"spread.py.orig": RIGHT}),
        "quoted": ("2", {"notes.md": f"My code:\n```python{DIVIDES_BY_N}```"}),
        "printed": ("2", dict.fromkeys(["spread.pdf", "spread.ipynb.html", "spread.png", "spread.docx"], "%PDF")),
        "tested": ("2", {"test_spread.py": "from spread import *\nassert centre", "data.txt": b"1 " * 600_000}),
    }
    cases = {name: (mark, {"spread.py": DIVIDES_BY_N} | files) for name, (mark, files) in beside_a_slip.items()}
    cases |= {
        "nothing_lost": ("4", {"spread.py": RIGHT, "Untitled.ipynb": cut_short}),
        "helper_signed": (HELD, {"spread.py": needs_tools, "AnaPop_tools.py": "LOST = 1"}),
        "helper_in_icloud": (HELD, {"spread.py": needs_tools, ".tools.py.icloud": "bplist00"}),
        "helper_mended": (HELD, {"spread.py": needs_tools, "tools.py": "LOST = 0", "fixed/tools.py": "LOST = 1"}),
        "helper_has_it": (
            HELD,
            {"spread.py": f"import my\n{VARIANCES.replace('centre', 'my.centre')}", "my.py": CENTRE},
        ),
    }
    assert_marks(grade, cases)


def test_work_on_another_assignment_is_no_zero(grade):
    def origin(assignment, *exercises):
        return {"eigengrade.json": json.dumps({"course": "small", "assignment": assignment, "exercises": exercises})}

    exam_b = {"double.py": DOUBLE, "sums.yaml": SUMS}
    cases = {
        "right_exam": ("7", origin("examA", "spread", "sums") | {"spread.py": RIGHT, "sums.yaml": SUMS}),
        "other_exam": (HELD, origin("examB", "double", "sums") | exam_b),
        "other_files": (HELD, exam_b),
        "other_file": (HELD, {"double.py": DOUBLE}),
        "left_undone": ("3", origin("", "spread", "double", "sums") | exam_b),
        "did_more": ("4", {"spread.py": RIGHT, "double.py": DOUBLE}),
        "did_less": ("3", {"sums.yaml": SUMS}),
    }
    assert_marks(grade, cases, "--assignment", "examA")


def test_students_are_neither_merged_nor_split(grade):
    files = {
        "late/Marco Del Vecchio/spread.py": RIGHT,
        "late/Eva Rus/spread.py": DIVIDES_BY_N,
        "late/dan_spread.py": DIVIDES_BY_N,
        "late/cy/spread.py": RIGHT,
        "cy/spread.py": DIVIDES_BY_N,
        "ana_spread.py": DIVIDES_BY_N,
        "ana_spread (1).py": RIGHT,
        "bob_spread.py": STUB,
        "bob_spread (1).py": RIGHT,
        "monday/Vecchio/spread.py": RIGHT,
        "monday/Rus/spread.py": RIGHT,
        "tuesday/ion.py": RIGHT,
        "tuesday/mara_spread.py": RIGHT_TOO,
        "Fay/spread.py": RIGHT,
        "Fay/spread_fast.py": RIGHT_TOO,
        "Fay/spread_slow.py": f"{RIGHT}x = 1",
    }
    assert grade(files) == {
        "Marco Del Vecchio": "4",
        "Eva Rus": "2",
        "dan": "2",
        "bob": "4",
        "Fay": "4",
        **dict.fromkeys(["cy", "ana", "monday", "tuesday"], HELD),
    }


def test_an_entry_that_adds_a_remark_to_a_name_is_that_students(grade):
    files = {
        "Pablo García/spread.py": DIVIDES_BY_N,
        "Pablo Garcia (corrected)/spread.py": RIGHT,
        "Hannah Müller/double.py": DOUBLE,
        "Hannah Müller - forgot this one/spread.py": RIGHT,
        "Stefan Pop/double.py": DOUBLE,
        "Stefan Pop resend/spread.py": RIGHT,
        "ana/double.py": DOUBLE,
        "ana 2/spread.py": RIGHT,
        "bo/double.py": DOUBLE,
        "bo_spread/spread.py": RIGHT,
    }
    namesakes = ["Maria Garcia", "Maria Garcia Lopez", "Wei Li", "Wei Li (20417)", "Group 1", "Group 2", "ana_maria"]
    files |= {f"{name}/spread.py": DIVIDES_BY_N for name in namesakes}
    joined = {"Pablo García": HELD, "Hannah Müller": "5", "Stefan Pop": "5", "ana": "5", "bo": "5"}
    assert grade(files, "--exercise", "spread", "--exercise", "double") == joined | dict.fromkeys(namesakes, "2")


def test_titles_between_the_proofs_of_one_file_cost_nothing(tmp_path):
    names = ["matrix_powers", "variance_reconstruction"]
    first, second = ((REPOSITORY / "solutions" / name / f"{name}.proof").read_text("utf-8") for name in names)
    titles = ["Exercise 3", "=== variance_reconstruction.proof ===", "-----------\nProblem 3: most variance"]
    files = {f"s{number}/proofs.txt": f"{first}\n{title}\n{second}" for number, title in enumerate(titles)}
    options = [f"--exercise={name}" for name in names]
    eigengrade("grade", write(tmp_path / "class", files), "--out", tmp_path / "out", *options, cwd=REPOSITORY)
    found = [statuses(record) for record in records(tmp_path / "out").values()]
    assert [{status for name, status in each.items() if name.startswith("proof_")} for each in found] == [
        {"passed"}
    ] * 3
