"""Take out of a result what says whose it is, for a marker who has not asked."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import PurePosixPath

from msgspec.structs import replace

from grader.record import Check, ExerciseResult
from grader.site.coursework.questions import Student

HIDDEN = "[name]"
SHORTEST_ID = 5  # a shorter one, such as `100`, is more likely a number in the answer

# The `student:` line of a file, and a comment or heading such as `# Author: …`. Past five words it is more than a name,
# and may be the answer itself.
_SIGNATURE = re.compile(
    r"""(?im)^([ \t#*"']*student(?:[ _](?:name|id))?|[ \t]*[#*%]+[ \t]*(?:name|authors?))([ \t*"']*+:[ \t*]*+)"""
    r"(?:\S++[ \t]*+){1,5}\r?$"
)
_BETWEEN_NAMES = r"[ \t_.,-]*"


def without_names(result: ExerciseResult, student: Student) -> ExerciseResult:
    """A copy with numbered files, and without signatures or the student's whole name, id and address.

    A first name or surname on its own stays, since Markov or Will may be part of the answer.
    """
    hide = partial(_hide, _names([student, Student(result.signed, "")]))
    sources = [
        replace(source, file=f"File {number}{PurePosixPath(source.file).suffix}", text=hide(source.text))
        for number, source in enumerate(result.sources, 1)
    ]
    checks = [_check_without_names(check, hide) if check.answer else check for check in result.checks]
    pictures = [replace(picture, origin=f"Picture {number}") for number, picture in enumerate(result.pictures, 1)]
    return replace(result, sources=sources, checks=checks, pictures=pictures, signed="", personal=hide(result.personal))


def _check_without_names(check: Check, hide: Callable[[str], str]) -> Check:
    answer, proof = check.answer and replace(check.answer, text=hide(check.answer.text)), check.proof
    if proof:
        lines = [replace(line, text=hide(line.text), message=hide(line.message)) for line in proof.lines]
        proof = replace(proof, lines=lines, pieces=[replace(piece, text=hide(piece.text)) for piece in proof.pieces])
    return replace(check, answer=answer, proof=proof)


def _names(students: Iterable[Student]) -> re.Pattern[str]:
    forms = set()
    for student in students:
        forms |= {re.escape(each) for each in (student.id, student.email) if len(each) >= SHORTEST_ID}
        if len(words := re.findall(r"[^\W_]+", student.name)) > 1:
            first, *middle, last = words
            orders = [words, [first, last], [last, first], [last, first, *middle], [*middle, last, first]]
            forms |= {_BETWEEN_NAMES.join(order) for order in orders if len("".join(order)) >= SHORTEST_ID}
    longest_first = "|".join(sorted(forms, key=len, reverse=True)) or "(?!)"
    return re.compile(rf"(?i)(?<![^\W_])(?:{longest_first})(?![^\W_])")


def _hide(names: re.Pattern[str], text: str) -> str:
    return names.sub(HIDDEN, _SIGNATURE.sub(rf"\1\2{HIDDEN}", text))
