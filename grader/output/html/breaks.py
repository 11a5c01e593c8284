"""Cut a formula's MathML where a line may break, because browsers never break one and a phone is narrow."""

import html
from collections.abc import Iterable
from itertools import zip_longest
from xml.etree.ElementTree import Element

BREAK_BEFORE = frozenset("=≠≈<>≤≥⇒⇔⟹⟺+−")
ARROWS = frozenset("⇒⇔⟹⟺")
CLOSERS = frozenset(")]⟩|‖")
SHORTEST_PIECE = 4  # elements
WIDEST_PIECE = 15  # in ems, which is what a phone has room for
COLUMN_GAP = 0.8
SCRIPTED = ("msub", "msup", "msubsup")
STACKED = ("mfrac", "mtable", "munder", "mover", "munderover")

Piece = list[Element]


def pieces_of(row: Element) -> list[Piece]:
    """Cut at the relations and signs outside brackets. Only what is still too wide is cut inside them."""
    return [part for piece in _cut(row, anywhere=False) for part in _narrowed(piece)]


def is_wide(piece: Piece) -> bool:
    """Whether a phone may have no room for a piece, as for a large matrix, which can't be cut."""
    return _width(piece) > WIDEST_PIECE


def _symbol(element: Element) -> str:
    return html.unescape(element.text or "")


def _cut(elements: Iterable[Element], *, anywhere: bool) -> list[Piece]:
    pieces: list[Piece] = [[]]
    depth = 0
    for element in elements:
        piece, sign = pieces[-1], _symbol(element)
        binary = bool(piece) and (piece[-1].tag != "mo" or _symbol(piece[-1]) in CLOSERS)
        if sign in BREAK_BEFORE and piece:
            # Browsers space an operator by its position, which is wrong at a cut and for the sign in `x = -1`.
            element.set("form", "infix" if binary or sign not in "+−" else "prefix")
        after_gap = bool(piece) and piece[-1].get("width") in ("1em", "2em")
        is_long = len(piece) >= SHORTEST_PIECE or _width(piece) > SHORTEST_PIECE or sign in ARROWS
        if (anywhere or depth == 0) and is_long and (after_gap or (binary and sign in BREAK_BEFORE)):
            pieces.append([])
        pieces[-1].append(element)
        text = html.unescape("".join(element.itertext()))
        depth += sum(map(text.count, "([⟨")) - sum(map(text.count, ")]⟩"))
    return pieces


def _narrowed(piece: Piece) -> list[Piece]:
    """Open the widest brackets and cut at signs; where there are none, cut between factors."""
    if _width(piece) <= WIDEST_PIECE:
        return [piece]
    opened = [part for element in piece for part in _opened(element)]
    parts: list[Piece] = []
    for term in _cut(opened, anywhere=True):
        parts.append([])
        for element in term:
            if parts[-1] and _width([*parts[-1], element]) > WIDEST_PIECE:
                gap = max((at + 1 for at, each in enumerate(parts[-1]) if each.tag == "mspace"), default=len(parts[-1]))
                parts[-1:] = [parts[-1][:gap], parts[-1][gap:]]
            parts[-1].append(element)
    return parts


def _opened(element: Element) -> Piece:
    """What a wide element holds, in a row. A fraction is written with a stroke, and a root as a power."""
    if _width([element]) <= WIDEST_PIECE / 2 or (element.tag in STACKED and _width([element]) <= WIDEST_PIECE):
        return [element]
    if element.tag == "mrow" and not any(child.tag == "mtable" for child in element):
        for bracket in element.iterfind("mo"):
            bracket.set("stretchy", "false")
        return [part for child in element for part in _opened(child)]
    if element.tag in SCRIPTED:
        *before, element[0] = _opened(element[0])
        return [*before, element]
    if element.tag == "mfrac":
        above, below = (_bracketed(_opened(child)) for child in element)
        return [*above, _sign("/"), *below]
    if element.tag == "msqrt":
        return [_sign("√"), *_bracketed([part for child in element for part in _opened(child)])]
    return [element]


def _bracketed(elements: Piece) -> Piece:
    return [_sign("("), *elements, _sign(")")]


def _sign(text: str) -> Element:
    sign = Element("mo", stretchy="false")
    sign.text = text
    return sign


def _width(elements: Iterable[Element]) -> float:
    """Roughly how many ems some elements take, side by side."""
    width = 0.0
    for element in elements:
        if element.tag == "mtable":
            columns = zip_longest(*([_width([cell]) for cell in row] for row in element), fillvalue=0)
            width += sum(max(column) + COLUMN_GAP for column in columns)
        elif element.tag in STACKED:
            width += max((_width([child]) for child in element), default=0)
        elif element.tag in SCRIPTED:
            width += _width(element[:1]) + 0.7 * max(_width([child]) for child in element[1:])
        elif len(element):
            width += _width(element)
        elif element.tag == "mspace":
            width += 0.2
        elif _symbol(element) in BREAK_BEFORE or _symbol(element) in ("∑", "∏", "⊤"):
            width += 1.3
        else:
            width += sum(0.85 if character.isupper() or character in "mw" else 0.6 for character in _symbol(element))
    return width
