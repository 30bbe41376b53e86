"""How well a tokenizer shortens a text."""

from typing import Any

from .ranks import from_tiktoken
from .splitting import blocks
from .terms import valid_text


def tokens_per_word(tok: Any, text: str) -> float:
    """Return the number of tokens in `text`, divided by its number of words."""
    words = some_words(text)
    return len(tok.encode_ordinary(text) if _is_from_tiktoken(tok) else tok.tokens(text)) / words


def curve(tok: Any, text: str) -> list[float]:
    """Return the tokens per word after 0, 1, ... len(tok.merges) merges."""
    words = some_words(text)
    tok = from_tiktoken(tok) if _is_from_tiktoken(tok) else tok
    return [total / words for total in tok.token_counts(text)]


def count_words(text: str) -> int:
    """Return `len(text.split())`, without holding every word at once."""
    return sum(len(block.split()) for block in blocks(valid_text(text)))


def some_words(text: str) -> int:
    """Return the number of words, to divide by. A text with no words is an error."""
    if words := count_words(text):
        return words
    raise ValueError("the text has no words, so it has no tokens per word")


def _is_from_tiktoken(tok: object) -> bool:
    return hasattr(tok, "encode_ordinary")
