"""Make a maths font out of the STIX fonts that come with matplotlib.

They have every glyph, with the larger brackets in files of their own. What they lack is OpenType's MATH table, which
tells a browser how to lay a formula out and how each bracket grows.
"""

import io
from collections.abc import Iterable
from copy import deepcopy
from functools import cache
from importlib.metadata import distribution
from typing import Any, NamedTuple

from fontTools.fontBuilder import FontBuilder
from fontTools.otlLib.builder import buildMathTable
from fontTools.ttLib import TTFont

TEXT = "STIXGeneral"
SIZES = [f"STIXSiz{size}SymReg" for size in ("One", "Two", "Three")]
GROW_TALL = "()[]{}⟨⟩⌈⌉⌊⌋√∑∏"
GROW_WIDE = "ˆ˜⏞⏟"
# Past its largest size, a sign is built of parts: from the bottom or the left, with every second one repeated.
TALL_PARTS = {
    "(": "⎝⎜⎛",
    ")": "⎠⎟⎞",
    "[": "⎣⎢⎡",
    "]": "⎦⎥⎤",
    "{": "⎩⎪⎨⎪⎧",
    "}": "⎭⎪⎬⎪⎫",
    "|": "||",
    "‖": "‖‖",
    "√": "⎷⎹",
}
WIDE_PARTS = {"‾": "‾‾", "→": "−−→"}
ROOT_STEM_SHIFT = 174  # brings ⎹ over the stem of ⎷
ACCENTS = "¯ˆ˙˜¨ˇ˘‾⏞⏟"
ACCENT_GAP = 100
SMALLEST_ROOT = 0.8  # of STIX's, which would hang far below a letter
BRACKET_ROOM = 50

# In thousandths of an em, and close to TeX's.
CONSTANTS = {
    "ScriptPercentScaleDown": 72, "ScriptScriptPercentScaleDown": 58, "DisplayOperatorMinHeight": 1400,
    "AxisHeight": 253, "AccentBaseHeight": 450, "FlattenedAccentBaseHeight": 662,
    "SubscriptShiftDown": 200, "SubscriptTopMax": 370, "SubscriptBaselineDropMin": 100,
    "SuperscriptShiftUp": 380, "SuperscriptShiftUpCramped": 300, "SuperscriptBottomMin": 120,
    "SuperscriptBaselineDropMax": 300, "SubSuperscriptGapMin": 160, "SuperscriptBottomMaxWithSubscript": 370,
    "SpaceAfterScript": 40, "UpperLimitGapMin": 150, "UpperLimitBaselineRiseMin": 250,
    "LowerLimitGapMin": 150, "LowerLimitBaselineDropMin": 620,
    "StackTopShiftUp": 450, "StackTopDisplayStyleShiftUp": 680, "StackBottomShiftDown": 350,
    "StackBottomDisplayStyleShiftDown": 690, "StackGapMin": 150, "StackDisplayStyleGapMin": 300,
    "StretchStackGapAboveMin": 80, "StretchStackGapBelowMin": 80,
    "FractionNumeratorShiftUp": 420, "FractionNumeratorDisplayStyleShiftUp": 680,
    "FractionDenominatorShiftDown": 360, "FractionDenominatorDisplayStyleShiftDown": 690,
    "FractionNumeratorGapMin": 70, "FractionNumDisplayStyleGapMin": 150, "FractionRuleThickness": 56,
    "FractionDenominatorGapMin": 70, "FractionDenomDisplayStyleGapMin": 150,
    "OverbarVerticalGap": 100, "OverbarRuleThickness": 56, "OverbarExtraAscender": 56,
    "UnderbarVerticalGap": 100, "UnderbarRuleThickness": 56, "UnderbarExtraDescender": 56,
    "RadicalVerticalGap": 90, "RadicalDisplayStyleVerticalGap": 160, "RadicalRuleThickness": 56,
    "RadicalExtraAscender": 70, "RadicalKernBeforeDegree": 280, "RadicalKernAfterDegree": -500,
    "RadicalDegreeBottomRaisePercent": 62,
}  # fmt: skip


class _Glyph(NamedTuple):
    outline: Any
    advance: int

    def length(self, *, tall: bool) -> int:
        """How far its ink reaches, upwards or to the right."""
        return int(self.outline.yMax - self.outline.yMin if tall else self.outline.xMax - self.outline.xMin)

    def moved(self, right: int, up: int, scale: float = 1) -> "_Glyph":
        """A copy in another place, and perhaps another size."""
        outline = deepcopy(self.outline)
        outline.coordinates.scale((scale, scale))
        outline.coordinates.toInt()
        outline.coordinates.translate((right, up))
        outline.recalcBounds(None)
        return _Glyph(outline, self.advance)


