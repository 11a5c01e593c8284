"""Decide which rows of a roster are people whom the site has already.

Whoever a row is taken for, its reader gets that person's link. So a name alone never leads to an account that is known
by something better, and a row that contradicts what the site knows stops the whole roster.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from enum import Enum, auto

from grader.site.coursework.people import FIRST_TEACHER
from grader.site.store.models import Person, Role
from grader.submissions.identity import address_key, id_key, identifier_key, person_key, same_address, surviving_words
from grader.submissions.names import distinct_ids, safe_id
from grader.submissions.roster import people as roster

_LMS_NUMBER = re.compile(r"(?:[^\W_]+-)+(\d+)")  # as in `ana-pop-123`


class _IdKind(Enum):
    NAME = auto()
    EMAIL = auto()
    LMS = auto()
    OWN = auto()


@dataclass(eq=False)
class Entry:
    """A row of a roster, and who it turns out to be."""

    row: roster.Person
    role: Role | None  # none if the row doesn't say
    person: Person | None = None
    namesakes: list[Person] = field(default_factory=list)  # those whom it may be, if only the name tells
    conflict: str = ""

    @property
    def id_kind(self) -> _IdKind:
        """What the row's id was made from."""
        if self.row.lms_id or self.row.ids:
            return _IdKind.LMS if self.row.lms_id else _IdKind.OWN
        return _IdKind.EMAIL if self.row.email else _IdKind.NAME

    @property
    def has_only_a_name(self) -> bool:
        """Whether the row has no id or email."""
        return self.id_kind is _IdKind.NAME


def recognise(entries: list[Entry], people: list[Person]) -> None:
    """Give each entry its person, its namesakes or a conflict. One that gets none is new, and gets a free id."""
    known = _Known(people)
    _refuse_repeated_ids(entries)
    identified = [entry for entry in entries if not entry.has_only_a_name]
    bare = [entry for entry in entries if entry.has_only_a_name]
    # Stronger evidence has the first claim, so `7` can't take the account of a `007` who is listed too.
    for find in (known.with_the_id, known.with_a_like_id, known.with_other_identifiers):
        for entry in identified:
            if not (entry.person or entry.conflict):
                known.claim(entry, find(entry))
    names = Counter(person_key(entry.row.name) for entry in bare)
    for entry in bare:
        if names[person_key(entry.row.name)] == 1:
            known.claim(entry, known.with_only_this_name(entry))
    for entry in entries:
        if not (entry.person or entry.conflict):
            entry.namesakes = known.namesakes(entry)
    new = [entry.row for entry in entries if not (entry.person or entry.namesakes)]
    ids = distinct_ids([*(person.key for person in people), *(row.id for row in new)])
    for row, free in zip(new, ids[len(people) :], strict=True):
        row.id = free


