"""Normal forms of square roots, determinants, traces and products over an index."""

from fractions import Fraction
from math import isqrt

from grader.maths.algebra.monomials import (
    Atom,
    Monomial,
    Poly,
    Word,
    atom,
    binder_atom,
    free_in,
    letter_shape,
    range_of,
    rotations,
    spell,
    trace_atom,
    transposed,
    transposed_word,
)
from grader.maths.algebra.poly import (
    add,
    as_exponent,
    constant,
    expanded_word,
    leading_coefficient,
    multiply,
    normal_product,
    power,
    prime_factors,
    product,
    scale,
    single,
    size_poly,
    summed,
)
from grader.maths.terms import SCALAR, WHOLE_KINDS


def is_never_negative(part: Atom) -> bool:
    """Whether an atom is at least 0 by its very form, as `v·v` is."""
    if part.complex:
        return False
    if part.kind in ("form", "trace"):
        words = rotations(part.word) if part.kind == "trace" else [part.word]
        return len(part.word) % 2 == 0 and any(transposed_word(word) == word for word in words)
    return part.kind in ("root", *WHOLE_KINDS) or (part.kind == "number" and part.label != "-1")


def root(poly: Poly) -> Poly:
    """The square root of a polynomial that is at least 0."""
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
                factors.append(normal_product([(atom("root", poly=single(part)), exponent)], ()))
            elif isinstance(exponent, int) and exponent % 2 == 0:
                modulus = atom("root", poly=normal_product([(part, 2)], ()))
                factors.append(normal_product([(modulus, exponent // 2)], ()))
            else:
                inside.append((part, exponent))
        rest = scale(normal_product(inside, ()), next(iter(rest.values())))
    return product(factors if rest == constant(1) else [*factors, single(atom("root", poly=rest))])


def _number_root(whole: int, times: int) -> Poly:
    if isqrt(whole) ** 2 == whole:
        return constant(Fraction(isqrt(whole)) ** times)
    odd = normal_product([(atom("root", poly=constant(whole)), times % 2)], ())
    return scale(odd, Fraction(whole) ** (times // 2))


def determinant(poly: Poly, size: str) -> Poly:
    """The determinant of a matrix of this size."""
    if not poly:
        return {}
    count = as_exponent(size_poly(size))
    (bound, scalars, word), *others = poly
    if others or bound or any(letter.shape != (size, size) for letter, _, _ in word):
        coefficient = leading_coefficient(poly)
        matrix = scale(poly, 1 / Fraction(coefficient))
        whole = atom("det", size, poly=min(matrix, transposed(matrix), key=spell))
        return multiply(power(constant(coefficient), count, SCALAR), single(whole))
    factors = [power({Monomial((), scalars, ()): poly[Monomial(bound, scalars, word)]}, count, SCALAR)]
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
        parts.append(summed(bound, multiply({Monomial((), scalars, ()): coefficient}, _word_trace(word, size))))
    return add(*parts)


def _word_trace(word: Word, size: str) -> Poly:
    if not word:
        return size_poly(size)
    for at, letter in enumerate(word):
        if letter_shape(letter).rows == "1":
            return normal_product((), word[at:] + word[:at])
    # Rotating the word may bring together what cancels, as in P⁻¹ A P.
    for at in range(1, len(word)):
        rotated = normal_product((), word[at:] + word[:at])
        if all(_length(monomial.word) < _length(word) for monomial in rotated):
            return trace(rotated, letter_shape(word[at]).rows)
    return single(trace_atom(word))


def _length(word: Word) -> tuple[int, int]:
    return len(expanded_word(word)), len(word)


def product_over(name: str, body: Poly) -> Poly:
    """The product of a number over an index."""
    count = as_exponent(size_poly(range_of(name)))
    if not body:
        return {}
    if name not in free_in(body):
        return power(body, count, SCALAR)
    (bound, scalars, _), *others = body
    if others or bound:
        return single(binder_atom("prod", name, body, SCALAR, {}))
    factors = [power(constant(next(iter(body.values()))), count, SCALAR)]
    for part, exponent in scalars:
        own = normal_product([(part, 1)], ())
        whole = single(binder_atom("prod", name, own, SCALAR, {})) if name in part.free else power(own, count, SCALAR)
        factors.append(power(whole, exponent, SCALAR))
    return product(factors)
