"""Clearing denominators, the exact test for zero, and division of normal forms."""

from fractions import Fraction
from operator import sub

from grader.maths import limits
from grader.maths.algebra.monomials import (
    UNIT,
    Atom,
    Monomial,
    Poly,
    Rational,
    SymbolicExponent,
    atoms_of,
    spell,
    spell_monomial,
)
from grader.maths.algebra.poly import add, as_exponent, multiply, normal_product, power, scale, single, subtract
from grader.maths.terms import SCALAR

_QUOTIENT_TERMS = 24  # a longer quotient is given up

DegreeAxis = tuple[Atom, Monomial]  # λ^(2k+1) has degree 2 along (λ, k) and degree 1 along (λ, 1)
Vectors = dict[tuple[Rational, ...], Rational]  # a polynomial: each term's degrees along the axes, and its coefficient


def clear_denominators(poly: Poly) -> tuple[Poly, list[tuple[Atom, int]]]:
    """Clear the denominators that are brackets. Also gives each with the power used; being divisors, none is zero."""
    used: list[tuple[Atom, int]] = []
    while divisors := [
        (part, exponent)
        for bound, scalars, _ in poly
        for part, exponent in scalars
        if part.kind == "base" and part.poly and part.free.isdisjoint(bound)
        if isinstance(exponent, int) and exponent < 0
    ]:
        part, exponent = min(divisors, key=_longest_first)
        poly = multiply(poly, single(part, -exponent))
        used.append((part, -exponent))
    return poly, used


def _longest_first(divisor: tuple[Atom, int]) -> tuple[int, Atom, int]:
    """A sort key for divisors: the longest bracket comes first, as it may hold the others."""
    part, exponent = divisor
    return -len(part), part, exponent


def numerator(poly: Poly) -> Poly:
    """A normal form with its denominators multiplied away."""
    result, _ = clear_denominators(poly)
    return result


def _lowered(poly: Poly) -> Poly:
    """Write (a + b)^(k+1) as (a + b)^k (a + b) where (a + b)^k occurs too."""
    lowest: dict[tuple[Atom, str], int] = {}
    powers = {}
    for monomial in poly:
        for part, exponent in monomial.scalars:
            if part.kind == "base" and isinstance(exponent, SymbolicExponent) and part.free.isdisjoint(monomial.bound):
                key = (part, spell({m: c for m, c in exponent.poly.items() if m != UNIT}))
                fixed = int(exponent.poly.get(UNIT, 0))
                lowest[key] = min(fixed, lowest.get(key, fixed))
                powers[monomial, key] = fixed
    if not powers:
        return poly
    parts = {monomial: {monomial: coefficient} for monomial, coefficient in poly.items()}
    for (monomial, key), fixed in powers.items():
        if surplus := fixed - lowest[key]:
            bracket, _ = key
            lower = multiply(parts[monomial], single(bracket, -surplus))
            parts[monomial] = multiply(lower, power(bracket.poly, surplus, SCALAR))
    return add(*parts.values())


def is_zero(poly: Poly) -> bool:
    """Whether a normal form is zero wherever it is defined."""
    return not poly or not _lowered(numerator(poly))


def ratio(poly: Poly, other: Poly) -> Rational | None:
    """The rational number c ≠ 0 with poly = c other, if there is one."""
    if poly.keys() != other.keys():
        return None
    ratios = {Fraction(poly[monomial]) / other[monomial] for monomial in poly} or {Fraction(1)}
    return ratios.pop() if len(ratios) == 1 else None


