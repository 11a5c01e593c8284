"""What an author's `figure_<name>` functions draw with.

The values come from student code, so each is converted as `expect` would, thinned to what a small chart can show,
and rounded. A value that can't be drawn raises `Mismatch`.
"""

import math
import struct
import zlib
from typing import Any, Literal

import numpy as np

from grader.judge.checks import expect
from grader.judge.checks.mismatch import Mismatch
from grader.record import Panel, Series

SeriesKind = Literal["line", "points", "bars", "arrows"]
MOST_MARKS: dict[SeriesKind, int] = {"line": 400, "points": 600, "bars": 128, "arrows": 16}
MOST_SERIES = 12
LONGEST_SIDE = 128  # pixels
LONGEST_LABEL = 80
LARGEST_VALUE = 1e150  # so that no difference or product of coordinates overflows


def chart(*series: Series, title: str = "", x_label: str = "", y_label: str = "", equal_axes: bool = False) -> Panel:
    """Draw series on one pair of axes. With `equal_axes`, angles and circles look as they are."""
    return Panel(_label(title), list(series[:MOST_SERIES]), _label(x_label), _label(y_label), equal_axes)


def line(x: Any, y: Any, label: str = "") -> Series:
    """A curve through the points, in their order."""
    return _series("line", x, y, label)


def points(x: Any, y: Any, label: str = "") -> Series:
    """A scatter of points."""
    return _series("points", x, y, label)


def bars(x: Any, y: Any, label: str = "") -> Series:
    """A bar of height y at each x."""
    return _series("bars", x, y, label)


def arrows(x: Any, y: Any, label: str = "") -> Series:
    """An arrow from the origin to each point."""
    return _series("arrows", x, y, label)


def image(array2d: Any, title: str = "") -> Panel:
    """A matrix in shades of grey, from black at its smallest entry to white at its largest."""
    values = expect.array(array2d, (None, None), "The image")
    if not values.size:
        raise Mismatch("shape", "The image: empty.", "", values)
    step = math.ceil(max(values.shape) / LONGEST_SIDE)
    values = values[::step, ::step].clip(-LARGEST_VALUE, LARGEST_VALUE)
    shades = (values - values.min()) / (np.ptp(values) or 1) * 255
    return Panel(_label(title), png=_png(shades.round().astype(np.uint8)))


def _series(kind: SeriesKind, x: Any, y: Any, label: str) -> Series:
    across = expect.array(x, (None,), "The x values")
    up = expect.array(y, across.shape, "The y values")
    if len(across) > MOST_MARKS[kind]:
        kept = np.linspace(0, len(across) - 1, MOST_MARKS[kind]).round().astype(int)
        across, up = across[kept], up[kept]
    return Series(kind, _rounded(across), _rounded(up), _label(label))


def _rounded(values: expect.Array) -> list[float]:
    """Keep four digits of the spread, which is finer than a pixel and drops the noise of the arithmetic."""
    if not values.size:
        return []
    values = values.clip(-LARGEST_VALUE, LARGEST_VALUE)
    largest = np.abs(values).max()
    spread = max(np.ptp(values) or largest, largest * 1e-6, 1 / LARGEST_VALUE)
    rounded: list[float] = (values.round(4 - math.floor(math.log10(spread))) + 0.0).tolist()
    return rounded


def _label(text: str) -> str:
    return str(text)[:LONGEST_LABEL]


def _png(shades: expect.Array) -> bytes:
    """An 8-bit greyscale PNG. Importing an imaging library would cost more than grading the exercise."""

    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    height, width = shades.shape
    rows = np.hstack([np.zeros((height, 1), np.uint8), shades])  # each row starts with its filter: none
    header = struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0)
    chunks = chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(rows.tobytes(), 1)) + chunk(b"IEND", b"")
    return b"\x89PNG\r\n\x1a\n" + chunks
