"""In the browser edition the downloads lie on the site, and each is fetched when a lesson first wants it."""

from pathlib import Path

from .places import DataUnavailable

ADDRESSES: dict[Path, str] = {}  # of the files still to fetch. It is empty in the installed course.


def fetched(file: Path) -> Path:
    """Fetch `file` if the site has it, and return its path."""
    if file in ADDRESSES:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(_get(ADDRESSES[file]))
        del ADDRESSES[file]
    return file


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
        raise DataUnavailable(f"The course's site did not send {address} (error {request.status}).")
    return bytes(request.response.to_bytes())
