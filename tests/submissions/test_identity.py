"""One answer to "are these two names one person?", whether a folder or the teacher spells the name."""

import pytest
from harness import DIVIDES_BY_N, eigengrade, records, small_course, write

from grader.errors import UserError
from grader.submissions.identity import same_address
from grader.submissions.roster.reading import match_roster, read_roster
from grader.submissions.roster.student_index import StudentIndex
from grader.submissions.submission import Submission
from grader.text import name_key

ROSTER = """
    id,username,name,email
    007,apop,Ana Pop,Ana.P@example.org
    8,,Ștefan De Luca,sdl@example.org
    9,,Student 12,
    10,,Li Wei,li.wei@example.org
    11,,Wei Li,wl@example.org
    12,,Team 1.12,
    """
SPELLINGS = {
    "007": ["007", "7", "7.00", "APOP", "ana.p@example.org", "ana.p", "Ana Pop", "pop_ana", "Pop, Ana", "popana"],
    "8": ["08", "ＳＤＬ", "stefan de luca", "De Luca Ştefan", "DeLucaStefan", "DeLuca Stefan", "S\u0326tefan-De-Luca"],
    "9": ["student_12", "Student12"],
    "10": ["li.wei"],
    "12": ["team 1-12"],
    None: ["Ana", "Ana Maria Pop", "Li Wei", "liwei", "Student 1", "Team 11.2", "70", "example.org", "?"],
}


@pytest.fixture
def roster(tmp_path):
    return read_roster(write(tmp_path, {"roster.csv": ROSTER}) / "roster.csv")


@pytest.mark.parametrize(("student", "spelling"), [(key, each) for key in SPELLINGS for each in SPELLINGS[key]])
def test_overrides_accept_the_spellings_that_a_roster_does(roster, student, spelling):
    row = match_roster(roster, [Submission(spelling, spelling)]).people.get(spelling)
    assert (row and row.id) == student

    handed_in = [Submission(person.id, person.id) for person in roster.people]
    for submissions in (handed_in, []):
        index = StudentIndex(submissions, match_roster(roster, submissions))
        if student:
            assert index.find(spelling, "overrides") == student
        else:
            with pytest.raises(UserError, match=r"no student|several students"):
                index.find(spelling, "overrides")


def test_one_students_address_does_not_take_the_override_of_anothers_name():
    index = StudentIndex([Submission("s1", "Sukarno"), Submission("s2", "Adi Sukarno", email="sukarno@example.org")])
    with pytest.raises(UserError, match=r"fits several students.*s1, s2"):
        index.find("Sukarno", "overrides")


def test_overrides_by_mailbox_and_joined_name_through_grade(tmp_path):
    overrides = "student,exercise,score\nana.p,spread,3\nStudent12,spread,1\n8.00,spread,4\n"
    work = {f"class/{student}/spread.py": DIVIDES_BY_N for student in ("pop_ana", "sdl", "9", "wl")}
    write(tmp_path, work | {"roster.csv": ROSTER, "overrides.csv": overrides})
    options = ["--course", small_course(tmp_path / "course"), "--out", "out", "--jobs", 1]
    eigengrade("grade", "class", *options, "--roster", "roster.csv", "--overrides", "overrides.csv", cwd=tmp_path)
    scores = {student: record["score"] for student, record in records(tmp_path / "out").items()}
    assert scores == {"pop_ana": 3, "sdl": 4, "9": 1, "wl": 2}


def test_the_key_of_personal_inputs_stays_as_released():
    names = ["Pop,  Ána", "pop_ana", "Ștefan De-Luca", "Weiß 12", "ᴬna"]
    assert list(map(name_key, names)) == ["ana pop", "pop_ana", "de luca stefan", "12 weiss", "Ana"]


def test_a_filler_in_place_of_an_address_joins_nobody():
    assert same_address("Ana.Pop@Example.org ", "ana.pop@example.org")
    assert not same_address("n/a", "n/a") and not same_address("", "")
