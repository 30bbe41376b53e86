"""The widget `NextToken`, for lesson 15."""

from functools import partial

import ipywidgets as ipw

from ..show.pictures import likeliest, percentage
from ..topics.models import SmallModel
from ..views.markup import Html, as_text, figures, join
from ..views.tiles import label, tiles
from .controls import TextBox, button, row
from .panel import Panel

OFFERED, LAST_SHOWN = 8, 60
GRID = {"grid_template_columns": "repeat(auto-fill, minmax(11em, 1fr))"}


class NextToken(Panel):
    """A prompt, and the tokens that the model finds likeliest next."""

    def __init__(self, model: SmallModel, prompt: str) -> None:
        self.model, self.box = model, TextBox("Prompt", prompt, rows=2)
        self.offered: list[int] = []
        self.buttons = [button("", partial(self._choose, place)) for place in range(OFFERED)]
        # The IDs are kept beside their text. Encoding that text afresh could cut it in another way.
        self.ids: list[int] = []
        self._text: str | None = None
        # Whatever changes size comes after the buttons, so that none moves from under the pointer.
        undo = row(button("Undo a token", self._undo))
        super().__init__(
            self.box, undo, ipw.Label("The likeliest next tokens"), ipw.GridBox(self.buttons, layout=GRID)
        )

    def _choose(self, place: int) -> None:
        if self.offered:
            self._go_on_from([*self.ids, self.offered[place]])

    def _undo(self) -> None:
        if self.ids:
            self._go_on_from(self.ids[:-1])

    def _go_on_from(self, ids: list[int]) -> None:
        with self.without_drawing():
            self.ids = ids
            self.box.value = self._text = self.model.tokenizer.decode(ids)
        self.refresh()

    def draw(self) -> Html:
        chances: dict[int, float] = {}
        try:
            if self.box.value != self._text:
                self.ids, self._text = [], None
                self.ids, self._text = self.model.tokenizer.encode(self.box.text()), self.box.value
            if not self.ids:
                raise ValueError("Type the beginning of a text.")
            chances = likeliest(self.model.predict(self.ids), OFFERED)
        finally:
            self._offer(chances)
        shown = self.ids[-LAST_SHOWN:]
        return join(
            tiles([self.model.vocab[i] for i in shown], shown),
            figures({"tokens so far": len(self.ids)}),
        )

    def _offer(self, chances: dict[int, float]) -> None:
        self.offered = list(chances)
        for choice, (i, chance) in zip(self.buttons, chances.items()):
            choice.description = f"{as_text(label(self.model.vocab[i]))} ({percentage(chance)})"
            choice.tooltip = choice.description  # a long token is cut short on its button
        for choice in self.buttons:
            choice.layout.display = None if chances else "none"

    def snapshot(self) -> Html:
        offers = " · ".join(choice.description for choice in self.buttons)
        return join(super().snapshot(), f"Next: {offers}" if self.offered else "")
