"""Clearing denominators, the exact test for zero, and division of normal forms."""

from fractions import Fraction

from grader.maths import limits
from grader.maths.monomials import UNIT, Atom, Monomial, Poly, Rational, Symbolic, spell, spell_monomial
from grader.maths.poly import (
    add,
    exponent_poly,
    exponent_product,
    multiply,
    power,
    scale,
    settled,
    single,
    subtract,
)
from grader.maths.terms import SCALAR

_QUOTIENT_TERMS = 12


def cleared(poly: Poly) -> tuple[Poly, list[tuple[Atom, int]]]:
    """Multiply away the brackets that divide. Also gives each with the power used; being divisors, none is zero."""
    used: list[tuple[Atom, int]] = []
    while divisors := [
        (part, exponent)
        for bound, scalars, _ in poly
        for part, exponent in scalars
        if part.kind == "base" and part.poly and isinstance(exponent, int) and part.free.isdisjoint(bound)
    ]:
        # The longest first, since its bracket may hold the others.
        part, exponent = min(divisors, key=lambda divisor: (-len(divisor[0]), divisor))
        poly = multiply(poly, single(part, -exponent))
        used.append((part, -exponent))
    return poly, used


def _lowered(poly: Poly) -> Poly:
    """Write (a + b)^(k+1) as (a + b)^k (a + b) where (a + b)^k occurs too."""
    lowest: dict[tuple[Atom, str], int] = {}
    powers = {}
    for monomial in poly:
        for part, exponent in monomial[1]:
            if part.kind == "base" and isinstance(exponent, Symbolic) and part.free.isdisjoint(monomial[0]):
                key = (part, spell({m: c for m, c in exponent.poly.items() if m != UNIT}))
                fixed = int(exponent.poly.get(UNIT, 0))
                lowest[key] = min(fixed, lowest.get(key, fixed))
                powers[monomial, key] = fixed
    if not powers:
        return poly
    parts = {monomial: {monomial: coefficient} for monomial, coefficient in poly.items()}
    for (monomial, key), fixed in powers.items():
        if surplus := fixed - lowest[key]:
            lower = multiply(parts[monomial], single(key[0], -surplus))
            parts[monomial] = multiply(lower, power(key[0].poly, surplus, SCALAR))
    return add(*parts.values())


def is_zero(poly: Poly) -> bool:
    """Whether a normal form is zero wherever it is defined."""
    return not poly or not _lowered(cleared(poly)[0])


def ratio(poly: Poly, other: Poly) -> Rational | None:
    """The rational number c ≠ 0 with poly = c other, if there is one."""
    if poly.keys() != other.keys():
        return None
    ratios = {Fraction(poly[monomial]) / other[monomial] for monomial in poly} or {Fraction(1)}
    return ratios.pop() if len(ratios) == 1 else None


def quotient(poly: Poly, divisor: Poly) -> Poly | None:
    """A number q with poly = q divisor. It may hold negative powers, so the caller must see that it is defined."""
    if not divisor:
        return None
    lead = _leading(divisor)
    found: Poly = {}
    for _ in range(_QUOTIENT_TERMS):
        if not poly:
            return found
        top = _leading(poly)
        if _core(top) != _core(lead):
            return None
        inverse = [(part, exponent_product(exponent, -1)) for part, exponent in _loose(lead)]
        term = scale(settled([*_loose(top), *inverse], ()), Fraction(poly[top]) / divisor[lead])
        found, poly = add(found, term), subtract(poly, multiply(term, divisor))
        if len(poly) > len(divisor) * _QUOTIENT_TERMS:
            break
    return None


def _loose(monomial: Monomial) -> list[tuple[Atom, int | Symbolic]]:
    """The scalars that can be taken out of a monomial's sums."""
    return [pair for pair in monomial[1] if pair[0].free.isdisjoint(monomial[0])]


def _core(monomial: Monomial) -> Monomial:
    return monomial[0], tuple(pair for pair in monomial[1] if not pair[0].free.isdisjoint(monomial[0])), monomial[2]


def _leading(poly: Poly) -> Monomial:
    """The greatest monomial, in an order that multiplying by a scalar keeps."""
    limits.spend(2 * len(poly))
    degrees = {
        monomial: {
            (part, spell_monomial(unit)): times
            for part, exponent in _loose(monomial)
            for unit, times in exponent_poly(exponent).items()
        }
        for monomial in poly
    }
    order = sorted({key for degree in degrees.values() for key in degree})
    return max(poly, key=lambda m: (spell_monomial(_core(m)), [degrees[m].get(key, 0) for key in order]))
