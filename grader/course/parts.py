"""The parts of an exercise, to which hints belong: functions, variables, theorems, sections and questions."""

import re
from enum import Enum

from msgspec import Struct

from grader.course import solutions
from grader.course.model import Exercise
from grader.formats.variables import variables

_DEFINITION = re.compile(r"^(?:async +)?(def|class) +(\w+)", re.MULTILINE)
_SECTION = re.compile(r"^[\"']?(\w[\w -]*)[\"']? *:", re.MULTILINE)


class PartKind(Enum):
    """What a part is, in the words that a student reads."""

    SECTION = "section"
    THEOREM = "theorem"
    FUNCTION = "function"
    CLASS = "class"
    VARIABLE = "variable"
    QUESTION = "question"


class Part(Struct, frozen=True):
    """One thing that an exercise asks for."""

    name: str
    kind: PartKind

    def __str__(self) -> str:
        return f"the {self.kind.value} `{self.name}`"


def parts(exercise: Exercise) -> dict[str, Part]:
    """An exercise's parts by name, as its stubs and settings have them."""
    stubs = solutions.stub(exercise)
    code = "\n".join(source.text for key, source in stubs.items() if key.endswith(".py"))
    typed = stubs[".yaml"].text if ".yaml" in stubs else ""
    found = [
        *(Part(name, PartKind.SECTION) for name in _SECTION.findall(typed)),
        *(Part(name, PartKind.THEOREM) for name in exercise.theorems),
        *(
            Part(name, PartKind.FUNCTION if word == "def" else PartKind.CLASS)
            for word, name in _DEFINITION.findall(code)
        ),
        *(Part(name, PartKind.VARIABLE) for name in sorted(variables(code).blank, key=code.index)),
        *(Part(name, PartKind.QUESTION) for name in exercise.questions),
    ]
    return {part.name: part for part in found}


def sections(text: str) -> dict[str, range]:
    """The numbers of the lines that each section of a file of typed answers takes up."""
    starts = {found[1].strip(): text.count("\n", 0, found.start()) + 1 for found in _SECTION.finditer(text)}
    ends = [*list(starts.values())[1:], text.count("\n") + 2]
    return {name: range(start, end) for (name, start), end in zip(starts.items(), ends, strict=False)}
