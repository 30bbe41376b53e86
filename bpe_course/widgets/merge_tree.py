"""The widget `MergeTree`, for lesson 3."""

from bisect import bisect
from itertools import accumulate, groupby
from typing import Any, NamedTuple

import bpe_core as bpe
from bpe_core.interop import Opened
from bpe_core.interop.merge_by_merge import firings

from ..views.markup import Html, aside, join, line, titled
from ..views.merges import Tree, drawn_trees, rule, trees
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
        self._history: _StepsOfOpenedFile | _StepsInOrder
        super().__init__(self.box, stepper(self.fired))

    def draw(self) -> Html:
        if (word := self.box.text()) != self._word:
            self._history = (
                _StepsOfOpenedFile(self.tok, word)
                if isinstance(self.tok, Opened)
                else _StepsInOrder(self.tok, word)
            )
            self.fired.max = self.fired.value = len(self._history.steps)
            self._word = word
        steps = self._history.steps
        count, drawn, newest = self._history.after(self.fired.value)
        if not self.fired.value:
            said = line("No merge has fired.")
        elif n := steps[self.fired.value - 1]:
            said = line(f"Merge #{n} has just fired: ", rule(*self.tok.merges[n - 1][:2]))
        else:
            said = line(
                "No merge builds ", tile(newest), ", but this file looks a chunk up whole (ignore_merges)."
            )
        firing = len(set(steps) - {None})
        return join(
            said,
            titled(f"Tokens: {count:,}", drawn_trees(drawn, newest)),
            aside(f"The first {len(drawn)} are drawn.") if len(drawn) < count else "",
            aside(f"Merges that fire here: {firing} of {len(self.tok.merges):,}. The rest find no pair."),
        )


class _AfterSteps(NamedTuple):
    tokens: int
    drawn: list[Tree]
    newest: Any


class _StepsInOrder:
    """A word under one of our tokenizers, where each token has one merge, and the merges fire in order."""

    def __init__(self, tok: bpe.Tokenizer, word: str) -> None:
        self.tok, self.word = tok, word
        totals = tok.token_counts(word)
        self.steps = [n for n in range(1, len(totals)) if totals[n] < totals[n - 1]]

    def after(self, steps: int) -> _AfterSteps:
        earlier = self.tok.after([0, *self.steps][steps])
        tokens = earlier.tokens(self.word)
        drawn = tokens[: bisect(list(accumulate(map(len, tokens[:MOST_DRAWN]))), MOST_DRAWN)]
        return _AfterSteps(len(tokens), trees(drawn, earlier.merges), earlier.vocab[-1] if steps else "")


class _StepsOfOpenedFile:
    """A word under an opened file, where a token's tree depends on which of its merges fired."""

    def __init__(self, tok: Opened, word: str) -> None:
        self.letters, fired = firings(tok, word)
        self.groups = [list(group) for _, group in groupby(fired, lambda each: (each.merge, each.token))]
        self.steps = [group[0].merge for group in self.groups]

    def after(self, steps: int) -> _AfterSteps:
        roots = dict(enumerate(map(Tree, self.letters)))  # by the place of the first letter
        for group in self.groups[:steps]:
            for merge, start, stop, token in group:
                parts = [roots.pop(place) for place in range(start, stop) if place in roots]
                roots[start] = Tree(token, parts, merge)
        starts = sorted(roots)
        ends = [*starts[1:], len(self.letters)]
        drawn = [roots[start] for start in starts[: bisect(ends, MOST_DRAWN)]]
        return _AfterSteps(len(roots), drawn, self.groups[steps - 1][0].token if steps else "")
