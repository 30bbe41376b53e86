"""Files from Hugging Face's hub. They are kept in the data folder, so that they travel with it."""

import json
import os
import re
from contextlib import suppress
from functools import cache
from pathlib import Path

from bpe_core.interop import formats
from bpe_core.interop.folder import COMPANIONS, ROLES, SETTINGS, TEMPLATE, TOKENIZER, belongs
from bpe_core.storage import write_whole

from .network import DAMAGED, UNWRITABLE, copy_whole, drafts_beside, has_digest
from .places import DataUnavailable, data_folder, typed_path

REVISIONS = {  # the commits on which the lessons' figures were measured. Any other repository gives its newest.
    "FacebookAI/roberta-base": "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
    "FacebookAI/xlm-roberta-base": "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089",
    "HuggingFaceTB/SmolLM2-135M-Instruct": "12fd25f77366fa6b3b4b768ec3050bf629380bac",
    "HuggingFaceTB/SmolLM3-3B": "fcdab600285a1a9288ed2b08a38e2499bb9cca79",
    "google-bert/bert-base-uncased": "86b5e0934494bd15c9632b12f734a8a67f723594",
    "openai-community/gpt2": "607a30d783dfa663caf39e06633721c8d4cfcd7e",
}
HUB_NAME = re.compile(r"(?!.*(?:--|\.\.|\.git$))(?:\w[\w.-]*/)?\w(?:[\w.-]{0,94}\w)?", re.ASCII)
LISTING = ".companions.json"  # in a tokenizer's folder: the names of the files that come with tokenizer.json
ESSENTIAL = [SETTINGS, ROLES, TEMPLATE]  # the only companions that release 1.2 fetched


def hub_path(repository: str, name: str = TOKENIZER) -> Path:
    """Return where a repository's file is kept, whether or not it is there yet."""
    if not HUB_NAME.fullmatch(repository):
        raise ValueError(f"{repository!r} is neither a file nor a hub name such as openai-community/gpt2.")
    return data_folder() / "hub" / repository / name


class TokenizerUnavailable(DataUnavailable):
    """A tokenizer's file cannot be had. `reason` says why without naming it, so that several can share one."""

    def __init__(self, name: str, reason: str) -> None:
        super().__init__(f"{name} could not be loaded. {reason}")
        self.reason = reason


def hub_file(repository: str, name: str = TOKENIZER, digest: str = "", show_progress: bool = False) -> Path:
    """Return a repository's file, which is downloaded unless it is here already."""
    if is_whole(name, file := hub_path(repository, name), digest):
        return file
    from .hub_client import reason_for

    try:
        download_from_hub(repository, name, file, digest, f"{repository} ({name})" * show_progress)
    except OSError as error:
        if found := _from_their_cache(repository, name, digest):
            return found
        raise TokenizerUnavailable(repository, reason_for(error)) from None
    return file


def download_from_hub(repository: str, name: str, target: Path, digest: str = "", label: str = "") -> None:
    """Download a repository's file to `target`, whole or not at all. A `label` shows a progress bar."""
    from .hub_client import download

    with drafts_beside(target) as drafts:
        arrived = download(repository, name, REVISIONS.get(repository), drafts, label)
        if not is_whole(name, arrived, digest):
            raise ConnectionError(DAMAGED)
        arrived.replace(target)


def hub_folder(repository: str, show_progress: bool = False) -> Path:
    """Return a folder with a repository's tokenizer.json and every file that transformers reads with it."""
    hub_file(repository, show_progress=show_progress)
    try:
        for name in _companions(repository):
            hub_file(repository, name)
    except DataUnavailable:
        if not _serves_offline(repository):
            raise
    if not hub_path(repository).is_file():
        raise TokenizerUnavailable(repository, UNWRITABLE)
    return hub_path(repository).parent


