"""The gradebook, its total and its CSV; overriding one check; the findings and "Needs you". All on one server."""

import csv
import io
import itertools
import re

import pytest
from browsing import PHONE, assert_accessible, chromium, expect, visit
from essays import EXERCISES, essay
from harness import DIVIDES_BY_N, RIGHT
from serving import OPEN, Server, from_now, site_course
from staffing import Staff, text_of

from grader.site.coursework import typed
from grader.site.coursework.refusals import Refused

# `spread` has 4 points for its checks, of which DIVIDES_BY_N earns 2, and 3 for its question.
SPREAD = "exercises/spread/exercise.yaml"
PAST_DUE = f"{OPEN}, due: {from_now(hours=-1)}"
ASSIGNMENTS = {
    "closed": f"{PAST_DUE}, weight: 3",
    "past_due": f"{PAST_DUE}, closes: {from_now(days=1)}",
    "not_due": f"{OPEN}, due: {from_now(days=1)}",
    "practice": f"{OPEN}, weight: 0",
    "unopened": f"time_zone: UTC, due: {from_now(days=-1)}",
    "halved": f"{PAST_DUE}, closes: {from_now(days=1)}, late: {{percent_per_day: 50}}, weight: 0",
    "last": f"{OPEN}, counts: last, weight: 0",
    "unclear": f"{OPEN}, due: {from_now(hours=-3)}, extensions: {{Li Wei: 1 hour}}, weight: 0",
    "lab": f"{OPEN}, weight: 0",
    "regraded": f"{OPEN}, weight: 0",
}
NUMBERS = itertools.count()


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gradebook")
    with Server(folder, site_course(folder / "course", {SPREAD: EXERCISES[SPREAD]}, **ASSIGNMENTS)) as running:
        yield running


@pytest.fixture(scope="module")
def tess(server):
    return Staff(*server.invite(Tess="teacher"))


@pytest.fixture
def teacher(tess):
    """A new one each time, who has not used up their rate."""
    return Staff(*tess.invite(f"id,name,role\nt{next(NUMBERS)},Tom Teacher,teacher"))


@pytest.fixture
def ana(teacher):
    return teacher.invite(f"id,name\ns{next(NUMBERS)},Ana Pop")[0]


def with_answer(code, text="Because."):
    return {"spread.py": code} | essay(text)


def csv_row(teacher, student, address="/staff/gradebook.csv"):
    table = csv.DictReader(io.StringIO(teacher.user.get(address).body.decode("utf-8-sig")))
    return next({key.split()[0]: cell for key, cell in row.items()} for row in table if row["id"] == student.id)


def shown_row(teacher, student):
    page = teacher.user.get(f"/staff/gradebook?q={student.id}")
    return re.search(rf"{student.name} {student.id} (.*?) (Ana Pop|How the total)", text_of(page))[1]


def test_the_total_weighs_what_counts(teacher, ana):
    def marks():
        row = csv_row(teacher, ana)
        return [row[name] for name in ("total_percent", "closed", "past_due", "not_due", "practice", "unopened")]

    assert marks() == ["0", "0", "", "", "", ""]  # only the closed assignment is a zero
    for assignment in ("past_due", "not_due", "practice"):
        ana.hand_in(RIGHT, assignment)
    teacher.decide(ana, "override/spread", "unopened", score="1")
    assert marks() == ["14.2857", "0", "4", "4", "4", "1"]  # (3 × 0 + 4/7) / 4
    assert shown_row(teacher, ana).startswith("14.29 0 4 (4) (4) (1) –")
    teacher.decide(ana, "extension", "closed", until="2 days")
    assert marks()[:2] == ["57.1429", ""]
    teacher.decide(ana, "extension", "past_due", until="2 days")
    assert marks()[:3] == ["", "", "4"] and "past_due: not in the total yet" in csv_row(teacher, ana)["note"]
    teacher.undo(), teacher.undo()

    refused = teacher.decide(ana, "override/spread", "closed", score="14")
    assert refused.status == 400 and "choose extra credit" in refused.text
    teacher.decide(ana, "override/spread", "closed", score="14", extra="on")
    assert marks()[:2] == ["164.2857", "14"]  # (3 × 2 + 4/7) / 4


