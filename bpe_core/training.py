"""`train` and `extend`: from texts to merges."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import partial
from itertools import chain, islice
from warnings import warn

from . import fast
from .special import Special, allowed_names, between_special, special_names
from .splitting import Split, count_chunks, valid_split
from .terms import BYTES, Merge, Token, valid_text, whole_number
from .tokenizer import Tokenizer

Texts = str | Iterable[str]
Progress = Callable[[int, int], object] | None

MOST_VOCABULARY_BYTES = 250_000_000  # all the tokens together. GPT-4o's come to less than 2 million.


def train(
    texts: Texts,
    merges: int,
    *,
    base: str = "bytes",
    split: Split = "o200k",
    min_count: int = 2,
    special: Special = (),
    allow_special: bool | Collection[str] = False,
    progress: Progress = None,
) -> Tokenizer:
    """Learn up to `merges` merges from `texts`, stopping early when no pair occurs `min_count` times.

    The most frequent pair wins; on a tie, the one met first. No merge crosses two texts.
    `progress(done, merges)` is called after each merge, and may raise to stop the training.
    """
    _check_arguments(merges, min_count, progress)
    if base not in ("bytes", "chars"):
        raise ValueError(f"base takes 'bytes' or 'chars', not {base!r}")
    names = special_names(special)

    # 1. Split the texts into chunks, and count each distinct chunk.
    counts = count_chunks(_read(texts, allowed_names(allow_special, names)), valid_split(split))

    # 2. Choose the alphabet. The trainer works on strings, so each byte goes in as one Latin-1 character.
    alphabet: Iterable[Token]
    as_token: Callable[[str], Token]
    if base == "chars":
        alphabet, as_token = sorted(set().union(*counts)), str
    else:
        alphabet, as_token = BYTES, partial(str.encode, encoding="latin-1")
        counts = {chunk.encode().decode("latin-1"): times for chunk, times in counts.items()}

    # 3. Count, pick, glue, repeat.
    learned = _learn(counts, as_token, limit=merges, min_count=min_count, progress=progress)

    tok = Tokenizer(
        alphabet, learned, split=split, special=special if isinstance(special, Mapping) else names
    )
    tok.builds_every_token = True
    return tok


def _learn(
    counts: Mapping[str, int],
    as_token: Callable[[str], Token],
    allowed: Callable[[str], bool] = bool,
    *,
    limit: int,
    min_count: int,
    progress: Progress,
) -> list[Merge]:
    """Take up to `limit` merges from the fast trainer. `as_token` turns the trainer's strings into tokens."""
    merges: list[Merge] = []
    size = 0
    for done, (left, right, count) in zip(range(1, limit + 1), fast.learn(counts, min_count, allowed)):
        merge = Merge(as_token(left), as_token(right), count)
        merges.append(merge)
        size += len(merge.left) + len(merge.right)
        if size > MOST_VOCABULARY_BYTES:
            raise ValueError(
                f"after {done:,} merges the tokens pass the limit of {MOST_VOCABULARY_BYTES:,} bytes, as a "
                "long stretch of the text repeats: split it, remove the copy, or ask for fewer merges"
            )
        if progress is not None:
            progress(done, limit)
    return merges


def extend(
    tok: Tokenizer,
    texts: Texts,
    merges: int,
    *,
    min_count: int = 2,
    special: Iterable[str] = (),
    allow_special: bool | Collection[str] = False,
    progress: Progress = None,
) -> Tokenizer:
    """Carry on training `tok` for up to `merges` more merges. Every old ID keeps its meaning.

    The names in `special` become special tokens, with IDs after all the others. One that is special already
    keeps its ID.
    """
    if not isinstance(tok, Tokenizer):
        raise TypeError(f"tok takes a Tokenizer, not {type(tok).__name__}: see bpe_core.interop")
    _check_arguments(merges, min_count, progress)
    if isinstance(special, Mapping):
        raise TypeError("special takes a list of names here, as `extend` gives them the next free IDs")
    new = [name for name in special_names(special) if name not in tok.special]
    counts = tok.count_chunks(_read(texts, allowed_names(allow_special, [*tok.special, *new])))
    return tok.trained_further(
        counts, partial(_learn, limit=merges, min_count=min_count, progress=progress), new
    )


def _check_arguments(merges: int, min_count: int, progress: Progress) -> None:
    """Raise an error for a bad argument now, before time goes into reading the texts."""
    whole_number(merges, "merges")
    whole_number(min_count, "min_count", least=1)
    if progress is not None and not callable(progress):
        raise TypeError(f"progress takes a function of (done, total), not {progress!r}")


def _read(texts: Texts, special: Collection[str]) -> Iterator[str]:
    """Return the texts one by one, each cut at the names in `special`, which are left out."""
    if isinstance(texts, Mapping):
        warn("texts is a dictionary, so this trains on its keys: did you mean .values()?", stacklevel=3)
    alone = isinstance(texts, str | bytes | bytearray) or not isinstance(texts, Iterable)
    rest = iter([texts] if alone else texts)
    first = list(islice(rest, 1))  # only the first is looked for on the disk, as asking is slow
    if first and isinstance(first[0], str) and len(first[0]) < 1000 and os.path.isfile(first[0]):  # noqa: PTH113
        warn(f"this trains on the name {first[0]!r}, not on the file: see bpe_course.read_text", stacklevel=3)
    return (part for text in chain(first, rest) for part in between_special(_text(text), special)[::2])


def _text(text: object) -> str:
    if isinstance(text, os.PathLike):
        raise TypeError("texts takes text (str), not a path: see bpe_course.read_text")
    return valid_text(text, "texts")  # type: ignore[arg-type]
