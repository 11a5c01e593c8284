"""Read the answers of a calculation by hand: a number, a vector or a polynomial."""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import zip_longest

from grader.maths import limits
from grader.maths.errors import TooLarge, Unreadable
from grader.maths.printing import GREEK, describe, text
from grader.maths.reading.parser import read_expression
from grader.maths.reading.tokens import LETTER_OF, plain, read_name
from grader.maths.terms import SCALAR, Term

_QUOTES = "\"'“”„‘’‚«»`"
_EQUALS = re.compile(r"(?<![<>!=])==?(?![>=])|≈")
_ARROW = r"(?:=>|->|[⇒⇔⟹⟺→↔])"
_UP_TO_LAST_ARROW = re.compile(f".*{_ARROW}")
_THEN_ITS_ROOTS = re.compile(rf"{_ARROW}\s*+(?:[^\W\d]\w*+\s*+=(?:[-−+0-9./\s,;]|\b(?:or|and)\b)++)++$")
_SECOND_ANSWER = re.compile(
    r"[0-9)\]]\s*(?:(?:,\s|;|\s(?:or|and)\s)\s*[^\W\d]\S*|,[^\W\d]\w*|\s[^\W\d]+_?[0-9₀-₉])\s*$"
)
_PLAIN_BRACKET = re.compile(r"[(\[{][^()\[\]{},;]*[)\]}]")  # one with no entries in it
_SPACED = re.compile(r"\s*+[(\[]\s*+(?:[-−]?[0-9.]++(?:e[-+]?[0-9]++)?\s*+(?:(?<=\s)|(?=[)\]]))){2,}+[)\]]")
_ANGLES_AS_BRACKETS = str.maketrans("<>⟨⟩", "()()")
_VARIABLE = re.compile(rf"sqrt|\\[a-z]*(?:frac|cdot|times|left|right)|({'|'.join(GREEK.values())}|[^\W\d_])")

Coefficients = list[float]  # lowest power first


def read_number(text: str) -> float:
    """Read `3/4`, `0,75`, `√2` or the end of a chain such as `λ1 = 4 + 1 = 5`."""
    with _reading():
        term = read_expression(_chain(text)[-1], {}, vectors=True, decimal_comma=True)
        if term.shape != SCALAR:
            raise Unreadable(f"Expected one number, but this is {describe(term.shape)}.")
        return _finite(_entries(term)[0])[0]


def read_vector(text: str) -> list[float]:
    """Read `(1, -2)`, `[1, -2]`, `(0,5; -1)`, `(1, 1)/√2` or the end of a chain such as `v1 = (1, 1)`."""
    with _reading():
        typed = _bracketed(_with_commas(_chain(text)[-1].translate(_ANGLES_AS_BRACKETS)))
        term = read_expression(typed, {}, vectors=True, decimal_comma=";" in typed)
        if term.shape == SCALAR or "1" not in term.shape:
            raise Unreadable("Expected a vector, with commas between its entries, as in (1, -2).")
        return _finite([entry[0] for entry in _entries(term)])


def read_polynomial(text: str) -> list[float]:
    """Read a polynomial in any one letter, factored or not, and give its coefficients from the highest power down."""
    with _reading():
        *earlier, last = _chain(text, leave_out=_THEN_ITS_ROOTS)
        coefficients = _polynomial(last)
        if earlier and coefficients == [0]:
            coefficients = _polynomial(earlier[-1])
        elif earlier and len({*_variables(earlier[-1]), *_variables(last)}) == 1:
            coefficients = _as_equation(earlier[-1], coefficients)
        return _finite(coefficients[::-1])


def _with_commas(typed: str) -> str:
    """Put commas between plain numbers that have only spaces between them, as NumPy prints `[ 0.6 -0.8]`."""
    if (spaced := _SPACED.match(typed)) and not re.search("[,;]", typed):
        return re.sub(r"(?<=[0-9.])\s(?=\s*+[^\s)\]])", ",", spaced[0]) + typed[spaced.end() :]
    return typed


def _bracketed(typed: str) -> str:
    """Put brackets round entries that have none, as in `1/sqrt(2), 0`."""
    rest, removed = typed, 1
    while removed:
        rest, removed = _PLAIN_BRACKET.subn("", rest)
    return typed if re.search(r"[()\[\]{}]", rest) else f"({typed.strip()})"


def _as_equation(typed_left: str, right: Coefficients) -> Coefficients:
    """Sides of different degrees, as in `λ² = 7λ − 10`, make an equation, and not a chain that ends in the answer."""
    try:
        left = _polynomial(typed_left)
    except Unreadable:  # a label, such as p_1
        return right
    if len(left) == len(right) or left == [0, 1]:  # a lone letter is a label too
        return right
    lower, higher = sorted((left, right), key=len)
    return _sum([higher, [-value for value in lower]])


