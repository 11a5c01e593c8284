"""Make a line of each formula, by the mood that holds for it."""

import re
from dataclasses import replace
from itertools import takewhile

from grader.maths.prose.cues import PROPERTIES, Cue
from grader.maths.prose.draft import linked
from grader.maths.prose.lines import NOWHERE, Force, Link, ScriptLine, Span
from grader.maths.prose.roles import citations
from grader.maths.prose.roles.cursor import CLAIM, NAMES_A_LETTER, REASONING, SUPPOSING, Cursor, Joint
from grader.maths.prose.sentences import Form, Item
from grader.maths.reading.spellings import stated_labels

_MOST_SUBJECTS = 3  # that are tried for `this equals`, besides the goal's sides
_BOTH_EQUAL = re.compile(r"([\w\\]+) ?= ?([\w\\]+) ?= ?([0-9])")  # `a = b = 0`
_CONDITIONS = (PROPERTIES - {Cue.NONNEGATIVE, Cue.EQUAL, Cue.VANISHES}) | {Cue.IF, Cue.EXISTS}
_REACH_OF_A_DENIAL = 7  # items
_MOST_READINGS = 4
_RELATION_FIRST = re.compile(r"\s*(?:[=≠≤≥<>!]+|\\[a-z]+)")


def read_expression(cursor: Cursor, item: Item) -> None:
    """Read a formula without a relation. Mostly it is only mentioned."""
    before, following = cursor.near(-1, Cue.FILLER), cursor.peek(1)
    is_alone = item.starts_line and not before and (not following or following.text == "." or following.starts_line)
    is_last = not following or following.form is Form.MARK or following.means(*REASONING, Cue.AND, Cue.DONE)
    if _is_divisor(cursor):
        line = replace(cursor.draft.line("line", item), formula=f"({item.text}) ≠ 0", force=Force.REASON, in_words=True)
        line.is_reason, line.retry_after = True, cursor.claim
        cursor.add_before_claim(line)
    elif is_alone and cursor.mood is CLAIM and len(item.text) > 1:
        cursor.add(cursor.draft.line("line", item))
    elif before and is_last and cursor.mood is CLAIM and before.means(CLAIM, Cue.EQUALS, Cue.IS, Cue.THAT_IS):
        read_continuation(cursor, replace(item, text=f"= {item.text}", force=Force.GUESS, relations=1, in_words=True))
    else:
        cursor.draft.mentions.append(item)


def _is_divisor(cursor: Cursor) -> bool:
    """Whether this is the `λ` of `dividing both sides by λ`, and not of `we can't divide by λ`."""
    before = cursor.near(-1, Cue.FILLER, Cue.NOUN, Cue.POSITIVE, Cue.NONZERO)
    clause = list(takewhile(lambda item: item.form is not Form.MARK, reversed(cursor.items[: cursor.at])))
    if not before or not before.means(Cue.DIVISOR) or not any(item.means(Cue.DIVIDE) for item in clause):
        return False
    since = list(takewhile(lambda item: not item.means(Cue.DIVIDE), clause))
    is_first = sum(item.means(Cue.DIVISOR) for item in since) == 1
    is_hedged = any(item.means(Cue.NOT, Cue.REGARDLESS, Cue.IF, Cue.AIM) for item in cursor.items)
    return is_first and not is_hedged and not any(item.means(Cue.AND, Cue.THEREFORE) for item in since)


def _has_subject_in_words(cursor: Cursor) -> bool:
    """Whether words stand before a relation, as in `the norm is ≥ 0`. A linking word at the start of a line is none."""
    before = cursor.peek(-1)
    if cursor.items[cursor.at].starts_line or not before or before.form is not Form.WORDS:
        return False
    start = next((at for at in reversed(range(cursor.at)) if cursor.items[at].starts_line), None)
    linking = (CLAIM, Cue.THEN, Cue.AND, Cue.RECALL, Cue.LET, Cue.THAT, Cue.FILLER)
    return start is None or not all(item.means(*linking) for item in cursor.items[start : cursor.at])


