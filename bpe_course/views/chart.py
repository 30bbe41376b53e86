"""What a chart holds, in the units of its own data. `chart_svg.py` and `chart_figure.py` can each draw any chart."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from math import ceil, floor, isfinite, log10
from typing import Literal

# This is the width of every chart, in pixels.
WIDTH = 720
# Each colour has one shade for a light page, and one for a dark page.
SHADES = {
    "blue": ("#0072b2", "#56b4e9"),
    "orange": ("#d55e00", "#f0913c"),
    "green": ("#009e73", "#009e73"),
    "purple": ("#9a4f96", "#cc79a7"),
    "grey": ("#555555", "#aaaaaa"),
    "ink": ("#111111", "#eeeeee"),
    "gold": ("#ffc400", "#ffc400"),
    "pale": ("#cfe6fa", "#1d4666"),
    "grid": ("#e2e2e2", "#383838"),
    "ground": ("#ffffff", "#111111"),
}
COLOURS = ["blue", "orange", "green", "purple", "grey"]
# Dashes, marks and hatches are written as matplotlib writes them.
DASHES, MARKS, HATCHES = ["-", "--", "-.", ":"], ["o", "s", "^", "D", "x"], ["", "///", "..."]
# On a log axis that starts at 0, the first step takes this share of the room of a tenfold step.
FIRST_STEP = 0.4
# An axis runs past its furthest value by this share of its length.
MARGIN = 0.05
Point = tuple[float, float]


@dataclass(frozen=True)
class Axis:
    """An axis runs from `low` to `high`. `ticks` gives the label of each place that has one."""

    title: str
    low: float
    high: float
    ticks: Mapping[float, str] = field(default_factory=dict)
    # A "symlog" axis is a log axis that is linear from 0 to `linear_to`. "names" is for groups of bars.
    scale: Literal["linear", "log", "symlog", "names"] = "linear"
    linear_to: float = 1

    def share(self, value: float) -> float:
        """Return how far along the axis a value lies, from 0 to 1."""
        low, high = self._stretched(self.low), self._stretched(self.high)
        return (self._stretched(value) - low) / (high - low)

    def can_show(self, value: float) -> bool:
        return isfinite(value) and (value > 0 or self.scale != "log")

    def _stretched(self, value: float) -> float:
        if self.scale == "symlog":
            steps = value / self.linear_to
            return FIRST_STEP * steps if steps < 1 else FIRST_STEP + log10(steps)
        return log10(value) if self.scale == "log" else value


@dataclass(frozen=True)
class Line:
    """A line joins its points, and has a gap at a point that is not a number. Its name goes in the key."""

    points: Sequence[Point]
    colour: str
    name: str = ""
    # With no dashes, only the marks are drawn.
    dashes: str = "-"
    mark: str = ""
    width: float = 2.4
    arrow: bool = False


@dataclass(frozen=True)
class Bars:
    """Each bar stands on 0, and has the middle of its top at one of the points."""

    points: Sequence[Point]
    colour: str
    name: str
    width: float
    hatch: str


@dataclass(frozen=True)
class Label:
    """A label is a few words at a point."""

    words: str
    point: Point
    colour: str = "ink"
    look: Literal["plain", "above", "boxed", "circled"] = "plain"


@dataclass(frozen=True)
class Pane:
    """A pane is one pair of axes, with what is drawn on them."""

    x: Axis
    y: Axis
    parts: Sequence[Line | Bars | Label]
    title: str = ""
    square: bool = False
    frame: Literal["axes", "box", "none"] = "axes"

    def can_show(self, point: Point) -> bool:
        return self.x.can_show(point[0]) and self.y.can_show(point[1])


@dataclass(frozen=True)
class Chart:
    """A chart is one or more panes side by side, under one key. `height` is that of a pane, in pixels."""

    panes: Sequence[Pane]
    height: int = 245

    @property
    def key(self) -> list[Line | Bars]:
        """List the parts that have names. A part that is drawn alike in several panes is listed once."""
        parts = (part for pane in self.panes for part in pane.parts if not isinstance(part, Label))
        return list({(part.name, part.colour): part for part in parts if part.name}.values())


def linear_axis(
    title: str, values: Iterable[float], low: float | None = None, high: float | None = None
) -> Axis:
    """Make an axis that takes in the values, unless `low` or `high` says where it ends.

    If every value is an `int`, the labels are whole numbers too.
    """
    finite = [value for value in values if isfinite(value)]
    least, most = min(finite, default=0), max(finite, default=0)
    least, most = least if low is None else low, most if high is None else high
    margin = MARGIN * (most - least if most > least else abs(least) or 1 / MARGIN)
    low = least - margin if low is None and least else least
    high = most + margin if high is None else most
    high = high if high > low else low + margin
    whole = all(isinstance(value, int) for value in finite)
    places = [place for place in round_numbers(low, high) if place.is_integer() or not whole]
    return Axis(title, low, high, _labelled(places))


def log_axis(title: str, values: Iterable[float]) -> Axis:
    """Make an axis on which each tenfold step takes the same room. It takes in the values that are above 0."""
    positive = [value for value in values if isfinite(value) and value > 0] or [1]
    low, high = min(positive) / 1.3, max(positive) * 1.3
    powers = range(floor(log10(low)), ceil(log10(high)))
    places = [10.0**power for power in powers if 10.0**power >= low]
    if len(places) < 2:
        places = [n * 10.0**power for power in powers for n in (1, 2, 3, 5, 7)]
    places = [place for place in places if low <= place <= high]
    return Axis(title, low, high, _labelled(places[:: len(places) // 9 + 1]), "log")


def log_axis_from_zero(title: str, high: float, first: int = 1) -> Axis:
    """Make a log axis that starts at 0. Its first step goes from 0 to `first`."""
    high = max(high, first)
    places = [0, *(first * 10**power for power in range(len(str(int(high // first)))))]
    return Axis(title, 0, high, _labelled(places), "symlog", first)


def round_numbers(low: float, high: float) -> list[float]:
    """Return up to nine evenly spaced labels for an axis.

    >>> round_numbers(0, 2), round_numbers(0, 50)
    ([0.0, 0.25, 0.5, 0.75, 1.0, 1.25, 1.5, 1.75, 2.0], [0.0, 10.0, 20.0, 30.0, 40.0, 50.0])
    >>> round_numbers(0, 20)
    [0.0, 5.0, 10.0, 15.0, 20.0]
    """
    least = (high - low) / 8
    power = 10.0 ** floor(log10(least))
    step = next(
        times * power for times in (1, 2, 2.5, 5, 10) if times * power >= least and times * power != 2.5
    )
    return [n * step for n in range(ceil(low / step - 1e-9), floor(high / step + 1e-9) + 1)]


def _labelled(places: Sequence[float]) -> dict[float, str]:
    return {place: f"{place:z,.10g}" for place in places}
