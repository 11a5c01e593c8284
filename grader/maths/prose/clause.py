"""Part of stage 4: read the pieces of a claim in words, which are its expressions, its verb and a comparison."""

from dataclasses import dataclass, field, replace

from grader.maths.prose.cues import KINDS, PROPERTIES, Cue
from grader.maths.prose.lines import Force
from grader.maths.prose.sentences import Form, Item, Sentence

OF_ONE = {
    Cue.SYMMETRIC: "{0}^T = {0}",
    Cue.SKEW: "{0}^T = -{0}",
    Cue.IDEMPOTENT: "{0}^2 = {0}",
    Cue.INVERTIBLE: "invertible({0})",
    Cue.SINGULAR: "not invertible({0})",
    Cue.UNIT: "{0}·{0} = 1",
}
SIGNS = {
    Cue.ZERO: "=",
    Cue.VANISHES: "=",
    Cue.NONZERO: "≠",
    Cue.POSITIVE: ">",
    Cue.NEGATIVE: "<",
    Cue.NONNEGATIVE: "≥",
}
COMPARISONS = {Cue.EQUAL: "=", Cue.DISTINCT: "≠", Cue.AT_LEAST: "≥", Cue.AT_MOST: "≤", Cue.GREATER: ">", Cue.LESS: "<"}
_OPPOSITES = {"=": "≠", "≠": "=", "<": "≥", "≥": "<", ">": "≤", "≤": ">"}
BEFORE_A_NAME = (Cue.FILLER, Cue.NOUN)
_ONLY_BEFORE_A_NAME = frozenset([*BEFORE_A_NAME, Cue.INNER_PRODUCT, Cue.ITS, Cue.ANY, *KINDS])
_MOST_SUBJECTS = 4


