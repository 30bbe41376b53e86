"""Comparing a wrong answer with the right one, in ways that suit any exercise."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from ..exercises.rules import first_difference
from ..exercises.trial import same

NOTHING = "It returns nothing here: it gives `None`, where an answer is wanted."
KINDS: dict[type, str] = {
    list: "a list",
    set: "a set",
    dict: "a dictionary",
    str: "a string",
    bytes: "bytes",
    int: "a number",
    float: "a number",
    bool: "True or False",
}
INNER_KINDS = KINDS | {list: "a tuple or list", int: "a whole number"}


def wrong_kind(yours: Any, expected: Any) -> str:
    """A sentence if the answer, or something inside it, is the wrong kind of thing. `None` counts as any kind."""
    if yours is None or expected is None:
        return ""
    if _kind(yours) != _kind(expected):
        return f"It should return {_kind(expected)}, and returns {_kind(yours)}."
    for mine, wanted in zip(_layers([yours]), _layers([expected])):
        kinds = {type(item) for item in wanted}
        if float in kinds:
            kinds.add(int)
        odd = [item for item in mine if type(item) not in kinds and item not in wanted]
        if odd and wanted:
            return f"The answer holds `{odd[0]!r:.60}` where it should hold {_kind(wanted[0], INNER_KINDS)}."
    return ""


def difference(yours: Any, expected: Any) -> str:
    """A sentence that says where two answers of the same kind differ."""
    if yours is None:
        return NOTHING
    if expected is None:
        return "There is no answer on this input, so it should return `None`."
    if isinstance(expected, set | dict) and (odd := sorted(set(yours) ^ set(expected), key=repr)):
        return (
            f"It has `{odd[0]!r}`, which does not belong." if odd[0] in yours else f"It misses `{odd[0]!r}`."
        )
    if isinstance(expected, dict):
        key = next(key for key in expected if not same(yours[key], expected[key]))
        return f"The value for `{key!r}` is `{yours[key]!r}`, and should be `{expected[key]!r}`."
    if not isinstance(expected, list | str | bytes):
        return ""
    if Counter(map(repr, yours)) == Counter(map(repr, expected)):
        return "The right items, in the wrong order."
    n = first_difference(yours, expected)
    mine, wanted = (f"`{side[n]!r}`" if n < len(side) else "nothing" for side in (yours, expected))
    return f"At position {n} it has {mine}, and should have {wanted}."


def _kind(value: Any, names: dict[type, str] = KINDS) -> str:
    return names.get(type(value), f"a {type(value).__name__}")


def _layers(things: list[Any]) -> Iterator[list[Any]]:
    """Yield the keys of `things`, then their items, then the keys and items of those, and so on inwards."""
    while things:
        yield [key for thing in things if isinstance(thing, dict) for key in thing]
        holders = [list(thing.values()) if isinstance(thing, dict) else thing for thing in things]
        things = [
            item for each in holders if isinstance(each, list | set) for item in each if item is not None
        ]
        yield things
