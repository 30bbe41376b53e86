"""Plots of curves, lines and bars. Each tells its series apart by pattern as well as by colour."""

from __future__ import annotations

import warnings
from base64 import b64encode
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from io import BytesIO
from itertools import cycle
from math import isfinite
from typing import TYPE_CHECKING, Any

from bpe_core.terms import valid_text

from .chart import (
    COLOURS,
    DASHES,
    HATCHES,
    MARKS,
    WIDTH,
    Axis,
    Bars,
    Chart,
    Label,
    Line,
    Pane,
    Point,
    linear_axis,
    log_axis,
    log_axis_from_zero,
)
from .chart_svg import Drawing
from .markup import Html, tag

if TYPE_CHECKING:
    from matplotlib.figure import Figure

LOG_TITLE = "merges (each labelled step is ten times the last)"
# A value is written over its bar if the values of all the bars have no more letters than this.
ROOM_FOR_VALUES = 52
Series = Mapping[str, Sequence[float]]
Bundle = tuple[dict[str, Any], dict[str, Any]]


class Plot:
    """A chart that a notebook can show, with words for those who cannot see it. `dots` are points to mark."""

    def __init__(self, chart: Chart, description: str, dots: Sequence[Point] = ()) -> None:
        self.chart, self.description, self._dots = chart, valid_text(description), dots

    @cached_property
    def drawing(self) -> Drawing:
        return Drawing(self.chart)

    @property
    def svg(self) -> Html:
        return self.drawing.svg(*map(self.drawing.pin, self._dots))

    @cached_property
    def figure(self) -> Figure:
        """Return the same chart as a matplotlib figure."""
        from .chart_figure import as_figure

        figure = as_figure(self.chart)
        for x, y in self._dots:
            figure.axes[0].plot(x, y, "o", markersize=11, color="#ffc400", markeredgecolor="#111111")
        return figure

    @cached_property
    def png(self) -> bytes:
        from PIL import Image

        drawn, picture = BytesIO(), BytesIO()
        with warnings.catch_warnings():
            # matplotlib's font lacks many scripts. The SVG, which is what a reader sees, has them all.
            warnings.filterwarnings(
                "ignore", "Glyph|Matplotlib currently does not support|constrained_layout"
            )
            self.figure.savefig(drawn, format="png")
        # With few colours, the file is a third of the size.
        Image.open(drawn).convert("RGB").quantize(128, Image.Quantize.MAXCOVERAGE).save(picture, format="png")
        return picture.getvalue()

    def as_html(self) -> Html:
        return image("image/svg+xml", self.svg.encode(), self.description)

    def _repr_mimebundle_(self, **_: object) -> Bundle:
        """Return the SVG, and a PNG too, because an untrusted notebook shows no SVG."""
        bundle = {"image/svg+xml": str(self.svg), "text/plain": self.description}
        # The browser edition has no matplotlib, and needs no PNG.
        with suppress(ImportError):
            return {"image/png": self.png} | bundle, {"image/png": {"width": WIDTH}}
        return bundle, {}


def image(kind: str, data: bytes, description: str) -> Html:
    """Make a picture that is stored inside its page. `kind` is its media type."""
    address = f"data:{kind};base64,{b64encode(data).decode()}"
    return tag("img", src=address, alt=description, style="display:block;width:100%")


def curves(
    series: Series,
    levels: Mapping[str, float] | None = None,
    *,
    log: bool = False,
    ends: bool = False,
    top: float | None = None,
    ylabel: str = "tokens per word",
) -> Plot:
    """Plot curves that have a value for each merge count from 0, and level lines to compare them with.

    `ends` puts each curve's last value in the legend. `top` shows only the values from 1 up to `top`.
    """
    levels = levels or {}
    most = max([1, *(len(values) - 1 for values in series.values())])
    named = {f"{k}: ends at {v[-1]:.2f}" if ends and len(v) else str(k): v for k, v in series.items()}
    drawn = styled(range(most + 1), named)
    for name, level in levels.items():
        drawn.append(Line([(0, level), (most, level)], "ink", f"{name}: {level:.2f}", ":", width=1.8))
    x = log_axis_from_zero(LOG_TITLE, most) if log else linear_axis("merges", [0], high=most)
    y = linear_axis(ylabel, [0.0, *heights(drawn)], 1 if top else None, top or None)
    description = f"Plot of {ylabel} against merges: {', '.join(map(str, [*series, *levels]))}"
    return Plot(Chart([Pane(x, y, drawn)]), description)


