"""Find people by any part of a name, id or email, as it is typed on any keyboard.

`reports/grid.js` takes the same steps in the class report, with these tables. Whether two names are one person is
another question, which `submissions/identity.py` answers.
"""

import re
import unicodedata
from functools import lru_cache

# Letters from which Unicode can take no accent, and apostrophes that it counts as letters.
PLAIN = {
    "ł": "l", "ø": "o", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "ŧ": "t", "ŋ": "n", "ə": "e", "ɛ": "e", "ɔ": "o",
    "æ": "ae", "œ": "oe", "ß": "ss", "þ": "th", "ς": "σ", "ʼ": "", "ʻ": "", "ʹ": "", "ʾ": "", "ʿ": "",
}  # fmt: skip
# The ways in which people write letters that their keyboard lacks: as above, spelt out, or as the nearest letter.
WAYS: list[dict[str, str]] = [
    {},
    {"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa", "đ": "dj", "ð": "dh"},
    {"æ": "a", "ə": "a", "þ": "t"},
]
BETWEEN_TERMS = r"[\s,]+|(?<!\d)[-‐‑–](?!\d)"  # a hyphen beside a digit is part of an id

_PLAIN = str.maketrans(PLAIN)
_WAYS = [str.maketrans(way) for way in WAYS]


class Search:
    """What someone typed into a search box."""

    def __init__(self, typed: str) -> None:
        self._terms = [_spellings(term) for term in re.split(BETWEEN_TERMS, typed) if plain(term)]

    def finds(self, details: str) -> bool:
        """Whether each term is part of a word of these details, in any order."""
        return all(any(spelling in _searched(details) for spelling in term) for term in self._terms)


@lru_cache(maxsize=10_000)
def plain(text: str) -> str:
    """Reduce each word to its plain letters and digits: `Łukasz D’Angelo` is `lukasz dangelo`."""
    words = (unicodedata.normalize("NFKD", word).lower().translate(_PLAIN) for word in text.split())
    return " ".join(re.sub(r"[\W_]", "", word) for word in words)


def _spellings(text: str) -> set[str]:
    composed = unicodedata.normalize("NFC", text).lower()
    return {plain(composed.translate(way)) for way in _WAYS}


@lru_cache(maxsize=10_000)
def _searched(details: str) -> str:
    return " ".join(_spellings(details))
