"""Rewrite IPython's syntax as plain Python, line for line. What needs a shell or a notebook becomes a comment."""

import ast
import re
import warnings

from grader.formats.python_source import mask_keeping_lines

# What IPython imports for `%pylab`. The last two are left out under `--no-import-all`.
_PYLAB = (
    "import numpy, matplotlib, numpy as np; from matplotlib import pylab, mlab, pyplot, pyplot as plt",
    "from IPython.core.pylabtools import figsize, getfigs",
    "from matplotlib.pylab import *",
    "from numpy import *",
)
_MAYBE_MAGIC = re.compile(
    r"^[ \t]*+(?:[%!?]|pip3? |conda )|=[ \t]*+[%!]|\?[ \t]*+(?:#|$)|get_ipython\(\)", re.MULTILINE
)
_TARGET = r"""(?P<target>(?:[\w.,*()\[\] ]|'\w*+'|"\w*+")++=[ \t]*+)?"""
_RUNS_ITS_LINE = re.compile(
    _TARGET + r"%(?:time(?:[ \t]++--no-raise-error)?|prun(?:[ \t]++-(?:[lsTD][ \t]*+\S++|[rq]))*+)[ \t]++(?P<rest>.+)"
)
_RUN = re.compile(r"""%run(?:[ \t]++-\w++)*+[ \t]++["']?(?:[^/"'\n]*+/)*+(?P<module>[^\W\d]\w*+)(?:\.py|\.ipynb)?""")
_MAGIC = re.compile(_TARGET + r"(?:%|!(?!=)).*|\?.*|(?:pip3?|conda) install .*")
_EXPORTED = re.compile(_TARGET + r"get_ipython\(\)\.(?:run_line_)?magic(?P<arguments>\(.*\))")
_STRINGS = re.compile(r"""\((?:u?(?:'(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+")(?:, *+|(?=\)))){1,3}\)""")
_WITHOUT_PERCENT_SIGN = re.compile(
    r"\s*+(?=(?:time|run|pylab|matplotlib|load_ext|cd|ls) ++(?!(?:if|in|is|or|and|not)\b)\w[^\n]*+\s*+\Z)"
)


def commented(text: str) -> str:
    """The same lines, as comments."""
    return "# " + text.replace("\n", "\n# ")


def with_percent_sign(cell: str) -> str:
    """Give a magic back its `%`, which IPython lets a cell of one line leave out."""
    found = _WITHOUT_PERCENT_SIGN.match(cell)
    return f"{found[0]}%{cell[found.end() :]}" if found else cell


def literal_arguments(call: str) -> list[str]:
    """The strings of `('time', 'f()')`, as Jupyter exports a magic; none if it holds anything else."""
    if not _STRINGS.fullmatch(call):
        return []
    try:
        with warnings.catch_warnings(action="ignore"):
            return list(ast.literal_eval(f"[{call[1:-1]}]"))
    except (SyntaxError, ValueError):
        return []


def without_magics(text: str) -> str:
    """Rewrite each statement that is a magic or a shell command. Python that runs without IPython is never changed."""
    if not _MAYBE_MAGIC.search(text):
        return text
    lines = text.split("\n")
    depth, continues, in_magic = 0, False, False
    for number, (line, code) in enumerate(zip(list(lines), mask_keeping_lines(text).split("\n"), strict=True)):
        if in_magic:
            lines[number] = commented(line)
        elif not depth and not continues:
            lines[number], in_magic = _rewritten(line, asks_for_help=code.rstrip().endswith("?"))
        if not in_magic:
            depth = max(0, depth + sum(map(code.count, "([{")) - sum(map(code.count, ")]}")))
            continues = code.endswith("\\")
        in_magic = in_magic and line.endswith("\\")
    return "\n".join(lines)


def _rewritten(line: str, *, asks_for_help: bool) -> tuple[str, bool]:
    """The first line of a statement as Python, and whether it was a magic that leaves no code of its own."""
    statement = line.lstrip(" \t")
    indent = line.removesuffix(statement)
    if exported := _EXPORTED.fullmatch(statement):
        magic = " ".join(literal_arguments(exported["arguments"]))
        if magic and magic.isprintable():
            statement = f"{exported['target'] or ''}%{magic}"
    if wrapped := _RUNS_ITS_LINE.fullmatch(statement):
        statement = (wrapped["target"] or "") + wrapped["rest"]
    if found := _MAGIC.fullmatch(statement):
        return _stand_in(indent, statement, found["target"]), True
    if asks_for_help:
        return _stand_in(indent, statement, None), True
    return indent + statement, False


def _stand_in(indent: str, magic: str, target: str | None) -> str:
    """The Python that takes a magic's place, and binds the names that it would."""
    if target:
        return f"{indent}{target}[]  # {magic}"
    if indent:
        return f"{indent}pass  # {magic}"  # it may be all that its block holds
    if run := _RUN.match(magic):
        return f"from {run['module']} import *  # {magic}"
    if magic.split()[0] == "%pylab":
        return "; ".join(_PYLAB[:2] if "--no-import-all" in magic else _PYLAB) + f"  # {magic}"
    return commented(magic)
