"""Find the exercises that some code answers by its variables alone.

Names such as `total` or `answer_1` turn up in any script and in many stubs, so they prove less than a function's.
"""

from collections.abc import Collection

from grader.formats.python_source import scan
from grader.formats.variables import variables
from grader.submissions.matching.catalogue import Catalogue
from grader.submissions.matching.documents import Document
from grader.submissions.submission import OR_OVERRIDE
from grader.text import listing


def by_variables(document: Document, own: str, served: Collection[str], catalogue: Catalogue) -> dict[str, str]:
    """Each exercise whose variables the code has, with the reason to doubt that it is the answer, if there is one.

    `own` is the exercise that the file is named after, and `served` are those that it is known to answer.
    """
    if not catalogue.variables.keys() - served:
        return {}
    code = variables(document.source.text)
    has = {each: names & (code.blank | code.written) for each, names in catalogue.variables.items()}
    has = {each: names for each, names in has.items() if names}
    lines = _lines(document.source.text)

    def evidence(exercise: str) -> tuple[bool, bool, int]:
        """What tells exercises with the same variables apart: the file's name, functions, and lines of the stub."""
        stub = _lines(catalogue.stubs[exercise][".py"])
        return exercise == own, exercise in served, len(stub & lines)

    found = {}
    for exercise in has.keys() - served:
        names, asked = has[exercise], catalogue.variables[exercise]
        alike = [each for each in has if each != exercise and has[each] >= names]
        if any(has[each] > names or evidence(each) > evidence(exercise) for each in alike):
            if exercise != own:
                continue
            alike = []
        is_most = 2 * len(names) >= len(asked) + len(scan(catalogue.stubs[exercise][".py"]).definitions)
        if own and exercise != own and document.name.is_an_id and not is_most:
            continue
        ties = [each for each in alike if evidence(each) == evidence(exercise)]
        found[exercise] = "" if exercise == own or (is_most and not ties) else _doubt(document, exercise, names, ties)
    return dict(sorted(found.items()))


def _lines(text: str) -> set[str]:
    return {"".join(line.split()) for line in text.split("\n")} - {""}


def _doubt(document: Document, exercise: str, names: frozenset[str], ties: list[str]) -> str:
    why = f"{listing(ties, 3)} asks for those too" if ties else "that may be chance"
    return (
        f"{document.label} was taken for {exercise} only because it sets {listing(sorted(names), 3)}, and {why}. "
        f"Name it after its exercise{OR_OVERRIDE}"
    )
