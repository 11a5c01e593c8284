"""`site export` writes what `grade` would for the same files."""

import csv
import io
import re
import shutil
import zipfile
from datetime import UTC, datetime, timedelta

import pytest
from harness import DIVIDES_BY_N, REPOSITORY, RIGHT, eigengrade, records, statuses, write
from once import graded_sample_class
from serving import OPEN, Server, from_now, site_course

DUE = datetime.now(UTC) - timedelta(hours=30)
LATE = f"{OPEN}, due: {DUE:%Y-%m-%d %H:%M}, late: {{percent_per_day: 15}}, extensions: {{Cy: 3 days}}"
WORK = {"Ana": RIGHT, "Bo": DIVIDES_BY_N, "Cy": RIGHT}
OVERRIDE = """
    from grader.site.coursework.changes import MarkOverride, decide
    decide(None, "private reason", {!r}, Person.objects.get(key={!r}), MarkOverride("spread", {}, 4, {}, "Good."))
    """


def marks(out):
    """The cells of grades.csv after the id and the name, by name."""
    _, *rows = csv.reader(io.StringIO((out / "grades.csv").read_text("utf-8")))
    return {name: cells for _, name, *cells in rows}


def visible(out):
    return {path.relative_to(out) for path in out.rglob("*") if ".eigengrade-output" not in path.parts}


def export(server, assignment, out, code=0):
    done = server.site("export", "--assignment", assignment, "--out", out, code=code)
    return done.stderr if code else done.stdout


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("export")
    test = f"{OPEN}, due: {from_now(days=1)}, hidden_results: after_due"
    course = site_course(folder / "course", week=OPEN, late=LATE, test=test, again=OPEN, changed=OPEN)
    with Server(folder, course) as running:
        running.course = course
        running.people = {each.name: each for each in running.invite(*WORK, "Di", "Ed", Tom="assistant")}
        yield running


def test_the_sample_class_gets_the_marks_that_grade_gives(tmp_path):
    graded, folders = records(graded_sample_class()), sorted((REPOSITORY / "examples/class").iterdir())
    names = [re.search("student: (.*)", (each / "eigen_by_hand.yaml").read_text("utf-8"))[1] for each in folders]
    for part in ("exercises", "solutions"):
        shutil.copytree(REPOSITORY / part, tmp_path / "course" / part)
    settings = tmp_path / "course/exercises/course.yaml"  # with `core` alone, or the site would prepare all exercises
    settings.write_text(settings.read_text("utf-8").partition("  eigenvalues:\n")[0], "utf-8")
    with Server(tmp_path, tmp_path / "course", "--jobs", 1) as server:
        for number, (student, folder) in enumerate(zip(server.invite(*names), folders, strict=True)):
            files = {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}
            if number % 2:
                with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
                    for name, each in files.items():
                        archive.writestr(f"my work/{name}", each)
                files = {"work.zip": content.getvalue()}
            for exercise in graded[folder.name]["exercises"]:
                reply = student.upload(files, "core", exercise["id"])
                assert reply.status == 200 or not exercise["attempted"], (folder.name, reply.text)
    export(server, "core", tmp_path / "exported")

    exported, by_site = (
        {each["name"]: each for each in records(tmp_path / "exported").values()},
        marks(tmp_path / "exported"),
    )
    for name, folder in zip(names, folders, strict=True):
        assert by_site[name] == marks(graded_sample_class())[graded[folder.name]["name"]]
        assert statuses(exported[name]) == statuses(graded[folder.name])
    assert sorted(float(score) for score, *_ in by_site.values()) == [1, 9.75, 17.25, 36.75, 40, 43.5, 47, 50]


def test_lateness_extensions_and_overrides_are_as_under_grade(server, tmp_path):
    index = ""
    for number, (name, code) in enumerate((WORK | {"Di": DIVIDES_BY_N}).items()):
        assert server.people[name].hand_in(code, "late").status == 200
        write(tmp_path / "class", {f"submission_{number}/spread.py": code})
        index += f"submission_{number}:\n  :submitters:\n  - :name: {name}\n  :created_at: {from_now()} Z\n"
    server.python(OVERRIDE.format("late", "di", 3, 1.4))
    write(tmp_path, {"class/submission_metadata.yml": index, "set.csv": "student,exercise,score\nDi,spread,3\n"})
    options = ["--assignment", "late", "--course", server.course, "--overrides", "set.csv", "--jobs", 1]
    eigengrade("grade", "class", "--out", "graded", *options, cwd=tmp_path)
    out = tmp_path / "exported"

    assert "Handed in nothing: Ed." in export(server, "late", out)
    assert marks(out) == marks(tmp_path / "graded") and visible(out) == visible(tmp_path / "graded")
    assert {name: score for name, (score, *_) in marks(out).items()} == {
        "Ana": "2.8",
        "Bo": "1.4",
        "Cy": "4",
        "Di": "3",
    }
    assert re.search(r"Late: −1.2.*1 day 6 hours.* after the due date", (out / "feedback/ana.html").read_text("utf-8"))
    page = (out / "feedback/di.html").read_text("utf-8")
    assert "set this mark to 3" in page and "Good." in page and "private reason" not in page
    assert "holds other marks" in export(server, "late", tmp_path / "graded", code=2)
    assert "holds other marks" in export(server, "week", out, code=2)
    assert "marks of a site" in eigengrade("grade", "class", "--out", out, *options, cwd=tmp_path, code=2).stderr


