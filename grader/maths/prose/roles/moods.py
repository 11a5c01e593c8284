"""Read the words and the punctuation that say what the next statement is there for."""

import re
from itertools import takewhile

from grader.maths.prose.cues import PROPERTIES, Cue
from grader.maths.prose.lines import Force
from grader.maths.prose.roles import citations
from grader.maths.prose.roles.cursor import CLAIM, NAMES_A_LETTER, REASONING, SUPPOSING, Cursor, Joint
from grader.maths.prose.sentences import Form, Item

_MOODS = (
    *(Cue.SINCE, Cue.RECALL, Cue.AIM, Cue.ASSUME, Cue.LET, Cue.SET, Cue.IF, Cue.CASE, Cue.EXISTS),
    *(Cue.WHERE, Cue.REGARDLESS, Cue.NOT),
)
_NAMED = re.compile(r"[ \t:]+([^\W\d]\w*)[ \t]*:(?!=)")
_SHORT_VALUE = 24  # characters, as in `with v = v1, λ = λ1`
_OUTLAST_WITH = (Cue.ASSUME, Cue.LET, Cue.IF, Cue.AIM, Cue.EXISTS, Cue.CASE)  # moods that `with` doesn't end


def read_line_break(cursor: Cursor, item: Item) -> None:
    """End a reason at the end of its line, unless its last word asks for more."""
    before = cursor.peek(-1)
    asks_for_more = before and (cursor.cue_at == cursor.at - 1 or before.means(Cue.AND, Cue.THAT, Cue.OF, Cue.FILLER))
    if (
        cursor.mood in (*REASONING, Cue.NOT)
        and (item.is_formula or cursor.claim)
        and not asks_for_more
        and not cursor.outside
    ):
        is_wrapped = cursor.mood is Cue.SINCE and not cursor.claim and item.form is Form.CONTINUATION
        if not is_wrapped:
            cursor.set_mood(CLAIM)


def read_mark(cursor: Cursor, item: Item) -> None:
    """Read a punctuation mark. Most end the mood."""
    following = cursor.near(1, Cue.FILLER)
    if item.text == "," and following and following.means(Cue.AND):
        cursor.joint = None  # its right side was in words
    if item.text == "(":
        cursor.outside.append((cursor.mood, cursor.is_used))
        if not cursor.awaits(Cue.CASE, Cue.ASSUME):
            cursor.mood, cursor.is_used, cursor.cue_at = Cue.SINCE, False, cursor.at
            citations.note_citation(cursor)
    elif item.text == ")":
        was_supposed = cursor.mood in SUPPOSING and cursor.is_used
        cursor.mood, cursor.is_used = cursor.outside.pop() if cursor.outside else (cursor.mood, cursor.is_used)
        cursor.is_used |= was_supposed
    elif (item.text == ":" and (cursor.awaits(Cue.AIM, Cue.CASE, Cue.RECALL, Cue.ASSUME) or cursor.outside)) or (
        item.text == "," and _outlasts_comma(cursor, following)
    ):
        pass
    elif item.text not in ".?!":
        cursor.suspended = cursor.mood if cursor.awaits(Cue.AIM) else cursor.suspended
        cursor.set_mood(CLAIM)
        cursor.claim = None if item.text == ";" and not (following and following.means(*REASONING)) else cursor.claim


def _outlasts_comma(cursor: Cursor, following: Item | None) -> bool:
    if not cursor.is_used and cursor.mood in (Cue.ASSUME, Cue.CASE, Cue.RECALL):
        return not cursor.count or bool(following and not following.is_formula)
    if cursor.mood in (Cue.NOT, Cue.REGARDLESS):
        return False
    if not following or following.means(Cue.AND, Cue.THAT_IS, Cue.WITH) or cursor.outside:
        return True
    if (
        cursor.statement
        and cursor.statement.keyword == "instance"
        and cursor.statement.span.end == cursor.items[cursor.at - 1].end
    ):
        return bool(
            following.relations == 1 and NAMES_A_LETTER.match(following.text) and len(following.text) < _SHORT_VALUE
        )
    if cursor.mood in REASONING:
        return cursor.claim is not None and not following.starts_line
    after = cursor.peek(2)
    is_listed = following.form is Form.STATEMENT and after is not None and after.text != "."
    rest = cursor.items[cursor.at + 2 : cursor.at + 6]
    return cursor.mood in (*SUPPOSING, Cue.AIM) and is_listed and any(item.means(Cue.AND, Cue.THEN) for item in rest)


def read_therefore(cursor: Cursor, item: Item) -> None:
    """Read a word that leads to a claim."""
    if cursor.mood is Cue.NOT and cursor.at - cursor.cue_at <= 2 and not item.means(Cue.SO, Cue.BUT):
        return  # `it does not follow that`
    if cursor.awaits(Cue.ASSUME, Cue.AIM) and (before := cursor.near(-1, Cue.FILLER)) and before.means(Cue.THAT):
        return  # `suppose that we have`
    is_next = cursor.cue_at == cursor.at - 1 and not item.means(Cue.SO, Cue.BUT, Cue.THEN)
    if cursor.awaits(Cue.IF, Cue.ASSUME) and is_next:
        return  # `if we had`
    if cursor.joint and cursor.peek(-1) is cursor.joint.item:
        return  # `is equivalent, then, to`
    cursor.set_mood(Cue.SINCE if cursor.outside else CLAIM)
    cursor.suspended = None
    if not cursor.outside:
        cursor.claim, cursor.joint = None, cursor.joint if cursor.joint and cursor.joint.item.text == "→" else None
    if item.text == "then" and (item.starts_line or not cursor.at) and cursor.draft.lemmas:
        following = cursor.peek(1)
        cursor.add(cursor.draft.line("then", item, "" if not following or following.starts_line else "then"))


