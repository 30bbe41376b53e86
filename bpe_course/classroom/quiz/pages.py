"""The papers and their key, as pages to print. Each page has a fixed start, and then one block a paper."""

from collections.abc import Iterable, Sequence
from hashlib import sha256
from pathlib import Path

from ...views.markup import Html, classed, join, tag
from .drawing import NEIGHBOURS, Paper
from .questions import KINDS

MARK = '<meta name="generator" content="bpe-course quiz">'  # `export` replaces only files with its own mark
END = "</body></html>\n"
STYLE = Path(__file__).with_name("pages.css").read_text(encoding="utf-8")
TOTAL = sum(kind.points for kind in KINDS)
ON_THE_FRONT = 2  # the other questions are on the back of the sheet


def code_of(seed: int) -> str:
    """Return the short code that matches a paper to its key. A paper must not show the seed, which gives the key."""
    return sha256(str(seed).encode()).hexdigest()[:4].upper()


def papers_page(papers: Sequence[Paper], seed: int) -> str:
    """Return the file that holds every paper. Each takes the two sides of one sheet."""
    advice = classed(
        "p",
        "screen-only",
        "Print this on both sides, on A4 or Letter paper. Each student gets one sheet. "
        "Hand the sheets out in order, so that neighbours have different answers.",
    )
    sheets = (_sheet(paper, f"Paper {n} of quiz {code_of(seed)}") for n, paper in enumerate(papers, 1))
    return _page(f"Papers of quiz {code_of(seed)}", advice, sheets)


def answers_page(papers: Sequence[Paper], seed: int) -> str:
    """Return the file that says how to mark, and holds every paper's key."""
    rules = (tag("li", tag("b", f"{kind.title} ({kind.points} points). "), kind.marking) for kind in KINDS)
    guide = join(
        tag("h1", "Byte pair encoding: answers to the quiz"),
        tag(
            "p",
            f"This is the key to quiz {code_of(seed)}, whose seed is {seed}. Anyone who knows the seed can make the "
            "key, so keep it to yourself, and use a new one for each sitting. Papers whose numbers are "
            f"at most {NEIGHBOURS} apart have different answers to every question.",
        ),
        tag("h2", f"How to give the {TOTAL} points"),
        tag("ol", *rules),
    )
    keys = (_key(paper, f"Paper {n} of quiz {code_of(seed)}") for n, paper in enumerate(papers, 1))
    return _page(f"Answers to quiz {code_of(seed)}, seed {seed}", guide, keys)


def _page(title: str, start: Html, blocks: Iterable[Html]) -> str:
    return (
        f'<!doctype html>\n<html lang="en"><head><meta charset="utf-8">{MARK}{tag("title", title)}'
        '<meta name="viewport" content="width=720"><link rel="icon" href="data:,">'
        f"{tag('style', Html(STYLE))}</head>\n<body>{start}\n"
        + "".join(f"{tag('article', block)}\n" for block in blocks)
        + END
    )


def _sheet(paper: Paper, label: str) -> Html:
    questions = [
        tag(
            "section",
            tag("h2", f"{n}. {kind.title}", tag("small", f"____ / {kind.points} points")),
            question.asked,
        )
        for n, (kind, question) in enumerate(zip(KINDS, paper), 1)
    ]
    name = classed("p", "blank", "Name:", tag("span"))
    front = join(
        tag("header", tag("h1", "Byte pair encoding: a quiz"), tag("b", label)),
        tag("header", name, f"Total: ____ / {TOTAL} points"),
        tag(
            "p",
            "Answer the five questions on both sides by hand, and show your working. Each question has its own "
            "tokenizer. A space is shown as ␣, and is a character like any other. A merge glues its pair "
            "wherever it occurs, working from the left: a+a turns a | a | a into aa | a. "
            "Write | between tokens.",
        ),
        *questions[:ON_THE_FRONT],
    )
    back = join(tag("header", name, tag("b", label)), *questions[ON_THE_FRONT:])
    return join(classed("div", "side", front), classed("div", "side", back))


def _key(paper: Paper, label: str) -> Html:
    headings = (tag("th", heading) for heading in [label, "Working", "Likely mistakes"])
    rows = (
        tag(
            "tr",
            tag("th", n),
            *(
                tag("td", *(tag("div", line) for line in lines))
                for lines in [question.answer, question.working, question.mistakes]
            ),
        )
        for n, question in enumerate(paper, 1)
    )
    return classed("table", "key", tag("tr", tag("th"), *headings), *rows)
