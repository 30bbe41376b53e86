"""The widget `GuessCurve`, for lesson 6."""

from collections.abc import Sequence
from math import ceil

import ipywidgets as ipw
from anywidget import AnyWidget
from traitlets import Float, Int, List

from ..views.markup import Html, line, only_live
from .controls import row
from .panel import HERE, Panel

STEPS = 16  # a guess is this many straight stretches
HOW = "Drag across the sheet from left to right. Or Tab to it: ← and → choose a point, and ↑ and ↓ move it."


class _Sheet(AnyWidget):
    _esm = (HERE / "guess_curve.js").read_text(encoding="utf-8")
    merges = List(Int()).tag(sync=True)
    value = List(Float()).tag(sync=True)  # the guess at each of `merges`
    measured = List(Float()).tag(sync=True)
    top = Int().tag(sync=True)


class GuessCurve(Panel):
    """A sheet on which to draw your guess of the curve."""

    def __init__(self, curve: Sequence[float]) -> None:
        if len(curve) <= STEPS:
            raise ValueError(f"A guess needs a curve of at least {STEPS} merges.")
        self.curve = list(curve)
        merges = [(len(curve) - 1) * step // STEPS for step in range(STEPS + 1)]
        self.sheet = _Sheet(merges=merges, value=[curve[0]] * len(merges), top=ceil(curve[0]))
        self.reveal = ipw.ToggleButton(description="Show the measured curve", layout={"width": "auto"})
        super().__init__(self.sheet, row(self.reveal))
        self.sheet.observe(self.refresh, "value")

    def draw(self) -> Html:
        self.sheet.measured = self.curve if self.reveal.value else []
        if not self.reveal.value:
            return line(only_live(HOW))
        guesses = dict(zip(self.sheet.merges, self.sheet.value))
        worst = max(guesses, key=lambda n: abs(guesses[n] - self.curve[n]))
        return line(
            f"The solid line is measured. You were furthest from it at {worst:,} merges: "
            f"you drew {guesses[worst]:.2f}, and it is {self.curve[worst]:.2f}."
        )
