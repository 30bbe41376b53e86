"""The widget `WordSlider`, for lesson 5."""

import bpe_core as bpe
from bpe_core.interop import Opened

from ..cutters import cut
from ..views.markup import Html, counted, figures, join, line
from ..views.merges import rule
from ..views.tiles import tile_rows
from .controls import TextBox, row, slider
from .panel import Panel


class WordSlider(Panel):
    """Your words, cut after any number of merges."""

    def __init__(self, tok: bpe.Tokenizer, words: str, merges: int = 100) -> None:
        self.tok = tok
        self.box = TextBox("Your words", words)
        self.merges = slider("Merges", merges, len(tok.merges))
        self.moving = (self.merges,)
        super().__init__(self.box, row(self.merges))

    def draw(self) -> Html:
        tok = self.tok.after(self.merges.value)
        # Each word gets the space that it would have in a sentence.
        space = "" if isinstance(tok, Opened) and tok.stages.adds_space else " "
        cuts = [cut(tok, space + word) for word in self.box.text().split()]
        tokens, whole = sum(len(each.tokens) for each in cuts), sum(len(each.tokens) == 1 for each in cuts)
        numbers = {
            "merges": len(tok.merges),
            "tokens": tokens,
            f"of {counted(len(cuts), 'words')} whole": whole,
        }
        latest = line("Latest merge: ", rule(*tok.merges[-1][:2])) if tok.merges else line("No merges yet.")
        return join(figures(numbers), tile_rows(cuts), latest)
