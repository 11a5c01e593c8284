"""Make a form of a stub of typed answers, and say how each answer is read.

Only the course's checks know what kind of value each answer is meant to be. So every reader of theirs is tried, and
the preview depends on nothing but the stub and what was typed.
"""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from decimal import ROUND_DOWN, Context, Decimal
from fractions import Fraction
from functools import lru_cache

from grader.formats.answers import STUDENT, read_answers, stub_keys
from grader.maths.answers import read_direction, read_number, read_polynomial, read_vector
from grader.maths.errors import Unreadable

LONGEST_PREVIEWED = 120  # characters; this runs in the web server

_ABOUT_THE_TERMINAL = re.compile(r"(?:`[^`]*`|[^.`])*`[^`]*eigengrade[^`]*`(?:`[^`]*`|[^.`])*\.?")
_SIGNS = {"vector": r"[,;]\s|^\(.*,", "polynomial": r"(?<![^\W\d])[^\W\d]\b *[-+*^)²]"}  # of what was meant


@dataclass
class Field:
    """One answer of the stub."""

    key: str
    remark: str


@dataclass
class Section:
    """The answers under one heading. Those under none have a section without a key."""

    key: str
    remark: str
    fields: list[Field] = field(default_factory=list)


@dataclass(frozen=True)
class Reading:
    """One way in which an answer is read."""

    kind: str
    tex: str


@dataclass(frozen=True)
class Preview:
    """The ways in which an answer is read. Without any, it is words, or there is a `problem`."""

    text: str
    readings: tuple[Reading, ...] = ()
    problem: str = ""


def sections_of(stub: str) -> list[Section]:
    """A stub's keys in their order, each with the comments above it, less those about terminal commands."""
    sections, comments = [Section("", "")], []
    keys = {key.line: key for key in stub_keys(stub)}
    for number, line in enumerate(stub.splitlines(), 1):
        if line.lstrip().startswith("#"):
            comments.append(line.strip("# \t"))
        elif key := keys.get(number):
            remark, comments = _remark([*comments, line.partition("#")[2].strip()]), []
            if key.place == "inner":
                sections[-1].fields.append(Field(key.name, remark))
            elif key.place == "section":
                sections.append(Section(key.name, remark))
            elif key.name != STUDENT:
                sections += [Section("", "")] if sections[-1].key else []
                sections[-1].fields.append(Field(key.name, remark))
        elif not line.strip() and len(sections) == 1 and not sections[0].remark:  # the file's own introduction
            sections[0].remark, comments = _remark(comments), []
    return [section for section in sections if section.fields or section.remark]


def previews(text: str, stub: str) -> dict[str, Preview]:
    """The preview of each answer that is there, by `section.key`."""
    answers, found = read_answers(text, stub), {}
    for section in sections_of(stub):
        for each in section.fields:
            path = [*filter(None, [section.key]), each.key]
            if conflict := answers.conflict(*path):
                found[".".join(path)] = Preview("", problem=conflict)
            elif len(typed := answers.get(*path)) > LONGEST_PREVIEWED:
                found[".".join(path)] = Preview("", problem="It is too long for a preview, but Check reads it all.")
            elif typed:
                found[".".join(path)] = _preview(each.key, typed)
    return found


def _remark(comments: list[str]) -> str:
    return _ABOUT_THE_TERMINAL.sub("", " ".join(comments)).strip()


@lru_cache(maxsize=4096)
def _preview(key: str, typed: str) -> Preview:
    """Give the reading that the key names, or else all that make sense."""
    readings, problems = {}, {}
    for kind, write in _WRITERS.items():
        try:
            readings[kind] = write(typed)
        except Unreadable as error:
            problems[kind] = str(error)
    named = next((kind for kind in _WRITERS if kind in key.lower()), None)  # as in `eigenvector_1`
    if named == "vector" and not readings.get(named) and readings.get("direction"):
        named = "direction"
    if "%" in typed and not readings:  # a course's checks may read per cent in their own way
        return Preview(typed)
    if named and readings.get(named):
        return Preview(typed, (Reading(named, readings[named]),))
    if named in problems:
        return Preview(typed, problem=problems[named])
    if readings.get("vector") or readings.get("number"):
        readings.pop("direction", None)
    if not re.search(r"\d", typed) or (readings.get("number") and "=" not in typed):  # `A` or `1e-9`
        readings.pop("polynomial", None)
    if found := tuple(Reading(kind, tex) for kind, tex in readings.items() if tex):
        return Preview(typed, found)
    if not re.search(r"\d", typed) or re.search(r"[^\W\d_]{3} +[^\W\d_]{2}", typed):
        return Preview(typed)
    likeliest = next((kind for kind, sign in _SIGNS.items() if re.search(sign, typed)), "number")
    return Preview(typed, problem=problems.get(likeliest, ""))


def _number(value: float) -> str:
    """Write a value exactly if a short decimal or a small fraction does that, and else give its first digits."""
    decimal, fraction, more = Decimal(f"{value + 0.0:.10g}"), Fraction(value).limit_denominator(99), ""
    if not math.isclose(decimal, value, rel_tol=1e-14):
        if math.isclose(fraction, value, rel_tol=1e-14) and fraction.denominator > 1:
            return "-" * (value < 0) + rf"\frac{{{abs(fraction.numerator)}}}{{{fraction.denominator}}}"
        decimal, more = Context(5 if abs(value) < 1000 else 9, ROUND_DOWN).create_decimal(repr(value)), r"\ldots"
    digits, _, power = f"{decimal:g}".partition("e")
    return digits + more + (rf" \times 10^{{{int(power)}}}" if power else "")


def _vector(entries: list[float]) -> str:
    return "(" + r",\ ".join(f"{{{_number(entry)}}}" for entry in entries) + ")"


def _polynomial(coefficients: list[float]) -> str:
    """Empty for a constant, which the reader of numbers shows."""
    terms = []
    for power, value in zip(range(len(coefficients) - 1, -1, -1), coefficients, strict=True):
        if value:
            factor = "" if power and abs(value) == 1 else _number(abs(value))
            letter = "" if not power else r"\lambda" if power == 1 else rf"\lambda^{{{power}}}"
            terms.append(f"{'-' if value < 0 else '+'} {factor} {letter}")
    return " ".join(terms).removeprefix("+") if len(coefficients) > 1 else ""


_WRITERS: dict[str, Callable[[str], str]] = {
    "polynomial": lambda typed: _polynomial(read_polynomial(typed)),
    "number": lambda typed: _number(read_number(typed)),
    "vector": lambda typed: _vector(read_vector(typed)),
    "direction": lambda typed: _vector(read_direction(typed)),
}
