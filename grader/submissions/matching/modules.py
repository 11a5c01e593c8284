"""Find the student's own modules that an answer imports, directly or through each other."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator

from msgspec import Struct

from grader.formats.kinds import NOTEBOOK
from grader.formats.packages import imported_names
from grader.record import Source
from grader.submissions.matching.candidates import Candidate
from grader.submissions.matching.catalogue import Catalogue
from grader.submissions.matching.choosing import is_replaced
from grader.submissions.matching.documents import Document
from grader.text import shared_length


class Helper(Struct, frozen=True):
    """A module that an answer imports."""

    document: Document
    source: Source  # as it is run, which for another exercise's answer may leave out some definitions


Helpers = dict[str, Helper]  # by dotted name


class Modules:
    """A submission's Python files under the names by which code could import them."""

    def __init__(self, documents: list[Document], answers: dict[str, Candidate], catalogue: Catalogue) -> None:
        self._answers = answers
        self._catalogue = catalogue
        self._by_name: dict[str, list[Document]] = defaultdict(list)
        for document in documents:
            if document.suffix == ".py" and document.name.suffix in (".py", NOTEBOOK):
                for name in _dotted_names(document):
                    self._by_name[name].append(document)

    def imported_by(self, answer: Candidate, instead: dict[str, Document] | None = None) -> Helpers:
        """The modules that an answer needs. Those in `instead` take the place of the files that Python would find."""
        found: Helpers = {}
        given = {name: Helper(document, document.source) for name, document in (instead or {}).items()}
        waiting = [("", answer.source)]
        while waiting:
            package, source = waiting.pop()
            for name in imported_names(package, source.text):
                is_free = name != answer.exercise and not self._catalogue.is_taken(name.partition(".")[0])
                if is_free and name not in found and (module := given.get(name) or self._find(name, answer.document)):
                    found[name] = module
                    is_package = module.document.path.endswith("__init__.py")
                    waiting.append((name if is_package else name.rpartition(".")[0], module.source))
        return dict(sorted(found.items()))

    def other_copies(self, helpers: Helpers) -> Iterator[tuple[str, Document]]:
        """The files that could be meant in place of a helper, as `utils (1).py` could beside `utils.py`."""
        for name, helper in helpers.items():
            used = helper.document
            for other in self._by_name.get(name, []) if name not in self._answers else ():
                is_beside = posixpath.dirname(other.path) == posixpath.dirname(used.path)
                if is_beside and other.name.copy != used.name.copy and not is_replaced(other, used):
                    yield name, other

    def _find(self, name: str, importer: Document) -> Helper | None:
        # Another exercise's module is the file that is graded for it, whatever that is called.
        if (answer := self._answers.get(name)) and answer.document is not importer:
            return Helper(answer.document, answer.source)
        options = [each for each in self._by_name.get(name, []) if each is not importer]
        best = max(options, key=lambda each: _nearness(each, importer), default=None)
        return Helper(best, best.source) if best else None


def _dotted_names(document: Document) -> set[str]:
    """The names that could import a file: `a/b/c.py` is `c`, `b.c` or `a.b.c`, depending on the working folder."""
    *folders, file = document.path.split("/")
    stem = file.partition(".")[0]
    # A platform or a browser may have renamed `utils.py` to `utils-1.py`.
    original = stem.replace(" (", "-").rpartition("-")[0] if document.name.copy else ""
    paths = [folders] if stem == "__init__" else [[*folders, each] for each in (stem, original) if each]
    return {".".join(parts[start:]) for parts in paths for start in range(len(parts))}


def _nearness(document: Document, importer: Document) -> tuple[int, ...]:
    """A key by which the file that an import most likely means is the greatest."""
    shared = shared_length(document.path.split("/")[:-1], importer.path.split("/")[:-1])
    depth = document.path.removesuffix("/__init__.py").count("/")
    is_script = document.name.suffix == ".py"
    return is_script, shared, -depth, document.upload, not document.cell, not document.name.copy, document.cell
