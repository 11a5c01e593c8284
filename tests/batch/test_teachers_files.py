"""What a teacher types, saves or edits is taken as it was meant, or refused. It is never misread or lost."""

import json
import os
import shutil
from pathlib import Path

import pytest
from harness import DIVIDES_BY_N, RIGHT, eigengrade, records, small_course

HEADER = "student,exercise,score,comment\n"
HIDDEN = "course/exercises/spread/test_hidden.py"


def repair_the_check(desk):
    """Dividing by n now earns all 4 points."""
    hidden = desk.folder / HIDDEN
    hidden.write_text(hidden.read_text().replace("ddof=1), ", "ddof=1), 'V', rtol=0.5)  # "))


def test_a_score_that_is_not_the_mark_itself_is_refused(desk):
    before = desk.files()
    for score in ["+1", "'+1", '"+0,5"', "-1", "−0", "50%", "=2+1", "3/4"]:
        desk.write({"marks.csv": f"{HEADER}ana,spread,{score},Bonus\n"})
        said = desk.grade("--overrides", "marks.csv", code=2)
        assert "marks.csv, line 2" in said and "Write the new mark itself" in said
    assert desk.files() == before


@pytest.mark.parametrize(
    "command",
    [
        "grade class --out out --overrides a.csv --overrides b.csv",
        "grade class --out out --assignment week1 --assignment=week2",
        "grade class --out out --roster a.csv --rost b.csv",
        "handout work --assignment week1 --assignment week2",
        "validate --seeds 5 --seeds 1",
        "bundle gradescope --hidden-checks after_due_date --hidden-checks visible",
    ],
)
def test_an_option_with_two_values_is_refused(tmp_path, command):
    assert "takes one value, but was given" in eigengrade(*command.split(), cwd=tmp_path, code=2).stderr
    assert not list(tmp_path.iterdir())


def test_an_option_may_repeat_its_value(desk):
    desk.write({"marks.csv": HEADER + "bo,spread,3,\n"})
    desk.grade("--overrides", "marks.csv", "--overrides", "./marks.csv")
    assert desk.scores()["bo"] == "3"


@pytest.mark.parametrize("exercise", ["spread", "total"])
def test_an_override_is_held_once_a_repaired_check_gives_more(desk, exercise):
    rows = f"ana,{exercise},1,Copied\nbo,{exercise},3,On appeal\ncy,{exercise},2,Oral\n"
    desk.write({"marks.csv": HEADER + rows})
    desk.grade("--overrides", "marks.csv")
    assert desk.scores() == {"ana": "1", "bo": "3", "cy": "2"}

    repair_the_check(desk)
    said = desk.grade()
    assert desk.scores() == {"ana": "1", "bo": "", "cy": "2"}
    assert "bo: 3/4 → held (spread: the checks changed)" in said and "--confirm" in said
    report = (desk.out / "index.html").read_text()
    assert "The checks now give 4 of 4" in report and "--confirm bo" in report
    assert "set this mark to 3" not in (desk.out / "feedback/bo.html").read_text()

    desk.grade("--confirm", "ana")
    assert desk.scores()["bo"] == ""
    assert "bo: held → 3/4" in desk.grade("--confirm", "bo")
    assert "No mark moved" in desk.grade()
    assert desk.scores() == {"ana": "1", "bo": "3", "cy": "2"}


def test_an_override_is_judged_by_the_marks_that_the_teacher_had_seen(desk):
    desk.write({"class/di/spread.py": DIVIDES_BY_N, "class/ed/spread.py": DIVIDES_BY_N})
    desk.grade()
    desk.write({"marks.csv": HEADER + "bo,spread,3,\ndi,spread,3,\ned,spread,4,\n"})
    repair_the_check(desk)
    desk.grade("--overrides", "marks.csv", "--confirm", "bo")
    assert desk.scores() == {"ana": "4", "bo": "", "cy": "0", "di": "", "ed": "4"}

    desk.write({"marks.csv": HEADER + "di,spread,3,Still 3\n"})
    desk.grade()
    assert desk.scores() == {"ana": "4", "bo": "4", "cy": "0", "di": "3", "ed": "4"}
    assert "bo has no override" in desk.grade("--confirm", "bo", code=2)


def test_a_name_finds_the_same_student_in_overrides_as_in_a_roster(desk):
    folders = ["ana_pop", "libo", "CyOh", "ng.di"]
    desk.write({f"more/{name}/spread.py": RIGHT for name in folders})
    desk.write({"marks.csv": HEADER + 'Ana Pop,spread,1,\nBo Li,spread,2,\n"Oh, Cy",spread,3,\nDi Ng,spread,0,\n'})
    desk.grade("--overrides", "marks.csv", "--replace", path="more")
    assert desk.scores() == dict(zip(folders, "1230", strict=True))

    desk.write({"more/pop-ana/spread.py": RIGHT})
    assert "'Ana Pop' fits several students" in desk.grade(path="more", code=2)


