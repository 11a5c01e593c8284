"""The geometry of a chart: ticks and SVG paths, for the macro in `reports/chart.html` to lay out."""

import math
from itertools import pairwise

from msgspec import Struct

from grader.record import Panel, Series

# In the units of the macro's viewBox, which is 340 wide and 260 high.
LEFT, RIGHT, TOP, BOTTOM = 54, 328, 10, 218
MOST_STEPS = 7  # between ticks
COLOURS = 6
DASHES = ("none", "7 4", "2 3", "9 3 2 3")
# Relative paths around a point. With the dashes, they tell series apart without colour.
SHAPES = (
    "m-2.5 0a2.5 2.5 0 1 0 5 0a2.5 2.5 0 1 0-5 0",
    "m-2.5-2.5l5 5m0-5l-5 5",
    "m0-3l3 5h-6z",
    "m-2.2-2.2h4.4v4.4h-4.4z",
    "m-3 0h6m-3-3v6",
    "m0-3.2l3 3.2l-3 3.2l-3-3.2z",
    "m0 3l3-5h-6z",
    "m-3 0h6m-4.5-2.6l3 5.2m0-5.2l-3 5.2",
    "m3 0l-5 3v-6z",
    "m-3 0l5 3v-6z",
    "m-2.5-2.5h5l-5 5h5z",
    "m0 3v-3l-2.6-2m2.6 2l2.6-2",
)


class Axis(Struct, frozen=True):
    """A range of values, and the coordinates of its two ends."""

    low: float
    high: float
    start: float
    end: float

    def place(self, values: list[float]) -> list[float]:
        """Convert values to coordinates."""
        low, start, scale = self.low, self.start, (self.end - self.start) / (self.high - self.low)
        return [start + (value - low) * scale for value in values]

    def ticks(self, *, whole: bool) -> list[tuple[float, str]]:
        """Choose round values in the range, and return each one's coordinate and label."""
        rough = (self.high - self.low) / MOST_STEPS
        power = 10.0 ** math.floor(math.log10(rough))
        step = next(power * factor for factor in (1, 2, 5, 10, 20) if power * factor >= rough)
        step = max(step, 1) if whole else step
        values = [index * step for index in range(math.ceil(self.low / step), math.floor(self.high / step) + 1)]
        texts = (f"{value:g}".replace("-", "−") for value in values)
        return [(round(at, 1), text) for at, text in zip(self.place(values), texts, strict=True)]


class ChartMark(Struct, frozen=True):
    """One series as a path, with a sample of it for the legend."""

    kind: str
    label: str
    colour: int
    dash: str
    path: str
    sample: str


class Drawing(Struct, frozen=True):
    """A panel, laid out."""

    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]
    marks: list[ChartMark]


def draw(panel: Panel, like: Panel | None = None) -> Drawing:
    """Lay out a panel, on the axes of `like` if it fits there, so that the two can be compared by eye."""
    across, up = _axes(panel)
    if like is not None and like.series:
        other = _axes(like)
        if all(map(_covers, other, _extent(panel))):
            across, up = other
    whole = all(value.is_integer() for series in panel.series for value in map(float, series.x))
    marks = [_mark(panel, index, across, up) for index in range(len(panel.series))]
    return Drawing(across.ticks(whole=whole and not panel.equal_axes), up.ticks(whole=False), marks)


def _covers(axis: Axis, values: list[float]) -> bool:
    return axis.low <= min(values, default=0) and max(values, default=0) <= axis.high


def _extent(panel: Panel) -> tuple[list[float], list[float]]:
    """Values that the two axes must cover."""
    across: list[float] = []
    up: list[float] = []
    for series in panel.series:
        if series.x:
            margin = _spacing(series) / 2 if series.kind == "bars" else 0
            across += [min(series.x) - margin, max(series.x) + margin]
            up += [min(series.y), max(series.y)]
            if series.kind == "arrows":
                across.append(0)
            if series.kind in ("arrows", "bars"):
                up.append(0)
    return across, up


def _axes(panel: Panel) -> tuple[Axis, Axis]:
    (x_middle, x_reach), (y_middle, y_reach) = map(_span, _extent(panel))
    if panel.equal_axes:
        aspect = (RIGHT - LEFT) / (BOTTOM - TOP)
        x_reach, y_reach = max(x_reach, y_reach * aspect), max(y_reach, x_reach / aspect)
    across = Axis(x_middle - x_reach, x_middle + x_reach, LEFT, RIGHT)
    return across, Axis(y_middle - y_reach, y_middle + y_reach, BOTTOM, TOP)


def _span(values: list[float]) -> tuple[float, float]:
    """The middle of the values, and how far an axis reaches to each side of it."""
    low, high = min(values, default=0), max(values, default=0)
    middle = (low + high) / 2
    return middle, max(0.54 * (high - low), abs(middle) * 1e-4) if high > low else abs(middle) / 2 or 1


def _spacing(series: Series) -> float:
    return min((right - left for left, right in pairwise(sorted(set(series.x)))), default=1)


def _mark(panel: Panel, index: int, across: Axis, up: Axis) -> ChartMark:
    series = panel.series[index]
    rank = sum(other.kind == series.kind for other in panel.series[:index])
    points = list(zip(across.place(series.x), up.place(series.y), strict=True))
    dash = DASHES[rank % len(DASHES)]
    if series.kind == "points" or (series.kind == "line" and len(points) == 1):
        shape, dash = SHAPES[rank % len(SHAPES)], "none"
        path, sample = "".join(f"M{x:.0f} {y:.0f}{shape}" for x, y in points), f"M12 6{shape}"
    elif series.kind == "line":
        path = "M" + " ".join(f"{x:.1f} {y:.1f}" for x, y in points) if points else ""
        sample = "M0 6h24"
    elif series.kind == "arrows":
        origin = across.place([0])[0], up.place([0])[0]
        path, sample = "".join(_arrow(origin, tip) for tip in points), _arrow((0, 6), (23, 6))
    else:
        left, right = across.place([0, _spacing(series)])
        count = sum(other.kind == "bars" for other in panel.series)
        width, floor = 0.8 * (right - left) / count, up.place([0])[0]
        shift = (rank - count / 2) * width
        path = "".join(f"M{x + shift:.1f} {floor:.1f}V{y:.1f}h{width:.1f}V{floor:.1f}z" for x, y in points)
        sample = "M6 1h12v10h-12z"
    return ChartMark(series.kind, series.label, index % COLOURS, dash, path, sample)


def _arrow(tail: tuple[float, float], tip: tuple[float, float]) -> str:
    (tail_x, tail_y), (x, y) = tail, tip
    angle = math.atan2(y - tail_y, x - tail_x)
    barbs = "L".join(
        f"{x - 7 * math.cos(angle + turn):.1f} {y - 7 * math.sin(angle + turn):.1f}" for turn in (-0.4, 0.4)
    )
    return f"M{tail_x:.1f} {tail_y:.1f}L{x:.1f} {y:.1f}L{barbs}L{x:.1f} {y:.1f}"