def math_font(characters: Iterable[str]) -> bytes:
    """Make a WOFF font with those of the characters that STIX has."""
    names = {each: f"u{ord(each):X}" for each in characters if _has(TEXT, each)}
    glyphs = {".notdef": _glyph(TEXT, " ")} | {name: _character(each) for each, name in names.items()}

    def sizes(signs: str, *, tall: bool) -> dict[str, list[tuple[str, int]]]:
        found = {}
        for sign in filter(names.get, signs):
            larger = {f"{names[sign]}.{file}": _sized(file, sign) for file in SIZES if _has(file, sign)}
            glyphs.update(larger)
            found[names[sign]] = [(name, glyphs[name].length(tall=tall)) for name in (names[sign], *larger)]
        return found

    def assemblies(signs: dict[str, str], *, tall: bool) -> dict[str, Any]:
        found = {}
        for sign in filter(names.get, signs):
            rows = []
            for position, part in enumerate(signs[sign]):
                name = f"u{ord(part):X}.part"
                glyphs[name] = _part(part, tall=tall)
                length, repeats = glyphs[name].length(tall=tall), position % 2
                overlap = length if repeats or part == sign else length // 4
                rows.append((name, repeats, overlap, overlap, length))
            found[names[sign]] = (rows, 0)
        return found

    growth = {
        "vertGlyphVariants": sizes(GROW_TALL + "|‖", tall=True),
        "horizGlyphVariants": sizes(GROW_WIDE + "→", tall=False),
        "vertGlyphAssembly": assemblies(TALL_PARTS, tall=True),
        "horizGlyphAssembly": assemblies(WIDE_PARTS, tall=False),
    }
    font = _font(glyphs, names)
    # Browsers drop a table that says nothing about single glyphs, as it would without its extended shapes.
    large = glyphs.keys() - {".notdef", *names.values()}
    buildMathTable(font, constants=CONSTANTS, extendedShapes=large, minConnectorOverlap=50, **growth)
    saved = io.BytesIO()
    font.save(saved)
    return saved.getvalue()


def _font(glyphs: dict[str, _Glyph], names: dict[str, str]) -> Any:
    builder = FontBuilder(1000, isTTF=True)
    builder.updateHead(created=0, modified=0)  # so that the same page is the same bytes
    builder.setupGlyphOrder(list(glyphs))
    builder.setupCharacterMap({ord(character): name for character, name in names.items()})
    builder.setupGlyf({name: glyph.outline for name, glyph in glyphs.items()})
    builder.setupHorizontalMetrics({name: (glyph.advance, glyph.outline.xMin) for name, glyph in glyphs.items()})
    builder.setupHorizontalHeader(ascent=780, descent=-240)
    # STIX's licence asks for its notice, and for another name on a changed font.
    notice = {"copyright": _file(TEXT)["name"].getDebugName(0), "licenseDescription": "SIL Open Font License 1.1"}
    builder.setupNameTable({"familyName": "Eigengrade Math", "styleName": "Regular", **notice}, mac=False)
    builder.setupOS2(sTypoAscender=780, sTypoDescender=-240, usWinAscent=780, usWinDescent=240, sxHeight=450, fsType=0)
    builder.setupPost(keepGlyphNames=False)
    builder.font.flavor = "woff"
    builder.font.recalcTimestamp = False
    return builder.font


def _character(character: str) -> _Glyph:
    glyph = _sized(TEXT, character)
    if character == "√":
        return _trimmed(glyph.moved(0, 0, SMALLEST_ROOT), right=0)
    # Browsers add no room for the lean of an italic letter, so that an `f` would run into its bracket.
    return glyph._replace(advance=max(glyph.advance, glyph.outline.xMax)) if character.isalpha() else glyph


def _sized(file: str, sign: str) -> _Glyph:
    """A sign in one size. An accent is brought down to the baseline, which a browser stands on top of the letter."""
    glyph = _glyph(file, sign)
    if file != TEXT and sign in "()[]{}⟨⟩":  # Chromium gives a bracket of any size the room of its widest
        return _trimmed(glyph, right=BRACKET_ROOM)
    return glyph.moved(0, ACCENT_GAP - glyph.outline.yMin) if sign in ACCENTS else glyph


def _trimmed(glyph: _Glyph, right: int) -> _Glyph:
    glyph = glyph.moved(BRACKET_ROOM - glyph.outline.xMin, 0)
    return glyph._replace(advance=glyph.outline.xMax + right)


def _part(part: str, *, tall: bool) -> _Glyph:
    """A part of a sign, starting where a browser expects it to."""
    glyph = _sized(TEXT if part in "|‖‾−→" else SIZES[0], part)
    if not tall:
        return glyph.moved(-glyph.outline.xMin, 0)._replace(advance=glyph.length(tall=False))
    if part in "|‖":
        glyph = _trimmed(glyph, right=BRACKET_ROOM)
    glyph = glyph.moved(ROOT_STEM_SHIFT if part == "⎹" else 0, -glyph.outline.yMin)
    return glyph._replace(advance=glyph.outline.xMax) if part in TALL_PARTS["√"] else glyph


def _has(file: str, character: str) -> bool:
    return ord(character) in _file(file).getBestCmap()


def _glyph(file: str, character: str) -> _Glyph:
    font = _file(file)
    name = font.getBestCmap()[ord(character.replace("|", "∣"))]  # the keyboard's bar is as short as a letter
    outline = font["glyf"][name]
    outline.removeHinting()
    outline.recalcBounds(None)
    advance, _ = font["hmtx"][name]
    return _Glyph(outline, advance)


@cache
def _file(name: str) -> Any:
    # Found without importing matplotlib, which takes longer than all the rest.
    return TTFont(distribution("matplotlib").locate_file(f"matplotlib/mpl-data/fonts/ttf/{name}.ttf"))
