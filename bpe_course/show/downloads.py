"""Going on without a download: each of these displays a notice for what is missing."""

import atexit
import os
import sys
from collections.abc import Mapping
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
from ..data.places import DataUnavailable
from ..data.texts import everyday, message
from ..data.vocabularies import MODELS, gpt
from ..lessons import lessons, needing, numbers
from ..topics import bill as billing
from ..views.markup import Html, bar, notice, prose, table

if TYPE_CHECKING:
    from ..topics.models import SmallModel

Place = str | os.PathLike[str]

DESCRIBED = " The lesson's text describes the result with it."
SEE_START_PAGE = "The start page says how to get it."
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
    """Return a table of which downloads are on this computer. This downloads nothing."""
    rows = [(prepare.described(name), _state(name), numbers(needing(name))) for name in prepare.downloads()]
    return table(["download", "state", "used in lessons"], rows)


def _state(download: str) -> str:
    if prepare.is_ready(download):
        return "✓ ready"
    is_for_later = all(lesson.part != lessons()[0].part for lesson in needing(download))
    return "for the installed course" if is_for_later and sys.platform == "emscripten" else "✗ missing"
