"""Texts that say the same in English and in another language."""

from collections.abc import Sequence
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import NamedTuple

from .corpus import human_translations, locales, prepare_corpus
from .texts import languages

FEWEST = 5  # every fifth paragraph is held out
YOUR_OWN = "You can give two lists of paragraphs instead: English ones, and their translations."


class Parallel(NamedTuple):
    """Paragraph n says the same on each side."""

    english: tuple[str, ...]
    other: tuple[str, ...]


def checked(texts: Sequence[Sequence[str]]) -> Parallel:
    """Return someone's own two lists of paragraphs, without the blank ones."""
    if len(texts) != 2 or any(isinstance(side, str) for side in texts):
        raise ValueError("Give two lists of paragraphs: (english.splitlines(), other.splitlines()).")
    english, other = (tuple(text.strip() for text in side if text.strip()) for side in texts)
    if len(english) != len(other):
        raise ValueError(
            f"There are {len(english)} English paragraphs and {len(other)} translations. "
            "Each paragraph needs one translation, and each line counts as a paragraph."
        )
    if len(english) < FEWEST:
        raise ValueError(f"Give at least {FEWEST} paragraphs in each language, as every fifth is held out.")
    return Parallel(english, other)


def translated_by_people(language: str) -> Parallel:
    """Return Django's interface strings, for a language's English name or its locale, such as "Polish" or "pl"."""
    strings = human_translations(locale := _locale_of(language))
    if len(strings["en"]) < FEWEST:
        raise ValueError(f"Django has too few phrases in {language!r} to train on. {YOUR_OWN}")
    return Parallel(tuple(strings["en"]), tuple(strings[locale]))


def translated_languages() -> list[str]:
    """Return one English name for each language that `translated_by_people` takes, in alphabetical order."""
    return _languages_in(prepare_corpus(show_progress=True))


@cache
def _languages_in(_corpus: Path) -> list[str]:
    usable = [locale for locale in _other_locales() if len(human_translations(locale)["en"]) >= FEWEST]
    return sorted(_names_of(locale)[0] for locale in usable)


def _other_locales() -> list[str]:
    return [locale for locale in locales() if locale != "en"]


def _locale_of(language: str) -> str:
    known = {name.casefold(): locale for locale in _other_locales() for name in _names_of(locale)}
    wanted = language.strip().casefold()
    if wanted in known:
        return known[wanted]
    offered = {name.casefold(): name for name in translated_languages()}
    near = "".join(f" Did you mean {offered[name]}?" for name in get_close_matches(wanted, offered, 1, 0.7))
    raise ValueError(
        f"Django has no translation into {language!r}.{near} {YOUR_OWN} It has: {', '.join(offered.values())}."
    )


def _names_of(locale: str) -> list[str]:
    """Return every name that a locale may be called by. The first is the one to show."""
    from babel import Locale

    in_the_course = [known.name for known in languages().values() if known.locale == locale]
    variant = [Locale.parse(locale).english_name] if "_" in locale else []  # such as "Portuguese (Brazil)"
    names = [*variant, *in_the_course, Locale("en").languages.get(locale), locale]
    return [name for name in names if name]
