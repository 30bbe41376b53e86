"""The widget `CurveExplorer`, for lesson 6."""

from typing import NamedTuple

import ipywidgets as ipw

import bpe_core as bpe

from ..cutters import cut
from ..data.prepare import described
from ..data.texts import course_prose
from ..topics.bill import gpt_level
from ..views import plots
from ..views.markup import Html, figures, join, missing
from ..views.tiles import tiles
from .controls import TextBox, choice, row, slider
from .panel import Panel
from .plot_box import PlotBox

GPT_TO_COMPARE = "o200k_base"
SAMPLE = "Each model maps to a database table. It is unbelievably tidy."


class _Scores(NamedTuple):
    curve: list[float]
    levels: dict[str, float]


class CurveExplorer(Panel):
    """Tokens per word against merges, with a slider that moves along the curve."""

    def __init__(self, tok: bpe.Tokenizer, held_out: str, merges: int = 500, sample: str = SAMPLE) -> None:
        self.tok, self.held_out = tok, held_out
        self._scores: dict[str, _Scores] = {}
        self._plots: dict[tuple[str, str], plots.Plot] = {}
        self.merges = slider("Merges", merges, len(tok.merges))
        self.measured_on = choice("Measured on", ["held-out text", "this course's lessons"])
        self.axis = choice("Axis", ["linear", "log"])
        self.box = TextBox("Sample", sample)
        self.marker = ipw.HTML()
        self.picture = PlotBox(self.marker)
        self.moving = (self.axis, self.merges)
        super().__init__(row(self.measured_on, self.axis), row(self.merges), self.picture, below=(self.box,))

    def draw(self) -> Html:
        name, n = self.measured_on.value, self.merges.value
        if name not in self._scores:
            text = self.held_out if name == "held-out text" else course_prose()
            self._scores[name] = _Scores(bpe.curve(self.tok, text), gpt_level(GPT_TO_COMPARE, text))
        if (key := (name, self.axis.value)) not in self._plots:
            self._plots[key] = self._plot()
        curve, levels = self._scores[name]
        self.picture.show(self._plots[key])
        self.marker.value = plots.marker(self._plots[key], n, curve[n])
        tok = self.tok.after(n)
        sample = cut(tok, self.box.text())
        numbers = {
            "tokens per word": curve[n],
            "merges": n,
            "in the vocabulary": tok.vocab_size,
            "tokens in the sample": len(sample.tokens),
        }
        return join(
            figures(numbers), tiles(*sample, most=150), "" if levels else missing(described(GPT_TO_COMPARE))
        )

    def _plot(self) -> plots.Curves:
        curve, levels = self._scores[self.measured_on.value]
        return plots.curves(
            {f"ours, on {self.measured_on.value}": curve}, levels, log=self.axis.value == "log"
        )

    def snapshot(self) -> Html:
        return join(self.picture.snapshot(), super().snapshot())

    def still(self) -> plots.Plot | None:
        if scores := self._scores.get(self.measured_on.value):
            return self._plot().with_dot(self.merges.value, scores.curve[self.merges.value])
        return None
