"""The parts of the normal form, and the renaming and transposing that only rearrange them.

A polynomial maps monomials to rational coefficients. A monomial is a product of commuting scalar atoms and a word of
matrix and vector atoms, summed over its bound indices. Sums are thus pulled to the outside, so that everything moves
freely across them.
"""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import count, permutations

from grader.maths import limits
from grader.maths.errors import TooLarge
from grader.maths.terms import SCALAR, Shape

Rational = int | Fraction


class Symbolic(str):
    """An exponent that holds a letter."""

    poly: "Poly"


Exponent = int | Symbolic
Scalars = tuple[tuple["Atom", Exponent], ...]
Word = tuple[tuple["Atom", bool, Exponent], ...]  # the flag marks a transpose
Monomial = tuple[tuple[str, ...], Scalars, Word]  # an index is written `range:name`
Poly = dict[Monomial, Rational]
UNIT: Monomial = ((), (), ())


class Atom(str):
    """What the normal form doesn't take apart. It is its own full spelling, so atoms compare as fast as text.

    The kinds: a letter's own kind; `number` and `base` for what is raised to a symbolic or negative power; `form` for
    a word from a row to a column; and `trace`, `det`, `root`, `eig`, `sum` and `prod`.
    """

    kind: str
    label: str
    shape: Shape
    indices: tuple[str, ...]  # the subscript, or what `sum` and `prod` bind
    poly: Poly
    word: Word
    free: frozenset[str]
    complex: bool


