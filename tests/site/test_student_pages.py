"""What a student sees and can do, in Chromium: the home, each kind of file, uploads, the handout and tokens."""

import io
import json
import re
import zipfile
import zlib

import pytest
from browsing import PHONE, assert_accessible, chromium, expect, pass_on, visit
from harness import DIVIDES_BY_N, RIGHT, STUB, small_course
from serving import OPEN, Server, from_now
from working import ExercisePage

MARKUP = "<img src=x onerror=alert(1)>"
# Typed answers with personal inputs, a table, and code that has no stub.
PAPER = {
    "exercises/paper/exercise.yaml": "title: On paper\nstatement: Add 3 and 4.\n",
    "exercises/paper/paper.yaml": "student:\n\n# See `python eigengrade.py show`.\n'sums':\n  'total': # whole\n",
    "exercises/paper/paper.csv": "Replace this.\n",
    "solutions/paper/paper.py": "TOTAL = 7\n",
    "exercises/paper/personal.py": "def statement(rng):\n    return f'Your number is {rng.integers(99)}.'\n",
    "exercises/paper/test_public.py": """
        def test_all(answers, handed_in):
            assert answers.get("sums", "total") == "7"
            assert handed_in[".csv"].startswith("größe")
        """,
    "solutions/paper/paper.yaml": "student: Emmy\nsums:\n  total: 7\n",
    "solutions/paper/paper.csv": "größe\n2\n",
}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    assignments = {
        "week": f"exercises: [spread, paper], title: Week, {OPEN}, due: 2099-03-02 18:00",
        "late": f"exercises: {{spread: 10}}, title: Late, {OPEN}, due: {from_now(hours=-1)}, attempts: 1, "
        "late: {percent_per_day: 10}",
        "test": f"exercises: [spread], title: Test, {OPEN}, due: {from_now(days=1)}, hidden_results: after_due",
        "closed": f"exercises: [spread], title: Past, {OPEN}, due: {from_now(days=-1)}",
        "unopened": "exercises: [spread], title: Secret",
    }
    settings = "title: Small\nseed: 918273645546372819\nassignments:\n"
    settings += "".join(f"  {name}: {{{keys}}}\n" for name, keys in assignments.items())
    course = small_course(folder / "course", PAPER | {"exercises/course.yaml": settings})
    with Server(folder, course, "--jobs", 1) as running:
        yield running


@pytest.fixture(scope="module")
def people(server):
    return server.invite(*(f"Student {number}" for number in range(16)), Tess="teacher")


@pytest.fixture(scope="module")
def teacher(people):
    return people.pop().sign_in()


@pytest.fixture
def ana(people):
    return people.pop(0).sign_in()


@pytest.fixture(scope="module")
def tab(server):
    with chromium() as browser, visit(browser, base_url=server.url, timezone_id="Asia/Tokyo", locale="en-GB") as page:
        yield page


@pytest.fixture
def work(tab, ana):
    return ExercisePage(pass_on(tab, ana))


def card(page, title):
    return page.locator(".assignment", has=page.get_by_role("heading", name=title, exact=True))


def upload(work, files):
    work.press("Upload")
    chosen = [{"name": name, "mimeType": "text/plain", "buffer": content} for name, content in files.items()]
    work.page.get_by_label("Files, a notebook or a zip").set_input_files(chosen)


def test_the_home_has_dates_marks_and_the_next_thing_to_do(work, ana, server):
    page = work.page
    page.goto("/")
    expect(page.locator(".next")).to_contain_text("Late")
    ana.hand_in(RIGHT, "late")
    ana.hand_in(DIVIDES_BY_N)
    ana.hand_in(RIGHT, "test")
    server.python(f"""
        from grader.site.coursework.changes import MarkOverride, decide
        ana, tess = Person.objects.get(key="{ana.id}"), Person.objects.get(key="tess")
        decide(tess, "A private reason", "closed", ana, MarkOverride("spread", 3, 4, 0, "Well tried {MARKUP}"))
        Attempt.objects.filter(person=ana, assignment="week").update(held="The grader failed.")
    """)
    page.reload()
    assert page.locator(".assignment h2").all_text_contents() == ["Late", "Test", "Week", "Past"]
    expect(card(page, "Late")).to_contain_text(re.compile(r"No attempts left\s*Late: −1\s+9 / 10"))
    expect(card(page, "Week")).to_contain_text(re.compile(r"Tue,? 3 Mar 2099, 0?3:00.*Held for your teacher", re.S))
    expect(card(page, "Past")).to_contain_text(f"Your teacher set this mark. Well tried {MARKUP}")
    assert " / " not in card(page, "Test").inner_text() + card(page, "Week").inner_text()
    assert "private" not in page.content()
    expect(page.locator(".next")).to_contain_text("On paper")
    page.set_viewport_size(PHONE)
    assert_accessible(page)


