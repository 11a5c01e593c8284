"""Find the definitions that would overwrite an exercise's work by accident. Otherwise the last of a name counts."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

from msgspec import Struct

from grader.formats.python_source import Definition, Scan, reached
from grader.formats.stubs import is_unwritten
from grader.submissions.matching.catalogue import Catalogue


def is_untouched(definition: Definition, catalogue: Catalogue) -> bool:
    """Whether a definition is one of the course's functions, and is still unwritten."""
    stubs = catalogue.functions.get(definition.name, {})
    return bool(stubs) and is_unwritten(definition, stubs.values())


def overwriting(code: Scan, exercise: str, own: list[Definition], catalogue: Catalogue) -> list[tuple[Definition, str]]:
    """The definitions to skip when this exercise is graded, each with a reason if the student needs one."""
    if len({each.name for each in code.definitions}) == len(code.definitions):
        return []
    own_names, own_starts = {each.name for each in own}, {each.start for each in own}
    skipped: dict[Definition, str] = {}
    written: list[Definition] = []
    written_names: set[str] = set()
    for each in code.definitions:
        if each.name in own_names and each.start not in own_starts:
            skipped[each] = ""  # another exercise's function of the same name
        elif not is_untouched(each, catalogue):
            written.append(each)
            written_names.add(each.name)
        elif each.name in written_names:
            skipped[each] = "it is the untouched stub" if each.name in own_names else ""
    for each, other in _Parts(written, catalogue).of_later_exercises(exercise):
        skipped[each] = f"it belongs to {other}"
    return list(skipped.items())


class _Landmark(Struct):
    """A function that only one exercise has, and that so shows where that exercise's part of the file is."""

    definition: Definition
    exercise: str


class _Parts:
    """A file as the parts that answer each exercise. Run from the top, each part may have its own `normalise`."""

    def __init__(self, written: list[Definition], catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._versions: dict[str, list[Definition]] = defaultdict(list)
        for each in written:
            self._versions[each.name].append(each)
        self._landmarks = [_Landmark(each, owners[0]) for each in written if len(owners := self._graded_by(each)) == 1]
        self._used: dict[str, set[str]] = {}

    def of_later_exercises(self, exercise: str) -> Iterator[tuple[Definition, str]]:
        """The versions that other exercises wrote for themselves, after the one that this exercise uses."""
        for name in sorted(self._uses(exercise)):
            if len(versions := self._versions[name]) == 1:
                continue
            authors = self._authors(versions)
            if exercise not in authors:
                continue
            own = authors[exercise]
            for author, version in authors.items():
                is_correction = exercise in self._graded_by(version) and _are_alike(version, own)
                if version.start > own.start and not is_correction:
                    yield version, author

    def _authors(self, versions: list[Definition]) -> dict[str, Definition]:
        """The version that each exercise has beside its functions. Any other version is a correction for all."""
        name = versions[0].name
        landmarks = self._landmarks
        if name in self._catalogue.functions:
            landmarks = [each for each in landmarks if each.definition.name != name]
        placed = {each.exercise for each in landmarks} if name in self._catalogue.functions else set()
        authors: dict[str, Definition] = {}
        helpers_come_last = False
        for version in versions:
            index = bisect(landmarks, version.start, key=lambda each: each.definition.start)
            above = landmarks[index - 1].exercise if index else ""
            below = landmarks[index].exercise if index < len(landmarks) else ""
            graded_by = self._graded_by(version)
            # After its users and with the same parameters, a version is more likely a correction.
            is_new = version is versions[0] or not _are_alike(version, versions[0])
            near = [above] if is_new or helpers_come_last else []
            if below != above:
                near.append(below)
            at_home = [
                each for each in graded_by if each in (above, below) or (len(graded_by) == 1 and each not in placed)
            ]
            for author in (*at_home, *near, *graded_by):
                if author and author not in authors and name in self._uses(author):
                    authors[author] = version
                    helpers_come_last = author == above
                    break
        return authors

    def _uses(self, exercise: str) -> set[str]:
        """An exercise's functions, and all of the file's that they name, directly or not."""
        if exercise not in self._used:
            own = [name for name, stubs in self._catalogue.functions.items() if exercise in stubs]
            self._used[exercise] = reached(own, chain(*self._versions.values()))
        return self._used[exercise]

    def _graded_by(self, definition: Definition) -> list[str]:
        """The exercises that ask for a function of this name and number of parameters."""
        stubs = self._catalogue.functions.get(definition.name, {})
        return [exercise for exercise, stub in stubs.items() if len(stub.parameters) == len(definition.parameters)]


def _are_alike(one: Definition, other: Definition) -> bool:
    """Whether two functions have the same parameters, but for some that were added at the end."""
    return all(a == b for a, b in zip(one.parameters, other.parameters, strict=False))
