"""Stage 2: cut a text into atoms, and tell the words from the symbols.

`Av` is a product and `As` may be a word, so the theorem's letters and an atom's neighbours decide.
"""

import re
import unicodedata
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from enum import Enum, auto

from grader.maths.printing import GREEK, name_stem
from grader.maths.prose.cues import Cue
from grader.maths.prose.layout import GAP, ROW, Layout
from grader.maths.prose.vocabulary import Vocabulary, fold
from grader.maths.terms import Letters


class Kind(Enum):
    """What an atom is."""

    WORD = auto()
    LETTERS = auto()  # not yet known to be a word or an operand
    OPERAND = auto()
    OPERATOR = auto()
    RELATION = auto()
    ARROW = auto()
    OPEN = auto()
    CLOSE = auto()
    MARK = auto()  # punctuation
    LABEL = auto()  # such as `(2)`


@dataclass(slots=True)
class Atom:
    """A word, a symbol or a punctuation mark."""

    kind: Kind
    text: str
    start: int
    space: str  # the white space before it
    in_maths: bool

    @property
    def end(self) -> int:
        """Where the text goes on."""
        return self.start + len(self.text)

    @property
    def starts_line(self) -> bool:
        """Whether a line or a row of TeX ends before it."""
        return "\n" in self.space or ROW in self.space

    @property
    def is_apart(self) -> bool:
        """Whether more than spaces stand before it."""
        return self.starts_line or GAP in self.space


_LATIN = r"[A-Za-zÀ-ÖØ-öø-ɏḀ-ỿЀ-ӿ\u0300-\u036f]"
_GROUP = r"\{(?:[^{}\n]|\{(?:[^{}\n]|\{(?:[^{}\n]|\{[^{}\n]*+\})*+\})*+\})*+\}"
_END = r"(?![A-Za-z])"
_ARROW = (
    rf"<=+>|<-+>|=+>|-+>|<==+|<-(?=[\s)])(?!\s*[\w(])|[⇒⇔⟹⟺→↔⇐⟸←⟶⟷]|\\(?:iff|implies|impliedby|to){_END}"
    rf"|\\(?:[Ll]ong)?(?:[Ll]eft|[Rr]ight|[Ll]eftright)arrow{_END}"
)
_RELATION = (
    rf"=/=|:=|=:|[!/=<>]=|[=≠≤≥<>⩽⩾≦≧⊥⟂∈∉≔≡≈]|\\not ?(?:=|\\in{_END})"
    rf"|\\(?:[lg]eq?(?:slant)?|neq?|[lg]t|perp|in|notin|coloneqq|equiv|approx|triangleq){_END}"
)
_ANNOTATED = rf"\\(?:overset|underset|stackrel) ?{_GROUP} ?"
_SIZE = r"(?:\\(?:left|right|[bB]igg?[lr]?) ?)?"
_ATOM = re.compile(
    rf"(?P<space>\s*+)(?:(?P<dotted>(?:{_LATIN}\.){{1,4}}{_LATIN}(?!\w)\.?)"
    rf"|(?P<WORD>[∴∵∀∃∎↯⚡※&])"
    rf"|(?P<ARROW>{_ARROW}|{_ANNOTATED}\{{ ?(?:{_ARROW}) ?\}})"
    rf"|(?P<RELATION>{_RELATION}|{_ANNOTATED}(?:\{{ ?(?:{_RELATION}) ?\}}|=))"
    rf"|(?P<OPEN>{_SIZE}(?:[(\[⟨〈〖]|\\langle|\\\{{)|\\left ?<)"
    rf"|(?P<CLOSE>{_SIZE}(?:[)\]⟩〉〗]|\\rangle|\\\}})|\\right ?>)"
    rf"|(?P<OPERATOR>\*\*|[-+−–‐‒*×∗·⋅•∙@/÷^_±∓]|\\(?:cdot|times|pm|mp|setminus){_END})"
    rf"|(?P<LETTERS>(?!(?:np|numpy|math|sp|sympy)\.\w){_LATIN}++)"
    rf"|(?P<OPERAND>(?:np|numpy|math|sp|sympy)\.(?:linalg\.)?\w+|\\(?:left|right)\."
    rf"|\\[A-Za-z]++|\\.|{_GROUP}|[0-9]++(?:[.,][0-9]++)?|\.{{3}}"
    r"|(?<=\S)\.(?=[\w(])(?!\((?:\*|[0-9]\)))|(?<= )\.(?= +[\w(\\])(?! +[A-Z][a-z])|[^\s.,;:?!—])"
    r"|(?P<MARK>\S))"
)
_KINDS = {kind.name: kind for kind in Kind}
_GREEK_NAMES = frozenset(GREEK.values())
_ALWAYS_FUNCTIONS = frozenset(["det", "tr", "Tr", "sqrt", "LHS", "RHS"])
_FUNCTIONS = frozenset(["sum", "prod", "norm", "dot", "abs", "trace", "all", "some", "invertible", "eigenvalue"])
_ARGUMENTS = re.compile(r" ?\((?:\w ?,|\w\))")
_DEFINED = re.compile(r"(?<![\w^\\])([A-Za-z])\s*:?=(?!>)|\b(?i:let|define)\s+([A-Za-z]+)\s*:?=")
_AFTER_A_SUBJECT = (Cue.IS, Cue.HAS, Cue.AND, Cue.NOT, Cue.VANISHES, Cue.EQUALS)
_ACCENTED_LETTER = re.compile("[A-Za-z]{0,2}[b-hj-zB-HJ-Z][\u0302-\u0305][A-Za-z]?")  # as in `x̂`, but not `în`
_SUMMAND = re.compile(r" ?[(|‖\\a-z](?:[a-z]?[_^·]|(?<![a-z]))(?!sum)(?![^\n.]{0,200}\bover\b)")
_LETTER_A = re.compile(r"[(<⟨|‖]a[)·,|‖^]|(?<![^\W\d])a(?:\^|·| ?\\cdot)")  # which no article is
_NAME = re.compile(r"\w{1,60}")
_APOSTROPHES = ("'", "’")
_DASHES = ("-", "−", "–", "‐", "‒")
_LONGEST_PRODUCT = 24  # characters in a run of letters
_NOTHING = Atom(Kind.MARK, "", 0, "\n", in_maths=False)


