"""What costs an attempt, and what a mark is, when students are untidy and dates or the course change under them."""

import base64
import json
import re
import sqlite3
from contextlib import closing

import pytest
from harness import DIVIDES_BY_N, RIGHT, records
from serving import OPEN, Server, from_now, site_course, until
from staffing import Staff, text_of, upload

LATE = f"{OPEN}, due: {from_now(hours=-1)}, late: {{percent_per_day: 25}}"
TEST = f"{OPEN}, due: {from_now(hours=-1)}, hidden_results: after_due"
CODE, ANSWERS = {"pair.py": "def answer():\n    return 42\n"}, {"pair.yaml": "total: 7\n"}
PAIR = {
    "exercises/pair/exercise.yaml": "title: Pair\n",
    "exercises/pair/pair.py": "def answer():\n    raise NotImplementedError\n",
    "exercises/pair/pair.yaml": "total:\n",
    "exercises/pair/test_public.py": """
        from pair import answer

        def test_code():
            assert answer() == 42

        def test_total(answers):
            assert answers.get("total") == "7"
        """,
    **{f"solutions/pair/{name}": text for name, text in (CODE | ANSWERS).items()},
}
SIGNED = {name.replace("pair", "signed"): text.replace("pair", "signed") for name, text in PAIR.items()} | {
    "exercises/signed/personal.py": "def statement(rng):\n    return 'Your own question.'\n",
    "exercises/signed/signed.yaml": "student:\ntotal:\n",
    "solutions/signed/signed.yaml": "student: Ref Erence\ntotal: 7\n",
}


def edit_course(folder, old, new):
    path = folder / "course/exercises/course.yaml"
    assert path.read_text().count(old) == 1
    path.write_text(path.read_text().replace(old, new))


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("attempts")
    assignments = {
        "week": OPEN,
        "personal": LATE,
        "once": f"{LATE}, attempts: 1",
        "last": f"{LATE}, counts: last",
        "autumn": "opens: 2020-01-01, due: 2089-10-29 22:30, time_zone: Europe/Bucharest",
        "test": f"{TEST}, title: Test",
        "renamed": OPEN,
        "gone": OPEN,
        "both": OPEN,
    }
    course = site_course(folder / "course", PAIR | SIGNED, **assignments)
    edit_course(folder, "personal: {exercises: [spread]", "personal: {exercises: [signed]")
    edit_course(folder, "both: {exercises: [spread]", "both: {exercises: [spread, pair]")
    with Server(folder, course, "--jobs", 1) as running:
        yield running


@pytest.fixture(scope="module")
def teacher(server):
    return Staff(*server.invite(Tess="teacher"))


@pytest.fixture(scope="module")
def newcomers(server):
    return iter(server.invite(*(f"Student {number}" for number in range(17))))


@pytest.fixture
def ana(newcomers):
    return next(newcomers).sign_in()


def save_draft(student, assignment, code):
    body = json.dumps({"editor": "tab", "edits": 1, "version": 0, "files": {"spread.py": code}})
    assert student.browse("POST", f"/work/{assignment}/spread/draft", body).status == 200


def turn_back(student):
    """Move all that a student has done to before the due date. The next request can still beat the sweep."""
    with closing(sqlite3.connect(student.server.data / "site.sqlite3")) as database, database:
        for table, time in {"store_attempt": "received", "store_draft": "saved"}.items():
            earlier = f"datetime(substr({time}, 1, 19), '-2 hours') || substr({time}, 20)"
            person = "(SELECT id FROM store_person WHERE key = ?)"
            database.execute(f"UPDATE {table} SET {time} = {earlier} WHERE person_id = {person}", [student.id])


def wait_for_attempt(student, assignment, number):
    until(lambda: f"Attempt {number}" in student.get(f"/work/{assignment}/spread/draft").json["history"])


def notebook(*cells):
    kinds = ["markdown" if text.startswith("# ") else "code" for text in cells]
    listed = [{"cell_type": kind, "source": text} for kind, text in zip(kinds, cells, strict=True)]
    return {"homework.ipynb": json.dumps({"nbformat": 4, "cells": listed})}


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (notebook(RIGHT), notebook("# A title", RIGHT)),
        (notebook(f"%%writefile spread.py\n{RIGHT}"), notebook("print(1)", f"%%writefile spread.py\n{RIGHT}")),
        (RIGHT, f"{RIGHT}\n"),
    ],
    ids=["a text cell", "a cell outside the file", "a last empty line"],
)
def test_what_is_not_graded_makes_no_new_attempt(ana, first, second):
    first, second = ana.hand_in(first).json, ana.hand_in(second).json
    assert (second["id"], second["result"]["score"], second["attempts_left"]) == (first["id"], 4, 9)


def test_a_hand_in_just_after_the_deadline_does_not_overtake_the_draft_that_was_in_time(teacher, ana):
    save_draft(ana, "once", RIGHT)
    turn_back(ana)
    assert ana.hand_in(RIGHT, "once").json["is_late"] is False
    assert teacher.mark(ana, "once") == "4"


