"""A student's cells as HTML that runs nothing, fetches nothing, and has a bounded size."""

import posixpath
import re
import warnings
from base64 import b64decode, b64encode
from collections.abc import Iterator, Sequence
from contextlib import suppress
from io import BytesIO
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import unquote

import mistune
import nh3
from PIL import Image

from ....lessons import Cell
from ....views.markup import Html, as_text, classed, join, safe, tag
from ..listings import numbered
from ..submissions import File

# The limits for one student's study.
MOST_TEXT = 100_000  # characters of Markdown and code
MOST_MARKUP = 1_000_000  # characters of HTML, made from the Markdown and the outputs
MOST_PICTURES = 30
MOST_PICTURE_TEXT = 3_000_000  # characters that the pictures take in the page

LONGEST_TEXT = 20_000  # characters in one cell, or in one printed output
MOST_TAGS = 2000  # in one piece of HTML. The time to repair badly nested tags grows with their square.
LARGEST_PICTURE = 400_000  # bytes. A larger picture is made smaller.
LONGEST_SIDE = 1600  # pixels
MOST_PIXELS = 30_000_000

# No link, form, class or ID gets through, and no style that can name an address or set a position.
TAGS = {
    *("p", "div", "span", "br", "hr", "blockquote", "pre", "code", "img", "ul", "ol", "li"),
    *("b", "strong", "i", "em", "u", "del", "small", "sub", "sup", "h1", "h2", "h3", "h4", "h5", "h6"),
    *("table", "caption", "thead", "tbody", "tfoot", "tr", "th", "td"),
}
ATTRIBUTES = {
    "*": set(),
    "img": {"src"},
    "ol": {"start"},
    **{name: {"style"} for name in ("div", "span")},
    **{name: {"style", "colspan", "rowspan"} for name in ("td", "th")},
}
STYLES_OF_PROSE = {"text-align"}
STYLES_OF_OUTPUT = {  # what the course's tiles and bars need
    *("text-align", "color", "background-color", "border", "border-radius", "padding", "margin-right"),
    *("display", "flex-wrap", "width", "height", "font-family", "font-weight", "white-space"),
}
PICTURES = ["image/png", "image/jpeg", "image/gif", "image/webp", "image/svg+xml"]
EMBEDDED = re.compile(r"data:image/[\w+]{1,20};base64,([\w+/=]+)")  # a picture written into a text
NO_PICTURE = "[A picture is left out here. It was not handed in, cannot be read, or is too large.]"
TOO_LONG = tag("p", "[Some of this is left out, as it is too long. The notebook has all of it.]")


class _Renderer(mistune.HTMLRenderer):
    """Writes out a link's address, and shows as text any tag that would be removed, such as the token <s>."""

    def link(self, text: str, url: str, title: str | None = None) -> str:
        return text if text == safe(url) else f"{text} ({safe(url)})"

    def image(self, text: str, url: str, title: str | None = None) -> str:
        return tag("img", src=url)

    def inline_html(self, html: str) -> str:
        name = re.match(r"\s*</?(\w+)", html)
        return html if name and name[1].lower() in TAGS else safe(html)

    def block_html(self, html: str) -> str:
        return self.inline_html(html) + "\n"


_markdown = mistune.create_markdown(renderer=_Renderer(escape=False), plugins=["table", "strikethrough"])


