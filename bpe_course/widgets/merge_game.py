"""The widget `MergeGame`, for lesson 2."""

import bpe_core as bpe
from bpe_core.plain import count_pairs, replay
from bpe_core.terms import Pair, valid_text, whole_number

from ..views.markup import Html, columns, counted, join, notice, titled
from ..views.tiles import SIGNS, tiles
from .controls import button, choice, row
from .panel import Panel

LONGEST = 200


class MergeGame(Panel):
    """You choose the merges, against the rule "take the commonest pair"."""

    def __init__(self, text: str, turns: int = 3) -> None:
        if len(valid_text(text)) > LONGEST:
            raise ValueError(f"The game takes a text of up to {LONGEST} characters.")
        self.text, self.turns = valid_text(text), whole_number(turns, "turns", least=1)
        self.greedy = bpe.train(text, turns, base="chars", split="none", min_count=1)
        self.chosen: list[Pair[str]] = []
        self.menu = choice("Your pair", [])
        self.glue, self.undo = button("Glue it", self._glue), button("Undo", self._undo)
        self._offered: object = None
        super().__init__(row(self.menu, self.glue, self.undo))

    def _glue(self) -> None:
        if self.menu.value and len(self.chosen) < self.turns:
            self.chosen.append(self.menu.value)
            self.refresh()

    def _undo(self) -> None:
        del self.chosen[-1:]
        self.refresh()

    def draw(self) -> Html:
        yours, done = replay(self.text, self.chosen), len(self.chosen)
        theirs = self.greedy.after(done).tokens(self.text)
        if self._offered != yours:
            self.menu.options = [
                (" + ".join(token.translate(str.maketrans(SIGNS)) for token in pair) + f" ({count}×)", pair)
                for pair, count in count_pairs(yours).most_common()
            ]
            self.menu.index = 0 if self.menu.options else None
            self._offered = yours
        over = done == self.turns or len(yours) < 2
        if not over:
            verdict = notice(f"Merge {done + 1} of {self.turns}: pick a pair and glue it. Fewer tokens win.")
        elif len(yours) < len(theirs):
            verdict = notice("You beat the greedy rule!", tone="good")
        else:
            verdict = notice(
                "A draw." if len(yours) == len(theirs) else "The greedy rule wins.", " Undo to try again."
            )
        sides = (
            titled(f"{who}: {counted(len(cut), 'tokens')}", tiles(cut))
            for who, cut in [("You", yours), ("Greedy", theirs)]
        )
        return join(verdict, columns(*sides))
