"""Give the IDs (lesson 3)."""

from collections.abc import Iterator

import bpe_core as bpe

from ....topics.beyond.wordpiece import longest_match
from ....views.markup import join, tag
from ..dice import Dice
from .notation import ROOM, blanks, cut, listed, merge_list, spelled
from .question import Kind, Question, lengths
from .tokenizers import made_up, replay_working, tricky_texts


def draw(dice: Dice) -> Iterator[Question]:
    """Yield questions whose text has one space, and takes two IDs of the alphabet and three of merges."""
    while True:
        tok = made_up(dice, [" ", *dice.letters(4)], sizes=[2, 2, 2, 3, 2])
        for text in tricky_texts(dice, tok, spaces=1)[:1]:
            yield _question(tok, text)


def _question(tok: bpe.Tokenizer, text: str) -> Question:
    asked = join(
        tag(
            "p",
            "A BPE tokenizer has the alphabet ",
            listed(cut([character]) for character in tok.alphabet),
            ". These characters take the first IDs, in that order and counting from 0. Each merge takes the "
            "next free ID. Encode the text below, without splitting it into chunks.",
        ),
        merge_list(tok.pairs),
        tag("p", spelled(text)),
        ROOM,
        blanks("Tokens:", "IDs:"),
    )
    tokens, ids = tok.tokens(text), tok.encode(text)
    vocabulary = listed(join(cut([token]), f"\xa0=\xa0{i}") for i, token in enumerate(tok.vocab))
    return Question(
        asked,
        answer=[cut(tokens), listed(ids)],
        working=[*replay_working(tok, text), vocabulary],
        mistakes=[
            join("Longest match: ", listed(map(tok.id_of, longest_match(text, tok.vocab)))),
            join("Counting from 1: ", listed(i + 1 for i in ids)),
        ],
        parts=[lengths(tokens), ids],
    )


KIND = Kind(
    "Give the IDs",
    4,
    "Give 2 points for the tokens, or 1 if the working shows the first two merges that fire. Then mark the IDs "
    "of the student's own tokens: 1 point if all the single characters are right, and 1 if all the longer "
    "tokens are right. Right IDs with no tokens earn all 4 points.",
    draw,
)
