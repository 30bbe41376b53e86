"""Files from Hugging Face's hub. They are kept in the data folder, so that they travel with it."""

import json
import os
import re
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from .download import Refused, copy_whole, download
from .places import PREPARE, DataUnavailable, data_folder

HUB_NAME = re.compile(r"(?!.*(?:--|\.\.|\.git$))(?:\w[\w.-]*/)?\w(?:[\w.-]{0,94}\w)?", re.ASCII)
SETTINGS = ["tokenizer_config.json", "special_tokens_map.json", "chat_template.jinja"]  # any may be absent
REVISIONS = {  # the commits on which the lessons' figures were measured. Any other repository gives its newest.
    "FacebookAI/roberta-base": "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
    "FacebookAI/xlm-roberta-base": "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089",
    "HuggingFaceTB/SmolLM2-135M-Instruct": "12fd25f77366fa6b3b4b768ec3050bf629380bac",
    "HuggingFaceTB/SmolLM3-3B": "fcdab600285a1a9288ed2b08a38e2499bb9cca79",
    "google-bert/bert-base-uncased": "86b5e0934494bd15c9632b12f734a8a67f723594",
    "openai-community/gpt2": "607a30d783dfa663caf39e06633721c8d4cfcd7e",
}


def hub_url(repository: str, name: str) -> str:
    from huggingface_hub import hf_hub_url

    revision, endpoint = REVISIONS.get(repository), os.environ.get("HF_ENDPOINT")
    return hf_hub_url(repository, name, revision=revision, endpoint=endpoint)


def hub_path(repository: str, name: str = "tokenizer.json") -> Path:
    """Where a repository's file is kept, whether or not it is there yet."""
    if not HUB_NAME.fullmatch(repository):
        raise ValueError(f"{repository!r} is neither a file nor a hub name such as openai-community/gpt2.")
    return data_folder() / "hub" / repository / name


def hub_file(
    repository: str, name: str = "tokenizer.json", digest: str = "", show_progress: bool = False
) -> Path:
    """A repository's file, downloaded unless it is here already."""
    try:
        return _obtain(repository, name, digest, show_progress)
    except OSError as error:
        cached = _in_their_cache(repository, name)
        if isinstance(cached, str) and not digest and is_whole(name, Path(cached)):
            return Path(cached)  # the data folder is read-only
        raise _unavailable(repository, name, error) from None


def hub_folder(repository: str, show_progress: bool = False) -> Path:
    """A folder with a repository's tokenizer.json and all its settings. Once whole, it needs no network."""
    for name in "tokenizer.json", *SETTINGS:
        absent = hub_path(repository, f".no-{name}")
        try:
            if not absent.exists():
                _obtain(repository, name, "", show_progress)
        except OSError as error:
            if name not in SETTINGS or not _has_no(repository, name, error):
                raise _unavailable(repository, name, error) from None
            with suppress(OSError):
                absent.touch()
    return hub_path(repository).parent


def is_whole(name: str, file: Path) -> bool:
    """Whether `file` can be the repository's file called `name`. JSON that does not parse cannot."""
    if not name.endswith(".json"):
        return file.is_file()
    with suppress(OSError, ValueError):
        return _is_json_object(file, file.stat().st_mtime_ns, file.stat().st_size)
    return False


@cache
def _is_json_object(file: Path, _changed: int, _size: int) -> bool:
    return isinstance(json.loads(file.read_bytes()), dict)


def _obtain(repository: str, name: str, digest: str, show_progress: bool) -> Path:
    """Put a file in the data folder: from the hub, or else from what Hugging Face's libraries have fetched."""
    if is_whole(name, file := hub_path(repository, name)):
        return file
    try:
        _download(repository, name, digest, f"{repository} ({name})" if show_progress else "")
    except OSError:
        if isinstance(cached := _in_their_cache(repository, name), str):
            with suppress(ConnectionError):  # it is damaged, so the download's failure is the one to report
                copy_whole(Path(cached), file, digest, partial(is_whole, name))
        if not is_whole(name, file):
            raise
    return file


def _download(repository: str, name: str, digest: str, label: str) -> None:
    from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]

    if os.environ.get("HF_HUB_OFFLINE", "").upper() in ("1", "ON", "YES", "TRUE"):
        raise ConnectionError("HF_HUB_OFFLINE is set")
    url, file = hub_url(repository, name), hub_path(repository, name)
    fetch = partial(download, url, file, digest, label, partial(is_whole, name))
    with_login, without = build_hf_headers(), build_hf_headers(token=False)
    try:
        fetch(headers=with_login)
    except Refused as refusal:
        if refusal.status != 401 or with_login == without:
            raise
        fetch(headers=without)  # a stale token is refused even for a public file


def _in_their_cache(repository: str, name: str) -> object:
    """What the cache of Hugging Face's libraries knows: a file's path, a mark that there is none, or None."""
    from huggingface_hub import try_to_load_from_cache

    pinned = try_to_load_from_cache(repository, name, revision=REVISIONS.get(repository))
    return pinned or try_to_load_from_cache(repository, name)


def _has_no(repository: str, name: str, error: OSError) -> bool:
    """Whether the repository is known to have no such file, as against its being out of reach."""
    from huggingface_hub import _CACHED_NO_EXIST

    if isinstance(error, Refused) and error.status == 404:
        return error.code in ("EntryNotFound", "")  # a mirror may give no code
    return _in_their_cache(repository, name) is _CACHED_NO_EXIST


def _unavailable(repository: str, name: str, error: OSError) -> DataUnavailable:
    what = f"{repository}'s {name}" if name in SETTINGS else repository
    return DataUnavailable(f"{what} could not be loaded. {_cause(error, name)}")


def _cause(error: OSError, name: str) -> str:
    if not isinstance(error, ConnectionError | TimeoutError):
        return f"It cannot be kept ({error}). Set BPE_COURSE_DATA to a folder that you can write to."
    if not isinstance(error, Refused):
        return f"The download failed ({error}). Try again, or run {PREPARE} on another network."
    if error.code == "GatedRepo":
        return "It is gated: accept its terms on its page at huggingface.co, and run `hf auth login`."
    if error.code == "EntryNotFound":
        return f"It exists, but has no {name}. Choose a model that has one."
    if error.code == "RepoNotFound" or error.status in (401, 404):
        return "There is no public model of that name. Check the spelling, which is owner/name."
    when = f"in {error.wait:.0f} seconds" if error.wait else "later"
    return f"The hub, or the network on the way, refused with status {error.status}. Try again {when}."
