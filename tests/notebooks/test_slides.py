"""What the slides say. tests/jupyterlab/test_browser_slides.py looks at them."""

import json
import re

import pytest

from bpe_course.lessons import ANSWER, lessons, source

# A place on the page, as in "the table below." A comparison, as in "below 2" or "above the line", goes on to its object.
POINTER = re.compile(r"\b(above|below)\b(?! (?:the|an?|its?|that|each|one|zero|\d|[A-Z]))")
QUESTION, FOLD = "**Predict.**", "<summary>Show the answer"
FIGURE = re.compile(r"\d+\.\d+|\d{1,3},(?!000)\d{3}")
GUESS = re.compile(r"widgets\.Guess")  # a widget in which the room gives its answer


def slides(lesson):
    """The cells of each slide."""
    found = []
    for cell in json.loads(lesson.path.read_bytes())["cells"]:
        kind = cell["metadata"].get("slideshow", {}).get("slide_type")
        if kind in ("slide", "subslide") or not found:
            found.append([])
        if kind not in ("notes", "skip"):
            found[-1].append(cell)
    return found


def pointing_off(slide):
    """The lines that say "above" in a slide's first cell, or "below" in its last."""
    for side, cell in [("above", slide[0]), ("below", slide[-1])]:
        if cell["cell_type"] == "markdown":
            yield from (line for line in source(cell).splitlines() if side in POINTER.findall(line))


@pytest.mark.parametrize("lesson", lessons(), ids=lambda lesson: lesson.path.stem)
def test_no_slide_points_at_another(lesson):
    assert [line for slide in slides(lesson) for line in pointing_off(slide)] == []


@pytest.mark.parametrize(
    ("texts", "caught"),
    [
        (["Press Step in the playground below."], True),
        (["Press Step in the playground below.", "The playground"], False),
        (["The table above shows it.", "More"], True),
        (["It falls below 2, and stays above the line."], False),
    ],
)
def test_a_pointer_is_told_from_a_comparison(texts, caught):
    assert any(pointing_off([{"cell_type": "markdown", "source": text} for text in texts])) == caught


def on_screen(cell):
    outputs = cell.get("outputs", [])
    shown = [
        output.get("text") or output["data"].get("text/html") or output["data"]["text/plain"]
        for output in outputs
    ]
    return re.sub(r"<[^>]*>", " ", " ".join([source(cell), *map("".join, shown)]))


def given_away(cells):
    """What a deck shows before the room has been asked for it."""
    seen, asked, waiting = set(), False, False
    for cell in cells:
        text = source(cell)
        question, fold, answer = text.partition(FOLD)
        is_answer = ANSWER in cell.get("metadata", {}).get("tags", [])
        if QUESTION in text:
            asked = waiting = True
        if is_answer and not asked:
            yield f"an answer comes before any question: {text}"
        if GUESS.search(text) and not waiting:
            yield f"the guess comes after its answer: {text}"
        if fold:
            found = set(FIGURE.findall(answer)) - set(FIGURE.findall(question))
            if found and found <= seen and QUESTION in text:
                yield f"its figures were all shown earlier: {text}"
        if fold or is_answer:
            waiting = False
        seen |= set(FIGURE.findall(on_screen(cell)))


@pytest.mark.parametrize("lesson", lessons(), ids=lambda lesson: lesson.path.stem)
def test_no_deck_shows_an_answer_before_its_question(lesson):
    assert list(given_away(cell for slide in slides(lesson) for cell in slide)) == []


@pytest.mark.parametrize(
    ("texts", "caught"),
    [
        ([QUESTION, "widgets.GuessCurve(curve)", f"{FOLD} 1.48", "plot"], False),
        ([f"{QUESTION} {FOLD} It falls.", "widgets.GuessCurve(curve)"], True),
        ([QUESTION, "plot", "widgets.GuessCurve(curve)"], True),
        (["plot", QUESTION], True),
        (["It ends at 1.48.", f"{QUESTION} Where does it end? {FOLD} At 1.48."], True),
        (["It ends at 1.48.", f"{QUESTION} And on other text? {FOLD} At 1.36, against 1.48."], False),
    ],
)
def test_an_answer_that_comes_too_soon_is_caught(texts, caught):
    cells = [{"source": text, "metadata": {"tags": [ANSWER] * (text == "plot")}} for text in texts]
    assert any(given_away(cells)) == caught
