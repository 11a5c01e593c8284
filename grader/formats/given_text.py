"""The prose that Eigengrade itself puts in a handout. It is kept here so that nobody takes it for a student's."""

import re
from collections.abc import Collection, Mapping

WORKBOOK_INTRODUCTION = """\
Run the next cell first. It installs the checks, which takes a minute the first time. On Colab it asks for the zip of
your workspace.

Write each answer in its `%%writefile` cell, below that first line, and run the cell to save it. Then run the
`check` cell. To try your functions here, run `%run FILE.py`. For a hint, run `%eigengrade hint EXERCISE`."""
WORKBOOK_PERSONAL = "Fill in your name and run these cells: `check` then prints your personal inputs."
WORKBOOK_HANDING_IN = """\
## Hand in

Run every answer cell that you changed, then this one. It writes `submission.zip`, which is what you hand in."""
_QUESTIONS = "## Questions in writing"
_PICTURE_TARGET = re.compile(r"(?<=\]\()(?:data:image/|[\w./-]{1,200}\.(?i:svg|png|jpe?g))[^()]*+")
_HOW_TO_ANSWER = "Answer each in words, under its own heading. A person will mark them."


def workbook_heading(title: str, exercise_id: str, level: str) -> str:
    """What stands above an exercise's statement in the workbook."""
    return f"## {title}\n\n`{exercise_id}`, {level}"


def questions_markdown(prompts: Mapping[str, str], points: Mapping[str, float]) -> str:
    """An exercise's questions, to follow its statement."""
    asked = (
        f"**`{name}`** ({points[name]:g} point{'s' * (points[name] != 1)})\n\n{prompt.strip()}"
        for name, prompt in prompts.items()
    )
    return "\n\n".join([_QUESTIONS, _HOW_TO_ANSWER, *asked])


def paragraphs(text: str) -> list[str]:
    """A text's paragraphs, each in the form in which it is compared."""
    tidy = "\n".join(line.strip() for line in text.split("\n"))
    return [_compared(each) for each in tidy.split("\n\n") if each.strip()]


def _compared(paragraph: str) -> str:
    """Plain spacing, and only the alt text of a picture: the workbook embeds it, and its author may redraw it later."""
    return _PICTURE_TARGET.sub("", " ".join(paragraph.split()))


def without_given(cell: str, given: Collection[str]) -> str:
    """A text cell without the paragraphs that came with it. One paragraph among a student's own is a quotation."""
    parts = [each for each in "\n".join(line.rstrip() for line in cell.split("\n")).split("\n\n") if each.strip()]
    is_given = [_compared(each) in given for each in parts]
    if sum(is_given) < min(2, len(parts)):
        return cell
    if _QUESTIONS in parts:  # the theorems stand between the statement and the questions
        above = parts.index(_QUESTIONS) - 1
        while above >= 0 and not is_given[above]:
            is_given[above] = True
            above -= 1
    return "\n\n".join(each for each, came_with_it in zip(parts, is_given, strict=True) if not came_with_it)
