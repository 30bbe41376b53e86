"""Cutting two long answers down to the part in which they differ, so that the learner can see it."""

from typing import Any, NamedTuple

from ..views.feedback import is_shown_whole
from .rules import first_difference
from .trial import same

# How many items to show on each side of the difference.
CONTEXT: dict[type, int] = {list: 4, tuple: 4, str: 30, bytes: 30}
MOST_DIFFERENCES = 5  # of a dictionary or a set


class Excerpts(NamedTuple):
    """The parts to show of the expected answer and of the learner's, with a sentence that says which parts."""

    expected: Any
    yours: Any
    caption: str = ""


def excerpts(expected: Any, yours: Any, path: str = "") -> Excerpts:
    """The two values if both can be shown whole, and otherwise the parts around their first difference.

    `path` says where the two values lie inside the answers, as in "[3]['ab']".
    """
    where = f"In `answer{path}`, the" if path else "The"
    if type(expected) is type(yours) and not (is_shown_whole(expected) and is_shown_whole(yours)):
        if type(expected) in CONTEXT:
            return _sequence_excerpts(expected, yours, path, where)
        if isinstance(expected, dict):
            return _dictionary_excerpts(expected, yours, path, where)
        if isinstance(expected, set):
            missing, extra = (
                set(sorted(a - b, key=repr)[:MOST_DIFFERENCES])
                for a, b in [(expected, yours), (yours, expected)]
            )
            return Excerpts(
                missing, extra, f"{where} sets are long. Only items that the other set lacks are shown."
            )
    return Excerpts(expected, yours, f"The answers are long. Only `answer{path}` is shown." if path else "")


def _sequence_excerpts(expected: Any, yours: Any, path: str, where: str) -> Excerpts:
    """As many items around the first difference as can be shown whole."""
    n = first_difference(yours, expected)
    for context in range(CONTEXT[type(expected)], -1, -1):
        start = max(n - context, 0)
        parts = expected[start : n + context + 1], yours[start : n + context + 1]
        if all(map(is_shown_whole, parts)):
            break
    else:  # the items that differ are long themselves
        if all(parts) and isinstance(expected, list | tuple):
            return excerpts(expected[n], yours[n], f"{path}[{n}]")
    caption = (
        f"{where} first difference is at position {n:,}. Only a part is shown, from position {start:,}. "
        f"The expected length is {len(expected):,}, and yours is {len(yours):,}."
    )
    return Excerpts(*parts, caption)


def _dictionary_excerpts(expected: dict[Any, Any], yours: dict[Any, Any], path: str, where: str) -> Excerpts:
    """The first entries that differ."""
    keys = [key for key in expected | yours if not same(yours.get(key) or 0, expected.get(key) or 0)]
    for count in range(MOST_DIFFERENCES, 0, -1):
        wanted, given = (
            {key: each[key] for key in keys[:count] if key in each} for each in (expected, yours)
        )
        if is_shown_whole(wanted) and is_shown_whole(given):
            break
    else:  # the first values that differ are long themselves
        if wanted and given:
            return excerpts(expected[keys[0]], yours[keys[0]], f"{path}[{keys[0]!r}]")
    return Excerpts(
        wanted, given, f"{where} dictionaries are long. Only the first entries that differ are shown."
    )
