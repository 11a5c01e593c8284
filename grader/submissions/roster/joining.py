"""Whose work a submission is. Identifiers count before names, and a tie is never broken by guessing."""

import html
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import datetime

from msgspec import Struct

from grader.submissions.names import listing, squash, words
from grader.submissions.submission import Submission

# Kinds of evidence, strongest first.
_LMS_ID, _IDENTIFIER, _MAILBOX, _NAME, _JOINED_NAME = range(5)
Key = tuple[int, str]
_RENAME = "Give the teams different names in Moodle, and download the work and the worksheet again."
_BLIND = ("participant", "partecipante")  # in place of a name, under blind marking


class Person(Struct, eq=False):
    """One student of a roster."""

    id: str  # unique in the roster, and safe as a file name
    name: str
    email: str = ""
    ids: tuple[str, ...] = ()  # every identifier on the row
    lms_id: str = ""
    group: str = ""  # the team, in a Moodle worksheet
    is_draft: bool = False  # Moodle has files that were never submitted
    handed_in: datetime | None = None  # naive: the wall clock of Moodle's worksheet
    due: datetime | None = None  # likewise, where the worksheet shows an extension or an override
    lines: list[int] = []


class Matching(Struct):
    """A roster held against the submissions. The keys are submission ids."""

    people: dict[str, Person] = {}
    teams: dict[str, list[Person]] = {}  # the members, where a Moodle team handed in together
    absent: list[Person] = []
    flags: dict[str, str] = {}  # why a submission has no row


def match_people(people: list[Person], submissions: list[Submission], lms: str) -> Matching:
    """Match submissions to the people of a roster that came from `lms`."""
    index: dict[Key, list[Person]] = defaultdict(list)
    teams: dict[str, list[Person]] = defaultdict(list)
    for person in people:
        if person.group:
            teams[person.group].append(person)
        for key in set(_person_keys(person)):
            index[key].append(person)

    matching = Matching()
    seen: set[Person] = set()  # all who did, or may have, handed something in
    claims: dict[Person, list[tuple[int, str]]] = defaultdict(list)
    named = _named_teams(submissions, list(teams))
    claimed = Counter(team for fitting in named.values() for team in fitting)
    for submission in submissions:
        if fitting := named.get(submission.id):
            seen.update(person for team in fitting for person in teams[team])
            if len(fitting) > 1:
                matching.flags[submission.id] = f"Could be any of the teams {listing(fitting)}. {_RENAME}"
            elif claimed[fitting[0]] > 1:
                matching.flags[submission.id] = f"The team {fitting[0]} fits several submissions. {_RENAME}"
            else:
                matching.teams[submission.id] = teams[fitting[0]]
            continue
        strength, found = _look_up(submission, index, lms)
        seen.update(found)
        if len(found) == 1:
            claims[found[0]].append((strength, submission.id))
        elif found:
            lines = listing(str(person.lines[0]) for person in found)
            matching.flags[submission.id] = f"Could be any of the students on lines {lines} of the roster."
        else:
            matching.flags[submission.id] = "Not on the roster."
    for person, rivals in claims.items():
        _settle(person, sorted(rivals), matching)
    matching.absent = [person for person in people if person not in seen]
    return matching


def flag_canvas_groups(submissions: list[Submission], matching: Matching) -> None:
    """Canvas names a group's files after the group, with the number of one member. Tell the teacher of each."""
    for submission in submissions:
        person = matching.people.get(submission.id) if submission.lms == "canvas" else None
        if person and not any(word in squash(submission.name) for word in _spellings(person.name)):
            flag = (
                f"Handed in as {submission.name}, which seems to be a group. Canvas gives this mark to every member, "
                "so enter none for the others, who are listed as having handed in nothing."
            )
            submission.flags = list(dict.fromkeys([*submission.flags, flag]))


def name_teams(submissions: list[Submission], matching: Matching) -> None:
    """Give a team its own name back, where Moodle's folder has `Ramp;D` for `R&D`."""
    for submission in submissions:
        members = matching.teams.get(submission.id)
        if members and _in_folder(members[0].group) == _in_folder(submission.name):
            submission.name = members[0].group


def hold_drafts(submissions: list[Submission], matching: Matching) -> None:
    """Moodle's download has drafts too. Whether one counts is for the teacher to say."""
    rows = {student: [person] for student, person in matching.people.items()} | matching.teams
    for submission in submissions:
        if submission.lms == "moodle" and any(person.is_draft for person in rows.get(submission.id, [])):
            submission.held = submission.held or "Moodle has this work as a draft, which was never submitted."
            flag = "To count this draft, delete the words before the first dash of its Status in the worksheet."
            submission.flags = list(dict.fromkeys([*submission.flags, flag]))


