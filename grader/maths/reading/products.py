"""Choose the reading of a row of factors: the well-typed one, or ask for brackets if two differ."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from grader.maths import limits
from grader.maths.algebra.normal import equal
from grader.maths.errors import IllTyped, TooLarge, Unreadable
from grader.maths.printing import text
from grader.maths.reading import shapes
from grader.maths.terms import SCALAR, Op, Term, is_vector


class Factor(NamedTuple):
    """A factor as typed."""

    joint: str  # what stands before it: nothing, `*`, `·` or `/`
    term: Term
    function: Op | None = None  # one that was written without brackets, as in `det A`


def read_product(factors: list[Factor], sizes: Sequence[str]) -> Term:
    """The term that a row of factors means."""
    if len(factors) > limits.FACTORS:
        raise TooLarge(f"A product may have at most {limits.FACTORS} factors.")
    for at in reversed(range(len(factors))):
        if function := factors[at].function:
            _apply_function(function, factors, at, sizes)
    while at := next((at for at, factor in enumerate(factors) if factor.joint == "/"), 0):
        _divide(factors, at)
    return _multiply(factors)


def _apply_function(function: Op, factors: list[Factor], at: int, sizes: Sequence[str]) -> None:
    joint = factors[at].joint
    end, term = _reach(factors, at, lambda argument: shapes.call(function, [argument], sizes))
    factors[at:end] = [Factor(joint, term)]


def _divide(factors: list[Factor], at: int) -> None:
    joint, numerator, _ = factors[at - 1]
    end, term = _reach(factors, at, lambda divisor: shapes.divide(numerator, divisor))
    factors[at - 1 : end] = [Factor(joint, term)]


class _Reading(NamedTuple):
    end: int  # the first factor that it leaves over
    term: Term


def _reach(factors: list[Factor], start: int, apply: Callable[[Term], Term]) -> _Reading:
    """Find how far a divisor or an argument without brackets reaches."""
    readings: list[_Reading] = []
    failure = None
    bracketed = factors[start].term.op == "group" and not factors[start].term.name
    for end in range(start + 1, len(factors) + 1):
        try:
            readings.append(_Reading(end, apply(_multiply(factors[start:end]))))
        except IllTyped as error:
            failure = failure or error
        if len(readings) > 1:
            shorter, longer = readings
            rest = text(_multiply(factors[shorter.end : end]))
            raise _ambiguous(f"({text(shorter.term)}) {rest}", text(longer.term))
        if end == len(factors) or factors[end].joint in ("*", "/"):
            break
        closed = bracketed or factors[end].term.op in ("det", "tr", "sqrt", "sum", "prod")
        if readings and (closed or (factors[end].joint == "·" and readings[0].end == end)):
            break
    if not readings:
        assert failure is not None
        raise failure
    return readings[0]


def _ambiguous(one: str, other: str) -> Unreadable:
    return Unreadable(f"This could mean `{one}` or `{other}`. Add brackets to say which.")


def _join(left: Term, joint: str, right: Term) -> Term | None:
    if joint == "·" and is_vector(left.shape) and left.shape == right.shape:
        return shapes.dot(left, right)
    return shapes.product(left, right)


def _multiply(factors: list[Factor]) -> Term:
    if len(factors) == 1:
        return factors[0].term
    term, failure = shapes.require_value(factors[0].term), None
    for factor in factors[1:]:
        joined = _join(term, factor.joint, shapes.require_value(factor.term))
        if joined is None:
            failure = failure or shapes.product_error(term, factor.term)
        term = joined or term
    # Without an inner product, all well-typed readings have one value.
    if not failure and (len(factors) == 2 or all(factor.joint != "·" for factor in factors[1:])):
        return term
    readings = _readings(factors)
    if not readings:
        assert failure is not None
        raise failure
    # `A v·w` is a number, and not A times a number.
    readings = [reading for reading in readings if reading.shape == SCALAR] or readings
    if len(readings) > 1:
        raise _ambiguous(text(readings[0]), text(readings[1]))
    return readings[0]


def _readings(factors: list[Factor]) -> list[Term]:
    """The values of all well-typed bracketings."""
    chart = {(at, at + 1): [factor.term] for at, factor in enumerate(factors)}
    for width in range(2, len(factors) + 1):
        for start in range(len(factors) - width + 1):
            end = start + width
            found = chart[start, end] = []
            for cut in reversed(range(start + 1, end)):
                for left in chart[start, cut]:
                    for right in chart[cut, end]:
                        limits.spend()
                        term = _join(left, factors[cut].joint, right)
                        if term and not any(equal(term, other) for other in found):
                            found.append(term)
    return chart[0, len(factors)]
