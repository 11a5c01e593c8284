"""Overrides, lateness, and the way from an LMS's download back to its upload."""

import shutil
import zipfile
from datetime import UTC, datetime

import pytest
from harness import DIVIDES_BY_N, RIGHT, records, small_course, write

from grader.batch.last_run import LastRun
from grader.batch.lateness import Deadlines
from grader.batch.overrides import Overrides
from grader.course.loading import load_course, select
from grader.errors import UserError
from grader.marks import make_record
from grader.record import ExerciseResult
from grader.submissions.roster.student_index import StudentIndex
from grader.submissions.submission import Submission, Work

HEADER = "student,exercise,score,comment\n"
CLASS = [
    Submission("ana", "Ana Pop", email="ana@example.org"),
    Submission("ana-2", "Ana Pop"),
    Submission("0042", "Ștefan Ionescu"),
]


def week3(folder, rules):
    text = "title: Small course\nseed: 918273645546372819\n"
    text += f"assignments:\n  week3: {{exercises: {{spread: 10}}, {rules}}}\n"
    return select(load_course(small_course(folder, {"exercises/course.yaml": text})), assignment="week3")


def three_quarters(selection, submission):
    return make_record(selection, submission, [ExerciseResult("spread", 3, 4)])


def overridden(folder, text):
    selection = week3(folder, "")
    path = write(folder, {"marks.csv": text}) / "marks.csv"
    overrides = Overrides(path, selection, StudentIndex(CLASS), LastRun(), lambda student: None)
    return [overrides.apply(three_quarters(selection, each)).score for each in CLASS]


@pytest.mark.parametrize(
    ("text", "scores"),
    [
        (HEADER + "ana,spread,9,\nana-2,,0,Copied\n", [9, 0, 7.5]),
        (HEADER + "ANA@example.org,Spread,9,\nana,spread,9,\n", [9, 7.5, 7.5]),
        (HEADER + "42,total,10,\n", [7.5, 7.5, 10]),
        (
            'Week 3\n\nScore;Student;Exercise\r\n8,25;"Ionescu, Stefan";spread\r\n;;\r\n'.encode("utf-16"),
            [7.5, 7.5, 8.25],
        ),
        (HEADER, [7.5, 7.5, 7.5]),
    ],
)
def test_overrides_are_read_as_teachers_write_them(tmp_path, text, scores):
    assert overridden(tmp_path, text) == scores


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER + "Ana Pop,spread,9,\n", "line 2: 'Ana Pop' fits several students. Write one of these ids: ana, ana-2"),
        (HEADER + "zoe,spread,9,\n", "line 2: there is no student 'zoe'"),
        (HEADER + "ana,sprad,9,\n", "'sprad' is no exercise"),
        (HEADER + "ana,spread,,Good\n", "must be a number"),
        (HEADER + "ana,spread,-1,\n", "must be a number"),
        (HEADER + "ana,spread,nan,\n", "must be a number"),
        (HEADER + "ana,spread,7,5\n", "is 7,5 the score"),
        (HEADER + "ana,spread,85,\n", "85 is more than the 10 points"),
        (HEADER + "ana,spread,9,\nana@example.org,spread,8,\n", "lines 2 and 3 conflict"),
        (HEADER + "ana,spread,9,\nana,total,8,\n", "lines 2 and 3 conflict"),
        ("student,exercice,score\nana,spread,9\n", "needs the columns student, exercise, score"),
    ],
)
def test_a_doubtful_override_is_an_error(tmp_path, text, message):
    with pytest.raises(UserError, match=message):
        overridden(tmp_path, text)