def read_continuation(cursor: Cursor, item: Item) -> None:
    """Read a formula that starts with a relation. After words, it is a guess what it goes on from."""
    is_guess, last = item.force is Force.GUESS or _has_subject_in_words(cursor), cursor.draft.last
    if not is_guess and last and last.in_words and last.keyword == "line" and not last.continues:
        last.is_reason = True  # `= w·(A v)   A is symmetric`, between two lines of a chain
    head = cursor.draft.mentions[-1] if cursor.draft.mentions else None
    if not is_guess and head and head.starts_line and not head.is_binder and (not last or last.span.end < head.start):
        last = cursor.add(cursor.draft.line("line", cursor.draft.mentions.pop()))
    if not is_guess and cursor.statement and cursor.statement.is_reason and cursor.mood in REASONING:
        cursor.draft.extend(cursor.statement, "", item)
        return
    if not is_guess and last and last.keyword == "aim":
        last.keyword, last.force = "line", Force.REASON
    relation = _RELATION_FIRST.match(item.text)
    cut = relation.end() if relation else 0
    rest = replace(item, text=item.text[cut:].lstrip(), relations=item.relations - 1, force=Force.CLAIM)
    if is_guess and cursor.mood is not CLAIM and not item.in_words:
        if rest.relations:
            read_statement(cursor, replace(rest, form=Form.STATEMENT))
        else:  # `since squares are ≥ 0`
            cursor.add_before_claim(replace(cursor.draft.line("line", item), is_reason=True, force=Force.GUESS))
        return
    line = _claim(cursor, item, Force.GUESS if is_guess else Force.CLAIM)
    line.link = Link.RELATION
    _add_labels(cursor, item)
    if is_guess:
        subjects = [mention.text for mention in cursor.draft.mentions[:-3:-1] if len(mention.text) > 1]
        subjects += reversed(cursor.draft.left_sides[-2:]) if item.text.startswith("=") else ()
        for subject in (*subjects[:_MOST_SUBJECTS], "LHS", *(() if item.has_pronoun else ("RHS",))):
            line.others.append(replace(line, formula=f"{subject} {item.text}", link=Link.NONE, others=[]))
        if rest.relations:
            line.others.append(replace(line, formula=rest.text, link=Link.NONE, force=Force.CLAIM, others=[]))


def read_statement(cursor: Cursor, item: Item) -> None:
    """Read a formula that says something."""
    following = cursor.near(1, Cue.FILLER, Cue.IS)
    _list_equivalent(cursor, item)
    is_linked = cursor.joint is not None or bool(following and following.means(Cue.IFF, Cue.IMPLIES, Cue.MEANS))
    mood = _mood_of(cursor, item)
    if item.every and item.relations <= 1 and (is_linked or mood in SUPPOSING):
        item = replace(item, text=f"{item.text} ∀{item.every}")
    if not _joins_last(cursor, item, mood):
        _new_statement(cursor, item, mood)
    cursor.mood, cursor.is_used = mood, True
    cursor.draft.left_sides += [item.left] if item.left else []
    _add_labels(cursor, item)


def _claim(cursor: Cursor, item: Item, force: Force) -> ScriptLine:
    line = cursor.claim = cursor.statement = cursor.add(cursor.draft.line("line", item))
    line.force = min(line.force, force, Force.GUESS if cursor.is_vague else Force.CLAIM)
    line.has_conditions = _has_conditions(cursor, item)
    if cursor.citation:
        citations.cite(cursor, line, cursor.citation)
    return line


def _has_conditions(cursor: Cursor, item: Item) -> bool:
    is_described = any(letter in item.text for letter in cursor.draft.described if letter not in cursor.draft.letters)
    has_claims = any(each.form is Form.STATEMENT and each.in_words for each in cursor.items)
    is_equivalence = any(each.means(Cue.IFF) for each in cursor.items)  # whose sides are no conditions
    has_words = any(each.means(*_CONDITIONS) for each in cursor.items) or (has_claims and not is_equivalence)
    return (is_described or has_words) and not item.is_law


def _list_equivalent(cursor: Cursor, item: Item) -> None:
    """Join the lines under `the following are equivalent:`, up to the first that starts with a word."""
    before = cursor.peek(-1)
    if cursor.draft.equivalents is None or cursor.mood in REASONING:
        return
    if cursor.joint or (before and before.form is Form.WORDS and not item.starts_line) or cursor.mood is not CLAIM:
        cursor.draft.equivalents = None
        return
    if cursor.draft.equivalents:
        cursor.joint = Joint.implicit_iff(item)
    cursor.draft.equivalents += 1