def read_cue(cursor: Cursor, item: Item) -> None:
    """Read any other word, which may set the mood."""
    following = cursor.near(1, Cue.FILLER)
    before, last = cursor.near(-1, Cue.FILLER, marks=True), cursor.draft.last
    if item.means(Cue.IF) and before and before.means(Cue.THAT_IS, Cue.OR) and last and "<=>" in last.formula:
        cursor.joint = Joint.implicit_iff(item)  # `that is, when`
    elif item.means(Cue.CASE) and item.means(Cue.HOLDS) and not (following and following.form is Form.STATEMENT):
        pass  # `that is the case`
    elif item.means(Cue.ASSUME) and item.text.endswith(":") and _is_used_as_reason(cursor, item):
        cursor.set_mood(CLAIM)  # `using the first hypothesis:`
    elif _opens_a_case(cursor, item):
        cursor.set_mood(Cue.IF)
    elif item.means(Cue.THAT) and cursor.suspended:
        cursor.mood, cursor.is_used, cursor.suspended = cursor.suspended, False, None
    elif item.means(Cue.NOT) and cursor.awaits(Cue.ASSUME, Cue.IF):
        cursor.is_opposite = True
    elif item.means(Cue.BY, Cue.FOR, Cue.WITH):
        if cursor.awaits(Cue.ASSUME, Cue.AIM, Cue.IF, Cue.CASE) or (
            item.means(Cue.WITH) and cursor.mood in _OUTLAST_WITH
        ):
            return
        is_direct = following is not None and following.is_formula
        if item.means(Cue.BY) and not (item.means(Cue.FOR) and is_direct):
            cursor.set_mood(Cue.BY)
            citations.note_citation(cursor)
        elif is_direct and following and (following.form is Form.STATEMENT or cursor.draft.counters):
            cursor.set_mood(Cue.FOR if item.means(Cue.FOR) else Cue.WITH)
    elif mood := next((cue for cue in _MOODS if item.means(cue)), None):
        is_within = cursor.awaits(Cue.CASE, Cue.ASSUME) or (cursor.awaits(Cue.IF) and mood is Cue.EXISTS)
        if not (is_within and mood in (Cue.IF, Cue.WHERE, Cue.EXISTS, Cue.LET)):
            cursor.set_mood(mood)
        if mood in (Cue.ASSUME, Cue.CASE) and (named := _NAMED.match(cursor.draft.typed, item.end)):
            cursor.name = named[1]
        if mood is Cue.SINCE:
            citations.note_citation(cursor)
    elif item.means(Cue.AND, *PROPERTIES) and cursor.awaits(Cue.NOT, Cue.REGARDLESS):
        cursor.set_mood(CLAIM)
    elif item.means(Cue.AND) and not cursor.outside and cursor.mood not in REASONING:
        cursor.claim = None


def _is_used_as_reason(cursor: Cursor, item: Item) -> bool:
    clause = takewhile(lambda each: each.form is Form.WORDS, reversed(cursor.items[: cursor.at]))
    return not item.starts_line and any(each.means(Cue.BY) for each in clause)


def _opens_a_case(cursor: Cursor, item: Item) -> bool:
    """Whether this word supposes the statement after it, as in `either P, and then …, or Q`."""
    following = cursor.peek(1)
    if not following or following.form is not Form.STATEMENT or " or " in following.text:
        return False
    if item.means(Cue.IS) and cursor.at == 0:  # `Were x = 0, …`
        return not item.means(Cue.AND, Cue.LET, CLAIM)
    has_first = any(line.is_conditional for line in cursor.draft.lines[cursor.first :])
    return item.means(Cue.EITHER) or (item.means(Cue.OR) and has_first)


def read_joint(cursor: Cursor, item: Item) -> None:
    """Read an `iff`, an `implies` or an arrow."""
    before = cursor.near(-1, Cue.FILLER, Cue.IS)
    if before and (before.text == "," or before.means(Cue.HOLDS)):
        before = cursor.peek(-2)
    is_adjacent = bool(before and before.form in (Form.STATEMENT, Form.CONTINUATION) and cursor.statement)
    if is_adjacent and cursor.statement:
        cursor.statement.is_supposed = True
    if cursor.mood is Cue.NOT:
        return
    rest = cursor.items[cursor.at + 1 :]
    colon = next((at for at, later in enumerate(rest) if later.text == ":" or later.is_formula), None)
    is_list = colon is not None and rest[colon].text == ":" and not (before and before.means(Cue.IT))
    has_formula = any(each.is_formula for each in cursor.items)
    if not has_formula and item.means(Cue.IFF) and any(each.means(Cue.EVERY) for each in cursor.items):
        cursor.add(cursor.draft.line("reversible", item))  # `each line is equivalent to the next`
        is_list = True
    if is_list and item.means(Cue.IFF) and not is_adjacent and not cursor.statement:
        cursor.draft.equivalents = 0
        return
    if item.starts_line and item.text == "→" and cursor.mood is not Cue.AIM:
        cursor.set_mood(CLAIM)
    if is_adjacent or item.means(Cue.IFF) or item.text == "→":
        has_subject = (
            before is not None
            and before.form in (Form.WORDS, Form.EXPRESSION)
            and not before.means(Cue.IT, CLAIM, Cue.AND, Cue.THAT_IS, Cue.OR)
        )
        is_vague = has_subject and not item.starts_line and item.text != "→"
        cursor.joint = Joint(item, Force.GUESS if is_vague else Force.CLAIM, is_adjacent)
    if not is_adjacent:
        cursor.set_mood(CLAIM)
