"""A file chooser. ipywidgets' own sends everything in one message, whatever its size."""

from collections.abc import Callable
from typing import Any

from anywidget import AnyWidget
from traitlets import Int

from ..data.files import MOST_BYTES, Reading, reading_of, within_limit
from .panel import HERE


class Upload(AnyWidget):
    """Calls `arrived(read)`, where `read()` gives the files or raises the reason why there is none."""

    _esm = (HERE / "upload.js").read_text(encoding="utf-8")
    limit = Int(MOST_BYTES).tag(sync=True)

    def __init__(self, arrived: Callable[[Callable[[], Reading]], None]) -> None:
        super().__init__()
        self._arrived = arrived
        self._files: dict[str, bytearray] = {}
        self.on_msg(lambda _, message, buffers: self.receive(message, buffers))

    def receive(self, message: dict[str, Any], buffers: list[bytes]) -> None:
        """Take one message from the browser: the start of an upload, a piece of a file, or the end."""
        if message["step"] == "begin":
            self._files = {name: bytearray() for name in message["names"]}
        elif message["step"] == "piece":
            self._files[message["name"]] += buffers[0]
        else:
            self._arrived(lambda: self._read(message))

    def _read(self, message: dict[str, Any]) -> Reading:
        files, self._files = self._files, {}
        within_limit(message.get("size", 0))
        if message["step"] == "failed":
            raise OSError(f"The browser could not read the file: {message['cause']}")
        return reading_of({name: bytes(content) for name, content in files.items()})