def test_overrides_are_remembered_and_flagged_once_the_work_changes(desk):
    def override():
        return records(desk.out)["bo"]["exercises"][0]["override"]

    desk.write({"marks.csv": HEADER + "bo,spread,3,Nearly <there>\n", "bad.csv": HEADER + "cy,spread,5,\n"})
    assert "bo: 2/4 → 3/4 (spread: an override was added)" in desk.grade("--overrides", "marks.csv")
    assert "Nearly &lt;there&gt;" in (desk.out / "feedback/bo.html").read_text()
    before = desk.files()
    desk.grade("--overrides", "bad.csv", code=2)
    assert desk.files() == before

    (desk.folder / "marks.csv").unlink()
    desk.write({"class/bo/spread.py": DIVIDES_BY_N + "# again\n"})
    said = desk.grade()
    assert (
        "the copy from the last run is used" in said and "changed since your override, which still counts: bo" in said
    )
    assert (desk.scores()["bo"], override()["comment"], override()["work_changed"]) == ("3", "Nearly <there>", True)

    desk.write({"class/bo/spread.py": RIGHT})
    desk.grade()
    assert (desk.scores()["bo"], override()["graded_score"], override()["unconfirmed"]) == ("", 4, True)

    desk.write({"marks.csv": HEADER + "bo,spread,3.5,Sent late\n"})
    desk.grade()
    assert (desk.scores()["bo"], override()["work_changed"]) == ("3.5", False)


def test_overrides_follow_a_folder_that_is_moved_or_copied(desk):
    desk.write({"marks.csv": HEADER})
    desk.grade("--overrides", "marks.csv")
    desk = type(desk)(desk.folder.rename(desk.folder.with_name("moved")))
    desk.write({"marks.csv": HEADER + "bo,spread,3,\n"})
    desk.grade()
    assert desk.scores()["bo"] == "3"

    desk.out = desk.out.rename(desk.folder / "course/out")
    desk.write({"marks.csv": HEADER + "bo,spread,1,\n"})
    desk.grade(out=desk.out)
    assert desk.scores()["bo"] == "1"

    desk = type(desk)(shutil.copytree(desk.folder, desk.folder.with_name("copied")))
    desk.write({"marks.csv": HEADER})
    assert "Give --overrides again" in desk.grade(out="course/out", code=2)


def test_an_override_is_held_once_its_maximum_changes(desk):
    desk.write({"marks.csv": HEADER + "cy,spread,4,Full marks\n"})
    assert "since your override" not in desk.grade("--overrides", "marks.csv")
    week3(desk.folder / "course", "")
    assert "the maximum has changed since your override: cy" in desk.grade("--assignment", "week3")
    assert desk.scores() == {"ana": "10", "bo": "5", "cy": ""}
    desk.grade("--confirm", "cy")
    assert desk.scores()["cy"] == "4"


def test_an_override_does_not_pass_to_other_exercises(desk):
    desk.write({"marks.csv": HEADER + "bo,total,4,Oral\n"})
    desk.grade("--overrides", "marks.csv")
    desk.write(
        {
            "course/exercises/one/exercise.yaml": "title: One",
            "course/exercises/one/one.py": "ONE = None",
            "course/exercises/one/test_hidden.py": "import one\ndef test_one(): assert one.ONE == 1",
            "course/solutions/one/one.py": "ONE = 1",
            "class/ana/one.py": "ONE = 1",
            "class/bo/one.py": "ONE = 2",
        }
    )
    assert "forgetting any roster and overrides" in desk.grade("--exercise", "one", "--replace")
    assert desk.scores() == {"ana": "1", "bo": "0", "cy": "0"}


DUE = "due: 2027-03-27 18:00, time_zone: Europe/Bucharest"  # summer time starts that night
TENTH = DUE + ", late: {percent_per_day: 10}"


