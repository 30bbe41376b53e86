"""Reads a quiz back out of its HTML, as a student and a marker see it."""

import re
from html import unescape
from types import SimpleNamespace


def inside(name, html):
    return re.findall(rf"<{name}\b[^>]*>(.*?)</{name}>", html, re.DOTALL)


def words(html):
    return unescape(re.sub("<[^>]*>", "", html)).replace("\xa0", " ")


def rows(html):
    """The rows of every table, by their headings."""
    return {
        inside("th", row)[0]: [words(cell).replace("␣", " ") for cell in inside("td", row)]
        for row in inside("tr", html)
    }


def texts(html):
    return [text.replace("␣", " ") for text in re.findall('<code class="text">(.*?)</code>', html)]


def merges(html):
    return [tuple(cell.split("+")) for cell in rows(html)["Merges, in the order learned"]]


def read_quiz(quiz):
    """Each paper's five questions, and the three columns of its key."""
    sheets, keys = (
        inside("article", file.read_text(encoding="utf-8")) for file in (quiz.papers, quiz.answers)
    )
    papers = []
    for sheet, key in zip(sheets, keys, strict=True):
        cells = (
            [[words(line) for line in inside("div", cell)] for cell in inside("td", row)]
            for row in inside("tr", key)[1:]
        )
        answers, working, mistakes = zip(*cells)
        papers.append(
            SimpleNamespace(
                sheet=sheet,
                key=key,
                asked=inside("section", sheet),
                answers=answers,
                working=working,
                mistakes=mistakes,
            )
        )
    return papers
