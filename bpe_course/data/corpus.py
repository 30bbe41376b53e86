"""The lesson corpus and the human translations, both taken from Django's source distribution."""

import json
import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from bpe_core.storage import write_whole

from .network import progress_stream
from .places import PREPARE, TEXTS, DataUnavailable, data_folder
from .site import fetched, offers

PREPARED = "django-5.2.20-v1.json"  # rename when the pin or the extraction changes
TRAINING_WORDS = 200_000
EXAMPLE_WORDS = (" the", " database", " QuerySet", " kitchen", " unbelievably")
EXAMPLE_TEXT = "Open the file. Then, in the template, use the model."


@dataclass(frozen=True)
class Corpus:
    """A text to train on, a text to measure on, and the documents that both came from."""

    train: str = field(repr=False)
    held_out: str = field(repr=False)
    documents: tuple[str, ...] = field(repr=False)
    example_words: tuple[str, ...] = field(default=EXAMPLE_WORDS, repr=False)  # from common to rare
    # A line or so, of the same kind as the corpus.
    example_text: str = field(default=EXAMPLE_TEXT, repr=False)
    source: str = ""  # the learner's file or folder, or "" for the lesson text
    notes: tuple[str, ...] = ()  # sentences that say which of their text was used, and how


def hold_out(documents: Sequence[str]) -> tuple[list[str], list[str]]:
    """Return two lists: the documents to train on, and every fifth document, kept back."""
    kept = [text for number, text in enumerate(documents, 1) if number % 5 != 0]
    held = [text for number, text in enumerate(documents, 1) if number % 5 == 0]
    return kept, held


def lesson_corpus(path: str | os.PathLike[str] | None = None) -> Corpus:
    """Return the prose of Django's tutorials and guides, which is downloaded on first use.

    Given the `path` of a folder or a file, return a corpus of your own text instead.
    """
    if path is None:
        return _corpus(prepare_corpus(show_progress=True))
    from .own_corpus import own_corpus  # only now, because that module imports this one

    return own_corpus(path)


def human_translations(*locales: str) -> dict[str, list[str]]:
    """Return Django's interface strings that exist in all of `locales`: one list a locale, and "en", in step."""
    catalogues = _read(prepare_corpus(show_progress=True))["translations"]
    wanted = [locale for locale in locales if locale != "en"]
    if not wanted or not set(wanted) <= catalogues.keys():
        raise ValueError(f"name one or more of Django's locales, such as 'hi' or 'kn', not {locales}")
    translated = ({text for text, said in catalogues[locale].items() if said.strip()} for locale in wanted)
    shared = sorted(set.intersection(*translated))
    return {"en": shared} | {locale: [catalogues[locale][text] for text in shared] for locale in wanted}


def locales() -> list[str]:
    """Return the locales that `human_translations` has."""
    return sorted(_read(prepare_corpus(show_progress=True))["translations"])


def prepare_corpus(show_progress: bool = False) -> Path:
    """Return the prepared file, made now unless a whole one is there."""
    path = fetched(data_folder() / PREPARED)
    if not corpus_is_ready():
        _make(path, show_progress)
    return path


def corpus_is_ready() -> bool:
    path = data_folder() / PREPARED
    with suppress(OSError, ValueError):
        return offers(path) or bool(_read(path))
    return False


def _make(path: Path, show_progress: bool) -> None:
    """Download and prepare the text. If another process is doing so, wait for it, and show how far it has got."""
    from filelock import FileLock, Timeout
    from tqdm import tqdm

    from .extract import extract
    from .pinned import pinned_archive

    lock, note = FileLock(path.with_suffix(".lock")), path.with_suffix(".progress")
    look = {"bar_format": "Preparing the lesson text: {bar} {percentage:.0f}%", "leave": False}
    bar = tqdm(total=100, disable=not show_progress, file=progress_stream(), **look)  # type: ignore[call-overload]

    def report(share: float) -> None:
        note.write_text(f"{100 * share:.0f}", encoding="ascii")
        bar.update(100 * share - bar.n)

    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        while not lock.is_locked:
            with suppress(OSError, ValueError):
                bar.update(int(note.read_bytes()) - bar.n)
            with suppress(Timeout):
                lock.acquire(timeout=0.5)
        if not corpus_is_ready():
            with pinned_archive(
                TEXTS / "django.txt", ".tar.gz", "Django's documentation" * show_progress
            ) as archive:
                write_whole(path, json.dumps(extract(archive, report=report), ensure_ascii=False))
    except OSError as error:
        raise DataUnavailable(
            f"The lesson text could not be prepared in {path.parent} ({error}). Run {PREPARE} where pip can "
            "reach its index, or set BPE_COURSE_DATA to a writable folder or to a copy of a prepared one."
        ) from None
    finally:
        bar.close()
        if lock.is_locked:
            note.unlink(missing_ok=True)
            lock.release()


@cache
def _read(path: Path) -> Any:
    match prepared := json.loads(path.read_bytes()):
        case {"documents": [_, *_] as documents, "translations": dict(catalogues)} if all(
            isinstance(text, str) for text in documents
        ) and all(isinstance(catalogue, dict) for catalogue in catalogues.values()):
            return prepared
    raise ValueError(f"{path} is damaged")


@cache
def _corpus(path: Path) -> Corpus:
    documents = tuple(_read(path)["documents"])
    kept, held = hold_out(documents)
    return Corpus(" ".join(" ".join(kept).split()[:TRAINING_WORDS]), " ".join(held), documents)
