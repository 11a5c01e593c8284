"""The multiples of an equation that hold a given monomial.

A multiple is the equation times anything on either side, perhaps inside a trace or summed over an index. It is zero
whenever the equation holds, so a match is only a proposal: no mark rests on its being the intended one.
"""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from itertools import permutations
from typing import NamedTuple

from grader.maths import limits
from grader.maths.algebra import functions
from grader.maths.algebra.monomials import (
    Atom,
    Exponent,
    Monomial,
    Poly,
    Scalars,
    Word,
    atom,
    atoms_of,
    free_in,
    letter_shape,
    range_of,
    rename,
    rotations,
    summand,
)
from grader.maths.algebra.poly import (
    exponent_product,
    exponent_sum,
    multiply,
    normal_product,
    power,
    scale,
    single,
    subtract,
    summed,
)
from grader.maths.terms import SCALAR, Shape

Powers = tuple[tuple[Atom, Exponent], ...]
Names = tuple[tuple[str, str], ...]  # of indices: the old and the new


class Equation:
    """A normal form that is zero, for all values of the `general` indices. Make one with `equation`."""

    def __init__(self, poly: Poly, shape: Shape, general: frozenset[str]) -> None:
        self.poly, self.shape, self.general = poly, shape, general
        # A bare number or a multiple of I would match everywhere.
        usable = (m for m in poly if m.word or (m.scalars and shape == SCALAR))
        self.patterns = [(monomial, letters_in(monomial)) for monomial in usable]


def equation(poly: Poly, shape: Shape, general: frozenset[str] = frozenset()) -> Equation:
    """The one object for this equation, so that its multiples are worked out once in a proof."""
    return _equation(tuple(poly.items()), shape, general & free_in(poly) if general else general)


@limits.memoised
def _equation(terms: tuple[tuple[Monomial, int | Fraction], ...], shape: Shape, general: frozenset[str]) -> Equation:
    return Equation(dict(terms), shape, general)


class Multiple(NamedTuple):
    """A multiple of an equation. It is defined if none of its `powers` has a negative exponent."""

    poly: Poly
    powers: Powers = ()
    factor: Poly | None = None  # the number that it was multiplied by, if that and summing is all that was done
    substitutes: bool = True  # the matched term has a letter that no other has, as `H` does in `H = I − 2 u uᵀ`


@limits.memoised
def letters_in(monomial: Monomial) -> frozenset[str]:
    """The names of the letters in a monomial, at any depth."""
    return frozenset().union(*map(_letters_of_atom, atoms_of([monomial])))


@limits.memoised
def _letters_of_atom(part: Atom) -> frozenset[str]:
    inner = [*map(letters_in, part.poly), *(_letters_of_atom(letter) for letter, _, _ in part.word)]
    return frozenset().union(*inner) or frozenset([part.label])


@limits.memoised
def multiples(monomial: Monomial, zero: Equation) -> list[Multiple]:
    """The multiples of an equation in which one of its terms becomes this monomial, or a part inside it."""
    shown = letters_in(monomial)
    patterns = [pattern for pattern, letters in zero.patterns if letters <= shown]
    if not patterns:
        return []
    body = Monomial((), monomial.scalars, monomial.word)
    found = []
    for pattern in patterns:
        substitutes = bool(letters_in(pattern).difference(*(letters_in(m) for m in zero.poly if m != pattern)))
        for part, names, matched in _at_indices(pattern, zero, monomial):
            whole = partial(_renamed, zero, names)
            rest = [name for name in monomial.bound if name not in matched]
            found += [
                each._replace(poly=summed(rest, each.poly) if rest else each.poly, substitutes=substitutes)
                for each in _around(body, part, whole)
                if not matched or free_in(each.poly).isdisjoint(matched)
            ]
    for each in _inside(body, zero):
        found.append(each._replace(poly=summed(monomial.bound, each.poly)) if monomial.bound else each)
    return found


def _at_indices(
    pattern: Monomial, zero: Equation, monomial: Monomial
) -> Iterator[tuple[Monomial, Names, tuple[str, ...]]]:
    """The pattern's summand at the monomial's indices, the values of the general ones, and the sums that it takes."""
    if not pattern.bound and not zero.general:
        yield pattern, (), ()
        return
    general = sorted(free_in([pattern]) & zero.general)
    others = free_in(zero.poly) - set(general)
    for matched in permutations(monomial.bound, len(pattern.bound)):
        available = sorted({*free_in([monomial]), *monomial.bound} - {*matched, *others})
        for chosen in permutations(available, len(general)):
            limits.spend()
            names = tuple(zip((*general, *pattern.bound), (*chosen, *matched), strict=True))
            if all(range_of(old) == range_of(new) for old, new in names):
                yield _summand(pattern, names), names[: len(general)], matched


@limits.memoised
def _summand(pattern: Monomial, names: Names) -> Monomial:
    return summand(pattern, dict(names))


@limits.memoised
def _renamed(zero: Equation, names: Names) -> Poly:
    return rename(zero.poly, dict(names)) if names else zero.poly


class _Place(NamedTuple):
    """A word in a monomial: its own, or that of an inner product or a trace."""

    word: Word
    scalars: Scalars  # that stand beside it
    beside: Word = ()  # the monomial's own word, if this is another
    is_trace: bool = False

    def filled(self, scalars: Scalars, before: Word, middle: Poly, after: Word) -> Poly:
        """The monomial with other scalars, and a polynomial in the middle of this word."""
        inner = multiply(normal_product((), before), middle) if before else middle
        inner = multiply(inner, normal_product((), after)) if after else inner
        if self.is_trace:
            inner = functions.trace(inner, letter_shape(self.word[0]).rows)
        return multiply(normal_product(scalars, self.beside), inner) if scalars or self.beside else inner


