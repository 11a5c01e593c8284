"""The font that formulas are set in, since a browser can't stretch a bracket without a maths font.

A report carries the part of it that it needs, and the site serves all of it. `stix.py` makes it, which is slow, so each
choice of characters is made once and cached.
"""

import base64
import html
import re
import string
import threading
from functools import cache, lru_cache
from unicodedata import normalize

from grader.cache import Cache
from grader.digests import code_digest, digest


def _span(first: str, last: str) -> str:
    return "".join(map(chr, range(ord(first), ord(last) + 1)))


# A browser sets the `x` and `λ` of a formula as Unicode's italic letters, which therefore stand in no page's text.
_COMMON = (
    f"{string.ascii_letters}{string.digits} !%()*+,-./:;<=>?[]|{{}}\xa0"
    f"{_span('𝐴', '𝑧')}ℎ{_span('𝛼', '𝜛')}ΓΔΘΛΞΠΣΦΨΩ¯±·×ˆ˙˜‖‾…′←→↦⇒⇔∈∑−√∞≈≠≤≥⊤⊥⋅⋯⟨⟩ℝ"
)
# A page gets a whole group if it has any of its characters, so that a class's pages need only a few fonts between them.
_GROUPS = [
    frozenset(group) - frozenset(_COMMON)
    for group in (
        "\"#$&'@\\^_`~¨¬°÷ˇ˘†″‴ℓ↑↓↔⇐∀∂∃∅∇∉∏∓∖∗∘∙∝∣∥∧∨∩∪∫∴∼≃≅≔≡≪≫⊂⊃⊆⊇⊕⊗⊙⋮⋱⌈⌉⌊⌋□■∎⏞⏟⟂⟶⟹⟺⩽⩾⪯⪰≺≻",
        _span("𝐀", "𝐳") + _span("𝟎", "𝟗"),
        _span("𝑨", "𝒛"),
        _span("𝚨", "𝛡") + _span("𝜜", "𝝕"),
        _span("𝔸", "𝕐") + "ℂℍℕℙℚℤ𝕜𝟘𝟙",
        _span("𝒜", "𝒵") + "ℬℰℱℋℐℒℳℛ",
        _span("𝔄", "𝔷") + "ℭℌℑℜℨ",
        _span("𝖠", "𝗓"),
    )
]
_WHOLE = frozenset(_COMMON).union(*_GROUPS)
_UNWRITTEN = "\xa0−√‾"  # what a browser draws for a hyphen, a root or a bar, and measures its spaces by
_TAG = re.compile(rb"<[^>]*>")
_making = threading.Lock()  # the site's threads would share half-read fonts


def whole() -> bytes:
    """All of the font, as WOFF."""
    return _woff(_WHOLE)


def characters_of(page: bytes) -> frozenset[str]:
    """The characters that are written in the formulas of some HTML."""
    formulas = (b"<math" + each.partition(b"</math>")[0] for each in page.split(b"<math")[1:])
    return frozenset().union(*map(_written_in, formulas))


def embedded(page: bytes, usual: frozenset[str]) -> bytes:
    """Give a page that has formulas the font that they need, at the end of its style sheet.

    Most pages of a class have only the `usual` characters, those of the statements, and get a font of just those.
    """
    if b"<math" not in page:
        return page
    written = characters_of(page)
    if written <= usual:
        characters = _drawn_for(usual)
    else:
        characters = frozenset(_COMMON).union(*(group for group in _GROUPS if group & written))
    return page.replace(b"</style>", _rule(characters) + b"</style>", 1)


@lru_cache(maxsize=2048)
def _written_in(formula: bytes) -> frozenset[str]:
    return frozenset(html.unescape(_TAG.sub(b"", formula).decode()))


@cache
def _drawn_for(written: frozenset[str]) -> frozenset[str]:
    """The characters that a browser may draw for these: a letter is upright in `sin`, and italic on its own."""
    letters = {normalize("NFKC", each) for each in written}
    italics = {each for each in _COMMON if normalize("NFKC", each) in letters}
    return _WHOLE & written | italics | set(_UNWRITTEN)


@cache
def _rule(characters: frozenset[str]) -> bytes:
    data = base64.b64encode(_woff(characters))
    return b'@font-face { font-family: "Eigengrade Math"; src: url(data:font/woff;base64,%b); }\n' % data


@cache
def _woff(characters: frozenset[str]) -> bytes:
    key = digest(["math font", code_digest(), sorted(characters)])
    if not (font := Cache().get(key)):
        from grader.output.html.stix import math_font

        with _making:
            font = math_font(sorted(characters))
        Cache().set(key, font)
    return font