def test_an_unmarked_answer_or_a_held_mark_is_blank_and_never_lowers_the_total(teacher, ana):
    ana.hand_in(with_answer(RIGHT), "practice")
    assert [csv_row(teacher, ana)[name] for name in ("total_percent", "practice")] == ["0", ""]
    ana.hand_in(with_answer(DIVIDES_BY_N), "past_due")
    row = csv_row(teacher, ana)
    assert (row["total_percent"], row["past_due"]) == ("", "") and "past_due: waits for a marker" in row["note"]
    assert shown_row(teacher, ana).startswith("7.14 so far 0 2 so far")
    row = csv_row(teacher, ana, "/staff/assignments/past_due/marks.csv")
    assert (row["score"], row["max_score"], row["spread"]) == ("", "7", "")

    teacher.decide(ana, "check/spread", "past_due", check="1/question_why", score="1.5")
    assert csv_row(teacher, ana)["total_percent"] == "12.5"
    assert csv_row(teacher, ana, "/staff/assignments/past_due/marks.csv")["spread"] == "3.5"
    teacher.decide(ana, "override/spread", "past_due", score="4")
    ana.hand_in(with_answer(RIGHT), "past_due")  # now 5.5, which overtakes the override
    assert csv_row(teacher, ana)["total_percent"] == "" and shown_row(teacher, ana).startswith("held 0 held")


def test_no_work_is_no_zero_while_the_students_dates_are_unclear(teacher, ana):
    li, _ = teacher.invite("id,name\nli1,Li Wei\nli2,Li Wei")
    assert [csv_row(teacher, student)["unclear"] for student in (ana, li)] == ["0", ""]


def test_the_maximum_as_a_page_rounds_it_is_full_marks():
    assert [typed.mark(text, 2 / 3, extra_credit=False) for text in ("0.67", "0,6667", "0.66")] == [2 / 3, 2 / 3, 0.66]
    assert typed.mark("0", 0.001, extra_credit=False) == 0


def test_a_number_that_may_be_thousands_is_not_taken_for_a_small_one():
    with pytest.raises(Refused, match=r"Write 1000 or 1\.0000"):
        typed.mark("1,000", 1200, extra_credit=False)
    with pytest.raises(Refused, match="two ways"):
        typed.mark("1.050", 1000, extra_credit=True)
    with pytest.raises(Refused, match="two ways"):
        typed.whole_number("1,000", "The number of attempts", 1, 1000)
    assert typed.mark("1,125", 1, extra_credit=True) == typed.mark("1.125", 10, extra_credit=False) == 1.125


def test_the_csv_opens_in_excel_and_runs_no_formula(teacher):
    teacher.invite("id,name\ncsv1,=1+1\ncsv2,Ștefan Țară")
    for address in ("/staff/gradebook.csv", "/staff/assignments/closed/marks.csv"):
        reply = teacher.user.get(address)
        assert reply.text.startswith("\ufeffid,name,") and reply.headers["Content-Disposition"].startswith("attachment")
        assert "\r\ncsv1,'=1+1," in reply.text and "\r\ncsv2,Ștefan Țară," in reply.text


def test_one_checks_mark_comes_before_lateness_and_can_be_undone(teacher, ana):
    attempt = f"/staff/attempts/{ana.hand_in(DIVIDES_BY_N, 'halved').json['id']}"
    assert teacher.mark(ana, "halved") == "1"
    for check, score in [("1/test_variances", "3"), ("1/test_variances", "-1"), ("", "1"), ("2/test_variances", "1")]:
        assert teacher.submit(attempt, "/check", check=check, score=score).status == 400
    assert teacher.submit(attempt, "/check", check="1/test_nothing", score="1").status == 404
    teacher.submit(attempt, "/check", check="1/test_variances", score="1", comment="Nearly.", reason="A small slip.")
    assert teacher.mark(ana, "halved") == "1.5" and "attempt 1 3 / 7" in text_of(teacher.user.get(attempt))
    logged = (
        "the check test_variances of spread set to 1 of 2, where it had 0, with the comment “Nearly.” A small slip."
    )
    assert logged in text_of(teacher.user.get("/staff/changes"))
    teacher.decide(ana, "check/spread", "halved", check="1/test_variances", score="3", extra="on")
    assert teacher.mark(ana, "halved") == "2.5"
    assert "set to 3 of 2 with extra credit, where it had 0" in text_of(teacher.user.get("/staff/changes"))
    assistant = Staff(*teacher.invite("id,name,role\nabe,Abe,assistant"))
    for mark in ("1.5", "1"):
        assert (assistant.undo().status, teacher.mark(ana, "halved")) == (302, mark)