def _places(body: Monomial) -> Iterator[_Place]:
    if body.word:
        yield _Place(body.word, body.scalars)
    for at, (part, exponent) in enumerate(body.scalars):
        if part.word and isinstance(exponent, int) and exponent > 0:
            others = (*body.scalars[:at], (part, exponent - 1), *body.scalars[at + 1 :])
            is_trace = part.kind == "trace"
            for word in rotations(part.word) if is_trace else [part.word]:
                yield _Place(word, others, body.word, is_trace)


def _around(body: Monomial, part: Monomial, whole: Callable[[], Poly]) -> Iterator[Multiple]:
    """Put a polynomial wherever one of its terms is a factor."""
    if not part.word:
        if (scalars := _divided(body.scalars, part.scalars)) is not None:
            factor = normal_product(scalars, body.word)
            yield Multiple(multiply(factor, whole()), _in_doubt(scalars, body.scalars), factor)
        return
    for place in _places(body):
        if (scalars := _divided(place.scalars, part.scalars)) is not None:
            old = [(letter, exponent) for letter, _, exponent in place.word]
            for before, after in _cuts(place.word, part.word):
                new = [(letter, exponent) for letter, _, exponent in before + after]
                powers = _in_doubt((*scalars, *new), (*body.scalars, *old))
                yield Multiple(place.filled(scalars, before, whole(), after), powers)


def _in_doubt(new: Powers, old: Powers) -> Powers:
    return tuple(pair for pair in new if isinstance(pair[1], str) and pair not in old)


def _less(exponent: Exponent, taken: Exponent) -> Exponent | None:
    """What is left of a power. A negative one is left only of a negative one, which shows that it is defined."""
    if isinstance(exponent, int) and isinstance(taken, int):
        return exponent - taken if exponent * taken > 0 and abs(exponent) >= abs(taken) else None
    left = exponent_sum(exponent, exponent_product(taken, -1))
    return None if isinstance(left, int) and left < 0 else left


def _divided(scalars: Scalars, divisor: Scalars) -> Scalars | None:
    left = dict(scalars)
    for part, exponent in divisor:
        if part not in left or (rest := _less(left[part], exponent)) is None:
            return None
        left[part] = rest
    return tuple((part, exponent) for part, exponent in left.items() if exponent != 0)


def _cuts(word: Word, part: Word) -> Iterator[tuple[Word, Word]]:
    """The ways to write a word as something, then `part`, then something."""
    (first, first_turned, first_power), (last, last_turned, last_power) = part[0], part[-1]
    for start in range(len(word) - len(part) + 1):
        end = start + len(part)
        (one, one_turned, one_power), (other, other_turned, other_power) = word[start], word[end - 1]
        if (one, one_turned, other, other_turned) != (first, first_turned, last, last_turned):
            continue
        left, right = _less(one_power, first_power), _less(other_power, last_power)
        if left is None or right is None or word[start + 1 : end - 1] != part[1:-1]:
            continue
        before = ((one, one_turned, left),) if left != 0 else ()
        after = ((other, other_turned, right),) if right != 0 else ()
        sides = [(before, after)] if len(part) > 1 or not before else [(before, ()), ((), after)]
        yield from ((word[:start] + ahead, behind + word[end:]) for ahead, behind in sides)


def _inside(body: Monomial, zero: Equation) -> Iterator[Multiple]:
    """Use the equation within a root, a determinant, a product over an index, an inverse or a symbolic power."""
    for at, (part, exponent) in enumerate(body.scalars):
        for inner in _rebuilt(part, exponent, single(part), zero):
            rest = normal_product(body.scalars[:at] + body.scalars[at + 1 :], body.word)
            yield inner._replace(poly=subtract({body: 1}, multiply(rest, inner.poly)))
    for place in _places(body):
        for at, (letter, is_transposed, exponent) in enumerate(place.word):
            alone: Poly = {Monomial((), (), ((letter, is_transposed, 1),)): 1}
            for inner in _rebuilt(letter, exponent, alone, zero):
                changed = place.filled(place.scalars, place.word[:at], inner.poly, place.word[at + 1 :])
                yield inner._replace(poly=subtract({body: 1}, changed))


def _rebuilt(part: Atom, exponent: Exponent, alone: Poly, zero: Equation) -> Iterator[Multiple]:
    """The multiples that replace one term inside an atom, each with the atom's new power as its `poly`."""
    builders: dict[str, Callable[[Poly], Poly]] = {
        "base": dict,
        "root": _root,
        "det": partial(functions.determinant, size=part.label),
        "prod": lambda inner: functions.product_over(part.indices[0], inner),
    }
    if part.kind not in builders and isinstance(exponent, int) and exponent > 0:
        return
    inner = part.poly if part.kind in builders else alone
    for monomial, coefficient in inner.items():
        for each in multiples(monomial, zero):
            if monomial in each.poly:
                changed = subtract(inner, scale(each.poly, Fraction(coefficient) / each.poly[monomial]))
                value = power(builders.get(part.kind, dict)(changed), exponent, part.shape)
                yield Multiple(value, each.powers, substitutes=each.substitutes)


def _root(poly: Poly) -> Poly:
    """The root, unless it would be split as √(a v·v) = √a ‖v‖: a may be negative where v is zero."""
    (_, scalars, _), *others = poly or [Monomial((), (), ())]
    odd = [part for part, exponent in scalars if isinstance(exponent, str) or exponent % 2]
    if others or len(scalars) < 2 or all(map(functions.is_never_negative, odd)):
        return functions.root(poly)
    return single(atom("root", poly=poly))
