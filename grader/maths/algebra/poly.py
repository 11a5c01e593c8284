"""Exact sums, products and powers of normal forms.

Every rule here holds at each point where its operands are defined; whether they are is for the caller to check.
"""

from collections.abc import Iterable
from fractions import Fraction
from functools import reduce

from grader.maths import limits
from grader.maths.algebra.monomials import (
    UNIT,
    Atom,
    Exponent,
    Monomial,
    Poly,
    Rational,
    SymbolicExponent,
    Word,
    WordLetter,
    atom,
    form_atom,
    free_in,
    fresh_names,
    letter_shape,
    range_of,
    rebind,
    spell,
    spell_monomial,
    spell_word,
    summand,
    transposed_word,
)
from grader.maths.errors import TooLarge
from grader.maths.terms import SCALAR, Shape

ONE: Poly = {UNIT: 1}  # also the identity matrix


def constant(value: Rational) -> Poly:
    """A rational number as a polynomial."""
    return {UNIT: _checked(value)} if value else {}


def _checked(value: Rational) -> Rational:
    if max(value.numerator.bit_length(), value.denominator.bit_length()) > limits.NUMBER_BITS:
        raise TooLarge(f"A number here has more than the limit of {limits.NUMBER_BITS} bits.")
    return value.numerator if value.denominator == 1 else value


def single(part: Atom, exponent: Exponent = 1) -> Poly:
    """The polynomial that is one atom to a power. Nothing is simplified."""
    if part.shape == SCALAR:
        return {Monomial((), ((part, exponent),), ()): 1}
    return {Monomial((), (), ((part, False, exponent),)): 1}


def atom_poly(part: Atom) -> Poly:
    """An atom as a polynomial. A bracket is what it holds."""
    return part.poly if part.kind == "base" else single(part)


def size_poly(name: str) -> Poly:
    """A size as a number."""
    return constant(int(name)) if name.isdigit() else single(atom("size", name))


