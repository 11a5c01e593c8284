"""Rosters as spreadsheets save them, whose work is whose, and the files that go back to the platform."""

import csv
import io
from datetime import datetime

import pytest

from grader.errors import UserError
from grader.formats.dates import worksheet_time
from grader.formats.table import parse_number
from grader.output.export.gradebook import gradebook_uploads
from grader.output.export.spreadsheet import as_text
from grader.record import Override, Record
from grader.submissions.roster.reading import match_roster, read_roster
from grader.submissions.submission import Submission

MOODLE = """Identifier,Full name,Group,Grade,Maximum grade,Last modified (grade),Feedback comments
Participant 1,Ana Pop,Owls,,30.00,-,Seen
Participant 2,Ana Pop,Owls,5.00,30.00,-,
Participant 3,=Ion(),Cats,"7,5",30.00,-,
"""
CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Quiz (554),Week 3 (555),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,5.00,"1,000.00",(read only)
"Pop, Ana",41,007,apop,A,4.00,,80
"Pop, Ana",42,008,apop2,A,,EX,
"Ene, Ion",43,009,iene,A,,6.00,
"""


@pytest.fixture
def roster(tmp_path):
    def read(content):
        (tmp_path / "roster.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_roster(tmp_path / "roster.csv")

    return read


def plain(*names):
    return [Submission(name, name) for name in names]


def from_lms(lms, *people):
    return [Submission(f"s{number}", name, lms=lms, lms_id=str(number)) for name, number in people]


def record(student, score=1, **more):
    return Record(id=student, name="", score=score, max_score=3, **more)


def filled(roster, submissions, records, title=""):
    *_, content = gradebook_uploads(roster, match_roster(roster, submissions), records, title).files.values()
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"))))


@pytest.mark.parametrize(
    "content",
    [
        "id,name,email\n7,José Pop,j@example.org\n",
        "ID,Name,Section,Email,Quiz (10)\n7,José Pop,A,j@example.org,9\n",
        "Student,ID,Section,Email\nJosé Pop,7,A,j@example.org\n",
        "sep=;\r\nStudent\r\n;;\r\nID ;Full Name;E-mail;\r\n'7; José\u00a0Pop ;j@example.org;\r\n;;\r\n",
        "Matricola\tNome\tCognome\tIndirizzo email\n7\tJosé\tPop\tj@example.org".encode("utf-16"),
        '"Prenume", "Nume", "Email", "ID"\n"José", "Pop", "j@example.org", "7"\n'.encode("utf-8-sig"),
    ],
)
def test_a_plain_roster_however_it_was_saved(roster, content):
    assert [(each.id, each.name, each.email) for each in roster(content).people] == [("7", "José Pop", "j@example.org")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("7,Ana\n", "no header row"),
        ("id,name\n", "no students"),
        ("id,name\n7,Pop, Ana\n", "line 2: there are more cells"),
        ('id,name\n7,"Ana\n8,Ion\n', "line 2: a quote"),
        ("name,Name\na,b\n", "2 columns named"),
        (b"PK\x03\x04", "Save it as"),
        (CANVAS.replace(",ID,", ",,"), "Canvas gradebook, but has no `ID`"),
        (CANVAS.replace("Section", ""), "Canvas gradebook, but has no `Section`"),
        (CANVAS.replace("Student", ""), "Canvas gradebook, but has no `Student`"),
        ("Full name,Grade,Last modified (submission)\nAna,,-\n", "Moodle worksheet, but has no `Identifier`"),
        (MOODLE.replace(",Grade,", ",,"), "Moodle worksheet, but has no `Grade`"),
        (MOODLE + "Total,,,12\n", "line 5: `Total`"),
    ],
)
def test_a_bad_roster_names_the_cause(roster, content, message):
    with pytest.raises(UserError, match=message):
        roster(content)


def test_numbers():
    texts = ["7,5", " 7.5", "−1", "nan", "1e999", "1_0", "1,2,3", ""]
    assert list(map(parse_number, texts)) == [7.5, 7.5, -1, *[None] * 5]


@pytest.mark.parametrize(
    ("cell", "time"),
    [
        ("Tuesday, 2 June 2026, 12:05 AM", (6, 2, 0, 5)),
        ("Tuesday, June 2, 2026, 1:05\u202fPM", (6, 2, 13, 5)),
        ("martedì, 2 giugno 2026, 13:05", (6, 2, 13, 5)),
        ("marți, 2 iunie 2026, 13:05", (6, 2, 13, 5)),
        ("2026-06-02T13:05:00", (6, 2, 13, 5)),
        ("02/06/2026 13:05", None),
        ("2 June 2026", None),
        ("-", None),
    ],
)
def test_times_of_handing_in(cell, time):
    assert worksheet_time(cell) == (time and datetime(2026, *time))


def test_matching_by_id_email_and_name_but_never_between_namesakes(roster):
    people = roster(
        "id,name,email\n7,Ana Pop,\n8,Ana Pop,\n9,Ion Ene,ion@example.org\n10,Ștefan De Luca,\n11,Eva Rus,\n12,Bo Li,\n"
    )
    matching = match_roster(people, plain("007", "pop_ana", "ion", "DeLucaStefan", "nobody", "Bo Li", "li-bo"))
    assert {key: person.id for key, person in matching.people.items()} == {"007": "7", "ion": "9", "DeLucaStefan": "10"}
    assert [person.name for person in matching.absent] == ["Eva Rus"]
    assert matching.flags["nobody"] == "Not on the roster."
    assert "lines 2, 3" in matching.flags["pop_ana"] and "several" in matching.flags["li-bo"]


def test_a_platform_number_is_not_a_student_number(roster):
    matching = match_roster(roster("id,name\n1,Ion Ene\n2,Ana Pop\n"), from_lms("moodle", ("Ana Pop", 1)))
    assert matching.people["s1"].id == "2"


def test_moodle_worksheet(roster):
    submissions = from_lms("moodle", ("Ana Pop", 1), ("Ana Pop", 2))
    records = [record("s1", override=Override(1, "a < b", 0)), record("s2", held="why")]
    assert filled(roster(MOODLE), submissions, records)[1:] == [
        ["Participant 1", "Ana Pop", "Owls", "10.00", "30.00", "-"],
        ["Participant 2", "Ana Pop", "Owls", "", "30.00", "-"],
        ["Participant 3", "'=Ion()", "Cats", "", "30.00", "-"],
    ]


def test_a_teams_number_never_marks_the_participant_with_that_number(roster):
    rows = filled(roster(MOODLE), from_lms("moodle", ("Owls", 3), ("Bats", 1)), [record("s3", 3), record("s1", 0)])
    assert [row[3] for row in rows[1:]] == ["30.00", "30.00", ""]


def test_a_team_that_is_not_on_the_worksheet_is_not_taken_for_a_participant(roster):
    blind = MOODLE.replace("Full name", "Notes")
    for worksheet, team in ((MOODLE, "Ana's team"), (blind, "Bats")):
        assert match_roster(roster(worksheet), from_lms("moodle", (team, 1))).flags == {"s1": "Not on the roster."}


def test_a_folder_for_each_member_of_a_team(roster):
    matching = match_roster(roster(MOODLE), from_lms("moodle", ("Owls-Ana Pop", 2)))
    assert matching.people["s2"].lms_id == "2"


def test_a_team_whose_name_a_spreadsheet_changed(roster):
    matching = match_roster(roster(MOODLE.replace("Cats", "TRUE")), from_lms("moodle", ("True", 7)))
    assert [person.lms_id for person in matching.teams["s7"]] == ["3"]


def test_an_absent_student_is_marked_only_by_a_record_of_their_own(roster):
    assert filled(roster(MOODLE), [], [record("ana-pop-1", 3)])[1][3] == "30.00"
    assert filled(roster(MOODLE), [Submission("ana-pop-1", "Eve")], [record("ana-pop-1", 3)])[1][3] == ""


@pytest.mark.parametrize(
    ("header", "identifier"),
    [
        ("Identificativo;Nome;Valutazione;Valutazione massima;Ultima modifica (consegna)", "Partecipante 1"),
        ("Identificator;Nume complet;Notă;Notă maximă;Ultima modificare (a răspunsului)", "Participant1"),
    ],
)
def test_translated_worksheets(roster, header, identifier):
    people = roster(f"{header}\n{identifier};Ana Pop;;10,00;2 mai 2026, 10:00\n")
    assert people.people[0].handed_in == datetime(2026, 5, 2, 10)
    rows = filled(people, from_lms("moodle", ("Ana Pop", 1)), [record("s1")])
    assert (rows[0], rows[1][:3]) == (header.split(";"), [identifier, "Ana Pop", "3,33"])


def test_a_worksheet_that_has_been_through_a_romanian_code_page(roster):
    people = roster("Identificator;Nume complet;Notă;Notă maximă\nParticipant 1;?tefan Ţurcanu;;9\n")
    header, row = filled(people, from_lms("moodle", ("Ștefan Țurcanu", 1)), [record("s1")])
    assert (header[2], row[2]) == ("Notă", "3,00")


def test_an_id_that_a_spreadsheet_took_for_a_number(roster):
    assert roster(CANVAS.replace(",41,", ",41.00,")).people[0].lms_id == "41"


def test_canvas_gradebook_has_only_the_marks(roster):
    submissions = from_lms("canvas", ("popana", 41), ("popana", 42), ("eneion", 43))
    rows = filled(roster(CANVAS), submissions, [record("s41"), record("s42"), record("s43", held="why")], "week3")
    assert rows == [
        ["Student", "ID", "Section", "Week 3 (555)"],
        ["Points Possible", "", "", "1,000.00"],
        ["Pop, Ana", "41", "A", "333.33"],
    ]


def test_a_gradebook_that_cannot_be_filled_says_why(roster):
    with pytest.raises(UserError, match=r"several assignments.*Quiz \(554\)"):
        filled(roster(CANVAS), [], [], "Lab")
    with pytest.raises(UserError, match="line 2: the maximum grade is missing"):
        filled(roster(MOODLE.replace("30.00", "")), [], [])


def test_text_stays_text():
    cells = ["=1+1", " @a", "-a", "+1+a", "\tx"]
    assert list(map(as_text, cells)) == [f"'{cell}" for cell in cells]
    assert list(map(as_text, ["Ana", "-", "-1.5", ""])) == ["Ana", "-", "-1.5", ""]
