"""An LMS's download, uploaded in the browser, marked on the site, and taken back as files."""

import csv
import io
import random
import re
import shutil
import zipfile

import pytest
from browsing import PHONE, assert_accessible, chromium, expect, visit
from essays import UNVERIFIED, VERIFIED, essay, essay_course
from harness import DIVIDES_BY_N, RIGHT, write
from serving import Server, until
from staffing import Staff, send, text_of

from grader.marking import written_answer

DATES = "time_zone: UTC, due: 2027-03-27 18:00, late: {percent_per_day: 10}"
IN_TIME, LATE = "Friday, 26 March 2027, 9:00 AM", "Sunday, 28 March 2027, 9:00 AM"
CLASS = {
    "Ana Pop_1": {"spread.py": RIGHT, "lemma.proof": VERIFIED} | essay("It is unbiased."),
    "Bo Li_2": {"spread.py": DIVIDES_BY_N, "lemma.proof": UNVERIFIED} | essay("It is  unbiased."),
    "Cy Wu_3": {"spread.py": RIGHT, ".DS_Store": random.Random(1).randbytes(2_100_000)},  # so it comes in two parts
    "Di Ro_4": {"a/spread.py": RIGHT, "b/spread.py": DIVIDES_BY_N},
}


def download(students=CLASS):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for owner, files in students.items():
            for name, text in files.items():
                archive.writestr(f"{owner}_assignsubmission_file/{name}", text)
    return content.getvalue()


def worksheet():
    """Out of 90, so that each point counts ten. Bo is a day late."""
    text = io.StringIO()
    rows = csv.writer(text)
    rows.writerow(["Identifier", "Full name", "Status", "Grade", "Maximum grade", "Last modified (submission)"])
    for name, number in (owner.split("_") for owner in CLASS):
        time = LATE if name == "Bo Li" else IN_TIME
        rows.writerow([f"Participant {number}", name, "Submitted for grading -  - ", "", "90.00", time])
    return text.getvalue().encode("utf-8-sig")


def grades(content):
    return {row["Identifier"][-1]: row["Grade"] for row in csv.DictReader(io.StringIO(content.decode("utf-8-sig")))}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("uploads")
    with Server(folder, essay_course(folder / "course", week=DATES, other=DATES, third=DATES), "--jobs", 1) as running:
        yield running


@pytest.fixture(scope="module")
def teacher(server):
    return Staff(*server.invite(Tess="teacher"))


def test_a_teacher_needs_only_a_browser(server, teacher, tmp_path):
    write(tmp_path, {"week 3.zip": download(), "Grades.csv": worksheet()})
    with chromium() as browser, visit(browser, teacher.user) as page:

        def marks_for_moodle():
            with page.expect_download() as saved:
                page.get_by_role("link", name="moodle-worksheet.csv").click()
            return {number: grade for number, grade in grades(saved.value.path().read_bytes()).items() if grade}

        page.get_by_role("link", name="Uploads").click()
        page.get_by_label("Assignment").select_option("week")
        page.get_by_label("Download of all submissions").set_input_files(tmp_path / "week 3.zip")
        page.get_by_label("Roster").set_input_files(tmp_path / "Grades.csv")
        assert_accessible(page)
        page.get_by_role("button", name="Upload and grade").click()
        expect(page.locator("#files")).to_contain_text("1 of 4 students have a mark")
        expect(page.locator("#needs-you")).to_contain_text("It is unclear which file is the answer")
        assert marks_for_moodle() == {"3": "40.00"}
        here = page.url

        for question, answers, key in (("why", "It is", "1"), ("Proof of bound", "Cauchy", "2")):
            page.goto("/staff/marking")
            page.get_by_role("link", name=f"Mark {question} in week").click()
            expect(page.locator("main")).to_contain_text(answers)
            page.wait_for_load_state()  # the keys need its script
            page.keyboard.press(key)
            page.keyboard.press("Enter")
            expect(page.get_by_role("heading", name="All marked")).to_be_visible()
        assert teacher.user.get(f"{here.removeprefix(server.url)}/marks/grades.csv").status == 409

        page.goto(here)
        page.get_by_label("Student", exact=False).first.select_option(label="Di Ro (di-ro-4)")
        page.get_by_label("Exercise").select_option(label="Spread")
        page.get_by_role("textbox", name="Mark It is final").fill("3,5")
        page.get_by_label("Reason").fill("She says that she meant b.")
        page.get_by_role("button", name="Override").click()
        expect(page.locator("#files")).to_contain_text("4 of 4 students have a mark")
        # Ana: 4 + 2 + 2. Bo: 2 + 2 + 1, less a tenth.
        assert marks_for_moodle() == {"1": "80.00", "2": "45.00", "3": "40.00", "4": "35.00"}
        page.set_viewport_size(PHONE)
        assert_accessible(page)

        page.get_by_role("link", name="Class report").click()
        page.get_by_role("link", name="Bo Li").first.click()
        expect(page.locator("main")).to_contain_text("Says that dividing by n is biased.")
        assert page.evaluate("window.origin") == "null"


