"""A place in a sentence, and what the words before it have set up."""

import re
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from grader.maths.prose.counting import Count
from grader.maths.prose.cues import KINDS, PROPERTIES, Cue
from grader.maths.prose.draft import Draft, opposite
from grader.maths.prose.lines import Force, ScriptLine, Span
from grader.maths.prose.sentences import Form, Item, Sentence

CLAIM = Cue.THEREFORE
SUPPOSING = (Cue.ASSUME, Cue.LET, Cue.SET, Cue.IF, Cue.CASE, Cue.FOR)
REASONING = (Cue.SINCE, Cue.BY, Cue.WHERE, Cue.WITH)
NAMES_A_LETTER = re.compile(
    r"\s*(?:\\[a-zA-Z]+[{ ]*)?(?:[^\W\d]|\\?[a-zA-Z]{3,})?\}?(?:_?\{?[0-9ij]+\}?|[₀-₉ᵢ])?\s*:?=(?!>)"
)
_LONGEST_ELLIPSIS = 4  # items


class Joint(NamedTuple):
    """An `iff`, an `implies` or an arrow that waits for its right side."""

    item: Item
    force: Force
    is_adjacent: bool  # its left side is the statement just before it

    @classmethod
    def implicit_iff(cls, item: Item) -> "Joint":
        """An `iff` that is not written, at the place of an item."""
        return cls(replace(item, cues=frozenset([Cue.IFF])), Force.CLAIM, is_adjacent=False)

    @property
    def arrow(self) -> str:
        """Its sign, as the parser reads it."""
        return "=>" if self.item.means(Cue.IMPLIES) else "<=>"


@dataclass
class Cursor:
    """The state of reading one sentence."""

    draft: Draft
    items: Sentence
    mood: Cue  # what the next statement is there for
    first: int  # where among the draft's lines those of this sentence start
    at: int = 0
    cue_at: int = -1  # the place of the cue that set the mood
    is_used: bool = False  # whether the mood has had its statement
    claim: ScriptLine | None = None  # the one that a reason would now come after
    statement: ScriptLine | None = None  # the line of the latest statement
    joint: Joint | None = None
    suspended: Cue | None = None  # an aim that a comma interrupted
    outside: list[tuple[Cue, bool]] = field(default_factory=list)  # `mood` and `is_used` round each open aside
    citation: Span | None = None  # that waits for its claim
    count: Count | None = None  # the latest value of an induction's counter
    name: str = ""  # for the next assumption
    announced: ScriptLine | None = None  # the claim that this sentence is the work for
    is_opposite: bool = False  # `suppose not`
    is_vague: bool = False  # there is a condition that has no formula

    @cached_property
    def has_properties(self) -> bool:
        """Whether the sentence has words such as `symmetric`."""
        return any(item.means(*PROPERTIES) or item.in_words for item in self.items)

    def peek(self, offset: int) -> Item | None:
        """The item so many places on, or back."""
        return self.items[self.at + offset] if 0 <= self.at + offset < len(self.items) else None

    def near(self, direction: int, *passing: Cue, marks: bool = False) -> Item | None:
        """The next item before or after this one, but for those that have no other meaning than the given ones."""
        offset = direction
        while (item := self.peek(offset)) and (
            item.form is Form.LABEL
            or (marks and item.text == ",")
            or (item.means(*passing) and item.cues - KINDS - {Cue.ANY, Cue.ITS} <= {*passing})
        ):
            offset += direction
        return item

    def set_mood(self, mood: Cue) -> None:
        """Say what the next statement is there for."""
        self._settle()
        self.mood, self.is_used, self.cue_at = mood, False, self.at

    def awaits(self, *moods: Cue) -> bool:
        """Whether one of these moods holds, and has had no statement yet."""
        return self.mood in moods and not self.is_used

    def add(self, line: ScriptLine) -> ScriptLine:
        """Add a line to the draft."""
        self.draft.lines.append(line)
        return line

    def add_before_claim(self, line: ScriptLine) -> None:
        """Add a line that the claim before it in the text needs."""
        if self.claim:
            self.draft.insert_before(self.claim, line)
        else:
            self.add(line)

    def _settle(self) -> None:
        """End a `suppose` that had no formula: `suppose not`, or `suppose it holds for k`."""
        if not self.awaits(Cue.ASSUME, Cue.IF) or self.cue_at < 0:
            return
        cue = self.items[self.cue_at]
        said = [item for item in self.items[self.cue_at + 1 : self.at] if item.form is not Form.MARK]
        is_short = len(said) <= _LONGEST_ELLIPSIS and (bool(said) or cue.means(Cue.HOLDS))
        is_elliptic = is_short and all(item.means(Cue.IT, Cue.IS, Cue.NOT, Cue.FILLER, Cue.HOLDS) for item in said)
        raised = self.draft.mentions[-1] if self.draft.mentions else None
        last = self.draft.last
        if (self.is_opposite and self.mood is Cue.ASSUME) or (is_elliptic and not self.draft.counters):  # `if it were`
            line = self.add(self.draft.line("assume", cue))
            if is_elliptic and raised and raised.relations and (not last or last.span.end < raised.start):
                line.formula, line.in_words = raised.text, True  # `we must rule out P. If that were so`
            elif last and last.formula and not last.continues and (last.keyword == "aim" or self.announced is last):
                line.formula, line.in_words = opposite(last), True
            elif last and last.keyword == "line" and not last.continues and self.mood is Cue.IF:
                line.formula, line.in_words, self.announced = opposite(last), True, last
        elif self.count or (self.draft.counters and self.mood is Cue.ASSUME and not self.has_properties):
            self.add(self.draft.line("step", cue, self.count.letter + self.count.offset if self.count else ""))
        elif self.mood is Cue.IF and self.has_properties:
            self.is_vague = True
            if self.claim:
                self.claim.force = Force.GUESS
        self.is_used = True
