"""Texts, tokens and merges as the lessons' prose writes them, which needs no colour, and places to answer."""

from collections.abc import Iterable, Mapping

from bpe_core.terms import Pair

from ....views.markup import Html, classed, join, tag
from ....views.tiles import label


def spelled(text: str) -> Html:
    """Write a text with room between its characters, so that a student can mark the cuts."""
    return classed("code", "text", label(text))


def cut(tokens: Iterable[str]) -> Html:
    """Write tokens with bars between them, as in c | h | at."""
    return tag("code", " | ".join(map(label, tokens)))


def pair(merge: Pair[str]) -> Html:
    """Write a pair, as in a+t."""
    return tag("code", "+".join(map(label, merge)))


def listed(items: Iterable[object]) -> Html:
    """Write the items with commas between them."""
    return join(*(join(", " if n else "", item) for n, item in enumerate(items)))


def grid(rows: Mapping[str, Iterable[object]]) -> Html:
    """Make a table whose rows have their headings on the left. A cell with "" is left to fill in."""
    lines = (tag("tr", tag("th", name), *(tag("td", cell) for cell in row)) for name, row in rows.items())
    return classed("table", "grid", *lines)


def merge_list(merges: Iterable[Pair[str]]) -> Html:
    """Show a tokenizer's merges in one row."""
    return grid({"Merges, in the order learned": map(pair, merges)})


def blanks(*prompts: str) -> Html:
    """Make a row of lines to answer on, each after its prompt."""
    return classed("div", "blanks", *(classed("p", "blank", prompt, tag("span")) for prompt in prompts))


ROOM = classed("div", "room")  # empty space to work in, which shares out what is left of the side
