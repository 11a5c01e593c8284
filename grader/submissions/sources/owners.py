"""Group the entries of a class's folder by student, going by their names."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from grader.submissions.identity import entry_key
from grader.submissions.matching.catalogue import Catalogue
from grader.submissions.matching.labels import (
    is_for_latecomers,
    personal_words,
    without_labels,
    without_task,
    without_version,
)
from grader.submissions.sources.entries import Entry
from grader.submissions.sources.files import is_container, visible_inside
from grader.submissions.students import owner_name
from grader.text import squash, words

_REMARK = re.compile(r"\s*[(\[].*[)\]]$|\s+[-–—]\s.*|(?<=[^\W\d]) [2-9]$")  # the last is how macOS names a copy


class _Placed(NamedTuple):
    entry: Entry
    folder: str  # the folder of latecomers that it lies in, if any


_Groups = dict[str, list[_Placed]]  # by the student's name


def by_owner(entries: list[Entry], catalogue: Catalogue) -> dict[str, list[Entry]]:
    """Group entries under their students' names.

    `ana.zip`, `ana (1).zip`, `Ana_part2.py`, `ana_answers.yaml` and `late/ana/` beside `ana/` are one student's.
    """
    groups: _Groups = defaultdict(list)
    spellings: dict[str, str] = {}  # by key: the first name that had it
    for placed in sorted(_placed(entries, catalogue), key=_folders_first):
        name = owner_name(placed.entry)
        if not is_container(placed.entry):
            name = without_task(name, catalogue)
        first = spellings.setdefault(entry_key(name), name)
        # Two folders side by side are two students, even if only their case differs.
        keeps_its_name = (is_container(placed.entry) and not placed.folder) or name in groups
        groups[name if keeps_its_name else first].append(placed)
    _join_versions(groups, spellings, catalogue)
    _join_remarks(groups, catalogue)
    return {name: [own[0].entry] if len(own) == 1 else list(map(_with_its_folder, own)) for name, own in groups.items()}


def _join_versions(groups: _Groups, spellings: dict[str, str], catalogue: Catalogue) -> None:
    """Move `ana (1)`, `ana_v2` and `ana_answers` under `ana`."""
    versions: dict[str, list[str]] = defaultdict(list)
    for name, own in groups.items():
        core = without_version(name) if own[0].entry.children else without_labels(name, catalogue)
        if core != name and personal_words(core, catalogue):
            versions[spellings.setdefault(entry_key(core), core)].append(name)
    for core, names in versions.items():
        # With no `Student` beside them, `Student (1)` and `Student (2)` are numbered people.
        if core in groups or (len(names) > 1 and not all(name.endswith(")") for name in names)):
            groups[core] += [each for name in names for each in groups.pop(name)]


def _join_remarks(groups: _Groups, catalogue: Catalogue) -> None:
    """Move `Ana Pop (corrected)` and `Ana Pop - forgot this` under `Ana Pop`, if that is there."""
    by_letters = {squash(name): name for name in groups}
    for name in sorted(groups, key=len, reverse=True):
        shorter = (each for each in _without_a_remark(name, catalogue) if each != name)
        bare = (squash(each) for each in shorter if personal_words(each, catalogue))
        owner = next((by_letters[each] for each in bare if each in by_letters), name)
        if owner != name and owner in groups:
            groups[owner] += groups.pop(name)


def _without_a_remark(name: str, catalogue: Catalogue) -> Iterator[str]:
    """Yield the names to which this one may add a remark. A further name, number or address may be another's."""
    yield without_task(name, catalogue)
    if (found := _REMARK.search(name)) and not re.search(r"\d{3}|@", found[0]):
        yield name[: found.start()]
    plain = re.fullmatch(r"(?P<name>.*?\w)(?:[ _-]+[a-z]{2,})+", name)
    if plain and len(words(plain["name"])) > 1 and plain["name"].istitle():  # `Ana Pop resend`
        yield plain["name"]


def _placed(entries: list[Entry], catalogue: Catalogue) -> Iterator[_Placed]:
    """Yield the entries, with a folder such as `late/` replaced by the students in it."""
    for entry in entries:
        is_late = is_container(entry) and is_for_latecomers(owner_name(entry), catalogue)
        inside = visible_inside(entry) if is_late else []
        work = [each for each in inside if is_container(each) or catalogue.name(each.name).suffix not in ("", ".txt")]
        if work and all(personal_words(each.name, catalogue) for each in work):
            yield from (_Placed(each, entry.name) for each in inside)
        else:
            yield _Placed(entry, "")


def _folders_first(placed: _Placed) -> tuple[bool, str, str]:
    return not is_container(placed.entry), placed.folder, placed.entry.name


def _with_its_folder(placed: _Placed) -> Entry:
    """Put an entry back in its folder, so that messages can tell `late/ana/` from `ana/`."""
    entry, folder = placed
    return Entry(folder, children=lambda: [entry]) if folder else entry
