"""OpenAI's vocabularies, kept in the layout of tiktoken's own cache."""

import json
import os
import time
from base64 import b64decode
from contextlib import suppress
from functools import cache
from hashlib import sha1
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from bpe_core import PATTERNS
from bpe_core.interop.spelling import spelled_bytes

from .hub import download_from_hub
from .network import copy_whole, has_digest
from .places import PREPARE, DataUnavailable, data_folder, typed_path
from .site import fetched, offers

if TYPE_CHECKING:
    from tiktoken import Encoding

MODELS = {"gpt2": "GPT-2", "cl100k_base": "GPT-4", "o200k_base": "GPT-4o"}
SKIP_DOWNLOAD = "BPE_COURSE_SKIP_GPT_DOWNLOAD"
OPENAI = "https://openaipublic.blob.core.windows.net"
REST = 24 * 3600  # seconds after a failure in which only `prepare` and `gpt` try again
REMEDY = (
    f"Run {PREPARE} on a network that allows it, or set TIKTOKEN_CACHE_DIR to a folder that holds the files."
)


class _Vocabulary(NamedTuple):
    path: str  # at OpenAI
    digest: str
    special: dict[str, int]  # by the name between <| and |>


_VOCABULARIES = {
    "gpt2": _Vocabulary(
        "/gpt-2/encodings/main/encoder.json",
        "196139668be63f3b5d6574427317ae82f612a97c5d1cdaf36ed2256dbf636783",
        {"endoftext": 50256},
    ),
    "cl100k_base": _Vocabulary(
        "/encodings/cl100k_base.tiktoken",
        "223921b76ee99bde995b7ff738513eef100fb51d18c93597a113bcffe865b2a7",
        {
            "endoftext": 100257,
            "fim_prefix": 100258,
            "fim_middle": 100259,
            "fim_suffix": 100260,
            "endofprompt": 100276,
        },
    ),
    "o200k_base": _Vocabulary(
        "/encodings/o200k_base.tiktoken",
        "446a9538cb6c348e3516120d7c08b09f57c36495e2acfffe59a5bf8b0cfb1a2d",
        {"endoftext": 199999, "endofprompt": 200018},
    ),
}
_CACHE_KEYS = {
    name: sha1((OPENAI + known.path).encode()).hexdigest() for name, known in _VOCABULARIES.items()
}
_failed: dict[Path, float] = {}  # serves where the data folder is read-only


def gpt(name: str = "o200k_base", *, show_progress: bool = False, download: bool = True) -> "Encoding":
    """Return the tiktoken encoding "o200k_base", "cl100k_base" or "gpt2", which is downloaded on first use."""
    if name not in MODELS:
        raise ValueError(f"name takes one of {', '.join(map(repr, MODELS))}, not {name!r}")
    try:
        return _build(name, _whole_file(name) or _download(name, show_progress, _sources(name) * download))
    except OSError as error:
        needs = f"{MODELS[name]}'s vocabulary"
        cause = str(error).partition(". ")[0].rstrip(".")  # the hub's own advice is for other models
        raise DataUnavailable(f"The {name} vocabulary is missing ({cause}). {REMEDY}", needs) from None


def gpt_for_lesson(name: str, show_progress: bool = True) -> "Encoding":
    """Return `gpt(name)`, except that a lesson does not wait again for a download that has just failed."""
    resting = name in MODELS and all(time.time() - _last_failure(source) < REST for source in _sources(name))
    return gpt(name, show_progress=show_progress, download=not resting)


def gpt_if_available(name: str, download: bool = True) -> "Encoding | None":
    """Return `gpt_for_lesson(name)`, or None if the vocabulary cannot be had."""
    with suppress(DataUnavailable):
        return gpt_for_lesson(name) if download else gpt(name, download=False)
    return None


def gpt_ids(encoding: "Encoding", text: str) -> list[int]:
    """Return the IDs of `text`, in which special tokens are ordinary text."""
    try:
        return encoding.encode(text, disallowed_special=())
    except ValueError as error:
        raise ValueError(
            f"tiktoken itself fails on this text ({error}). "
            "The usual cause is a very long unbroken run of spaces or letters: shorten it."
        ) from None


def vocabulary_file(name: str) -> Path:
    """Return where a vocabulary is kept in the data folder, whether or not it is there yet."""
    return data_folder() / "tiktoken" / _CACHE_KEYS[name]


def gpt_is_ready(name: str) -> bool:
    return offers(vocabulary_file(name)) or bool(_whole_file(name))


def _whole_file(name: str) -> Path | None:
    """Return the vocabulary's file, if it is here. One in TIKTOKEN_CACHE_DIR is copied to the data folder."""
    ours, digest = fetched(vocabulary_file(name)), _VOCABULARIES[name].digest
    if has_digest(ours, digest):
        return ours
    folder = os.environ.get("TIKTOKEN_CACHE_DIR")
    if not (folder and has_digest(theirs := typed_path(folder).resolve() / ours.name, digest)):
        return None
    with suppress(OSError):
        return copy_whole(theirs, ours)
    return theirs  # the data folder is read-only


def forget_failures() -> None:
    """Let lessons try each source again."""
    _failed.clear()
    for source in "openai", "hub":
        with suppress(OSError):
            _marker(source).unlink()


def _sources(name: str) -> list[str]:
    return ["openai"] * (not os.environ.get(SKIP_DOWNLOAD)) + ["hub"] * (name == "gpt2")


def _download(name: str, show_progress: bool, sources: list[str]) -> Path:
    known, file, label = _VOCABULARIES[name], vocabulary_file(name), name * show_progress
    problem: OSError = ConnectionError("it has not been downloaded")
    for source in sources:
        try:
            if source == "openai":
                from .pinned import download_pinned

                download_pinned(OPENAI + known.path, known.digest, file, label)
            else:
                download_from_hub("openai-community/gpt2", "vocab.json", file, known.digest, label)
            return file
        except OSError as error:
            problem, _failed[_marker(source)] = error, time.time()
            with suppress(OSError):
                _marker(source).touch()
    raise problem


def _marker(source: str) -> Path:
    return data_folder() / f"{source}-failed"


def _last_failure(source: str) -> float:
    marker = _marker(source)
    return marker.stat().st_mtime if marker.exists() else _failed.get(marker, 0)


@cache
def _build(name: str, file: Path) -> "Encoding":
    from tiktoken import Encoding

    special = {f"<|{word}|>": i for word, i in _VOCABULARIES[name].special.items()}
    if name == "gpt2":
        ranks = {
            spelled_bytes(token): i
            for token, i in json.loads(file.read_bytes()).items()
            if token not in special
        }
    else:
        ranks = {b64decode(token): int(i) for token, i in map(bytes.split, file.read_bytes().splitlines())}
    pattern = PATTERNS[name.removesuffix("_base")].pattern
    return Encoding(name, pat_str=pattern, mergeable_ranks=ranks, special_tokens=special)
