"""The widget `Vocabulary`, for lesson 5."""

import bpe_core as bpe
from bpe_core.interop import Opened

from ..views.markup import Html, join, line
from ..views.tiles import SIGNS, tiles
from .controls import TextBox, choice
from .panel import Panel

ORDERS = ["latest first", "earliest first", "longest first"]
MOST_SHOWN = 48
SIGNS_AS_TYPED = str.maketrans({sign: character for character, sign in SIGNS.items()})  # "␣the" finds " the"


class Vocabulary(Panel):
    """A search through the vocabulary. Each token stands above its ID."""

    def __init__(self, tok: bpe.Tokenizer, search: str = "") -> None:
        self.tok = tok
        self.box, self.order = (
            TextBox("Containing", search).add_class("bpe-one-line"),
            choice("Order", ORDERS),
        )
        super().__init__(self.box, self.order)

    def draw(self) -> Html:
        text, vocab = self.box.text().strip("\n").translate(SIGNS_AS_TYPED), self.tok.vocab
        text = text.replace(self.tok.stages.space or " ", " ") if isinstance(self.tok, Opened) else text
        wanted = text.encode() if self.tok.base == "bytes" else text
        found = [i for i, token in enumerate(vocab) if wanted in token]
        if self.order.value == "latest first":
            found.reverse()
        elif self.order.value == "longest first":
            found.sort(key=lambda i: -len(vocab[i]))
        said = line(
            f"Tokens with “{text[:40]}”: " if text else "Tokens: ", f"{len(found):,} of {len(vocab):,}."
        )
        return join(
            said,
            tiles(
                [vocab[i] for i in found], [self.tok.ids[i] for i in found], show_ids=True, most=MOST_SHOWN
            ),
        )
