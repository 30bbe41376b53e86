"""Charts draw their own numbers as SVG, with no library, and as a matplotlib figure that holds the same numbers."""

import re
import sys
from math import inf, nan
from xml.etree import ElementTree

import pytest

from bpe_course import show
from bpe_course.topics.beyond.unigram import best_cut
from bpe_course.views import plots
from bpe_course.views.chart import WIDTH

ODD = [[], [0], [2], [0, 0], [7, 7], [3, nan, 1], [inf, 1], [1e9, 1e-9], [-1, -2], [1, 1 + 1e-15]]


def routes_of(plot):
    """List the points of each line inside the axes, in pixels."""
    paths = ElementTree.fromstring(plot.svg).findall("{*}svg/{*}path")
    routes = (path.get("d", "") for path in paths if path.get("class", "").startswith("line"))
    return [[(float(x), float(y)) for x, y in re.findall(r"([-\d.]+),([-\d.]+)", route)] for route in routes]


def labels_of(plot):
    found = ElementTree.fromstring(plot.svg).iterfind(".//{*}text")
    return {text.text: (float(text.get("x", 0)), float(text.get("y", 0))) for text in found}


def dot_of(marker):
    return tuple(map(float, re.search(r'cx="(.*?)" cy="(.*?)"', marker).groups()))


@pytest.mark.parametrize(
    "draw",
    [
        lambda: show.curves({"a": [3, 2]}),
        lambda: show.lines([1, 2], {"a": [3, 2]}, "x", "y"),
        lambda: show.bars({"a": {"b": 1}}, "y"),
        lambda: plots.side_by_side([0, 100], {"y": {"a": [3, 2]}}),
        lambda: show.paths("ab", {"a": 1, "b": 1, "ab": 3}, best_cut),
        lambda: show.downhill(lambda x: x * x, [-2, -1]),
        lambda: show.arrows(["a"], [(1, 2)]),
    ],
)
def test_a_chart_needs_neither_matplotlib_nor_pillow(draw, monkeypatch):
    for name in "matplotlib", "matplotlib.figure", "PIL", "bpe_course.views.chart_figure":
        monkeypatch.setitem(sys.modules, name, None)
    plot = draw()
    assert plot._repr_mimebundle_()[0] == {"image/svg+xml": plot.svg, "text/plain": plot.description}
    assert labels_of(plot) and "image/svg+xml" in plot.as_html()


def test_a_curve_is_read_off_its_own_axes():
    plot = show.curves({"a": [4 - n / 2000 for n in range(4001)]}, {"GPT": 3}, ends=True, top=5)
    (route, level), labels = routes_of(plot), labels_of(plot)
    assert route[0] == (labels["0"][0], labels["4"][1])
    assert route[-1] == pytest.approx((labels["4,000"][0], labels["2"][1]), abs=2)
    assert {y for _, y in level} == {labels["3"][1]}
    assert {"a: ends at 2.00", "GPT: 3.00"} <= labels.keys() and len(route) < 500
    assert plot._repr_mimebundle_()[0].keys() == {"image/svg+xml", "image/png", "text/plain"}


def test_a_line_is_read_off_log_axes():
    plot = show.lines([100, 1000, 10_000], {"a": [0.01, 1, 0.1]}, "x", "y", log=True)
    at = labels_of(plot)
    points = [("100", "0.01"), ("1,000", "1"), ("10,000", "0.1")]
    assert routes_of(plot) == [[(at[x][0], at[y][1]) for x, y in points]]
    assert at["1,000"][0] == pytest.approx((at["100"][0] + at["10,000"][0]) / 2, abs=0.1)


def test_a_bar_stands_over_its_name_and_reaches_its_value():
    plot = show.bars({"a": {"up": 4, "down": -2}}, "y")
    at, bars = labels_of(plot), ElementTree.fromstring(plot.svg).findall("{*}svg/{*}path")
    for bar, (name, high, low) in zip(bars, [("up", "4", "0"), ("down", "0", "-2")], strict=True):
        left, top, right, bottom, _ = map(float, re.findall(r"[\d.]+", bar.get("d")))
        assert left < at[name][0] < right and (top, bottom) == (at[high][1], at[low][1])
    assert {"4.00", "-2.00"} <= at.keys()


@pytest.mark.parametrize("count", [1, 4, 16, 80])
@pytest.mark.parametrize("name", ["{}", "a_long_name_of_group_{}_in_one_word", "中文{}", "ಕನ್ನಡ{}"])
def test_every_group_is_named(name, count):
    groups = {name.format(n): n for n in range(count)}
    assert groups.keys() <= labels_of(show.bars({"a": groups}, "y")).keys()


def test_a_long_name_in_the_key_is_wrapped():
    rows = [words for words in labels_of(show.curves({"word " * 40: [2, 1]})) if words.startswith("word")]
    assert len(rows) > 1 and max(map(len, rows)) < WIDTH / 10


@pytest.mark.parametrize("log", [False, True])
def test_the_marker_sits_on_the_curve(log):
    plot = plots.curves({"a": [6.0, 4.0, 3.0, 2.5]}, log=log)
    (route,) = routes_of(plot)
    assert len(route) == 4 and route[2] == dot_of(plots.marker(plot, 2, 3.0))
    assert (route[2][0] - route[1][0] == pytest.approx(route[3][0] - route[2][0], abs=0.2)) != log


def test_the_marker_sits_in_its_own_panel():
    plot = plots.side_by_side([0, 100, 1000], {"first": {"a": [6, 4, 3]}, "second": {"a": [1, 2, 5]}})
    assert routes_of(plot)[1][1] == dot_of(plots.marker(plot, 100, 2, panel=1))


def test_the_figure_holds_the_charts_numbers():
    (axes,) = show.lines([1, 20], {"a": [6, 3]}, "x", "y", log=True).figure.axes
    assert axes.lines[0].get_xydata().tolist() == [[1, 6], [20, 3]]
    assert (axes.get_xlabel(), axes.get_yscale()) == ("x", "log")


@pytest.mark.parametrize("values", ODD)
def test_odd_values_still_make_a_picture(values):
    series, xs = {"a\0<b>": values}, range(len(values))
    for plot in [
        *(show.curves(series, **options) for options in [{}, {"log": True}, {"top": 1}, {"top": 0.5}]),
        *(show.lines(xs, series, "x", "y", **options) for options in [{}, {"log": True}, {"bottom": 9}]),
        show.bars({"a\0<b>": dict(enumerate(values))}, "y"),
        plots.side_by_side(xs, {"y": series | {"c": values}}),
    ]:
        assert "a <b>" in labels_of(plot) and not re.search("nan|inf", plot.svg)
