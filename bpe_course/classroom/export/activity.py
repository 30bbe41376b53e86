"""BPE with scissors: a sheet of letter tiles for a class, and its answers."""

import bpe_core as bpe
from bpe_core.plain import count_pairs

from ...views.markup import Html, figures, join, tag
from ...views.merges import merge_table, pair_table, rule
from ...views.tiles import label, tiles

LONGEST = 120
SPARE_ROWS = 2  # so that the table does not give away the number of rounds
STEPS = [
    "Cut out the tiles, and lay them in one row that spells the sentence. ␣ is a space, and is a tile like any other.",
    "Count how often each pair of neighbouring tiles occurs. Pairs may overlap: a a a holds a+a twice.",
    "Pick the commonest pair. On a tie, pick the one that you meet first, reading from the left.",
    "Tape that pair together wherever it occurs, working from the left. Taped tiles are one tile from now on.",
    "Fill in a row of the table, and go back to step 2. Stop when no pair occurs twice.",
]


def worksheet(sentence: str) -> Html:
    tok = _trained(sentence)
    header = tag(
        "tr", *(tag("th", name) for name in ["round", "pair", "count", "new tile", "tiles in the row"])
    )
    rounds = range(1, len(tok.merges) + SPARE_ROWS + 1)
    rows = (tag("tr", tag("td", n), *[tag("td")] * 4) for n in rounds)
    return join(
        tag("h1", "Be the tokenizer"),
        tag(
            "p",
            "A language model reads text in pieces. Find the pieces for this sentence, just as a computer does.",
        ),
        _written_out(sentence),
        tag("div", *(tag("span", label(c)) for c in sentence), dir="ltr", **{"class": "cut-outs"}),
        tag("ol", *(tag("li", step) for step in STEPS)),
        tag("table", tag("thead", header), tag("tbody", *rows), **{"class": "blanks"}),
        tag("p", "How many tiles did you start with, and how many are left? Is any new tile a whole word?"),
    )


def answer_sheet(sentence: str) -> Html:
    tok = _trained(sentence)
    rounds = []
    for n, (left, right, _) in enumerate(tok.merges, 1):
        before, after = tok.after(n - 1).tokens(sentence), tok.after(n).tokens(sentence)
        glued = [i for i, token in enumerate(after) if token == left + right]
        heading = tag("h2", f"Round {n}: ", rule(left, right), f", leaving {len(after)} tiles")
        rounds.append(tag("section", heading, pair_table(count_pairs(before)), tiles(after, marked=glued)))
    last = tok.tokens(sentence)
    numbers = {"tiles at the start": len(sentence), "rounds": len(tok.merges), "tiles left": len(last)}
    return join(
        tag("h1", "Be the tokenizer: answers"),
        _written_out(sentence),
        figures(numbers),
        tiles(last),
        merge_table(tok.merges),
        *rounds,
    )


def _written_out(sentence: str) -> Html:
    """Write out the sentence, so that the class knows the order once the tiles are cut out.

    If the tiles cannot be told from the text alone, a second line gives them one by one.
    """
    text = tag("p", "The sentence: ", tag("bdi", sentence, **{"class": "sentence"}))
    if sentence.isascii() and sentence.isprintable() and sentence == " ".join(sentence.split()):
        return text
    one_by_one = (join(tag("bdi", label(c)), " ") for c in sentence)
    return join(text, tag("p", "Tile by tile: ", tag("bdo", *one_by_one, dir="ltr")))


def _trained(sentence: str) -> bpe.Tokenizer:
    if not sentence.strip() or len(sentence) > LONGEST:
        raise ValueError(f"--sentence takes 1 to {LONGEST} characters, so that the tiles fit on a page.")
    tok = bpe.train(sentence, LONGEST, base="chars", split="none")
    if not tok.merges:
        raise ValueError("No pair of characters occurs twice in that sentence, so there is nothing to merge.")
    return tok