def test_an_override_that_no_longer_fits_holds_the_mark_even_if_its_attempt_no_longer_wins(server, teacher, ana):
    first, other = (ana.hand_in(DIVIDES_BY_N, each).json["id"] for each in ("practice", "last"))
    ana.hand_in(RIGHT.replace("np.mean(X, axis=0)", "np.mean(X, axis=0) + (len(X) == 2)"), "practice")
    server.python(f"""
        from grader.site.coursework.changes import CheckOverride, decide
        full_marks_of_old = CheckOverride("spread", {first!r}, "test_variances", 0.2, 0.2, 0)
        of_a_removed_check = CheckOverride("spread", {other!r}, "test_gone", 1, 1, 0)
        decide(None, "Right after all.", "practice", Person.objects.get(key={ana.id!r}), full_marks_of_old)
        decide(None, "Right after all.", "last", Person.objects.get(key={ana.id!r}), of_a_removed_check)
        """)
    assert csv_row(teacher, ana)["practice"] == ""
    assert f'"/staff/attempts/{first}">another attempt' in teacher.user.get(teacher.student_page(ana, "practice")).text
    assert '"1/test_variances" selected' in teacher.user.get(f"/staff/attempts/{first}").text
    teacher.submit(f"/staff/attempts/{first}", "/check", check="1/test_variances", score="2")
    assert csv_row(teacher, ana)["practice"] == "4"
    assert "that check is gone" in teacher.user.get(teacher.student_page(ana, "last")).text


def test_a_checks_mark_that_could_move_nothing_is_refused(teacher, ana):
    ana.hand_in(with_answer(RIGHT, "First."), "last")
    ana.hand_in(with_answer(DIVIDES_BY_N, "Second."), "last")
    for check in ("1/test_variances", "1/question_why"):
        assert teacher.decide(ana, "check/spread", "last", check=check, score="1").status == 409
    teacher.decide(ana, "override/spread", "last", score="5")
    assert teacher.decide(ana, "check/spread", "last", check="2/test_variances", score="1").status == 409


def test_a_comment_reaches_the_student_and_moves_no_mark(teacher, ana):
    ana.hand_in(DIVIDES_BY_N, "practice")
    assert teacher.decide(ana, "comment/spread", "practice", text=" ").status == 400
    assert teacher.decide(ana, "comment/spread", "practice", text="Come and see me.", reason="").status == 302
    ana.sign_in()
    assert teacher.mark(ana, "practice") == "2" and "Come and see me." in ana.get("/work/practice/spread").text
    teacher.undo()
    assert "Come and see me." not in ana.get("/work/practice/spread").text


def test_needs_you_has_a_row_for_each_cause_and_an_overtaken_check_is_confirmed(server, teacher):
    ana, bo, cy, di = teacher.invite("id,name\nn1,Ana\nn2,Bo\nn3,Cy\nn4,Di")
    for student in (ana, bo, cy):
        student.hand_in(DIVIDES_BY_N, "regraded")
    appealed = di.hand_in(with_answer(DIVIDES_BY_N), "regraded").json["id"]
    di.sign_in().post(f"/appeals/new/{appealed}", check="test_variances", message="It is right.")
    di.hand_in(with_answer(RIGHT), "regraded")
    teacher.decide(ana, "check/spread", "regraded", check="1/test_variances", score="1")
    server.python("""
        attempts, now = Attempt.objects.filter(assignment="regraded"), timezone.now()
        right = attempts.get(person__key="n4", number=2)
        attempts.filter(person__key="n1").update(result=right.result, score=4, graded=now, exercise_digest="earlier")
        attempts.filter(person__key__in=["n2", "n3"]).update(held="The grader failed.", graded=now)
        """)
    page = teacher.user.get("/staff/assignments/regraded")
    rows = r"1 student The checks have changed.* 2 students The grader failed.* Confirm the.* Appeals.* Answers to"
    assert re.search(rows, text_of(page)) and page.text.count('<li id="need-') == 5
    narrowed = teacher.user.get(re.search(r'href="([^"#]+)#marks">2 students', page.text)[1])
    assert re.findall(r"<small><bdi>(\w+)", narrowed.text) == ["n2", "n3"]

    student = teacher.user.get(teacher.student_page(ana, "regraded"))
    assert "Staff set test_variances to 1 of 2, and it now has 2 of 2." in text_of(student)
    assert '"1/test_variances" selected' in student.text
    teacher.decide(ana, "check/spread", "regraded", check="1/test_variances", score="1")
    assert teacher.mark(ana, "regraded") == "3"