class _Known:
    """The site's people. Each look-up gives only those whom no row has claimed."""

    def __init__(self, people: list[Person]) -> None:
        self._claimed: set[Person] = set()
        self._by_key = _grouped(people, lambda person: person.key)
        self._by_id = _grouped(people, lambda person: identifier_key(person.key))
        self._by_lms_number = _grouped(people, _lms_number)
        self._by_email = _grouped(people, lambda person: address_key(person.email))
        self._by_name = _grouped(people, lambda person: person_key(person.name))

    def claim(self, entry: Entry, fitting: list[Person]) -> None:
        if len(fitting) > 1:
            entry.conflict = f"it fits several people. Write one of the ids {', '.join(each.key for each in fitting)}."
        elif fitting and _may_be(entry, person := fitting[0]):
            entry.person = person
            self._claimed.add(person)
        elif fitting:
            entry.conflict = (
                f"the id {person.key} belongs to {person.name} ({person.role}), and this row may be someone else. "
                "If so, give it another id. If not, write that role and name, or first rename them under People."
            )

    def with_the_id(self, entry: Entry) -> list[Person]:
        return self._free(self._by_key[entry.row.id])

    def with_a_like_id(self, entry: Entry) -> list[Person]:
        return self._free(self._by_id[identifier_key(entry.row.id)])

    def with_other_identifiers(self, entry: Entry) -> list[Person]:
        row = entry.row
        by_id = [each for id in row.ids for each in self._by_id[identifier_key(id)]] + self._by_lms_number[row.lms_id]
        by_email = self._by_email[address_key(row.email)]
        if entry.id_kind is _IdKind.OWN:  # two students may have given one family's address
            by_email = [each for each in by_email if _id_kind(each) is not _IdKind.OWN or _has_name(each, row.name)]
        return self._free([*by_email, *(each for each in by_id if _shares_a_word(each, row.name))])

    def with_only_this_name(self, entry: Entry) -> list[Person]:
        found = self.with_a_like_id(entry)
        is_alone = set(self._free(self._by_name[person_key(entry.row.name)])) <= set(found)
        is_safe = all(each.role == (entry.role or Role.STUDENT) for each in found)
        return found if is_alone and is_safe else []

    def namesakes(self, entry: Entry) -> list[Person]:
        """Those of this name whom neither an address nor an id of the same kind shows to be someone else."""
        return [
            each
            for each in self._free([*self._by_name[person_key(entry.row.name)], *self.with_a_like_id(entry)])
            if not _has_other_address(each, entry.row.email)
            and (entry.has_only_a_name or _id_kind(each) is not entry.id_kind)
        ]

    def _free(self, people: Iterable[Person]) -> list[Person]:
        return [person for person in dict.fromkeys(people) if person not in self._claimed]


def _refuse_repeated_ids(entries: list[Entry]) -> None:
    """The roster's reader numbers them by their order, which the next roster may not keep."""
    first: dict[str, Entry] = {}
    for entry in entries:
        if entry.id_kind in (_IdKind.OWN, _IdKind.EMAIL):
            written = next(iter(entry.row.ids), entry.row.email)
            if (other := first.setdefault(id_key(safe_id(written)), entry)) is not entry:
                entry.conflict = f"line {other.row.lines[0]} has the id {written} too. Give each person their own."


def _may_be(entry: Entry, person: Person) -> bool:
    """Whether the rest of a row bears out its id or email. An account of staff takes more."""
    row = entry.row
    if entry.has_only_a_name or same_address(row.email, person.email):
        return True
    if person.key == FIRST_TEACHER:  # whose name the site made up
        return entry.role is not None and entry.role == person.role
    if _has_other_address(person, row.email) or person.role not in (Role.STUDENT, entry.role):
        return _is_nameless(person, row.name) or _has_name(person, row.name)
    return _is_nameless(person, row.name) or _shares_a_word(person, row.name)


def _id_kind(person: Person) -> _IdKind:
    if person.email and id_key(person.key) == id_key(person.email):
        return _IdKind.EMAIL
    if re.sub(r"-\d$", "", person.key) == safe_id(person.name):
        return _IdKind.NAME
    return _IdKind.LMS if _lms_number(person) and _shares_a_word(person, person.key) else _IdKind.OWN


def _lms_number(person: Person) -> str:
    return found[1] if (found := _LMS_NUMBER.fullmatch(person.key)) else ""


def _has_other_address(person: Person, email: str) -> bool:
    return bool(address_key(email) and address_key(person.email)) and not same_address(email, person.email)


def _is_nameless(person: Person, name: str) -> bool:
    """Whether the row, or the one that first added this student, has no name to compare."""
    return not name or (person.name == person.key and person.role == Role.STUDENT)


def _has_name(person: Person, name: str) -> bool:
    return person_key(person.name) == person_key(name)


def _shares_a_word(person: Person, name: str) -> bool:
    return bool(surviving_words(person.name) & surviving_words(name) - {""})


def _grouped(people: list[Person], key: Callable[[Person], str]) -> dict[str, list[Person]]:
    groups = defaultdict(list)
    for person in people:
        if found := key(person):
            groups[found].append(person)
    return groups
