"""The command's output, and its refusals to mark the wrong thing."""

import json
import os
import shutil

import pytest
from harness import RIGHT, STUB, records

SECOND_EXERCISE = {
    "course/exercises/double/exercise.yaml": "title: Double\n",
    "course/exercises/double/double.py": "def double(x):\n    raise NotImplementedError\n",
    "course/exercises/double/test_hidden.py": "from double import double\ndef test_it():\n    assert double(3) == 6\n",
    "course/solutions/double/double.py": "def double(x):\n    return 2 * x\n",
    "course/exercises/course.yaml": """
        title: Small course
        seed: 918273645546372819
        assignments:
          week3: {exercises: {spread: 10}}
          week4: {exercises: [double]}
        """,
}


def manifest(desk, **fields):
    key = json.loads((desk.out / ".eigengrade-output/last-run.json").read_bytes())["course_key"]
    return json.dumps({"course": key} | fields)


def test_the_output_follows_the_contract(first_run):
    pages = {f"{folder}/{name}.html" for folder in ("results", "feedback") for name in ("ana", "bo", "cy")}
    data = {f"results/{name}.json" for name in ("ana", "bo", "cy")}
    files = first_run.files()
    assert files.keys() == {"index.html", "grades.csv"} | pages | data
    assert files["grades.csv"].decode().split() == [
        "id,name,score,max_score,spread",
        "ana,ana,4,4,4",
        "bo,bo,2,4,2",
        "cy,cy,0,4,0",
    ]
    bo = records(first_run.out)["bo"]
    assert (bo["format"], bo["score"], bo["exercises"][0]["mistakes"][0]["id"]) == (1, 2, "divides_by_n")


def test_untouched_exercises_stop_the_run_and_an_assignment_rescales(desk):
    desk.write(SECOND_EXERCISE)
    said = desk.grade(out="new", code=2)
    assert "Nobody has touched double" in said
    assert [option for option in ("week3", "week4", "--exercise spread", "--all") if option not in said] == ["week4"]
    assert not (desk.folder / "new").exists()

    assert "bo: 2/4 → 5/10 (spread: the assignment's points changed)" in desk.grade("--assignment", "week3")
    assert [check["max_score"] for check in records(desk.out)["bo"]["exercises"][0]["checks"]] == [2.5, 2.5, 5]
    assert "the assignment week3 (spread), as in the last run" in desk.grade()
    assert "marks for --assignment week3" in desk.grade("--assignment", "week4", code=2)
    assert desk.scores() == {"ana": "10", "bo": "5", "cy": "0"}


def test_the_works_own_origin_chooses_the_assignment(desk):
    files = {f"class/{name}/eigengrade.json": manifest(desk, assignment="week3") for name in ("ana", "bo")}
    desk.write(SECOND_EXERCISE | files)
    (desk.out / ".eigengrade-output/last-run.json").unlink()
    assert "the assignment week3 (spread), as the work's own eigengrade.json says" in desk.grade()
    assert desk.scores()["bo"] == "5"


def test_one_students_origin_cannot_narrow_what_the_class_is_marked_on(desk):
    desk.write(SECOND_EXERCISE)
    desk.write({"class/cy/eigengrade.json": manifest(desk, exercises=["double"])})
    assert "Nobody has touched double" in desk.grade(out="new", code=2)


def test_work_from_another_course_stops_the_run_and_a_stray_one_is_held(desk):
    desk.write({"class/bo/eigengrade.json": '{"course": "other", "title": "Topology"}'})
    said = desk.grade(code=2)
    assert "came from another course" in said and "Topology" in said
    desk.write({f"class/{name}/eigengrade.json": manifest(desk) for name in ("ana", "cy")})
    desk.grade()
    assert desk.scores() == {"ana": "4", "bo": "", "cy": "0"}


@pytest.mark.parametrize(
    ("out", "reason"),
    [
        ("class/out", "lies inside the work"),
        ("course/exercises/out", "lies inside the course"),
        ("thesis", "holds files that Eigengrade didn't write"),
        ("thesis/index.html", "is a file"),
    ],
)
def test_the_output_goes_only_where_it_harms_nothing(desk, out, reason):
    desk.write({"thesis/index.html": "mine"})
    before = sorted(desk.folder.rglob("*"))
    assert reason in desk.grade(out=out, code=2)
    assert sorted(desk.folder.rglob("*")) == before
    assert (desk.folder / "thesis/index.html").read_text() == "mine"


def test_doubt_is_blank_and_names_stay_text(desk):
    desk.write({"class/di.zip": b"PK\x03\x04 cut short", "class/=1+1/spread.py": RIGHT})
    desk.grade()
    rows = {row["id"]: list(row.values()) for row in desk.rows()}
    assert rows["di"] == ["di", "di", "", "4", ""]
    assert rows["'=1+1"] == ["'=1+1", "'=1+1", "4", "4", "4"]


