"""Decide whether two spellings mean one person.

Rosters, overrides, extensions and `--student` all look people up in a `Directory`, so they accept the same spellings.
`grader.text.name_key` is not for this: it seeds personal inputs, and so can never change.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from enum import IntEnum, auto
from typing import Generic, TypeVar

from grader.text import words

_MAX_ROTATIONS = 8
Who = TypeVar("Who", bound=Hashable)


class MatchStrength(IntEnum):
    """Why a spelling fits a person, strongest first."""

    LMS_ID = auto()  # the platform's own number
    IDENTIFIER = auto()  # an id or a whole address
    MAILBOX = auto()  # the part of an address before `@`
    NAME = auto()  # in any case, accents and word order
    JOINED_NAME = auto()  # the same without spaces, as Canvas writes `popana` for Ana Pop


class Directory(Generic[Who]):
    """People, found by any spelling of their ids, addresses and names."""

    def __init__(self) -> None:
        self._people: dict[tuple[MatchStrength, str], list[Who]] = defaultdict(list)

    def add(self, who: Who, *, ids: Iterable[str], email: str, name: str) -> None:
        """Enter a person, or more of what one is known by."""
        mailbox, _, _ = email.partition("@")
        for evidence, keys in _keys([*ids, email], mailbox, name):
            for key in filter(None, keys):
                self._people[evidence, key].append(who)

    def look_up(self, *, id: str, email: str = "", name: str) -> Iterator[tuple[MatchStrength, list[Who]]]:
        """Yield each kind of evidence that fits anybody, strongest first, with all whom it fits."""
        for evidence, keys in _keys([id, email], id, name):
            if found := [who for key in keys for who in self._people.get((evidence, key), [])]:
                yield evidence, list(dict.fromkeys(found))


def id_key(text: str) -> str:
    """Reduce an id to what stays the same across case and spacing."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def address_key(email: str) -> str:
    """Reduce an email address as `id_key` does. What is no address, such as `-` or `n/a`, gives ""."""
    return id_key(email) if "@" in email else ""


def same_address(one: str, other: str) -> bool:
    """Whether both are addresses, and the same."""
    return bool(address_key(one)) and address_key(one) == address_key(other)


def without_decimals(identifier: str) -> str:
    """Give `41` for `41.00`, as which a spreadsheet may save an id that it takes for a number."""
    return re.sub(r"^(\d+)[.,]00?$", r"\1", identifier)


def identifier_key(text: str) -> str:
    """Reduce an id to what a spreadsheet leaves of it, which drops a number's leading zeros."""
    key = without_decimals(id_key(text))
    return (key.lstrip("0") or "0") if key.isdecimal() else key


def person_key(name: str) -> str:
    """Reduce a name to its sorted words, which `Ana Pop` and `pop_ana` have in common."""
    return " ".join(sorted(words(name)))


def entry_key(name: str) -> str:
    """Reduce the name in a file's name to what `Ana Pop` and `ana_pop` have in common.

    Stricter than `person_key`, since files with one key are merged with no list of the class to ask, and `Li Wei` and
    `Wei Li` may both be in it.
    """
    return re.sub("[ _-]", " ", name.casefold())


def surviving_words(name: str) -> set[str]:
    """List a name's words, also without the letters that a spreadsheet garbles in a Windows code page."""
    return {*words(name), *(words(re.sub(r"[^ -~]|\?", "", name)) or [""])}


def _keys(identifiers: list[str], mailbox: str, name: str) -> Iterator[tuple[MatchStrength, list[str]]]:
    yield MatchStrength.IDENTIFIER, [identifier_key(each) for each in identifiers]
    yield MatchStrength.MAILBOX, [identifier_key(mailbox)]
    yield MatchStrength.NAME, [person_key(name)]
    yield MatchStrength.JOINED_NAME, _joined_names(name)


def _joined_names(name: str) -> list[str]:
    """Join the words, starting from each in turn. Two numbers stay apart, since team `1.12` is not team `11.2`."""
    parts = words(name)
    rotations = (" ".join(parts[start:] + parts[:start]) for start in range(min(len(parts), _MAX_ROTATIONS)))
    return [re.sub(r"(?<!\d) | (?!\d)", "", each) for each in rotations]
