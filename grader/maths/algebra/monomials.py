"""The parts of the normal form, and the renaming and transposing that only rearrange them.

A polynomial maps monomials to rational coefficients. A monomial is a product of commuting scalar atoms and a word of
matrix and vector atoms, summed over its bound indices. Sums are thus pulled to the outside, so that everything moves
freely across them.
"""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import count, permutations
from operator import itemgetter
from typing import Literal, NamedTuple

from grader.maths import limits
from grader.maths.errors import TooLarge
from grader.maths.terms import SCALAR, LetterKind, Shape

Rational = int | Fraction


class SymbolicExponent(str):
    """An exponent that holds a letter. The string is the spelling of its polynomial."""

    poly: "Poly"


Exponent = int | SymbolicExponent
Scalars = tuple[tuple["Atom", Exponent], ...]  # sorted by atom
WordLetter = tuple["Atom", bool, Exponent]  # a matrix or vector, whether it is transposed, and its power
Word = tuple[WordLetter, ...]


class Monomial(NamedTuple):
    """A product of scalars and a word, summed over some indices."""

    bound: tuple[str, ...]  # an index is written `range:name`
    scalars: Scalars
    word: Word


Poly = dict[Monomial, Rational]
UNIT = Monomial((), (), ())

# Beside the kinds of letter: `number` and `base` for what is raised to a symbolic or negative power, and `form` for a
# word from a row to a column.
AtomKind = Literal[LetterKind, "number", "base", "form", "trace", "det", "root", "eig", "sum", "prod"]


class Atom(str):
    """A factor that the normal form doesn't take apart. It is its own full spelling, so it compares as fast as text."""

    kind: AtomKind
    label: str  # a letter's name, a number's digits, or a determinant's size
    shape: Shape
    indices: tuple[str, ...]  # the subscript, or what `sum` and `prod` bind
    poly: Poly  # what is inside it
    word: Word  # of a form or a trace
    free: frozenset[str]  # its free indices
    complex: bool


def atom(
    kind: AtomKind,
    label: str = "",
    shape: Shape = SCALAR,
    indices: tuple[str, ...] = (),
    poly: Poly | None = None,
    word: Word = (),
) -> Atom:
    """Make an atom, and work out its spelling and its free indices."""
    poly = poly or {}
    made = Atom(f"{kind}<{label};{','.join(shape + indices)};{spell(poly)};{spell_word(word)}>")
    limits.spend(1 + len(made) // 100)
    made.kind, made.label, made.shape, made.indices, made.poly, made.word = kind, label, shape, indices, poly, word
    inner = free_in(poly).union(*(letter.free for letter, _, _ in word))
    made.free = inner - set(indices) if kind in ("sum", "prod") else inner | set(indices)
    parts = [*atoms_of(poly), *(letter for letter, _, _ in word)]
    made.complex = kind in ("complex", "eig") or any(part.complex for part in parts)
    return made


def spell_word(word: Word) -> str:
    """A word as text; equal only for equal words."""
    return " ".join(f"{letter}{'T' if is_transposed else ''}^({exponent})" for letter, is_transposed, exponent in word)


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
    return [part for part, _ in monomial.scalars] + [letter for letter, _, _ in monomial.word]


def has_root(poly: Poly) -> bool:
    """Whether a square root is among the outermost atoms."""
    return any(part.kind == "root" for part in atoms_of(poly))


def may_be_complex(poly: Poly) -> bool:
    """Whether a normal form may have an imaginary part."""
    return any(part.complex for part in atoms_of(poly))


def free_in(monomials: Iterable[Monomial]) -> frozenset[str]:
    """The indices that are not summed over."""
    return frozenset(name for m in monomials for part in _atoms(m) for name in part.free if name not in m.bound)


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
    bound = sorted(monomial.bound)
    if not bound:
        return summand(monomial, names)
    if len(bound) > limits.NESTED_SUMS:
        raise TooLarge(f"At most {limits.NESTED_SUMS} sums may be nested or multiplied.")
    standard = fresh_names(bound, (names.get(name, name) for name in free_in([monomial])))
    if len(bound) == 1:
        renamed = summand(monomial, {**names, bound[0]: standard[0]})
        return Monomial(standard, renamed.scalars, renamed.word)
    orders = (order for order in permutations(bound) if list(map(range_of, order)) == list(map(range_of, bound)))
    choices = (summand(monomial, {**names, **dict(zip(order, standard, strict=True))}) for order in orders)
    first = min(choices, key=spell_monomial)
    return Monomial(standard, first.scalars, first.word)


def summand(monomial: Monomial, names: Mapping[str, str]) -> Monomial:
    """The summand of a monomial, without its sums, and with any of its indices renamed."""
    limits.spend()
    scalars = sorted(((_rename_atom(a, names), exponent) for a, exponent in monomial.scalars), key=itemgetter(0))
    return Monomial((), tuple(scalars), _rename_word(monomial.word, names))


def _rename_word(word: Word, names: Mapping[str, str]) -> Word:
    return tuple((_rename_atom(letter, names), is_transposed, exponent) for letter, is_transposed, exponent in word)


def _rename_atom(old: Atom, names: Mapping[str, str]) -> Atom:
    if all(names.get(name, name) == name for name in old.free):
        return old
    if old.kind in ("sum", "prod"):
        return binder_atom(old.kind, old.indices[0], old.poly, old.shape, names)
    if old.kind == "form":
        return form_atom(_rename_word(old.word, names))
    if old.kind == "trace":
        return trace_atom(_rename_word(old.word, names))
    indices = tuple(names.get(name, name) for name in old.indices)
    return atom(old.kind, old.label, old.shape, indices, rename(old.poly, names))


def binder_atom(kind: AtomKind, bound: str, body: Poly, shape: Shape, names: Mapping[str, str]) -> Atom:
    """The atom of a sum or product that is kept whole, with its free indices renamed."""
    standard = fresh_names([bound], (names.get(name, name) for name in free_in(body) - {bound}))
    return atom(kind, "", shape, standard, rename(body, {**names, bound: standard[0]}))


def letter_shape(letter: WordLetter) -> Shape:
    """The shape of a word's letter."""
    part, is_transposed, _ = letter
    return part.shape.transposed if is_transposed else part.shape


def transposed_word(word: Word) -> Word:
    """The transpose of a word."""
    return tuple(
        (atom("base", "", letter.shape, poly=transposed(letter.poly)), False, exponent)
        if letter.kind == "base"
        else (letter, not is_transposed, exponent)
        for letter, is_transposed, exponent in reversed(word)
    )


def rotations(word: Word) -> list[Word]:
    """A word started at each of its letters in turn. All have one trace."""
    return [word[at:] + word[:at] for at in range(len(word))]


def transposed(poly: Poly) -> Poly:
    """The transpose of a polynomial."""
    result = {
        Monomial(bound, scalars, transposed_word(word)): coefficient
        for (bound, scalars, word), coefficient in poly.items()
    }
    return rename(result, {}) if any(monomial.bound for monomial in result) else result


def form_atom(word: Word) -> Atom:
    """The atom of a word from a row to a column, such as `uᵀ A v`. It is a number, and so its own transpose."""
    return atom("form", word=min(word, transposed_word(word), key=spell_word))


def trace_atom(word: Word) -> Atom:
    """The atom of a word's trace, which is the same for every rotation and for the transpose."""
    limits.spend(len(word) ** 2)
    turns = [*rotations(word), *rotations(transposed_word(word))]
    return atom("trace", word=min(turns, key=spell_word))
