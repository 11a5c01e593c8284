"""Print text that may be a student's, on any console."""

import re
import sys
import unicodedata
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

# Controls, line separators, changes of direction, and what no encoding or XML file can hold.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_IN_ASCII = {
    "✓": "+", "✗": "x", "○": "o", "█": "#", "░": ".", "─": "-", "━": "-", "│": "|", "▌": "|", "•": "*", "…": "...",
    "−": "-", "·": "*", "⋅": "*", "×": "x", "≤": "<=", "≥": ">=", "≠": "!=", "≈": "~", "⇒": "=>", "⇔": "<=>",
    "⟹": "=>", "⟺": "<=>", "→": "->", "‖": "||", "√": "sqrt", "∑": "sum", "∏": "prod", "∞": "inf", "∈": "in",
    "⊥": "_|_", "⟨": "<", "⟩": ">", "∀": "for all ", "⋯": "...", "′": "'",
}  # fmt: skip


class Line(NamedTuple):
    """Text to print, and the colour that repeats what it says."""

    text: str
    style: str = ""


def inert(text: str) -> str:
    """Spell out whatever a terminal would obey instead of showing."""
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text)


def print_lines(lines: Sequence[Line], *, clear: bool = False) -> None:
    """Print in colour on a terminal, and plainly elsewhere."""
    if not (sys.stdout.isatty() and any(line.style for line in lines)):
        print("\n".join(legible(line.text) for line in lines), flush=True)
        return
    from rich.console import Console
    from rich.text import Text

    console = Console(soft_wrap=True)
    if clear:
        console.clear()
    console.print(Text("\n").join(Text(legible(line.text), line.style) for line in lines))


def legible(text: str) -> str:
    """Make a text inert, and fit for the console's encoding. Without λ or ᵏ⁺¹, that has `lambda` and `^(k+1)`."""
    if _fits(text := inert(text)):
        return text
    return "".join(_spelled("".join(run), mark) for mark, run in groupby(text, _script_mark))


def _fits(text: str) -> bool:
    return text.encode(sys.stdout.encoding, "replace").decode(sys.stdout.encoding) == text


def _script_mark(character: str) -> str:
    return {"<super>": "^", "<sub>": "_"}.get(unicodedata.decomposition(character).partition(" ")[0], "")


def _spelled(run: str, mark: str) -> str:
    if _fits(run):
        return run
    if not mark:
        return re.sub(r"[^\x00-\x7f](?=(\w?))", lambda found: _in_ascii(found[0], bool(found[1])), run)
    script = _spelled(unicodedata.normalize("NFKC", run), "")
    return f"{mark}{script}" if len(run) == 1 else f"{mark}({script})"


def _in_ascii(character: str, before_word: bool) -> str:
    if _fits(character):
        return character
    name = unicodedata.name(character, "")
    if name.startswith("GREEK"):
        letter = name.split()[-1].lower().replace("lamda", "lambda")
        letter = letter.capitalize() if character.isupper() else letter
        return f"{letter} " if before_word else letter
    if unicodedata.combining(character):
        return "~"
    return (
        _IN_ASCII.get(character) or unicodedata.normalize("NFKD", character).encode("ascii", "ignore").decode() or "?"
    )
