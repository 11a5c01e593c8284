"""Work out a term that holds only numbers and at most one letter."""

import math
from itertools import zip_longest

from grader.maths import limits
from grader.maths.errors import TooLarge, Unreadable
from grader.maths.printing import text
from grader.maths.terms import Term

Coefficients = list[float]  # lowest power first


def finite(values: list[float]) -> list[float]:
    """Refuse what has overflowed, and turn −0 into 0."""
    if not all(map(math.isfinite, values)):
        raise OverflowError
    return [value + 0.0 for value in values]


def coefficients_of(term: Term) -> Coefficients:
    """A number, as a polynomial in its one letter."""
    return entries_of(term)[0]


def entries_of(term: Term) -> list[Coefficients]:
    """The entries of a vector, or the one entry of a number, each as a polynomial."""
    if term.op == "number":
        return [[float(term.name)]]
    if term.op == "letter":
        return [[0.0, 1.0]]
    if term.op == "zero" and "1" in term.shape:
        return [[0.0]] * max(map(int, term.shape))
    if "1" not in term.shape or term.op in ("det", "tr"):
        raise Unreadable(f"Expected numbers only, but found `{text(term)}`.")
    parts = [entries_of(arg) for arg in term.args]
    scalars = [entries[0] for entries in parts]  # the values of the arguments, where those are numbers
    match term.op:
        case "group" | "transpose":
            return parts[0]
        case "vector":
            return scalars
        case "add":
            return [added(list(entries)) for entries in zip(*parts, strict=True)]
        case "neg":
            return _scaled([[[-1.0]], *parts])
        case "mul" if sum(len(part) > 1 for part in parts) <= 1:
            return _scaled(parts)
        case "div":
            (numerator, _), (_, divisor) = parts, scalars
            return _scaled([numerator, [_reciprocal(divisor)]])
        case "pow":
            base, exponent = scalars
            return _power(base, int(_constant(exponent)))
        case "norm":
            return [[math.hypot(*map(_constant, parts[0]))]]
        case "sqrt" if (radicand := _constant(scalars[0])) >= 0:
            return [[math.sqrt(radicand)]]
    raise Unreadable(f"`{text(term)}` is not a real number or a vector written out.")


def _constant(coefficients: Coefficients) -> float:
    if len(coefficients) > 1:
        raise Unreadable("Expected a polynomial, whose letter stands in no divisor, root or exponent.")
    return finite(coefficients)[0]


def _reciprocal(coefficients: Coefficients) -> Coefficients:
    if _constant(coefficients) == 0:
        raise Unreadable("This divides by zero.")
    return [1 / coefficients[0]]


def _power(base: Coefficients, exponent: int) -> list[Coefficients]:
    if abs(exponent) > limits.EXPONENT:
        raise TooLarge(f"An exponent may be at most {limits.EXPONENT}.")
    return _scaled([[base if exponent > 0 else _reciprocal(base)]] * abs(exponent)) if exponent else [[1.0]]


def added(polynomials: list[Coefficients]) -> Coefficients:
    """A sum, without leading zeros."""
    total = [sum(column) for column in zip_longest(*polynomials, fillvalue=0.0)]
    while len(total) > 1 and total[-1] == 0:
        total.pop()
    return total


def _scaled(factors: list[list[Coefficients]]) -> list[Coefficients]:
    """The product of numbers and at most one vector."""
    entries, *scalars = sorted(factors, key=len, reverse=True)
    for [scalar] in scalars:
        limits.spend(len(scalar) * sum(map(len, entries)))
        entries = [added([[0.0] * at + [a * b for b in entry] for at, a in enumerate(scalar)]) for entry in entries]
    return entries
