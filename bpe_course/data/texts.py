"""Texts written for this course. They need no download."""

import json
import re
from functools import cache
from html import unescape
from typing import NamedTuple

from .places import TEXTS, lessons

CAT = "the cat sat on the mat"
SEVEN_WORDS = ("low", "lower", "lowest", "newer", "newest", "wider", "widest")
EVERYDAY = {"English": "en", "Hindi": "hi", "Kannada": "kn"}


class Language(NamedTuple):
    """The course's message in one language. All but the English are model-translated."""

    name: str
    locale: str
    script: str
    text: str


@cache
def languages() -> dict[str, Language]:
    """Return every language of the message, by its English name."""
    rows = json.loads((TEXTS / "message.json").read_bytes())["languages"]
    return {row["name"]: Language(**row) for row in rows}


def message(language: str = "English") -> str:
    """Return the same four sentences, in any of `languages()`."""
    return translation(language).text


def translation(language: str) -> Language:
    if language not in languages():
        raise ValueError(f"language takes one of {', '.join(languages())}, not {language!r}")
    return languages()[language]


def everyday(language: str = "English") -> list[str]:
    """Return model-written paragraphs about daily life. Paragraph n says the same in each language."""
    if language not in EVERYDAY:
        raise ValueError(f"language takes one of {', '.join(EVERYDAY)}, not {language!r}")
    return (TEXTS / "everyday" / f"{EVERYDAY[language]}.txt").read_text(encoding="utf-8").splitlines()


def story() -> str:
    """Return about a thousand characters of prose."""
    return (TEXTS / "story.txt").read_text(encoding="utf-8").strip()


@cache
def course_prose() -> str:
    """Return the lessons' own text, without markup, as words joined by single spaces."""
    import mistune  # only now, as every check starts a Python that imports this module

    cells = (cell for path in lessons() for cell in json.loads(path.read_bytes())["cells"])
    page = mistune.html("\n\n".join("".join(c["source"]) for c in cells if c["cell_type"] == "markdown"))
    return " ".join(unescape(re.sub("<[^>]*>", "", str(page))).split())
