"""What the lessons need around the algorithm: data, pictures (`show`), `widgets` and exercises."""

from importlib import import_module
from typing import TYPE_CHECKING

from .data.corpus import human_translations, lesson_corpus
from .data.files import read_text
from .data.texts import course_prose, everyday, languages, message, story
from .data.vocabularies import gpt
from .exercises.exercise import Exercise
from .tutor import check, hint, solution, yours

if TYPE_CHECKING:
    from .topics.chat import encode_chat
    from .topics.models import bits_per_byte, small_model

__all__ = [
    "Exercise",
    "bits_per_byte",
    "check",
    "course_prose",
    "encode_chat",
    "everyday",
    "gpt",
    "hint",
    "human_translations",
    "languages",
    "lesson_corpus",
    "message",
    "read_text",
    "small_model",
    "solution",
    "story",
    "yours",
]

# These are imported when first used. They need libraries that are slow to load, and that a browser lacks.
_IMPORTED_ON_USE = {
    "bits_per_byte": ".topics.models",
    "encode_chat": ".topics.chat",
    "small_model": ".topics.models",
}


def __getattr__(name: str) -> object:
    if name not in _IMPORTED_ON_USE:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_IMPORTED_ON_USE[name], __name__), name)