def test_the_best_attempt_is_exported_and_an_edited_file_is_kept(server, tmp_path):
    ana = server.people["Ana"]
    ana.hand_in(DIVIDES_BY_N, "again")
    export(server, "again", tmp_path)
    (tmp_path / "grades.csv").write_text("my own sums")
    ana.hand_in(RIGHT, "again")
    ana.hand_in(f"{DIVIDES_BY_N}# worse", "again")

    assert "Your edited copy was kept" in export(server, "again", tmp_path)
    assert marks(tmp_path) == {"Ana": ["4", "4", "4"]} and "2/4 → 4/4" in (tmp_path / "index.html").read_text("utf-8")
    assert [source["text"].strip() for source in records(tmp_path)["ana"]["exercises"][0]["sources"]] == [RIGHT.strip()]
    assert next(tmp_path.glob("grades-edited-*")).read_text() == "my own sums"


def test_feedback_tells_nothing_that_the_site_withholds(server, tmp_path):
    for code in (RIGHT, DIVIDES_BY_N):
        server.people["Bo"].hand_in(code, "test")
    assert "feedback shows only the public checks, as the site does: bo." in export(server, "test", tmp_path)
    assert marks(tmp_path) == {"Bo": ["4", "4", "4"]}
    page = (tmp_path / "feedback/bo.html").read_text("utf-8")
    assert "<b>1</b> / 1" in page and "Variances divide" not in page and "divided by n" not in page
    assert "(len(X) - 1)" not in re.sub("<.*?>", "", page)  # that the first one counts would tell too


def test_while_stopped_nothing_ungraded_is_exported_as_a_low_mark(server, tmp_path):
    for name in ("Ana", "Bo", "Cy", "Tom"):
        server.people[name].hand_in(RIGHT)
    server.stop()
    stopped = Server(tmp_path, None)
    shutil.copytree(server.data, stopped.data)
    server.start()
    stopped.python(f"""
        from grader.site.store.packing import pack_files
        week = Attempt.objects.filter(assignment="week")
        week.filter(person__key="ana").update(graded=None, result=None, score=0, max_score=0)
        week.filter(person__key="bo").update(held="The grader failed.")
        BlankResult.objects.all().delete()
        draft = Draft(person=Person.objects.get(key="ed"), assignment="late", exercise="spread")
        draft.saved, draft.files = "{DUE - timedelta(hours=1)}", pack_files({{"spread.py": {RIGHT!r}}})
        draft.save()
        """)
    stopped.python(OVERRIDE.format("week", "cy", 3, 2) + OVERRIDE.format("week", "di", 1, 0))

    assert "Hand-ins of ana wait to be graded" in export(stopped, "week", tmp_path / "week")
    held = ["", "4", ""]
    assert marks(tmp_path / "week") == {"Ana": held, "Bo": held, "Cy": held, "Di": ["1", "4", "1"]}
    assert "Variances divide" in (tmp_path / "week/results/bo.html").read_text("utf-8")
    assert "Variances divide" not in (tmp_path / "week/feedback/bo.html").read_text("utf-8")
    export(stopped, "late", tmp_path / "late")
    assert marks(tmp_path / "late")["Ed"] == held  # the draft fell due while no server ran


def test_results_of_earlier_checks_are_named_and_rescaled_as_on_the_site(server, tmp_path):
    server.people["Bo"].hand_in(DIVIDES_BY_N, "changed")
    server.python("Attempt.objects.filter(assignment='changed').update(exercise_digest='earlier')")
    server.python("BlankResult.objects.update(max_score=10)")
    try:
        assert "Graded before the checks, the reference or the seed changed: bo." in export(server, "changed", tmp_path)
    finally:
        server.python("BlankResult.objects.update(max_score=4)")
    assert marks(tmp_path) == {"Bo": ["5", "10", "5"]}
    server.python(OVERRIDE.format("changed", "bo", 3, 2))
    assert "Graded before" not in export(server, "changed", tmp_path)  # no regrade would move that mark


def test_what_can_not_be_exported_is_refused(server, tmp_path):
    assert "Did you mean `week`?" in export(server, "weak", tmp_path / "out", code=2)
    assert "inside the course's exercises" in export(server, "week", server.course / "exercises/out", code=2)
    assert "holds no site" in export(Server(tmp_path, None), "week", tmp_path / "out", code=2)
    assert not any(tmp_path.iterdir())
