"""Stage 3: join symbols into formulas and words into phrases, and say where each sentence ends."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from itertools import accumulate, pairwise

from grader.maths import limits
from grader.maths.prose.atoms import Atom, Kind
from grader.maths.prose.breaks import LineBreaks
from grader.maths.prose.cues import Cue
from grader.maths.prose.layout import GAP, ROW
from grader.maths.prose.lines import Force
from grader.maths.prose.vocabulary import Vocabulary, fold


class Form(Enum):
    """What an item of a sentence is."""

    WORDS = auto()
    MARK = auto()
    LABEL = auto()
    EXPRESSION = auto()
    STATEMENT = auto()
    CONTINUATION = auto()  # a formula that starts with a relation


@dataclass(slots=True)
class Item:
    """A phrase, a formula or a punctuation mark."""

    form: Form
    text: str  # words are folded
    start: int
    end: int
    starts_line: bool
    cues: frozenset[Cue] = frozenset()
    # Of a formula:
    relations: int = 0  # outside brackets
    left: str = ""  # what stands before the first of them
    equivalents: str = ""  # `a = b ≠ 0` as `a ≠ 0 <=> b ≠ 0`, for beside an arrow
    in_words: bool = False
    has_pronoun: bool = False  # as `this is 0` has
    is_law: bool = False  # its letters are ours, and it states all their conditions
    force: Force = Force.CLAIM  # the most that its wording allows
    every: str = ""  # the index of a `for all` beside it
    is_binder: bool = False  # it names what a `for all` runs over
    after_dash: bool = False  # which may be its minus sign

    def means(self, *cues: Cue) -> bool:
        """Whether it has any of these meanings."""
        return not self.cues.isdisjoint(cues)

    @property
    def is_formula(self) -> bool:
        """Whether it is made of symbols."""
        return self.form in (Form.EXPRESSION, Form.STATEMENT, Form.CONTINUATION)


Sentence = list[Item]

_SYMBOLS = (Kind.OPERAND, Kind.OPERATOR, Kind.RELATION, Kind.OPEN, Kind.CLOSE)
_SIGNS = (Kind.OPERATOR, Kind.RELATION)
_BOTH_WAYS = re.compile(r"<[=-]+>|[⇔⟺↔⟷]|iff|eftright")
_LEFTWARDS = re.compile(r"<|[⇐⟸←]|impliedby|eftarrow")
_PREDICATES = ("invertible", "eigenvalue", "all", "some")
_LONG_SENTENCE = 75  # items; later stages look through a sentence for each of its items
_NAME_AT_END = re.compile(r"(?:\w{2}|(?<=by )\w)[\w, ]*+$", re.MULTILINE)
_AFTER_BY = re.compile(r"\b(?:by|using|from|since|because)[\w, ]{1,60}$")
# A line that starts with a relation, or has a wide gap after an equation.
_STEP = re.compile(r"\s*+(?:[=<>≤≥]|\\[lg]e)[^.]*|[^.=]*=[^.]*?\S\s{3}[^.]*")
_WIDE_GAP = 3  # spaces
_LONGEST_ASIDE = 60  # atoms
_DASHES = ("-", "–")
_AFTER_DIRECTION = re.compile(r"[ $]*(?:\\\))?[)\]:\"”»'.]")
_COMMAND = re.compile(r"\\[A-Za-z]+(?:\{proof\})?")
_SPACES = str.maketrans(dict.fromkeys(f"\n\t{GAP}{ROW}", " "))


def sentences_of(atoms: list[Atom], text: str, typed: str, vocabulary: Vocabulary) -> list[Sentence]:
    """Group the atoms of a text, which was `typed` with markup."""
    sentences: list[Sentence] = [[]]
    items = list(_Grouper(atoms, text, typed, vocabulary).items())
    for at, item in enumerate(items):
        is_long = len(sentences[-1]) >= (_LONG_SENTENCE if item.starts_line else 2 * _LONG_SENTENCE)
        if is_long or (sentences[-1] and item.starts_line and _ends_with_line(sentences[-1], item, typed)):
            sentences.append([])
        following = items[at + 1] if at + 1 < len(items) else None
        if item.form is Form.MARK and item.text == "." and _is_abbreviation(sentences[-1], following, typed):
            continue
        sentences[-1].append(item)
        if item.form is Form.MARK and item.text in ".?!":
            sentences.append([])
    return [sentence for sentence in sentences if sentence]


def _ends_with_line(sentence: Sentence, first: Item, typed: str) -> bool:
    """Whether a sentence with no full stop ends before the item that starts the next line."""
    last = next((item for item in reversed(sentence) if item.form is not Form.LABEL), sentence[-1])
    if first.form is Form.WORDS and typed[first.start].isupper():
        return not last.means(Cue.IFF, Cue.IMPLIES) and not (last.text == ":" and first.text == "a")
    return (last.is_formula or last.text == ")") and first.form in (Form.EXPRESSION, Form.STATEMENT, Form.LABEL)


def _is_abbreviation(sentence: Sentence, following: Item | None, typed: str) -> bool:
    """Whether a dot ends a short word, as in `by eq. (2)`, and not the sentence."""
    if not sentence or not following or sentence[-1].form is not Form.WORDS or following.starts_line:
        return False
    return len(sentence[-1].text) <= 4 and not sentence[-1].means(Cue.DONE) and not typed[following.start].isupper()


def _equivalents(left: str, one: str, middle: str, other: str, right: str) -> str:
    if one == "=":
        return f"{left} {other} {right} <=> {middle} {other} {right}"
    return f"{left} {one} {middle} <=> {left} {one} {right}" if other == "=" else ""


class _Grouper:
    def __init__(self, atoms: list[Atom], text: str, typed: str, vocabulary: Vocabulary) -> None:
        self.atoms, self.text, self.typed, self.vocabulary = atoms, text, typed, vocabulary
        self.words = [fold(atom.text) if atom.kind is Kind.WORD or atom.text == ":" else "" for atom in atoms]
        self.breaks = LineBreaks(typed)
        self.held: list[Atom] = []  # the start of a formula that an aside interrupts

    def items(self) -> Iterator[Item]:
        at = 0
        while at < len(self.atoms):
            atom, end = self.atoms[at], at + 1
            if atom.kind is Kind.WORD:
                phrase = self._phrase(at)
                end = at + max(len(phrase), 1)
                cues = self.vocabulary.phrases.get(phrase, frozenset())
                yield self._item(Form.WORDS, " ".join(self.words[at:end]), at, end, cues)
            elif atom.kind is Kind.ARROW:
                yield self._arrow(at)
            elif atom.kind in _SYMBOLS:
                end = self._end_of_formula(at)
                yield from self._formula(at, end)
            else:
                yield self._item(Form.LABEL if atom.kind is Kind.LABEL else Form.MARK, atom.text.strip(), at, end)
            at = end

    def _item(self, form: Form, text: str, at: int, end: int, cues: frozenset[Cue] = frozenset()) -> Item:
        first = self.atoms[at]
        # A TeX command that `layout` made a sign of is longer than its atom.
        command = _COMMAND.match(self.typed, first.start) if form is Form.WORDS else None
        stop = max(self.atoms[end - 1].end, command.end() if command else 0)
        return Item(form, text, first.start, stop, first.starts_line or at == 0, cues)

    def _phrase(self, at: int) -> tuple[str, ...]:
        """The longest phrase here. One may run over the end of a line, but not into a keyword that stands alone."""
        phrase = self.vocabulary.longest(self.words, at)
        for length in range(1, len(phrase)):
            atom = self.atoms[at + length]
            is_alone = at + length + 1 == len(self.atoms) or self.atoms[at + length + 1].starts_line
            if atom.starts_line and (is_alone or atom.text[0].isupper() or self.words[at + length] in ("base", "step")):
                return self.vocabulary.longest(self.words[at : at + length], 0)
        return phrase

    def _arrow(self, at: int) -> Item:
        """An arrow joins two statements, or heads one direction of an equivalence."""
        atom = self.atoms[at]
        sign = atom.text.rpartition("}{")[2]
        if _BOTH_WAYS.search(sign):
            cue = Cue.IFF
        elif self._is_direction(at):
            cue = Cue.BACKWARD if _LEFTWARDS.search(sign) else Cue.FORWARD
        elif _LEFTWARDS.search(sign):
            cue = Cue.BACKWARD if atom.starts_line or at == 0 else Cue.IF
        else:
            cue = Cue.IMPLIES
        return self._item(Form.WORDS, "→", at, at + 1, frozenset([cue]))

    def _is_direction(self, at: int) -> bool:
        atom = self.atoms[at]
        if _AFTER_DIRECTION.match(self.typed, atom.end):
            return True
        if not (atom.starts_line or at == 0) or at + 1 == len(self.atoms):
            return False
        cues = self.vocabulary.phrases.get(self.vocabulary.longest(self.words, at + 1), frozenset())
        return (self.atoms[at + 1].starts_line and not atom.in_maths) or not cues.isdisjoint(
            (Cue.ASSUME, Cue.LET, Cue.IF)
        )

    def _end_of_formula(self, start: int) -> int:
        depth, has_relation = 0, self._ends_a_step(start)
        for at in range(start, len(self.atoms)):
            atom = self.atoms[at]
            if atom.kind not in _SYMBOLS and not (depth > 0 and atom.kind is Kind.ARROW):
                return at
            if at > start and atom.is_apart and not self._goes_on(at, depth, has_relation):
                return at
            if at > start and has_relation and depth <= 0 and self._starts_column(at):
                return at
            if atom.kind is Kind.RELATION and depth <= 0:
                if at > start and has_relation and atom.start - self.atoms[start].start > limits.LINE_CHARACTERS // 2:
                    return at
                has_relation = True
            depth += (atom.kind is Kind.OPEN) - (atom.kind is Kind.CLOSE)
        return len(self.atoms)

    def _starts_column(self, at: int) -> bool:
        """Whether a wide gap parts two statements, as it does a step from its reason."""
        before, atom = self.atoms[at - 1], self.atoms[at]
        is_wide = len(atom.space.expandtabs()) >= _WIDE_GAP and not atom.in_maths
        return (
            is_wide and before.kind not in _SIGNS and atom.kind not in (*_SIGNS, Kind.CLOSE) and self._has_relation(at)
        )

    def _ends_a_step(self, at: int) -> bool:
        """Whether a formula stands in the remark after a step of a chain, as in `= c  by lemma_1`."""
        start = self.atoms[at].start
        line_start = max(self.text.rfind(mark, 0, start) for mark in ("\n", ROW)) + 1
        line = self.text[max(line_start, start - limits.LINE_CHARACTERS) : start]
        is_named = _AFTER_BY.search(line) and _NAME_AT_END.match(self.text, start)
        return bool(is_named or _STEP.fullmatch(line))

    def _goes_on(self, at: int, depth: int, has_relation: bool) -> bool:
        """Whether a formula runs over a gap or the end of a line."""
        before, atom = self.atoms[at - 1], self.atoms[at]
        if atom.kind is Kind.RELATION:  # each line of a chain gets its own verdict
            return before.kind is not Kind.RELATION and not (atom.starts_line and (has_relation or depth > 0))
        if before.kind in _SIGNS or depth > 0:
            return True
        if atom.starts_line and not {GAP, ROW} & set(atom.space):
            is_two_statements = has_relation and self._has_relation(at)
            if self.breaks.is_within_formula(atom, is_two_statements):
                return True
        if atom.text in (*_DASHES, "−") or (atom.in_maths and atom.starts_line and not {GAP, ROW} & set(atom.space)):
            return not self._has_relation(at)
        return atom.kind is Kind.OPERATOR

    def _has_relation(self, start: int) -> bool:
        """Whether the rest of a line is more than an expression."""
        for at in range(start, min(len(self.atoms), start + limits.LINE_CHARACTERS)):
            atom = self.atoms[at]
            if at > start and atom.starts_line:
                break
            if atom.kind not in _SYMBOLS or atom.kind is Kind.RELATION:
                is_verb = Cue.IS in self.vocabulary.phrases.get((self.words[at],), ())
                return atom.kind is Kind.RELATION or at == start + 1 or is_verb
        return False

    def _formula(self, at: int, end: int) -> Iterator[Item]:
        """The formula in some symbols, without a dash at either end."""
        atoms = self.atoms
        after_dash = atoms[at].text in _DASHES and self._is_dash(at, end)
        before_dash = (
            end - at > 1 and atoms[end - 1].text in _DASHES and end < len(atoms) and atoms[end].kind is Kind.WORD
        )
        if after_dash:
            yield self._item(Form.MARK, "—", at, at + 1)
        if end - at == 1 and atoms[at].text == "<=":
            yield self._item(Form.WORDS, "→", at, end, frozenset([Cue.BACKWARD]))
        elif at + after_dash < end - before_dash and (item := self._joined(at + after_dash, end - before_dash)):
            item.after_dash = after_dash
            yield item
        if before_dash:
            yield self._item(Form.MARK, "—", end - 1, end)

    def _joined(self, at: int, end: int) -> Item | None:
        """One formula. In `a = (by linearity) b`, what comes before the aside is held for what comes after it."""
        held, self.held = self.held if self.atoms[at - 1].text.strip() == ")" else [], []
        atoms = self.atoms[at:end]
        if len(atoms) > 1 and atoms[-1].kind is Kind.RELATION and (then := self._after_aside(end)):
            relation = atoms.pop()
            self.held = [] if then.kind is Kind.RELATION else [relation]
            if self.atoms[end].kind is Kind.MARK and not any(atom.kind is Kind.RELATION for atom in (*held, *atoms)):
                self.held = [*atoms, *self.held]
                return None
        inside = [*held, *atoms]
        is_statement = any(atom.kind in (Kind.RELATION, Kind.ARROW) or atom.text in _PREDICATES for atom in inside)
        if inside[0].kind is Kind.RELATION:
            form = Form.CONTINUATION
        else:
            form = Form.STATEMENT if is_statement else Form.EXPRESSION
        text = " ".join(self.text[part[0].start : part[-1].end] for part in (held, atoms) if part)
        item = self._item(form, text.translate(_SPACES), at, at + len(atoms))
        depths = accumulate((atom.kind is Kind.OPEN) - (atom.kind is Kind.CLOSE) for atom in inside)
        signs = [atom for atom, depth in zip(inside, depths, strict=True) if depth <= 0 and atom.kind is Kind.RELATION]
        item.relations = len(signs)
        if signs and not held:
            cuts = [0, *(edge - item.start for sign in signs for edge in (sign.start, sign.end)), len(item.text)]
            parts = [item.text[start:stop].strip() for start, stop in pairwise(cuts)]
            item.left, item.equivalents = parts[0], _equivalents(*parts) if len(signs) == 2 else ""
        return item

    def _after_aside(self, at: int) -> Atom | None:
        """The symbol that takes a formula up again, as in `a = (by linearity) = b`, or `a =` above `= b`."""
        rest = self.atoms[at : at + _LONGEST_ASIDE]
        if rest and rest[0].kind is Kind.MARK and rest[0].text.strip() == "(":
            ends = (end for end, atom in enumerate(rest, 1) if atom.kind is Kind.MARK and atom.text.strip() == ")")
            rest = rest[next(ends, len(rest)) :]
        return rest[0] if rest and rest[0].kind in _SYMBOLS else None

    def _is_dash(self, at: int, end: int) -> bool:
        """Whether a minus sign before a formula is rather a bullet or a dash."""
        atom = self.atoms[at]
        if end == at + 1:
            return True
        is_placed = at == 0 or atom.starts_line or self.atoms[at - 1].kind in (Kind.WORD, Kind.MARK)
        return is_placed and bool(self.atoms[at + 1].space) and not atom.in_maths
