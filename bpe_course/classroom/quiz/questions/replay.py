"""Replay a list of merges (lesson 3)."""

from collections.abc import Iterator

import bpe_core as bpe

from ....topics.beyond.wordpiece import longest_match
from ....views.markup import classed, join, tag
from ..dice import Dice
from .notation import ROOM, blanks, cut, merge_list, spelled
from .question import Kind, Question, lengths
from .tokenizers import made_up, replay_working, tricky_texts


def draw(dice: Dice) -> Iterator[Question]:
    """Yield questions with two words. In each word, four of the six merges fire, and longest match fails."""
    while True:
        tok = made_up(dice, dice.letters(4), sizes=[2, 2, 3, 2, 2, 3])
        words = tricky_texts(dice, tok, spaces=0)[:2]
        if len(words) == 2 and lengths(tok.tokens(words[0])) != lengths(tok.tokens(words[1])):
            yield _question(tok, dict(zip(["(a) ", "(b) "], words)))


def _question(tok: bpe.Tokenizer, words: dict[str, str]) -> Question:
    columns = (
        tag("div", tag("p", part, spelled(word)), ROOM, blanks("Tokens:")) for part, word in words.items()
    )
    asked = join(
        tag(
            "p",
            "A BPE tokenizer starts from characters, and has these merges. Cut each word into its tokens.",
        ),
        merge_list(tok.pairs),
        classed("div", "columns", *columns),
    )
    return Question(
        asked,
        answer=[join(part, cut(tok.tokens(word))) for part, word in words.items()],
        working=[join(part, line) for part, word in words.items() for line in replay_working(tok, word)],
        mistakes=[
            join(part, "Longest match: ", cut(longest_match(word, tok.vocab))) for part, word in words.items()
        ],
        parts=[lengths(tok.tokens(word)) for word in words.values()],
    )


KIND = Kind(
    "Replay the merges",
    4,
    "Give 2 points for each word whose tokens are all right. Otherwise give 1 point if the working shows the "
    "first two merges that fire, in order and correctly glued. Longest match earns nothing.",
    draw,
)
