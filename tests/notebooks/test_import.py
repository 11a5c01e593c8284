"""`eigengrade import` turns an nbgrader course into one of ours."""

import shutil
import sqlite3
from contextlib import closing

import pytest
from harness import eigengrade, write
from nbgrader_course import CELLS, GRADEBOOK, SECRETS, answer, cell, graded, nbgrader_course, notebook, prose

from grader.authoring.nbgrader.course import convert
from grader.authoring.nbgrader.writing import write_course
from grader.course.loading import load_course
from grader.errors import UserError
from grader.submissions.roster.reading import read_roster


def test_the_imported_course_is_sound(imported):
    assert "18 points, 5 checks, 1 question," in eigengrade("validate", "--seeds", 1, "--jobs", 1, cwd=imported).stdout
    exercise = load_course(imported).exercises["lengths"]
    assert (exercise.title, exercise.files, exercise.limits.seconds) == ("Lengths", ["data/numbers.txt"], 1)
    why = exercise.questions["why"]
    assert (why.prompt, why.rubric["answer"].text) == ("Why can't zero be normalised?", "SECRET scheme")
    given = exercise.stubs()[".py"].read_text()
    assert given.index("Run all cells") < given.index("# Lengths") < given.index("YOUR CODE HERE")
    assert not [secret for secret in SECRETS if secret in given]


def test_dates_and_students_come_from_the_gradebook(tmp_path):
    with closing(sqlite3.connect(nbgrader_course(tmp_path) / "gradebook.db")) as database:
        database.executescript(f"{GRADEBOOK} INSERT INTO student VALUES ('@ana', NULL, NULL, NULL);")
    course = convert(tmp_path)
    week = course.settings["assignments"]["week"]
    assert (week["due"], week["extensions"]) == ("2021-05-06 07:08", {"bo": "2021-05-08 07:08"})
    assert course.files["roster.csv"].splitlines()[1:] == [b"ana,Ana Pop,ana@example.org", b"bo,'=Bo,", b"'@ana,,"]
    people = read_roster(write(tmp_path, course.files) / "roster.csv").people
    assert [person.id for person in people] == ["ana", "bo", "@ana"]
    assert any("given by hand" in note for note in course.notes)


def test_what_is_left_behind_is_listed(tmp_path):
    more = [cell("!wget data"), graded("auto", 1, "### AUTOTEST norm([1])"), graded("runs", 1, "assert eval(result)")]
    more += [graded("harmless", 1, "for name in ['norm']:\n    eval(name)"), cell("import not_installed_here")]
    more += [graded("views", 1, "assert result.base is None")]
    extra = {"source/week/reading.ipynb": notebook(prose("No points.")), "gradebook.db": "damaged"}
    notes = "\n".join(convert(nbgrader_course(tmp_path, CELLS + more, extra)).notes)
    for named in (
        "max_file_size",
        "gradebook.db",
        "!wget",
        "`auto`",
        "`runs`",
        "`views`",
        "reading.ipynb",
        "not_installed_here",
    ):
        assert named in notes
    assert "harmless" not in notes


def test_no_copy_of_a_notebook_is_handed_out(tmp_path):
    copies = {"old.IPYNB": notebook(cell("SECRET", "a", solution=True)), "lengths.py": answer("a", "SECRET")["source"]}
    course = convert(nbgrader_course(tmp_path, extra={f"source/week/{name}": copies[name] for name in copies}))
    for name in copies:
        assert f"exercises/lengths/{name}" not in course.files and any(name in note for note in course.notes)


