"""Pictures of how something works: a model's table, gluing a pair, the road to IDs, and the cheapest cut."""

from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate, pairwise
from math import cos, pi, sin

import bpe_core as bpe
from bpe_core.terms import Pair, valid_text

from .chart import Axis, Chart, Label, Line, Pane
from .layers import aligned
from .markup import Html, join, table, tag
from .plots import Plot
from .tiles import colours_of, label, tile, tiles

LONGEST = 40  # characters: a diagram draws every one


def lookup(vocab: Sequence[str], rows: Sequence[Sequence[float]], ids: Sequence[int]) -> Html:
    """Show a model's table, which has an embedding for each token, and mark the embeddings that `ids` pick."""

    def picked(i: int) -> str:
        places = [str(place) for place, wanted in enumerate(ids, 1) if wanted == i]
        return f"◀ token {' and '.join(places)} of the text" if places else ""

    lines = [
        (i, tile(token, marked=i in ids), tag("code", list(row)), tag("b", picked(i)))
        for i, (token, row) in enumerate(zip(vocab, rows, strict=True))
    ]
    return table(["ID", "token", "its embedding", ""], lines)


def positions(tokens: Sequence[str], pair: Pair[str]) -> Html:
    """Show how `pair` is glued from the left, with a row for each place where the position `i` stops."""
    _short_enough("".join(tokens))
    rows, result, i = [], [], 0
    while i < len(tokens):
        step = 2 if tuple(tokens[i : i + 2]) == tuple(pair) else 1
        result.append("".join(tokens[i : i + step]))
        walked = (
            tile(token, marked=n == i, under="▲" if n == i else str(n), colour=colour)
            for n, (token, colour) in enumerate(zip(tokens, colours_of(tokens)))
        )
        action = "the pair: glue, move 2" if step == 2 else "no pair: copy, move 1"
        rows.append((i, join(*walked), action, tiles(result, marked=[len(result) - 1])))
        i += step
    return table(["i", "tokens", "what starts at i", "the new list"], rows)


def road(tok: bpe.Tokenizer, text: str) -> Html:
    """Show each stage from text to IDs. Every box stands under the one that it came from."""
    text = _short_enough(text)
    in_bytes = tok.base == "bytes"
    chunks = [chunk.encode() if in_bytes else chunk for chunk in bpe.chunks(text, tok.split)]
    tokens = tok.tokens(text)
    starts = [f"{value:02X}" for value in text.encode()] if in_bytes else list(map(label, text))
    return aligned(
        {
            "text": [(label(text), len(starts))],
            "chunks": [(label(chunk), len(chunk)) for chunk in chunks],
            "bytes" if in_bytes else "characters": [(start, 1) for start in starts],
            "tokens": [(tile(token, colour=c), len(token)) for token, c in zip(tokens, colours_of(tokens))],
            "IDs": [("none" if (i := tok.id_of(token)) is None else i, len(token)) for token in tokens],
        }
    )


def paths(word: str, costs: Mapping[str, float], best_cut: Callable[..., list[str]]) -> Plot:
    """Draw each piece as an arc between two gaps of `word`. Each gap shows the lowest cost of getting there."""
    word = _short_enough(word)
    cut = best_cut(word, costs)
    cheapest = set(pairwise(accumulate(map(len, cut), initial=0)))
    arcs, labels = [], []
    for end in range(len(word) + 1):
        for start in (start for start in range(end) if word[start:end] in costs):
            piece, chosen = word[start:end], (start, end) in cheapest
            # The cheapest path has the top to itself.
            colour, rise = ("orange", len(piece)) if chosen else ("grey", -len(piece))
            middle, turns = (start + end) / 2, [pi * n / 30 for n in range(31)]
            points = [(middle + len(piece) / 2 * cos(turn), rise * sin(turn)) for turn in turns]
            arcs.append(Line(points, colour, width=4 if chosen else 1.8))
            labels.append(Label(f"{piece} {costs[piece]:g}", (middle, rise), colour, "boxed"))
        total = sum(costs[piece] for piece in best_cut(word[:end], costs)) if end else 0
        labels.append(Label(f"{total:g}", (end, 0), look="circled"))
    rises = [label.point[1] for label in labels]
    x, y = Axis("", -0.3, len(word) + 0.3), Axis("", min(rises) - 0.4, max(rises) + 0.4)
    chart = Chart([Pane(x, y, [*arcs, *labels], frame="none")])
    return Plot(chart, f"Every path through {word}. The cheapest is {' | '.join(cut)}.")


def _short_enough(text: str) -> str:
    if not 0 < len(text) <= LONGEST:
        raise ValueError(f"This diagram takes a text of 1 to {LONGEST} characters.")
    return valid_text(text)