def atoms_of(layout: Layout, letters: Letters, vocabulary: Vocabulary, facts: Collection[str]) -> list[Atom]:
    """A text's atoms, none of which is left as `LETTERS`. The name of one of the `facts` is a word."""
    atoms = list(_scan(layout, vocabulary, {name for name in facts if "_" in name.strip("_")[2:]}))
    speller = _Speller(layout.text, letters, vocabulary)
    padded = [_NOTHING, _NOTHING, *atoms, _NOTHING, _NOTHING]
    for at, atom in enumerate(atoms):
        if atom.kind is Kind.LETTERS:
            atom.kind = Kind.OPERAND if speller.is_symbol(*padded[at : at + 5]) else Kind.WORD
    return _without_joiners(atoms, speller)


def _scan(layout: Layout, vocabulary: Vocabulary, names: Collection[str]) -> Iterator[Atom]:
    start, end = 0, len(layout.text.rstrip())
    while match := _ATOM.match(layout.text, start, end):
        name = match.lastgroup or ""
        at, text = match.start(name), match[name]
        kind = _KINDS.get(name, Kind.WORD)
        # `u.v` is a product, and `i.e.` is none.
        if name == "dotted" and ((fold(text),) not in vocabulary.phrases or text[1:3] == ".T"):
            kind, text = Kind.LETTERS, text[0]
        elif kind is Kind.LETTERS and names and (whole := _NAME.match(layout.text, at)) and whole[0] in names:
            kind, text = Kind.WORD, whole[0]
        yield Atom(kind, text, at, match["space"], bool(layout.in_maths[at]))
        start = at + len(text)


