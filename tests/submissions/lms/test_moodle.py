"""Moodle's downloads and uploads through the real command. The files are shaped as Moodle 5.0 writes them."""

import csv
import html
import io
import re
import zipfile

import pytest
from harness import DIVIDES_BY_N, RIGHT, STUB, eigengrade, records, small_course, write

SUBMITTED, DRAFT = "Submitted for grading -  - ", "Draft (not submitted) -  - "
IN_TIME, LATE = "Friday, 26 March 2027, 9:00 AM", "Sunday, 28 March 2027, 9:00 AM"
PENALTY = "Handed in 2027-03-28 09:00 UTC, 15 hours after the due date of 2027-03-27 18:00 UTC."
COURSE = """
    title: Small course
    seed: 918273645546372819
    assignments:
      week3:
        exercises: [spread]
        due: 2027-03-27 18:00
        time_zone: UTC
        late: {percent_per_day: 10}
    """


def participant(number, name, **cells):
    row = {"Identifier": f"Participant {number}", "Full name": name, "Status": SUBMITTED, "Grade": ""}
    row |= {"Maximum grade": "30.00", "Last modified (submission)": IN_TIME, "Last modified (grade)": "-"}
    return row | {"Feedback comments": ""} | cells


def table(rows):
    text = io.StringIO()
    writer = csv.DictWriter(text, rows[0])
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue().encode("utf-8-sig")


def exported(comment):
    """A comment as the next worksheet has it."""
    return html.unescape(re.sub("<[^>]*>", "", re.sub("</p>|\n", "   ", comment)))


class Teacher:
    def __init__(self, folder, download):
        self.folder, self.out = folder, folder / "out"
        small_course(folder / "course", {"exercises/course.yaml": COURSE})
        write(folder / "download", {f"{owner}_assignsubmission_file/spread.py": code for owner, code in download})

    def grade(self, worksheet=None, overrides=None):
        options = []
        for option, rows in (("roster", worksheet), ("overrides", overrides)):
            if rows:
                write(self.folder, {f"{option}.csv": table(rows)})
                options += [f"--{option}", f"{option}.csv"]
        arguments = ["download", "--course", "course", "--assignment", "week3", "--out", "out", "--jobs", 1]
        return eigengrade("grade", *arguments, *options, cwd=self.folder).stdout

    def column(self, file, heading):
        """By participant number."""
        with (self.out / file).open(encoding="utf-8-sig", newline="") as rows:
            return {int(row["Identifier"].split()[1]): row.get(heading) for row in csv.DictReader(rows)}

    def feedback(self):
        """Whose page each number in the zip gets."""
        pages = {path.read_bytes(): path.stem for path in self.out.glob("feedback/*.html")}
        with zipfile.ZipFile(self.out / "moodle-feedback.zip") as archive:
            return {int(name.split("_")[1]): pages[archive.read(name)] for name in archive.namelist()}


@pytest.fixture(scope="module")
def teams(tmp_path_factory):
    """The numbers of groups and of participants overlap, and each team has one member but the first."""
    download = {
        "Owls_3": ("Owls", RIGHT),
        "Ramp;D_1": ("R&D", DIVIDES_BY_N),
        "Ions x gt; y_20": ("Ion's x > y", RIGHT),
        "Lab 2_21": ("Lab_2", DIVIDES_BY_N),
        "C++_22": ("C++", RIGHT),
        "C#_23": ("C#", DIVIDES_BY_N),
        "🦊_24": ("🦊", RIGHT),
        "AB_25": ("A/B", RIGHT),
        "AB_26": ("AB", STUB),
        "Slow_27": ("Slow", RIGHT),
        "Default group": ("Default group", RIGHT),
    }
    teacher = Teacher(tmp_path_factory.mktemp("teams"), [(owner, code) for owner, (_, code) in download.items()])
    groups = ["Owls", *(group for group, _ in download.values())]
    teacher.said = teacher.grade(
        [
            participant(number, f"Student {number}", Group=group, Status=DRAFT if group == "Slow" else SUBMITTED)
            for number, group in enumerate(groups, 1)
        ]
    )
    teacher.marks = dict(zip(groups, teacher.column("moodle-worksheet.csv", "Grade").values(), strict=True))
    return teacher


def test_a_teams_feedback_is_filed_under_the_groups_number(teams):
    assert teams.feedback() == {
        3: "owls-3",
        1: "ramp-d-1",
        20: "ions-x-gt-y-20",
        21: "lab-2-21",
        22: "c-22",
        23: "c-23",
        24: "24",
        25: "ab-25",
        26: "ab-26",
    }


def test_the_teacher_is_told_what_moodle_will_not_take(teams):
    assert "no feedback file for the default group. Send it feedback/default-group.html." in teams.said
    assert 'To regrade, tick "Allow updating records that have been modified more recently"' in teams.said


