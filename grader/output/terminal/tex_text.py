"""TeX as one line of Unicode text, for the terminal."""

import html
import re
import unicodedata
from xml.etree.ElementTree import Element

from grader.output.html.markup import parse_tex

_RAISED = dict(zip("0123456789+−=()ijkmnprtT⊤′∗*", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁱʲᵏᵐⁿᵖʳᵗᵀᵀ′**", strict=True))
_LOWERED = dict(zip("0123456789+−=()ijklmnprt", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ᵢⱼₖₗₘₙₚᵣₜ", strict=True))
_ACCENTS = {"¯": "\u0304", "―": "\u0304", "‾": "\u0304", "^": "\u0302", "~": "\u0303", "→": "\u20d7", "˙": "\u0307"}
_SPACED = set("=≠<>≤≥≈≡∼⇒⇔⟹⟺→↦←∈∉⊂⊆⊥×+−±∧∨")
_SIGNS = set("+−±")
_GAP = "\u2003"  # stands for \quad while other spaces are tidied


def tex_as_text(tex: str) -> str:
    """Write TeX as text: `A^k v = \\lambda^k v` becomes `Aᵏv = λᵏv`. TeX that can't be read is shown as it is."""
    try:
        text = _text(parse_tex(tex))
    except Exception:  # the library's errors share no base
        return tex
    text = re.sub(r" (?=[,.)\]])|(?<=[(\[]) ", "", re.sub(" +", " ", text))
    text = re.sub(r"\((\[[^][]*\](?:, \[[^][]*\])+)\)", r"[\1]", text)  # a matrix in round brackets
    return re.sub(f" ?{_GAP} ?", "   ", text).strip()


def _text(node: Element) -> str:
    parts = [_text(child) for child in node]
    match node.tag, parts:
        case "mover", [base, accent] if accent in _ACCENTS:
            return base + _ACCENTS[accent]
        case "msup" | "mover", [base, power]:
            return _scripted(base, "", power)
        case "msub" | "munder", [base, index]:
            return _scripted(base, index, "")
        case "msubsup" | "munderover", [base, index, power]:
            return _scripted(base, index, power)
        case "mfrac", [above, below]:
            return f"{_grouped(above)}/{_grouped(below)} "
        case "msqrt", _:
            return f"√{_grouped(_row(parts))}"
        case "mroot", [inside, degree]:
            return f"{_grouped(inside)}^(1/{_grouped(degree)})"
        case "mtable", _:
            return _table(node)
        case "mspace", _ if node.get("width") in ("1em", "2em"):
            return _GAP
        case "mspace", _:
            return "" if node.get("width", "").startswith(("-", "negative")) else " "
        case _, []:
            return _symbol(node)
    return _row(parts)


def _symbol(node: Element) -> str:
    text = html.unescape(node.text or "").replace("\xa0", " ").replace("∥", "‖")
    # Few terminal fonts have bold or script letters.
    text = "".join(unicodedata.normalize("NFKC", letter) if letter > "\uffff" else letter for letter in text)
    is_word = node.tag != "mtext" and len(text) > 1 and text.isalpha()
    return f" {text} " if is_word else text


def _row(parts: list[str]) -> str:
    text, previous = "", ""
    for part in filter(None, parts):
        is_sign = part in _SIGNS and (not previous or previous in _SPACED or previous in ("(", "[", ",", "&"))
        if part in _SPACED and not is_sign and len(parts) > 1:
            text += f" {part} "
        elif part.startswith("(") and previous.strip().isalpha():
            text = text.rstrip() + part
        else:
            text += f"{part} " if part in (",", ";", ":") else part
        previous = part if part.strip() else previous
    return text


def _scripted(base: str, index: str, power: str) -> str:
    text = base.rstrip() + _script(index, _LOWERED, "_") + _script(power, _RAISED, "^")
    needs_gap = base.strip() in ("∑", "∏") or base.endswith(" ") or re.search(r"[_^]\w+$", text)
    return f"{text} " if needs_gap else text


def _script(text: str, letters: dict[str, str], mark: str) -> str:
    text = text.replace(" ", "")
    return "".join(letters[each] for each in text) if set(text) <= letters.keys() else mark + _grouped(text)


def _grouped(text: str) -> str:
    text = text.strip()
    is_one_thing = re.fullmatch(r"[\d.]+|[a-z]{3,}|√?.[⁰-ₜ²³¹ᵀ-ᵪⱼ]*|‖[^‖]*‖[²₂]?|\([^()]*\)", text)
    return text if is_one_thing else f"({text})"


def _table(table: Element) -> str:
    """Rows in brackets, as NumPy prints a matrix; the rows of an aligned derivation one after another."""
    rows = [[_text(cell).strip() for cell in row] for row in table]
    if any(cell[:1] in _SPACED - _SIGNS for row in rows for cell in row):
        return ";  ".join(" ".join(row) for row in rows)
    return ", ".join(f"[{', '.join(row)}]" if len(row) > 1 else "".join(row) for row in rows)
