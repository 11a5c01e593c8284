"""Print text that may be a student's, on any console."""

import codecs
import io
import re
import sys
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

# Controls, line separators, changes of direction, and what no encoding or XML file can hold.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_IN_ASCII = {
    "✓": "+", "✗": "x", "○": "o", "█": "#", "░": ".", "─": "-", "━": "-", "│": "|", "▌": "|", "•": "*", "…": "...",
    "−": "-", "·": "*", "⋅": "*", "×": "x", "≤": "<=", "≥": ">=", "≠": "!=", "≈": "~", "⇒": "=>", "⇔": "<=>",
    "⟹": "=>", "⟺": "<=>", "→": "->", "‖": "||", "√": "sqrt", "∑": "sum", "∏": "prod", "∞": "inf", "∈": "in",
    "⊥": "_|_", "⟨": "<", "⟩": ">", "λ": "lambda", "Λ": "Lambda", "∀": "for all ", "⋯": "...", "′": "'",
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
    spell_missing_characters()
    if not (sys.stdout.isatty() and any(line.style for line in lines)):
        print("\n".join(inert(line.text) for line in lines), flush=True)
        return
    from rich.console import Console
    from rich.text import Text

    console = Console(soft_wrap=True)
    if clear:
        console.clear()
    console.print(Text("\n").join(Text(inert(line.text), line.style) for line in lines))


def spell_missing_characters() -> None:
    """Where the console's encoding has no λ or ≤, print `lambda` and `<=`, not question marks."""
    codecs.register_error("spell", _spell)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="spell")


def _spell(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return "".join(map(_in_ascii, error.object[error.start : error.end])), error.end


def _in_ascii(character: str) -> str:
    if character in _IN_ASCII:
        return _IN_ASCII[character]
    name = unicodedata.name(character, "")
    if name.startswith("GREEK"):
        letter = name.split()[-1]
        return letter.capitalize() if character.isupper() else letter.lower()
    plain = unicodedata.normalize("NFKD", character)[0]
    if plain == character:
        return "" if unicodedata.combining(character) else "?"
    position = {"<super>": "^", "<sub>": "_"}.get(unicodedata.decomposition(character).split(" ")[0], "")
    return position + (plain if plain.isascii() else _in_ascii(plain))
