"""Stage 1: blank out what TeX and Markdown add to a proof. The text keeps its length, and so its columns."""

import re
from typing import NamedTuple

# Both count as white space.
GAP = "\x1f"  # where a formula may end, as at `$` or `\quad`
ROW = "\x1e"  # TeX's `\\`

_ENVIRONMENT = r"(?:align|equation|gather|eqnarray|multline|displaymath|flalign)\w{0,4}\*?"
_OPENS_OR_CLOSES_MATHS = re.compile(rf"\\\\|\\\$|\$\$?|\\[()\[\]]|\\(?:begin|end)\{{{_ENVIRONMENT}\}}|\n[ \t]*\n")
_WRAPPER = (
    r"\\(?:text(?:rm|it|bf|sf|tt|sc|normal|up)?|mbox|emph|(?:short)?intertext|(?:sub)*(?:section|paragraph)\*?|underline"
    r"|boxed|fbox)"
)
_BRACE = re.compile(rf"\\[\\{{}}]|(?P<script>[_^])?(?P<wrapper>{_WRAPPER} ?)?\{{|\}}|\n[ \t]*\n")
_FUNCTION_NAME = re.compile(r"\w+\}(?:\\!|\\,|\\left|\\big)*[(\[]")
_SIGNS = {
    r"\\therefore": "∴",
    r"\\because|(?<=\s)//|(?<=\s\s)(?:<--?|←)(?=\s)": "∵",
    r"\\forall": "∀",
    r"\\exists": "∃",
    r"\\(?:qed(?:here|symbol)?|(?:black)?square|Box|checkmark)|[□■▪◻◼⬜✓✔]": "∎",
    r"\\(?:lightning|contradiction)|\\Rightarrow(?:\\!)*\\Leftarrow|⇒⇐|→←|=><=": "↯",
}
_SIGN_PATTERNS = [(re.compile(rf"(?:{pattern})(?![a-zA-Z])"), sign) for pattern, sign in _SIGNS.items()]
_END_OF_PROOF = re.compile(r"\\end\{proof\}")
_REFERENCE = re.compile(r"\(\\ref\{[^{}\n]*+\}\)|\\(?:tag\*?|label|(?:eq|c|C|auto)?ref)\{(?:[^{}\n]|\{[^{}\n]*+\})*+\}")
_ROW = re.compile(r"\\\\(?:\[[\d.]+\w\w\])?|\\(?:newline|par|item)(?![a-z])|<br ?/?>")
_GAP = re.compile(
    r"^[ \t]*```.*|(?<!\S)%.*|\\begin\{(?:array|tabular|alignat\*?)\}\{[^{}\n]*+\}"
    r"|\\(?:begin|end)\{(?!\w?matrix)\w++\*?\}"
    r"|\\[hv]space\*?\{[^{}\n]*+\}|\\(?:q?quad|hfill|noindent|(?:small|med|big)skip)(?![a-z])|\\[()\[\]]|[$`\"“”„«»]|&&"
    r"|(?<![<=(*_-])(?:={3,}+(?!>)|-{3,}+(?!>)|\*{3,}+(?!\))|_{3,}+)|(?<=\s)--(?=\s)"
    r"|(?:\.{3,9}|…|\\[lc]?dots)(?= ?\((?:[0-9]{1,2}|[ivx]+|\*+)\))",
    re.MULTILINE,
)
_SPACE = re.compile(r"\\(?:nonumber|notag|displaystyle)(?![a-z])|\\[,;:! ]|\\$|(?<!\w )&|&(?! \w)|~", re.MULTILINE)
_EMPHASIS = re.compile(
    r"(?<![^\s(\[\x1f])(\*\*|__|\*|_)(?=[^\s*_)])([^\n]{1,200}?)(?<=[^\s*_(^])\1(?![^\s.,:;)\]\x1f])"
)
_LIST_MARK = re.compile(
    r"^[ \t]*+(?:>[ \t]*+(?=$|[*$>]|[A-Z][a-z]{2}|\\\[))*+(?:[*•◦‣▸►][ \t]++)?"
    r"(?:(?:[1-9][0-9]?[.)]|[a-h]\)|[ivIV]{1,3}\)|I{2,3}\.)(?=\s)(?!\s*(?:[+*/^·]|[-−]\s)))?",
    re.MULTILINE,
)
_LINE = 120  # characters of the line above that are looked at
_LONGEST_WRAPPED = 1000  # characters of a `\text{…}` in which formulas are looked for
_TABLE_RULE = re.compile(r"^[ \t]*\|[ :]*-{3,}[-|: ]*$", re.MULTILINE)
_TABLE_ROW = re.compile(r"^[ \t]*\|[ :-].*\|[ \t]*$", re.MULTILINE)
_TABLE_BAR = re.compile(r"(?<![^\s:-])\|(?![^\s:-])")


