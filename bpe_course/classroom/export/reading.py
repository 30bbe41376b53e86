"""A stored notebook as HTML."""

import re
from base64 import b64decode
from collections.abc import Mapping
from html import unescape

from ...exercises.catalogue import exercise_in
from ...exercises.exercise import Exercise
from ...exercises.solutions import solution_code
from ...lessons import Cell, source
from ...views.feedback import hint_ladder
from ...views.markup import ONLY_LIVE, Html, aside, classed, folded, join, prose, tag
from ...views.plots import image
from .handout import BackPages
from .typesetting import from_code, from_markdown
from .wording import STILL, for_readers, without_live_words

UNDESCRIBED = "The plot that the code above draws"
_LISTING = re.compile(r"(?s)<pre style=[^>]*>(.*?)</pre>")
_STORED_HINTS = re.compile(r"(?s)<details[^>]*><summary[^>]*>Hint 1<.*</details>")


def page_name(notebook: str) -> str:
    return notebook.removesuffix(".ipynb") + ".html"


def as_html(cells: list[Cell], moving: Mapping[int, Html] | None = None, where_it_runs: str = "") -> Html:
    """Return the cells as HTML. `moving` holds what to show in place of a cell's outputs, by its position.

    `where_it_runs` is shown after the first cell, which has the lesson's title and its question.
    """
    back = BackPages()
    kept = ((n, cell) for n, cell in enumerate(cells) if ONLY_LIVE not in cell["metadata"].get("tags", ()))
    parts = [_cell(cell, (moving or {}).get(n), back) for n, cell in kept]
    link = classed("div", "where-it-runs", where_it_runs) if where_it_runs else ""
    return join(*parts[:1], link, *parts[1:], back.as_html())


def _cell(cell: Cell, widget: Html | None, back: BackPages) -> Html:
    text = source(cell)
    if cell["cell_type"] == "markdown":
        linked = re.sub(r"(?<=\]\()\w+\.ipynb", lambda link: page_name(link[0]), without_live_words(text))
        return back.sort_folds(from_markdown(linked))
    if exercise := exercise_in(text):
        return _exercise(cell, exercise, back)
    outputs = [widget] if widget else list(map(_output, cell.get("outputs", ())))
    # A widget that is stored as a plot has no words of its own.
    if "widgets." in text and outputs and outputs[-1].startswith("<img"):
        outputs.append(aside(STILL))
    shown = join(*outputs).replace("<details", "<details open")
    if re.search(r"show\.\w*source\(", text):
        shown = _LISTING.sub(lambda listing: from_code(unescape(listing[1])), shown)
    return classed("div", "cell", from_code(text), _result(Html(shown)))


def _exercise(cell: Cell, exercise: Exercise, back: BackPages) -> Html:
    """Show an exercise's code, and fold its hints and solution. A bug hunt also shows how its code fails."""
    stored = join(*map(_output, cell["outputs"])) if exercise.bug_hunt else ""
    failure = Html(_STORED_HINTS.sub("", stored))
    solution = Html() if exercise.secret else from_code(solution_code(exercise))
    ladder = hint_ladder(exercise.hints, then=solution and folded("Solution", solution))
    hints = (tag("p", tag("b", f"Hint {n}. "), prose(hint)) for n, hint in enumerate(exercise.hints, 1))
    back.add(*hints, solution)
    return classed(
        "div", "exercise", classed("div", "cell", from_code(source(cell)), _result(failure)), ladder
    )


def _result(outputs: Html) -> Html:
    return outputs and classed("div", "output", outputs)


def _output(output: Cell) -> Html:
    data = {kind: "".join(lines) for kind, lines in output.get("data", {}).items()}
    words = data.get("text/plain", "")
    description = UNDESCRIBED if words.startswith("<Figure") else words
    if "image/svg+xml" in data:
        return image("image/svg+xml", data["image/svg+xml"].encode(), description)
    if "image/png" in data:
        return image("image/png", b64decode(data["image/png"]), description)
    if "text/html" in data:
        kept = for_readers(data["text/html"])
        return Html() if re.fullmatch(r"<div[^>]*></div>\s*", kept) else kept
    return tag("pre", words or "".join(output["text"]))
