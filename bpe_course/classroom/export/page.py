"""The frame around every exported page."""

from collections.abc import Mapping
from pathlib import Path

from ...views.gluing import MOTION
from ...views.markup import Html, classed, tag
from .navigation import contents, header, neighbours, part_of, with_anchors


def _read(file: str) -> str:
    return Path(__file__).with_name(file).read_text(encoding="utf-8")


MARK = '<meta name="generator" content="bpe-course">'
FRONT_PAGE = "index.html"
THEME = _read("theme.css")
STYLE = THEME + _read("page.css") + _read("lesson.css") + _read("print.css") + MOTION
MOVING_SCRIPT, PRINT_SCRIPT = _read("frames.js"), _read("print.js")


def page(name: str, titles: Mapping[str, str], body: Html) -> str:
    """Return a whole HTML file, with a menu of all the pages. `titles` gives their titles by file name.

    A page in a subfolder must list its path to the front page in `titles`, as in "../index.html".
    """
    home = next((file for file in titles if file.endswith(f"/{FRONT_PAGE}")), FRONT_PAGE)
    body, headings = with_anchors(body)
    part = classed("p", "part", part_of(name)) if part_of(name) else ""
    script = PRINT_SCRIPT + (MOVING_SCRIPT if '<figure class="moving"' in body else "")
    return (
        f'<!doctype html>\n<html lang="en"><head><meta charset="utf-8">{MARK}'
        '<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">'
        f"{tag('title', titles[name])}{tag('style', Html(STYLE))}</head>\n<body>"
        f"{header(name, titles, home)}\n{contents(headings)}\n{tag('main', part, body)}\n"
        f"{neighbours(name, titles)}{tag('script', Html(script))}</body></html>\n"
    )
