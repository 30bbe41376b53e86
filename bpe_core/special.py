"""Special tokens: IDs that are signals to a model, and that no merge makes."""

import re
from collections.abc import Collection, Iterable, Mapping

from .terms import valid_text, whole_number

Special = Iterable[str] | Mapping[str, int]  # names, or names with their IDs


def special_names(special: Iterable[str]) -> list[str]:
    """Return the special tokens as a list, if they are distinct, non-empty strings."""
    if isinstance(special, Iterable) and not isinstance(special, str):
        names = [valid_text(name, "special") for name in special]
        if all(names) and len(set(names)) == len(names):
            return names
    raise ValueError(f"special takes a list of distinct, non-empty strings, not {special!r}")


def number_special(special: Special, first: int, least: int) -> dict[str, int]:
    """Return each name's ID. A given ID must be `least` or more, and a plain list counts up from `first`."""
    names = special_names(special)
    ids = list(special.values() if isinstance(special, Mapping) else range(first, first + len(names)))
    if len(set(ids)) < len(ids):
        raise ValueError("two special tokens have the same ID")
    return {name: whole_number(i, f"the ID of {name!r}", least) for name, i in zip(names, ids)}


def allowed_names(allow: bool | Iterable[str], special: Collection[str]) -> Collection[str]:
    """Return the names that `allow` lets through: all, none, or those that it lists."""
    if isinstance(allow, str):  # tiktoken's users write "all"
        allow = True if allow == "all" else [allow]
    if not isinstance(allow, Iterable):
        return special if allow else ()
    listed = set(allow)
    return [name for name in special if name in listed]


def between_special(text: str, names: Collection[str]) -> list[str]:
    """Cut `text` into [ordinary text, a name, ordinary text, ...]. Of two names that fit, the longer wins."""
    if not names:
        return [text]
    longest_first = sorted(names, key=len, reverse=True)
    return re.split(f"({'|'.join(map(re.escape, longest_first))})", text)
