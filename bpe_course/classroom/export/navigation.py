"""The ways to move around the site: the header, a page's list of contents, and the links to its neighbours."""

import re
from collections import Counter
from collections.abc import Mapping
from itertools import groupby
from typing import NamedTuple

from ...lessons import notebooks
from ...views.markup import Html, as_text, classed, join, tag
from .reading import page_name

_HEADING = re.compile(r'(?s)<h([23])(?: id="([^"]+)")?>(.*?)</h\1>')


class Heading(NamedTuple):
    """The heading of a section (level 2) or of a subsection (level 3)."""

    level: int
    anchor: str
    words: str


def header(name: str, titles: Mapping[str, str], home: str) -> Html:
    """Make the bar at the top of the page `name`. It leads home, and opens into a menu of all the pages."""
    logo = tag("span", *(tag("span", part) for part in ("B", "PE")), **{"aria-hidden": "true"})
    brand = tag("a", logo, "Byte pair encoding", href=home, **{"class": "home"})
    groups: list[Html] = []
    for part, files in groupby(titles, part_of):
        links = (
            tag("a", titles[file], href=file, **{"aria-current": file == name and "page"}) for file in files
        )
        heading = tag("b", part or ("More" if groups else "Begin here"))
        groups.append(tag("div", heading, tag("ul", *(tag("li", link) for link in links))))
    menu = tag("details", tag("summary", "All lessons"), classed("div", "parts", *groups))
    has_lessons = any(map(part_of, titles))
    return tag("header", tag("nav", brand, menu if has_lessons else "", **{"aria-label": "The course"}))


def part_of(name: str) -> str:
    """Return the part of the course that a page belongs to, or "" if it belongs to none."""
    return next((lesson.part for lesson in notebooks() if page_name(lesson.path.name) == name), "")


def with_anchors(body: Html) -> tuple[Html, list[Heading]]:
    """Give each heading an ID made from its words, unless it has one. Return the new body, and its headings."""
    headings: list[Heading] = []
    uses: Counter[str] = Counter()

    def anchored(found: re.Match[str]) -> str:
        level, anchor, content = found.groups()
        words = " ".join(as_text(content).split())
        anchor = anchor or "-".join(re.findall(r"\w+", words.lower()))
        uses[anchor] += 1
        anchor += f"--{uses[anchor]}" if uses[anchor] > 1 else ""
        headings.append(Heading(int(level), anchor, words))
        return tag(f"h{level}", Html(content), id=anchor)

    return Html(_HEADING.sub(anchored, body)), headings


def contents(headings: list[Heading]) -> Html:
    """List a page's sections. The style sheet shows the open list on a wide screen, and else the folded one."""
    if len(headings) < 2:
        return Html()
    title = "On this page"
    items = (classed("li", f"level-{level}", tag("a", words, href=f"#{at}")) for level, at, words in headings)
    links = tag("ul", *items)
    forms = tag("div", tag("b", title), links), tag("details", tag("summary", title), links)
    return tag("nav", *forms, **{"class": "contents", "aria-label": title})


def neighbours(name: str, titles: Mapping[str, str]) -> Html:
    """Link to the page before `name`, and to the page after it."""
    files = list(titles)
    at = files.index(name)
    sides = [("prev", "Previous", files[:at][-1:]), ("next", "Next", files[at + 1 :][:1])]
    links = join(
        *(
            tag("a", tag("small", word), " ", titles[file], href=file, rel=rel)
            for rel, word, found in sides
            for file in found
        )
    )
    return links and tag("nav", links, **{"class": "neighbours", "aria-label": "Previous and next"})
