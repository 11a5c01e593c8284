"""Letters that are not the theorem's: abbreviations, the letters of a quoted law, and a vector that is picked."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from grader.maths.errors import IllTyped, TooLarge, Unreadable
from grader.maths.proof.known.scopes import Scope
from grader.maths.proof.lines.existence import Existence
from grader.maths.proof.lines.unknown_letters import DEFINES, is_known, is_name_only, name_in, typings, unknown_letters
from grader.maths.reading.markup import plain
from grader.maths.reading.parser import Parser, read_expression, read_statement
from grader.maths.reasoning.definedness import undefined
from grader.maths.terms import (
    ANY_SQUARE,
    RELATIONS,
    TRUTH,
    Letters,
    Shape,
    Term,
    free_indices,
    group,
    is_complex,
    is_square,
    names,
    substitute,
)

_HEAD = r"\\(?:operatorname|mathrm|text|mathcal)\{\w+\}|(?<![\w\\^])\\?[^\W\d_]+"
_APPLIED = re.compile(rf"({_HEAD})(?:\\left)?\(((?:[^()]|\([^()]*+\))*+)\)")
_LETTER_T = re.compile(r"(\^\s*[-{(]*\s*(?:\\\w+[\s{]*)?|\.)?(?<![A-Za-z])T(?![A-Za-z_0-9])")  # unless it transposes
_LAST_SUMMAND = re.compile(r"([^=]+)=([^=]+)\+\s*(\\?\w+)\s*")
_GIVES_IDENTITY = re.compile(r"([A-Z])([A-Z])(?:=\2\1)?=I(?:_\{?\w\}?)?")


class Definition(NamedTuple):
    """An abbreviation that a formula brings in."""

    letter: Term
    is_all: bool  # whether the formula says no more


class _Value(NamedTuple):
    """The right side of a definition."""

    term: Term
    is_all: bool  # whether the formula says no more

    @property
    def is_fixed(self) -> bool:
        """Whether it has a known size and no free index."""
        return self.term.shape != ANY_SQUARE and not free_indices(self.term)


class _Function(NamedTuple):
    parameters: list[Term]
    value: Term


@dataclass
class NewLetters:
    """The letters that one proof has added."""

    arbitrary: set[str] = field(default_factory=set)  # those that stand for any value, and may change their type
    functions: dict[str, _Function] = field(default_factory=dict)  # such as `E` after `E(u) = …`
    quantities: dict[str, str] = field(default_factory=dict)  # `Var(z)` and its like, to the letter used for each
    names: dict[str, str] = field(default_factory=dict)  # the same for `s^2` or `∇L`, as they were typed
    picked: int = 0

    def fixed(self, scope: Scope) -> Letters:
        """A scope's letters, but for the arbitrary ones."""
        return {name: term for name, term in scope.letters.items() if name not in self.arbitrary}

    def spelled(self, formula: str, scope: Scope) -> str:
        """A formula with `=` for `:=`, and a letter for each quantity such as `E(w)` that has been defined."""
        formula = DEFINES.sub(lambda sign: "=".ljust(len(sign[0])), formula)
        for typed, name in self.names.items():
            if name in scope.letters:
                formula = re.sub(rf"(?<![\w\\]){re.escape(typed)}(?!\w)", f" {name} ", formula)
        if self.quantities.get("T") in scope.letters:
            formula = _LETTER_T.sub(lambda match: match[0] if match[1] else f" {self.quantities['T']} ", formula)
        return _APPLIED.sub(lambda match: self._quantity(match, scope), formula) if self.quantities else formula

    def _quantity(self, match: re.Match[str], scope: Scope) -> str:
        key, function = _key(match[0]), self.functions.get(_key(match[1]))
        if function:
            try:
                values = [read_expression(argument, scope.letters) for argument in plain(match[2]).split(",")]
            except Unreadable:
                return match[0]
            if [value.shape for value in values] != [parameter.shape for parameter in function.parameters]:
                return match[0]
            given = {parameter.name: value for parameter, value in zip(function.parameters, values, strict=True)}
            self._name_quantity(key, substitute(function.value, given), scope)
        name = self.quantities.get(key, "")
        return f" {name} ".ljust(len(match[0])) if name in scope.letters else match[0]

    def _name_quantity(self, key: str, value: Term, scope: Scope) -> Term:
        name = self.quantities.setdefault(key, f"Ω{len(self.quantities) + 100}")
        scope.letters[name] = group(value, re.sub(r"[^\w(),+∇-]|_", "", key))
        return scope.letters[name]

    def define(self, formula: str, scope: Scope, *, again: bool) -> Definition | None:
        """Read `d = x − y`, if `d` is new. With `again`, an abbreviation may get another value."""
        left, sign, right = formula.partition("=")
        if not sign or right.startswith(">") or left.endswith(("<", ">", "!")):
            return None
        found = self._define(left, " " * len(left + sign) + right, scope, again)
        if not found and is_name_only(left, scope.letters):
            found = self._define_name(left.strip(), right, scope)
        if not found and "=" not in right:
            found = self._define(right, left, scope, again=False)
        if not found and (parts := _LAST_SUMMAND.fullmatch(formula)):  # `x = (u·x) u + r`
            found = self._define(parts[3], f"{parts[1]} - ({parts[2]})", scope, again=False)
        return found

    def _define_name(self, typed: str, meaning: str, scope: Scope) -> Definition | None:
        value = _read_value(meaning, scope.letters)
        if not value or not value.is_fixed or not names(value.term):
            return None
        letter = self._name_quantity(_key(typed), value.term, scope)
        self.names[typed] = self.quantities[_key(typed)]
        return Definition(letter, value.is_all)

    def _instantiate(self, letter: Term, value: Term, scope: Scope) -> None:
        """Conclude for a value what was shown for an arbitrary letter, of which nothing is supposed."""
        if letter.args or letter.shape != value.shape or is_complex(value) or scope.assumes_about(letter.name):
            return
        if not undefined(value, scope.knowledge().sure):
            for claim in [claim for claim in scope.conclusions if letter.name in names(claim)]:
                scope.conclude(substitute(claim, {letter.name: value}), doubtful=not scope.support(claim).is_sure)

    def without_functions(self, formula: str) -> str:
        """A formula with `f(x + h)` as `(x + h)`, to look for new letters in."""
        return _APPLIED.sub(lambda match: f"({match[2]})" if _key(match[1]) in self.functions else match[0], formula)

    def _define(self, typed: str, meaning: str, scope: Scope, again: bool) -> Definition | None:
        """Let the letter or quantity that was `typed` stand for the value of `meaning`, if it may."""
        applied = _APPLIED.fullmatch(typed.strip())
        if applied and not is_known(applied[1], scope.letters):
            return self._define_quantity(applied, meaning, scope)
        if typed.strip() == "T" and (found := _read_value(meaning, scope.letters)):
            return Definition(self._name_quantity("T", found.term, scope), found.is_all) if found.is_fixed else None
        name = name_in(typed)
        stem, _, subscript = name.partition("_")
        at = scope.letters.get(subscript)
        key = f"{stem}_" if at and at.op == "index" else name
        old = scope.letters.get(key)
        may_change = again and old is not None and (key in self.arbitrary or old.op in ("group", "member"))
        if not name or (old and not may_change):
            return None
        if not old and (is_known(typed, scope.letters) or (len(stem.rstrip("0123456789")) > 1 and not again)):
            return None  # `Av` is a product, and `O` is zero
        if not (found := _read_value(meaning, scope.letters)):
            return None
        value = found.term
        if value.shape == ANY_SQUARE or free_indices(value) not in ([], [at]):
            raise IllTyped(
                "A letter can name one number, vector or matrix of known size. Give it any index of its value."
            )
        letter = group(value, name)
        if old and key in self.arbitrary and not free_indices(value):
            self._instantiate(old, letter, scope)
        self.arbitrary.discard(key)
        scope.letters[key] = Term("member", (at, value), value.shape, key) if at and key != name else letter
        return Definition(letter, found.is_all)

    def _define_quantity(self, applied: re.Match[str], meaning: str, scope: Scope) -> Definition | None:
        arguments = [name_in(argument) for argument in plain(applied[2]).split(",")]
        new = [name for name in arguments if name in unknown_letters(meaning, scope.letters)]
        for typing in typings(new, scope):
            letters = {**scope.letters, **typing}
            if (value := _read_value(meaning, letters)) and value.is_fixed:
                parameters = [letters[name] for name in arguments if name in letters and letters[name].op == "letter"]
                if len(parameters) == len(arguments):
                    self.functions[_key(applied[1])] = _Function(parameters, value.term)
                scope.letters.update(typing)
                self.arbitrary |= set(typing)
                return Definition(self._name_quantity(_key(applied[0]), value.term, scope), value.is_all)
        return None

    def pick(self, name: str, existence: Existence, scope: Scope) -> None:
        """Let a new letter be a vector that is known to exist."""
        self.picked += 1
        matrix = existence.matrix
        vector = scope.letters[name] = Term(
            "letter", (), Shape(matrix.shape.columns, "1"), f"{name}#{self.picked}", "real"
        )
        letters = {"M": group(matrix), "t": group(existence.value), "v": vector}
        for claim in (existence.claim, "v ≠ 0"):
            scope.assume("", read_statement(claim, letters))


class Inverse(NamedTuple):
    """A new name for the inverse of a matrix."""

    name: str
    matrix: str


def inverse_in(formula: str, letters: Letters) -> Inverse | None:
    """The inverse that a formula such as `C A = I` speaks of, where only `C` is new."""
    match = _GIVES_IDENTITY.fullmatch("".join(plain(formula).split()))
    for new, old in ((match[1], match[2]), (match[2], match[1])) if match else ():
        if new not in letters and old in letters and is_square(letters[old].shape):
            return Inverse(new, old)
    return None


def _key(typed: str) -> str:
    return re.sub(r"\\(?:text|mathcal)|[\s{}\\]", "", plain(typed))


def _read_value(formula: str, letters: Letters) -> _Value | None:
    """The expression that a formula starts with, if that is followed by a relation or by nothing."""
    try:
        parser = Parser(formula, letters)
        term = parser.expression()
    except TooLarge:
        raise
    except Unreadable:
        return None
    is_value = term.shape != TRUTH and parser.next.kind in ("end", *RELATIONS)
    return _Value(term, is_all=parser.next.kind == "end") if is_value else None
