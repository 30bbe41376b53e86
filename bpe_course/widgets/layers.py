"""The widget `Layers`, for lesson 7."""

import bpe_core as bpe

from ..cutters import cut
from ..data.places import DataUnavailable
from ..data.vocabularies import MODELS
from ..views.layers import layers
from ..views.markup import Html, explained, figures, join, notice
from ..views.tiles import LETTER
from .controls import TextBox, choice, presets, row
from .panel import Panel

EXAMPLES = {
    "a mixture": "aé ಕಿ🍓",
    "English": "hello",
    "Kannada": "ಕನ್ನಡ",
    "Hindi": "हिन्दी",
    "Arabic": "مرحبا",
    "Chinese": "图书馆",
    "emoji": "👩‍🔬",
}


class Layers(Panel):
    """One text as letters, code points, bytes and tokens."""

    def __init__(self, text: str = EXAMPLES["a mixture"], vocabulary: str = "cl100k_base") -> None:
        self.box, self.vocabulary = TextBox("Your text", text), choice("Vocabulary", MODELS, vocabulary)
        self.moving = presets(self.box, EXAMPLES), self.vocabulary
        super().__init__(row(*self.moving), self.box)

    def draw(self) -> Html:
        text = self.box.text()
        try:
            pieces, note = cut(self.vocabulary.value, text), Html()
        except DataUnavailable as error:  # three of the four layers need no vocabulary
            pieces, note = (
                cut(bpe.train("", 0), text),
                notice(explained(error), " Here each byte is a token."),
            )
        numbers = {
            "letters": len(LETTER.findall(text)),
            "code points": len(text),
            "bytes": len(text.encode()),
            "tokens": len(pieces.tokens),
        }
        return join(note, figures(numbers), layers(text, pieces.tokens, pieces.ids or []))
