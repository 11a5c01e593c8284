"""Find the student that a teacher means by an id, an email or a name."""

import difflib
import functools
import unicodedata
from collections.abc import Sequence
from datetime import datetime
from typing import TYPE_CHECKING

from msgspec.structs import replace

from grader.errors import UserError
from grader.submissions.names import listing, words
from grader.submissions.submission import Submission

if TYPE_CHECKING:
    from grader.submissions.roster.joining import Matching, Person


class StudentIndex:
    """A class, with what its roster adds: names, emails, times of handing in, and those who handed in nothing."""

    def __init__(self, submissions: Sequence[Submission], matching: "Matching | None" = None) -> None:
        self.has_roster = matching is not None
        self.present = [_with_roster(each, matching) for each in submissions] if matching else list(submissions)
        taken = {each.id.casefold() for each in submissions}
        absent = {each.id: each for each in matching.absent if each.id.casefold() not in taken} if matching else {}
        self.absent = [_empty_handed(person) for person in absent.values()]
        self.everyone = self.present + self.absent
        self._rows = matching.people | absent if matching else {}
        self._teams = matching.teams if matching else {}

    def matches(self, text: str) -> list[str]:
        """The ids of the students that fit. An id counts before other identifiers, and those before names."""
        for index, keys in zip(self._indexes, _keys(text, [text], text), strict=True):
            if found := {student for key in keys for student in index.get(key, [])}:
                return sorted(found)
        return []

    def find(self, text: str, where: str) -> str:
        """The id of the one student that fits."""
        found = self.matches(text)
        if len(found) > 1:
            raise UserError(f"{where}: {text!r} fits several students. Write one of these ids: {listing(found)}.")
        if not found:
            known = [label for each in self.everyone for label in (each.id, each.name, each.email)]
            near = difflib.get_close_matches(text, known, n=1)
            fix = f"Did you mean {near[0]!r}?" if near else "Write an id from grades.csv, an email or a full name."
            raise UserError(f"{where}: there is no student {text!r}. {fix}")
        return found[0]

    def due_dates(self, student: str) -> list[datetime]:
        """Those that the roster gives to this student, or to the members of this team."""
        rows = [self._rows[student]] if student in self._rows else self._teams.get(student, [])
        return [row.due for row in rows if row.due]

    @functools.cached_property
    def _indexes(self) -> list[dict[str, list[str]]]:
        indexes: list[dict[str, list[str]]] = [{}, {}, {}, {}]
        for each in self.everyone:
            row = self._rows.get(each.id)
            others = [each.id, each.email, each.lms_id, *((row.id, *row.ids) if row else ())]
            for index, found_by in zip(indexes, _keys(each.id, others, each.name), strict=True):
                for key in found_by - {""}:
                    index.setdefault(key, []).append(each.id)
        return indexes


def person_key(name: str) -> str:
    """What `Ana Pop` and `pop_ana` have in common. `name_key` tells them apart, and personal inputs depend on that."""
    return " ".join(sorted(words(name)))


def _keys(student: str, identifiers: list[str], name: str) -> list[set[str]]:
    """What a student is known by, strongest first. A name is read as a roster's is: `pop_ana` and `popana` fit."""
    parts = words(name)
    joined = {"".join(parts[start:] + parts[:start]) for start in range(min(len(parts), 8))}
    return [
        {_plain(student)},
        {_plain(each).lstrip("0") for each in identifiers},  # a spreadsheet drops a number's leading zeros
        {person_key(name)},
        set(filter(str.isalpha, joined)),
    ]


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def _with_roster(submission: Submission, matching: "Matching") -> Submission:
    if flag := matching.flags.get(submission.id):
        submission = replace(submission, flags=[*submission.flags, flag])
    if person := matching.people.get(submission.id):
        # Excel's plain CSV has a question mark for a letter such as Ș, which the download still has.
        is_garbled = "?" in person.name and submission.lms in ("moodle", "gradescope")
        return replace(
            submission,
            name=submission.name if is_garbled else person.name or submission.name,
            email=person.email or submission.email,
            handed_in=submission.handed_in or person.handed_in,
        )
    if times := [member.handed_in for member in matching.teams.get(submission.id, []) if member.handed_in]:
        return replace(submission, handed_in=submission.handed_in or min(times))
    return submission


def _empty_handed(person: "Person") -> Submission:
    return Submission(person.id, person.name or person.id, email=person.email, notes=["Nothing was handed in."])
