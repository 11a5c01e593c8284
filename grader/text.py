"""Decode users' bytes, reduce their text to words and keys, and word the parts of messages."""

import contextlib
import io
import re
import unicodedata
from collections.abc import Iterable, Sequence

_UNICODE = ["utf_8", "utf_16"]
_WORD = re.compile(r"[^\W_]+")


def decode(data: bytes) -> str:
    """Read what an editor saved: UTF-8, UTF-16 or Windows-1252, with any line ends."""
    return _first_that_fits(data, [*_UNICODE, "cp1252", "latin_1"]) or ""  # the last fits any bytes


def decode_unicode(data: bytes) -> str | None:
    """Read UTF-8 or UTF-16, with any line ends. None for a code page: a few names can't tell which one it is."""
    return _first_that_fits(data, _UNICODE)


def _first_that_fits(data: bytes, encodings: list[str]) -> str | None:
    with contextlib.suppress(UnicodeDecodeError):  # nearly every file, which spares the slow import
        return _with_plain_line_ends(data.decode("utf-8-sig"))
    import charset_normalizer

    # With a sample of one character the library has nothing to guess from, and takes the first encoding that fits.
    best = charset_normalizer.from_bytes(
        data, steps=1, chunk_size=1, threshold=100, cp_isolation=encodings, preemptive_behaviour=False
    ).best()
    return None if best is None else _with_plain_line_ends(str(best))


def _with_plain_line_ends(text: str) -> str:
    return io.StringIO(text, newline=None).read()


def words(text: str) -> list[str]:
    """List the runs of letters and digits in a text, without case or accents."""
    return _WORD.findall(_without_accents(text).casefold())


def squash(text: str) -> str:
    """Join a text's words, so that `Power_PCA`, `power-pca` and `PowerPCA` are equal."""
    return "".join(words(text))


def name_key(name: str) -> str:
    """Reduce a name to the key that seeds its personal inputs: the same in any case, accents and word order.

    Its results must never change, or students would get other inputs. To compare people, see submissions/identity.py.
    """
    return " ".join(sorted(re.findall(r"\w+", _without_accents(name.casefold()))))


def _without_accents(text: str) -> str:
    if text.isascii():
        return text
    return "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))


def shorten(text: str, limit: int) -> str:
    """Cut a text to `limit` characters, and say so."""
    return text if len(text) <= limit else f"{text[:limit]}… ({len(text) - limit:,} more characters)"


def shared_length(one: Sequence[str], other: Sequence[str]) -> int:
    """How many letters or words two sequences have in common at their start."""
    pairs = enumerate(zip(one, other, strict=False))
    return next((index for index, (first, second) in pairs if first != second), min(len(one), len(other)))


def listing(names: Iterable[str], most: int = 10) -> str:
    """List some names for a message, with a count of the rest."""
    every = list(dict.fromkeys(names))
    return ", ".join(every[:most]) + (f" and {len(every) - most:,} more" if len(every) > most else "")


def counted(count: int, noun: str) -> str:
    """A number with its noun, which takes an s unless it is 1."""
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def fenced(code: str, language: str) -> str:
    """Make a block of code in Markdown, which no backticks in the code can end."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}{language}\n{code}\n{fence}"
