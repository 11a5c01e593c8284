"""Choose among the copies of a package, and among the files in one. Only evidence rules one out."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from grader.formats.packages import INIT, ImportGraph, module_name
from grader.formats.python_source import same_code, scan
from grader.submissions.matching.catalogue import Catalogue
from grader.submissions.matching.choosing import is_replaced
from grader.submissions.matching.documents import Document
from grader.submissions.matching.labels import is_named_older
from grader.submissions.matching.package_copies import Copy, GivenPackage, copy_in, is_beside_the_code, is_test
from grader.text import shared_length, squash, words

MAX_VERSIONS = 20  # that are looked at; far fewer already hold the mark


class Version:
    """One file for each module that the student has changed or added: a package that could be graded."""

    def __init__(self, package: GivenPackage, copy: Copy, files: dict[str, Document], catalogue: Catalogue) -> None:
        self.package = package
        self.copy = copy
        self.files = files
        self._catalogue = catalogue

    @cached_property
    def beside(self) -> dict[str, Document]:
        """The modules outside the package that it may import. None takes the place of Python's or the course's."""
        is_taken = self._catalogue.is_taken
        return {path: each for path, each in self.copy.beside.items() if not is_taken(module_name(path).split(".")[0])}

    @cached_property
    def graph(self) -> ImportGraph:
        """Its modules, with the given ones where it has none."""
        return ImportGraph({key: each.source for key, each in (self.beside | self.files).items()}, self.package.graph)

    def needed_by(self, exercise: str) -> dict[str, Document]:
        """Those of its files that an exercise's checks can lead to, by path."""
        own = self.beside | self.files
        reached = self.graph.reached(self.package.wanted[exercise]).values()
        return {each.path: own[each.path] for each in reached if each.path in own}

    def with_file(self, key: str, document: Document) -> "Version":
        """The same, but for one file."""
        return Version(self.package, self.copy, self.files | {key: document}, self._catalogue)