def _named_teams(submissions: list[Submission], teams: list[str]) -> dict[str, list[str]]:
    """By id, the teams that a Moodle folder may be named after. `1.12` and `11.2` are two, and so are `C` and `C++`."""
    exact: dict[str, list[str]] = defaultdict(list)
    for team in teams:
        exact[_in_folder(team)].append(team)
    folders = {each.id: _in_folder(each.name) for each in submissions if each.lms == "moodle"}
    # A spreadsheet or an unzip program may have changed the case, accents or punctuation of the rest.
    loose: dict[str, list[str]] = defaultdict(list)
    for name in sorted(exact.keys() - folders.values()):
        loose[squash(name) or name] += exact[name]
    return {student: exact.get(name) or loose.get(squash(name), []) for student, name in folders.items()}


def _in_folder(team: str) -> str:
    """A team's name as Moodle writes it in the name of a folder."""
    name = re.sub(r"""[&"`|':\\/]""", "", html.escape(team, quote=False)).replace("_", " ")
    return " ".join(unicodedata.normalize("NFC", name).split())


def _settle(person: Person, rivals: list[tuple[int, str]], matching: Matching) -> None:
    """Give a row to the one submission with the strongest claim, if there is one."""
    everyone = listing(submission_id for _, submission_id in rivals)
    if len(rivals) == 1 or rivals[0][0] < rivals[1][0]:
        matching.people[rivals.pop(0)[1]] = person
    for _, submission_id in rivals:
        matching.flags[submission_id] = f"Line {person.lines[0]} of the roster fits several submissions: {everyone}."


def _look_up(submission: Submission, index: dict[Key, list[Person]], lms: str) -> tuple[int, list[Person]]:
    if submission.lms == lms:
        found = index.get((_LMS_ID, submission.lms_id), [])
        return _LMS_ID, [person for person in found if lms != "moodle" or _could_be(submission, person)]
    for strength, keys in _submission_keys(submission):
        found = list(dict.fromkeys(person for key in keys for person in index.get((strength, key), [])))
        if strength >= _NAME and submission.email:
            found = [person for person in found if not person.email]  # the addresses differ: a namesake
        if found:
            return strength, found
    return _JOINED_NAME, []


def _could_be(submission: Submission, person: Person) -> bool:
    """Moodle numbers teams and participants separately, so an equal number alone proves nothing."""
    folder = squash(submission.name)
    if person.group:  # older versions have a folder for each member, which ends in the member's name
        return folder.endswith(_BLIND) or bool(person.name and folder.endswith(squash(person.name)))
    is_blind = not person.name or folder.startswith(_BLIND)
    return is_blind or not _spellings(submission.name).isdisjoint(_spellings(person.name))


def _spellings(name: str) -> set[str]:
    """A name's words, also without the letters that a spreadsheet garbles when it saves in a Windows code page."""
    return {*words(name), *(words(re.sub(r"[^ -~]|\?", "", name)) or [""])}


def _person_keys(person: Person) -> Iterator[Key]:
    name = words(person.name)
    keys = [
        (_LMS_ID, person.lms_id),
        *((_IDENTIFIER, _identifier(each)) for each in (*person.ids, person.email)),
        (_MAILBOX, _identifier(person.email.partition("@")[0])),
        (_NAME, " ".join(sorted(name))),
        # Canvas writes `popana` for Ana Pop.
        *((_JOINED_NAME, "".join(name[start:] + name[:start])) for start in range(min(len(name), 8))),
    ]
    return (key for key in keys if key[1])


def _submission_keys(submission: Submission) -> Iterator[tuple[int, list[str]]]:
    # Moodle's and Canvas's numbers mean nothing in another kind of roster; Gradescope's is the student's own.
    own_id = {"": submission.id, "gradescope": submission.lms_id}.get(submission.lms, "")
    yield _IDENTIFIER, [_identifier(own_id), _identifier(submission.email)]
    yield _MAILBOX, [_identifier(own_id)]
    yield _NAME, [" ".join(sorted(words(submission.name)))]
    yield _JOINED_NAME, [squash(submission.name)]


def _identifier(text: str) -> str:
    """A spreadsheet drops a number's leading zeros."""
    return (text.lstrip("0") or "0") if text.isdecimal() else text.casefold()
