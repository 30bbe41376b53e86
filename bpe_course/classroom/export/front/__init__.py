"""The site's front page: a playground that needs no Python, and then the way into the course."""

from functools import cache
from itertools import groupby
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

import bpe_core as bpe

from ....data.corpus import corpus_is_ready, lesson_corpus
from ....data.texts import Language, course_prose, everyday, message, translation
from ....lessons import Lesson, notebooks, source
from ....views.markup import number
from ....views.tiles import COLOURS, MOST_TILES, SIGNS
from .. import live as edition
from ..installing import INSTALL_PAGE
from ..page import MARK, THEME
from ..reading import page_name

MERGES = 4000
# The page opens part of the way down the curve, so that tiles glue before the visitor does anything.
OPENING_MERGES = 100
MOST_LETTERS = 200_000


def front_page(live: bool) -> str:
    """Return the whole of index.html. `live` says whether the site has the browser edition."""
    has_lesson_text = corpus_is_ready()
    if has_lesson_text:
        training, other = lesson_corpus().train, lesson_corpus().held_out
    else:
        training, other = course_prose(), " ".join(everyday())
    tok, curve = _trained(training, other)
    start, *lessons = notebooks()
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return templates.get_template("page.html").render(
        mark=MARK,
        theme=THEME,
        number=number,
        examples=_examples(),
        given={
            "merges": {"made": tok.vocab[len(tok.alphabet) :], "lefts": [left for left, _ in tok.pairs]},
            "alphabet": "".join(tok.alphabet),
            "comparisonStart": curve[0],
            "colours": COLOURS,
            "signs": SIGNS,
            "mostTiles": MOST_TILES,
            "mostLetters": MOST_LETTERS,
        },
        opening=OPENING_MERGES,
        last=len(tok.merges),
        curve=curve,
        comparison=_points(curve),
        has_lesson_text=has_lesson_text,
        words=len(training.split()),
        walls=stored_walls(lessons[0]),
        start=start,
        first=lessons[0],
        measuring=next(lesson for lesson in lessons if lesson.id == "tokens_per_word"),
        parts=groupby(lessons, lambda lesson: lesson.part),
        page_name=page_name,
        install_page=INSTALL_PAGE,
        live=live,
        address=edition.address,
        credits=f"{edition.FOLDER}/credits.html",
    )


@cache
def _trained(training: str, other: str) -> tuple[bpe.Tokenizer, list[float]]:
    """Train a tokenizer as the lessons do, and return it with its curve on the `other` text."""
    tok = bpe.train(training, MERGES, base="chars", split="words")
    return tok, bpe.curve(tok, other)


def _points(curve: list[float]) -> str:
    """Return a curve as SVG points, which lie closest together where it is steepest. In SVG, up is negative."""
    places = sorted({round((len(curve) - 1) * (step / 100) ** 2) for step in range(101)})
    return " ".join(f"{n},{-curve[n]:.2f}" for n in places)


def _examples() -> dict[str, str]:
    """Return the texts that one tap puts in the box, by the names of their buttons. The page opens with the first."""
    return {
        "English": "A language model reads your message as a sequence of tokens.",
        "Rare words": "An unbelievably ticklish hippopotamus ate my strawberries.",
        "Code": "for name in names:\n    print(name)",
        "Kannada": message("Kannada").split(". ")[1] + ".",
        "Emoji": "Thank you for the cake 🎂🎉",
    }


def stored_walls(lesson: Lesson) -> list[tuple[Language, list[str]]]:
    """Return each language of the lesson's walls of tiles, with what its tiles say.

    They are read from the stored output, so the page has them even if GPT-4's vocabulary is missing.
    """
    cell = next(cell for cell in lesson.cells() if source(cell).startswith("show.walls("))
    # Each wall is a line such as "English: 34 tokens" and a line of tiles. One line of explanation comes last.
    lines = "".join(cell["outputs"][0]["data"]["text/plain"]).splitlines()
    return [
        (translation(title.partition(":")[0]), tiles.split(" "))
        for title, tiles in zip(lines[::2], lines[1::2])
    ]