def tokenizer_folder(place: str | os.PathLike[str], show_progress: bool = False) -> Path:
    """Return the folder or the file that a person names, or else the folder of that repository on the hub."""
    return _on_this_computer(place) or hub_folder(str(place), show_progress)


def tokenizer_file(place: str | os.PathLike[str], show_progress: bool = False) -> Path:
    """Return the tokenizer.json that a person names by its path, its folder or its name on the hub."""
    path = _on_this_computer(place) or hub_file(str(place), show_progress=show_progress)
    return path / TOKENIZER if path.is_dir() else path


def _on_this_computer(place: str | os.PathLike[str]) -> Path | None:
    """Return the tokenizer's folder or file at `place`, or None if `place` is a name to ask the hub for."""
    path, name = typed_path(place), os.fspath(place)
    if not os.path.exists(path):  # noqa: PTH110  (Path's method fails on a very long name)
        if isinstance(place, str) and HUB_NAME.fullmatch(place) and path.suffix != ".json":
            return None
        hub_name = "A name on Hugging Face looks like openai-community/gpt2."
        raise TokenizerUnavailable(name, f"There is no file or folder at {path}. {hub_name}")
    try:
        formats.tokenizer_file(path)
    except FileNotFoundError:
        raise TokenizerUnavailable(name, f"The folder {path} has no {TOKENIZER}.") from None
    except (OSError, ValueError) as error:  # it cannot be read, or is in another format
        raise TokenizerUnavailable(name, str(error)) from None
    return path


def is_whole(name: str, file: Path, digest: str = "") -> bool:
    """Say whether `file` can be the repository's file called `name`. JSON that does not parse cannot."""
    if digest:
        return has_digest(file, digest)
    if not name.endswith(".json"):
        return file.is_file()
    with suppress(OSError, ValueError):
        return _is_json_object(file, file.stat().st_mtime_ns, file.stat().st_size)
    return False


@cache
def _is_json_object(file: Path, _changed: int, _size: int) -> bool:
    return isinstance(json.loads(file.read_bytes()), dict)


def _companions(repository: str) -> list[str]:
    """Return the names of the files that come with the tokenizer. The hub is asked once, and its answer kept."""
    listing = hub_path(repository, LISTING)
    with suppress(OSError, ValueError):
        return list(json.loads(listing.read_bytes()))
    from .hub_client import list_files, reason_for

    try:
        with drafts_beside(listing):  # fails at once in a read-only folder, which no answer could complete
            offered = list_files(repository, REVISIONS.get(repository))
        names = [name for name in offered if belongs(name) and name != TOKENIZER]
        # The essential files come last, so that a half-fetched folder never serves offline.
        names.sort(key=ESSENTIAL.__contains__)
        write_whole(listing, json.dumps(names))
    except OSError as error:
        raise TokenizerUnavailable(repository, reason_for(error)) from None
    return names


def _serves_offline(repository: str) -> bool:
    """Say whether the folder has the essential companions, once it has those in Hugging Face's own cache too."""
    from .hub_client import is_known_absent

    for name in COMPANIONS:
        if not is_whole(name, hub_path(repository, name)):
            _from_their_cache(repository, name)
    for name in ESSENTIAL:
        absent = hub_path(repository, f".no-{name}")  # this empty file says that the repository has none
        if is_known_absent(repository, name, REVISIONS.get(repository)):
            with suppress(OSError):
                absent.touch()
        if not (absent.exists() or is_whole(name, hub_path(repository, name))):
            return False
    return True


def _from_their_cache(repository: str, name: str, digest: str = "") -> Path | None:
    """Copy in a file that Hugging Face's libraries have fetched before, and return it, if there is one."""
    from .hub_client import in_their_cache

    cached = in_their_cache(repository, name, REVISIONS.get(repository))
    if not (cached and is_whole(name, cached, digest)):
        return None
    with suppress(OSError):
        return copy_whole(cached, hub_path(repository, name))
    return None if digest else cached  # the data folder is read-only, and the model must lie in it
