"""The course's calls to huggingface_hub, which does the downloading, logging in, retrying and resuming."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import huggingface_hub as hf
from huggingface_hub import constants, errors

from bpe_core.interop.folder import COMPANIONS

from .network import DAMAGED, SILENCE, UNWRITABLE, answer_of, cause_of, progress_bar
from .places import PREPARE

SLOWEST_MIRROR = 3600  # seconds. Some mirrors tell their users to set HF_HUB_ETAG_TIMEOUT to years.


class Refused(ConnectionError):
    """The hub gave a reason of its own. The message is whole sentences, with the remedy."""


def download(repository: str, name: str, revision: str | None, folder: Path, label: str) -> Path:
    """Download a repository's file into `folder`. A `label` shows a progress bar."""

    def bar(total: int | None = None, position: int = 0, **_: Any) -> Any:
        return progress_bar("" if position else label, total)  # the library would draw a second one below

    with _asking_for(name):
        # Large files come from another server, which may be blocked when the hub is not.
        ask = partial(hf.get_session().head, hf.hf_hub_url(repository, name, revision=revision))
        answer_of(constants.ENDPOINT, ask, min(constants.HF_HUB_ETAG_TIMEOUT, SLOWEST_MIRROR))
        options: dict[str, Any] = {"revision": revision, "tqdm_class": bar}
        return Path(hf.hf_hub_download(repository, name, local_dir=folder, cache_dir=folder, **options))


def list_files(repository: str, revision: str | None) -> list[str]:
    """Return the names of a repository's files. A mirror that lists none is asked for each companion by name."""
    with _asking_for("list of files"):
        try:
            listed = hf.HfApi().model_info(repository, revision=revision, timeout=SILENCE)
            return [file.rfilename for file in listed.siblings or []]
        except errors.HfHubHTTPError:
            return [
                name for name in COMPANIONS if _exists(hf.hf_hub_url(repository, name, revision=revision))
            ]


def reason_for(error: OSError) -> str:
    """Say why a file cannot be had from the hub, and what to do about it."""
    if isinstance(error, Refused):
        return str(error)
    if isinstance(error, ConnectionError):
        return f"The download failed ({error}). Try again, or run {PREPARE} on another network."
    return f"{UNWRITABLE} ({error.strerror or error})"


def _exists(url: str) -> bool:
    try:
        return bool(hf.get_hf_file_metadata(url))
    except errors.HfHubHTTPError as error:
        if error.response.status_code != 404 or isinstance(error, errors.RepositoryNotFoundError):
            raise
        return False


@contextmanager
def _asking_for(name: str) -> Iterator[None]:
    """Put errors in plain words. Fail quickly if the hub is blocked, where the library would try for minutes."""
    try:
        ask = partial(hf.get_session().head, constants.ENDPOINT, follow_redirects=False)
        answer_of(constants.ENDPOINT, ask)
        yield
    except Exception as error:  # the library has no one kind of error
        wrapped = isinstance(error, errors.LocalEntryNotFoundError) and error.__cause__
        raise _translated(wrapped or error, name) from None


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
            stale = " If the name is right, your login may have expired: run `hf auth login` again, or unset HF_TOKEN."
            return Refused(
                "There is no public model of that name, and no such folder. Check the spelling."
                + (stale if status == 401 and hf.get_token() else "")
            )
        return Refused(
            f"Hugging Face, or the network on the way, refused with status {status}. Try again later."
        )
    if isinstance(error, OSError) and error.errno and not isinstance(error, ConnectionError):
        return error  # the fault is the disk's
    has_wrong_size = type(error) is OSError
    if has_wrong_size or isinstance(error, errors.FileMetadataError):
        return ConnectionError(DAMAGED)
    return ConnectionError(cause_of(error))
