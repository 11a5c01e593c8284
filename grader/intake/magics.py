"""IPython's syntax as plain Python, line for line. What would reach a shell or the notebook becomes a comment."""

import re

from grader.intake.scanning import mask_keeping_lines

_MAYBE_MAGIC = re.compile(r"^[ \t]*+(?:[%!?]|pip3? |conda )|=[ \t]*+[%!]|\?$", re.MULTILINE)
_TARGET = r"(?P<target>[\w.,\[\] ]++=[ \t]*+)?"
_TIMED = re.compile(_TARGET + r"%time[ \t]++(?P<statement>.+)")
_RUN = re.compile(r"""%run[ \t]++(?:-i[ \t]++)?["']?(?:\./)?(?P<module>[^\W\d]\w*+)(?:\.py|\.ipynb)?["']?[ \t]*+""")
_MAGIC = re.compile(_TARGET + r"(?:%|!(?!=)).*|\?.*|[\w.*]++\?\??[ \t]*+|(?:pip3?|conda) install .*")


def commented(text: str) -> str:
    """The same lines, as comments."""
    return "\n".join(f"# {line}" for line in text.split("\n"))


def without_magics(text: str) -> str:
    """Rewrite each statement that is a magic or a shell command. Valid Python is never changed."""
    if not _MAYBE_MAGIC.search(text):
        return text
    lines = text.split("\n")
    depth, continues, in_magic = 0, False, False
    for number, (line, code) in enumerate(zip(list(lines), mask_keeping_lines(text).split("\n"), strict=True)):
        statement = line.lstrip(" \t")
        starts = not depth and not continues
        if in_magic:
            lines[number] = commented(line)
        elif starts and (timed := _TIMED.fullmatch(statement)):
            lines[number] = line.removesuffix(statement) + (timed["target"] or "") + timed["statement"]
        elif starts and (magic := _MAGIC.fullmatch(statement)):
            lines[number] = _stand_in(line.removesuffix(statement), statement, magic["target"])
            in_magic = True
        if not in_magic:
            depth = max(0, depth + sum(map(code.count, "([{")) - sum(map(code.count, ")]}")))
            continues = code.endswith("\\")
        in_magic = in_magic and line.endswith("\\")
    return "\n".join(lines)


def _stand_in(indent: str, magic: str, target: str | None) -> str:
    if target:
        return f"{indent}{target}[]  # {magic}"
    if indent:
        return f"{indent}pass  # {magic}"  # it may be all that its block holds
    if run := _RUN.fullmatch(magic):
        return f"from {run['module']} import *  # {magic}"
    return commented(magic)