def _add_labels(cursor: Cursor, item: Item) -> None:
    """Add what is stated under a brace, as in `\\underbrace{U^T U}_{=I}`, as a reason."""
    for label in stated_labels(item.text) if cursor.statement is cursor.claim else ():
        line = replace(cursor.draft.line("line", item), formula=label.text, span=NOWHERE, force=Force.REASON)
        line.is_reason, line.retry_after = True, cursor.claim
        cursor.add_before_claim(line)


def _mood_of(cursor: Cursor, item: Item) -> Cue:
    """The mood that holds for a statement, given how far it stands from its cue."""
    before = cursor.near(-1, Cue.FILLER, Cue.NOUN, Cue.THAT, Cue.IT, Cue.RESULT, Cue.INNER_PRODUCT)
    is_joined = before is not None and (before.text in (",", "(") or before.means(Cue.AND, Cue.THAT_IS, Cue.WITH))
    is_direct = (is_joined and (cursor.is_used or bool(before and before.means(Cue.WITH)))) or (
        cursor.cue_at >= 0 and before is cursor.items[cursor.cue_at]
    )
    if cursor.items[-1].text == "?":
        return Cue.AIM
    previous, following = cursor.peek(-1), cursor.peek(1)
    is_in_chain = any(each and each.form is Form.CONTINUATION for each in (previous, following))
    is_second_column = previous is not None and previous.relations > 0 and not item.starts_line and is_in_chain
    if (cursor.outside or is_second_column) and cursor.mood is CLAIM:
        return Cue.SINCE
    if (
        cursor.mood in (Cue.REGARDLESS, Cue.NOT)
        and not cursor.is_used
        and cursor.at - cursor.cue_at > _REACH_OF_A_DENIAL
    ):
        return CLAIM
    if cursor.is_used and cursor.mood in SUPPOSING and before and before.means(Cue.THAT_IS):
        return CLAIM
    if cursor.is_used and not (is_joined or cursor.outside or (cursor.joint and cursor.joint.is_adjacent)):
        is_after_claim = (
            cursor.claim and cursor.cue_at >= 0 and cursor.claim.span.end <= cursor.items[cursor.cue_at].start
        )
        return Cue.SINCE if is_after_claim and cursor.mood in REASONING and not item.starts_line else CLAIM
    if cursor.mood in (Cue.ASSUME, Cue.IF) and not is_direct and item.relations > 2:
        return CLAIM
    if cursor.mood in (Cue.SET, Cue.FOR) and item.force is Force.GUESS:
        return Cue.SINCE
    if cursor.mood in (Cue.LET, Cue.SET, Cue.FOR) and (not is_direct or item.relations > 2):
        return CLAIM
    if cursor.mood is Cue.BY and not cursor.claim:
        is_last = not any(later.is_formula and later.relations for later in cursor.items[cursor.at + 1 :])
        return CLAIM if is_last and not cursor.outside else Cue.BY
    return cursor.mood


def _joins_last(cursor: Cursor, item: Item, mood: Cue) -> bool:
    """Add a statement to the line before it, if `and` or an arrow makes one statement of the two."""
    last, joint, before, following = cursor.statement, cursor.joint, cursor.peek(-1), cursor.peek(1)
    if not last:
        return False
    if joint and joint.is_adjacent:
        is_whole = last.keyword in ("aim", "have", "denied") or last.is_reason or mood is Cue.RECALL
        is_supposed = last.keyword in ("assume", "case")
        if is_whole or (joint.item.means(Cue.IFF) if is_supposed else not (joint.item.starts_line or item.starts_line)):
            if is_supposed and not last.is_firm and not last.is_conditional:  # `start from P, which is equivalent to Q`
                last.keyword = "line"
            lefts = [last.formula, *(other.formula for other in last.others)]
            formulas = [f"{left} {right}" for left in lefts for right in _right_sides(item, joint)]
            last.others = [replace(last, formula=formula, others=[]) for formula in formulas[1:_MOST_READINGS]]
            cursor.draft.extend(last, joint.arrow, item)
            last.is_supposed, cursor.joint = False, None
            if last.keyword == "aim" and last.formula.count("=>") > 1:
                last.keyword, last.force = "line", Force.REASON
            return True
    if joint or not before or not before.means(Cue.AND) or item.relations > 1 or cursor.peek(-2) is None:
        return False
    earlier, next_line = cursor.items[cursor.at - 2], following is not None and following.starts_line
    has_arrow = "=>" in last.formula
    is_premise = (
        following is not None and following.means(Cue.IFF, Cue.IMPLIES) and (following.text == "→" or next_line)
    )
    is_next_to = earlier.form is Form.STATEMENT and earlier.relations <= 1 and last.keyword in ("line", "have")
    if is_next_to and ((has_arrow != is_premise) or last.keyword == "have" or (has_arrow and next_line)):
        cursor.draft.extend(last, "and", item)
        return True
    return False