class Display:
    """Shows one student's cells, and keeps count of the room that is left for them."""

    def __init__(self, files: Sequence[File]) -> None:
        self._files = {str(file.path): file for file in files}
        self._folder = PurePosixPath()
        self._embedded: list[str] = []
        self._text_left, self._markup_left = MOST_TEXT, MOST_MARKUP
        self._pictures_left, self._picture_text_left = MOST_PICTURES, MOST_PICTURE_TEXT

    def notebook(self, cells: list[Cell], folder: PurePosixPath) -> Html:
        """Show the cells with their stored outputs. `folder` is where their notebook is."""
        self._folder = folder
        return join(*self._pieces(cells))

    def _pieces(self, cells: list[Cell]) -> Iterator[Html]:
        for cell in cells:
            if self._text_left <= 0:
                yield TOO_LONG
                return
            is_code = cell["cell_type"] == "code"
            whole = cell["source"] if is_code else self._without_embedded(cell["source"])
            text = whole[:LONGEST_TEXT]
            self._text_left -= len(text) + 100  # a short cell needs its frame too
            yield numbered(text) if is_code else self._prose(text, cell.get("attachments"))
            if text != whole:
                yield TOO_LONG
            for output in outputs if isinstance(outputs := cell.get("outputs"), list) else []:
                self._markup_left -= 1000  # and so does a short output
                if self._markup_left <= 0:
                    yield TOO_LONG
                    break
                yield self._output(output)

    def _prose(self, text: str, attachments: Any = None) -> Html:
        """Show Markdown or, if that cannot be done, the text as it was typed."""
        with suppress(RecursionError):
            if shown := self._cleaned(str(_markdown(text)), STYLES_OF_PROSE, attachments):
                return _framed(shown, "prose")
        return self._printed(text)

    def _output(self, output: Any) -> Html:
        """Show a stored output in the richest of its forms that is safe."""
        match output:
            case {"ename": name, "evalue": message}:
                return self._printed(f"{name}: {message}")
            case {"text": text}:
                return self._printed(_text(text))
            case {"data": dict(data)} if any(kind in data for kind in PICTURES):
                address = self._picture(_picture_in(data))
                return _framed(tag("img", src=address, alt="A picture") if address else NO_PICTURE, "output")
            case {"data": dict(data)}:
                shown = self._cleaned(self._without_embedded(_text(data.get("text/html"))), STYLES_OF_OUTPUT)
                if "<img" in shown or as_text(shown):
                    return _framed(shown, "output")
                if "text/markdown" in data:
                    return self._prose(_text(data["text/markdown"])[:LONGEST_TEXT])
                return self._printed(_text(data.get("text/plain")))
        return Html()

    def _printed(self, text: str) -> Html:
        plain = re.sub(r"\x1b\[[\d;]*[A-Za-z]", "", text[:LONGEST_TEXT])  # without a terminal's colours
        shown = _framed(tag("pre", plain), "printed") if plain else Html()
        self._markup_left -= len(shown)
        return join(shown, TOO_LONG if len(text) > LONGEST_TEXT else "")

    def _cleaned(self, markup: str, styles: set[str], attachments: Any = None) -> Html:
        """Give the harmless part of some HTML, with its pictures inside it. Too much HTML gives nothing."""

        def kept(element: str, attribute: str, value: str) -> str | None:
            return self._picture(self._picture_at(value, attachments)) if attribute == "src" else value

        if len(markup) > self._markup_left or markup.count("<") - markup.count("</") > MOST_TAGS:
            return Html()
        room_for_pictures = self._picture_text_left
        cleaned = nh3.clean(
            markup.encode(errors="replace").decode(),
            tags=TAGS,
            attributes=ATTRIBUTES,
            attribute_filter=kept,
            url_schemes={"attachment", "embedded"},
            filter_style_properties=styles,
        )
        taken_by_pictures = room_for_pictures - self._picture_text_left
        self._markup_left -= max(len(markup), len(cleaned) - taken_by_pictures)
        if self._markup_left < 0:
            return Html()
        # The page keeps the larger headings for itself.
        return Html(re.sub(r"<(/?)h[1-3]>", r"<\1h4>", cleaned).replace("<img>", NO_PICTURE))

    def _without_embedded(self, text: str) -> str:
        """Put a short address in place of each picture in the text, so that it does not count as text."""

        def address(picture: re.Match[str]) -> str:
            self._embedded.append(picture[1])
            return f"embedded:{len(self._embedded) - 1}"

        return EMBEDDED.sub(address, text, MOST_PICTURES)

    def _picture_at(self, address: str, attachments: Any) -> bytes:
        """Give the picture that an address names, if it is in the notebook or in a file that was handed in."""
        scheme, _, rest = unquote(address).partition(":")
        if self._pictures_left > 0:
            with suppress(ValueError, LookupError, TypeError):
                if scheme == "attachment":
                    return _picture_in(attachments[rest])
                if scheme == "embedded":
                    return b64decode(self._embedded[int(rest)])
                return self._files[posixpath.normpath(self._folder / unquote(address))].read()
        return b""

    def _picture(self, data: bytes) -> str | None:
        """Give an address that holds the picture itself, or None if it is no picture or there is no room."""
        self._pictures_left -= 1
        if self._pictures_left >= 0:
            with suppress(Exception):  # each format has errors of its own
                kind, data = _small_picture(data)
                address = f"data:{kind};base64,{b64encode(data).decode()}"
                if len(address) <= self._picture_text_left:
                    self._picture_text_left -= len(address)
                    return address
        return None


def _small_picture(data: bytes) -> tuple[str, bytes]:
    """Give a picture's type and bytes, made smaller if need be. Raises an error if that cannot be done."""
    if len(data) <= LARGEST_PICTURE and b"<svg" in data[:1000]:
        return "image/svg+xml", data  # in an <img>, a browser runs none of its script, and fetches nothing
    with warnings.catch_warnings(action="ignore"):
        picture = Image.open(BytesIO(data), formats=["PNG", "JPEG", "GIF", "WEBP"])
    if len(data) <= LARGEST_PICTURE and max(picture.size) <= LONGEST_SIDE:
        return str(picture.get_format_mimetype()), data
    if picture.width * picture.height > MOST_PIXELS:
        raise ValueError("The picture has too many pixels.")
    picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    picture.save(smaller := BytesIO(), "WEBP")
    return "image/webp", smaller.getvalue()


def _picture_in(data: dict[str, Any]) -> bytes:
    """Give the first picture among the forms in which a notebook stores one output or attachment."""
    for kind in PICTURES:
        with suppress(KeyError, ValueError):
            text = _text(data[kind])
            return text.encode() if "<svg" in text else b64decode(text)
    return b""


def _text(stored: Any) -> str:
    """Give a text that a notebook stores whole, or as a list of lines."""
    return "".join(map(str, stored)) if isinstance(stored, list) else str(stored or "")


def _framed(content: str, kind: str) -> Html:
    """Put content in a frame that it cannot draw outside. Nor can it end the frame, as TAGS has no <figure>."""
    return classed("figure", kind, content)
