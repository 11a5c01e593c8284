"""Split a cell's text at the delimiters of a solution, of hidden tests or of a mark scheme."""

import re

from msgspec import Struct

# What looks like a delimiter, and so may be one that is set where we can't see.
_STRAY = re.compile(r"^\W*+(?:begin|start)[\W_]{0,3}(?:solution|hidden|mark[\W_]?scheme)\w*+(?: \w++)?\W*+$", re.I)


class BadRegion(Exception):
    """The delimiters don't pair up. The message continues "Cell 3 …"."""


class Split(Struct):
    """A text, and what it is without its regions."""

    whole: str  # without the delimiters
    outside: str  # with the filler in each region's place
    inside: list[str]


def split(text: str, begin: str, end: str, filler: str = "") -> Split:
    """Find the regions that run from a line with `begin` in it to one with `end`."""
    whole: list[str] = []
    outside: list[str] = []
    regions: list[list[str]] = []
    is_inside = False
    for line in text.split("\n"):
        if begin in line:
            if is_inside:
                raise BadRegion(f"has `{begin}` twice without `{end}`")
            is_inside = True
            regions.append([])
            indent = line.removesuffix(line.lstrip())
            outside += [indent + each for each in filler.split("\n")] if filler else []
        elif end in line:
            if not is_inside:
                raise BadRegion(f"has `{end}` without `{begin}`, so what stands above it would be handed out")
            is_inside = False
        else:
            whole.append(line)
            (regions[-1] if is_inside else outside).append(line)
    if is_inside:
        raise BadRegion(f"has `{begin}` without `{end}`")
    return Split("\n".join(whole), "\n".join(outside), ["\n".join(lines) for lines in regions])


def refuse_stray_delimiters(text: str) -> None:
    """Raise BadRegion if a text that students are to get seems to have a secret region still."""
    for line in text.split("\n"):
        if _STRAY.match(line[:200]):
            raise BadRegion(
                f"has the line `{line.strip()[:60]}`, which is none of the course's delimiters, so what follows it "
                "would be handed out. Correct it, or set the delimiter in nbgrader_config.py"
            )
