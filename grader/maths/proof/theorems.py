"""Turn an author's theorems and facts into terms."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from grader.maths import limits
from grader.maths.errors import Unreadable
from grader.maths.printing import text
from grader.maths.reading.parser import read_statement
from grader.maths.reading.tokens import read_name
from grader.maths.reasoning.definedness import undefined
from grader.maths.reasoning.facts import Fact, facts_of
from grader.maths.reasoning.knowledge import Knowledge
from grader.maths.reasoning.logic import for_all, tidy
from grader.maths.spec import FactSpec, TheoremSpec
from grader.maths.terms import SCALAR, WHOLE_KINDS, LetterKind, Letters, Shape, Term, index, is_square, size, subterms

_TYPE = re.compile(r"\s*([a-z]+)\s*(?:\(([^()]*)\))?\s*")
_NUMBER_KINDS: dict[str, LetterKind] = {
    "scalar": "real",
    "real": "real",
    "complex": "complex",
    "natural": "natural",
    "positive": "positive",
}
_TYPES = "scalar, complex, natural, positive, vector, vector(m), matrix, matrix(m, n), index(n) or spectrum(A)"
_LARGEST_SIZE = 8
_CITABLE_NAME = re.compile(r"[^\W\d]\w*")


@dataclass(frozen=True)
class Theorem:
    """A theorem or a general fact."""

    name: str
    letters: Letters  # all that a proof may use
    declared: tuple[str, ...]  # those of them that the author listed
    givens: Mapping[str, Term]
    goal: Term
    citable: tuple["Theorem", ...] = ()
    uncitable: Mapping[str, str] = field(default_factory=dict)  # names that can't be cited, and why

    @property
    def lowest(self) -> dict[str, int]:
        """The least value of each whole-number letter."""
        whole = (letter for letter in self.letters.values() if letter.kind in WHOLE_KINDS)
        return {letter.name: int(letter.kind != "natural") for letter in whole}

    def given_facts(self) -> list[Fact]:
        """The givens, which keep their letters."""
        return [fact for name, given in self.givens.items() for fact in facts_of(name, given)]

    @cached_property
    def general(self) -> list[Fact]:
        """The theorem as facts to cite, which hold for any terms that satisfy the givens."""
        conditions = tuple(for_all(tidy(given)) for given in self.givens.values())
        found = []
        for fact in facts_of(self.name, self.goal):
            parts = [part for claim in (fact.claim, *conditions) for part in subterms(claim)]
            used = {part.name for part in parts if part.op == "letter"}
            used |= {side for part in parts for side in part.shape}
            letters = tuple(letter for name, letter in self.letters.items() if name in used and letter.op == "letter")
            found.append(replace(fact, variables=letters + fact.variables, conditions=conditions))
        return found


def compile_theorem(
    name: str,
    spec: TheoremSpec | FactSpec,
    citable: tuple[Theorem, ...] = (),
    uncitable: Mapping[str, str] | None = None,
) -> Theorem:
    """Read one theorem or fact. Raises `Unreadable`, naming the field."""
    for label in (name, *spec.given):
        if not _CITABLE_NAME.fullmatch(label):
            raise Unreadable(f"`{label}` can't be cited. Make it one word of letters, digits and underscores.")
    if clash := {label.casefold() for label in spec.given} & {other.name.casefold() for other in citable}:
        raise Unreadable(f"given: `{min(clash)}` is also the name of a fact or an earlier theorem. Rename one.")
    with limits.fresh_budget():
        letters = _declare(spec.let)
        givens = {label: _read(f"given {label}", typed, letters) for label, typed in spec.given.items()}
        declared = tuple(_key(read_name(typed), letters) for typed in spec.let)
        theorem = Theorem(name, letters, declared, givens, _read("show", spec.show, letters), citable, uncitable or {})
        _check_defined(theorem)
    return theorem


def _key(name: str, letters: Letters) -> str:
    return name if name in letters else name.partition("_")[0] + "_"


def _read(where: str, typed: str, letters: Letters) -> Term:
    try:
        return read_statement(typed, letters)
    except Unreadable as error:
        raise Unreadable(f"{where}: {error}") from None


def _check_defined(theorem: Theorem) -> None:
    """Refuse a given or goal that may be undefined. Only givens already known to be defined may be used."""
    known = Knowledge((), theorem.lowest)
    waiting = list(theorem.givens.values())
    while ready := [given for given in waiting if not undefined(given, known)]:
        waiting = [given for given in waiting if given not in ready]
        known = known.only([*known.facts, *(fact for given in ready for fact in facts_of("", given))])
    for claim in (*waiting, theorem.goal):
        if part := undefined(claim, known):
            raise Unreadable(f"`{text(part)}` may be undefined. Add a given such as `c ≠ 0` or `invertible(A)`.")


class _LetterType(NamedTuple):
    """A type as typed: `matrix(m, n)` has the kind `matrix` and two arguments."""

    kind: str
    args: list[str]


def _declare(let: Mapping[str, str]) -> dict[str, Term]:
    types = {}
    for typed, description in let.items():
        match = _TYPE.fullmatch(description)
        if not match:
            split = " Inside { }, quote a type that holds a comma." if "(" in description else ""
            raise Unreadable(f"let {typed}: `{description}` is not a type. Use {_TYPES}.{split}")
        if read_name(typed) in types:
            raise Unreadable(f"let: `{typed}` is declared twice.")
        types[read_name(typed)] = _LetterType(
            match[1], [arg.strip() for arg in match[2].split(",")] if match[2] else []
        )
    letters: dict[str, Term] = {}
    order = {"index": 0, "spectrum": 2}  # a family needs its index, and a spectrum its matrix
    for name in sorted(types, key=lambda name: order.get(types[name].kind, 1)):
        try:
            _add_letter(letters, name, *types[name])
        except Unreadable as error:
            raise Unreadable(f"let {name}: {error}") from None
    _add_sizes(letters)
    ranges = {letter.runs_to for letter in letters.values() if letter.op == "index"}
    if len(ranges) == 1:
        letters |= {spare: index(spare, min(ranges)) for spare in "ij" if spare not in letters}
    return letters


def _add_letter(letters: dict[str, Term], name: str, kind: str, args: list[str]) -> None:
    stem, _, subscript = name.partition("_")
    if kind == "spectrum" and len(args) == 1:
        matrix = letters.get(read_name(args[0]))
        if not matrix or matrix.op != "letter" or matrix.args or not is_square(matrix.shape):
            raise Unreadable(f"`{args[0]}` is not a square matrix of this theorem.")
        at = letters.setdefault(subscript or "i", index(subscript or "i", matrix.shape.rows))
        if at != index(at.name, matrix.shape.rows):
            raise Unreadable(f"`{at.name}` must be an index({matrix.shape.rows}).")
        letters[stem + "_"] = Term("eig", (matrix, at), SCALAR, stem + "_", "complex")
        return
    sides = [_size_name(arg) for arg in args]
    rows, columns = (sides[0], sides[-1]) if sides else ("n", "n")
    if kind == "index" and len(sides) <= 1:
        letters[name] = index(name, rows)
        return
    if kind in _NUMBER_KINDS and not sides:
        shape = SCALAR
    elif kind == "vector" and len(sides) <= 1:
        shape = Shape(rows, "1")
    elif kind == "matrix" and len(sides) <= 2:
        shape = Shape(rows, columns)
    else:
        raise Unreadable(f"use one of the types {_TYPES}.")
    at = letters.get(subscript, size("1"))
    if at.op == "index" and kind in WHOLE_KINDS:
        raise Unreadable("a family can't hold whole numbers.")
    name, family = (stem + "_", (at,)) if at.op == "index" else (name, ())
    if name in letters:
        raise Unreadable("this family is declared twice.")
    letters[name] = Term("letter", family, shape, name, _NUMBER_KINDS.get(kind, "real"))


def _size_name(typed: str) -> str:
    if not (typed.isascii() and typed.isdigit()):
        return read_name(typed)
    if len(typed) > 1 or not 2 <= int(typed) <= _LARGEST_SIZE:
        raise Unreadable(f"a size is a letter, or a number from 2 to {_LARGEST_SIZE}.")
    return typed


def _add_sizes(letters: dict[str, Term]) -> None:
    for side in sorted({side for letter in letters.values() for side in letter.shape if not side.isdigit()}):
        if side in letters and letters[side].kind not in ("positive", "size"):
            raise Unreadable(f"let {side}: this is a size, so leave it out or make it `positive`.")
        letters[side] = size(side)
