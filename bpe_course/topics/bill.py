"""Counting a learner's text, and training on it, in steps small enough to report and to stop."""

from collections.abc import Callable
from contextlib import suppress
from os.path import commonprefix
from typing import NamedTuple

import bpe_core as bpe
from bpe_core.measure import some_words

from ..cutters import AnyTokenizer, Count, Cut, as_cutter
from ..data.files import hold_out_passages
from ..data.places import DataUnavailable
from ..data.vocabularies import MODELS
from .reporting import Report, reported

KEPT, OPENING = 30, 10_000  # this many tokens are drawn, cut from this many characters
BEFORE, AFTER = 12, 24  # characters quoted on each side of a change
LEAD_IN = 500  # characters of one stretch that are counted again before the next


class Tally(NamedTuple):
    """A whole text in numbers, and its first tokens."""

    tokens: int
    unknown: int
    lost: int
    opening: Cut
    change: tuple[str, str] | None = None  # where decoding first differs: as given, and as returned


class Bill(NamedTuple):
    """One text under several tokenizers."""

    characters: int
    words: int
    rows: dict[str, Tally | str]  # a tally, or the reason why there is none
    size: int = 0  # in bytes


def tally(cutter: AnyTokenizer, text: str, report: Callable[[float], None] = lambda share: None) -> Tally:
    """Count all of `text`, a stretch at a time.

    A tokenizer may treat the start of a text specially, by adding a space for example. So each stretch is
    counted after the words that lead up to it, and the count for those words alone is taken off.
    """
    cutter, done, lead_in = as_cutter(cutter), 0, ""
    total, change = Count(0), None
    for stretch in cutter.stretches(text):
        report(done / max(1, len(text)))
        without = cutter.count(lead_in) if lead_in else Count(0)
        both = lead_in + stretch
        total = Count(
            *(so_far + more - less for so_far, more, less in zip(total, cutter.count(both), without))
        )
        change = change or first_change(both, cutter.given_back(both))
        done, lead_in = done + len(stretch), stretch[-LEAD_IN:].lstrip()
    first, ids = cutter.cut(text[:OPENING])
    return Tally(*total, Cut(first[:KEPT], ids and ids[:KEPT]), change)


def first_change(text: str, returned: str) -> tuple[str, str] | None:
    """Return both texts around the first place where they differ, if they do."""
    if returned == text:
        return None
    place = len(commonprefix([text, returned]))  # noqa: RUF071  (these are not paths)
    around = slice(max(0, place - BEFORE), place + AFTER)
    return text[around], returned[around]


def train_on(text: str, merges: int, report: Report) -> tuple[bpe.Tokenizer, str]:
    """Return a tokenizer trained on four fifths of `text`, and the other fifth."""
    kept, held = hold_out_passages(text)
    reading = reported(kept, "Splitting the text", report)
    tok = bpe.train(reading, merges, progress=lambda done, total: report("Merging", done / total))
    return tok, "".join(held)


def gpt_level(vocabulary: str, text: str) -> dict[str, float]:
    """Return a GPT vocabulary's tokens per word on `text`, as a level for a plot, or nothing if it is missing."""
    with suppress(DataUnavailable):
        tokens = tally(vocabulary, text).tokens
        return {f"{MODELS[vocabulary]} ({vocabulary})": tokens / some_words(text)}
    return {}