class Versions:
    """What a student's copies of one package come to."""

    def __init__(self, package: GivenPackage, copies: list[Copy], documents: list[Document], catalogue: Catalogue):
        self.notes: list[str] = []
        self.namesakes: set[Document] = set()  # files outside the copies that were taken for one of the modules
        self._package = package
        self._catalogue = catalogue
        current = self._current([each for each in copies if self._changes(each)])
        misplaced = self._misplaced(copies, documents)
        if misplaced and not current:
            folder = posixpath.dirname(next(iter(misplaced.values()))[0].path)
            current = copies[:1] or [copy_in(folder and f"{folder}/", package, documents, is_named=False)]
        self.every: list[Version] = []  # the one to show is first
        for copy in current[:MAX_VERSIONS]:
            self.every += self._versions(copy, misplaced if copy is current[0] else {})
        del self.every[MAX_VERSIONS:]

    def _changes(self, copy: Copy) -> list[Document]:
        """A copy's changed files. If they differ from the stubs only in comments and layout, it has none."""
        files = [(key, each) for key, every in copy.files.items() for each in every]
        changed = [(key, each) for key, each in files if self._package.is_changed(key, each)]
        given = self._package.stubs
        is_as_given = all(
            same_code(scan(each.source.text), scan(given[key].text if key in given else "")) for key, each in changed
        )
        return [] if is_as_given else [each for _, each in changed]

    def _current(self, copies: list[Copy]) -> list[Copy]:
        """The copies that may be meant, the fullest and best-named first."""
        changes = {each: self._changes(each) for each in copies}

        def order(copy: Copy) -> tuple[object, ...]:
            is_packed = changes[copy][0].is_packed
            return is_beside_the_code(copy.folder), is_packed, -len(changes[copy]), not copy.is_named, copy.folder

        def why_not(copy: Copy, other: Copy) -> str:
            if is_beside_the_code(copy.folder[shared_length(copy.folder, other.folder) :]):
                return "" if is_beside_the_code(other.folder) else "it lies among builds, tests or documents"
            if _is_replaced_upload(copy, changes[copy][0], other, changes[other][0], self._catalogue):
                return "a later upload replaces it"
            return "its name marks it as old" if is_named_older(copy.folder, other.folder, self._catalogue) else ""

        copies = sorted(copies, key=order)
        reasons = {each: why for each in copies for other in copies[:MAX_VERSIONS] if (why := why_not(each, other))}
        current = [each for each in copies if each not in reasons] or copies
        self.notes += [
            f"{current[0].label} was graded, not {each.label}: {why}."
            for each, why in list(reasons.items())[:10]
            if each not in current and _texts(changes[each]) != _texts(changes[current[0]])
        ]
        return current

    def _misplaced(self, copies: list[Copy], documents: list[Document]) -> dict[str, list[Document]]:
        """Files such as `cart (1).py` or `Downloads/tax.py`, by the module that they are named after and resemble."""
        package = self._package
        placed: set[Document] = set()
        spellings = {key.lower() for key in package.stubs}
        for copy in copies:
            # `from shop import Cart` seems to lead to a `Cart.py`, though that is `cart.py` respelt.
            used = {key for key in package.in_use(copy.files) if key in package.stubs or key.lower() not in spellings}
            placed.update(each for key, every in copy.files.items() if key in used for each in every)
        by_stem: dict[str, list[str]] = defaultdict(list)
        for key in package.stubs:
            by_stem[squash(posixpath.basename(key).removesuffix(".py"))].append(key)
        found: dict[str, list[Document]] = defaultdict(list)
        for each in documents:
            if each in placed or is_test(each.path) or is_beside_the_code(each.path) or self._is_anothers(each):
                continue
            parts = words(posixpath.basename(each.path).partition(".")[0])[:10]
            runs = {"".join(parts[start:end]) for end in range(len(parts) + 1) for start in range(end)}
            keys = [key for run in runs for key in by_stem.get(run, ()) if package.resembles(key, each)]
            keys = [key for key in keys if key.endswith(INIT) == ("__init__" in each.path)]
            nearest = [key for key in keys if posixpath.dirname(each.path).endswith(posixpath.dirname(key))] or keys
            if len(nearest) == 1:
                self.namesakes.add(each)
                if package.is_changed(nearest[0], each):
                    found[nearest[0]].append(each)
        return found

    def _is_anothers(self, document: Document) -> bool:
        return document.name.is_an_id and ".py" in self._catalogue.stubs[document.name.exercise]

    def _versions(self, copy: Copy, misplaced: dict[str, list[Document]]) -> Iterator[Version]:
        """The copy with the likeliest file for each module, and then with each other file that could be meant."""
        choices: dict[str, list[Document]] = {}
        for key in sorted({*copy.files, *misplaced}):
            placed = sorted(copy.files.get(key, ()), key=lambda each: bool(each.cell))
            changed = [each for each in placed if self._package.is_changed(key, each)] + misplaced.get(key, [])
            if changed:
                choices[key] = [each for each in changed if not self._is_outdated(each, changed)] or changed
                if (first := choices[key][0]) not in placed:
                    self.notes.append(f"{first.label} was read as {self._package.stubs[key].file}.")
        shown = Version(self._package, copy, {key: every[0] for key, every in choices.items()}, self._catalogue)
        yield shown
        yield from (shown.with_file(key, each) for key, every in choices.items() for each in every[1:MAX_VERSIONS])

    def _is_outdated(self, document: Document, others: list[Document]) -> bool:
        return any(
            is_replaced(document, each) or is_named_older(document.path, each.path, self._catalogue)
            for each in others[:MAX_VERSIONS]
            if each is not document
        )


def _is_replaced_upload(copy: Copy, ours: Document, other: Copy, theirs: Document, catalogue: Catalogue) -> bool:
    """Whether the other copy came later, in a zip of the same name."""
    first, second = (catalogue.name(each.folder.partition("/")[0]) for each in (copy, other))
    return 0 < ours.upload < theirs.upload and first.stem == second.stem and first.copy <= second.copy


def _texts(documents: list[Document]) -> list[str]:
    return sorted(each.source.text for each in documents)