def test_a_team_is_found_whatever_moodle_made_of_its_name(teams):
    assert teams.column("moodle-worksheet.csv", "Grade")[1] == teams.marks["Owls"] == "30.00"
    marks = {"R&D": "15.00", "Ion's x > y": "30.00", "Lab_2": "15.00", "C++": "30.00", "C#": "15.00", "🦊": "30.00"}
    assert marks.items() | {("Default group", "30.00")} <= teams.marks.items()
    assert records(teams.out)["ramp-d-1"]["name"] == "R&D"


def test_teams_with_one_folder_name_get_neither_mark(teams):
    assert teams.marks["A/B"] == teams.marks["AB"] == ""
    assert "Could be any of the teams A/B, AB." in records(teams.out)["ab-25"]["flags"][0]


def test_a_teams_draft_is_held(teams):
    assert teams.marks["Slow"] == "" and "draft" in records(teams.out)["slow-27"]["held"]


def test_a_draft_is_held_until_the_teacher_counts_it(tmp_path):
    teacher = Teacher(tmp_path, [("Dora Draft_1", RIGHT), ("Bo Li_2", RIGHT), ("Cy Oh_3", RIGHT), ("Di Ng_4", RIGHT)])
    worksheet = [
        participant(1, "Dora Draft"),
        participant(2, "Bo Li", Status=DRAFT),
        participant(3, "Cy Oh", Status="Bozza (non consegnato) -  - "),
        participant(4, "Di Ng", Status="Draft (netrimis) - Notat"),
    ]
    teacher.grade(worksheet)
    assert teacher.column("moodle-worksheet.csv", "Grade") == {1: "30.00", 2: "", 3: "", 4: ""}
    assert teacher.feedback() == {1: "dora-draft-1"}
    assert "To count this draft" in (teacher.out / "index.html").read_text("utf-8")

    worksheet[1]["Status"] = " -  - "
    teacher.grade(worksheet, [{"student": "Cy Oh", "exercise": "total", "score": 2}])
    assert teacher.column("moodle-worksheet.csv", "Grade") == {1: "30.00", 2: "30.00", 3: "15.00", 4: ""}


def test_a_students_backslash_does_not_spoil_the_worksheet(tmp_path):
    teacher = Teacher(tmp_path, [("Ana_1", RIGHT)])
    teacher.grade([participant(1, "Ana", **{"Online text": 'Schr\\"odinger, a & b \\\\'})])
    assert teacher.column("moodle-worksheet.csv", "Grade") == {1: "30.00"}
    assert b"\\" not in (teacher.out / "moodle-worksheet.csv").read_bytes()  # PHP's reader would lose its place


def test_a_second_round_repeats_no_comment_and_leaves_the_teachers_alone(tmp_path):
    names = ["Ana", "Bo", "Cy", "Di", "Ed"]
    teacher = Teacher(tmp_path, [(f"{name}_{number}", RIGHT) for number, name in enumerate(names, 1)])
    late = {"Last modified (submission)": LATE}
    worksheet = [participant(1, "Ana"), participant(2, "Bo"), participant(3, "Cy", **late)]
    worksheet += [participant(4, "Di", **late), participant(5, "Ed"), participant(6, "Flo", Grade="12.00")]
    comments = {"Ana": "n < 2 & R&D", "Bo": "-1: see\nline 2, C:\\"}
    overrides = [{"student": name, "exercise": "total", "score": 2, "comment": text} for name, text in comments.items()]
    assert "Upload moodle-comments.csv first" in teacher.grade(worksheet, overrides)
    first = teacher.column("moodle-comments.csv", "Feedback comments")
    assert first == {
        1: "<p>n &lt; 2 &amp; R&amp;D</p>",
        2: "<p>-1: see\nline 2, C:&#92;</p>",
        3: f"<p>{PENALTY}</p>",
        4: f"<p>{PENALTY}</p>",
    }
    assert teacher.column("moodle-comments.csv", "Grade") == {1: "15.00", 2: "15.00", 3: "27.00", 4: "27.00"}
    # With Moodle's option ticked, Flo's 12 or a blank comment would overwrite whatever was entered since.
    assert teacher.column("moodle-worksheet.csv", "Grade")[6] == ""
    assert set(teacher.column("moodle-worksheet.csv", "Feedback comments").values()) == {None}

    own = '<p>See <a href="https://example.org">this</a>.</p><p>x &lt; y</p>'
    for row, comment in zip(worksheet, [first[1], first[2], first[3], first[4] + own, own], strict=False):
        row["Feedback comments"] = exported(comment)
    assert "left as they are" not in teacher.grade(worksheet)
    assert not (teacher.out / "moodle-comments.csv").exists()

    for row in worksheet[2:4]:
        row["Status"] += "Extension granted until: Monday, 29 March 2027, 8:00 AM"
    overrides.append({"student": "Ed", "exercise": "total", "score": 2, "comment": "Copied"})
    assert "a late penalty has changed: di-4, ed-5." in teacher.grade(worksheet, overrides)
    assert teacher.column("moodle-comments.csv", "Feedback comments") == {3: ""}
    assert list(teacher.column("moodle-worksheet.csv", "Grade").values())[2:5] == ["30.00", "30.00", "15.00"]
