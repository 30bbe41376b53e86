"""The widget `ThreeWays`, for lesson 1."""

from string import printable

import bpe_core as bpe

from ..cutters import Cut, cut
from ..data.texts import everyday
from ..views.markup import Html, figures, join, titled
from ..views.tiles import MOST_TILES, tiles
from .controls import TextBox
from .panel import Panel


class ThreeWays(Panel):
    """One text as words, as characters and as subwords."""

    def __init__(self, text: str = "Some children were watering the sunflowers") -> None:
        paragraphs = " ".join(everyday())
        self.word_ids = {word: i for i, word in enumerate(sorted(set(paragraphs.split())))}
        self.subwords = bpe.train([paragraphs, *printable], 1000, base="chars", split="words")
        self.box = TextBox("Your text", text, rows=2)
        super().__init__(self.box)

    def draw(self) -> Html:
        text = self.box.text()
        words = text.split()
        characters = self.subwords.after(0)
        ways = [
            ("Words", len(self.word_ids), Cut(words, [self.word_ids.get(word) for word in words])),
            ("Characters", characters.vocab_size, cut(characters, text)),
            ("Subwords", self.subwords.vocab_size, cut(self.subwords, text)),
        ]
        parts = []
        for name, size, pieces in ways:
            numbers = {"in the vocabulary": size, "tokens": len(pieces.tokens), "unknown": pieces.unknown}
            parts.append(titled(name, figures(numbers), tiles(*pieces, most=MOST_TILES // 3)))
        return join(*parts)
