"""Users' bytes as text, and users' names as keys."""

import io
import re
import unicodedata

import charset_normalizer


def decode(data: bytes) -> str:
    """Read what an editor or a spreadsheet saved: UTF-8, UTF-16 or Windows-1252, with any line ends."""
    best = charset_normalizer.from_bytes(
        data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=100, preemptive_behaviour=False
    ).best()
    return io.StringIO(str(best or ""), newline=None).read()


def name_key(name: str) -> str:
    """Reduce a person's name to what stays the same across case, accents, spacing and word order."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", name.casefold()) if not unicodedata.combining(c))
    return " ".join(sorted(re.findall(r"\w+", plain)))


def shorten(text: str, limit: int) -> str:
    """Cut a text to `limit` characters, and say so."""
    return text if len(text) <= limit else f"{text[:limit]}… ({len(text) - limit:,} more characters)"
