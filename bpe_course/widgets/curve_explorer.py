"""The widget `CurveExplorer`, for lesson 6."""

from functools import cache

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


class CurveExplorer(Panel):
    """Tokens per word against merges, with a slider that moves along the curve."""

    def __init__(self, tok: bpe.Tokenizer, held_out: str, merges: int = 500, sample: str = SAMPLE) -> None:
        self.tok, self.held_out = tok, held_out
        self._scores, self._plot = cache(self._measure), cache(self._new_plot)
        # A stored picture has no layers, so it needs a plot with the marker drawn in.
        self._with_dot: plots.Plot | None = None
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
        curve, levels = self._scores(name)
        self.picture.show(plot := self._plot(name, self.axis.value))
        self.marker.value = plots.marker(plot, n, curve[n])
        self._with_dot = plots.Plot(plot.chart, plot.description, dots=[(n, curve[n])])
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

    def _measure(self, name: str) -> tuple[list[float], dict[str, float]]:
        """Return our curve on the named text, and GPT's level on it."""
        text = self.held_out if name == "held-out text" else course_prose()
        return bpe.curve(self.tok, text), gpt_level(GPT_TO_COMPARE, text)

    def _new_plot(self, name: str, axis: str) -> plots.Plot:
        curve, levels = self._scores(name)
        return plots.curves({f"ours, on {name}": curve}, levels, log=axis == "log")

    def still(self) -> plots.Plot | None:
        return self._with_dot
