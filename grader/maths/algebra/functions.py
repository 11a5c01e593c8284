"""Normal forms of square roots, determinants, traces and products over an index."""

from fractions import Fraction
from math import isqrt

from grader.maths.algebra.monomials import (
    Atom,
    Monomial,
    Poly,
    Word,
    atom,
    binder,
    cycle,
    flip,
    free_in,
    letter_shape,
    range_of,
    spell,
    transposed,
)
from grader.maths.algebra.poly import (
    add,
    as_exponent,
    constant,
    leading_coefficient,
    multiply,
    power,
    prime_factors,
    product,
    scale,
    settled,
    single,
    size_poly,
    spelt_out,
    summed,
)
from grader.maths.terms import SCALAR, WHOLE_KINDS


def is_never_negative(part: Atom) -> bool:
    """Whether an atom is at least 0 by its very form, as `v·v` is."""
    if part.complex:
        return False
    if part.kind in ("form", "trace"):
        turns = range(len(part.word) if part.kind == "trace" else 1)
        words = (part.word[at:] + part.word[:at] for at in turns)
        return len(part.word) % 2 == 0 and any(flip(word) == word for word in words)
    return part.kind in ("root", *WHOLE_KINDS) or (part.kind == "number" and part.label != "-1")


def root(poly: Poly) -> Poly:
    """The square root of what is at least 0."""
    if not poly:
        return {}
    content = abs(Fraction(leading_coefficient(poly)))
    factors = [_number_root(prime, times) for prime, times in prime_factors(content).items()]
    rest = scale(poly, 1 / content)
    (bound, scalars, _), *others = rest
    if not others and not bound:
        inside = []
        for part, exponent in scalars:
            if is_never_negative(part):
                factors.append(settled([(atom("root", poly=single(part)), exponent)], ()))
            elif isinstance(exponent, int) and exponent % 2 == 0:
                modulus = atom("root", poly=settled([(part, 2)], ()))
                factors.append(settled([(modulus, exponent // 2)], ()))
            else:
                inside.append((part, exponent))
        rest = scale(settled(inside, ()), next(iter(rest.values())))
    return product(factors if rest == constant(1) else [*factors, single(atom("root", poly=rest))])


def _number_root(whole: int, times: int) -> Poly:
    if isqrt(whole) ** 2 == whole:
        return constant(Fraction(isqrt(whole)) ** times)
    odd = settled([(atom("root", poly=constant(whole)), times % 2)], ())
    return scale(odd, Fraction(whole) ** (times // 2))


def determinant(poly: Poly, size: str) -> Poly:
    """The determinant of a matrix of this size."""
    if not poly:
        return {}
    count = as_exponent(size_poly(size))
    (bound, scalars, word), *others = poly
    if others or bound or any(letter[0].shape != (size, size) for letter in word):
        coefficient = leading_coefficient(poly)
        matrix = scale(poly, 1 / Fraction(coefficient))
        whole = atom("det", size, poly=min(matrix, transposed(matrix), key=spell))
        return multiply(power(constant(coefficient), count, SCALAR), single(whole))
    factors = [power({((), scalars, ()): poly[bound, scalars, word]}, count, SCALAR)]
    for letter, _, exponent in word:
        own = (
            determinant(letter.poly, size) if letter.kind == "base" else single(atom("det", size, poly=single(letter)))
        )
        factors.append(power(own, exponent, SCALAR))
    return product(factors)


def trace(poly: Poly, size: str) -> Poly:
    """The trace of a matrix of this size."""
    parts = []
    for (bound, scalars, word), coefficient in poly.items():
        parts.append(summed(bound, multiply({((), scalars, ()): coefficient}, _word_trace(word, size))))
    return add(*parts)


def _word_trace(word: Word, size: str) -> Poly:
    if not word:
        return size_poly(size)
    for at, letter in enumerate(word):
        if letter_shape(letter)[0] == "1":
            return settled((), word[at:] + word[:at])
    # Turning the word may bring together what cancels, as in P⁻¹ A P.
    for at in range(1, len(word)):
        turned = settled((), word[at:] + word[:at])
        if all(_length(monomial) < _length(((), (), word)) for monomial in turned):
            return trace(turned, letter_shape(word[at])[0])
    return single(cycle(word))


def _length(monomial: Monomial) -> tuple[int, int]:
    return len(spelt_out(monomial[2])), len(monomial[2])


def product_over(name: str, body: Poly) -> Poly:
    """The product of a number over an index."""
    count = as_exponent(size_poly(range_of(name)))
    if not body:
        return {}
    if name not in free_in(body):
        return power(body, count, SCALAR)
    (bound, scalars, _), *others = body
    if others or bound:
        return single(binder("prod", name, body, SCALAR, {}))
    factors = [power(constant(next(iter(body.values()))), count, SCALAR)]
    for part, exponent in scalars:
        own = settled([(part, 1)], ())
        whole = single(binder("prod", name, own, SCALAR, {})) if name in part.free else power(own, count, SCALAR)
        factors.append(power(whole, exponent, SCALAR))
    return product(factors)