def atom(
    kind: str,
    label: str = "",
    shape: Shape = SCALAR,
    indices: tuple[str, ...] = (),
    poly: Poly | None = None,
    word: Word = (),
) -> Atom:
    """Make an atom."""
    poly = poly or {}
    made = Atom(f"{kind}<{label};{','.join(shape + indices)};{spell(poly)};{spell_word(word)}>")
    limits.spend(1 + len(made) // 100)
    made.kind, made.label, made.shape, made.indices, made.poly, made.word = kind, label, shape, indices, poly, word
    inner = free_in(poly).union(*(letter[0].free for letter in word))
    made.free = inner - set(indices) if kind in ("sum", "prod") else inner | set(indices)
    parts = [*atoms_of(poly), *(letter[0] for letter in word)]
    made.complex = kind in ("complex", "eig") or any(part.complex for part in parts)
    return made


def spell_word(word: Word) -> str:
    """A word as text; equal only for equal words."""
    return " ".join(f"{letter}{'T' * turned}^({exponent})" for letter, turned, exponent in word)


def spell_monomial(monomial: Monomial) -> str:
    """A monomial as text."""
    bound, scalars, word = monomial
    return f"{','.join(bound)}|{' '.join(f'{a}^({exponent})' for a, exponent in scalars)}|{spell_word(word)}"


def spell(poly: Poly) -> str:
    """A polynomial as text."""
    return "+".join(sorted(f"{spell_monomial(monomial)}*{coefficient}" for monomial, coefficient in poly.items()))


def atoms_of(monomials: Iterable[Monomial]) -> set[Atom]:
    """The outermost atoms."""
    return {part for monomial in monomials for part in _atoms(monomial)}


def _atoms(monomial: Monomial) -> list[Atom]:
    return [pair[0] for pair in monomial[1]] + [letter[0] for letter in monomial[2]]


def free_in(monomials: Iterable[Monomial]) -> frozenset[str]:
    """The indices that are not summed over."""
    return frozenset(name for m in monomials for part in _atoms(m) for name in part.free if name not in m[0])


def range_of(name: str) -> str:
    """The size up to which an index runs."""
    return name.partition(":")[0]


def fresh_names(like: Iterable[str], taken: Iterable[str]) -> tuple[str, ...]:
    """The first names for bound indices that are not taken, with the ranges of `like`."""
    names = list(taken)
    start = len(names)
    for old in like:
        names.append(next(name for number in count() if (name := f"{range_of(old)}:${number}") not in names))
    return tuple(names[start:])


def rename(poly: Poly, names: Mapping[str, str]) -> Poly:
    """Rename free indices. Different indices must stay different."""
    renamed: Poly = {}
    for monomial, coefficient in poly.items():
        key = rebind(monomial, names)
        renamed[key] = renamed.get(key, 0) + coefficient
    return {monomial: coefficient for monomial, coefficient in renamed.items() if coefficient}


def rebind(monomial: Monomial, names: Mapping[str, str]) -> Monomial:
    """Rename a monomial's free indices, and give its bound ones their standard names."""
    bound = sorted(monomial[0])
    if not bound:
        return opened(monomial, names)
    if len(bound) > limits.NESTED_SUMS:
        raise TooLarge(f"At most {limits.NESTED_SUMS} sums may be nested or multiplied.")
    standard = fresh_names(bound, (names.get(name, name) for name in free_in([monomial])))
    orders = (order for order in permutations(bound) if list(map(range_of, order)) == list(map(range_of, bound)))
    choices = (opened(monomial, {**names, **dict(zip(order, standard, strict=True))}) for order in orders)
    return (standard, *min(choices, key=spell_monomial)[1:])


def opened(monomial: Monomial, names: Mapping[str, str]) -> Monomial:
    """What a monomial sums, with any of its indices renamed."""
    limits.spend()
    scalars = sorted(((_rename_atom(a, names), exponent) for a, exponent in monomial[1]), key=lambda pair: pair[0])
    return (), tuple(scalars), _rename_word(monomial[2], names)


def _rename_word(word: Word, names: Mapping[str, str]) -> Word:
    return tuple((_rename_atom(letter, names), turned, exponent) for letter, turned, exponent in word)


def _rename_atom(old: Atom, names: Mapping[str, str]) -> Atom:
    if all(names.get(name, name) == name for name in old.free):
        return old
    if old.kind in ("sum", "prod"):
        return binder(old.kind, old.indices[0], old.poly, old.shape, names)
    if old.kind == "form":
        return form(_rename_word(old.word, names))
    if old.kind == "trace":
        return cycle(_rename_word(old.word, names))
    indices = tuple(names.get(name, name) for name in old.indices)
    return atom(old.kind, old.label, old.shape, indices, rename(old.poly, names))


def binder(kind: str, bound: str, body: Poly, shape: Shape, names: Mapping[str, str]) -> Atom:
    """A sum or product that is kept whole, with its free indices renamed."""
    standard = fresh_names([bound], (names.get(name, name) for name in free_in(body) - {bound}))
    return atom(kind, "", shape, standard, rename(body, {**names, bound: standard[0]}))


def letter_shape(letter: tuple[Atom, bool, Exponent]) -> Shape:
    """The shape of a word's letter."""
    rows, columns = letter[0].shape
    return (columns, rows) if letter[1] else (rows, columns)


def flip(word: Word) -> Word:
    """The transpose of a word."""
    return tuple(
        (atom("base", "", letter.shape, poly=transposed(letter.poly)), False, exponent)
        if letter.kind == "base"
        else (letter, not turned, exponent)
        for letter, turned, exponent in reversed(word)
    )


def transposed(poly: Poly) -> Poly:
    """The transpose of a polynomial."""
    turned = {(bound, scalars, flip(word)): coefficient for (bound, scalars, word), coefficient in poly.items()}
    return rename(turned, {}) if any(monomial[0] for monomial in turned) else turned


def form(word: Word) -> Atom:
    """A word from a row to a column. It is a number, and so its own transpose."""
    return atom("form", word=min(word, flip(word), key=spell_word))


def cycle(word: Word) -> Atom:
    """The trace of a word, which turning and transposing leave alone."""
    limits.spend(len(word) ** 2)
    turns = (way[at:] + way[:at] for way in (word, flip(word)) for at in range(len(way)))
    return atom("trace", word=min(turns, key=spell_word))