@pytest.mark.parametrize(
    ("rules", "handed_in", "score"),
    [
        (TENTH, datetime(2027, 3, 27, 18, 0, 59), 7.5),
        (TENTH, datetime(2027, 3, 27, 18, 1), 6.75),
        (TENTH, datetime(2027, 3, 27, 16, 1, tzinfo=UTC), 6.75),
        (TENTH, datetime(2027, 3, 28, 18, 0), 6.75),
        (TENTH, datetime(2027, 3, 28, 18, 1), 6),
        (TENTH, datetime(2027, 6, 1), 0),
        (DUE, datetime(2027, 6, 1), 7.5),
        (DUE + ", late: {percent_per_day: 10, of: maximum}", datetime(2027, 3, 28), 6.5),
        (DUE + ", late: {percent_per_day: 10, grace_minutes: 15}", datetime(2027, 3, 27, 18, 15), 7.5),
        (DUE + ", late: {zero_after_days: 0}", datetime(2027, 3, 27, 18, 1), 0),
        (TENTH + ", extensions: {ana@example.org: 2 days}", datetime(2027, 3, 29, 18, 0), 7.5),
        (TENTH + ", extensions: {ana: 2027-03-29}", datetime(2027, 3, 30, 0, 0), 6.75),
        (TENTH, None, 7.5),
    ],
)
def test_the_late_policy(tmp_path, rules, handed_in, score):
    selection = week3(tmp_path, rules)
    ana = Submission("ana", "Ana", {"spread": Work()}, email="ana@example.org", handed_in=handed_in)
    record = Deadlines(selection, StudentIndex([ana])).apply(three_quarters(selection, ana), ana)
    assert record.score == score
    assert record.flags == ([] if handed_in else ["The time of handing in is unknown. Nothing was taken off."])


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ("due: 2027-03-27", "line 4: `due` needs a time zone"),
        ("due: 2027-03-27, time_zone: Bucharest", "`Bucharest` is no time zone"),
        ("due: 03/04/2027, time_zone: UTC", "`03/04/2027` is no date"),
        ("late: {percent_per_day: 10}", "need a date"),
        (DUE + ", extensions: {ana: 2026-03-29}", "ends before the due date"),
    ],
)
def test_a_doubtful_schedule_is_an_error(tmp_path, rules, message):
    with pytest.raises(UserError, match=message):
        week3(tmp_path, rules)


def test_from_moodles_download_to_its_upload(desk):
    week3(desk.folder / "course", TENTH)
    with zipfile.ZipFile(desk.folder / "download.zip", "w") as archive:
        archive.writestr("Ana Pop_11_assignsubmission_file/spread.py", RIGHT.lstrip())
        archive.writestr("Bo Li_12_assignsubmission_file/spread.py", DIVIDES_BY_N.lstrip())
        archive.writestr("Cy Oh_13_assignsubmission_file/work.zip", b"PK\x03\x04 cut short")
    worksheet = """
        Identifier,Full name,Email address,Grade,Maximum grade,Last modified (submission),Last modified (grade)
        Participant 11,Ana Pop,ana@example.org,,100.00,"Sunday, 28 March 2027, 9:00 AM",-
        Participant 12,Bo Li,bo@example.org,,100.00,"Sunday, 28 March 2027, 9:00 AM",-
        Participant 13,Cy Oh,cy@example.org,,100.00,"Saturday, 27 March 2027, 9:00 AM",-
        Participant 14,Di Ng,di@example.org,,100.00,-,-
        Participant 15,Ed Yu,ed@example.org,,100.00,-,-
        """
    desk.write({"sheet.csv": worksheet, "marks.csv": HEADER + "bo@example.org,spread,6,Final\nEd Yu,total,8,Oral\n"})
    options = ["--assignment", "week3", "--replace", "--roster", "sheet.csv", "--overrides", "marks.csv"]
    assert "Handed in nothing: Di Ng, Ed Yu." in desk.grade(*options, "--reveal", path="download.zip")
    assert [row["Grade"] for row in desk.rows("moodle-worksheet.csv")] == ["90.00", "60.00", "", "", "80.00"]

    def zipped():
        with zipfile.ZipFile(desk.out / "moodle-feedback.zip") as archive:
            return {name.split("_")[0]: archive.read(name) for name in archive.namelist()}

    opened = zipped()
    desk.write({"marks.csv": HEADER + "Cy Oh,spread,1,Unreadable\n"})
    desk.grade(path="download.zip")
    assert [row["Grade"] for row in desk.rows("moodle-worksheet.csv")] == ["90.00", "45.00", "10.00", "", ""]
    [bo] = desk.out.glob("feedback/bo*.html")
    assert opened.keys() == {"Ana Pop", "Bo Li"} and zipped()["Bo Li"] == bo.read_bytes()
    assert "written anew by each run" in desk.grade("--roster", "out/moodle-worksheet.csv", path="download.zip", code=2)


