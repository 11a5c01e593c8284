"""Which signs a normal form can have, given some whose signs are known.

A set of signs is a mask. For a number that may be complex, NONZERO only says that it is not zero.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache, reduce
from itertools import permutations
from typing import NamedTuple

from grader.maths import limits
from grader.maths.algebra.division import clear_denominators, quotient
from grader.maths.algebra.functions import is_never_negative
from grader.maths.algebra.monomials import Atom, Exponent, Poly, Rational, atom, atoms_of, free_in, range_of, rename
from grader.maths.algebra.poly import ONE, exponent_poly, scale, single, subtract
from grader.maths.terms import WHOLE_KINDS

SignSet = int  # a plain int, since an `IntFlag` is many times slower
NEGATIVE, ZERO, POSITIVE = 1, 2, 4
NONZERO, NOT_NEGATIVE, ANY = NEGATIVE | POSITIVE, ZERO | POSITIVE, NEGATIVE | ZERO | POSITIVE
OF_RELATION = {"=": ZERO, "≠": NONZERO, "<": NEGATIVE, "≤": NEGATIVE | ZERO, ">": POSITIVE, "≥": NOT_NEGATIVE}
_SAMPLES = {NEGATIVE: (-2, -1), ZERO: (0,), POSITIVE: (1, 2)}  # enough to give every sign of a sum or product


def of_number(value: Rational) -> SignSet:
    """The sign of a number."""
    return POSITIVE if value > 0 else NEGATIVE if value < 0 else ZERO


def _samples(signs: SignSet) -> list[int]:
    return [value for sign, values in _SAMPLES.items() if signs & sign for value in values]


@cache
def plus(one: SignSet, other: SignSet) -> SignSet:
    """The signs of a sum."""
    return sum({of_number(a + b) for a in _samples(one) for b in _samples(other)})


@cache
def times(one: SignSet, other: SignSet) -> SignSet:
    """The signs of a product."""
    return sum({of_number(a * b) for a in _samples(one) for b in _samples(other)})


def within(signs: SignSet, allowed: SignSet) -> bool:
    """Whether all of these signs are allowed."""
    return not signs & ~allowed


def raised(signs: SignSet, exponent: Exponent, real: bool) -> SignSet:
    """The signs of a power that is defined."""
    if exponent == 0:
        return POSITIVE
    even = real and all(coefficient % 2 == 0 for coefficient in exponent_poly(exponent).values())
    if isinstance(exponent, int):
        signs &= NONZERO if exponent < 0 else ANY
        return (signs & ZERO) | (POSITIVE if signs & NONZERO else 0) if even else signs
    return POSITIVE | (signs & ZERO) | (0 if even else signs & NEGATIVE)


class SignBound(NamedTuple):
    """The known signs of a number, for all values of the `general` indices."""

    poly: Poly
    signs: SignSet
    general: tuple[str, ...] = ()


class Signs:
    """Derives the signs of normal forms. `depth` is how many bounds may be used one inside another."""

    def __init__(self, bounds: Sequence[SignBound], lowest: Mapping[str, int]) -> None:
        self.given, self.lowest = bounds, lowest
        at_least_one = [atom(kind, name) for name in lowest if lowest[name] > 0 for kind in ("natural", "size")]
        own = [SignBound(subtract(single(letter), ONE), NOT_NEGATIVE) for letter in at_least_one]
        self.bounds = [(bound, _labels(bound.poly)) for bound in (*bounds, *own)]
        self.found: dict[tuple[object, int], SignSet] = {}

    def adding(self, bounds: Sequence[SignBound]) -> "Signs":
        """A copy with more bounds."""
        return Signs([*bounds, *self.given], self.lowest) if bounds else self

    def of(self, poly: Poly, depth: int) -> SignSet:
        """The signs of a normal form that is defined."""
        key = (frozenset(poly.items()), depth)
        if key not in self.found:
            limits.spend(1 + len(poly))
            self.found[key] = self._derive(poly, depth)
        return self.found[key]

    def _derive(self, poly: Poly, depth: int) -> SignSet:
        signs = ZERO
        for (bound, scalars, _), coefficient in poly.items():
            factors = (raised(self._of_atom(part, depth), power, not part.complex) for part, power in scalars)
            own = reduce(times, factors, of_number(coefficient))
            signs = plus(signs, plus(own, own) if bound else own)
        if signs in _SAMPLES:
            return signs
        numerator, divisors = clear_denominators(poly)
        if divisors:
            signs &= times(self.of(numerator, depth), self._of_divisors(divisors, depth))
        return self._narrowed(poly, signs, depth)

    def _narrowed(self, poly: Poly, signs: SignSet, depth: int) -> SignSet:
        labels = _labels(poly) if depth else frozenset()
        for bound, own in self.bounds:
            if signs not in _SAMPLES and own & labels:
                signs &= self.through(bound, poly, depth)
        return signs

    def _of_divisors(self, divisors: Iterable[tuple[Atom, int]], depth: int) -> SignSet:
        factors = (raised(self.of(part.poly, depth) & NONZERO, power, not part.complex) for part, power in divisors)
        return reduce(times, factors, POSITIVE)

    def _of_atom(self, part: Atom, depth: int) -> SignSet:
        if (part, depth) not in self.found:
            signs = self._by_form(part, depth)
            self.found[part, depth] = signs if part.kind == "base" else self._narrowed(single(part), signs, depth)
        return self.found[part, depth]

    def _by_form(self, part: Atom, depth: int) -> SignSet:
        if part.kind == "number":
            return of_number(int(part.label))
        if part.kind in WHOLE_KINDS:
            return POSITIVE if part.kind == "size" or self.lowest.get(part.label, 0) > 0 else NOT_NEGATIVE
        if part.kind in ("base", "root", "prod"):
            inner = self.of(part.poly, depth)
            if part.kind == "root":
                return NOT_NEGATIVE if inner & ZERO else POSITIVE
            return inner if part.kind == "base" else inner | times(inner, inner)
        return NOT_NEGATIVE if is_never_negative(part) else ANY

    def is_defined(self, poly: Poly, depth: int) -> bool:
        """Whether nothing that may be zero has a power that may be negative."""
        return all(
            within(self.of(exponent_poly(power), depth), NOT_NEGATIVE) or within(self._of_atom(part, depth), NONZERO)
            for _, scalars, _ in poly
            for part, power in scalars
        )

    def through(self, bound: SignBound, poly: Poly, depth: int) -> SignSet:
        """The signs that one bound gives a normal form."""
        signs = ANY
        for known in _instances(bound, poly):
            signs &= self._by_adding(known, bound.signs, poly, depth - 1)
            if signs not in _SAMPLES:
                signs &= self._by_multiplying(known, bound.signs, poly, depth - 1)
        return signs

    def _by_adding(self, known: Poly, known_signs: SignSet, poly: Poly, depth: int) -> SignSet:
        signs = ANY
        for factor in sorted({Fraction(poly[monomial]) / known[monomial] for monomial in known if monomial in poly}):
            rest = self.of(subtract(poly, scale(known, factor)), depth)
            signs &= plus(times(known_signs, of_number(factor)), rest)
        return signs

    def _by_multiplying(self, known: Poly, known_signs: SignSet, poly: Poly, depth: int) -> SignSet:
        (known, above), (poly, below) = clear_denominators(known), clear_denominators(poly)
        known_signs = times(known_signs, self._of_divisors(above, depth))
        signs = ANY
        # That a multiple of zero is zero is left to the rules for equations, which ask that the zero be visible.
        if known_signs != ZERO and (factor := quotient(poly, known)) and self.is_defined(factor, depth):
            signs &= times(known_signs, self.of(factor, depth))
        if (factor := quotient(known, poly)) and self.is_defined(factor, depth):
            factor_signs = self.of(factor, depth)
            signs &= sum(sign for sign in _SAMPLES if times(sign, factor_signs) & known_signs)
        return times(signs, self._of_divisors(below, depth))


def _labels(poly: Poly) -> frozenset[str]:
    return frozenset().union(*map(_letters_in, atoms_of(poly)))


@limits.memoised
def _letters_in(part: Atom) -> frozenset[str]:
    return _labels(part.poly).union(*(_letters_in(letter) for letter, _, _ in part.word)) or frozenset([part.label])


def _instances(bound: SignBound, poly: Poly) -> Iterator[Poly]:
    """A bound at the indices that a normal form has."""
    free = free_in([*bound.poly])
    general = [name for name in bound.general if name in free]
    for chosen in permutations(sorted(free_in(poly) - (free - set(general))), len(general)):
        if list(map(range_of, chosen)) == list(map(range_of, general)):
            yield rename(bound.poly, dict(zip(general, chosen, strict=True))) if general else bound.poly
