"""Carrying on training an opened file. New letters, merges and special tokens come after all the old IDs."""

from collections import Counter
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

import regex

from ..terms import Learn, Merge
from .rewriting import grown, refuse_ordinary_names
from .spelling import FALLBACK, Spelling, spelled_bytes
from .stages import Piece

if TYPE_CHECKING:
    from .opened import Opened


def trained_further(tok: "Opened", counts: Mapping[Piece, int], learn: Learn, special: list[str]) -> "Opened":
    """Return `tok` with the letters that the chunks need, the merges learned from them, and `special`."""
    if taken := [name for name in special if name in tok.model.vocab or name in tok.stages.ids]:
        raise ValueError(f"{taken[0]!r} is an ordinary token of this file, so it cannot become a special one")
    refuse_ordinary_names(tok, special)
    for name in special if tok.base == "bytes" else ():
        if spelled_bytes(name) != name.encode():
            raise ValueError(f"this file's decoder would garble {name!r}: choose a name without accents")
    chunks = {chunk: times for chunk, times in counts.items() if isinstance(chunk, str)}
    spelling, fits = tok.model.spelling, _may_be_a_token(tok.model.spelling)
    merged = (chunk for chunk in chunks if tok.model.whole(chunk, tok.limit) is None)
    letters = {name for chunk in merged for name in spelling.letters(chunk)}
    tok = grown(tok, letters=sorted(filter(fits, letters - tok.model.vocab.keys() - tok.stages.ids.keys())))
    return grown(tok, merges=_new_merges(tok, chunks, learn, special), special=special)


def _new_merges(tok: "Opened", chunks: Mapping[str, int], learn: Learn, reserved: list[str]) -> list[Merge]:
    """Cut each chunk with the old merges, and give it to the trainer with one character for each token."""
    spelling, fits = tok.model.spelling, _may_be_a_token(tok.model.spelling)
    codes: dict[int, str] = {}
    runs: Counter[str] = Counter()
    for chunk, times in chunks.items():
        ids = [i for i in tok.encode_chunk(chunk) if i >= 0]
        runs["".join([codes.setdefault(i, chr(len(codes))) for i in ids])] += times
    names = [tok.model.names[i] for i in codes]
    taken = {*tok.model.vocab, *tok.stages.ids, *reserved}
    stand_ins = {tok.model.unknown, *tok.special, *(FALLBACK if spelling.fallback else ())}
    barred = {code for code, name in zip(codes.values(), names) if name in stand_ins}
    endings = [spelling.glue("", name) for name in names]  # what each token adds to the one before it

    def name_of(run: str) -> str:
        return names[ord(run[0])] + run[1:].translate(endings)

    def claim(run: str) -> bool:
        """Say whether a token may be made. One that the file has already would get no new ID."""
        name = name_of(run)
        if name in taken or not fits(name) or any(code in run for code in barred):
            return False
        taken.add(name)
        return True

    return learn(runs, name_of, claim)


def _may_be_a_token(spelling: Spelling) -> Callable[[str], bool]:
    """Return a test for new tokens. A file with ▁ may have no split, so there each must be part of one word."""
    if spelling.in_bytes or not spelling.space:
        return bool
    prefix, space, suffix = map(regex.escape, [spelling.prefix, spelling.space, spelling.suffix])
    word = regex.compile(rf"(?:{prefix})?{space}?[\p{{L}}\p{{M}}\u200c\u200d]*(?:{suffix})?")
    return lambda name: bool(word.fullmatch(name))
