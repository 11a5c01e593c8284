"""Users' bytes as text, and users' names as keys."""

import io
import re
import unicodedata

import charset_normalizer

_ENCODINGS = ["utf_8", "utf_16", "cp1252", "latin_1"]  # the last fits any bytes


def decode(data: bytes) -> str:
    """Read what an editor or a spreadsheet saved: UTF-8, UTF-16 or Windows-1252, with any line ends."""
    # With a sample of one character the library has nothing to guess from, and takes the first encoding that fits.
    best = charset_normalizer.from_bytes(
        data, steps=1, chunk_size=1, threshold=100, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    ).best()
    return io.StringIO(str(best), newline=None).read()


def name_key(name: str) -> str:
    """Reduce a person's name to what stays the same across case, accents, spacing and word order."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", name.casefold()) if not unicodedata.combining(c))
    return " ".join(sorted(re.findall(r"\w+", plain)))


def shorten(text: str, limit: int) -> str:
    """Cut a text to `limit` characters, and say so."""
    return text if len(text) <= limit else f"{text[:limit]}… ({len(text) - limit:,} more characters)"
