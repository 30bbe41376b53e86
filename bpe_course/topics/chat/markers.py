"""Keeping a marker's name in a message from becoming the marker.

The template writes one text, in which its own markers and those that a user typed would look the same. So
each name that a user typed is first put between two fences, which are characters found nowhere else in the
chat. What lies between fences is then encoded as plain text. The IDs are those that transformers gives with
`sanitize_control_tokens=True`.
"""

import json
import re
from collections.abc import Collection
from typing import Any

from bpe_core.interop import Opened
from bpe_core.special import allowed_names, between_special
from bpe_core.terms import valid_text

from .messages import text_parts

_PRIVATE_USE = range(0xF0000, 0x110000)  # Unicode gives these characters no meaning


class MarkerGuard:
    """Fences the markers in one chat before it is written out, and encodes the result."""

    def __init__(self, tok: Opened, template: str, allowed: bool | Collection[str], given: object) -> None:
        # A marker is a special token, or any other added token that the template writes, such as <think>.
        in_template = [name for name in tok.stages.ids if name in template and not name.isspace()]
        markers = {*tok.special, *in_template}
        self.tok, self.markers = tok, markers - set(allowed_names(allowed, markers))
        used = set(template + json.dumps(given, ensure_ascii=False))
        free = (fence for fence in map(chr, _PRIVATE_USE) if fence not in used)
        self.opening, self.closing = next(free), next(free)

    def fenced(self, given: dict[str, Any]) -> dict[str, Any]:
        """Return the template's variables, with fences around each marker's name."""
        for turn in given["messages"]:  # a template joins the parts of a message, and may trim them first
            parts = [part["text"] for part in text_parts(turn)]
            for joined in {"".join(map(self._fence, texts)) for texts in [parts, map(str.strip, parts)]}:
                self._refuse_hidden_marker(joined)
        return {name: self._fence_all(value) for name, value in given.items()}

    def _fence_all(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {self._fence_all(key): self._fence_all(item) for key, item in value.items()}
        if isinstance(value, list):
            return list(map(self._fence_all, value))
        return self._refuse_hidden_marker(self._fence(value)) if isinstance(value, str) else value

    def _fence(self, text: str) -> str:
        parts = between_special(valid_text(text), [name for name in self.markers if name in text])
        parts[1::2] = [f"{self.opening}{name}{self.closing}" for name in parts[1::2]]
        return "".join(parts)

    def _refuse_hidden_marker(self, text: str) -> str:
        """Return `text`, unless a marker would still form in it, as <S> does where the file lower-cases it."""
        for unfenced in self._between_fences(text)[::2] if self.markers else ():
            for piece in self.tok.stages.pieces(unfenced, self.tok.special):
                if isinstance(piece, int):
                    self._refuse_marker(piece)
        return text

    def _refuse_marker(self, i: int) -> None:
        for name in self.markers:
            if self.tok.stages.ids[name] == i:
                raise ValueError(f"a message would become the marker {name!r}, and cannot be kept as text")

    def _between_fences(self, text: str) -> list[Any]:
        """Cut `text` into [text, a fenced name, text, ...]. A fence that has lost its partner gives None."""
        fences = self.opening + self.closing
        return re.split(f"{self.opening}([^{fences}]*){self.closing}|[{fences}]", text)

    def encode(self, written: str) -> list[int]:
        """Return the IDs of what the template wrote."""
        for fence in self.opening, self.closing:  # a template that prints a list, or JSON, may escape them
            written = written.replace(ascii(fence)[1:-1], fence).replace(json.dumps(fence)[1:-1], fence)
        first, *rest = self._between_fences(valid_text(written))
        ids = self._ids(first)
        for n, part in enumerate(rest):
            if part:
                ids += self._ids_in_the_middle(part, is_fenced=n % 2 == 0)
        return ids

    def _ids_in_the_middle(self, text: str, is_fenced: bool) -> list[int]:
        """Some files put a space before a text. Encoding after a line end, which is then cut off, avoids that."""
        line_end, ids = self._ids("\n"), self._ids(f"\n{text}", is_fenced)
        ids = ids[len(line_end) :] if ids[: len(line_end)] == line_end else self._ids(text, is_fenced)
        for i in ids if is_fenced else ():
            self._refuse_marker(i)
        return ids

    def _ids(self, text: str, is_fenced: bool = False) -> list[int]:
        stages = self.tok.stages
        pieces = stages.plain_pieces(text) if is_fenced else stages.pieces(text, stages.special)
        return self.tok.encode_pieces(pieces, strict=False)