def test_reveal_opens_the_feedback_until_the_next_run(desk):
    desk.write({"class/cy/spread.py": (desk.folder / "class/bo/spread.py").read_text()})
    hidden = next(c for c in records(desk.out)["bo"]["exercises"][0]["checks"] if c["id"] == "test_variances")
    secret = max(hidden["evidence"]["expected"].replace("[", " ").replace(",", " ").split(), key=len).strip("])")

    def open_for(*options):
        desk.grade(*options)
        return [name for name in ("bo", "cy") if secret in (desk.out / f"feedback/{name}.html").read_text()]

    assert open_for("--reveal") == ["bo", "cy"]
    assert open_for("--reveal", "--student", "cy") == ["cy"]
    assert open_for("--reveal", "--student", "bo") == ["bo", "cy"]  # her appeal is still open
    assert open_for() == []
    assert open_for("--reveal", "--student", "bo") == ["bo"]
    assert "Did you mean 'ana'?" in desk.grade("--reveal", "--student", "anna", code=2)


def test_a_subset_keeps_the_others_and_another_class_is_refused(desk):
    desk.grade()
    desk.write({"class/bo/spread.py": RIGHT, "other/ana/spread.py": RIGHT + "# another Ana\n"})
    assert "Kept from the last run, with the work as it was then: ana, cy." in desk.grade(path="class/bo")
    assert desk.scores() == {"ana": "4", "bo": "4", "cy": "0"}

    before = desk.files()
    assert "another class: other has no bo, cy" in desk.grade(path="other", code=2)
    desk.write({f"other/{name}/spread.py": RIGHT + "# a namesake\n" for name in ("bo", "cy")})
    assert "another class with the same ids" in desk.grade(path="other", code=2)
    assert desk.files() == before

    desk.write({"class/bo/spread.py": STUB, "class/cy/spread.py": RIGHT, "out/results/notes.txt": "mine"})
    desk.write({"class/di/spread.py": RIGHT})
    desk.grade("--student", "cy")
    assert desk.scores() == {"ana": "4", "bo": "4", "cy": "4"}

    shutil.rmtree(desk.folder / "class/bo")
    assert "bo: removed, was 4/4." in desk.grade("--replace")
    assert [name for name in desk.files() if "/bo." in name or "notes" in name] == ["results/notes.txt"]


def test_a_latecomer_is_added_from_their_own_folder(desk):
    desk.grade()
    desk.write({"class/di/spread.py": RIGHT, "class/bo/spread.py": RIGHT})
    desk.grade(path="class/di")
    assert desk.scores() == {"ana": "4", "bo": "2", "cy": "0", "di": "4"}


def test_fewer_exercises_or_another_course_never_drop_marks_silently(desk):
    desk.write(SECOND_EXERCISE)
    assert "marks for spread, which this run leaves out" in desk.grade("--exercise", "double", code=2)
    desk.write({"course/exercises/course.yaml": "title: Topology\nseed: 5\n"})
    assert "marks for another course" in desk.grade("--all", code=2)


def test_a_name_that_is_not_utf8_is_graded_or_named(desk):
    latin = os.fsdecode(b"caf\xe9")
    shutil.rmtree(desk.folder / "class")
    desk.write({f"class/{latin}/spread.py": RIGHT, f"{latin}/ana/spread.py": RIGHT})
    desk.grade(out="new")
    assert [(each["name"], each["score"]) for each in records(desk.folder / "new").values()] == [("café", 4)]
    assert "caf? is not valid UTF-8" in desk.grade(path=latin, out="other", code=2)


def test_marks_are_rounded_last_and_a_half_goes_up(desk):
    thirds = """
        import pytest, double
        @pytest.mark.parametrize("x", [1, 2, 3])
        def test_it(x):
            assert double.double(x) == 2 * x
        """
    course = "title: Small course\nseed: 1\nassignments: {week3: {exercises: {double: 15, spread: 0.25}}}"
    desk.write(SECOND_EXERCISE)
    desk.write({"course/exercises/double/test_hidden.py": thirds, "course/exercises/course.yaml": course})
    desk.write({f"class/{name}/double.py": "def double(x):\n    return 2" for name in ("bo", "cy")})
    desk.write({"sheet.csv": "Identifier,Full name,Grade,Maximum grade\nParticipant 1,bo,,15.25\n"})
    assert "5.13 / 15.25" in desk.grade("--assignment", "week3", "--roster", "sheet.csv", out="new")
    desk.out = desk.folder / "new"
    assert desk.scores() == {"ana": "0.25", "bo": "5.125", "cy": "5"}
    assert desk.rows("moodle-worksheet.csv")[0]["Grade"] == "5.13"
