"""Lessons 2 and 6, their slides, and lesson 2 of the browser edition, in Firefox and in WebKit."""

from contextlib import closing
from math import ceil

import pytest

from authoring.lab import course_server
from bpe_course.classroom.export import live
from bpe_course.exercises.catalogue import catalogue
from bpe_course.exercises.solutions import solution_code
from bpe_course.lessons import notebooks
from tests.notebooks.test_slides import slides
from tests.support.browsing import CUT_OFF, lesson_curve
from tests.support.edition import edition, edition_url  # noqa: F401  (fixtures)
from tests.support.other_browsers import Keys, Tab, firefox, webkit

pytestmark = [pytest.mark.sweep, pytest.mark.usefixtures("lesson_text", "gpt_vocabularies")]

PANEL = ".bpe-panel"
SLIDE_NUMBER = "parseInt(document.querySelector('.bpe-footer output').value)"


@pytest.fixture(scope="module", params=[firefox, webkit])
def driver(request):
    with request.param() as opened:
        yield opened


@pytest.fixture(scope="module")
def open_lesson(driver, tmp_path_factory):
    """Each browser has a course folder of its own, with nothing solved."""
    with course_server(tmp_path_factory.mktemp("course")) as server:
        link = f"{server['url']}lab/tree/{{}}?reset&token={server['token']}"
        yield lambda number: closing(Tab(driver, link.format(notebooks()[number].path.name)))


def solve_and_play(tab):
    tab.run_all()
    tab.rewrite("def merge(", "def merge(tokens, pair):\n    while True:\n        pass\n\ncheck(merge)")
    tab.find(".jp-OutputArea", "did not finish")
    for name in ["count_pairs", "merge"]:
        tab.rewrite(f"def {name}(", f"{solution_code(catalogue()[name])}\n\ncheck({name})")
    tab.select("widgets.Playground")
    tab.find(PANEL, "Running on your")
    tab.reach(f"{PANEL} button", "Step").click()
    tab.find(PANEL, "19 tokens")
    tab.press(Keys.SPACE)
    tab.find(PANEL, "17 tokens")


def present(tab, number):
    """Page Down through a deck, of which nothing may be cut off."""
    tab.select(notebooks()[number].title)
    tab.command("bpe-course:slides")
    assert not tab.count(".jp-Notebook details[open]")
    seen, faults, last = set(), set(), len(slides(notebooks()[number]))
    for _ in range(5 * last):
        seen.add(here := tab.value(SLIDE_NUMBER))
        faults |= {f"slide {here} {fault}" for fault in tab.value(f"({CUT_OFF})()")}
        if here == last:
            break
        tab.press(Keys.PAGE_DOWN)
    assert (len(seen), sorted(faults)) == (last, [])
    tab.press(Keys.ESCAPE)
    assert not tab.count(".bpe-slides")


def test_lesson_2_its_slides_and_a_reload(open_lesson):
    with open_lesson(2) as tab:
        solve_and_play(tab)
        present(tab, 2)

        tab.select("widgets.Playground")
        tab.command("bpe-course:slides")
        tab.find(PANEL, "22 tokens")  # the show has reset the playground
        tab.until("!document.querySelector('.bpe-resetting')")
        slider = "document.querySelector('[data-slide=shown] [role=slider]')"
        tab.until(f"parseFloat({slider}?.getAttribute('aria-valuenow')) === 0")
        tab.press("b", Keys.PAGE_DOWN)  # a clicker works the slider
        tab.find(PANEL, "19 tokens")
        tab.press(Keys.ESCAPE, Keys.ESCAPE)

        tab.reload()
        tab.select("widgets.Playground")
        tab.reach(f"{PANEL} button", "Step").click()
        tab.find(PANEL, "17 tokens")


def test_lesson_6_and_its_slides(open_lesson):
    curve = lesson_curve()
    with open_lesson(6) as tab:
        tab.run_all()
        tab.select("widgets.GuessCurve")
        tab.drag(tab.reach("[role=application]"), right=300, down=-110)
        tab.reach(f"{PANEL} button", "Show the measured curve").click()
        tab.find(PANEL, "you drew")
        tab.reach("[role=application]").click()
        tab.press(*[Keys.LEFT] * 16, *[Keys.UP] * 30, *[Keys.RIGHT] * 16, *[Keys.UP] * 30)
        tab.find(PANEL, f"at 4,000 merges: you drew {ceil(curve[0])}.00")

        tab.select("widgets.CurveExplorer")
        tab.reach("[role=slider][aria-label=Merges]").click()
        tab.press(Keys.END)
        tab.find(PANEL, f"{curve[4000]:.2f} tokens per word")
        tab.find("[aria-label^='Marker at 4000 merges']")
        tab.until("document.querySelector('.bpe-stack img')?.naturalWidth")  # the curve is drawn
        tab.drag(tab.reach("[role=slider][aria-label=Merges]"), right=-100)
        tab.until(
            "+document.querySelector('[role=slider][aria-label=Merges]').getAttribute('aria-valuenow') < 3900"
        )
        present(tab, 6)


def test_lesson_2_of_the_browser_edition_keeps_its_answers_over_a_reload(driver, edition_url):  # noqa: F811
    with closing(Tab(driver, edition_url + live.address(notebooks()[2]))) as tab:
        solve_and_play(tab)
        tab.reload()
        tab.select("widgets.Playground")
        tab.find(".jp-mod-active .jp-OutputArea", "This is a snapshot")
        tab.rewrite("widgets.Playground", "from bpe_course import widgets\nwidgets.Playground()")
        tab.find(PANEL, "Running on your")