def test_a_withheld_result_shows_nothing_of_the_hidden_checks(work):
    work.open(assignment="test").write(DIVIDES_BY_N)
    work.hand_in(1)
    expect(work.result).to_contain_text("shown after the due date")
    text = work.page.locator("main").text_content()
    assert not re.search(r"2 / 4|Variances divide|divided by n\.|Counts", text)


def test_the_last_attempt_is_asked_about_and_its_lateness_is_shown(work):
    work.open(assignment="late").write(DIVIDES_BY_N)
    work.press("Hand in")
    work.press("Not yet")
    expect(work.page.locator("#hand-in")).to_be_enabled()
    work.write(RIGHT)
    work.press("Hand in")
    work.press("Use it")
    expect(work.result).to_contain_text(re.compile(r"Attempt 1.*10 / 10.*Late: −1\. It counts as 9", re.S))
    work.write(DIVIDES_BY_N)
    work.press("Hand in")
    expect(work.notice).to_contain_text("No attempt is left")


def test_a_failure_marks_its_line_and_what_is_printed_stays_text(work):
    page = work.open().page
    assert_accessible(page)
    work.write(f"def centre(X):\n    print('{MARKUP}')\n    raise ValueError('{MARKUP}')\n")
    page.keyboard.press("Control+Enter")
    expect(work.marked_lines()).to_have_text("3")
    expect(work.result).to_contain_text(f"ValueError: {MARKUP}")
    work.press("Rerun this case")
    expect(page.locator("#output")).to_contain_text(re.compile("ValueError.*The script, with the whole input", re.S))
    work.press("Go to line 3")
    page.keyboard.press("Enter")
    page.keyboard.type("pass")
    assert work.text().endswith("')\n    pass\n")
    expect(work.marked_lines()).to_have_count(0)

    work.write(f"import matplotlib.pyplot as plt\nprint('{MARKUP}')\nplt.plot([1, 3, 2])\nplt.show()\n1 / 0\n")
    page.keyboard.press("Control+Shift+Enter")
    expect(page.locator("#output")).to_contain_text(re.compile(f"{re.escape(MARKUP)}.*ZeroDivisionError", re.S))
    expect(work.marked_lines()).to_have_text("5")
    [plot] = page.locator("main img").all()
    assert plot.evaluate("async (image) => (await image.decode(), image.naturalWidth)") > 100
    assert_accessible(page)


def test_newer_work_can_be_handed_in_while_a_slow_attempt_is_graded(work):
    def as_if_queued(route):
        route.fulfill(status=202, json=route.fetch().json() | {"html": None})

    work.page.route("**/hand-in*", as_if_queued, times=1)
    work.page.route("**/results/*", as_if_queued)
    work.open().write(DIVIDES_BY_N)
    work.press("Hand in")
    expect(work.result).to_contain_text("handed in, and is being graded")
    expect(work.standing).to_have_text("Handed in as attempt 1")
    work.write(RIGHT)
    work.press("Hand in")
    expect(work.standing).to_have_text("Handed in as attempt 2")
    work.page.unroute_all(behavior="wait")
    expect(work.result).to_contain_text("4 / 4")


def test_hints_come_one_at_a_time(work):
    task = work.open().page.locator("#task")
    assert not re.search("Subtract|Hint 2", task.inner_text())
    task.get_by_text("Hint 1 of 2").click()
    assert "Subtract the mean" in task.inner_text()
    assert "Divide by n - 1" not in task.inner_text()
    work.write("def centre(X):\n    return X\n")
    work.press("Check")
    work.press("Hint")
    expect(task.get_by_text("Divide by n - 1")).to_be_in_viewport()
    expect(task.get_by_text("Hint 2 of 2")).to_be_focused()


def test_typed_answers_are_previewed_and_stored_as_the_file(work, ana):
    page = work.open("paper").page
    expect(page.locator("#personal")).to_contain_text(re.compile(rf"{ana.name}\s*Your number is \d+"))
    expect(page.get_by_role("tab")).to_have_text(["paper.yaml", "paper.csv", "paper.py"])
    assert "eigengrade.py" not in page.locator("#answers").inner_text()
    for typed, read in {
        "2 + 3 = 5": "the number 5",
        "1,5": "the number 1.5 or the vector ( 1 , 5 )",
        "sqrt(2": "Column 7: expected ), but the line ends.",
        "82%": "the text 82%",
        "<b>none": "the text <b>none",
        "7": "the number 7",
    }.items():
        work.field("sums", "total").fill(typed)
        expect(work.field("sums", "total")).to_have_accessible_description(read)
    work.show_file("paper.csv")
    table = {"name": "My table.csv", "mimeType": "text/csv", "buffer": "größe\r\n1\r\n".encode("utf-16")}
    page.locator("#data-file").set_input_files(table)
    expect(page.locator("#data pre")).to_have_text("größe\n1")
    work.hand_in(1)
    expect(work.result).to_contain_text("Every check passes")
    text = ana.get("/work/week/paper/draft").json["draft"]["files"]["paper.yaml"]
    assert f"student: {ana.name}\n" in text
    assert text.endswith("'sums':\n  total: 7 # whole\n")


