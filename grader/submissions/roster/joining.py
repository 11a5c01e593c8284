"""Match submissions to the people of a roster. Identifiers count before names, and no tie is broken by guessing."""

from collections import defaultdict
from typing import NamedTuple

from grader.submissions.identity import Directory, MatchStrength
from grader.submissions.lms import PLATFORMS
from grader.submissions.roster.people import Person, RosterMatch
from grader.submissions.submission import LmsName, Submission
from grader.text import listing


class _Claim(NamedTuple):
    """A submission that fits only one person. Claims sort with the strongest first."""

    evidence: MatchStrength
    submission_id: str


def match_people(people: list[Person], submissions: list[Submission], lms: LmsName) -> RosterMatch:
    """Match submissions to the people of a roster that came from `lms`."""
    matching = RosterMatch()
    seen: set[Person] = set()  # all who did, or may have, handed something in
    if lms:
        seen = PLATFORMS[lms].match_teams([each for each in submissions if each.lms == lms], people, matching)
    finder = _Finder(people, lms)
    claims: dict[Person, list[_Claim]] = defaultdict(list)
    for submission in submissions:
        if submission.id in matching.teams or submission.id in matching.flags:
            continue
        evidence, found = finder.find(submission)
        seen.update(found)
        if len(found) == 1:
            claims[found[0]].append(_Claim(evidence, submission.id))
        elif found:
            lines = listing(str(person.lines[0]) for person in found)
            matching.flags[submission.id] = f"Could be any of the students on lines {lines} of the roster."
        else:
            matching.flags[submission.id] = "Not on the roster."
    for person, competing in claims.items():
        _settle(person, sorted(competing), matching)
    matching.absent = [person for person in people if person not in seen]
    return matching


class _Finder:
    """Finds the people of a roster that a submission fits."""

    def __init__(self, people: list[Person], lms: LmsName) -> None:
        self._lms = lms
        self._by_lms_id: dict[str, list[Person]] = defaultdict(list)
        self._directory: Directory[Person] = Directory()
        for person in people:
            self._by_lms_id[person.lms_id].append(person)
            self._directory.add(person, ids=person.ids, email=person.email, name=person.name)

    def find(self, submission: Submission) -> tuple[MatchStrength, list[Person]]:
        """Return the strongest evidence that fits anybody, and all whom it fits."""
        if self._lms and submission.lms == self._lms:
            numbered = self._by_lms_id.get(submission.lms_id, [])
            return MatchStrength.LMS_ID, [
                person for person in numbered if PLATFORMS[self._lms].could_be(submission, person)
            ]
        fits = self._directory.look_up(id=_own_id(submission), email=submission.email, name=submission.name)
        for evidence, found in fits:
            if evidence >= MatchStrength.NAME and submission.email:
                found = [person for person in found if not person.email]  # the addresses differ: a namesake
            if found:
                return evidence, found
        return MatchStrength.JOINED_NAME, []


def _own_id(submission: Submission) -> str:
    """Give the id that a roster from elsewhere could have. Most platforms' numbers mean nothing there."""
    if not submission.lms:
        return submission.id
    return submission.lms_id if PLATFORMS[submission.lms].has_student_numbers else ""


def _settle(person: Person, claims: list[_Claim], matching: RosterMatch) -> None:
    """Give a row to the one submission with the strongest claim, if there is one, and flag the others."""
    flag = (
        f"Line {person.lines[0]} of the roster fits several submissions: "
        f"{listing(claim.submission_id for claim in claims)}."
    )
    best, *others = claims
    if all(best.evidence < other.evidence for other in others):
        matching.people[best.submission_id] = person
    else:
        matching.flags[best.submission_id] = flag
    for other in others:
        matching.flags[other.submission_id] = flag
