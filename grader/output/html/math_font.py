"""The font that formulas are set in, since a browser can't stretch a bracket without a maths font.

A report carries the part of it that it needs, and the site serves all of it. `stix.py` makes it, which is slow, so each
choice of characters is made once and cached.
"""

import base64
import string
import threading
from functools import cache

from grader.cache import Cache
from grader.digests import code_digest, digest


def _span(first: str, last: str) -> str:
    return "".join(map(chr, range(ord(first), ord(last) + 1)))


# A browser sets the `x` and `λ` of a formula as Unicode's italic letters, which therefore stand in no page's text.
_ALWAYS = (
    f"{string.ascii_letters}{string.digits} !%()*+,-./:;<=>?[]|{{}}\xa0"
    f"{_span('𝐴', '𝑧')}ℎ{_span('𝛼', '𝜛')}ΓΔΘΛΞΠΣΦΨΩ¯±·×ˆ˙˜‖‾…′←→↦⇒⇔∈∑−√∞≈≠≤≥⊤⊥⋅⋯⟨⟩ℝ"
)
# A page gets a whole group if it has any of its characters, so that a class's pages need only a few fonts between them.
_GROUPS = [
    frozenset(group) - frozenset(_ALWAYS)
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
_ASCII = bytes(range(128))
_making = threading.Lock()  # the site's threads would share half-read fonts


def whole() -> bytes:
    """All of the font, as WOFF."""
    return _woff(tuple(_GROUPS))


def embedded(page: bytes) -> bytes:
    """Give a page that has formulas the font that they need, at the end of its style sheet."""
    if b"<math" not in page:
        return page
    characters = set(page.translate(None, _ASCII).decode())
    rule = _rule(tuple(group for group in _GROUPS if group & characters))
    return page.replace(b"</style>", rule + b"</style>", 1)


@cache
def _rule(groups: tuple[frozenset[str], ...]) -> bytes:
    data = base64.b64encode(_woff(groups))
    return b'@font-face { font-family: "Eigengrade Math"; src: url(data:font/woff;base64,%b); }\n' % data


@cache
def _woff(groups: tuple[frozenset[str], ...]) -> bytes:
    characters = sorted(frozenset(_ALWAYS).union(*groups))
    key = digest(["math font", code_digest(), characters])
    if not (font := Cache().get(key)):
        from grader.output.html.stix import math_font

        with _making:
            font = math_font(characters)
        Cache().set(key, font)
    return font
