"""Decide what to write in Moodle's *Feedback comments*.

Moodle exports a comment as plain text, and imports the cell as HTML in place of the comment. So a comment that the
teacher wrote can't go back without losing its links, paragraphs and pictures, and is never written.
"""

import html

from grader.marks import overrides_of
from grader.output.late_notice import LATE_NOTICE
from grader.record import Record


def remarks_of(record: Record) -> list[str]:
    """List the comments of a record's overrides, and why it was penalised as late."""
    remarks = [each.comment for each in overrides_of(record).values()]
    if record.lateness and record.lateness.penalty:
        remarks.append(record.lateness.message)
    return list(dict.fromkeys(filter(None, remarks)))


def is_up_to_date(exported: str, remarks: list[str]) -> bool:
    """Tell whether a comment has each of the remarks, and tells of no penalty that has since been lifted or changed."""
    has_all = all(_unspaced(remark) in _unspaced(exported) for remark in remarks)
    return has_all and set(LATE_NOTICE.findall(exported)) <= set(remarks)


def is_ours(exported: str, remarks: list[str]) -> bool:
    """Tell whether a comment holds nothing but these remarks and earlier penalties."""
    rest = _unspaced(LATE_NOTICE.sub("", exported))
    for remark in sorted(remarks, key=len, reverse=True):
        rest = rest.replace(_unspaced(remark), "")
    return not rest


def as_html(remarks: list[str]) -> str:
    """Write a paragraph for each remark."""
    return "".join(f"<p>{html.escape(remark, quote=False)}</p>" for remark in remarks)


def _unspaced(text: str) -> str:
    """Remove all spacing, since the export puts spaces, or nothing, where lines ended."""
    return "".join(text.split())
