"""A class goes as rehearsed: each show starts with new widgets, and a clicker gets past every control."""

from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect

from authoring.edition import Tab
from authoring.lab import NOTEBOOK, Lesson
from bpe_course.classroom.export import live
from bpe_course.lessons import lessons
from tests.support.browsing import Talk
from tests.support.edition import edition, edition_url  # noqa: F401

pytestmark = pytest.mark.sweep
CELLS = f"[...{NOTEBOOK}.model.cells].map(cell => [cell.sharedModel.getSource(), cell.executionCount])"
BUTTONS = """from ipywidgets import Button, Checkbox, HBox, Label, ToggleButton
button, presses = Button(description="a"), Label("presses: ")
button.on_click(lambda _: setattr(presses, "value", presses.value + "I"))
HBox([button, ToggleButton(description="b"), Checkbox(description="c"), presses])"""
WIDGETS = """from bpe_course import widgets
display(widgets.MergeGame("rat a tat tat"), widgets.GuessCurve([6 - n / 8 for n in range(33)]), widgets.Playground())"""


@pytest.fixture
def talk_with(browser, server, request):
    """Open and run a notebook of three slides, which has the given code on the second."""

    def open_one(code):
        cells = [new_markdown_cell("First"), new_code_cell(code), new_markdown_cell("Last")]
        for cell in cells:
            cell.metadata.slideshow = {"slide_type": "slide"}
        kernel = {"name": "python3", "display_name": "Python"}
        path = Path(server["root_dir"], f"{request.node.name}.ipynb")
        nbformat.write(new_notebook(cells=cells, metadata={"kernelspec": kernel}), path)
        lesson = Lesson(browser, server, path.name)
        request.addfinalizer(lesson.close)
        lesson.command("notebook:run-all-cells")
        return Talk(lesson)

    return open_one


def seen(page):
    """Return what a class would see of each widget: its words, its typed text, and the lines on its sheet."""
    return page.locator(".bpe-panel").evaluate_all(
        """panels => panels.map(panel => [
            panel.textContent,
            ...[...panel.querySelectorAll('textarea, select')].map(control => control.value),
            ...[...panel.querySelectorAll('polyline')].map(line => line.getAttribute('points')),
        ])"""
    )


def rehearse(page):
    game, guess, playground = page.locator(".bpe-panel").all()
    game.get_by_role("button", name="Glue it").click()
    guess.get_by_role("application").click()
    guess.get_by_role("button", name="Show the measured curve").click()
    playground.get_by_label("Training text").fill("ab ab ab")
    playground.get_by_role("button", name="Step").click()
    for panel, words in [(game, "Merge 2 of 3"), (guess, "you drew"), (playground, "1 merge")]:
        expect(panel).to_contain_text(words)


def wait_until_new(page, new=None):
    expect(page.locator(".bpe-resetting")).to_have_count(0, timeout=60_000)
    for words in "Merge 1 of 3", "Drag across the sheet", "22 tokens":
        page.locator(".bpe-panel", has_text=words).wait_for()
    page.locator(".bpe-panel polyline").first.wait_for(state="attached")
    assert new is None or seen(page) == new


def three_shows(page, toggle_show):
    """Rehearse in the notebook, and then in each show. Every show must start with the widgets as they first were."""
    wait_until_new(page)
    new, cells = seen(page), page.evaluate(CELLS)
    rehearse(page)
    for _ in range(3):
        toggle_show()
        wait_until_new(page, new)
        rehearse(page)
        toggle_show()
    assert page.evaluate(CELLS) == cells
    return new


def test_every_show_starts_with_new_widgets_whatever_the_kernel_is_doing(talk_with):
    talk = talk_with(WIDGETS)
    lesson, page = talk.lesson, talk.page
    new = three_shows(page, lambda: lesson.command("bpe-course:slides"))

    kernel = f"{NOTEBOOK}.sessionContext.session.kernel"
    page.evaluate(f"void {kernel}.requestExecute({{code: 'import time; time.sleep(600)'}})")
    talk.start(at="widgets.Playground")
    expect(page.get_by_text("you drew")).to_be_hidden()
    page.wait_for_function(f"{kernel}.status == 'busy'")
    page.evaluate(f"{kernel}.interrupt()")
    wait_until_new(page, new)
    lesson.command("bpe-course:slides")

    page.evaluate(f"{NOTEBOOK}.sessionContext.shutdown()")
    talk.start(at="widgets.Playground")
    page.keyboard.press("PageUp")
    assert talk.number == 1 and not page.locator(".bpe-resetting").count()


def test_the_same_holds_in_the_browser_edition(browser, edition_url):  # noqa: F811
    with browser.new_context() as context:
        tab = Tab(context, edition_url + live.address(lessons()[1]))
        tab.run("widgets.Playground", WIDGETS)
        three_shows(tab.page, lambda: tab.command("bpe-course:slides"))


def test_a_clicker_presses_any_button_once_and_then_goes_on(talk_with):
    talk = talk_with(BUTTONS)
    talk.page.get_by_role("checkbox", name="c", exact=True).wait_for()
    talk.start(at="HBox")
    on = talk.shown.locator(".jupyter-widgets :is(.mod-active, :checked)")

    def ends_on(number, *keys):
        talk.press(*keys)
        assert talk.number == number
        talk.press("Home", "PageDown")

    ends_on(3, "b", "PageDown", "PageDown")
    ends_on(1, "b", "PageUp")
    expect(talk.shown.get_by_text("presses: I", exact=True)).to_be_visible()
    for takes in "bb", "bbb":
        ends_on(3, *takes, "PageDown", "PageDown")
        ends_on(3, *takes, "PageDown")
        expect(on).to_have_count(1)
        ends_on(1, *takes, "PageUp", "PageUp")
        expect(on).to_have_count(0)


def test_a_number_typed_beside_a_slider_is_the_number_in_use(talk_with):
    talk = talk_with("from bpe_course import widgets\nwidgets.LanguageMix(merges=50)")
    panel = talk.lesson.panels
    number = panel.get_by_label("Merges, as a number")
    # This slider moves in steps of 50.
    for typed, taken in [("120", "100"), ("110", "100"), ("many", "100"), ("-5", "0"), ("150.7", "150")]:
        number.fill(typed)
        number.press("Enter")
        expect(number).to_have_text(taken)
        expect(panel).to_contain_text(f"English\n{taken} merges")