class Layout(NamedTuple):
    """A text without its markup."""

    text: str
    in_maths: bytes  # for each character, whether TeX sets it as mathematics


def without_markup(typed: str) -> Layout:
    """Leave only words, formulas and punctuation."""
    in_maths = _maths(typed)
    text = _LIST_MARK.sub(_unless_wrapped, typed)
    if _TABLE_RULE.search(text):
        text = _TABLE_ROW.sub(lambda row: _TABLE_BAR.sub(GAP, row[0]), text)
    text = _REFERENCE.sub(lambda match: f"({'*'.ljust(len(match[0]) - 2)})", text)
    text = _unwrapped(_END_OF_PROOF.sub(lambda match: "∎".ljust(len(match[0])), text), in_maths)
    for pattern, sign in _SIGN_PATTERNS:
        text = _replaced(pattern, sign, text)
    text = _replaced(_SPACE, " ", _replaced(_GAP, GAP, _replaced(_ROW, ROW, text)))
    text = _EMPHASIS.sub(lambda match: match[2].center(len(match[0])), text)
    return Layout(text, bytes(in_maths))


def _replaced(pattern: re.Pattern[str], sign: str, text: str) -> str:
    return pattern.sub(lambda match: sign.ljust(len(match[0])), text)


def _unless_wrapped(mark: re.Match[str]) -> str:
    """Blank a bullet or a line number, but not the `1.` that ends a formula from the line above."""
    above = mark.string[max(0, mark.start() - _LINE) : mark.start()].rstrip().rpartition("\n")[2]
    is_open = ")" in mark[0] and above.count("(") > above.count(")")
    return mark[0] if is_open or above.endswith(("=", "+", "≥", "≤")) else " " * len(mark[0])


def _maths(typed: str) -> bytearray:
    """Mark what stands between TeX's delimiters. One that is not closed in its paragraph marks nothing."""
    marked, opened = bytearray(len(typed)), None
    for sign in _OPENS_OR_CLOSES_MATHS.finditer(typed):
        if sign[0].isspace():
            opened = None
        elif sign[0] in ("\\\\", "\\$"):
            continue
        elif opened is not None:
            marked[opened : sign.start()] = b"\1" * (sign.start() - opened)
            opened = None
        elif not sign[0].startswith(("\\)", "\\]", "\\end")):
            opened = sign.end()
    return marked


def _unwrapped(text: str, in_maths: bytearray) -> str:
    """Take away `\\text{…}` and its like, unless it is part of a symbol, as in `A^\\text{T}` or under a brace."""
    characters = list(text)
    opened: list[re.Match[str]] = []
    kept = 0  # how many of the open braces stay
    for brace in _BRACE.finditer(text):
        if brace[0].isspace():
            opened, kept = [], 0
        elif brace[0] == "}" and opened:
            opening = opened.pop()
            if kept:
                kept -= 1
                continue
            characters[opening.start() : opening.end()] = " " * len(opening[0])
            characters[brace.start()] = " "
            if "box" not in opening[0] or "mbox" in opening[0]:
                inside = text[opening.end() : brace.start()]
                in_maths[opening.end() : brace.start()] = _maths(inside[:_LONGEST_WRAPPED]).ljust(len(inside), b"\0")
        elif brace[0].endswith("{") and brace[0] != "\\{":
            opened.append(brace)
            kept += bool(kept or brace["script"] or not brace["wrapper"] or _FUNCTION_NAME.match(text, brace.end()))
    return "".join(characters)
