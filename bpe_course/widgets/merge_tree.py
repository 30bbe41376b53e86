"""The widget `MergeTree`, for lesson 3."""

from bisect import bisect
from collections.abc import Iterator
from itertools import accumulate, groupby

import bpe_core as bpe
from bpe_core.interop import Opened
from bpe_core.interop.merge_by_merge import Firing, firings
from bpe_core.terms import Token

from ..views.markup import Html, aside, join, line, titled
from ..views.merges import Tree, drawn_trees, rule
from ..views.tiles import tile
from .controls import TextBox, slider, stepper
from .panel import Panel

MOST_DRAWN = 150  # characters: their trees have twice as many tiles


class MergeTree(Panel):
    """The merges that fire on one word, and the tree that they build."""

    def __init__(self, tok: bpe.Tokenizer, word: str) -> None:
        self.tok = tok
        self.box = TextBox("Your word", word)
        self.fired = slider("Merges fired", 0, 0)
        self.moving = (self.fired,)
        self._word: str | None = None
        super().__init__(self.box, stepper(self.fired))

    def draw(self) -> Html:
        if (word := self.box.text()) != self._word:
            letters, fired = _firings(self.tok, word)
            self._leaves = dict(enumerate(map(Tree, letters)))
            # In one step, a merge fires everywhere that it can.
            self._steps = [list(step) for _, step in groupby(fired, lambda each: (each.merge, each.token))]
            self.fired.max = self.fired.value = len(self._steps)
            self._word = word
        done = self._steps[: self.fired.value]
        count, drawn = self._grow(done)
        newest = done[-1][0].token if done else ""
        if not done:
            said = line("No merge has fired.")
        elif n := done[-1][0].merge:
            said = line(f"Merge #{n} has just fired: ", rule(*self.tok.merges[n - 1][:2]))
        else:
            said = line(
                "No merge builds ", tile(newest), ", but this file looks a chunk up whole (ignore_merges)."
            )
        firing = len({step[0].merge for step in self._steps} - {None})
        return join(
            said,
            titled(f"Tokens: {count:,}", drawn_trees(drawn, newest)),
            aside(f"The first {len(drawn)} are drawn.") if len(drawn) < count else "",
            aside(f"Merges that fire here: {firing} of {len(self.tok.merges):,}. The rest find no pair."),
        )

    def _grow(self, steps: list[list[Firing]]) -> tuple[int, list[Tree]]:
        """Return the number of tokens after these steps, and the trees of those that there is room to draw."""
        roots = dict(self._leaves)  # by the place of the first letter
        for step in steps:
            for merge, start, stop, token in step:
                parts = [roots.pop(place) for place in range(start, stop) if place in roots]
                roots[start] = Tree(token, parts, merge)
        starts = sorted(roots)
        ends = [*starts[1:], len(self._leaves)]
        return len(roots), [roots[start] for start in starts[: bisect(ends, MOST_DRAWN)]]


def _firings(tok: bpe.Tokenizer, word: str) -> tuple[list[Token], list[Firing]]:
    """Return the letters of `word`, and the firings that turn them into its tokens, in order."""
    if isinstance(tok, Opened):
        return firings(tok, word)
    # In one of our tokenizers, only one merge makes a given token. So the tokens tell which merges fired.
    made_by = {left + right: (n, left, right) for n, (left, right, _) in enumerate(tok.merges, 1)}

    def behind(token: Token, start: int) -> Iterator[Firing]:
        if token in made_by:
            n, left, right = made_by[token]
            yield Firing(n, start, start + len(token), token)
            yield from behind(left, start)
            yield from behind(right, start + len(left))

    tokens = tok.tokens(word)
    starts = accumulate(map(len, tokens), initial=0)
    fired = [firing for token, start in zip(tokens, starts) for firing in behind(token, start)]
    return tok.after(0).tokens(word), sorted(fired)