@dataclass
class Clause:
    """A place in a sentence, and what has been read on the way to it."""

    sentence: Sentence
    at: int
    force: Force = Force.REASON  # less, once the words allow another meaning
    denied: bool = False
    subjects: list[str] = field(default_factory=list)

    def sees(self, *cues: Cue) -> bool:
        """Whether the next item has one of some meanings."""
        return self.at < len(self.sentence) and self.sentence[self.at].means(*cues)

    def is_before(self, *cues: Cue) -> bool:
        """Whether the item after the next has one of some meanings."""
        return any(item.means(*cues) for item in self.sentence[self.at + 1 : self.at + 2])

    def take(self, *cues: Cue) -> Cue | None:
        """Read the next item if it has one of some meanings, and return that meaning."""
        found = next((cue for cue in cues if self.sees(cue)), None)
        self.at += found is not None
        return found

    def skip(self, *cues: Cue) -> None:
        """Read all items that have any of some meanings."""
        while self.take(*cues):
            pass

    def take_mark(self, mark: str) -> bool:
        """Read a punctuation mark, if it is next."""
        found = self.at < len(self.sentence) and self.sentence[self.at].text == mark
        self.at += found
        return found

    def expression(self, *before: Cue, form: Form = Form.EXPRESSION) -> str:
        """Read an expression, after any words with the given meanings. Empty, with nothing read, if there is none."""
        start = self.at
        self.skip(*before, *BEFORE_A_NAME)
        if self.take(Cue.ZERO):
            return "0"
        item = self.sentence[self.at] if self.at < len(self.sentence) else None
        if item and item.form is Form.EXPRESSION:
            self.at += 1
            return item.text
        if item and item.form is form and item.left:  # `equals a = b`: the statement is left to be checked by itself
            self.force = Force.GUESS
            return item.left
        self.at = start
        return ""

    def expressions(self, *before: Cue) -> list[str]:
        """Read `u`, `u and w`, or `u, v and w`."""
        found = [self.expression(*before)]
        while found[-1] and len(found) < _MOST_SUBJECTS:
            start = self.at
            found.append(self.expression() if self.take_mark(",") or self.take(Cue.AND) else "")
            if not found[-1] or (before and self.sees(Cue.IS, Cue.HAS, Cue.VANISHES) and not self.sees(Cue.AND)):
                self.at, found[-1] = start, ""
        return [text for text in found if text]

    def verb(self) -> Item | None:
        """Read all that may stand between a subject and its property, and return the verb in it."""
        verb = None
        while self.sees(Cue.FILLER, Cue.NOT, Cue.NO, Cue.IS, Cue.HAS, Cue.EQUALS):
            item = self.sentence[self.at]
            self.denied |= item.means(Cue.NOT, Cue.NO)
            verb = item if item.means(Cue.IS, Cue.HAS, Cue.EQUALS) else verb
            self.at += 1
        return verb

    def comparison(self, verb: Item | None, form: Form) -> str:
        """Read a relation and its right side."""
        start = self.at
        if cue := self.take(*SIGNS):
            sign, right = SIGNS[cue], "0"
        elif self.take(Cue.IDENTITY):
            sign, right = "=", "I"
        elif cue := self.take(*COMPARISONS):
            sign, right = COMPARISONS[cue], self.expression(Cue.OF, Cue.THAT, form=form)
        elif verb and self.at < len(self.sentence) and self.sentence[self.at].form is Form.CONTINUATION:
            if not self.subjects or self.denied or self.sentence[self.at].relations > 1:
                return ""
            self.at += 1
            return self.sentence[self.at - 1].text
        elif verb and not verb.means(Cue.AND, Cue.LET, Cue.HAS):
            sign, right = "=", self.expression(form=form)
            self.force = self.force if verb.means(Cue.EQUAL) else Force.GUESS
            right = "" if self.sees(Cue.IS, Cue.HAS) and not self.sees(Cue.AND) else right
        else:
            return ""
        if not right:
            self.at = start
        return right and f"{_OPPOSITES[sign] if self.denied else sign} {right}"

    def is_called(self, *cues: Cue) -> bool:
        """Whether a verb and one of some properties come after this item, as in `λ = 0 is an eigenvalue`."""
        ahead = replace(self, at=self.at + 1)
        return ahead.verb() is not None and ahead.sees(*cues)

    def may_be_subject(self) -> bool:
        """Whether the next item can be a subject. In `the product of λ and v is zero`, `v` is none."""
        at = self.at - 1
        while at >= 0 and self.sentence[at].means(*BEFORE_A_NAME) and self.sentence[at].cues <= _ONLY_BEFORE_A_NAME:
            at -= 1
        if at < 0 or (self.sentence[self.at].starts_line and not self.sentence[at].means(Cue.OF)):
            return True
        before = self.sentence[at]
        if before.means(Cue.FOR_ALL, Cue.FOR_SOME):
            return False
        if before.means(Cue.OF) and any(item.means(Cue.IFF, Cue.MEANS) for item in self.sentence[max(at - 2, 0) : at]):
            return True  # `equivalent in turn to`
        if before.means(Cue.AND) and at > 0 and self.sentence[at - 1].form is Form.EXPRESSION:
            self.force = Force.GUESS
        is_governed = any(item.means(Cue.OF) for item in self.sentence[max(at - 3, 0) : at + 1])
        is_noun = at > 0 and self.sentence[at - 1].means(Cue.FILLER) and not is_governed  # `the residual x − p`
        if (
            before.form is Form.WORDS
            and (before.means(Cue.OF, *PROPERTIES) or before.cues <= {Cue.PLAIN})
            and not is_noun
        ):
            self.force = Force.GUESS
        return not before.means(Cue.OF) or before.means(Cue.BY, Cue.WITH, Cue.FOR)

    def follows_a_chain(self) -> bool:
        """Whether a verb's subject is a chain, or is in words, as in `the right side is positive`."""
        before = self.sentence[self.at - 1]
        if not self.at or not self.sees(Cue.IS, Cue.VANISHES) or before.form is Form.MARK:
            return False
        ahead = replace(self)
        ahead.verb()
        is_sign = ahead.sees(
            Cue.VANISHES, Cue.NONNEGATIVE, Cue.AT_LEAST, Cue.POSITIVE, Cue.NEGATIVE, Cue.ZERO, Cue.EQUAL, Cue.IDENTITY
        )
        if before.means(Cue.SIDE):
            return True
        return (before.relations > 0 and not self.sees(Cue.AND, Cue.LET)) or (is_sign and before.form is Form.WORDS)