class _Speller:
    """Decides whether a run of letters is a symbol."""

    def __init__(self, text: str, letters: Letters, vocabulary: Vocabulary) -> None:
        self.text, self.vocabulary = text, vocabulary
        stems = {name_stem(name) for name, term in letters.items() if term.op != "index"}
        stems |= {"a"} if _LETTER_A.search(text) else set()
        stems |= {short or long for short, long in _DEFINED.findall(text)} - set(letters)
        self.names = stems | {GREEK[stem] for stem in stems if stem in GREEK}
        self.indices = {name for name, term in letters.items() if term.op == "index"}
        self.factors = self.names | {"I", "O", "T", "det", "tr"}

    def is_product(self, run: str) -> bool:
        """Whether a run is made of the theorem's letters."""
        ends = {0}
        for end in range(1, min(len(run), _LONGEST_PRODUCT) + 1):
            if any(run[start:end] in self.factors for start in ends):
                ends.add(end)
        return len(run) in ends

    def is_symbol(self, earlier: Atom, before: Atom, atom: Atom, after: Atom, later: Atom) -> bool:
        """Decide for the middle one of five atoms. Those before it are decided already."""
        run = atom.text
        if run in _ALWAYS_FUNCTIONS or _has_script(before, atom, after):
            return True
        if _ACCENTED_LETTER.fullmatch(unicodedata.normalize("NFD", run)):
            return True
        is_listed = fold(run) in self.vocabulary.words
        is_applied = after.kind is Kind.OPEN and not after.space
        is_operated = _is_operator(before, earlier, atom) or _is_operator(after, atom, later)
        if run in _FUNCTIONS:
            follows_operator = _is_operator(before, earlier, atom) and after.kind is not Kind.MARK
            is_noun = Cue.FILLER in self.vocabulary.phrases.get((fold(before.text),), ())
            is_big = run in ("sum", "prod") and (atom.in_maths or (not is_noun and _SUMMAND.match(self.text, atom.end)))
            return bool(is_big) or is_applied or follows_operator or bool(_ARGUMENTS.match(self.text, atom.end))
        if len(run) == 1:
            return self._is_letter(before, atom, after, is_operated or is_applied)
        is_enclosed = _is_glued(before, atom) and _is_glued(after, after)
        if is_listed:
            is_spelled = self.is_product(run) or (run.isupper() and len(run) == 2 and run != "IH")
            return is_spelled and (is_operated or is_enclosed or atom.in_maths)
        if is_applied or run in self.names or run in _GREEK_NAMES:
            return run.isascii()
        if self.is_product(run):
            may_be_word = len(run) > 2 and run[1:].islower() and re.search("[aeiou]", run.lower())
            has_greek = any(name in run for name in _GREEK_NAMES & self.names)
            return not may_be_word or has_greek or is_operated or is_enclosed or atom.in_maths
        looks_like_product = run.isascii() and (len(run) == 2 or (len(run) <= 4 and not run[1:].islower()))
        is_beside_symbol = len(run) == 2 and (_is_operand(before, atom) or _is_glued(after, after))
        return looks_like_product and (is_operated or is_enclosed or is_beside_symbol or atom.in_maths)

    def _is_letter(self, before: Atom, atom: Atom, after: Atom, is_operated: bool) -> bool:
        """Tell `a`, `I`, `e` and `o` from the words that are spelled so."""
        run = atom.text
        if not run.isascii():
            return False
        cues = self.vocabulary.phrases.get((fold(run),))
        if cues is None or atom.in_maths or is_operated or _is_glued(before, atom):
            return True
        if run in self.indices:
            return after.kind is not Kind.LETTERS or before.kind is Kind.WORD
        if len(self.vocabulary.longest([fold(run), fold(after.text)], 0)) > 1 and not run.isupper():
            return False
        if run == "I":
            return _is_operand(before, atom) or after.kind is not Kind.LETTERS or len(after.text) == 1
        if run in self.names:
            is_subject = not self.vocabulary.phrases.get((fold(after.text),), frozenset()).isdisjoint(_AFTER_A_SUBJECT)
            is_before_word = after.kind is Kind.LETTERS and not after.is_apart and self._is_long_word(after)
            return run.isupper() or is_subject or not is_before_word or _is_operand(before, atom)
        return (after.kind is Kind.CLOSE and _is_operand(before, atom)) or (run == "a" and before.text.isdigit())

    def _is_long_word(self, atom: Atom) -> bool:
        is_symbol = atom.text in _ALWAYS_FUNCTIONS or self.text[atom.end : atom.end + 1] in ("(", "_", "^")
        return len(atom.text) > 2 and not is_symbol and not self.is_product(atom.text)


