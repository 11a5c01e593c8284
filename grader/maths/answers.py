"""Read the answers of a calculation by hand: a number, a vector or a polynomial."""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import zip_longest

from grader.maths import limits
from grader.maths.errors import TooLarge, Unreadable
from grader.maths.printing import GREEK, describe, text
from grader.maths.reading.parser import Parser
from grader.maths.reading.tokens import plain, read_name
from grader.maths.terms import SCALAR, Letters, Term

_QUOTES = "\"'“”„‘’‚«»`"
_EQUALS = re.compile(r"(?<![<>!=])==?(?![>=])|≈")
_SECOND_ANSWER = re.compile(r"[0-9)\]]\s*(?:,\s|;|\s(?:or|and)\s)\s*[^\W\d]\S*\s*$")
_VARIABLE = re.compile(rf"sqrt|\\[a-z]*(?:frac|cdot|times|left|right)|({'|'.join(GREEK.values())}|[^\W\d_])")

Coefficients = list[float]  # lowest power first


def read_number(text: str) -> float:
    """Read `3/4`, `0,75`, `√2` or the end of a chain such as `λ1 = 4 + 1 = 5`."""
    with _reading():
        term = _parse(_chain(text)[-1], {}, decimal_comma=True)
        if term.shape != SCALAR:
            raise Unreadable(f"Expected one number, but this is {describe(term.shape)}.")
        return _finite(_entries(term)[0])[0]


def read_vector(text: str) -> list[float]:
    """Read `(1, -2)`, `[1, -2]`, `(0,5; -1)`, `(1, 1)/√2` or the end of a chain such as `v1 = (1, 1)`."""
    with _reading():
        typed = _chain(text)[-1]
        if not re.search(r"[(\[{][^()]*[,;]|[,;][^()]*[)\]}]", re.sub(r"\([^(),;]*\)", "", typed)):
            typed = f"({typed.strip()})"
        term = _parse(typed, {}, decimal_comma=";" in typed)
        if term.shape == SCALAR or "1" not in term.shape:
            raise Unreadable("Expected a vector, with commas between its entries, as in (1, -2).")
        return _finite([entry[0] for entry in _entries(term)])


def read_polynomial(text: str) -> list[float]:
    """Read a polynomial in any one letter, factored or not, and give its coefficients from the highest power down."""
    with _reading():
        *earlier, last = _chain(text)
        coefficients = _polynomial(last)
        if earlier and coefficients == [0]:
            coefficients = _polynomial(earlier[-1])
        elif earlier:
            coefficients = _as_equation(earlier[-1], coefficients)
        return _finite(coefficients[::-1])


def _as_equation(left: str, right: Coefficients) -> Coefficients:
    """`λ² = 7λ − 10` is an equation, and not a chain that ends in the answer."""
    try:
        coefficients = _polynomial(left)
    except Unreadable:  # a label, such as p(λ)
        return right
    is_equation = len(coefficients) > max(2, len(right))
    return _sum([coefficients, [-value for value in right]]) if is_equation else right


@contextmanager
def _reading() -> Iterator[None]:
    try:
        with limits.fresh_work():
            yield
    except OverflowError:
        raise TooLarge("A number here is too large.") from None


def _chain(typed: str) -> list[str]:
    """The parts between equals signs, each padded so that columns count from the start of the answer."""
    if len(typed) > limits.LINE_CHARACTERS:
        raise TooLarge(f"This answer is longer than the limit of {limits.LINE_CHARACTERS} characters.")
    typed = typed.partition("#")[0].strip()
    if typed[:1] in _QUOTES:
        typed = typed.strip(_QUOTES)
    if not typed.strip():
        raise Unreadable("The answer is empty.")
    parts = _EQUALS.split(typed.removesuffix("."))
    if any(_SECOND_ANSWER.search(part) for part in parts[1:-1]):
        raise Unreadable("Expected one answer, but this looks like several.")
    return [" " * sum(len(before) + 1 for before in parts[:at]) + part for at, part in enumerate(parts)]


def _parse(typed: str, letters: Letters, decimal_comma: bool) -> Term:
    parser = Parser(typed, letters, vectors=True, decimal_comma=decimal_comma)
    return parser.finish(parser.expression())


def _polynomial(typed: str) -> Coefficients:
    variables = sorted({read_name(name) for name in _VARIABLE.findall(plain(typed)[0]) if name})
    if len(variables) > 1:
        raise Unreadable(f"Expected a polynomial in one letter, but found {', '.join(variables)}.")
    term = _parse(typed, {name: Term("letter", name=name, kind="real") for name in variables}, decimal_comma=True)
    if term.shape != SCALAR:
        raise Unreadable("Expected a polynomial, written out as in λ^2 - 3λ + 1.")
    return _entries(term)[0]


def _finite(values: list[float]) -> list[float]:
    if not all(map(math.isfinite, values)):
        raise OverflowError
    return [value + 0.0 for value in values]


def _entries(term: Term) -> list[Coefficients]:
    """The entries of a vector, or the one entry of a number, each as a polynomial."""
    if term.op in ("number", "letter", "zero"):
        length = max(int(side) for side in term.shape if side.isdigit()) if term.op == "zero" else 1
        return [[float(term.name)] if term.op == "number" else [0.0, 1.0] if term.op == "letter" else [0.0]] * length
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