def _new_statement(cursor: Cursor, item: Item, mood: Cue) -> None:
    names_a_letter = bool(NAMES_A_LETTER.match(item.text)) and not item.in_words
    if cursor.joint and mood not in REASONING and mood not in (Cue.EXISTS, Cue.NOT, Cue.REGARDLESS):
        _linked(cursor, item, cursor.joint)
    elif (mood in (Cue.SET, Cue.WITH) and names_a_letter) or (mood is Cue.FOR and names_a_letter and cursor.cue_at > 0):
        cursor.statement = replace(cursor.draft.line("instance", item), is_reason=True, force=Force.GUESS)
        cursor.add_before_claim(cursor.statement)
    elif mood in REASONING or (item.is_law and mood in (CLAIM, Cue.RECALL)) or (mood is Cue.FOR and cursor.claim):
        line = cursor.statement = cursor.draft.line("line", item)
        line.is_reason, line.retry_after, line.has_conditions = True, cursor.claim, _has_conditions(cursor, item)
        line.force = min(line.force, Force.GUESS if mood is Cue.FOR or cursor.is_vague else Force.REASON)
        cursor.add_before_claim(line)
    elif mood in SUPPOSING:
        line = cursor.statement = cursor.add(
            cursor.draft.line("case" if mood is Cue.CASE else "assume", item, cursor.name)
        )
        line.is_conditional, cursor.name = mood in (Cue.IF, Cue.FOR), ""
        line.is_firm = mood in (Cue.ASSUME, Cue.CASE)
    elif (mood is Cue.AIM and item.relations < 2) or mood is Cue.NOT:
        cursor.statement = cursor.add(cursor.draft.line("aim" if mood is Cue.AIM else "denied", item))
    elif mood is Cue.REGARDLESS:
        cursor.draft.mentions.append(item)
    else:
        force = Force.CLAIM if mood is CLAIM else Force.GUESS if mood is Cue.EXISTS else Force.REASON
        line, cursor.joint = _claim(cursor, item, force), None
        if item.after_dash:
            line.others = [replace(line, formula=f"-{line.formula}")]
        elif item.equivalents and (following := cursor.peek(1)) and following.means(Cue.IFF):
            line.others = [replace(line, formula=item.equivalents)]
        elif both := _BOTH_EQUAL.fullmatch(item.text):
            line.others = [replace(line, formula=f"{both[1]} = {both[3]} and {both[2]} = {both[3]}")]


def _linked(cursor: Cursor, item: Item, joint: Joint) -> None:
    line = _claim(cursor, item, joint.force)
    cursor.claim = cursor.statement = cursor.draft.lines[-1] = linked(line, joint.arrow)
    cursor.claim.force, cursor.joint = joint.force, None
    if cursor.peek(-1) is joint.item:  # the arrow is typeset with its formula
        cursor.claim.span = Span(joint.item.start, item.end)
    cursor.claim.others = [replace(cursor.claim, formula=right) for right in _right_sides(item, joint)[1:]]


def _right_sides(item: Item, joint: Joint) -> list[str]:
    """The readings of a statement after its arrow, the plainest first."""
    arrows = (joint.arrow, "=>") if joint.item.means(Cue.MEANS) else (joint.arrow,)
    return [f"{arrow} {text}" for arrow in arrows for text in (item.text, item.equivalents) if text]