def test_a_long_table_is_sorted_as_a_whole_and_shown_in_pages(teacher):
    teacher.invite("id,name\n" + "".join(f"many{number:03},Many {number:03}\n" for number in range(301)))

    def ids(query):
        return re.findall(r"<small><bdi>(\w+)", teacher.user.get(f"/staff/gradebook?q=many&{query}").text)

    assert (len(ids("")), ids("page=2"), ids("sort=-name&page=2")) == (300, ["many300"], ["many000"])
    assert len(ids("sort=nothing&page=x")) == 300


def test_the_pages_follow_new_marks_and_keep_what_the_teacher_was_doing(tess):
    roster = "id,name,email\nl1,Łukasz Quill,\nl2,Ștefan Quill,\nl3,Zoë O'Hara,quill@example.org"
    lukasz, stefan, zoe = tess.invite(roster)
    stefan.hand_in(DIVIDES_BY_N, "lab")
    with chromium() as browser, visit(browser, tess.user, PHONE) as page:
        page.clock.install()
        page.goto("/staff/gradebook?q=quill")
        names, search = page.locator("tbody th a"), page.get_by_role("searchbox")
        for words, found in [("LUKASZ", lukasz), ("quill stefan", stefan), ("zoe ohara", zoe), ("l2 q", stefan)]:
            search.fill(words)
            expect(names).to_have_text([found.name])
        search.fill("quill")
        for order in ("ascending", "descending"):
            page.get_by_role("link", name=re.compile("^lab")).click()
            expect(page.locator("[aria-sort]")).to_have_attribute("aria-sort", order)
        expect(names).to_have_text([stefan.name, lukasz.name, zoe.name])
        cell = page.get_by_role("row", name=zoe.name).get_by_role("link").nth(9)
        cell.focus()
        scrolled = page.locator(".grid").evaluate("(grid) => grid.scrollLeft")
        zoe.hand_in(RIGHT, "lab")
        page.clock.run_for(30_000)
        expect(names).to_have_text([zoe.name, stefan.name, lukasz.name])
        expect(cell).to_have_text("(4)")
        expect(cell).to_be_focused()
        expect(search).to_have_value("quill")
        assert page.locator(".grid").evaluate("(grid) => grid.scrollLeft") == scrolled > 0
        assert_accessible(page)

        page.goto("/staff/assignments/lab?q=quill")
        page.get_by_text("1 × Your variances are divided by n").click()
        lukasz.hand_in(DIVIDES_BY_N, "lab")
        page.clock.run_for(30_000)
        expect(page.locator("details[open] .names a")).to_have_text([lukasz.name, stefan.name])
        page.get_by_role("link", name="2 / 3").click()
        expect(names).to_have_text([lukasz.name, stefan.name])
        page.context.clear_cookies()
        page.clock.run_for(30_000)
        expect(page.get_by_text("This page is not up to date. You are not signed in.")).to_be_visible()


def test_an_unchanged_page_is_not_made_again(teacher, ana):
    def status():
        tag = teacher.user.get("/staff").headers["ETag"]
        return tag, teacher.user.browse("GET", "/staff", None, {"If-None-Match": tag}).status

    tag, _ = next(each for each in (status(), status()) if each[1] == 304)  # a new minute may begin within one try
    ana.hand_in(RIGHT, "practice")
    assert teacher.user.browse("GET", "/staff", None, {"If-None-Match": tag}).status == 200
