"""Stage 4a: turn claims in words, such as `0 is not an eigenvalue of A`, into formulas.

To add a property, give it a `Cue`, its words in each language, and a formula in one of the tables of `clause.py`.
"""

import re
from dataclasses import dataclass, field, replace
from itertools import combinations, product

from grader.maths.prose.clause import BEFORE_A_NAME, COMPARISONS, OF_ONE, Clause
from grader.maths.prose.cues import KINDS, PROPERTIES, Cue
from grader.maths.prose.lines import Force
from grader.maths.prose.logic import index_in
from grader.maths.prose.sentences import Form, Item, Sentence
from grader.maths.reading.markup import plain

_FUNCTIONS = {Cue.DETERMINANT: "det({0})", Cue.NORM: "norm({0})", Cue.INVERSE: "({0})^-1"}
_QUANTIFIERS = (Cue.EVERY, Cue.SOME, Cue.NO)
_STARTS = (Cue.EIGENVALUE, Cue.COLUMNS, Cue.INNER_PRODUCT, Cue.ZERO, Cue.NONZERO)
_AFTER_AN_ADJECTIVE = frozenset([Cue.NOUN, Cue.PLAIN, Cue.DETERMINANT, Cue.INNER_PRODUCT, *KINDS, *PROPERTIES])
_ONE_SYMBOL = re.compile(r"\\?[^\W\d_]+[0-9]*|[0-9]+")
_CAPITAL = re.compile(r"[( ]*\\?[A-ZΑ-Ω](?:[^a-zα-ω]|(?<=[\^{(+])[a-z])*|\\?[A-Z][a-z]{2,}")
_NAMED_VALUE = re.compile(r"(?:\\?[a-z]+|[α-ω])\s*=\s*(-?[0-9]+)")
_LONGEST_PREDICATE = 12  # items
_NOT_OF_CHAINS = (*OF_ONE, Cue.EIGENVALUE, Cue.EIGENVECTOR, Cue.ORTHOGONAL)
_NAMED_STATEMENT = re.compile(r"[A-Z]\((?:[0-9]|[hkmn](?: ?[-+] ?1)?)\)")  # of an induction: `P(1)`
_INVERSE = re.compile(r"(\w+|\(.+\))\s*\^\s*[{(]?[-−]1[})]?")


def with_claims(sentence: Sentence, matrix: str) -> Sentence:
    """Put formulas in place of claims in words. `matrix` is the one meant where none is named, if there is one."""
    items: Sentence = []
    at = 0
    subjects: list[str] = []
    while at < len(sentence):
        claim = _Claim(sentence, at, matrix=matrix, earlier=subjects)
        found = claim.read()
        named = [sentence[at].left] if _ONE_SYMBOL.fullmatch(sentence[at].left) else subjects  # the B of `B ≠ 0`
        subjects = claim.subjects if found and claim.subjects else named
        items += found or [sentence[at]]
        at = claim.at if found else at + 1
    return items


def bracketed(expression: str) -> str:
    """An expression as a factor."""
    return expression if _ONE_SYMBOL.fullmatch(expression) else f"({expression})"


