"""What a printed lesson keeps for its last pages, so that a reader can try each problem before seeing its answer."""

import re

from ...views.markup import Html, as_text, classed, join, tag

_FOLD = re.compile(r"(?s)<details><summary>(.*?)</summary>(.*?)</details>")
_HEADING = re.compile(r"<h[23]>(.*?)</h[23]>")
_PROBLEM_NUMBER = re.compile(r"<strong>\w\.</strong>")


class BackPages:
    """The hints, solutions and verdicts of one lesson. Each is filed under the heading that it came after."""

    def __init__(self) -> None:
        self._heading = ""
        self._entries: dict[str, list[Html]] = {}

    def add(self, *entry: object) -> None:
        """File an entry under the latest heading."""
        self._entries.setdefault(self._heading, []).append(classed("div", "entry", *entry))

    def sort_folds(self, prose: Html) -> Html:
        """Give each fold in a cell's prose the class of its kind, and file all but a Predict's answer.

        Several folds in one cell are the choices of a question. A single fold in a numbered problem is its solution.
        """
        self._heading = as_text([self._heading, *_HEADING.findall(prose)][-1])
        folds, number = _FOLD.findall(prose), _PROBLEM_NUMBER.search(prose)
        kind = "choice" if len(folds) > 1 else "solution" if number else "answer"
        if folds and kind != "answer":
            texts = (join(tag("i", Html(choice)) if folds[1:] else "", Html(text)) for choice, text in folds)
            self.add(Html(number[0] if number else ""), *(classed("div", kind, text) for text in texts))
        return Html(prose.replace("<details>", f'<details class="{kind}">'))

    def as_html(self) -> Html:
        """Return the last pages, which only a printout shows. Their headings stay out of the list of contents."""
        if not self._entries:
            return Html()
        groups = (join(classed("h3", "filed", heading), *filed) for heading, filed in self._entries.items())
        return classed("div", "back-pages", classed("h2", "filed", "Hints, solutions and answers"), *groups)