def lines(
    xs: Sequence[float], series: Series, xlabel: str, ylabel: str, *, log: bool = False, bottom: float = 0
) -> Plot:
    """Plot a few measured points for each series, joined by lines. `log` applies to both axes."""
    drawn = styled(xs, series, MARKS[:4])
    if log:
        x, y = log_axis(xlabel, xs), log_axis(ylabel, heights(drawn))
    else:
        x, y = linear_axis(xlabel, xs), linear_axis(ylabel, [0, *heights(drawn)], bottom or None)
    trends = (
        f"{name} goes from {values[0]:,.2f} at {xs[0]:,g} to {values[-1]:,.2f} at {xs[len(values) - 1]:,g}"
        for name, values in series.items()
        if len(values)
    )
    return Plot(Chart([Pane(x, y, drawn)]), f"Plot of {ylabel} against {xlabel}: {'; '.join(trends)}")


def bars(series: Mapping[str, Mapping[str, float]], ylabel: str) -> Plot:
    """Plot groups of bars, with one bar from each series. Every series has a value for every group."""
    groups, width = list(next(iter(series.values()), {})), 0.8 / max(1, len(series))
    drawn = []
    for n, ((name, values), colour, hatch) in enumerate(zip(series.items(), cycle(COLOURS), cycle(HATCHES))):
        tops = [(i - 0.4 + width * (n + 0.5), values[group]) for i, group in enumerate(groups)]
        drawn.append(Bars(tops, colour, str(name), width, hatch))
    tops = [(x, y) for part in drawn for x, y in part.points if isfinite(y)]
    labels = [Label(f"{y:,.2f}", (x, max(y, 0)), look="above") for x, y in tops]
    if len(labels) * max((len(label.words) for label in labels), default=0) > ROOM_FOR_VALUES:
        labels = []
    x = Axis("", -0.5, max(1, len(groups)) - 0.5, dict(enumerate(map(str, groups))), "names")
    # The axis is made a little longer, to leave room for the values.
    y = linear_axis(ylabel, [0.0, *(1.06 * y for y in heights(drawn))])
    found = "; ".join(f"{name} {_extremes(values)}" for name, values in series.items() if values)
    return Plot(Chart([Pane(x, y, [*drawn, *labels])]), " ".join(f"Bar chart of {ylabel}: {found}".split()))


def _extremes(values: Mapping[str, float]) -> str:
    """Say in words which group has the lowest value, and which has the highest."""
    low, high = min(values, key=values.__getitem__), max(values, key=values.__getitem__)
    return f"is lowest for {low} ({values[low]:,.2f}) and highest for {high} ({values[high]:,.2f})"


def side_by_side(merges: Sequence[int], panels: Mapping[str, Series]) -> Plot:
    """Draw a plot for each of `panels`, which are named by what they measure, against the same merge counts."""
    x, panes = log_axis_from_zero("merges", max(merges, default=0), first=100), []
    for ylabel, series in panels.items():
        drawn = styled(merges, series, ["."])
        # The title of the axis already names a line that is alone.
        drawn = [replace(drawn[0], name="", colour="grey")] if len(drawn) == 1 else drawn
        panes.append(Pane(x, linear_axis(ylabel, heights(drawn)), drawn))
    return Plot(Chart(panes, height=205), f"Plots of {' and '.join(panels)} against merges")


def marker(plot: Plot, x: float, y: float, panel: int = 0) -> Html:
    """Draw a see-through layer with a dot at (x, y). To move it is far cheaper than to redraw the plot."""
    words = f"Marker at {x:g} merges, {y:.2f} {plot.chart.panes[panel].y.title}"
    look = {"viewBox": f"0 0 {WIDTH} {plot.drawing.height}", "style": "display:block;width:100%"}
    return tag("svg", plot.drawing.pin((x, y), panel), **look, role="img", **{"aria-label": words})


def styled(xs: Sequence[float], series: Series, marks: Sequence[str] = ("",)) -> list[Line]:
    """Make a line of each series, with a colour, dashes and a mark that the lines beside it lack."""
    pens = zip(series.items(), cycle(COLOURS), cycle(DASHES), cycle(marks))
    return [
        Line(list(zip(xs, ys)), colour, str(name), dashes, mark) for (name, ys), colour, dashes, mark in pens
    ]


def heights(parts: Sequence[Line | Bars]) -> list[float]:
    """List the y of every point of these parts."""
    return [y for part in parts for _, y in part.points]
