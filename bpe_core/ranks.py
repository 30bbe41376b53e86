"""Finding the merges behind a list of tokens. GPT's vocabularies hold only each token and its rank."""

from typing import TYPE_CHECKING

from .encoding import Ranks, apply_merges
from .pattern_limits import compiled_within_limits
from .patterns import WRITTEN_OUT
from .terms import BYTES, Merge
from .tokenizer import Tokenizer

if TYPE_CHECKING:
    import tiktoken


def from_tiktoken(encoding: "tiktoken.Encoding") -> Tokenizer:
    """Return a tokenizer that gives the same IDs as a tiktoken encoding, and has the merges behind them."""
    ids = encoding._mergeable_ranks
    vocab = sorted(ids, key=ids.__getitem__)
    if set(vocab[:256]) != set(BYTES) or [ids[token] for token in vocab] != list(range(len(vocab))):
        raise ValueError(f"{encoding.name}: its ranks must count up without gaps, from the 256 single bytes")
    ranks: Ranks = {}
    made, merges = range(256, len(vocab)), []
    for rank, token in enumerate(vocab[256:]):
        # The merges found so far leave a token in two parts: the two that it was made from.
        parts = apply_merges([ids[BYTES[value]] for value in token], ranks, made, rank)
        if len(parts) != 2:
            raise ValueError(f"{encoding.name}: no merge of two earlier tokens makes {token!r}")
        ranks[parts[0], parts[1]] = rank
        merges.append(Merge(vocab[parts[0]], vocab[parts[1]]))
    names = {pattern: name for name, pattern in WRITTEN_OUT.items()}
    split = names.get(encoding._pat_str) or compiled_within_limits(encoding._pat_str)
    tok = Tokenizer(vocab[:256], merges, split=split, special=encoding._special_tokens)
    tok.builds_every_token = True
    return tok
