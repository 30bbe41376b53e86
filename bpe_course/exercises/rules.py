"""Which rule of BPE a wrong answer breaks, for the kinds of answer that several exercises share.

Only the answer is seen here, so no sentence guesses at the code that gave it.
"""

from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import Any

from bpe_core.plain import count_in_chunks, replay
from bpe_core.terms import Token

from ..views.markup import counted
from .trial import same


def first_difference(yours: Sequence[Any], expected: Sequence[Any]) -> int:
    """The first position at which two sequences differ. If one is the beginning of the other, it is where that ends."""
    return next(
        (n for n, (a, b) in enumerate(zip(yours, expected)) if not same(a, b)), min(len(yours), len(expected))
    )


def spelling_fault(yours: Sequence[Token], expected: Sequence[Token]) -> str:
    """A sentence about how the tokens fail to spell the text, or "" if they spell it."""
    mine, text = _spelled(yours), _spelled(expected)
    if mine == text:
        return ""
    if _is_subsequence(mine, text):
        fault = "It loses some of the text."
    elif _is_subsequence(text, mine):
        fault = "It adds to the text."
    else:
        fault = "It changes the text."
    if len(mine + text) >= 80:
        return fault
    return f"{fault} Its tokens spell `{mine.decode(errors='replace')!r}`, not `{text.decode(errors='replace')!r}`."


def _spelled(tokens: Sequence[Token]) -> bytes:
    return b"".join(token if isinstance(token, bytes) else token.encode() for token in tokens)


def _is_subsequence(part: bytes, whole: bytes) -> bool:
    """Whether leaving some bytes out of `whole` gives `part`."""
    rest = iter(whole)
    return all(byte in rest for byte in part)


def cut_fault(yours: Sequence[Token], expected: Sequence[Token], made: Iterable[Token]) -> str:
    """A sentence about what is wrong with a cut into tokens. `made` are the merges' tokens, earliest first."""
    if fault := spelling_fault(yours, expected):
        return fault
    made, n = list(made), first_difference(yours, expected)
    if unmade := [token for token in yours if len(token) != 1 and token not in made]:
        return f"It makes the token `{unmade[0]!r}`, which no merge makes."
    if _is_spelled_by_first(expected[n], yours[n:]):
        return f"It leaves `{expected[n]!r}` in parts, although the merges build it when each gets its turn."
    if _is_spelled_by_first(yours[n], expected[n:]):
        return (
            f"It builds `{yours[n]!r}` from parts that stay apart here: "
            "the merges do not join them in their order, or the text is split between them."
        )
    return (
        f"The wrong merge gets there first: it has `{yours[n]!r}` where `{expected[n]!r}` is wanted. "
        "The earliest merge must be applied before all others, working from the left."
    )


def _is_spelled_by_first(whole: Token, tokens: Sequence[Token]) -> bool:
    """Whether the first few of `tokens` spell `whole`."""
    return len(whole) in accumulate(map(len, tokens))


def ids_fault(yours: Sequence[int], expected: Sequence[int], vocab: Sequence[Token] | dict[int, Any]) -> str:
    """A sentence about what is wrong with the IDs, found by looking up their tokens."""
    table = vocab if isinstance(vocab, dict) else dict(enumerate(vocab))
    if unknown := [i for i in yours if i not in table]:
        return f"No token has the ID {unknown[0]!r}."
    mine, wanted = ([table[i] for i in ids] for ids in (yours, expected))
    if len(mine) == len(wanted) and sorted(mine) != sorted(wanted) and spelling_fault(mine, wanted):
        n = first_difference(yours, expected)
        return f"The token `{wanted[n]!r}` has the ID {expected[n]}. It gives {yours[n]}, which is `{mine[n]!r}`."
    return cut_fault(mine, wanted, table.values())


def counts_fault(yours: dict[Any, int], expected: dict[Any, int], *_: object) -> str:
    """A sentence about the first pair that is counted wrongly."""
    pair = next(pair for pair in [*expected, *yours] if yours.get(pair, 0) != expected.get(pair, 0))
    if pair not in expected:
        return f"It counts `{pair!r}`, but those two are never neighbours in one list of tokens."
    return (
        f"It counts {yours.get(pair, 0)} for `{pair!r}`, and should count {expected[pair]}. "
        "Add 1 for each place where the two are neighbours."
    )


def training_fault(yours: Sequence[Any], expected: Sequence[Any], chunks: Iterable[Iterable[Any]]) -> str:
    """A sentence about the first round of training that goes wrong."""
    n = first_difference(yours, expected)
    counts = count_in_chunks(replay(chunk, expected[:n]) for chunk in chunks)
    best = max(counts.values(), default=0)
    if n == len(yours):
        return (
            f"It stops too early, with `{tuple(expected[n])!r}` still there {best} times. "
            "Training goes on until `limit`, or until no pair occurs twice."
        )
    if len(yours[n]) != 2:
        return f"Each merge should be a pair of tokens, and `{yours[n]!r}` is not."
    left, right = yours[n]
    picks = f"In round {n + 1} it picks `{left!r}` + `{right!r}`"
    if not counts[left, right]:
        return f"{picks}, but in the tokens as they then stand, those two are never neighbours."
    if n == len(expected) and best < 2:
        return f"{picks}, which occurs only once. Training stops when no pair occurs twice."
    if n == len(expected):
        return f"It stops too late: it makes {counted(len(yours), 'merges')}, and `limit` is {n}."
    if counts[left, right] < best:
        return f"{picks}, whose count is then {counts[left, right]}. The best count is {best}."
    return (
        f"{picks}, and so settles a tie wrongly: `{tuple(expected[n])!r}` also occurs {best} times, "
        "and comes first in the text as it is then cut."
    )


def fraction_fault(above: tuple[float, str], below: tuple[int, str]) -> str:
    """A sentence that works the division out. Each of the two numbers comes with its name."""
    (top, top_name), (bottom, bottom_name) = above, below
    return f"Divide {top_name} by {bottom_name}. Here the answer should be {top:.4g} / {bottom} = {top / bottom:.4g}."