@contextmanager
def _reading() -> Iterator[None]:
    try:
        with limits.fresh_work():
            yield
    except OverflowError:
        raise TooLarge("A number here is too large.") from None


def _chain(typed: str, leave_out: re.Pattern[str] | None = None) -> list[str]:
    """The parts between equals signs after the last arrow, padded so that columns count from the answer's start."""
    if len(typed) > limits.LINE_CHARACTERS:
        raise TooLarge(f"This answer is longer than the limit of {limits.LINE_CHARACTERS} characters.")
    typed = typed.partition("#")[0].strip()
    if typed[:1] in _QUOTES:
        typed = typed.strip(_QUOTES)
    if not typed.strip():
        raise Unreadable("The answer is empty.")
    if leave_out:
        typed = leave_out.sub("", typed)
    typed = _UP_TO_LAST_ARROW.sub(lambda working: " " * len(working[0]), typed.removesuffix("."), count=1)
    parts = _EQUALS.split(typed)
    if any(_SECOND_ANSWER.search(part) for part in parts[1:-1]):
        raise Unreadable("Expected one answer, but this looks like several.")
    return [" " * sum(len(before) + 1 for before in parts[:at]) + part for at, part in enumerate(parts)]


def _variables(typed: str) -> list[str]:
    spellings = filter(None, _VARIABLE.findall(plain(typed)[0]))
    return sorted({LETTER_OF.get(spelling, spelling) for spelling in spellings})


def _polynomial(typed: str) -> Coefficients:
    variables = [read_name(name) for name in _variables(typed)]
    if len(variables) > 1:
        raise Unreadable(f"Expected a polynomial in one letter, but found {', '.join(variables)}.")
    letters = {name: Term("letter", name=name, kind="real") for name in variables}
    term = read_expression(typed, letters, vectors=True, decimal_comma=True)
    if term.shape != SCALAR:
        raise Unreadable("Expected a polynomial, written out as in λ^2 - 3λ + 1.")
    return _entries(term)[0]


def _finite(values: list[float]) -> list[float]:
    if not all(map(math.isfinite, values)):
        raise OverflowError
    return [value + 0.0 for value in values]


def _entries(term: Term) -> list[Coefficients]:
    """The entries of a vector, or the one entry of a number, each as a polynomial."""
    if term.op == "number":
        return [[float(term.name)]]
    if term.op == "letter":
        return [[0.0, 1.0]]
    if term.op == "zero" and "1" in term.shape:
        return [[0.0]] * max(map(int, term.shape))
    if "1" not in term.shape or term.op in ("det", "tr"):
        raise Unreadable(f"Expected numbers only, but found `{text(term)}`.")
    parts = [_entries(arg) for arg in term.args]
    match term.op:
        case "group" | "transpose":
            return parts[0]
        case "vector":
            return [part[0] for part in parts]
        case "add":
            return [_sum(list(entries)) for entries in zip(*parts, strict=True)]
        case "neg":
            return _scaled([[[-1.0]], parts[0]])
        case "mul" if sum(len(part) > 1 for part in parts) <= 1:
            return _scaled(parts)
        case "div":
            return _scaled([parts[0], [_reciprocal(parts[1][0])]])
        case "pow":
            return _power(parts[0][0], int(_constant(parts[1][0])))
        case "norm":
            return [[math.hypot(*map(_constant, parts[0]))]]
        case "sqrt" if _constant(parts[0][0]) >= 0:
            return [[math.sqrt(parts[0][0][0])]]
    raise Unreadable(f"`{text(term)}` is not a real number or a vector written out.")


def _constant(coefficients: Coefficients) -> float:
    if len(coefficients) > 1:
        raise Unreadable("Expected a polynomial, whose letter stands in no divisor, root or exponent.")
    return _finite(coefficients)[0]


def _reciprocal(coefficients: Coefficients) -> Coefficients:
    if _constant(coefficients) == 0:
        raise Unreadable("This divides by zero.")
    return [1 / coefficients[0]]


def _power(base: Coefficients, exponent: int) -> list[Coefficients]:
    if abs(exponent) > limits.EXPONENT:
        raise TooLarge(f"An exponent may be at most {limits.EXPONENT}.")
    return _scaled([[base if exponent > 0 else _reciprocal(base)]] * abs(exponent)) if exponent else [[1.0]]


def _sum(polynomials: list[Coefficients]) -> Coefficients:
    total = [sum(column) for column in zip_longest(*polynomials, fillvalue=0.0)]
    while len(total) > 1 and total[-1] == 0:
        total.pop()
    return total


def _scaled(factors: list[list[Coefficients]]) -> list[Coefficients]:
    """The product of numbers and at most one vector."""
    entries, *scalars = sorted(factors, key=len, reverse=True)
    for [scalar] in scalars:
        limits.spend(len(scalar) * sum(map(len, entries)))
        entries = [_sum([[0.0] * at + [a * b for b in entry] for at, a in enumerate(scalar)]) for entry in entries]
    return entries
