"""In the browser edition the downloads lie on the site as zips, and each is fetched when a lesson first wants it."""

from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

from .places import DataUnavailable

ADDRESSES: dict[Path, str] = {}  # of what is still to fetch. It is empty in the installed course.


def offers(path: Path) -> bool:
    """Say whether `path` is waiting on the site. This fetches nothing."""
    return path in ADDRESSES


def fetched(path: Path) -> Path:
    """Fetch the file or folder `path` if it is waiting on the site, and return the path."""
    if offers(path):
        with ZipFile(BytesIO(_get(ADDRESSES[path]))) as archive:
            archive.extractall(path.parent)
        del ADDRESSES[path]
    return path


def _get(address: str) -> bytes:
    from js import XMLHttpRequest  # type: ignore[import-not-found]
    from pyodide.ffi import JsException  # type: ignore[import-not-found]

    request = XMLHttpRequest.new()
    request.open("GET", address, False)  # waits for the answer, as a cell has to
    request.responseType = "arraybuffer"
    try:
        request.send()
    except JsException:
        raise DataUnavailable(
            "The course's site cannot be reached. Reconnect, and run the cell again."
        ) from None
    if request.status != 200:
        raise DataUnavailable(
            f"The course's site did not send {address} (error {request.status}). "
            "The site may have changed since you opened it, so reload this page."
        )
    return bytes(request.response.to_bytes())
