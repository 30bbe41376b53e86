"""The widget `ShorterOrBetter`, for lesson 13."""

from collections.abc import Sequence
from functools import partial
from math import nan

import ipywidgets as ipw

from ..data.files import hold_out_passages
from ..data.texts import everyday
from ..topics.bill import train_on
from ..topics.models.scoring import STOPS, Score, sweep, within_limit
from ..topics.reporting import Report
from ..views import plots
from ..views.markup import Html, aside, counted, figures, join, line, notice, tag, titled
from .controls import button, choice, row, stop_slider
from .panel import Panel
from .plot_box import PlotBox
from .worker import Worker
from .your_text import YourText

LESSON_TEXT = "the lesson's text"
CLOSE_UP = 1.06  # the close-up has the scores up to this many times the best of all
TIE = 1.01  # a score within this many times the best is as good: another sample could put it first
NGRAMS = {"bigrams": "pairs", "trigrams": "triples", "5-grams": "fives"}  # each with its key in a Score


class ShorterOrBetter(Panel):
    """Tokens per word beside bits per byte, with one slider over both."""

    def __init__(self, scores: Sequence[Score]) -> None:
        self.merges, self.order = stop_slider("Merges", [0]), choice("The model counts", NGRAMS, "trigrams")
        self.source, self.worker = YourText({"everyday paragraphs": " ".join(everyday())}), Worker()
        self.markers = ipw.HTML(), ipw.HTML(), ipw.HTML()
        self.picture = PlotBox(*self.markers)
        self.moving = self.order, self.merges
        self.heading, self.waiting = ipw.HTML(), ipw.HTML()
        self._take(LESSON_TEXT, None, scores)
        run = button("Run on this text", self._start)
        back = button(f"Back to {LESSON_TEXT}", lambda: self._change_to(LESSON_TEXT, None, scores))
        own = ipw.VBox([self.source, row(run, back), self.worker, self.waiting])
        below = (ipw.Accordion([own], titles=["Your own text"]),)
        super().__init__(row(self.merges, self.order), self.heading, self.picture, below=below)
        self.source.observe(self.refresh, ["text", "origin"])

    def _take(self, origin: str, text: str | None, scores: Sequence[Score]) -> None:
        """Make these the scores that are shown. `text` is the learner's text, or None for the lesson's."""
        self.origin, self.text, self.scores = origin, text, {score.merges: score for score in scores}
        self.ceiling = CLOSE_UP * min(min(score.bits_per_byte.values()) for score in scores)
        self.plot = self._plot()
        self.merges.options = [(f"{n:,}", n) for n in self.scores]

    def _change_to(self, origin: str, text: str | None, scores: Sequence[Score]) -> None:
        with self.without_drawing():
            self.worker.cancel()
            self._take(origin, text, scores)
        self.refresh()

    def _start(self) -> None:
        self.worker.start(partial(self._run_on, self.source.origin, self.source.text))

    def _run_on(self, origin: str, text: str, report: Report) -> None:
        within_limit(len(text))
        tok, held_out = train_on(text, STOPS[-1], report)
        scores = sweep(tok, "".join(hold_out_passages(text)[0]), held_out, report=report)
        report("Drawing", 1)
        self._change_to(origin, text, scores)

    def _name_the_text(self) -> str:
        """Say, above the figures and under the learner's text, which text the figures are for."""
        if self.text == self.source.text:
            name, self.waiting.value = self.source.origin, ""
        else:
            name = LESSON_TEXT if self.text is None else f"an earlier text ({self.origin})"
            self.waiting.value = notice(f"This text is not measured yet. The figures above are for {name}.")
        self.heading.value = titled(f"Measured on {name}")
        return name

    def _plot(self) -> plots.Plot:
        scores = self.scores.values()
        lengths = {"tokens per word": [score.tokens_per_word for score in scores]}
        bits = {name: [score.bits_per_byte[key] for score in scores] for name, key in NGRAMS.items()}
        close = {name: [y if y <= self.ceiling else nan for y in curve] for name, curve in bits.items()}
        panels = {"tokens per word": lengths, "bits per byte": bits, "bits per byte, close up": close}
        plot = plots.side_by_side(list(self.scores), panels)
        plot.description = " ".join([f"{plot.description}.", *map(self._finding, NGRAMS)])
        return plot

    def _finding(self, ngrams: str) -> str:
        """Say at which sizes the model that counts these n-grams does best."""
        bits = {n: score.bits_per_byte[NGRAMS[ngrams]] for n, score in self.scores.items()}
        good = [n for n in bits if bits[n] <= TIE * min(bits.values())]
        sizes = (
            ", ".join(f"{n:,}" for n in good[:-1]) + " or " * (len(good) > 1) + counted(good[-1], "merges")
        )
        return f"A model of {ngrams} is within {TIE - 1:.0%} of its best at {sizes}."

    def draw(self) -> Html:
        score, order = self.scores[self.merges.value], NGRAMS[self.order.value]
        name = self._name_the_text()
        self.picture.show(self.plot)
        heights = {"tokens per word": score.tokens_per_word, "bits per byte": score.bits_per_byte[order]}
        length, bits = heights.values()
        self.markers[0].value = plots.marker(self.plot, score.merges, length, 0)
        self.markers[1].value = plots.marker(self.plot, score.merges, bits, 1)
        self.markers[2].value = plots.marker(self.plot, score.merges, bits, 2) if bits <= self.ceiling else ""
        return join(
            figures({"merges": score.merges} | heights | {"bits per token": score.bits_per_token[order]}),
            line("It writes: ", tag("i", score.samples[order], style="overflow-wrap:anywhere")),
            aside(f"On {name}: {self._finding(self.order.value)}"),
        )
