"""Read the answers of a calculation by hand: a number, a vector, a direction or a polynomial.

Courses import this module, so the names in `__all__` must stay. Each reader raises `Unreadable`, with a message for the
student. An answer may show its working, as a chain of equal parts. Those that have a value must agree; names are passed
over.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress

from grader.maths import limits
from grader.maths.coefficients import Coefficients, added, coefficients_of, entries_of, finite
from grader.maths.errors import TooLarge, Unreadable
from grader.maths.printing import GREEK, LETTER_OF, describe
from grader.maths.reading.markup import blank, plain
from grader.maths.reading.parser import read_expression
from grader.maths.reading.tokens import read_name
from grader.maths.terms import SCALAR, Letters, Term
from grader.maths.working import WorkingStep, require_equal

__all__ = ["read_direction", "read_number", "read_polynomial", "read_vector"]

_QUOTES = "\"'“”„‘’‚«»`"
_EQUALS = re.compile(r"(?<![<>!=])==?(?![>=])|≈|(?<![^\s=])~|\\approx")  # within a formula, `~` is TeX's space
_ROUGHLY = re.compile(r"[≈~]|\\approx")
_ARROW = r"(?:=>|->|[⇒⇔⟹⟺→↔])"
_UP_TO_LAST_ARROW = re.compile(f".*{_ARROW}")
# As in `λ² − 1 = 0 => λ = 1 or λ = −1`.
_THEN_ITS_ROOTS = re.compile(rf"{_ARROW}\s*+(?:[^\W\d]\w*+\s*+=(?:[-−+0-9./\s,;]|\b(?:or|and)\b)++)++$")
_SECOND_ANSWER = re.compile(  # as in `λ1 = 2, λ2 = 5`
    r"[0-9)\]]\s*(?:(?:,\s|;|\s(?:or|and)\s)\s*[^\W\d]\S*|,[^\W\d]\w*|\s[^\W\d]+_?[0-9₀-₉])\s*$"
)
_HEDGE = re.compile(r"\bor\b", re.IGNORECASE)
_PLAIN_BRACKET = re.compile(r"[(\[{][^()\[\]{},;]*[)\]}]")  # one with no entries in it
_SPACED = re.compile(r"\s*+[(\[]\s*+(?:[-−]?[0-9.]++(?:e[-+]?[0-9]++)?\s*+(?:(?<=\s)|(?=[)\]]))){2,}+[)\]]")
_ANGLES_AS_BRACKETS = str.maketrans("<>⟨⟩", "()()")
_LETTER = rf"{'|'.join(GREEK.values())}|[^\W\d_]"
_OPERATOR_WORD = r"sqrt|\\[a-z]*(?:frac|cdot|times)"  # its letters are no variables
_VARIABLE = re.compile(rf"{_OPERATOR_WORD}|({_LETTER})")
_LAMBDA_IN_CODE = re.compile(r"(?<![A-Za-z])(?:lamb?|lambd|lamda|lmbda)(?![A-Za-z])")
# A name for the answer, such as `v1`, `p(λ)` or `det A`.
_LABEL = re.compile(r"\s*+(?!\\?sqrt|\\[dt]?frac)(?:\\?[^\W\d][\w{}]*+ ?(?:\([^0-9]*\)|[A-Z])?|\|A\|)[\s$]*")
_ASIDE = re.compile(r"\(\s*[≈~=]([^()]*)\)$")  # as in `4/3 (≈ 1.3)`
_MORE_DIGITS = re.compile(r"(\.[0-9]+)(?:\.\.\.|…)")
_TEX_VECTOR = re.compile(r"\\begin\{[pb]?matrix\}([^&]*|(?:(?!\\\\).)*)\\end\{[pb]?matrix\}")
_TRANSPOSED = re.compile(r"(?<=[)\]])(?:T|\^t|\^\{t\})[\s$]*$")
_EITHER_SIGN = re.compile(r"^[\s$]*(?:±|∓|\\pm|\+/?-)")
_SPAN = re.compile(r"^[\s$]*\\?span", re.IGNORECASE)
# Its group holds a letter that may be the `t` of `(t, -2t)`.
_FREE_FACTOR = re.compile(rf"{_OPERATOR_WORD}|[0-9.]e[-+−]?[0-9]|((?:{_LETTER})(?:_?[0-9]|_\{{[0-9]\}})?)")
_ANY_FACTOR = re.compile(  # as in `t (1, -2) for any t ≠ 0`
    r"(?<=[)\]}])\s*+(?:[,;]|(?:for|where|with)\b)(?:(?:≠|!=|\\neq?)\s*+0|[^\W\d][0-9]?|[-\s,∈\\{}$])++\.?$"
)


def read_number(text: str) -> float:
    """Read `3/4`, `0,75`, `√2` or the end of a chain such as `λ1 = 4 + 1 = 5`."""
    with _reading():
        [value] = _value(text, _number)
        return value


def read_vector(text: str) -> list[float]:
    """Read `(1, -2)`, `[1, -2]`, `(0,5; -1)`, `(1, 1)/√2` or the end of a chain such as `v1 = (1, 1)`."""
    with _reading():
        return _value(text, _entries)


def read_direction(text: str) -> list[float]:
    """Read a vector of which any multiple will do, so also `±(1, 1)`, `t (1, -2)`, `(t, -2t)` or `span{(1, 1)}`."""
    with _reading():
        return _value(text, _direction, leave_out=_ANY_FACTOR)


def read_polynomial(text: str) -> list[float]:
    """Read a polynomial in any one letter, factored or not, and give its coefficients from the highest power down."""
    with _reading():
        parts, aside = _chain(_LAMBDA_IN_CODE.sub(lambda word: "λ".rjust(len(word[0])), text), _THEN_ITS_ROOTS)
        *earlier, last = parts
        if earlier and _is_label(last) and set(_variables(last)) - set(_variables(earlier[-1])):
            last = earlier.pop()
        coefficients = _polynomial(last)
        if earlier and coefficients == [0]:
            coefficients = _polynomial(earlier[-1])
        elif earlier and len({*_variables(earlier[-1]), *_variables(last)}) == 1:
            coefficients = _as_equation(earlier[-1], coefficients)
        # A part of lower degree is a name, or the other side of an equation.
        steps = [step for step in _steps([*parts, aside], _polynomial) if len(step.value) >= max(len(coefficients), 3)]
        require_equal(steps, roughly=bool(_ROUGHLY.search(text)))
        return finite(coefficients[::-1])


def _value(text: str, read: Callable[[str], list[float]], leave_out: re.Pattern[str] | None = None) -> list[float]:
    """The last part of a chain, or the one before it if the name comes last, as in `(1, -2) = v1`."""
    parts, aside = _chain(text, leave_out)
    *earlier, last = parts
    value = read(earlier[-1] if earlier and _is_label(last) and not _is_label(earlier[-1]) else last)
    if earlier or aside:
        steps = _steps([*parts, aside], read)
        require_equal(steps, roughly=bool(_ROUGHLY.search(text)), any_multiple=read is _direction)
    return value


def _number(typed: str) -> list[float]:
    term = read_expression(typed, {}, vectors=True, decimal_comma=True)
    if term.shape != SCALAR:
        raise Unreadable(f"Expected one number, but this is {describe(term.shape)}.")
    return finite(coefficients_of(term))


def _entries(typed: str) -> list[float]:
    return finite([entry[0] for entry in _vector(_in_brackets(typed), {})])


def _direction(typed: str) -> list[float]:
    typed = _in_brackets(_EITHER_SIGN.sub("s ", _SPAN.sub(blank, typed)))  # a free factor, so it must reach every entry
    factors = {read_name(name) for name in _FREE_FACTOR.findall(plain(typed)) if name.islower()}
    entries = _vector(typed, _real_letters(factors) if len(factors) == 1 else {})
    power = max(map(len, entries)) - 1
    if power > 1 or any(entry[:power] not in ([], [0]) for entry in entries):
        raise Unreadable("Expected one direction, but this stands for several.")
    return finite([entry[-1] for entry in entries])


def _steps(parts: list[str], read: Callable[[str], list[float]]) -> Iterator[WorkingStep]:
    """The parts that have a value."""
    for part in parts:
        with suppress(Unreadable, OverflowError):
            yield WorkingStep(part.strip(), read(part))


def _is_label(typed: str) -> bool:
    return bool(_LABEL.fullmatch(plain(typed)))


def _real_letters(names: Iterable[str]) -> Letters:
    return {name: Term("letter", name=name, kind="real") for name in names}


def _vector(typed: str, letters: Letters) -> list[Coefficients]:
    term = read_expression(typed, letters, vectors=True, decimal_comma=";" in typed)
    if term.shape == SCALAR or "1" not in term.shape:
        raise Unreadable("Expected a vector, with commas between its entries, as in (1, -2).")
    return entries_of(term)


def _in_brackets(typed: str) -> str:
    """Bring the ways to write out a vector to one: entries in brackets, with a sign between them."""
    typed = _TEX_VECTOR.sub(lambda rows: "(" + re.sub(r"\\\\|&", ";", rows[1].rstrip("\\ ")) + ")", typed)
    return _bracketed(_with_commas(_TRANSPOSED.sub("", typed).translate(_ANGLES_AS_BRACKETS)))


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
    """The polynomial of an equation such as `λ² = 7λ − 10`. Sides of one degree are a chain, and give `right`."""
    try:
        left = _polynomial(typed_left)
    except Unreadable:  # a label, such as p_1
        return right
    if len(left) == len(right) or left == [0, 1]:  # a lone letter is a label too
        return right
    lower, higher = sorted((left, right), key=len)
    return added([higher, [-value for value in lower]])


@contextmanager
def _reading() -> Iterator[None]:
    try:
        with limits.fresh_budget():
            yield
    except OverflowError:
        raise TooLarge("A number here is too large.") from None


def _chain(typed: str, leave_out: re.Pattern[str] | None = None) -> tuple[list[str], str]:
    """The parts between equals signs after the last arrow, and the value in a closing aside.

    The parts are padded so that columns count from the answer's start.
    """
    if len(typed) > limits.LINE_CHARACTERS:
        raise TooLarge(f"This answer is longer than the limit of {limits.LINE_CHARACTERS} characters.")
    typed = typed.partition("#")[0].strip()
    if typed[:1] in _QUOTES:
        typed = typed.strip(_QUOTES)
    if not typed.strip():
        raise Unreadable("The answer is empty.")
    if leave_out:
        typed = leave_out.sub("", typed)
    typed = _MORE_DIGITS.sub(r"\1", typed).removesuffix(".")
    aside = ""
    if match := _ASIDE.search(typed):
        typed, aside = typed[: match.start()], match[1]
    parts = _EQUALS.split(_UP_TO_LAST_ARROW.sub(blank, typed, count=1))
    if any(map(_HEDGE.search, parts)) or any(map(_SECOND_ANSWER.search, parts[1:-1])):
        raise Unreadable("Expected one answer, but this looks like several.")
    return [" " * sum(len(before) + 1 for before in parts[:at]) + part for at, part in enumerate(parts)], aside


def _variables(typed: str) -> list[str]:
    spellings = filter(None, _VARIABLE.findall(plain(typed)))
    return sorted({LETTER_OF.get(spelling, spelling) for spelling in spellings})


def _polynomial(typed: str) -> Coefficients:
    if _variables(typed) == ["T"]:  # elsewhere it means a transpose
        typed = plain(typed).replace("T", "t")
    variables = [read_name(name) for name in _variables(typed)]
    if len(variables) > 1:
        raise Unreadable(f"Expected a polynomial in one letter, but found {', '.join(variables)}.")
    term = read_expression(typed, _real_letters(variables), vectors=True, decimal_comma=True)
    if term.shape != SCALAR:
        raise Unreadable("Expected a polynomial, written out as in λ^2 - 3λ + 1.")
    return coefficients_of(term)