@pytest.mark.parametrize(
    ("option", "text", "code_page"),
    [
        ("--roster", "id,name\nbo,Jiří Dvořák\n", "cp1250"),
        ("--roster", "id,name\nbo,Mădălina Ţăranu\n", "cp1250"),
        ("--roster", "id,name\nbo,José Peña\n", "mac_roman"),
        ("--overrides", HEADER + "bo,spread,3,Хорошо\n", "cp1251"),
    ],
)
def test_a_table_in_a_code_page_is_refused_and_read_rightly_once_saved_as_unicode(desk, option, text, code_page):
    before = desk.files()
    desk.write({"list.csv": text.encode(code_page)})
    assert "Save it as `CSV UTF-8`" in desk.grade(option, "list.csv", code=2)
    assert desk.files() == before
    for encoding in ("utf-8-sig", "utf-16"):
        desk.write({"list.csv": text.encode(encoding)})
        desk.grade(option, "list.csv")
        assert text.split(",")[-1].strip() in (desk.out / "feedback/bo.html").read_text("utf-8")


def test_every_edited_file_is_kept(desk):
    desk.write({"class/di/spread.py": DIVIDES_BY_N})
    desk.grade()
    ours = desk.files()
    edits = {
        "feedback/ana.html": ours["feedback/ana.html"] + b"<p>Well done.</p>",
        "feedback/bo.html": ours["feedback/bo.html"].replace(b"<b>2</b>", b"<b>3</b>"),  # of the same size
        "feedback/di.html": b"Of a student who then withdraws.",
        "feedback/ed.html": b"Written before the student handed in.",
        "results/cy.json": b'{"score": 1}',
        "index.html": b"My notes.",
    }
    desk.write({f"out/{name}": content for name, content in edits.items()})
    (desk.folder / "class/di").rename(desk.folder / "class/ed")
    assert "edited/feedback-ana-" in desk.grade("--replace")
    after = desk.files()
    assert sorted(content for name, content in after.items() if "edited" in name) == sorted(edits.values())
    assert after["feedback/bo.html"] == ours["feedback/bo.html"]
    assert sorted(os.listdir(desk.out / "feedback")) == ["ana.html", "bo.html", "cy.html", "ed.html"]

    [kept] = desk.out.glob("index-edited-*.html")
    kept.write_bytes(b"More notes.")
    desk.write({"out/index.html": b"My notes."})
    desk.grade()
    assert {path.read_bytes() for path in desk.out.glob("index-edited-*.html")} == {b"My notes.", b"More notes."}


def test_a_copied_folder_has_no_edited_files(desk):
    shutil.copytree(desk.out, desk.folder / "copy", copy_function=shutil.copyfile)
    desk.write({"class/cy/spread.py": RIGHT})
    desk.grade(out="copy")
    assert desk.files("copy").keys() == desk.files().keys()


@pytest.fixture
def released(desk):
    """An output folder, a roster and overrides as version 0.1.0 left them. The checks gave ana 4 and bo 2."""
    for name in ("out", "class/cy"):
        shutil.rmtree(desk.folder / name)
    shutil.unpack_archive(Path(__file__).with_name("released_desk.zip"), desk.folder)
    last_run = desk.out / ".eigengrade-output/last-run.json"
    last_run.write_text(last_run.read_text("utf-8").replace("$DESK", str(desk.folder)), "utf-8")
    for name, (_, _, modified, _) in json.loads(last_run.with_name("files.json").read_bytes()).items():
        os.utime(desk.out / name, ns=(modified, modified))  # unpacking keeps no times
    return desk


def test_a_released_folder_opens_whole_even_as_a_copy_without_its_lists(released):
    before = released.files()
    for name in before:
        (released.out / name).touch()
    edited = before["feedback/ana.html"].replace(b"Copied", b"Shared")
    released.write({"out/feedback/ana.html": edited})
    for name in ("roster.csv", "overrides.csv"):
        (released.folder / name).unlink()
    said = released.grade(path="class/ana")
    assert "No mark moved" in said and "Handed in nothing: Cy Oh" in said and "override, which" not in said
    assert released.files().keys() == before.keys()
    assert released.files()["grades.csv"] == before["grades.csv"]
    assert records(released.out)["bo"]["exercises"][0]["override"]["comment"] == "On appeal"
    assert (released.out / ".eigengrade-output/replaced/feedback/ana.html").read_bytes() == edited


def test_a_released_folder_is_regraded_with_its_overrides_and_edits(released):
    before = released.files()
    edited = before["feedback/ana.html"].replace(b"Copied", b"Shared")
    released.write({"out/feedback/ana.html": edited})
    repair_the_check(released)
    assert "Bo Ștefănescu (bo): 3/4 → held" in released.grade()
    assert released.scores() == {"ana": "1", "bo": ""}
    assert [content for name, content in released.files().items() if name not in before] == [edited]
    released.grade("--confirm", "bo@example.org")
    assert released.scores() == {"ana": "1", "bo": "3"}


def test_a_number_that_may_have_a_thousands_separator_is_refused(desk):
    course = "title: Small course\nseed: 918273645546372819\nassignments: {exam: {exercises: {spread: 2000}}}\n"
    small_course(desk.folder / "course", {"exercises/course.yaml": course})
    desk.write({"marks.csv": HEADER + 'bo,spread,"1,500",\n'})
    assert "Write 1500 or 1.5000" in desk.grade("--assignment", "exam", "--overrides", "marks.csv", code=2)
