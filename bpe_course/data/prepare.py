"""Every download by its name in a lesson's record: "lesson text", a GPT vocabulary, "model" or a hub name.

Marking's "sandbox" is a download too, though no lesson needs it. The browser edition is made from it as well.
"""

import sys
from contextlib import suppress

from ..lessons import needing, notebooks, numbers
from .corpus import corpus_is_ready, prepare_corpus
from .hub import TokenizerUnavailable, hub_file, hub_folder, hub_path, is_whole
from .model import NEEDS, fetch_model, model_folder
from .network import UNWRITABLE
from .places import DataUnavailable, data_folder
from .runtime import fetch_runtime, licence_texts
from .vocabularies import MODELS, forget_failures, gpt_for_lesson, gpt_is_ready, vocabulary_file

TEXT, MODEL, SANDBOX = "lesson text", "model", "sandbox"


def downloads() -> list[str]:
    """Return the name of every download that the lessons use."""
    return list(dict.fromkeys([TEXT, *MODELS, *(name for each in notebooks() for name in each.downloads)]))


def described(name: str) -> str:
    if name in MODELS:
        return f"{MODELS[name]}'s vocabulary"
    return {TEXT: "the lesson text", MODEL: NEEDS}.get(name, f"the tokenizer of {name}")


def is_ready(name: str) -> bool:
    """Say whether a download is on this computer. A hub tokenizer can be used without its settings."""
    if name == MODEL:
        with suppress(DataUnavailable):
            return bool(model_folder())
        return False
    if name in MODELS:
        return gpt_is_ready(name)
    return corpus_is_ready() if name == TEXT else is_whole("tokenizer.json", hub_path(name))


def fetch(name: str, show_progress: bool = True, settings: bool = False) -> None:
    """Fetch a download, or raise `DataUnavailable`. With `settings`, a hub tokenizer's other files come too."""
    if name == TEXT:
        prepare_corpus(show_progress)
    elif name == MODEL:
        fetch_model()
    elif name == SANDBOX:
        fetch_runtime(show_progress)
        licence_texts(show_progress)
    elif name not in MODELS:
        (hub_folder if settings else hub_file)(name, show_progress=show_progress)
    elif not gpt_is_ready(name):
        gpt_for_lesson(name, show_progress)


def prepare(model: bool = False, quiet: bool = False, sandbox: bool = False) -> list[str]:
    """Fetch whatever is not there yet. Explain each kind of failure once, and return what is missing."""
    forget_failures()
    missing, reasons = [], set()
    wanted = sorted(downloads(), key=lambda name: name not in MODELS)  # lesson 1 shows two vocabularies
    for name in [*wanted, SANDBOX] if sandbox else wanted:
        try:
            if model or name != MODEL:
                fetch(name, show_progress=not quiet, settings=True)
            if name in MODELS and not vocabulary_file(name).is_file():  # it is only in TIKTOKEN_CACHE_DIR
                raise DataUnavailable(f"The {name} vocabulary is missing. {UNWRITABLE}")
        except DataUnavailable as error:
            kind = "GPT" if name in MODELS else name
            reason = error.reason if isinstance(error, TokenizerUnavailable) else kind
            if not quiet and reason not in reasons:
                print(error, file=sys.stderr)
            missing.append(name)
            reasons.add(reason)
    if not quiet:
        for name in missing:
            print(_absence_of(name))
        if not missing:
            print(f"All data is ready in {data_folder()}")
        if not model and not is_ready(MODEL):
            print(f"To get {NEEDS} too, for lessons {numbers(needing(MODEL))}, add --model.")
    return missing


def _absence_of(name: str) -> str:
    if name == SANDBOX:
        return "Missing: the sandbox, which `grade` and `export --live` need. No lesson needs it."
    users = needing(name)
    return f"Missing: {described(name)}, used in lesson{'s' * (len(users) > 1)} {numbers(users)}."
