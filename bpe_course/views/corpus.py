"""Pictures for lessons 5 and 6: a corpus, which of its documents are held out, and where curves end."""

from collections.abc import Mapping

from ..data.corpus import Corpus, hold_out
from .markup import Html, aside, figures, join, line, notice, tag
from .plots import Plot, Series, curves

MOST_DOCUMENTS = 20
_PAGE = "display:inline-block;width:2em;margin:2px;padding:0.55em 0;text-align:center;color:#111111"
_TRAINING = "background-color:#cfe6fa;border:2px solid #0072b2"
_HELD_OUT = "background-color:#ffe0b0;border:2px dashed #b84a00;font-weight:bold"


def about_corpus(corpus: Corpus) -> Html:
    """Show the size of a corpus. If it is a learner's own, also say how it was made."""
    words = sum(len(document.split()) for document in corpus.documents)
    size = figures({"documents": len(corpus.documents), "words": words})
    if not corpus.source:
        return size
    yours = (
        f"The cells now run on your own text, {corpus.source}. The figures, examples and answers in the "
        "paragraphs are still for Django's guides, so compare them with what your cells show."
    )
    return join(size, notice(line(tag("b", yours)), *map(line, corpus.notes)))


def held_out(corpus: Corpus) -> Html:
    """Draw the first documents as numbered pages, sorted into those for training and those held out."""
    numbers = [str(n) for n in range(1, min(MOST_DOCUMENTS, len(corpus.documents)) + 1)]
    kept, held = hold_out(numbers)
    total = len(corpus.documents)
    which = (
        f"All {total} documents"
        if total == len(numbers)
        else f"The first {len(numbers)} documents of {total:,}"
    )

    def pages(title: str, side: list[str], look: str) -> Html:
        drawn = (join(tag("span", number, style=f"{_PAGE};{look}"), "\n") for number in side)
        return line(tag("div", tag("b", title)), *drawn)

    return join(
        pages("To train on", kept, _TRAINING),
        pages("Held out", held, _HELD_OUT),
        aside(f"{which}. No document is in both groups."),
    )


def close_up(series: Series, levels: Mapping[str, float] | None = None) -> Plot:
    """Plot curves without their steep start, so that it is easy to see where each one ends."""
    ends = {name: values[-1] for name, values in series.items()} | dict(levels or {})
    plot = curves(series, levels, ends=True, top=2 * max(ends.values()))
    plot.description += f". The lowest is {min(ends, key=ends.__getitem__)}, at {min(ends.values()):.2f}."
    return plot