@dataclass
class _Claim(Clause):
    """An attempt to read a subject and what is said of it."""

    matrix: str = ""
    earlier: list[str] = field(default_factory=list)  # the subjects of the sentence's last claim
    quantifier: Cue | None = None

    def read(self) -> list[Item]:
        start, first = self.at, self.sentence[self.at]
        if _NAMED_STATEMENT.fullmatch(first.text):
            return []
        if first.relations == 1 and (value := _NAMED_VALUE.fullmatch(first.text)) and self.is_called(Cue.EIGENVALUE):
            self.subjects, self.at = [value[1]], self.at + 1
            texts, form = self._predicates(), Form.STATEMENT
        elif self.earlier and self._has_earlier_subject():
            self.subjects, self.at = self.earlier, self.at + first.means(Cue.IT)
            texts, form = self._predicates(), Form.STATEMENT
        elif first.means(Cue.IT) and self.matrix and self.is_called(Cue.INVERTIBLE, Cue.SINGULAR, Cue.INVERSE):
            self.subjects, self.at, self.force = [self.matrix], self.at + 1, Force.GUESS
            texts, form = self._predicates(), Form.STATEMENT
        elif first.means(Cue.IT) or self.follows_a_chain():
            texts, form = self._continuation(), Form.CONTINUATION
        elif first.form is Form.EXPRESSION or first.means(*_QUANTIFIERS, *_FUNCTIONS, *_STARTS):
            texts, form = self._statements(), Form.STATEMENT
        else:
            return []
        items: list[Item] = []
        for text in texts:
            end = self.sentence[self.at - 1].end
            item = Item(form, text, first.start, end, first.starts_line and not items, relations=1, in_words=True)
            item.has_pronoun = first.means(Cue.IT)
            item.force = self.force if form is Form.STATEMENT else Force.GUESS
            items += [Item(Form.WORDS, "and", end, end, False, frozenset([Cue.AND]))] if items else []
            items.append(self._quantified(item))
        return items if self.at > start else []

    def _has_earlier_subject(self) -> bool:
        """Whether this is the `it is` of `A is symmetric, so it is invertible`. Some drop the `it`."""
        ahead = replace(self, at=self.at + self.sees(Cue.IT))
        is_joined = self.sentence[self.at - 1].means(Cue.IFF, Cue.IMPLIES, Cue.THEN, Cue.THEREFORE)
        return is_joined and not self.sees(Cue.FILLER) and ahead.verb() is not None and ahead.sees(*_NOT_OF_CHAINS)

    def _continuation(self) -> list[str]:
        """Read `which is zero` as `= 0`."""
        self.take(Cue.IT)
        self.skip(Cue.NOUN)
        verb = self.verb()
        comparison = self.comparison(verb, Form.STATEMENT) if verb or self.sees(Cue.VANISHES) else ""
        return [comparison] if comparison else []

    def _statements(self) -> list[str]:
        if not self.may_be_subject():
            return []
        self.quantifier = self.take(*_QUANTIFIERS)
        self.denied = self.quantifier is Cue.NO
        self.skip(*((Cue.OF, *BEFORE_A_NAME) if self.quantifier else ()))
        if self.take(Cue.EIGENVALUE):
            return self._of_eigenvalues()
        if self.take(Cue.COLUMNS):
            self.subjects = self.expressions(Cue.OF)[:1] or [self.expression(Cue.OF)]
            is_said = self.verb() and self.take(Cue.ORTHONORMAL) and self.subjects[0]
            return self._orthogonal_matrices() if is_said else []
        if (sign := self.take(Cue.NONZERO)) or (self.sees(Cue.ZERO) and self.is_before(Cue.DETERMINANT)):
            self.at, self.force = self.at + (not sign), Force.GUESS  # `a nonzero determinant`
            return (
                [f"det({self.matrix}) {'≠' if sign else '='} 0"] if self.take(Cue.DETERMINANT) and self.matrix else []
            )
        self.subjects = self._subjects()
        if len(self.subjects) == 1 and (inverse := _INVERSE.fullmatch(plain(self.subjects[0]).strip())):
            ahead = replace(self)
            ahead.verb()
            if ahead.take(Cue.EXISTS):
                self.at, self.denied = ahead.at, ahead.denied
                exists, end = self._affirmed(f"invertible({inverse[1]})"), self.at
                more = self._predicates() if self.take(Cue.AND) else []  # `exists and equals …`
                self.at = self.at if more else end
                return [exists, *more]
        start = self.at
        has_comma, has_pronoun = self.take_mark(","), self.take(Cue.IT)
        if has_comma or has_pronoun:
            self.force = Force.GUESS
            self.at = self.at if has_pronoun else start
        found = self._predicates() if self.subjects else []
        return [text for text in found if self.subjects != ["0"] or text.startswith(("eigen", "not eigen"))]

    def _subjects(self) -> list[str]:
        start = self.at
        if function := self.take(*_FUNCTIONS):
            is_own = self.sentence[start - 1].means(Cue.ITS) or self.take(Cue.ITS)
            argument = self.expression(Cue.OF)
            if not argument and len(self.earlier) == 1 and function is not Cue.INVERSE:  # `its determinant`
                argument = self.earlier[0] if is_own else ""
            if not argument:
                argument, self.force = "" if function is Cue.NORM else self.matrix, Force.GUESS
            return [_FUNCTIONS[function].format(argument)] if argument else []
        if self.take(Cue.INNER_PRODUCT):
            left, right = self.expression(Cue.OF), self.expression(Cue.AND, Cue.WITH)
            return [f"{bracketed(left)}·{bracketed(right)}"] if left and right else []
        return self.expressions()

    def _predicates(self) -> list[str]:
        verb = self.verb()
        if verb and verb.means(Cue.HAS):
            return self._possession()
        found: list[str] = []
        start = end = self.at
        while (
            self.at - start < _LONGEST_PREDICATE and (more := self._predicate(verb if not found else None)) is not None
        ):
            found, end = found + more, self.at
            self.take_mark(",")  # `symmetric, and hence invertible`
            if self.is_before(Cue.INVERSE) and self.take(Cue.WITH) and (inverse := self.expression(Cue.INVERSE)):
                found, end = [*found, f"({self.subjects[0]})^-1 = {inverse}"], self.at  # `invertible, with inverse M`
            self.skip(Cue.AND, Cue.FILLER, Cue.THEREFORE)
            is_new_subject = self.sees(Cue.ZERO, Cue.EIGENVALUE, Cue.EIGENVECTOR) or self.is_before(
                *_AFTER_AN_ADJECTIVE
            )
            is_joined = any(
                item.form is Form.MARK or item.means(Cue.AND, Cue.THEREFORE) for item in self.sentence[end : self.at]
            )
            if self.denied or (is_new_subject and is_joined):
                break
        self.at = end
        following = self.sentence[self.at] if self.at < len(self.sentence) else None
        if following and following.form is Form.WORDS and not following.starts_line:
            if not verb and self.subjects == ["A"] and following.cues <= _AFTER_AN_ADJECTIVE:
                return []  # `A singular matrix has …`
            self.force = min(self.force, Force.REASON if following.cues else Force.GUESS)
        return found

    def _predicate(self, verb: Item | None) -> list[str] | None:
        """Read one property. None if there is none, and empty if it has no formula."""
        factors = [bracketed(subject) for subject in self.subjects]
        start = self.at
        self.skip(*((Cue.NOUN,) if verb else ()))
        if cue := self.take(*OF_ONE):
            return [self._affirmed(OF_ONE[cue].format(factor)) for factor in factors]
        if cue := self.take(Cue.ORTHOGONAL, Cue.ORTHONORMAL):
            return self._orthogonal(factors, cue)
        if self.take(Cue.EIGENVALUE):
            matrix = self.expression(Cue.OF) or self._unnamed_matrix()
            return [self._affirmed(f"eigenvalue({matrix}, {value})") for value in self.subjects if matrix]
        if self.is_before(Cue.OF) and self.take(Cue.INVERSE):
            matrix = self.expression(Cue.OF)
            return [self._affirmed(f"({matrix})^-1 = {subject}") for subject in self.subjects if matrix]
        if self.take(Cue.COMMUTES):
            others = [bracketed(other) for other in self.expressions(Cue.OF)] if self.sees(Cue.OF) else []
            pairs = product(factors, others) if others or self.sees(Cue.OF) else combinations(factors, 2)
            return [self._affirmed(f"{one} {other} = {other} {one}") for one, other in pairs]
        if self.take(Cue.IDENTITY):
            return [self._affirmed(f"{subject} = I") for subject in self.subjects]
        if self.take(Cue.EIGENVECTOR):
            return self._eigenvectors(factors)
        if comparison := self.comparison(verb, Form.STATEMENT):
            return [f"{subject} {comparison}" for subject in self.subjects]
        if len(factors) == 2 and (cue := self.take(Cue.EQUAL, Cue.DISTINCT)):
            return [self._affirmed(f" {COMPARISONS[cue]} ".join(factors))]
        self.at = start
        return None

    def _affirmed(self, statement: str) -> str:
        if not self.denied:
            return statement
        if statement.startswith(("not ", "invertible", "eigenvalue")):
            return statement.removeprefix("not ") if statement.startswith("not ") else f"not {statement}"
        return statement.replace(" = ", " ≠ ") if statement.count("=") == 1 else f"not ({statement})"

    def _unnamed_matrix(self) -> str:
        self.force = Force.GUESS if self.sees(Cue.OF) else self.force
        return self.matrix

    def _orthogonal_matrices(self) -> list[str]:
        return [self._affirmed(f"{factor}^T {factor} = I") for factor in map(bracketed, self.subjects)]

    def _orthogonal(self, factors: list[str], cue: Cue) -> list[str]:
        if self.sees(Cue.OF) and (others := self.expressions(Cue.OF)):
            return [self._affirmed(f"{one}·{bracketed(other)} = 0") for one in factors for other in others]
        if all(_CAPITAL.fullmatch(plain(subject).strip()) for subject in self.subjects):
            return self._orthogonal_matrices()
        pairs = [f"{one}·{other} = 0" for at, one in enumerate(factors) for other in factors[at + 1 :]]
        units = [OF_ONE[Cue.UNIT].format(factor) for factor in factors if cue is Cue.ORTHONORMAL and not self.denied]
        return [*map(self._affirmed, pairs), *units]

    def _eigenvectors(self, factors: list[str]) -> list[str]:
        """Read `eigenvectors of A for λ and μ`. That they are not 0 is left out: a theorem that needs it gives it."""
        matrices = self.expressions(Cue.OF)[:1]
        start = self.at
        self.take_mark(",")
        self.skip(Cue.OF, Cue.FILLER, Cue.DISTINCT)
        values = self.expressions(Cue.FILLER) if self.take(Cue.EIGENVALUE) or self.at > start + 1 else []
        if len(values) != len(factors) or not matrices or self.denied:
            self.at = start
            return []
        matrix = bracketed(matrices[0])
        return [f"{matrix} {one} = {bracketed(value)} {one}" for one, value in zip(factors, values, strict=True)]

    def _possession(self) -> list[str]:
        """Read what comes after `has`."""
        subject = self.subjects[-1]
        if self.take(Cue.UNIT):
            return [self._affirmed(OF_ONE[Cue.UNIT].format(bracketed(each))) for each in self.subjects]
        if self.take(Cue.INVERSE):
            return [self._affirmed(f"invertible({subject})")]
        if self.take(Cue.ORTHONORMAL):
            return self._orthogonal_matrices() if self.take(Cue.COLUMNS) else []
        if self.take(Cue.COLUMNS):
            return self._orthogonal_matrices() if self.take(Cue.ORTHONORMAL) else []
        sign = self.take(Cue.NONZERO)
        value = "0" if sign else self.expression()
        self.skip(Cue.SINCE, Cue.THAT, Cue.OF, Cue.FILLER)  # `0 as an eigenvalue`
        noun = self.take(Cue.EIGENVALUE, *_FUNCTIONS)
        if not value:
            sign = self.take(Cue.NONZERO, Cue.DISTINCT)
            value = "0" if sign is Cue.NONZERO else self.expression(Cue.EQUAL, Cue.OF)
        if not noun or not value or (sign and noun is Cue.EIGENVALUE):
            return []
        if noun is Cue.EIGENVALUE:
            return [self._affirmed(f"eigenvalue({subject}, {value})")]
        return [self._affirmed(f"{_FUNCTIONS[noun].format(subject)} {'≠' if sign else '='} {value}")]

    def _of_eigenvalues(self) -> list[str]:
        """Read `no eigenvalue of A is zero`, and `every eigenvalue λ_i is nonzero`."""
        named = self.expression()
        matrix = self.expression(Cue.OF) or self._unnamed_matrix()
        if named:
            self.subjects = [named]
            return self._predicates()
        comparison = self.comparison(verb, Form.EXPRESSION) if (verb := self.verb()) or self.quantifier else ""
        sign, _, value = comparison.partition(" ")
        if not matrix or sign not in ("=", "≠"):
            return []
        is_of_all = self.quantifier is not Cue.SOME
        self.force = self.force if self.quantifier else Force.GUESS
        if (sign == "≠") != is_of_all and self.quantifier:
            return []
        self.quantifier = None
        return [f"{'not ' if sign == '≠' else ''}eigenvalue({matrix}, {value})"]

    def _quantified(self, item: Item) -> Item:
        index = index_in(item.text)
        if not index or not self.quantifier:
            return item
        if self.quantifier is Cue.SOME:
            return replace(item, text=f"{item.text} ∃{index}")
        return replace(item, every=index)
