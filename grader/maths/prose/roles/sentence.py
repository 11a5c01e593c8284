"""Take the items of a sentence in turn, and hand each to the function for its kind."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import takewhile

from grader.maths import limits
from grader.maths.prose.counting import count_in
from grader.maths.prose.cues import Cue
from grader.maths.prose.draft import Draft
from grader.maths.prose.lines import NOWHERE, Force, Span
from grader.maths.prose.roles import citations, formulas, moods, parts, remarks
from grader.maths.prose.roles.cursor import CLAIM, REASONING, Cursor
from grader.maths.prose.sentences import Form, Item, Sentence

_LEMMA = re.compile(
    r"(?:have|lemma|claim)[ \t]+(?!that\b)([^\W\d]\w*)[ \t]*(?::|\.?[ \t]*$)", re.IGNORECASE | re.MULTILINE
)
_PLACEHOLDER = re.compile(r"(?:[|‖⟨<,]|langle)\s*(?:[·.⋅]|\\cdot)\s*(?:[|‖⟩>,]|\\[|r])")  # `‖·‖ ≥ 0`
_UNDER_WAY = ("line", "forward", "backward", "assume", "case")
_SHORT_REASON = 6  # phrases, as in `by the eigenvalue equation`
_SHORT_HEADING = 3  # items, as in `Case 1.`


def read_roles(sentences: Iterable[Sentence], draft: Draft) -> None:
    """Add the lines of a proof's sentences to its draft."""
    mood = CLAIM
    for sentence in sentences:
        if len(draft.lines) > limits.PROOF_LINES:
            return
        draft.sentence += 1
        cursor = Cursor(draft, sentence, mood, first=len(draft.lines))
        while cursor.at < len(sentence):
            _item(cursor, sentence[cursor.at])
            cursor.at += 1
        _end(cursor)
        mood = cursor.mood


def _item(cursor: Cursor, item: Item) -> None:
    if item.starts_line:
        moods.read_line_break(cursor, item)
    if item.starts_line and (lemma := _LEMMA.match(cursor.draft.typed, item.start)):
        parts.read_lemma(cursor, item, lemma)
    elif item.is_formula:
        _formula(cursor, item)
    elif item.form is Form.MARK:
        moods.read_mark(cursor, item)
    elif item.form is Form.WORDS:
        _words(cursor, item)
    else:
        cursor.draft.labels.append(Span(item.start, item.end))


def _words(cursor: Cursor, item: Item) -> None:
    if cursor.mood is Cue.BY and cursor.draft.source(item) in (*cursor.draft.lemmas, *cursor.draft.names):
        return
    if item.means(Cue.HEADING) and not parts.is_heading(cursor, item):
        return
    if item.means(Cue.IF, Cue.IMPLIES) and item.text != "→" and _stands_alone(cursor):  # `Only if.`
        parts.read_heading(cursor, item, Cue.BACKWARD if item.means(Cue.IF) else Cue.FORWARD)
    elif item.means(Cue.IFF, Cue.IMPLIES, Cue.MEANS):
        moods.read_joint(cursor, item)
    elif item.means(Cue.CONTRADICTION, Cue.IS_FALSE, Cue.BY_CONTRADICTION, Cue.OTHERWISE, Cue.INDEED):
        parts.read_indirect(cursor, item)
    elif item.means(Cue.FIRST_CASE, Cue.SECOND_CASE):
        parts.read_case(cursor, item)
    elif item.means(Cue.INDUCTION, Cue.HYPOTHESIS):
        parts.read_induction(cursor, item)
    elif cue := next((cue for cue in parts.HEADINGS if item.means(cue)), None):
        parts.read_heading(cursor, item, cue)
    elif item.means(Cue.THEREFORE, Cue.THEN):
        moods.read_therefore(cursor, item)
    else:
        moods.read_cue(cursor, item)


def _stands_alone(cursor: Cursor) -> bool:
    following = cursor.peek(1)
    is_first = all(item.form is Form.MARK for item in cursor.items[: cursor.at]) or cursor.items[cursor.at].starts_line
    return is_first and following is not None and following.text in (".", ":", ")")


def _formula(cursor: Cursor, item: Item) -> None:
    if count := count_in(item.text, cursor.draft.counters):
        parts.read_count(cursor, item, count)
    elif (
        item.is_binder
        or _PLACEHOLDER.search(item.text)
        or (item.form is Form.STATEMENT and re.match(r"[ij]\s*=|1\s*\S+\s*[ij]\s", item.text))
    ):
        cursor.draft.mentions.append(item)
    elif item.form is Form.EXPRESSION:
        formulas.read_expression(cursor, item)
    elif item.form is Form.CONTINUATION:
        formulas.read_continuation(cursor, item)
    else:
        formulas.read_statement(cursor, item)


def _note_conclusion(cursor: Cursor) -> None:
    """Add a `qed` for words after the last formula, such as `now take square roots`, that may stand for the goal."""
    ending = list(
        takewhile(lambda item: not item.relations and item.form is not Form.STATEMENT, reversed(cursor.items))
    )
    words = [item for item in ending if item.form is Form.WORDS]
    is_reason = (
        len(ending) < len(cursor.items)
        and 0 < len(words) <= _SHORT_REASON
        and (words[-1].means(*REASONING) or ending[-1].text == "(")
    )
    is_sentence = bool(words) and len(ending) > 2 and not is_reason and not any(item.means(Cue.NOT) for item in words)
    leads_on = any(item.means(Cue.THEREFORE, Cue.GOAL) and not item.means(Cue.BUT) for item in words)
    last = cursor.draft.last
    if (is_sentence or leads_on) and last and last.keyword in _UNDER_WAY and cursor.items[-1].text != "?":
        cursor.add(replace(cursor.draft.line("qed", words[0]), force=Force.GUESS, span=NOWHERE))


def _end(cursor: Cursor) -> None:
    is_heading = cursor.awaits(Cue.CASE, Cue.AIM) and len(cursor.items) <= _SHORT_HEADING and cursor.cue_at == 0
    if not (is_heading and cursor.items[0].means(Cue.HEADING)):
        cursor.set_mood(CLAIM)
    own = cursor.draft.lines[cursor.first :]
    if cursor.citation and (last := cursor.draft.last):
        citations.cite(cursor, last, cursor.citation)
    if cursor.announced and own and own[-1] is not cursor.announced:
        cursor.announced.force, cursor.announced.retry_after = min(cursor.announced.force, Force.REASON), own[-1]
    conditions = [line for line in own if line.is_conditional]
    if conditions and own[-len(conditions) :] == conditions and cursor.claim in own and cursor.claim not in conditions:
        del cursor.draft.lines[-len(conditions) :]  # `X if Y`
        for condition in conditions:
            condition.ends_with_sentence = True
            cursor.add_before_claim(condition)
    _note_conclusion(cursor)
    remarks.note_remarks(cursor)
    if cursor.has_properties and any(item.means(Cue.LET, Cue.FOR_ALL, Cue.ASSUME, Cue.SET) for item in cursor.items):
        cursor.draft.described |= {item.text for item in cursor.items if item.form is Form.EXPRESSION}
