"""How an opened file cuts a text one merge at a time, for the curve and for the tree of merges."""

from collections.abc import Iterator
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple

from ..terms import Token, valid_text

if TYPE_CHECKING:
    from .opened import Opened


class Firing(NamedTuple):
    """One step in encoding a text: the tokens from `start` up to `stop`, counted in letters, become `token`."""

    merge: int | None  # its number, from 1, or None where a whole chunk is found in the vocabulary
    start: int
    stop: int
    token: Token


def token_counts(tok: "Opened", text: str) -> list[int]:
    """Return the number of tokens in `text` after 0, 1, ... merges."""
    change = [0] * (tok.limit + 1)
    for chunk, times in tok.count_chunks([valid_text(text)]).items():
        before = 0
        for merges, length in _lengths(tok, chunk) if isinstance(chunk, str) else [(0, 1)]:
            change[merges] += (length - before) * times
            before = length
    return list(accumulate(change))


def _lengths(tok: "Opened", chunk: str) -> Iterator[tuple[int, int]]:
    """Yield each number of merges at which a chunk gets shorter, with its new length."""
    letters, dropped = tok.model.letters(chunk)
    if dropped:
        tok.report_dropped(dropped[0], strict=True)
    whole = tok.model.whole(chunk, tok.limit)
    whole_from = tok.limit + 1 if whole is None else tok.model.merges_before(whole)
    yield 0, len(letters)
    # With fewer merges, the encoder takes the same steps, up to the first that it does not have.
    ranks = (rank for rank, _ in tok.model.steps(letters, tok.limit))
    for done, highest in enumerate(accumulate(ranks, max), 1):
        if highest + 1 < whole_from:
            yield highest + 1, len(letters) - done
    if whole is not None:
        yield whole_from, 1


def firings(tok: "Opened", text: str) -> tuple[list[Token], list[Firing]]:
    """Return the letters of `text`, and the steps that turn them into its tokens, the lowest merges first."""
    letters: list[int] = []
    timed: list[tuple[int, Firing]] = []
    for piece in tok.stages.pieces(valid_text(text)):
        ids = tok.encode_pieces([piece], strict=True)  # this also reports a letter that has no ID
        if isinstance(piece, str) and (ids := tok.model.letters(piece)[0] or ids):
            timed += _chunk_firings(tok, piece, ids, len(letters))
        letters += ids
    return tok.spell(letters), [firing for _, firing in sorted(timed, key=lambda each: each[0])]


def _chunk_firings(tok: "Opened", chunk: str, ids: list[int], offset: int) -> Iterator[tuple[int, Firing]]:
    """Yield each step in one chunk, after the highest rank that has been used up to that step."""
    highest, first_token = 0, ids[0]
    stops = list(range(1, len(ids) + 1))
    for rank, start in tok.model.steps(ids, tok.limit):
        stops[start], highest = stops[stops[start]], max(highest, rank)
        made = tok.model.made[rank]
        first_token = made if start == 0 else first_token
        yield highest, Firing(rank + 1, offset + start, offset + stops[start], *tok.spell([made]))
    whole = tok.model.whole(chunk, tok.limit)
    if whole is not None and (stops[0] < len(ids) or first_token != whole):
        yield tok.limit, Firing(None, offset, offset + len(ids), *tok.spell([whole]))