def _has_script(before: Atom, atom: Atom, after: Atom) -> bool:
    """Whether letters are part of a symbol such as `x_i`, `A^T`, `2Av`, `λv` or `v1`."""
    if not atom.space and (before.text in ("^", "_") or _is_alphanumeric(before)):
        return len(atom.text) <= 4 or not before.text.isdigit()
    return not after.space and (after.text in ("^", "_") or _is_alphanumeric(after))


def _is_alphanumeric(atom: Atom) -> bool:
    return atom.kind is Kind.OPERAND and atom.text[0].isalnum() and unicodedata.category(atom.text[0]) != "Lo"


def _is_operand(before: Atom, atom: Atom) -> bool:
    return before.kind in (Kind.OPERAND, Kind.CLOSE) and not atom.is_apart


def _is_glued(sign: Atom, second: Atom) -> bool:
    """Whether a bracket, a bar or a comma touches its neighbour. `second` is the later of the two."""
    is_sign = sign.kind in (Kind.OPEN, Kind.CLOSE, Kind.OPERAND) or sign.text in (",", "<", ">")
    return is_sign and not second.space and sign.text not in _APOSTROPHES


def _is_operator(sign: Atom, left: Atom, right: Atom) -> bool:
    """Whether an atom is a sign between the two beside it."""
    if sign.kind not in (Kind.OPERATOR, Kind.RELATION) or sign.is_apart or right.is_apart or left is _NOTHING:
        return False
    if sign.text in (*_DASHES, "<", ">"):  # not the minus of `and −β`, a hyphen, or the bracket of `and <u, v>`
        is_hyphen = not sign.space and any(_is_spelled(each) for each in (left, right))
        return bool(sign.space) == bool(right.space) and not is_hyphen
    return True


def _is_spelled(atom: Atom) -> bool:
    return atom.kind is Kind.WORD or (atom.kind is Kind.LETTERS and len(atom.text) > 2 and atom.text[1:].islower())


def _without_joiners(atoms: list[Atom], speller: _Speller) -> list[Atom]:
    """Drop the hyphens and apostrophes of words, as in `non-zero`, `k-th`, `l'ipotesi` and `A's`."""
    kept: list[Atom] = []
    for atom, after in zip(atoms, [*atoms[1:], _NOTHING], strict=False):
        before = kept[-1] if kept else _NOTHING
        is_apostrophe = atom.text in _APOSTROPHES
        if (is_apostrophe or atom.text in ("-", "‐", "/")) and not atom.space.strip(GAP):
            is_ending = (
                after.text in ("s", "t", "d", "m")
                if before.kind is Kind.WORD
                else (after.text == "s" and "s" not in speller.names)
            )
            if is_apostrophe and is_ending and not after.space:
                after.kind = Kind.WORD
            if is_apostrophe and before.kind is Kind.WORD and before.text in ("e", "E"):
                before.text = "è"
            if before.kind is Kind.WORD or (after.kind is Kind.WORD and not after.space):
                after.space = after.space or " "
                continue
        kept.append(atom)
    return kept