@pytest.mark.parametrize(
    ("files", "noted"),
    [
        ({"source/week/a\x85.txt": "1", "source/week/caf\udce9.txt": "1", f"source/week/{'a' * 250}": "1"}, "Rename"),
        ({"source/week/exercise.yaml/a.txt": "1"}, "another use"),
        ({"nbgrader_config.py": r"c.CourseDirectory.source_directory = 'a\0'"}, "no plain value"),
        ({"nbgrader_config.py": r"c.CourseDirectory.course_id = '\ud800'"}, "no plain value"),
        *(
            ({"nbgrader_config.py": f"c.NbGrader.db_assignments = [dict(name='week', duedate='{due}')]"}, "calendar")
            for due in ("0001-01-01 00:00 +14:00", "9999-12-31 23:59 -12:00")
        ),
    ],
)
def test_what_no_course_can_hold_is_left_out(tmp_path, files, noted):
    course = convert(nbgrader_course(tmp_path / "caf\udce9", extra=files))
    write_course(course, tmp_path / "new")
    assert list(load_course(tmp_path / "new").assignments) == ["week"] and noted in "".join(course.notes)


def test_a_second_import_keeps_edits_and_the_seed(imported, tmp_path):
    course = shutil.copytree(imported, tmp_path / "course")
    old = nbgrader_course(tmp_path / "old", [*CELLS, graded("more", 1, "assert norm([0]) == 0", "assert True")])
    write(course, {"exercises/lengths/test_hidden.py": "# Mine.\n"})
    said = eigengrade("import", old, cwd=course).stdout
    assert "exercises/lengths/test_hidden.py" in said.partition("Kept as they are")[2]
    assert (course / "exercises/lengths/test_hidden.py").read_text() == "# Mine.\n"
    assert "def test_more" in (course / "exercises/lengths/test_public.py").read_text()
    assert load_course(course).seed == load_course(imported).seed
    other = nbgrader_course(tmp_path / "other", CELLS[2:])
    assert "another exercise with the id lengths" in eigengrade("import", other, cwd=course, code=2).stderr


def test_a_faulty_notebook_costs_only_itself_and_its_assignment(tmp_path):
    faulty = {"source/next/broken.ipynb": "{", "source/next/sound.ipynb": notebook(*CELLS)}
    old = nbgrader_course(tmp_path / "old", extra=faulty)
    assert "broken.ipynb is a damaged" in eigengrade("import", old, "--into", tmp_path / "new", code=1).stdout
    course = load_course(tmp_path / "new")
    assert (sorted(course.exercises), list(course.assignments)) == (["lengths", "sound"], ["week"])
    write(old, {"source/week/lengths.ipynb": "{"})
    with pytest.raises(UserError, match="Nothing was changed"):
        write_course(convert(old), tmp_path / "new")


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({"source/week/lengths.ipynb": "{"}, "damaged notebook"),
        ({"source/week/lengths.ipynb": notebook(cell("### BEGIN SOLUTION", "a", solution=True))}, "without `END"),
        ({"source/week/lengths.ipynb": notebook(graded("a", 1, "# Begin hidden tests\n1"))}, "would be handed out"),
        ({"source/week/lengths.ipynb": notebook(answer("a", "1"), graded("a", 1, "1"))}, "an id of its own"),
        ({"source/week/lengths.ipynb": notebook(prose("Only words."))}, "anything to mark"),
        ({"source/week/lengths.ipynb": notebook(cell("A", "a", kind="markdown", grade=True))}, "neither an answer"),
        ({"nbgrader_config.py": "c.ClearHiddenTests.begin_test_delimeter = made()"}, "a plain value"),
        ({"nbgrader_config.py": "c.IncludeHeaderFooter.footer = 'gone.ipynb'"}, "gone.ipynb is missing"),
        ({"nbgrader_config.py": "c.CourseDirectory.source_directory = 'elsewhere'"}, "has no notebooks"),
        ({"nbgrader_config.py": "c = ("}, "line 1, is not valid Python"),
        ({"source/caf\udce9/lengths.ipynb": notebook(*CELLS)}, "Rename 'caf"),
    ],
)
def test_bad_input_is_named(tmp_path, files, said):
    with pytest.raises(UserError, match=said):
        convert(nbgrader_course(tmp_path, extra=files))
