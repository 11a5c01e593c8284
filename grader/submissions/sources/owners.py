"""Which entries of a class's folder are one student's, going by their names."""

import re
from collections import defaultdict
from collections.abc import Iterator

from grader.submissions.matching.catalogue import Catalogue
from grader.submissions.matching.labels import (
    is_for_latecomers,
    personal_words,
    without_labels,
    without_task,
    without_version,
)
from grader.submissions.names import squash, words
from grader.submissions.sources.entries import Entry
from grader.submissions.sources.files import is_clutter, is_container, look_inside
from grader.submissions.students import owner_name

_REMARK = re.compile(r"\s*[(\[].*[)\]]$|\s+[-–—]\s.*|(?<=[^\W\d]) [2-9]$")  # the last is how macOS names a copy
Placed = tuple[Entry, str]  # an entry, and the folder of latecomers that it lies in, if any


def by_owner(entries: list[Entry], catalogue: Catalogue) -> dict[str, list[Entry]]:
    """`ana.zip`, `ana (1).zip`, `Ana_part2.py`, `ana_answers.yaml` and `late/ana/` beside `ana/` are one student's."""
    named: dict[str, list[Placed]] = defaultdict(list)
    spellings: dict[str, str] = {}
    for entry, folder in sorted(_placed(entries, catalogue), key=_folders_first):
        name = owner_name(entry) if is_container(entry) else without_task(owner_name(entry), catalogue)
        first = spellings.setdefault(_spelling(name), name)
        # Two folders side by side are two students, even if only their case differs.
        named[name if (is_container(entry) and not folder) or name in named else first].append((entry, folder))

    variants: dict[str, list[str]] = defaultdict(list)
    for name, own in named.items():
        core = without_version(name) if own[0][0].children else without_labels(name, catalogue)
        if core != name and personal_words(core, catalogue):
            variants[spellings.setdefault(_spelling(core), core)].append(name)
    for core, names in variants.items():
        # With no `Student` beside them, `Student (1)` and `Student (2)` are numbered people.
        if core in named or (len(names) > 1 and not all(name.endswith(")") for name in names)):
            named[core] += [each for name in names for each in named.pop(name)]
    by_letters = {squash(name): name for name in named}
    for name in sorted(named, key=len, reverse=True):
        shorter = (each for each in _without_a_remark(name, catalogue) if each != name)
        bare = (squash(each) for each in shorter if personal_words(each, catalogue))
        if (owner := next((by_letters[each] for each in bare if each in by_letters), name)) != name and owner in named:
            named[owner] += named.pop(name)
    return {name: [own[0][0]] if len(own) == 1 else list(map(_with_its_folder, own)) for name, own in named.items()}


def _without_a_remark(name: str, catalogue: Catalogue) -> Iterator[str]:
    """The names to which this one could have added a remark. A further name, number or address may be another's."""
    yield without_task(name, catalogue)
    if (found := _REMARK.search(name)) and not re.search(r"\d{3}|@", found[0]):
        yield name[: found.start()]
    plain = re.fullmatch(r"(.*?\w)(?:[ _-]+[a-z]{2,})+", name)
    if plain and len(words(plain[1])) > 1 and plain[1].istitle():  # `Ana Pop resend`
        yield plain[1]


def _placed(entries: list[Entry], catalogue: Catalogue) -> Iterator[Placed]:
    """The entries, with a folder such as `late/` replaced by the students in it."""
    for entry in entries:
        is_late = is_container(entry) and is_for_latecomers(owner_name(entry), catalogue)
        inside = [each for each in look_inside(entry) if not is_clutter(each)] if is_late else []
        work = [each for each in inside if is_container(each) or catalogue.name(each.name).suffix not in ("", ".txt")]
        if work and all(personal_words(each.name, catalogue) for each in work):
            yield from ((each, entry.name) for each in inside)
        else:
            yield entry, ""


def _folders_first(placed: Placed) -> tuple[bool, str, str]:
    entry, folder = placed
    return not is_container(entry), folder, entry.name


def _spelling(name: str) -> str:
    return re.sub("[ _-]", " ", name.casefold())


def _with_its_folder(placed: Placed) -> Entry:
    """So that messages can tell `late/ana/` from `ana/`."""
    entry, folder = placed
    return Entry(folder, children=lambda: [entry]) if folder else entry
