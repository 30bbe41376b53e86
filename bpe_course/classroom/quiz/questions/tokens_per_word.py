"""Find the tokens per word (lessons 4 and 6)."""

from collections.abc import Iterator
from itertools import combinations

import bpe_core as bpe

from ....topics.beyond.wordpiece import longest_match
from ....views.markup import join, tag
from ..dice import Dice
from .notation import ROOM, blanks, cut, grid, listed, merge_list, spelled
from .question import Kind, Question
from .tokenizers import made_up

WORDS = 20  # so that the division is easy, and ends after two decimal places
TOKENS = [2, 3, 4, 5]  # what the four chunks take, in some order
TIMES = [times for times in combinations(range(2, 10), len(TOKENS)) if sum(times) == WORDS]
PLAIN_AVERAGE = sum(TOKENS) / len(TOKENS)


def draw(dice: Dice) -> Iterator[Question]:
    """Yield questions in which the plain average of the four chunks is too far out to be a rounding."""
    while True:
        letters = dice.letters(4)
        tok = made_up(dice, [" ", *letters], sizes=[2, 2, 3, 2], split="words")
        drawn = [" " + "".join(dice.pick(letters) for _ in range(4)) for _ in range(40)]
        # Longest match gives the right tokens here, as two other questions already charge for it.
        by_tokens = {len(tok.tokens(c)): c for c in drawn if tok.tokens(c) == longest_match(c, tok.vocab)}
        if sorted(by_tokens) != TOKENS or not any(left == " " for left, _ in tok.pairs):
            continue
        chunks = dice.shuffled(by_tokens[count] for count in TOKENS)
        times = dict(zip(chunks, dice.shuffled(dice.pick(TIMES))))
        text = "".join(chunk * n for chunk, n in times.items())
        if abs(len(tok.tokens(text)) - PLAIN_AVERAGE * WORDS) >= 3:
            yield _question(tok, times, text)


def _question(tok: bpe.Tokenizer, times: dict[str, int], text: str) -> Question:
    asked = join(
        tag(
            "p",
            "A BPE tokenizer splits a text into chunks, and starts each chunk from characters. A chunk is one "
            "word with the space before it. A held-out text is made of just these four chunks, each repeated "
            "as shown. Find the tokens per word of the whole text, as a fraction or an exact decimal.",
        ),
        merge_list(tok.pairs),
        grid(
            {
                "Chunk": map(spelled, times),
                "Times in the text": times.values(),
                "Tokens in one chunk": [""] * len(times),
            }
        ),
        ROOM,
        blanks("Tokens in the text:", "Tokens per word:"),
    )
    counts = [len(tok.tokens(chunk)) for chunk in times]
    total = len(tok.tokens(text))
    products = " + ".join(f"{n}×{count}" for n, count in zip(times.values(), counts))
    return Question(
        asked,
        answer=[
            join("Tokens in each chunk: ", listed(counts)),
            f"Tokens in the text: {total}",
            f"Tokens per word: {total}/{WORDS} = {bpe.tokens_per_word(tok, text):.2f}",
        ],
        working=[*(cut(tok.tokens(chunk)) for chunk in times), f"{products} = {total}"],
        mistakes=[
            f"Average of the four chunks: {PLAIN_AVERAGE:.2f}",
            f"Dividing by four words: {total / len(times):.2f}",
            f"Words per token: {WORDS / total:.2f}",
        ],
        parts=[counts, total],
    )


KIND = Kind(
    "Find the tokens per word",
    3,
    "Give 1 point if all four chunks have the right number of tokens. Give 1 point if the tokens in the text "
    f"follow from the student's own four numbers, and 1 for dividing the student's own total by the {WORDS} words.",
    draw,
)