def test_a_worksheet_just_after_the_deadline_has_no_mark_that_a_draft_will_raise(teacher, ana):
    ana.hand_in(DIVIDES_BY_N, "last")
    save_draft(ana, "last", RIGHT)
    turn_back(ana)
    gradebook = f"Student,ID,Section,last (7)\n    Points Possible,,,4\n{ana.name},41,A,\n".encode()
    page = upload(teacher.user, "/staff/assignments/last/worksheet", "roster", {"a.csv": gradebook}).text
    rows = base64.b64decode(re.search(r'base64,([^"]+)', page)[1]).decode().splitlines()
    assert rows[2:] in ([], [f"{ana.name},41,A,4.00"])  # the draft is being graded, or has been


def test_a_draft_that_we_handed_in_does_not_make_the_last_hand_in_new_and_late(teacher, ana):
    in_time = ana.hand_in(RIGHT, "last").json["id"]
    save_draft(ana, "last", DIVIDES_BY_N)
    turn_back(ana)
    wait_for_attempt(ana, "last", 2)
    assert ana.hand_in(RIGHT, "last").json["id"] == in_time
    assert until(lambda: (mark := teacher.mark(ana, "last")) != "held" and mark) == "4"


def test_an_extension_gives_back_the_attempt_that_a_draft_took(teacher, ana):
    save_draft(ana, "once", DIVIDES_BY_N)
    turn_back(ana)
    wait_for_attempt(ana, "once", 1)
    assert ana.hand_in(DIVIDES_BY_N, "once").json["attempts_left"] == 0
    teacher.decide(ana, "extension", "once", until="2 days")
    assert [ana.hand_in(code, "once").status for code in (RIGHT, f"{RIGHT}# more")] == [200, 409]
    assert teacher.mark(ana, "once") == "4"


def test_a_deadline_in_the_hour_that_comes_twice_takes_no_draft_early(teacher, ana):
    def seconds_left():
        return ana.get("/work/autumn/spread/draft").json["changes_in"]

    before = seconds_left()
    teacher.decide(ana, "extension", "autumn", until="6 hours")
    assert seconds_left() - before == pytest.approx(6 * 3600, abs=600)


def test_a_file_of_another_name_is_not_left_out_without_saying_what_to_call_it(ana):
    asked = ana.hand_in(CODE | {"scan.yaml": "seven\n"}, "both", "pair")
    assert asked.status == 422 and "must be named pair.yaml" in asked.json["error"]


def test_a_draft_whose_name_was_deleted_is_handed_in_without_its_answers(teacher, ana):
    files = {"signed.py": CODE["pair.py"], "signed.yaml": "total: 7\n"}
    ana.browse(
        "POST", "/work/personal/signed/draft", json.dumps({"editor": "a", "edits": 1, "version": 0, "files": files})
    )
    turn_back(ana)
    until(lambda: teacher.mark(ana, "personal") == "1", 30)


def test_files_that_come_one_at_a_time_are_joined_if_the_student_says_so(teacher, ana):
    def hand_in(files, *choices):
        return ana.hand_in(files, "both", "pair", choices=list(choices))

    assert hand_in(CODE).json["result"]["score"] == 1
    asked = hand_in(ANSWERS)
    assert asked.status == 422 and "Attempt 1 has pair.py" in asked.json["error"]
    on_the_page = upload(ana, "/work/both/pair/upload", "files", {"pair.yaml": b"total: 7\n"})
    assert on_the_page.status == 422
    join, alone = asked.json["choices"]
    joined = hand_in(ANSWERS, join).json
    assert (joined["result"]["score"], joined["attempts_left"]) == (2, 8)
    assert hand_in(CODE | ANSWERS).json["id"] == joined["id"]
    assert hand_in(ANSWERS, alone).json["result"]["score"] == 1
    assert teacher.mark(ana, "both") == "2"


def test_an_edit_of_the_course_is_never_a_quiet_zero_or_a_leak(server, teacher, newcomers, tmp_path):
    ana, bo, cy = next(newcomers), next(newcomers), next(newcomers)
    for assignment in ("renamed", "gone"):
        ana.hand_in(RIGHT, assignment)
    bo.hand_in(CODE | ANSWERS, "both", "pair")
    cy.hand_in(RIGHT, "both")
    teacher.configure("test", due=from_now(days=2)[:16], attempts="1")
    server.stop()
    edit_course(server.folder, "renamed: {exercises: [spread]", "renamed: {exercises: [pair]")
    edit_course(server.folder, "both: {exercises: [spread, pair]", "both: {exercises: [pair]")
    edit_course(server.folder, "gone:", "other:")
    edit_course(server.folder, "title: Test", f"closes: {from_now(days=1)}")
    server.start()

    log = server.log.read_text()
    assert all(name in log for name in ("renamed/spread", "gone/spread", "both/spread", "all marks of test are held"))
    assert (teacher.mark(ana, "renamed"), teacher.mark(ana, "other"), teacher.mark(bo, "other")) == (
        "held",
        "held",
        "–",
    )
    assert "put its old id back" in text_of(teacher.user.get(teacher.student_page(ana, "renamed")))
    server.site("export", "--assignment", "renamed", "--out", tmp_path / "out")
    assert "handed in for renamed/spread" in records(tmp_path / "out")[ana.id]["held"]
    assert (teacher.mark(bo, "both"), teacher.mark(cy, "both")) == ("2", "–")  # an exercise that only left holds none
    ana.hand_in(CODE, "renamed", "pair")
    assert teacher.mark(ana, "renamed") == "1"

    in_doubt = ana.hand_in(RIGHT, "test").json
    assert (in_doubt["result"]["hidden_points"], in_doubt["attempts_left"]) == (3, 0)
