"""Bring the converter's MathML to the part of MathML that every browser lays out, and lays out as TeX would."""

import html
import re
import unicodedata
from contextlib import suppress
from xml.etree.ElementTree import Element

TALL = ("mtable", "mfrac", "munder", "munderover", "msqrt", "mroot")
MATRIX_BRACKETS = {"p": ("(", ")"), "b": ("[", "]"), "B": (r"\{", r"\}"), "v": ("|", "|"), "V": (r"\|", r"\|")}
BRACKETS = frozenset("()[]{}⟨⟩|‖⌈⌉⌊⌋")
ACCENTS = {"^": "ˆ", "~": "˜", "―": "‾", **{each: each for each in "¯˙¨ˇ˘"}}
LIMITS = {"msub": "munder", "msubsup": "munderover"}
SCRIPTED = ("msub", "msup", "msubsup", "munder", "munderover")
PRIMES = ("′", "″", "‴")
NO_ROOM = {"lspace": "0", "rspace": "0"}
FUNCTIONS = re.compile("(arc)?(sin|cos|tan)h?|log|ln|exp|dim|ker")
TAKE_LIMITS = ("∑", "∏", "max", "min", "lim", "sup", "inf")
ORDINARY = frozenset("⊤…⋯⋮⋱∞∂∇/")  # the converter takes these for operators, with room on both sides
# Browsers know only `mathvariant="normal"`, so other styles are Unicode's own letters, found by their names.
STYLES = {"bold": "BOLD", "bold-italic": "BOLD ITALIC", "double-struck": "DOUBLE-STRUCK", "script": "SCRIPT",
          "fraktur": "FRAKTUR", "sans-serif": "SANS-SERIF"}  # fmt: skip


def with_plain_groups(tex: str) -> str:
    """Rewrite what the converter gets wrong: it leaves a matrix's brackets loose, and sets `\\mathrm{d}` in italics."""
    tex = re.sub(r"\\mathrm\s*\{([A-Za-z])\}", r"\\mathrm{{\1}}", tex)
    tex = re.sub(r"\\begin\{([pbBvV])matrix\}", lambda at: rf"\left{MATRIX_BRACKETS[at[1]][0]}\begin{{matrix}}", tex)
    return re.sub(r"\\end\{([pbBvV])matrix\}", lambda at: rf"\end{{matrix}}\right{MATRIX_BRACKETS[at[1]][1]} ", tex)


def tidy(row: Element) -> None:
    """Change a formula's tree in place."""
    for element in row.iter():
        if element.tag in ("mi", "mn", "mo"):
            _set_letters(element)
        elif element.tag in ("mover", "munder") and len(element) == 2:
            _set_accent(element)
        elif element.tag in LIMITS and _text(element[0]) in TAKE_LIMITS:
            element.tag = LIMITS[element.tag]
            element[0].set("movablelimits", "true")
        elif element.tag == "msup" and _text(element[-1]) in PRIMES:
            element.tag = "mrow"  # the sign is raised already
        _set_operators(element)
    for element in row.iter():
        for script in element[1:] if element.tag in SCRIPTED else ():
            for operator in script.iter("mo"):
                operator.attrib |= NO_ROOM


def _text(element: Element) -> str:
    return html.unescape(element.text or "")


def _set_letters(token: Element) -> None:
    text = _text(token)
    if style := STYLES.get(token.get("mathvariant", "")):
        token.text = "".join(_styled(character, style) for character in text)
        del token.attrib["mathvariant"]
    elif text in ORDINARY or (len(text) == 1 and "Α" <= text <= "Ω"):
        token.tag = "mi"
        token.attrib = {"mathvariant": "normal"} if text.isalpha() else {}


def _styled(character: str, style: str) -> str:
    letter = re.sub("LATIN |GREEK |LETTER ", "", unicodedata.name(character, ""))
    for name in (f"MATHEMATICAL {style} {letter}", f"{style} {letter}", f"MATHEMATICAL {style.split()[0]} {letter}"):
        with suppress(KeyError):
            return unicodedata.lookup(name)
    return character


def _set_accent(stack: Element) -> None:
    base, sign = stack
    is_wide = sum(1 for each in base.iter() if each.text) > 1
    if accent := ACCENTS.get(_text(sign)):
        stack.set("accent" if stack.tag == "mover" else "accentunder", "true")
        sign.text = accent
        sign.attrib = {"stretchy": "true" if accent == "‾" or (is_wide and accent in "ˆ˜") else "false"}
    elif _text(sign) == "→":
        stack.set("accent", "false")  # which makes it small
        sign.set("stretchy", "true" if is_wide else "false")


def _set_operators(group: Element) -> None:
    """Let only a pair of brackets around something tall grow, and leave no more room than TeX does."""
    for element, following in zip(group, [*group[1:], None], strict=False):
        text = _text(element)
        if element.tag == "mi" and FUNCTIONS.fullmatch(text):
            element.tag = "mo"
        if element.tag != "mo":
            continue
        if text in BRACKETS:
            is_fence = element.get("fence") == "true"
            if "minsize" in element.attrib:
                element.attrib |= {"stretchy": "true", "symmetric": "true"}
            elif not (is_fence and any(each.tag in TALL for each in group.iter())):
                element.set("stretchy", "false")
            if text in "|‖":
                room = ".1em" if element.get("stretchy") == "true" else "0"
                element.attrib |= {"lspace": room, "rspace": room}
        elif text.isascii() and text.isalpha():  # the name of a function
            is_close = following is not None and _text(following) in ("(", "[")
            element.attrib |= {
                "lspace": "0" if element is group[0] else ".17em",
                "rspace": "0" if is_close else ".17em",
            }