def test_answers_in_a_layout_of_their_own_are_shown_as_text(work, ana):
    own = f"student: {ana.name}\nsums: {{total: 7}}\n"
    upload(work.open("paper"), {"paper.yaml": own.encode()})
    work.press("Put in the editor")
    expect(work.page.locator("#answers-mode")).to_contain_text("shown as text")
    assert work.text() == own
    work.write(own.replace(ana.name, "Someone Else"))
    expect(work.standing).to_contain_text(f"Write student: {ana.name}")


def test_an_upload_asks_which_file_is_meant_and_keeps_what_it_replaces(work):
    work.open().write("# my own start\n")
    upload(work, {"spread.py": STUB.encode()})
    expect(work.page.get_by_role("dialog")).to_contain_text("No answer to this exercise")
    work.press("Cancel")
    upload(work, {"first.py": DIVIDES_BY_N.encode(), "second.py": RIGHT.encode()})
    expect(work.page.get_by_role("dialog")).to_contain_text("Which of these")
    assert_accessible(work.page)
    work.press("second.py")
    work.press("Put in the editor")
    expect(work.notice).to_contain_text("kept under History")
    assert work.text() == RIGHT
    work.press("Undo")
    expect(work.page.locator(".ace_content")).to_contain_text("my own start")


def test_a_zip_with_a_notebook_and_a_module_is_handed_in_and_comes_back(work):
    cells = [{"cell_type": "code", "source": "from tools import *\n" + RIGHT[RIGHT.index("def variances") :]}]
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("work/spread.ipynb", json.dumps({"nbformat": 4, "metadata": {}, "cells": cells}))
        archive.writestr("work/tools.py", RIGHT[: RIGHT.index("def variances")])
    upload(work.open(), {"work.zip": packed.getvalue()})
    work.press("Hand in as it is")
    expect(work.result).to_contain_text("4 / 4")
    expect(work.standing).to_have_text("Nothing to hand in yet")
    work.press("History")
    work.press("Bring back attempt 1")
    expect(work.page.get_by_role("tab")).to_have_text(["spread.py", "tools.py"])
    work.press("Check")
    expect(work.result).to_contain_text("Every public check passes")


def test_the_handout_is_made_once_and_carries_each_name(work, ana, teacher, server):
    page = work.page
    page.goto("/handout/week")
    expect(page.get_by_role("link", name="Download week.zip")).to_be_visible()
    assert_accessible(page)
    with page.expect_download() as download:
        work.press("Download week.zip", "link")
    [kept] = server.data.glob("handouts/*/*.zip")
    made = kept.stat().st_mtime_ns
    for user, content in ((ana, download.value.path().read_bytes()), (teacher, teacher.get("/handout/week/zip").body)):
        archive = zipfile.ZipFile(io.BytesIO(content))
        assert len(set(archive.namelist())) == len(archive.namelist())
        assert not [name for name in archive.namelist() if name.endswith("test_hidden.py")]
        answers = archive.read("week/paper.yaml").decode()
        assert f"student: {user.name}\n" in answers
        cells = ["".join(cell["source"]) for cell in json.loads(archive.read("week/workbook.ipynb"))["cells"]]
        assert f"%%writefile paper.yaml\n{answers}" in cells
        assert str(zlib.crc32(answers.strip().encode())) in cells[1]
        assert archive.read("week/.eigengrade/site-url").decode().strip() == server.url
    assert kept.stat().st_mtime_ns == made
    assert [ana.get(f"/{path}").status for path in ("handout/unopened/zip", "work/unopened/spread")] == [404, 404]


def test_a_token_is_shown_once_and_can_be_revoked(work, ana):
    work.page.goto("/")
    work.press("make a token", "link")
    work.press("Make a token")
    ana.token = work.page.locator(".secret").inner_text()
    assert_accessible(work.page)
    assert ana.check(RIGHT).status == 200
    work.page.goto("/token")
    assert ana.token not in work.page.content()
    work.press("Revoke all")
    expect(work.page.get_by_role("status")).to_contain_text("no longer work")
    assert ana.check(RIGHT).status == 401


def test_the_guide_to_proofs_fits_a_phone(work):
    work.page.set_viewport_size(PHONE)
    work.page.goto("/proofs")
    expect(work.page.get_by_role("heading", level=2).first).to_be_visible()
    assert_accessible(work.page)