def test_an_extension_takes_the_late_remark_out_of_the_next_upload(desk):
    def upload(rules):
        week3(desk.folder / "course", rules)
        desk.grade("--assignment", "week3", "--roster", "sheet.csv", "--replace", path="download")
        uploaded = (desk.out / "moodle-comments.csv").read_text("utf-8")
        desk.write({"sheet.csv": uploaded.replace("<p>", "").replace("</p>", "   ")})  # as Moodle exports it
        [row] = desk.rows("moodle-comments.csv")
        return row["Grade"], row["Feedback comments"][:16]

    worksheet = """
        Identifier,Full name,Grade,Maximum grade,Last modified (submission),Feedback comments
        Participant 11,?tefan Pop,,10,"28 March 2027, 9:00 AM",
        """
    desk.write({"sheet.csv": worksheet, "download/Ștefan Pop_11_assignsubmission_file/spread.py": RIGHT})
    assert upload(TENTH) == ("9.00", "<p>Handed in 202")
    assert upload(TENTH + ", extensions: {Ștefan Pop: 1 day}") == ("10.00", "")


def test_an_extension_or_an_override_in_moodle_counts(desk):
    status = "Submitted for grading - 1 day 2 hours late - Submission changes not allowed - Graded"
    extended = "Extension granted until: Monday, 29 March 2027, 8:00 AM"
    worksheet = f"""
        Identifier,Full name,Status,Due date,Group,Grade,Maximum grade,Last modified (submission)
        Participant 1,Ana,"{status}","27 March 2027, 6:00 PM",,,10,"30 March 2027, 7:00 AM"
        Participant 2,Bo,"{status} - {extended}","27 March 2027, 6:00 PM",,,10,"30 March 2027, 7:00 AM"
        Participant 3,Cy,Submitted for grading,"31 March 2027, 6:00 PM",,,10,"30 March 2027, 7:00 AM"
        Participant 4,Di,Submitted for grading,"1 March 2027, 6:00 PM",,,10,"27 March 2027, 7:00 AM"
        Participant 5,Ed,Submitted for grading,-,Owls,,10,"29 March 2027, 7:00 AM"
        Participant 6,Flo,"Proroga concessa fino a: lunedì, 29 marzo 2027, 08:00",-,Owls,,10,"29 March 2027, 7:00 AM"
        """
    owners = ["Ana_1", "Bo_2", "Cy_3", "Di_4", "Owls_77"]
    desk.write(
        {"sheet.csv": worksheet} | {f"download/{each}_assignsubmission_file/spread.py": RIGHT for each in owners}
    )
    week3(desk.folder / "course", TENTH)
    desk.grade("--assignment", "week3", "--roster", "sheet.csv", "--replace", path="download")
    assert [row["Grade"] for row in desk.rows("moodle-worksheet.csv")] == ["7.00", "9.00", *["10.00"] * 4]


