"""Draw a chart with matplotlib, for `Plot.figure` and `Plot.png`. This module is imported only to make those."""

from math import nan
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bpe_core.terms import valid_text

from .chart import FIRST_STEP, SHADES, Axis, Bars, Chart, Label, Line, Pane

INCHES, DOTS_AN_INCH = 8.0, 140
COLOUR = {name: light for name, (light, _) in SHADES.items()}
LOOKS: dict[str, dict[str, Any]] = {
    "plain": {},
    "above": {"va": "bottom"},
    "boxed": {"bbox": {"facecolor": "white", "edgecolor": "none", "pad": 2}},
    "circled": {"bbox": {"boxstyle": "circle", "facecolor": COLOUR["pale"]}},
}


def as_figure(chart: Chart) -> Figure:
    """Return a figure whose axes and lines hold the chart's own numbers, so that it can be changed further."""
    size = INCHES, 1 + chart.height / 90
    figure = Figure(figsize=size, dpi=DOTS_AN_INCH, layout="constrained", facecolor="white")
    drawn: dict[int, Any] = {}
    for axes, pane in zip(figure.subplots(1, len(chart.panes), squeeze=False)[0], chart.panes):
        drawn |= {id(part): _draw(axes, pane, part) for part in pane.parts}
        _frame(axes, pane)
    if names := [valid_text(part.name) for part in chart.key]:
        across = len(names) if sum(map(len, names)) + 6 * len(names) < 80 else 2
        handles = [drawn[id(part)] for part in chart.key]
        key = figure.legend(
            handles, names, loc="outside upper center", ncols=across, fontsize=12, frameon=False
        )
        for text in key.texts:
            text.set_parse_math(False)
    return figure


def _draw(axes: Axes, pane: Pane, part: Line | Bars | Label) -> Any:
    colour = COLOUR[part.colour]
    if isinstance(part, Label):
        look: dict[str, Any] = {"ha": "center", "va": "center", "size": 12, "parse_math": False} | LOOKS[
            part.look
        ]
        return axes.annotate(valid_text(part.words), part.point, color=colour, **look)
    xs, ys = [x for x, _ in part.points], [y if pane.y.can_show(y) else nan for _, y in part.points]
    if isinstance(part, Bars):
        return axes.bar(
            xs, ys, part.width, label=part.name, color=colour, hatch=part.hatch, edgecolor="white"
        )
    if part.arrow:
        head = {"arrowstyle": "-|>", "color": colour, "shrinkA": 0, "shrinkB": 0, "mutation_scale": 14}
        axes.annotate("", part.points[-1], part.points[-2], arrowprops=head)
    pen: dict[str, Any] = {"linestyle": part.dashes, "linewidth": 0.85 * part.width, "marker": part.mark}
    return axes.plot(xs, ys, color=colour, label=part.name, **pen)[0]


def _frame(axes: Axes, pane: Pane) -> None:
    sides: list[tuple[Axis, Any, Any]] = [
        (pane.x, axes.xaxis, axes.set_xscale),
        (pane.y, axes.yaxis, axes.set_yscale),
    ]
    for axis, side, scale in sides:
        if axis.scale == "symlog":
            scale("symlog", linthresh=axis.linear_to, linscale=FIRST_STEP)
        elif axis.scale == "log":
            scale("log")
        names = [valid_text(words) for words in axis.ticks.values()]
        crowded = axis.scale == "names" and len(names) * max(map(len, names), default=0) > 70
        slant: dict[str, Any] = {"rotation": 40, "ha": "right", "rotation_mode": "anchor"} if crowded else {}
        side.set_ticks(list(axis.ticks), names, size=11, parse_math=False, **slant)
        side.set_ticks([], minor=True)
        side.set_label_text(valid_text(axis.title), size=13, parse_math=False)
        if axis.scale != "names":
            side.grid(color=COLOUR["grid"])
    axes.set(xlim=(pane.x.low, pane.x.high), ylim=(pane.y.low, pane.y.high))
    axes.set_title(valid_text(pane.title), size=13, parse_math=False)
    axes.set(axisbelow=True, box_aspect=1 if pane.square else None, frame_on=pane.frame != "none")
    axes.spines[["top", "right"]].set_visible(pane.frame == "box")
