"""Find which exercises a text could answer, and how much of each."""

import re
from collections.abc import Iterator
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from grader.formats.aligning import spaced
from grader.formats.cells import as_script
from grader.formats.kinds import DATA_SUFFIXES, KINDS
from grader.formats.magics import commented
from grader.formats.python_source import Definition, Scan, same_code, scan
from grader.formats.stubs import is_unwritten_text
from grader.formats.variables import blanked_again, variables
from grader.record import Source
from grader.submissions.matching.catalogue import Catalogue, Closeness
from grader.submissions.matching.documents import Document
from grader.submissions.matching.given_notebooks import copied_from
from grader.submissions.matching.overwriting import is_untouched, overwriting
from grader.submissions.matching.sharing import share_out
from grader.submissions.matching.variables import by_variables


class Candidate(Struct, eq=False):
    """A text as the answer to one exercise."""

    exercise: str
    document: Document
    source: Source
    progress: int = 0  # 0 if none of it is filled in
    functions: frozenset[str] = frozenset()  # those that are filled in, and the variables
    is_stub: bool = False
    is_blank: bool = False  # more than the stub, but every function is still empty
    notes: list[str] = []
    doubt: str = ""  # why the file may be no answer to this exercise at all
    is_by_cell: bool = False  # it is a copy of the exercise's notebook, and `functions` has the ids of its answers
    for_a_marker: str = ""  # of such a copy: the cells that a person is to read

    def parts(self, catalogue: Catalogue) -> frozenset[str]:
        """The names of the functions, typed answers or proofs that it has something for."""
        kind = KINDS[self.document.suffix]
        if kind.content in ("code", "prose"):  # prose is compared one answer at a time, and has no functions
            return self.functions
        parts = kind.parts(self.source.text, catalogue.stubs[self.exercise][kind.suffix])
        if kind.suffix == ".proof":  # one file may have the proofs of several exercises
            parts -= frozenset().union(*catalogue.proofs.values()) - catalogue.proofs[self.exercise]
        return parts

    @property
    def lines(self) -> str:
        """The lines that count when two files are compared."""
        if self.document.suffix in DATA_SUFFIXES:
            return self.source.text
        return meaningful_lines(self.source.text) + self.for_a_marker

    @property
    def closeness(self) -> Closeness:
        """How nearly the file is named after this exercise."""
        return self.document.name.closeness if self.document.name.exercise == self.exercise else Closeness.NONE

    @property
    def is_named(self) -> bool:
        """Whether the file has this exercise's name."""
        return self.closeness >= Closeness.RESPELT


def candidates(document: Document, catalogue: Catalogue) -> list[Candidate]:
    """Every reading of a text as an answer or a stub. There is none if it matches no exercise."""
    found = _code_candidates if document.suffix == ".py" else _text_candidates
    return list(_notebook_candidates(document, catalogue)) or list(found(document, catalogue))


@lru_cache(maxsize=64)
def meaningful_lines(text: str) -> str:
    """A text without its empty lines and its lines of comment."""
    return "\n".join(line.rstrip() for line in text.split("\n") if line.strip()[:1] not in ("", "#"))


def _notebook_candidates(document: Document, catalogue: Catalogue) -> Iterator[Candidate]:
    """A copy of a notebook that was handed out answers that exercise alone."""
    for given in copied_from(document.cells, document.path, document.name.exercise, catalogue.notebooks):
        alignment = given.aligned(document.cells)
        answered = frozenset(alignment.answered())
        progress = len(answered) or int(alignment.has_own_text())
        source = as_script(document.source.file, alignment.restored())
        candidate = Candidate(given.id, document, source, progress, answered, is_stub=not progress, is_by_cell=True)
        candidate.for_a_marker = "\n".join(spaced(cell) for cells in alignment.answers().values() for cell in cells)
        yield candidate


def _text_candidates(document: Document, catalogue: Catalogue) -> Iterator[Candidate]:
    """Typed text and data go by their name. Typed text of another name goes by the stubs that it resembles."""
    text, name = document.source.text, document.name
    is_named = name.suffix == document.suffix and document.suffix in catalogue.stubs.get(name.exercise, {})
    exercises = [name.exercise] if is_named else catalogue.resembling(text, document.suffix)
    if is_named and document.suffix == ".proof":  # it may have another exercise's proofs as well
        own = catalogue.proofs[name.exercise]
        exercises += [each for each in catalogue.resembling(text, ".proof") if own.isdisjoint(catalogue.proofs[each])]
    for exercise in dict.fromkeys(exercises):
        is_stub = is_unwritten_text(text, catalogue.stubs[exercise][document.suffix])
        yield Candidate(exercise, document, document.source, progress=0 if is_stub else 1, is_stub=is_stub)