@pytest.mark.parametrize(("folder", "team"), [("Bo Li_12", ""), ("Owls_7", "Owls")])
def test_work_keeps_its_own_time_of_handing_in(desk, folder, team):
    def worksheet(day):
        return f"""
            Identifier,Full name,Group,Grade,Maximum grade,Last modified (submission)
            Participant 11,Ana Pop,,,10,"26 March 2027, 9:00 AM"
            Participant 12,Bo Li,{team},,10,"{day} March 2027, 9:00 AM"
            Participant 13,Di Ng,,,10,-
            """

    def marks(*options):
        said = desk.grade("--assignment", "week3", "--roster", "sheet.csv", *options, path="download")
        return [row["Grade"] for row in desk.rows("moodle-worksheet.csv")], said

    week3(desk.folder / "course", TENTH)
    ana, bo = (f"download/{name}_assignsubmission_file/spread.py" for name in ("Ana Pop_11", folder))
    desk.write({ana: RIGHT, bo: DIVIDES_BY_N, "sheet.csv": worksheet(26)})
    assert marks("--replace")[0] == ["10.00", "5.00", ""]

    desk.write({bo: RIGHT, "sheet.csv": worksheet(28)})
    assert marks("--student", "Ana Pop")[0] == ["10.00", "5.00", ""]
    grades, said = marks("--reveal", "--student", "Di Ng")
    assert grades == ["10.00", "9.00", ""] and "old time" not in said and "are open" not in said

    desk.write({ana: DIVIDES_BY_N})
    assert "New work, but the old time of handing in: ana-pop-11. " in marks()[1]


def test_from_canvass_download_to_its_upload(desk):
    with zipfile.ZipFile(desk.folder / "submissions.zip", "w") as archive:
        archive.writestr("popana_41_9001_spread-1.py", RIGHT)
        archive.writestr("libo_LATE_42_9002_spread.py", DIVIDES_BY_N)
        archive.writestr("ohcy_44_9003_work.zip", b"PK\x03\x04 cut short")
    gradebook = """
        Student,ID,SIS User ID,SIS Login ID,Section,Lab 1 (555)
        Points Possible,,,,,20
        "Pop, Ana",41,,,A,
        "Li, Bo",42,,,A,
        "Ng, Di",43,,,A,
        "Oh, Cy",44,,,A,12
        """
    desk.write({"gradebook.csv": gradebook})
    said = desk.grade("--roster", "gradebook.csv", "--replace", path="submissions.zip")
    assert "Held, so the LMS keeps any earlier mark of ohcy-44." in said
    marks = {row["ID"]: row["Lab 1 (555)"] for row in desk.rows("canvas-gradebook.csv")}
    assert marks == {"": "20", "41": "20.00", "42": "10.00"}
    [late] = [record for record in records(desk.out).values() if record["flags"] and not record["held"]]
    assert late["score"] == 2 and "marks this as late" in late["flags"][0]


def canvas(desk, column):
    """Ana has handed in to Canvas, and Bo has not."""
    gradebook = f'Student,ID,Section,{column} (5)\nPoints Possible,,,4\n"Pop, Ana",41,A,3\n"Li, Bo",42,A,\n'
    desk.write({"gradebook.csv": gradebook, "download/popana_41_9001_spread.py": RIGHT.lstrip()})
    return ["--roster", "gradebook.csv", "--replace"]


def test_the_column_of_another_assignment_is_never_filled(desk):
    with (desk.folder / "course/exercises/course.yaml").open("a") as course:
        course.write("assignments: {week1: {exercises: [spread]}, week2: {exercises: [spread]}}")
    said = desk.grade(*canvas(desk, "Week 1"), "--assignment", "week2", path="download", code=2)
    assert "only for another assignment, Week 1" in said


def test_a_mark_for_missing_work_is_held_once_the_work_comes(desk):
    desk.write({"marks.csv": "Student,Exercise,Score,Comments\nli-bo-42,total,0,Nothing came\n"})
    desk.grade(*canvas(desk, "Lab"), "--overrides", "marks.csv", path="download")
    desk.write({"download/libo_LATE_42_9002_spread.py": RIGHT.lstrip()})
    assert "since your override: libo-42" in desk.grade(path="download")
    assert desk.scores()["libo-42"] == ""
    assert records(desk.out)["libo-42"]["override"]["comment"] == "Nothing came"
