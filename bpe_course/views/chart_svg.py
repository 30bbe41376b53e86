"""Draw a chart as SVG. It needs no library, and takes the page's light or dark colours. Sizes are in pixels."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from math import atan2, cos, degrees, radians, sin
from unicodedata import category, east_asian_width

from .chart import SHADES, WIDTH, Axis, Bars, Chart, Label, Line, Pane, Point
from .markup import Html, join, tag

# A phone shrinks the picture, so its letters are drawn larger. The layout leaves room for those larger letters.
LETTER, ROW, GAP = 10, 21, 8
# The key has a sample of each line before its name.
SAMPLE = 36
# A mark at the edge of a pane may stick out this far.
OVERHANG = 7
LONGEST_NAME = 36 * LETTER
DASHES = {"-": "", "--": "8 4", "-.": "12 4 2 4", ":": "2 3"}
MARKS = {
    ".": "m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0",
    "o": "m-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0",
    "s": "m-4-4h8v8h-8z",
    "^": "m0-5.5l5 9.5h-10z",
    "D": "m0-5.5l5.5 5.5-5.5 5.5-5.5-5.5z",
    "x": "m-4-3l1-1 7 7-1 1zm7-1l1 1-7 7-1-1z",
}
HATCHES = {
    "///": ("stripes", "M0 8L8 0H6L0 6zM8 8V6L6 8z"),
    "...": ("dots", "M1 1h2v2H1zM5 5h2v2H5z"),
}
LIGHT, DARK = (" ".join(f".{name}{{color:{pair[n]}}}" for name, pair in SHADES.items()) for n in (0, 1))
STYLE = f"""
svg{{font:15px system-ui,sans-serif}} text,rect,circle,.filled{{fill:currentColor}}
.line{{fill:none;stroke:currentColor}} .gold{{stroke:#111}} {LIGHT}
@media (prefers-color-scheme:dark){{{DARK}}}
@media (max-width:480px){{svg{{font-size:19px}}}}
"""


@dataclass(frozen=True)
class Area:
    """An area is the rectangle of the picture that one pane's axes span."""

    pane: Pane
    left: float
    right: float
    top: float
    bottom: float

    def x(self, value: float) -> float:
        return self.left + (self.right - self.left) * self.pane.x.share(value)

    def y(self, value: float) -> float:
        return self.bottom - (self.bottom - self.top) * self.pane.y.share(value)

    def place(self, point: Point) -> Point:
        return self.x(point[0]), self.y(point[1])


class Drawing:
    """A drawing is a chart that has been laid out: the key at the top, and under it an area for each pane."""

    def __init__(self, chart: Chart) -> None:
        key, top = _key(chart.key)
        share = WIDTH / len(chart.panes)
        top += ROW * max(len(_wrapped(pane.title, share)) for pane in chart.panes)
        self.areas = [
            _area(pane, n * share, share, top, top + chart.height) for n, pane in enumerate(chart.panes)
        ]
        under = [_under(area) for area in self.areas]
        self.height = round(max(bottom for _, bottom in under))
        self._body = join(key, *(labels for labels, _ in under), *map(_pane, self.areas))

    def svg(self, *extras: Html) -> Html:
        """Return the whole picture, with `extras` over it."""
        hatches = (
            tag(
                "pattern", _filled(route, "ground"), id=name, width=8, height=8, patternUnits="userSpaceOnUse"
            )
            for name, route in HATCHES.values()
        )
        return tag(
            "svg",
            tag("style", Html(STYLE)),
            *hatches,
            _shape("rect", "ground", width=WIDTH, height=self.height),
            self._body,
            *extras,
            xmlns="http://www.w3.org/2000/svg",
            width=WIDTH,
            height=self.height,
            viewBox=f"0 0 {WIDTH} {self.height}",
        )

    def pin(self, point: Point, pane: int = 0) -> Html:
        """Draw a large dot at a point, on a stem. It needs no style sheet, so it can lie over the picture."""
        area = self.areas[pane]
        x, y = area.place(point)
        stem = _shape("path", d=f"M{x:.1f} {area.bottom:.1f}V{y:.1f}", stroke="#808080", stroke_width=2)
        return join(
            stem, _shape("circle", cx=x, cy=y, r=7, style="fill:#ffc400;stroke:#111;stroke-width:1.6")
        )


def _key(parts: Sequence[Line | Bars]) -> tuple[Html, float]:
    """Draw the key, and say where it ends. Names fill a row, and then begin the next."""
    drawn, start = [], 4 * GAP
    x, y, bottom = float(start), 2.0 * GAP, 0.0
    for part in parts:
        rows = _wrapped(part.name, WIDTH - start - SAMPLE)
        wide = SAMPLE + max(map(_width, rows), default=0)
        if x > start and x + wide > WIDTH:
            x, y = start, bottom + ROW / 2
        if isinstance(part, Bars):
            drawn.append(_bar(part, x, x + SAMPLE - GAP, y - 7, y + 7))
        else:
            ends = [(x, y), (x + SAMPLE - GAP, y)]
            drawn += [_stroke(part, [ends]), _marks(part, [(x + (SAMPLE - GAP) / 2, y)])]
        drawn.append(_rows(rows, x + SAMPLE, y, "start"))
        x, bottom = x + wide + GAP, max(bottom, y + ROW * (len(rows) - 0.5))
    return join(*drawn), bottom + 2 * GAP


def _area(pane: Pane, start: float, share: float, top: float, bottom: float) -> Area:
    """Fit a pane into its share of the width, with room on its left for the title and labels of its y axis."""
    title = ROW * len(_wrapped(pane.y.title, bottom - top + 2 * ROW))
    left = start + title + max(map(_width, pane.y.ticks.values()), default=0) + GAP * 1.5
    right = start + share - (3 * GAP if share == WIDTH else GAP)
    spare = max(0, right - left - (bottom - top)) / 2 if pane.square else 0
    return Area(pane, left + spare, right - spare, top, bottom)


def _pane(area: Area) -> Html:
    pane, left, right, top, bottom = area.pane, area.left, area.right, area.top, area.bottom
    grid = [f"M{left:.1f} {area.y(y):.1f}H{right:.1f}" for y in pane.y.ticks]
    grid += [f"M{area.x(x):.1f} {top:.1f}V{bottom:.1f}" for x in pane.x.ticks if pane.x.scale != "names"]
    axes = f"M{left:.1f} {top:.1f}V{bottom:.1f}H{right:.1f}"
    frame = {"axes": axes, "box": f"{axes}V{top:.1f}z", "none": ""}[pane.frame]
    heading, title = _wrapped(pane.title, right - left), _wrapped(pane.y.title, bottom - top + 2 * ROW)
    title_x = left - GAP - max(map(_width, pane.y.ticks.values()), default=0) - ROW * (len(title) - 0.5)
    x, y, width, height = left - OVERHANG, top - OVERHANG, right - left, bottom - top
    window = {"x": x, "y": y, "width": width + 2 * OVERHANG, "height": height + 2 * OVERHANG}
    drawn = [piece for part in pane.parts if not isinstance(part, Label) for piece in _part(area, part)]
    return join(
        _shape("path", "line grid", d="".join(grid)),
        # An inner <svg> cuts off whatever leaves it.
        _shape("svg", "", *drawn, viewBox=" ".join(f"{n:.1f}" for n in window.values()), **window),
        _shape("path", "line grey", d=frame),
        *(_label(area, part) for part in pane.parts if isinstance(part, Label) and pane.can_show(part.point)),
        *(_text(words, left - GAP, area.y(y), "end") for y, words in pane.y.ticks.items()),
        tag("g", _rows(title, -(top + bottom) / 2, title_x), transform="rotate(-90)"),
        _rows(heading, (left + right) / 2, top - ROW * (len(heading) - 0.3)),
    )


def _under(area: Area) -> tuple[Html, float]:
    """Draw the labels and the title of the x axis, and say where they end."""
    axis, top = area.pane.x, area.bottom + GAP + ROW / 2
    labels, height = _names(area, top) if axis.scale == "names" else _numbers(area, axis, top)
    title = _wrapped(axis.title, area.right - area.left)
    drawn = join(labels, _rows(title, (area.left + area.right) / 2, top + height + 2))
    return drawn, top + height + ROW * len(title)


def _numbers(area: Area, axis: Axis, top: float) -> tuple[Html, float]:
    """Write the numbers under an axis. If they would touch, write every second one, or every third."""
    ticks = [(area.x(x), words) for x, words in axis.ticks.items()]
    for step in range(1, len(ticks) + 1):
        if all(b - a >= _width(one + other) / 2 for (a, one), (b, other) in pairwise(ticks[::step])):
            kept = ((min(x, WIDTH - _width(words) / 2), words) for x, words in ticks[::step])
            return join(*(_text(words, x, top) for x, words in kept)), ROW
    return Html(), 0


def _names(area: Area, top: float) -> tuple[Html, float]:
    """Write every group's name: level if they all fit, and otherwise slanted or upright."""
    names = {area.x(x): words for x, words in area.pane.x.ticks.items()}
    room = (area.right - area.left) / max(1, len(names))
    wrapped = {x: _wrapped(words, room) for x, words in names.items()}
    tallest = max(map(len, wrapped.values()), default=0)
    if tallest <= 4 and all(_width(word) <= room for words in names.values() for word in words.split()):
        return join(*(_rows(rows, x, top) for x, rows in wrapped.items())), ROW * tallest
    names = {x: _shortened(words) for x, words in names.items()}
    slants = room > 1.4 * ROW and all(_width(words) * cos(radians(40)) < x for x, words in names.items())
    angle, size = 40 if slants else 90, min(1, room / ROW)
    turned = (
        _text(
            words, 0, 0, "end", transform=f"translate({x:.1f} {top - 6:.1f})rotate(-{angle})scale({size:.2f})"
        )
        for x, words in names.items()
    )
    return join(*turned), size * max(map(_width, names.values())) * sin(radians(angle)) + GAP


def _part(area: Area, part: Line | Bars) -> Iterator[Html]:
    stretches = [list(points) for shown, points in groupby(part.points, area.pane.can_show) if shown]
    if isinstance(part, Bars):
        for x, y in (point for points in stretches for point in points):
            sides = area.x(x - part.width / 2), area.x(x + part.width / 2)
            yield _bar(part, *sides, area.y(max(y, 0)), area.y(min(y, 0)))
        return
    routes = [[area.place(point) for point in points] for points in stretches]
    yield _stroke(part, routes)
    yield _marks(part, [place for route in routes for place in route])
    if part.arrow and routes and len(routes[-1]) > 1:
        (x0, y0), (x, y) = routes[-1][-2:]
        move = f"translate({x:.1f} {y:.1f})rotate({degrees(atan2(y - y0, x - x0)):z.0f})"
        yield _shape("path", f"filled {part.colour}", d="M3 0l-11 4.5v-9z", transform=move)


def _stroke(line: Line, routes: Sequence[Sequence[Point]]) -> Html:
    if not line.dashes:
        return Html()
    route = "".join("M" + " ".join(f"{x:z.1f},{y:z.1f}" for x, y in _thinned(places)) for places in routes)
    pen = {"stroke_width": line.width, "stroke_dasharray": DASHES[line.dashes], "stroke_linejoin": "round"}
    return _shape("path", f"line {line.colour}", d=route, **pen)


def _thinned(places: Sequence[Point]) -> list[Point]:
    """Leave out each place that is within two pixels of the one before. A curve may have thousands."""
    kept = [places[0]]
    for x, y in places[1:-1]:
        if abs(x - kept[-1][0]) + abs(y - kept[-1][1]) >= 2:
            kept.append((x, y))
    return [*kept, places[-1]]


def _marks(line: Line, places: Sequence[Point]) -> Html:
    if not line.mark:
        return Html()
    return _filled("".join(f"M{x:z.1f} {y:z.1f}{MARKS[line.mark]}" for x, y in places), line.colour)


def _bar(bars: Bars, left: float, right: float, top: float, bottom: float) -> Html:
    gap = min(0.5, (right - left) / 8)
    route = f"M{left + gap:.1f} {top:.1f}H{right - gap:.1f}V{bottom:.1f}H{left + gap:.1f}z"
    hatch = tag("path", d=route, fill=f"url(#{HATCHES[bars.hatch][0]})", opacity=0.7) if bars.hatch else ""
    return join(_filled(route, bars.colour), hatch)


def _label(area: Area, label: Label) -> Html:
    x, y = area.place(label.point)
    wide, ground = _width(label.words), Html()
    if label.look == "boxed":
        ground = _shape("rect", "ground", x=x - wide / 2, y=y - ROW / 2, width=wide, height=ROW)
    elif label.look == "circled":
        ground = _shape("circle", "pale", cx=x, cy=y, r=max(14, wide / 2 + 3), stroke="#808080")
    elif label.look == "above":
        y -= ROW / 2
    return join(ground, _text(label.words, x, y, colour=label.colour))


def _filled(route: str, colour: str) -> Html:
    return _shape("path", f"filled {colour}", d=route)


def _rows(rows: Sequence[str], x: float, y: float, anchor: str = "middle") -> Html:
    return join(*(_text(words, x, y + n * ROW, anchor) for n, words in enumerate(rows)))


def _text(words: str, x: float, y: float, anchor: str = "middle", colour: str = "ink", **more: str) -> Html:
    # XML allows no control characters.
    printable = "".join(c if c >= " " and c not in "\ufffe\uffff" else " " for c in words)
    return _shape("text", colour, printable, x=x, y=y, dy=".35em", text_anchor=anchor, **more)


def _shape(name: str, classes: str = "", /, *content: object, **attributes: object) -> Html:
    """Make one element. Its numbers are rounded, so that every processor writes the same text."""
    written = {k.replace("_", "-"): f"{v:z.1f}" if isinstance(v, float) else v for k, v in attributes.items()}
    return tag(name, *content, **{"class": classes}, **written)


def _width(words: str) -> float:
    """Estimate how wide some words are. Chinese characters are wide, and most accents take no room."""
    letters = (c for c in words if category(c) not in ("Mn", "Cf"))
    return LETTER * sum(2 if east_asian_width(c) in "WF" else 1.4 if c > "\u08ff" else 1 for c in letters)


def _wrapped(words: str, room: float) -> list[str]:
    return textwrap.wrap(words, max(1, int(len(words) * room / (_width(words) or 1))))


def _shortened(words: str) -> str:
    """Cut the middle out of a name that is too long. Names that begin alike often differ at the end."""
    if _width(words) <= LONGEST_NAME:
        return words
    half = int(len(words) * LONGEST_NAME / _width(words) / 2)
    return f"{words[:half]}…{words[1 - half :]}"
