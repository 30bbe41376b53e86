"""Going on without a download: each of these displays a notice for what is missing."""

import atexit
import os
import sys
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from shutil import rmtree
from tempfile import mkdtemp
from typing import TYPE_CHECKING

from IPython.display import display
from tiktoken import Encoding

import bpe_core as bpe
from bpe_core.interop import from_huggingface, save_transformers, to_tiktoken

from ..cutters import as_cutter
from ..data import prepare
from ..data.hub import TokenizerUnavailable, tokenizer_file, tokenizer_folder
from ..data.model import PREPARE_MODEL
from ..data.places import PREPARE, DataUnavailable
from ..data.texts import everyday, message
from ..data.vocabularies import MODELS, gpt
from ..lessons import needing, numbers
from ..topics import bill as billing
from ..views.markup import Html, bar, join, notice, prose, table

if TYPE_CHECKING:
    from ..topics.models import SmallModel

Place = str | os.PathLike[str]

DESCRIBED = " The lesson's text describes the result with it."
SEE_START_PAGE = "The start page says how to get it."
MISSING = "✗ missing"
STAND_IN = "our stand-in"
CHAT_TEMPLATE = (
    "{% for turn in messages %}<|im_start|>{{ turn.role }}\n{{ turn.content }}<|im_end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)


def needs(*things: "str | SmallModel") -> bool:
    """Say whether these downloads, or this model, can be used. If not, a notice says why.

    A download that is given by name is fetched now. A model is not.
    """
    missing: dict[str, list[str]] = {}  # what is missing, by what to say about it
    usable = True
    for thing in things:
        try:
            prepare.fetch(thing) if isinstance(thing, str) else thing.tokenizer
        except DataUnavailable as error:
            usable = False
            if isinstance(thing, str):
                reason = error.reason if isinstance(error, TokenizerUnavailable) else SEE_START_PAGE
                missing.setdefault(reason, []).append(prepare.described(thing))
            else:
                display(notice(prose(str(error)), DESCRIBED))
    for reason, names in missing.items():
        display(notice(f"This needs {' and '.join(names)}, which is missing. ", prose(reason), DESCRIBED))
    return usable


def model_or_notice(folder: str | None = None, *, download: bool = True) -> "SmallModel":
    """Return `small_model` for a lesson. A notice says how it went, and the cells below run either way."""
    # A browser lacks this library, and should find that out before it fetches numpy for the next import.
    import safetensors  # noqa: F401

    from ..topics.models import SmallModel, small_model

    try:
        model = small_model(folder, download=download)
    except DataUnavailable as error:
        display(notice("The model could not be had. ", prose(str(error)), tone="bad"))
        return SmallModel(folder)
    if needs(model):
        display(notice("✓ SmolLM2 is ready.", tone="good"))
    return model


def gpts(*names: str) -> dict[str, Encoding]:
    """Return the named GPT vocabularies, or all three, by model. A notice names any that is missing."""
    needs(*names or MODELS)
    return {MODELS[name]: gpt(name) for name in names or MODELS if prepare.is_ready(name)}


def gpt_or_stand_in(name: str) -> tuple[str, Encoding]:
    """Return a model's name and vocabulary: this one, or else the newest that is here, or else a small one of ours."""
    needs(name)
    for choice in filter(prepare.is_ready, [name, *reversed(MODELS)]):
        return MODELS[choice], gpt(choice)
    return STAND_IN, to_tiktoken(bpe.train(everyday(), 1500))


def hub_folders(repositories: Mapping[str, Place]) -> dict[str, Path]:
    """Return each tokenizer's folder, by its label. A notice says why any of them is left out.

    Each of `repositories` is a name on Hugging Face's hub, or a folder or file on this computer.
    """
    folders = {}
    left_out: dict[str, list[str]] = {}  # the labels, by the reason
    for label, place in repositories.items():
        try:
            folders[label] = tokenizer_folder(place, show_progress=True)
        except TokenizerUnavailable as error:
            left_out.setdefault(error.reason, []).append(label)
    for reason, labels in left_out.items():
        display(notice(f"Left out: {', '.join(labels)}. ", prose(reason)))
    return folders


def open_or_stand_in(label: str, repository: Place) -> tuple[str, bpe.Tokenizer]:
    """Return `label` and that tokenizer. If it cannot be had, return a small one of ours, under its own name."""
    if folders := hub_folders({label: repository}):
        return label, from_huggingface(folders[label])
    return STAND_IN, from_huggingface(_stand_in_folder())


def file_or_stand_in(name: Place) -> Path:
    """Return the tokenizer.json of a hub name, folder or file. If it cannot be had, return a small one of ours."""
    try:
        return tokenizer_file(name, show_progress=True)
    except TokenizerUnavailable as error:
        instead = f" Wherever the cells below name {name}, they show a small tokenizer of ours in its place."
        display(notice(prose(str(error)), instead))
        return _stand_in_folder() / "tokenizer.json"


@cache
def _stand_in_folder() -> Path:
    folder = Path(mkdtemp())
    atexit.register(rmtree, folder, ignore_errors=True)
    ours = bpe.train(everyday(), 1500, split="gpt2", special=["<|im_start|>", "<|im_end|>"])
    save_transformers(ours, folder, eos="<|im_end|>", chat_template=CHAT_TEMPLATE)
    return folder


def bill(vocabulary: str, languages: list[str]) -> dict[str, float]:
    """Show how many tokens the course's message takes in each language, and return each count over English's."""
    if not needs(vocabulary):
        return {}
    counts = {name: as_cutter(vocabulary).count(message(name)).tokens for name in ["English", *languages]}
    premiums = {name: count / counts["English"] for name, count in counts.items()}
    rows = [(k, len(message(k)), n, premiums[k], bar(n / max(counts.values()))) for k, n in counts.items()]
    display(table(["language", "characters", "tokens", "times English", ""], rows))
    return premiums


def gpt_level(vocabulary: str, text: str) -> dict[str, float]:
    """Return a GPT vocabulary's tokens per word on `text`, by name. If it is missing, a notice says so."""
    return billing.gpt_level(vocabulary, text) if needs(vocabulary) else {}


def set_up() -> Html:
    """Return a table of which downloads are here, and say how to get the others. This downloads nothing."""
    states = {name: _state(name) for name in prepare.downloads()}
    rows = [(prepare.described(name), state, numbers(needing(name))) for name, state in states.items()]
    advice = _advice([name for name, state in states.items() if state == MISSING])
    return join(table(["download", "state", "used in lessons"], rows), *map(notice, map(prose, advice)))


def _state(download: str) -> str:
    if prepare.is_ready(download):
        return "✓ ready"
    is_of_no_use = sys.platform == "emscripten" and download not in (prepare.TEXT, *MODELS)
    return "for the installed course" if is_of_no_use else MISSING


def _advice(missing: list[str]) -> Iterator[str]:
    """Yield what the learner can do about the missing downloads. A browser has no terminal."""
    if sys.platform == "emscripten":
        if missing:
            yield "This site was published without the missing downloads. The installed course can get them."
        return
    if set(missing) - {prepare.MODEL}:
        yield f"Downloads arrive while you work. If one stays missing, run {PREPARE} in a terminal."
    if set(missing) & set(MODELS):
        yield (
            "Some networks block the GPT vocabularies. To get them, run that command on another network. "
            "Or copy the data folder from a computer that has them (the command prints where it is), "
            "and set the environment variable `BPE_COURSE_DATA` to your copy."
        )
    if prepare.MODEL in missing:
        yield f"To get the model before a lesson needs it, run {PREPARE_MODEL} in a terminal."
