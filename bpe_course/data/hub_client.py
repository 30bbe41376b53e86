"""The course's calls to huggingface_hub, which does the downloading, logging in, retrying and resuming."""

import logging
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit

import huggingface_hub as hf
from huggingface_hub import constants, errors
from huggingface_hub.utils import build_hf_headers, http_backoff  # type: ignore[attr-defined]

from bpe_core.interop.folder import COMPANIONS

from . import network
from .network import DAMAGED, UNWRITABLE, answer_of, cause_of, progress_bar, progress_stream
from .places import PREPARE

T = TypeVar("T")

SLOWEST_MIRROR = 3600  # seconds. Some mirrors tell their users to set HF_HUB_ETAG_TIMEOUT to years.


class Refused(ConnectionError):
    """The hub gave a reason of its own. The message is whole sentences, with the remedy."""


def download(repository: str, name: str, revision: str | None, folder: Path, label: str) -> Path:
    """Download a repository's file into `folder`. A `label` shows a progress bar."""

    def bar(total: int | None = None, position: int = 0, **_: Any) -> Any:
        return progress_bar("" if position else label, total)  # the library would draw a second one below

    def ask(token: bool | None) -> Path:
        _must_be_in_reach(hf.hf_hub_url(repository, name, revision=revision), token)
        options: dict[str, Any] = {"revision": revision, "token": token, "tqdm_class": bar}
        return Path(hf.hf_hub_download(repository, name, local_dir=folder, cache_dir=folder, **options))

    return _call(ask, name)


def list_files(repository: str, revision: str | None) -> list[str]:
    """Return the names of a repository's files. A mirror that lists none is asked for each companion by name."""

    def ask(token: bool | None) -> list[str]:
        _hub_must_answer()
        url = f"{constants.ENDPOINT}/api/models/{repository}" + (f"/revision/{revision}" if revision else "")
        options: dict[str, Any] = {"headers": build_hf_headers(token=token), "timeout": network.SILENCE}
        listing = http_backoff("GET", url, retry_on_status_codes=429, retry_on_exceptions=(), **options)
        with suppress(ValueError, LookupError, TypeError):
            if names := [file["rfilename"] for file in listing.json()["siblings"]]:
                return names
        urls = {name: hf.hf_hub_url(repository, name, revision=revision) for name in COMPANIONS}
        return [name for name, url in urls.items() if _exists(url, token)]

    return _call(ask, "list of files")


def in_their_cache(repository: str, name: str, revision: str | None) -> Path | None:
    """Return the file in the cache of Hugging Face's libraries, if it is there."""
    cached = _cached(repository, name, revision)
    return Path(cached) if isinstance(cached, str) else None


def is_known_absent(repository: str, name: str, revision: str | None) -> bool:
    """Say whether Hugging Face's libraries have found that the repository has no such file."""
    return _cached(repository, name, revision) is hf._CACHED_NO_EXIST


def reason_for(error: OSError) -> str:
    """Say why a file cannot be had from the hub, and what to do about it."""
    if isinstance(error, Refused):
        return str(error)
    if isinstance(error, ConnectionError):
        return f"The download failed ({error}). Try again, or run {PREPARE} on another network."
    return f"{UNWRITABLE} ({error.strerror or error})"


def _cached(repository: str, name: str, revision: str | None) -> object:
    pinned = hf.try_to_load_from_cache(repository, name, revision=revision)
    return pinned or hf.try_to_load_from_cache(repository, name)


def _server() -> str:
    return urlsplit(constants.ENDPOINT).netloc


def _exists(url: str, token: bool | None) -> bool:
    try:
        return bool(hf.get_hf_file_metadata(url, token=token, retry_on_errors=True))
    except errors.HfHubHTTPError as error:
        if error.response.status_code != 404 or isinstance(error, errors.RepositoryNotFoundError):
            raise
        return False


def _hub_must_answer() -> None:
    with network.reading_certificates():
        session = hf.get_session()
    answer_of(_server(), partial(session.head, constants.ENDPOINT, follow_redirects=False))


def _must_be_in_reach(url: str, token: bool | None) -> None:
    """Fail quickly if the hub, or the server that stores the file, is blocked. The library would try for minutes."""
    _hub_must_answer()
    once_more: dict[str, Any] = {"max_retries": 1, "retry_on_exceptions": ()}
    once_more["retry_on_status_codes"] = (500, 502, 503, 504)
    ask = partial(http_backoff, "HEAD", url, headers=build_hf_headers(token=token), **once_more)
    answer_of(_server(), ask, min(constants.HF_HUB_ETAG_TIMEOUT, SLOWEST_MIRROR))


def _call(ask: Callable[[bool | None], T], name: str) -> T:
    """Return `ask(token)`. The library's errors become plain words. Of its warnings, only a long wait is shown."""

    def divert(record: logging.LogRecord) -> bool:
        if record.getMessage().startswith("Rate limited"):
            print(f"Hugging Face says: {record.getMessage()}", file=progress_stream(), flush=True)
        return False

    loggers = [logging.getLogger(f"huggingface_hub.{part}") for part in ("file_download", "utils._http")]
    for logger in loggers:
        logger.addFilter(divert)
    try:
        try:
            return ask(None)
        except errors.HfHubHTTPError as error:
            if error.response.status_code != 401 or not hf.get_token():
                raise
            return ask(False)  # a stale token is refused even for a public file
    except Exception as error:  # the library has no one kind of error
        wrapped = isinstance(error, errors.LocalEntryNotFoundError) and error.__cause__
        raise _translated(wrapped or error, name) from None
    finally:
        for logger in loggers:
            logger.removeFilter(divert)


def _translated(error: BaseException, name: str) -> OSError:
    if isinstance(error, errors.OfflineModeIsEnabled):
        return Refused("Downloads are switched off, as HF_HUB_OFFLINE or TRANSFORMERS_OFFLINE is set.")
    if isinstance(error, errors.GatedRepoError):
        return Refused(
            "The model is gated: its owner asks you to accept some terms first. "
            "Do that on its page at huggingface.co, and then run `hf auth login`."
        )
    if isinstance(error, errors.RemoteEntryNotFoundError):
        return Refused(f"The model exists, but has no {name}. Choose a model that has one.")
    if isinstance(error, errors.HfHubHTTPError):
        if (status := error.response.status_code) in (401, 404):
            return Refused("There is no public model of that name, and no such folder. Check the spelling.")
        return Refused(
            f"Hugging Face, or the network on the way, refused with status {status}. Try again later."
        )
    if isinstance(error, OSError) and error.errno and not isinstance(error, ConnectionError):
        return error  # the fault is the disk's
    has_wrong_size = type(error) is OSError
    if has_wrong_size or isinstance(error, errors.FileMetadataError):
        return ConnectionError(DAMAGED)
    return ConnectionError(cause_of(error))