def add(*polys: Poly) -> Poly:
    """The sum of polynomials."""
    total: Poly = {}
    for poly in polys:
        limits.spend(1 + len(poly) // 8)
        for monomial, coefficient in poly.items():
            total[monomial] = _checked(total[monomial] + coefficient) if monomial in total else coefficient
    if len(total) > limits.TERMS:
        raise TooLarge(f"Multiplied out, this has more than the limit of {limits.TERMS} terms.")
    return {monomial: coefficient for monomial, coefficient in total.items() if coefficient}


def scale(poly: Poly, factor: Rational) -> Poly:
    """A polynomial times a rational number."""
    if factor == 1:
        return poly
    return {monomial: _checked(coefficient * factor) for monomial, coefficient in poly.items()} if factor else {}


def subtract(left: Poly, right: Poly) -> Poly:
    """The difference of two polynomials."""
    return add(left, scale(right, -1))


def multiply(left: Poly, right: Poly) -> Poly:
    """The product of two polynomials, in this order."""
    limits.spend(len(left) * len(right))
    parts = [scale(_times(one, other), a * b) for one, a in left.items() for other, b in right.items()]
    return parts[0] if len(parts) == 1 else add(*parts)


def product(polys: Iterable[Poly]) -> Poly:
    """A product of any number of factors."""
    return reduce(multiply, polys, ONE)


def summed(indices: Iterable[str], body: Poly) -> Poly:
    """The sum of a polynomial over some indices."""
    parts = []
    for monomial, coefficient in body.items():
        free = free_in([monomial])
        used = tuple(name for name in indices if name in free)
        part = {rebind(Monomial(monomial.bound + used, monomial.scalars, monomial.word), {}): coefficient}
        parts.append(reduce(multiply, (size_poly(range_of(name)) for name in indices if name not in free), part))
    return add(*parts)


def as_exponent(poly: Poly) -> Exponent:
    """A polynomial in whole numbers, as an exponent."""
    if not all(-limits.EXPONENT <= coefficient <= limits.EXPONENT for coefficient in poly.values()):
        raise TooLarge(f"An exponent may be at most {limits.EXPONENT}.")
    if poly.keys() <= {UNIT}:
        return int(poly.get(UNIT, 0))
    exponent = SymbolicExponent(spell(poly))
    exponent.poly = poly
    return exponent


def exponent_poly(exponent: Exponent) -> Poly:
    """An exponent as a polynomial."""
    return constant(exponent) if isinstance(exponent, int) else exponent.poly


def exponent_sum(one: Exponent, other: Exponent) -> Exponent:
    """The sum of two exponents."""
    if isinstance(one, int) and isinstance(other, int) and abs(one + other) <= limits.EXPONENT:
        return one + other
    return as_exponent(add(exponent_poly(one), exponent_poly(other)))


def exponent_product(one: Exponent, other: Exponent) -> Exponent:
    """The product of two exponents."""
    return as_exponent(multiply(exponent_poly(one), exponent_poly(other)))


def _times(left: Monomial, right: Monomial) -> Poly:
    if left.bound or right.bound:
        number, total = (right, left) if left.bound else (left, right)
        if len(total.bound) == 1 and _is_plain_number(number):  # the index keeps its name
            product = normal_product(left.scalars + right.scalars, total.word)
            if all(not monomial.bound and total.bound[0] in free_in([monomial]) for monomial in product):
                return {Monomial(total.bound, scalars, word): value for (_, scalars, word), value in product.items()}
        names = fresh_names(left.bound + right.bound, free_in([left, right]))
        one = summand(left, dict(zip(left.bound, names, strict=False)))
        other = summand(right, dict(zip(right.bound, names[len(left.bound) :], strict=True)))
        return summed(names, _times(one, other))
    return normal_product(left.scalars + right.scalars, left.word + right.word)


def _is_plain_number(monomial: Monomial) -> bool:
    return not monomial.bound and not monomial.word and not any(part.free for part, _ in monomial.scalars)


def normal_product(scalars: Iterable[tuple[Atom, Exponent]], word: Word) -> Poly:
    """The normal form of a product of atoms."""
    word = _merged(word)
    if len(word) > limits.WORD:
        raise TooLarge(f"Multiplied out, a product here has more than the limit of {limits.WORD} factors.")
    for at, (letter, _, _) in enumerate(word):
        if letter.kind == "base" and (unfolded := _unfold(word, at)) is not None:
            return multiply(normal_product(scalars, ()), unfolded)
    exponents: dict[Atom, Exponent] = {}
    forms, word = split_forms(word)
    for part, exponent in (*scalars, *forms):
        exponents[part] = exponent_sum(exponents[part], exponent) if part in exponents else exponent
    limits.spend((len(exponents) + len(word)) // 4)
    kept, expanded = [], []  # atoms with their powers, and polynomials to be multiplied out
    for part in sorted(exponents):
        exponent = exponents[part]
        if isinstance(exponent, SymbolicExponent):
            if part.kind == "number" and part.label == "-1":
                exponent = as_exponent({monomial: 1 for monomial, times in exponent.poly.items() if times % 2})
        elif part.kind == "root" and exponent not in (0, 1):
            expanded.append(power(part.poly, exponent // 2, SCALAR))
            exponent %= 2
        elif part.kind == "base" and exponent > 0:
            expanded.append(power(part.poly, exponent, SCALAR))
            exponent = 0
        if exponent != 0:
            kept.append((part, exponent))
    return reduce(multiply, expanded, {Monomial((), tuple(kept), word): 1})


def _merged(word: Word) -> Word:
    merged: list[WordLetter] = []
    for letter, is_transposed, exponent in word:
        if merged and letter.shape.rows == letter.shape.columns:
            last, last_is_transposed, last_exponent = merged[-1]
            if last == letter and last_is_transposed == is_transposed:
                merged.pop()
                exponent = exponent_sum(last_exponent, exponent)
        if exponent != 0:
            merged.append((letter, is_transposed, exponent))
    return tuple(merged)


def split_forms(word: Word) -> tuple[list[tuple[Atom, Exponent]], Word]:
    """Take out each stretch from a row to a column, which is a number."""
    forms: list[tuple[Atom, Exponent]] = []
    rest: Word = ()
    start = None
    for letter in word:
        rows, columns = letter_shape(letter)
        start = len(rest) if rows == "1" else start
        rest += (letter,)
        if columns == "1" and start is not None:
            forms.append((form_atom(rest[start:]), 1))
            rest, start = rest[:start], None
    return forms, rest


def expanded_word(word: Word) -> Word:
    """A word with its positive powers written as repeated letters."""
    return tuple(
        letter
        for part, is_transposed, power in word
        for letter in (
            [(part, is_transposed, 1)] * power
            if isinstance(power, int) and power > 0
            else [(part, is_transposed, power)]
        )
    )


def _unfold(word: Word, at: int) -> Poly | None:
    """Let a bracket's power absorb its longest word beside it: (A + B)^e A = (A + B)^(e+1) − (A + B)^e B."""
    base, _, exponent = word[at]
    before, after = expanded_word(word[:at]), expanded_word(word[at + 1 :])
    limits.spend((len(before) + len(after)) // 32)
    if isinstance(exponent, int) and exponent > 0:
        middle = power(base.poly, exponent, base.shape)
    else:
        lead = _lead(base.poly)
        longest = expanded_word(lead.word)
        on_right = after[: len(longest)] == longest
        if not longest or not (on_right or before[-len(longest) :] == longest):
            return None
        before, after = (before, after[len(longest) :]) if on_right else (before[: -len(longest)], after)
        rest, same = {m: c for m, c in base.poly.items() if m != lead}, single(base, exponent)
        lower = multiply(same, rest) if on_right else multiply(rest, same)
        middle = scale(subtract(single(base, exponent_sum(exponent, 1)), lower), 1 / Fraction(base.poly[lead]))
    return multiply(multiply(normal_product((), before), middle), normal_product((), after))


def _lead(poly: Poly) -> Monomial:
    """The monomial that `_unfold` absorbs, or UNIT if absorbing might never end."""
    lead = max(poly, key=lambda monomial: (len(expanded_word(monomial.word)), spell_monomial(monomial)), default=UNIT)
    plain = not lead.bound and not lead.scalars and all("1" not in letter.shape for letter, _, _ in lead.word)
    nested = any(letter.kind == "base" for monomial in poly for letter, _, _ in monomial.word)
    return lead if plain and not nested and sum(monomial.word == lead.word for monomial in poly) == 1 else UNIT


def leading_coefficient(poly: Poly) -> Rational:
    """The coefficient by which a polynomial is divided to compare it with its multiples and their transposes."""
    return poly[
        max(poly, key=lambda m: (min(spell_word(m.word), spell_word(transposed_word(m.word))), spell_monomial(m)))
    ]


def power(base: Poly, exponent: Exponent, shape: Shape) -> Poly:
    """A whole power of a number or square matrix."""
    if isinstance(exponent, int) and exponent >= 0:
        return product([base] * exponent)
    if not base:
        terms = exponent_poly(exponent)
        return {} if UNIT in terms and min(terms.values()) > 0 else single(atom("base", shape=shape), exponent)
    coefficient = leading_coefficient(base)
    (bound, scalars, word), *others = base
    if others or bound:
        rest = single(atom("base", shape=shape, poly=scale(base, 1 / Fraction(coefficient))), exponent)
    else:
        raised = normal_product(((part, exponent_product(own, exponent)) for part, own in scalars), ())
        rest = multiply(raised, _word_power(word, exponent, shape))
    return multiply(_number_power(Fraction(coefficient), exponent), rest)


def _word_power(word: Word, exponent: Exponent, shape: Shape) -> Poly:
    if len(word) <= 1:
        return normal_product(
            (), tuple((letter, is_transposed, exponent_product(own, exponent)) for letter, is_transposed, own in word)
        )
    if isinstance(exponent, int) and all(letter.shape == shape for letter, _, _ in word):
        inverse = tuple(
            (letter, is_transposed, exponent_product(own, -1)) for letter, is_transposed, own in reversed(word)
        )
        return power(normal_product((), inverse), -exponent, shape)
    return single(atom("base", shape=shape, poly={Monomial((), (), word): 1}), exponent)


def _number_power(value: Fraction, exponent: Exponent) -> Poly:
    terms = exponent_poly(exponent)
    fixed = constant(value ** int(terms.get(UNIT, 0)))
    if isinstance(exponent, int):
        return fixed
    moving = as_exponent({monomial: times for monomial, times in terms.items() if monomial != UNIT})
    factors = prime_factors(value) | ({-1: 1} if value < 0 else {})
    powers = ((atom("number", str(factor)), exponent_product(moving, times)) for factor, times in factors.items())
    return multiply(fixed, normal_product(powers, ()))


def prime_factors(value: Fraction) -> dict[int, int]:
    """The small prime factors of a number's size, and what is left, each with its power."""
    factors: dict[int, int] = {}
    for whole, direction in ((abs(value.numerator), 1), (value.denominator, -1)):
        for prime in range(2, min(whole, 200) + 1):
            while whole % prime == 0:
                factors[prime], whole = factors.get(prime, 0) + direction, whole // prime
        if whole > 1:
            factors[whole] = direction
    return factors
