"""Decode a script whose first lines name its encoding, as in `# coding: cp1250`."""

import io
import tokenize


def declared_text(data: bytes) -> str:
    """The text in the encoding that it names; or "" if it names none that fits, or has been saved as UTF-8 since."""
    if data.decode(errors="ignore").encode() == data:
        return ""
    try:
        encoding, _ = tokenize.detect_encoding(io.BytesIO(data.decode("ascii", "ignore").encode()).readline)
        return io.TextIOWrapper(io.BytesIO(data), encoding).read().encode().decode()  # no half characters
    except (SyntaxError, ValueError, LookupError):
        return ""
