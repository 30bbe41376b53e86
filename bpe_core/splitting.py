"""Splitting text into chunks. No merge crosses from one chunk to the next, and no character is lost."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain

import regex

from .pattern_limits import matches_in_time
from .patterns import ASCII_PATTERNS, PATTERNS
from .terms import valid_text

Split = str | re.Pattern[str] | regex.Pattern[str]

# Every named pattern starts a new chunk at a space that follows a visible character. Cutting
# there first is cheap, and then the slow pattern needs to see each distinct word only once.
_SAFE_CUT = re.compile(r"(?<=\S) ")
# One character, and all that follows up to the next safe cut. *+ never backtracks, so the time is linear.
_UP_TO_SAFE_CUT = re.compile(r"(?s).[^ ]*+(?:(?<=\s) [^ ]*+)*+")
_UNSAFE_SPACE = re.compile(r" (?<=\s )")  # looks back only after finding a space, which is far quicker
_BLOCK = 20_000  # characters cut at a time
_BACKLOG = 2_000_000  # characters read before their words are turned into chunks


def valid_split(split: Split) -> Split:
    """Return `split`, if it is a known name or a pattern for text."""
    compiled = isinstance(split, re.Pattern | regex.Pattern) and isinstance(split.pattern, str)
    if not compiled and split not in ("none", *PATTERNS):
        names = ", ".join(map(repr, ["none", *PATTERNS]))
        raise ValueError(f"split takes {names} or a compiled text pattern, not {split!r}")
    if isinstance(split, regex.Pattern) and split.flags & regex.REVERSE:
        raise ValueError("split takes a pattern that searches forwards, not one with the REVERSE flag")
    return split


def chunks(text: str, split: Split = "o200k") -> list[str]:
    """Return the chunks of `text`, in order.

    >>> chunks("It's 2026!", "words"), chunks("It's 2026!", "o200k")
    (["It's", ' 2026!'], ["It's", ' ', '202', '6', '!'])
    """
    pieces = rough_cut(valid_text(text), valid_split(split))
    return [chunk for piece in pieces for chunk in fine_cut(piece, split)]


def count_chunks(texts: Iterable[str], split: Split) -> dict[str, int]:
    """Count how often each distinct chunk occurs, in the order first met. Reads `texts` once."""
    counts: dict[str, int] = {}
    for pieces in _piece_counts(texts, split):
        for piece, times in pieces.items():
            for chunk in fine_cut(piece, split):
                counts[chunk] = counts.get(chunk, 0) + times
    return counts


def _piece_counts(texts: Iterable[str], split: Split) -> Iterator[Counter[str]]:
    """Count the rough pieces, a batch at a time, as in a text without spaces a piece can be a whole document."""
    pieces: Counter[str] = Counter()
    read = 0
    for text in texts:
        pieces.update(rough_cut(text, split))
        read += len(text)
        if read > _BACKLOG:
            yield pieces
            pieces, read = Counter(), 0
    yield pieces


def rough_cut(text: str, split: Split) -> Iterator[str]:
    """Cut `text` into pieces that `fine_cut` can finish one at a time. For a named pattern, these are words."""
    if split in PATTERNS:
        return chain.from_iterable(map(_cut_before_spaces, blocks(text)))
    return filter(None, [text] if isinstance(split, str) else _matches_and_gaps(text, split))


def fine_cut(piece: str, split: Split) -> list[str]:
    """Return the chunks of one piece from `rough_cut`."""
    pattern = (ASCII_PATTERNS if piece.isascii() else PATTERNS).get(split)
    return pattern.findall(piece) if pattern else [piece]


def blocks(text: str) -> Iterator[str]:
    """Yield long stretches of `text` that every named pattern splits just as it splits the whole."""
    start = 0
    while cut := _SAFE_CUT.search(text, start + _BLOCK):
        yield text[start : cut.start()]
        start = cut.start()
    yield text[start:]


def _cut_before_spaces(block: str) -> list[str]:
    if "\0" in block or _UNSAFE_SPACE.search(block):
        return _UP_TO_SAFE_CUT.findall(block)
    return block.replace(" ", "\0 ").split("\0")  # every space is a safe cut, and this is faster


def _matches_and_gaps(text: str, pattern: re.Pattern[str] | regex.Pattern[str]) -> Iterator[str]:
    """Yield what a pattern of your own matches, and also what it skips, so that no character is lost."""
    done = 0
    for start, end in matches_in_time(pattern, text):
        if start > done:
            yield text[done:start]
            done = start
        if end > done:
            yield text[done:end]
            done = end
    yield text[done:]
