"""Canvas's downloads and its gradebook import."""

import csv
import io

import pytest
from harness import DIVIDES_BY_N, RIGHT, eigengrade, records, small_course, write

from grader.submissions.classes import read_class

DOWNLOAD = {
    "popana_41_9001_spread.py": RIGHT,
    "lab_2_42_9002_spread.py": DIVIDES_BY_N,
    "lab_41_43_9003_spread.py": DIVIDES_BY_N,
    "ruseva_44_9004_123456_spread.py": RIGHT,
    "ohcy_45_9005_spread.py": RIGHT,
    "ngdi_46_9006_work.zip": "damaged",
}
ROWS = [
    ("Pop", "Ana", 41, ""),
    ("Ene", "Ion", 42, ""),
    ("Li", "Bo", 43, "1.00"),
    ("Rus", "Éva", 44, ""),
    ("Oh", "Cy", 45, "EX"),
    ("Ng", "Di", 46, "3.00"),
    ("Yu", "Ed", 2, ""),
    ("Wu", "Flo", 47, "7.00"),
]


@pytest.mark.parametrize("names", [["Student"], ["LastName", "FirstName"]])
def test_the_upload_has_only_our_column_and_our_marks(tmp_path, names):
    def named(last, first):
        return [last, first] if len(names) == 2 else [f"{last}, {first}"]

    gap = [""] * (len(names) - 1)
    others = ["SIS User ID", "SIS Login ID", "Section", "Notes", "Quiz (554)", "Small course (555)", "Override Score"]
    gradebook = io.StringIO()
    csv.writer(gradebook).writerows(
        [
            [*names, "ID", *others],
            ["", *gap, "", "", "", "", "", "", "Manual Posting", ""],
            ["    Points Possible", *gap, "", "", "", "", "", "5.00", "10.00", ""],
            *([*named(last, first), user, "", "x", "A", "", "", mark, ""] for last, first, user, mark in ROWS),
        ]
    )
    write(tmp_path / "download", DOWNLOAD)
    write(tmp_path, {"gradebook.csv": gradebook.getvalue().encode("utf-8-sig")})
    options = ["--course", small_course(tmp_path / "course"), "--roster", "gradebook.csv", "--jobs", 1]
    eigengrade("grade", "download", *options, "--out", "out", cwd=tmp_path)

    # Canvas doesn't skip a byte order mark, and needs the first heading to be exactly `LastName`.
    upload = (tmp_path / "out/canvas-gradebook.csv").read_bytes().decode("utf-8")
    assert list(csv.reader(io.StringIO(upload))) == [
        [*names, "ID", "Section", "Small course (555)"],
        ["Points Possible", *gap, "", "", "10.00"],
        [*named("Pop", "Ana"), "41", "A", "10.00"],
        [*named("Ene", "Ion"), "42", "A", "5.00"],
        [*named("Li", "Bo"), "43", "A", "5.00"],
        [*named("Rus", "Éva"), "44", "A", "10.00"],
    ]
    assert "Handed in as lab_2, which seems to be a group" in records(tmp_path / "out")["lab-2-42"]["flags"][0]


@pytest.mark.parametrize(
    "students",
    [
        {"lab_2_41_9001_spread.py": "lab-2-41"},
        {"lab_2_41_9001_spread.py": "lab-2-41", "lab_2_42_9001_spread.py": "lab-2-42"},
        {"lab_1_41_9001_spread.py": "lab-1-41", "lab_2_LATE_42_9002_spread.py": "lab-2-42"},
        {"owls_101_41_9001_spread.py": "owls-101-41", "owls_102_42_9002_spread.py": "owls-102-42"},
        {"class_2027_41_9001_spread.py": "class-2027-41", "cats_42_9002_spread.py": "cats-42"},
        {"lab_2_41_text.html": "lab-2-41", "cats_42_9002_spread.py": "cats-42"},
        {"popana_41_9001_text.html": "popana-41", "libo_42_9002_spread.py": "libo-42"},
        {"popana_41_9001_123456_spread.py": "popana-41", "libo_42_9002_123457_spread.py": "libo-42"},
        {"popana_7_9001_2027_spread.py": "popana-7", "libo_8_9002_spread.py": "libo-8"},
        {"popana_7_9001_1_spread.py": "popana-7", "libo_8_9002_1_spread.py": "libo-8"},
    ],
)
def test_a_number_belongs_to_the_groups_name_or_to_the_files(tmp_path, course, students):
    found = read_class(write(tmp_path, dict.fromkeys(students, RIGHT)), course)
    assert {each.id: each.lms_id for each in found} == {each: each.split("-")[-1] for each in students.values()}
