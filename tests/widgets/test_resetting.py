"""A show starts with every widget as its cell made it, however the widget was used before."""

from inspect import signature
from threading import Timer

import ipywidgets as ipw
import pytest

from bpe_course import story, widgets
from bpe_course.views.markup import Html
from bpe_course.widgets import race, resetting, worker
from bpe_course.widgets.controls import NameBox, TextBox, button, controls_in, widgets_in
from bpe_course.widgets.panel import Panel
from bpe_course.widgets.resetting import reset_all

from .driving import Gate, press, put, said, settled, source, upload
from .test_every_widget import MAKERS, settings


@pytest.fixture(autouse=True)
def no_earlier_widgets(monkeypatch):
    monkeypatch.setattr(resetting, "_made", [])


def page_of(panel):
    """List all that the kernel tells the browser about a panel, except the IDs of its parts.

    A progress bar is left out too, because the clock decides which step it showed last.
    """
    settled(panel)
    parts = (part for part in widgets_in(panel) if not isinstance(part, ipw.FloatProgress))
    states = (each.get_state() for part in parts for each in (part, part.layout))
    return [{key: value for key, value in state.items() if "IPY_MODEL" not in str(value)} for state in states]


def rehearse(panel):
    """Change every control, and press every button but those that would undo it."""
    for found in list(controls_in(panel)):
        if isinstance(found, TextBox):
            found.value = story()[::-1]
        elif isinstance(found, ipw.IntSlider):
            found.value = found.min + (found.value == found.min) * found.step
        elif not isinstance(found, ipw.Button | NameBox):
            found.value = next((value for value in settings(found) if value != found.value), found.value)
        settled(panel)
    for found in list(controls_in(panel)):
        if isinstance(found, ipw.Button) and not found.description.startswith(
            ("Undo", "Back", "Clear", "Save")
        ):
            found.click()
            settled(panel)
    return page_of(panel)


@pytest.mark.sweep
@pytest.mark.parametrize("name", MAKERS)
def test_a_widget_is_new_again_and_then_behaves_as_new(
    name, monkeypatch, request, lesson_text, gpt_vocabularies
):
    if name == "NextToken":
        request.getfixturevalue("model_weights")
    monkeypatch.setattr(race, "seconds", lambda _trainer, _text, words, merges: words * merges / 1e6)
    panel = MAKERS[name]()
    new, rehearsed = page_of(panel), rehearse(panel)
    assert rehearsed != new
    reset_all()
    assert page_of(panel) == new
    # Hidden state, such as a seed, would show here.
    assert rehearse(panel) == rehearsed
    reset_all()
    assert page_of(panel) == new


class Counter(Panel):
    count = 0

    def __init__(self):
        self.worker = worker.Worker()
        super().__init__(button("Add", self.add), self.worker)

    def add(self):
        self.count += 1
        self.refresh()

    def draw(self):
        return Html(self.count)


def test_a_widget_needs_no_code_of_its_own_and_an_unused_one_is_left():
    used, unused = Counter(), Counter()
    parts = unused.children
    for _ in range(3):
        old_view = used.view
        press(used, "Add")
        assert said(used) == "1"
        reset_all()
        assert said(used) == "0" and old_view.comm is None and unused.children == parts


def test_help_shows_a_widgets_own_parameters():
    assert list(signature(widgets.MergeGame).parameters) == ["text", "turns"]


def test_running_work_cannot_write_into_the_new_widget():
    panel, gate = Counter(), Gate()

    def job(report):
        report("Adding", 0)
        gate.hold()
        panel.add()
        panel.worker.start(lambda _: panel.add())

    panel.worker.start(job)
    with gate.holding():
        Timer(0.05, gate.opened.set).start()
        reset_all()
    assert said(panel) == "0"


@pytest.mark.parametrize("threads", [True, False])
def test_a_shared_text_is_reset_and_saved_files_stay(threads, monkeypatch, tmp_path):
    monkeypatch.setattr(worker, "HAS_THREADS", threads)
    monkeypatch.setattr("bpe_course.widgets.own_curve.gpt_level", lambda *_: {})
    mine = source()
    panels = widgets.OwnCurve(mine, merges=100), widgets.OwnCurve(mine, merges=200)
    new = list(map(page_of, panels))
    press(panels[0], "Save")
    saved = (tmp_path / "my_tokenizer.json").read_bytes()
    for use in lambda: upload(mine, {"a.txt": b"my text"}), lambda: put(mine, "Paste", "typed"):
        use()
        assert all("The text has changed" in said(panel) for panel in panels)
        reset_all()
        assert mine.text == story() and list(map(page_of, panels)) == new
    assert (tmp_path / "my_tokenizer.json").read_bytes() == saved


def test_a_widget_that_cannot_be_made_again_says_so_and_stops_no_other():
    curve = [3.0] * 20
    broken, other = widgets.GuessCurve(curve), Counter()
    put(broken, "Show the measured curve", True)
    press(other, "Add")
    curve.clear()
    for _ in range(2):
        reset_all()
        assert "Run its cell again" in said(broken) and said(other) == "0"
