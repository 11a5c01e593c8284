"""Users' bytes as text, and users' names as keys."""

import io
import re
import unicodedata

import charset_normalizer

_UNICODE = ["utf_8", "utf_16"]
_WORD = re.compile(r"[^\W_]+")


def decode(data: bytes) -> str:
    """Read what an editor saved: UTF-8, UTF-16 or Windows-1252, with any line ends."""
    return _first_that_fits(data, [*_UNICODE, "cp1252", "latin_1"]) or ""  # the last fits any bytes


def decode_unicode(data: bytes) -> str | None:
    """Read UTF-8 or UTF-16, with any line ends. None for a code page: a few names can't tell which one it is."""
    return _first_that_fits(data, _UNICODE)


def _first_that_fits(data: bytes, encodings: list[str]) -> str | None:
    # With a sample of one character the library has nothing to guess from, and takes the first encoding that fits.
    best = charset_normalizer.from_bytes(
        data, steps=1, chunk_size=1, threshold=100, cp_isolation=encodings, preemptive_behaviour=False
    ).best()
    return None if best is None else io.StringIO(str(best), newline=None).read()


def words(text: str) -> list[str]:
    """The runs of letters and digits in a text, without case or accents."""
    if not text.isascii():
        text = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return _WORD.findall(text.casefold())


def squash(text: str) -> str:
    """What `Power_PCA`, `power-pca` and `PowerPCA` have in common."""
    return "".join(words(text))


def name_key(name: str) -> str:
    """Reduce a person's name to what stays the same across case, accents, spacing and word order."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", name.casefold()) if not unicodedata.combining(c))
    return " ".join(sorted(re.findall(r"\w+", plain)))


def shorten(text: str, limit: int) -> str:
    """Cut a text to `limit` characters, and say so."""
    return text if len(text) <= limit else f"{text[:limit]}… ({len(text) - limit:,} more characters)"
