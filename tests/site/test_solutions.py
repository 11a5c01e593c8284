"""The site shows a worked solution once it is released, and only while nobody can hand its exercise in."""

import json

import pytest
from harness import DIVIDES_BY_N, RIGHT, STUB, small_course
from serving import OPEN, Server, from_now, until
from staffing import Staff, text_of

SECRET = "Why it works"
BEEN_VISIBLE = "Students have been able to read the worked solution"
PAST, SOON = from_now(days=-3), from_now(days=3)
CLOSED = f"{OPEN}, due: {PAST}"
# By assignment: its exercise, and its keys.
ASSIGNMENTS = {
    "week": ("spread", CLOSED),
    "first": ("twice", CLOSED),
    "resit": ("twice", f"title: Surprise resit, time_zone: UTC, due: {SOON}"),
    "late": ("tardy", f"{CLOSED}, late: {{percent_per_day: 10}}"),
    "endless": ("practice", OPEN),
    "written": ("excused", f"{CLOSED}, extensions: {{Bo: 5 days, Not Enrolled: 9 days, Ana: 1 day}}"),
}


@pytest.fixture(scope="module")
def people(tmp_path_factory):
    folder = tmp_path_factory.mktemp("solutions")
    lines = "".join(f"  {name}: {{exercises: [{each}], {keys}}}\n" for name, (each, keys) in ASSIGNMENTS.items())
    files = {"exercises/course.yaml": f"title: Small course\nseed: 1\nassignments:\n{lines}"}
    for name, _ in ASSIGNMENTS.values():
        files |= {
            f"exercises/{name}/exercise.yaml": "title: Work\nhints: {centre: [Subtract.], variances: [Divide.]}",
            f"exercises/{name}/{name}.py": STUB,
            f"solutions/{name}/{name}.py": RIGHT,
            f"solutions/{name}/worked.md": f"{SECRET} <b>.\n\n::: variances\n",
        }
    files["exercises/practice/test_public.py"] = """
        import numpy as np
        from practice import variances
        def test_it():
            assert variances(np.array([[1.0], [3.0]]))[0] == 2
        """
    with Server(folder, small_course(folder / "course", files), "--jobs", "1") as server:
        ana, bo, abe, tess = server.invite("Ana", "Bo", Abe="assistant", Tess="teacher")
        yield ana.sign_in(), bo, Staff(abe), Staff(tess)


def can_read(user, assignment):
    """Whether someone gets the solution. The exercise's page links to it just then."""
    address = f"/work/{assignment}/{ASSIGNMENTS[assignment][0]}"
    reply = user.get(f"{address}/solution")
    is_shown = f"{SECRET} &lt;b&gt;" in reply.text and "(len(X) - 1)" in reply.text
    assert reply.status == (200 if is_shown else 403)
    assert is_shown == (f"{address}/solution" in user.get(address).text)
    assert is_shown or not any(word in text_of(reply) for word in (SECRET, "Bo", "Surprise"))
    return is_shown


def release(staff, assignment, reason="It is marked."):
    fields = {f"release/{ASSIGNMENTS[assignment][0]}": "on", "reason": reason}
    return staff.user.post(f"/staff/assignments/{assignment}/solutions/release", **fields).status


def standing(staff, assignment):
    return text_of(staff.user.get(f"/staff/assignments/{assignment}/solutions"))


def test_a_release_shows_it_and_an_extension_or_an_undo_hides_it_again(people):
    ana, bo, abe, tess = people
    page = tess.student_page(bo)
    opened_before = tess.seen(page)
    assert not can_read(ana, "week") and can_read(abe.user, "week") and "Not released" in standing(abe, "week")
    assert BEEN_VISIBLE not in text_of(tess.user.get(page))
    assert [release(abe, "week"), release(tess, "week", reason=" ")] == [403, 400]
    assert [release(tess, "week"), release(tess, "week")] == [302, 409]
    undo_release = tess.last_change()

    # Nobody has opened it yet. A form from before the release is sent back, with the warning.
    stale = tess.user.post(f"{page}/extension", seen=opened_before, reason="Ill.", until="5 days")
    assert stale.status == 409 and BEEN_VISIBLE in text_of(stale)
    assert can_read(ana, "week")
    assert BEEN_VISIBLE in text_of(tess.user.get("/staff/assignments/week/settings"))

    assert tess.decide(bo, "extension", until="5 days").status == 302
    assert not can_read(ana, "week") and can_read(tess.user, "week")
    assert "Bo has an extension in week" in standing(abe, "week") and "been visible before" in standing(abe, "week")
    assert tess.decide(bo, "extension", until="1 day").status == 302  # which has passed
    assert can_read(ana, "week")
    assert BEEN_VISIBLE in text_of(tess.user.get(tess.last_change()))

    assert [abe.undo(undo_release).status, tess.undo(undo_release).status] == [403, 302]
    assert not can_read(ana, "week") and BEEN_VISIBLE in text_of(tess.user.get(page))
    log = text_of(tess.user.get("/staff/changes"))
    assert "released the worked solution of spread It is marked. Tess," in log
    assert log.count("students can now read the worked solution of spread") == 1


@pytest.mark.parametrize(
    ("assignment", "reasons"),
    [
        ("first", ["Surprise resit takes work until"]),
        ("late", ["late takes work until"]),
        ("endless", ["endless never closes"]),
        ("written", ["Bo has an extension in written", "course.yaml gives Not Enrolled an extension"]),
    ],
)
def test_it_waits_while_anyone_can_hand_in_and_staff_see_why(people, assignment, reasons):
    ana, bo, abe, tess = people
    assert release(tess, assignment) == 302
    assert not can_read(ana, assignment)
    said = standing(abe, assignment)
    assert all(reason in said for reason in ["Released, but not shown yet", *reasons]) and "Ana has" not in said
    assert BEEN_VISIBLE not in text_of(tess.user.get(tess.student_page(bo, assignment)))
    if assignment == "first":
        assert tess.configure("resit", due=PAST[:16]).status == 302
        assert can_read(ana, "first") and BEEN_VISIBLE in text_of(tess.user.get(tess.student_page(bo, "resit")))


def test_a_result_leads_to_the_hints_of_the_part_that_fails(people):
    ana, *_ = people
    body, headers = json.dumps({"files": {"practice.py": DIVIDES_BY_N}}), {"Content-Type": "application/json"}
    check = ana.browse("POST", "/work/endless/practice/check", body, headers).json["id"]
    html = until(lambda: ana.get(f"/work/endless/practice/results/{check}").json["html"])
    assert 'data-hint="variances"' in html and 'data-hint="centre"' not in html
    page = ana.get("/work/endless/practice")
    assert 'data-hints="variances"' in page.text and "Hint 1 of 1 for the function variances" in text_of(page)
