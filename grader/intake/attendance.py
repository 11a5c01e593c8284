"""Whose work a submission is. Identifiers count before names, and a tie is never broken by guessing."""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime

from msgspec import Struct

from grader.intake.names import listing, squash, words
from grader.intake.submission import Submission

# Kinds of evidence, strongest first.
_LMS_ID, _IDENTIFIER, _MAILBOX, _NAME, _JOINED_NAME = range(5)
Key = tuple[int, str]


class Person(Struct, eq=False):
    """One student of a roster."""

    id: str  # unique in the roster, and safe as a file name
    name: str
    email: str = ""
    ids: tuple[str, ...] = ()  # every identifier on the row
    lms_id: str = ""
    group: str = ""  # the team, in a Moodle worksheet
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
        teams[squash(person.group)].append(person)
        for key in set(_person_keys(person)):
            index[key].append(person)

    matching = Matching()
    seen: set[Person] = set()  # all who did, or may have, handed something in
    claims: dict[Person, list[tuple[int, str]]] = defaultdict(list)
    for submission in submissions:
        if submission.lms == "moodle" and (team := squash(submission.name)) and team in teams:
            matching.teams[submission.id] = teams[team]
            seen.update(teams[team])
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
    is_blind = not person.name or squash(submission.name).startswith(("participant", "partecipante"))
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
