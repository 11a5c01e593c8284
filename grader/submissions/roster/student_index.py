"""Find the student that a teacher means by an id, an email or a name."""

import difflib
import functools
from collections.abc import Sequence
from datetime import datetime

from msgspec.structs import replace

from grader.errors import UserError
from grader.submissions.identity import Directory, MatchStrength, id_key
from grader.submissions.lms import PLATFORMS
from grader.submissions.roster.people import Person, RosterMatch
from grader.submissions.submission import Submission
from grader.text import listing


class StudentIndex:
    """A class, with what its roster adds: names, emails, times of handing in, and those who handed in nothing."""

    def __init__(self, submissions: Sequence[Submission], matching: RosterMatch | None = None) -> None:
        self.has_roster = matching is not None
        self.present = [_with_roster(each, matching) for each in submissions] if matching else list(submissions)
        taken = {each.id.casefold() for each in submissions}
        absent = {each.id: each for each in matching.absent if each.id.casefold() not in taken} if matching else {}
        self.absent = [_empty_submission(person) for person in absent.values()]
        self.everyone = self.present + self.absent
        self._rows = matching.people | absent if matching else {}
        self._teams = matching.teams if matching else {}

    def matches(self, text: str) -> list[str]:
        """List the ids of the students that fit. An id in `grades.csv` counts first, then what a roster accepts."""
        if found := self._by_id.get(id_key(text)):
            return sorted(found)
        fits = self._directory.look_up(id=text, name=text)
        evidence, found = next(fits, (None, []))
        if evidence is MatchStrength.MAILBOX:
            _, named = next(fits, (None, found))
            if set(named).isdisjoint(found):  # one student's address and another's name: the teacher must say which
                found += named
        return sorted(found)

    def find(self, text: str, where: str) -> str:
        """Return the id of the one student that fits, or raise an error that starts with `where`."""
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
        """List the due dates that the roster gives to this student, or to the members of this team."""
        rows = [self._rows[student]] if student in self._rows else self._teams.get(student, [])
        return [row.due for row in rows if row.due]

    @functools.cached_property
    def _by_id(self) -> dict[str, list[str]]:
        by_id: dict[str, list[str]] = {}
        for each in self.everyone:
            by_id.setdefault(id_key(each.id), []).append(each.id)
        return by_id

    @functools.cached_property
    def _directory(self) -> Directory[str]:
        directory: Directory[str] = Directory()
        for each in self.everyone:
            directory.add(each.id, ids=[each.id, each.lms_id], email=each.email, name=each.name)
            if row := self._rows.get(each.id):
                directory.add(each.id, ids=[row.id, *row.ids], email=row.email, name=row.name)
        return directory


def _with_roster(submission: Submission, matching: RosterMatch) -> Submission:
    """Copy a submission, with the flag, name, address and time that the roster gives it."""
    if flag := matching.flags.get(submission.id):
        submission = replace(submission, flags=[*submission.flags, flag])
    if person := matching.people.get(submission.id):
        # Excel's plain CSV has a question mark for a letter such as Ș, which the download still has.
        is_garbled = "?" in person.name and submission.lms and PLATFORMS[submission.lms].has_full_names
        return replace(
            submission,
            name=submission.name if is_garbled else person.name or submission.name,
            email=person.email or submission.email,
            handed_in=submission.handed_in or person.handed_in,
        )
    if times := [member.handed_in for member in matching.teams.get(submission.id, []) if member.handed_in]:
        return replace(submission, handed_in=submission.handed_in or min(times))
    return submission


def _empty_submission(person: Person) -> Submission:
    return Submission(person.id, person.name or person.id, email=person.email, notes=["Nothing was handed in."])