def quotient(poly: Poly, divisor: Poly) -> Poly | None:
    """A number q with poly = q divisor. It may hold negative powers, so the caller must see that it is defined."""
    limits.spend(len(poly) + len(divisor))
    if not poly or not divisor or (len(poly) == 1 < len(divisor)):
        return None
    above, below = atoms_of(poly), atoms_of(divisor)
    squares = {next(iter(atoms_of(p.poly))): p for p in above | below if _is_root_of_atom(p)}
    if _brings_in_divisor(divisor, below - above - squares.keys() - set(squares.values())):
        return None
    top, bottom = _by_core(poly, squares), _by_core(divisor, squares)
    if top.keys() != bottom.keys():
        return None
    core = min(top, key=spell_monomial)
    axes = sorted({axis for part in (top, bottom) for degrees, _ in part[core] for axis in degrees}, key=_spell_axis)
    limits.spend(len(axes) * (len(poly) + len(divisor)) // 32)
    vectors = ({tuple(d.get(axis, 0) for axis in axes): c for d, c in part[core]} for part in (top, bottom))
    symbolic = {part for part, unit in axes if unit != UNIT}
    terms = _long_division(next(vectors), next(vectors), [part in symbolic for part, _ in axes])
    if terms is None:
        return None
    parts = []
    for degrees, coefficient in terms.items():
        powers = ((part, as_exponent({unit: n})) for (part, unit), n in zip(axes, degrees, strict=True) if n)
        parts.append(scale(normal_product(powers, ()), coefficient))
    found = add(*parts)
    return found if is_zero(subtract(poly, multiply(found, divisor))) else None


def _brings_in_divisor(divisor: Poly, lacking: set[Atom]) -> bool:
    """A quick test that rules out most divisions: the divisor has a plain factor somewhere that the other lacks."""
    powers = [power for _, scalars, _ in divisor for part, power in scalars if part in lacking] if lacking else []
    return bool(powers) and all(isinstance(power, int) and power > 0 for power in powers)


def _is_root_of_atom(part: Atom) -> bool:
    return part.kind == "root" and [single(inner) for inner in atoms_of(part.poly)] == [part.poly]


def _spell_axis(axis: DegreeAxis) -> tuple[str, str]:
    part, unit = axis
    return part, spell_monomial(unit)


def _by_core(
    poly: Poly, squares: dict[Atom, Atom]
) -> dict[Monomial, list[tuple[dict[DegreeAxis, Rational], Rational]]]:
    """Group the terms by what a scalar factor can't change: the word, and all that is summed."""
    groups: dict[Monomial, list[tuple[dict[DegreeAxis, Rational], Rational]]] = {}
    for (bound, scalars, word), coefficient in poly.items():
        inside = tuple((part, exponent) for part, exponent in scalars if not part.free.isdisjoint(bound))
        degrees: dict[DegreeAxis, Rational] = {}
        for part, exponent in (pair for pair in scalars if pair not in inside):
            for unit, times in exponent.poly.items() if isinstance(exponent, SymbolicExponent) else [(UNIT, exponent)]:
                axis = (squares.get(part, part), unit)  # beside ‖v‖, v·v counts as its square
                degrees[axis] = degrees.get(axis, 0) + times * (2 if part in squares else 1)
        groups.setdefault(Monomial(bound, inside, word), []).append((degrees, coefficient))
    return groups


def _long_division(rest: Vectors, divisor: Vectors, may_be_negative: list[bool]) -> Vectors | None:
    """Divide exactly. Along each axis the quotient's degrees lie in a known range, so a failure shows early."""
    ranges = []
    for above, below, free in zip(zip(*rest, strict=True), zip(*divisor, strict=True), may_be_negative, strict=True):
        least, most = min(above) - min(below), max(above) - max(below)
        if least > most or (least < min(0, *above) and not free):  # no new divisor is brought in
            return None
        ranges.append((least, most))
    lead = max(divisor)
    found: Vectors = {}
    while rest:
        limits.spend(len(divisor))
        top = max(rest)
        step = tuple(map(sub, top, lead))
        if len(found) >= _QUOTIENT_TERMS or not all(a <= n <= b for n, (a, b) in zip(step, ranges, strict=True)):
            return None
        found[step] = Fraction(rest[top]) / divisor[lead]
        for degrees, coefficient in divisor.items():
            at = tuple(a + b for a, b in zip(degrees, step, strict=True))
            if left := rest.pop(at, 0) - found[step] * coefficient:
                rest[at] = left
    return found