def _code_candidates(document: Document, catalogue: Catalogue) -> Iterator[Candidate]:
    code, name = scan(document.source.text), document.name
    own = name.exercise if ".py" in catalogue.stubs.get(name.exercise, {}) else ""
    if own and name.is_an_id and same_code(code, scan(catalogue.stubs[own][".py"])):
        yield Candidate(own, document, document.source, is_stub=True)
        return
    served = share_out(code, own, catalogue)
    if own and name.is_an_id and name.suffix != ".txt":
        served.setdefault(own, [])
    for exercise, definitions in served.items():
        if own and exercise != own and _are_only_helpers(definitions, code, exercise, catalogue):
            continue
        yield _code_candidate(document, code, exercise, definitions, catalogue)
    for exercise, doubt in by_variables(document, own, served.keys(), catalogue).items():
        candidate = _code_candidate(document, code, exercise, [], catalogue)
        candidate.doubt = doubt
        yield candidate


def _are_only_helpers(definitions: list[Definition], code: Scan, exercise: str, catalogue: Catalogue) -> bool:
    """Whether these functions are only called by another exercise's, in its file, and so are no attempt at this."""
    callers = " ".join(each.code for each in code.definitions if exercise not in catalogue.functions.get(each.name, ()))
    names = {each.name for each in definitions}
    is_whole = len(names) > 1 and len(names) == len(scan(catalogue.stubs[exercise][".py"]).definitions)
    return not is_whole and names <= set(re.findall(r"\w+", callers))


def _code_candidate(
    document: Document, code: Scan, exercise: str, definitions: list[Definition], catalogue: Catalogue
) -> Candidate:
    stub = scan(catalogue.stubs[exercise][".py"])
    written = {each.name for each in definitions if not is_untouched(each, catalogue)}
    skipped = overwriting(code, exercise, definitions, catalogue)
    if asked := catalogue.variables.get(exercise, frozenset()):
        written |= asked & (variables(code.text).written | code.imported)
        skipped = [*skipped, *((each, "it is the untouched stub") for each in blanked_again(code.text, asked))]
    candidate = Candidate(exercise, document, _without(document.source, [each for each, _ in skipped]))
    if candidate.is_named or written:
        undefined = {each.name for each in stub.definitions} - {each.name for each in definitions}
        written |= _bound_otherwise(undefined, code, exercise, catalogue) if undefined else set()
    if candidate.is_named:
        candidate.is_stub = not written and not code.code.strip()
        if not (stub.definitions or written) and not candidate.is_stub:
            candidate.progress = 1  # the stub asks for no function, so any code is progress
    else:
        # Below the stubs, the real functions may be assigned or indented.
        candidate.is_stub = not written and code.assigned.isdisjoint(each.name for each in definitions)
    candidate.functions = frozenset(written)
    candidate.progress += len(written)
    # Where the stub is code to repair, the repair may lie outside its functions.
    is_all_empty = all(each.is_empty for each in definitions) and code.assigned.isdisjoint(catalogue.functions)
    candidate.is_blank = not candidate.progress and is_all_empty
    for each, why in [(each, why) for each, why in skipped if why][:10]:
        place = document.source.place(code.line_at(each.start))
        candidate.notes.append(f"A later definition of {each.name} ({place}) was skipped: {why}.")
    return candidate


def _bound_otherwise(names: set[str], code: Scan, exercise: str, catalogue: Catalogue) -> set[str]:
    """Those of the names that the code imports or assigns."""
    bound = set(code.assigned)
    for each in code.imports:
        if each.module != exercise:
            is_own_star = "*" in each.bound and not catalogue.is_taken(each.module.partition(".")[0])
            bound |= names if is_own_star else set(each.bound)
    return names & bound


def _without(source: Source, definitions: list[Definition]) -> Source:
    """Turn definitions into comments, so that every other line keeps its number."""
    pieces, done = [], 0
    for each in sorted(definitions, key=lambda each: each.start):
        pieces += [source.text[done : each.start], commented(each.text)]
        done = each.end
    return replace(source, text="".join([*pieces, source.text[done:]])) if pieces else source
