"""A learner's own text, for lessons 6, 12, 13 and 19."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import ipywidgets as ipw
from traitlets import Unicode

from ..data.files import MOST_TYPED, Reading, read_path
from ..views.bill import in_use
from ..views.markup import aside, notice
from .controls import OWN, NameBox, TextBox, button, presets, row
from .panel import errors_shown_in
from .resetting import Resettable
from .upload import Upload

LONGEST_NAME = 40


class YourText(Resettable):
    """A text that is pasted, uploaded or read from disk. Several widgets can share one.

    `origin` is the text's name, and the two change together. Whatever shows figures for the text names it.
    """

    text = Unicode()
    origin = Unicode()

    def __init__(self, examples: dict[str, str]) -> None:
        self._from_disk, self._filling = "", False
        self.box = TextBox("Paste", next(iter(examples.values()), ""), rows=2)
        self.path = NameBox("File or folder", example="a path on the computer that runs this notebook")
        self.upload = Upload(self._use_files)
        self.menu, self.status = presets(self.box, examples), ipw.HTML()
        read = button("Read", lambda: self._use_path(self.path.text()))
        super().__init__([row(self.menu, self.upload), self.box, row(self.path, read), self.status])
        self.box.observe(self._use_box, "value")
        self.path.observe(self._path_typed, "value")
        self._use_box()

    def read_again(self) -> None:
        """Take in any change to the file or folder that the text came from."""
        if self._from_disk:
            self._use_path(self._from_disk)

    def _use_box(self, _change: object = None) -> None:
        if not self._filling:
            with self._keeping_old_text_on_error():
                text = self.box.text()
                self._take(text, f"“{text[:20]}…”" if self.menu.value == OWN else self.menu.value)

    def _path_typed(self, _change: object) -> None:
        """A path counts once the learner leaves its box, as they do to press any button."""
        if self.path.text() and not self._filling:
            self._use_path(self.path.text())

    def _use_path(self, path: str) -> None:
        if path:
            self._use_files(lambda: read_path(path), from_disk=path)
        else:
            self.status.value = notice("Type the path of a file or folder first.")

    def _use_files(self, read: Callable[[], Reading], from_disk: str = "") -> None:
        with self._keeping_old_text_on_error():
            reading = read()
            name = from_disk or ", ".join(reading.texts)
            short_name = name if len(name) <= LONGEST_NAME else "…" + name[-LONGEST_NAME:]
            self._take(reading.text, short_name, reading, from_disk)

    def _take(self, text: str, origin: str, reading: Reading | None = None, from_disk: str = "") -> None:
        """Make every box agree with the new text, and only then tell the widgets that use it."""
        fits = len(text) <= MOST_TYPED
        self._from_disk, self._filling = from_disk, True
        self.path.value = from_disk
        self.box.placeholder = "" if fits else "The text is too long to show here. Typing replaces it."
        if reading:
            self.box.value = text if fits else ""
        self._filling = False
        self.status.value = in_use(origin, len(text), reading)
        with self.hold_trait_notifications():
            self.text, self.origin = text, origin

    @contextmanager
    def _keeping_old_text_on_error(self) -> Iterator[None]:
        """If a new text cannot be had, say why, and which one is still in use."""
        taken = False
        with errors_shown_in(self.status):
            yield
            taken = True
        if not taken:
            self.status.value += aside(f"Still using {self.origin}.")
