"""The files of SmolLM2, the real model. Nothing fetches the weights unless the learner asks."""

import os
from pathlib import Path

from .hub import hub_file, hub_path, is_whole
from .network import has_digest
from .places import PREPARE, DataUnavailable, typed_path

REPOSITORY = "HuggingFaceTB/SmolLM2-135M-Instruct"
WEIGHTS, DIGEST = "model.safetensors", "5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c"
FILES = ["config.json", "tokenizer.json", WEIGHTS]
NEEDS = "the model SmolLM2 (269 MB)"
PREPARE_MODEL = "`bpe-course prepare --model` (or `python3 start.py prepare --model`)"
REMEDY = (
    f"To get it, set `download=True` in the lesson's call of `show.model_or_notice`, or run {PREPARE_MODEL}."
)


def model_folder(folder: str | os.PathLike[str] | None = None) -> Path:
    """Return the folder with the model's files: the one given, or the one in the data folder."""
    place = typed_path(folder) if folder else hub_path(REPOSITORY).parent
    remedy = "Name another folder, or none, to use the course's copy." if folder else REMEDY
    if lacking := [name for name in FILES if not (place / name).is_file()]:
        fault = f"{place} has no {', '.join(lacking)}" if folder else f"This needs {NEEDS}, which is missing"
        raise DataUnavailable(f"{fault}. {remedy}")
    if damaged := [name for name in FILES if not is_whole(name, place / name)]:
        raise DataUnavailable(f"{place / damaged[0]} is damaged. {remedy}")
    if not has_digest(place / WEIGHTS, DIGEST):
        raise DataUnavailable(
            f"{place / WEIGHTS} is damaged, or is another model: its SHA-256 is wrong. {remedy}"
        )
    return place


def fetch_model() -> None:
    """Download what is not there, or not whole, and say when the large file begins and ends."""
    weights = hub_path(REPOSITORY, WEIGHTS)
    if wanted := not has_digest(weights, DIGEST):
        print(f"Downloading {NEEDS} to {weights.parent}", flush=True)
    try:
        for name in FILES:
            hub_file(REPOSITORY, name, DIGEST if name == WEIGHTS else "", show_progress=True)
    except DataUnavailable as error:  # plain `prepare` leaves the model out
        raise DataUnavailable(str(error).replace(PREPARE, PREPARE_MODEL)) from None
    if wanted:
        print("The model has arrived, and is ready to use.", flush=True)
