"""Note which lines have words near them that argue something, and that no formula was made of."""

from itertools import takewhile

from grader.maths.prose.cues import PROPERTIES, Cue
from grader.maths.prose.roles.cursor import Cursor
from grader.maths.prose.sentences import Form, Item, Sentence

_SAYS_SOMETHING = PROPERTIES - {Cue.EIGENVALUE}  # `the eigenvalue equation` only names a given


def note_remarks(cursor: Cursor) -> None:
    """Mark the lines of a sentence that has been read."""
    draft, items = cursor.draft, cursor.items
    draft.has_prose |= any(item.in_words or item.means(Cue.IS, *_SAYS_SOMETHING) for item in _without_margin(items))
    is_near = draft.ends_in_remark or any(map(_is_remark, items))
    for line in draft.lines[cursor.first :]:
        if line.sentence == draft.sentence:
            line.is_after_prose, line.has_unread_reason = draft.has_prose, is_near
            rest = (item for item in items if item.start >= line.span.end)
            line.is_explained = any(item.means(Cue.SINCE, Cue.OTHERWISE, Cue.INDEED) for item in rest)
    ending = takewhile(lambda item: item.form is not Form.STATEMENT, reversed(items))
    draft.ends_in_remark = any(map(_is_remark, ending))


def _is_remark(item: Item) -> bool:
    """Whether words give a property to something that has no formula, as in `its entries are positive`."""
    is_inequality = item.form is Form.CONTINUATION and item.in_words and not item.text.startswith("=")
    return is_inequality or item.means(*_SAYS_SOMETHING)


def _without_margin(items: Sentence) -> Sentence:
    """A sentence without the words after a step that starts its line, which only name the step's rule."""
    if not items[0].starts_line:
        return items
    return list(takewhile(lambda item: item.in_words or item.form not in (Form.STATEMENT, Form.CONTINUATION), items))
