"""Small made-up tokenizers, and texts that show how replaying differs from longest match."""

from collections.abc import Sequence

import bpe_core as bpe
from bpe_core.terms import Pair

from ....topics.beyond.wordpiece import longest_match
from ....views.markup import Html, join
from ..dice import Dice
from .notation import cut, pair
from .question import lengths

TOKEN_LENGTHS = [1, 1, 2, 2, 3]  # the tokens of every text, in some order
LENGTH = sum(TOKEN_LENGTHS)


def made_up(dice: Dice, alphabet: Sequence[str], sizes: Sequence[int], split: str = "none") -> bpe.Tokenizer:
    """Return a tokenizer whose merges make tokens of these `sizes`. A space only ever begins a token."""
    vocab = sorted(alphabet)
    merges: list[Pair[str]] = []
    for size in sizes:
        possible = [
            (left, right)
            for left in vocab
            for right in vocab
            if len(left + right) == size
            and " " not in right
            and left[-1] != right[0]  # a run of one letter is the first question's trap
            and left + right not in vocab
        ]
        merges.append(dice.pick(possible))
        vocab.append("".join(merges[-1]))
    return bpe.Tokenizer(sorted(alphabet), merges, split=split)


def tricky_texts(dice: Dice, tok: bpe.Tokenizer, spaces: int) -> list[str]:
    """Return some texts that longest match cuts wrongly, or none if this tokenizer makes them hard to find.

    In each, four different merges fire, one of which builds on another. Each has `spaces` spaces inside it.
    """
    found = []
    learned = tok.vocab[len(tok.alphabet) :]
    for _ in range(20):
        text = "".join(dice.pick(learned) for _ in range(LENGTH // 2 + 1))[:LENGTH]
        if text.count(" ") != spaces or text != text.strip():
            continue
        right = tok.tokens(text)
        if (
            sorted(lengths(right)) == TOKEN_LENGTHS
            and right != longest_match(text, tok.vocab)
            and len(replay_steps(tok, text)) == LENGTH - len(right)
        ):
            found.append(text)
    return found


def replay_steps(tok: bpe.Tokenizer, text: str) -> list[tuple[Pair[str], list[str]]]:
    """Return each merge that fires in `text`, with the tokens that it leaves."""
    counts = tok.token_counts(text)
    fired = [n for n in range(1, len(counts)) if counts[n] < counts[n - 1]]
    return [(tok.pairs[n - 1], tok.after(n).tokens(text)) for n in fired]


def replay_working(tok: bpe.Tokenizer, text: str) -> list[Html]:
    """Return a line of the key for each merge that fires in `text`."""
    return [join(pair(merge), " gives ", cut(tokens)) for merge, tokens in replay_steps(tok, text)]