def settled(teacher, here):
    """An upload's page, once nothing runs."""
    until(lambda: teacher.user.get(f"{here}/progress").json is None)
    return teacher.user.get(here)


def upload(teacher, name, content, roster=None, assignment="other"):
    files = {"download": send(teacher, name, content), "roster": send(teacher, "w.csv", roster) if roster else ""}
    return teacher.user.post("/staff/uploads/add", assignment=assignment, **files).headers["Location"]


def test_marks_follow_the_rubric_newer_files_and_an_undo(server, teacher):
    def marks():
        settled(teacher, here)
        rows = csv.DictReader(io.StringIO(teacher.user.get(f"{here}/marks/grades.csv").text))
        return {row["name"]: (row["score"], row["max_score"]) for row in rows}

    two = {owner: CLASS[owner] for owner in ("Ana Pop_1", "Di Ro_4")}
    here = upload(teacher, "a.zip", download(two), worksheet())
    assert marks() == {"Ana Pop": ("", "9"), "Di Ro": ("", "9")}
    why, answer = "/staff/marking/other/spread/question_why", written_answer("It is unbiased.").digest
    assert teacher.user.post(f"{why}/save", answer=answer, seen=0, item="bias").status < 400
    server.python("""
        from grader.site.coursework import changes
        changes.decide(None, "More.", "other", None, changes.ItemPoints("spread", "question_why", "bias", 3))
        """)
    assert marks()["Ana Pop"] == ("9", "10")
    assert teacher.submit(here, "/override", student="di-ro-4", exercise="*", score="11").status == 400
    assert teacher.submit(here, "/override", student="di-ro-4", exercise="*", score="6", comment="12").status == 302
    assert marks()["Di Ro"] == ("6", "10")
    assert teacher.submit(here, "/override", student="di-ro-4", exercise="lemma", score="1").status == 409
    assert teacher.undo().headers["Location"] == f"{here}?saved"

    two["Ana Pop_1"] = CLASS["Ana Pop_1"] | {"spread.py": DIVIDES_BY_N}
    assert teacher.user.post(f"{here}/replace", download=send(teacher, "b.zip", download(two))).status == 302
    assert marks() == {"Ana Pop": ("7", "10"), "Di Ro": ("", "10")}
    with zipfile.ZipFile(io.BytesIO(teacher.user.get(f"{here}/marks.zip").body)) as archive:
        assert grades(archive.read("moodle-worksheet.csv"))["1"] == "63.00"
        assert not [name for name in archive.namelist() if name.startswith(".")]
    for name in (".eigengrade-output/last-run.json", "../summary.json", "..%2F..%2F..%2Fsite.json"):
        assert teacher.user.get(f"{here}/marks/{name}").status == 404

    assert teacher.user.post(f"{here}/delete").status == 302
    assert teacher.user.get(here).status == 404
    assert not (server.data / "uploads" / here.rpartition("/")[2]).exists()


def test_an_override_is_held_once_its_maximum_changes_whatever_the_output_folder_remembers(server, teacher):
    def mark():
        settled(teacher, here)
        [row] = csv.DictReader(io.StringIO(teacher.user.get(f"{here}/marks/grades.csv").text))
        return row["score"]

    here = upload(teacher, "c.zip", download({"Cy Wu_3": {"spread.py": RIGHT}}), assignment="third")
    assert mark() == "4"
    teacher.submit(here, "/override", student="cy-wu-3", exercise="*", score="9")
    assert mark() == "9"
    shutil.rmtree(server.data / "uploads" / here.rpartition("/")[2])  # which no backup has
    rubric = "/staff/marking/third/spread/question_why/rubric"
    for points in ("3", "1"):  # out of 10, and then out of 8
        seen = re.search(r'name="seen" value="(\w+)"', teacher.user.post(rubric, item="bias", points=points).text)[1]
        assert teacher.user.post(rubric, item="bias", points=points, seen=seen, reason="A test.").status == 302
        assert mark() == ""
    teacher.submit(here, "/override", student="cy-wu-3", exercise="*", score="8")
    assert mark() == "8"


@pytest.mark.parametrize(
    ("name", "content", "roster", "message"),
    [
        ("repositories.txt", b"id,url\nana,./ana\n", None, "repositories.txt is not a zip."),
        ("a.zip", download({"Ana Pop_1": {"spread.py": RIGHT}}), b"\xff\xfe\x00", " w.csv"),
    ],
    ids=["no zip", "bad roster"],
)
def test_a_bad_file_is_named_without_the_servers_paths(server, teacher, name, content, roster, message):
    here = upload(teacher, name, content, roster)
    said = re.search(r'role="alert">(.*?)</p>', settled(teacher, here).text, re.DOTALL)[1]
    assert message in f" {said}" and str(server.data) not in said
    assert teacher.user.get(f"{here}/marks/grades.csv").status == 409


def test_a_file_that_is_too_large_or_incomplete_is_refused(teacher):
    assert teacher.user.post("/staff/uploads/files", name="a.zip", size=10**9 + 1).status == 413
    cut = send(teacher, "a.zip", download(), lose=1)
    assert "Only a part of a.zip" in text_of(teacher.user.post("/staff/uploads/add", assignment="other", download=cut))
