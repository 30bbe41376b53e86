"""The lessons' controls in real JupyterLab, in Chromium. test_browser_slides.py runs every lesson there."""

import re
from collections import defaultdict
from contextlib import closing
from math import ceil

import pytest
from playwright.sync_api import expect

from authoring.lab import LIVE_VIEWS, NOTEBOOK, READY
from bpe_course import gpt, story
from bpe_course.data.files import MOST_BYTES
from bpe_course.exercises.catalogue import catalogue
from bpe_course.exercises.solutions import solution_code
from bpe_course.widgets.guess_curve import STEPS
from bpe_course.workspace.snapshots import LIVE_VIEW
from tests.support.browsing import SETTLED, Talk, lesson_curve, unfold

pytestmark = pytest.mark.sweep
TRIED = defaultdict(list)  # for each lesson's number, what else is tried in it


def drag(page, handle, pixels):
    handle.hover()
    box = handle.bounding_box()
    page.mouse.down()
    page.mouse.move(box["x"] + pixels, box["y"], steps=5)
    page.mouse.up()


def test_the_course_opens_on_lesson_one_with_no_pop_up_and_needs_its_token(browser, server):
    with closing(browser.new_page()) as page:
        assert page.request.get(f"{server['url']}api/contents").status == 403
        page.goto(f"{server['url']}?token={server['token']}")
        expect(page.locator("h1")).to_contain_text("Why tokens?")
        page.wait_for_function(READY)
        assert not page.locator(".jp-Notification-Toast, .jp-Dialog, .Toastify__toast").count()


def in_lesson(number):
    """Running a lesson is most of the cost, so what is tried in one shares a single visit, in this order."""
    return TRIED[number].append


@in_lesson(1)
def half_a_character_and_markup_can_be_typed(lesson, _):
    panel = lesson.panels.first
    box = panel.get_by_label("Your text")
    box.evaluate(
        "e => { e.value = '<b>x</b> \\ud83d'; e.dispatchEvent(new Event('input', {bubbles: true})) }"
    )
    expect(panel).to_contain_text("U+FFFD")
    expect(panel).to_contain_text("<b>x</b>")
    box.fill("a" * 100_001)
    expect(panel).to_contain_text("limit of 100,000")


@in_lesson(2)
def solving_the_exercises_switches_the_playground(lesson, _):
    playground = lesson.panels.first
    lesson.rewrite("def merge(", "def merge(tokens, pair):\n    while True:\n        pass\n\ncheck(merge)")
    expect(lesson.page.locator(".jp-Notebook")).to_contain_text("did not finish")
    for name in ["count_pairs", "merge"]:
        expect(playground).to_contain_text("Running on the built-in")
        lesson.rewrite(f"def {name}(", f"{solution_code(catalogue()[name])}\n\ncheck({name})")
    expect(playground).to_contain_text("Running on your")
    playground.get_by_role("button", name="Step").press("Enter")
    expect(playground).to_contain_text("19 tokens")
    playground.get_by_role("button", name="Play").press("Space")
    expect(playground).to_contain_text("11 tokens")


@in_lesson(2)
def glued_tiles_slide_together_unless_motion_is_reduced(lesson, _):
    glued = lesson.panels.first.locator(".bpe-glued").first
    expect(glued).to_have_css("animation-name", "bpe-close-up")
    lesson.page.emulate_media(reduced_motion="reduce")
    expect(glued).to_have_css("animation-name", "none")


@in_lesson(2)
def a_reload_keeps_the_controls_though_nothing_was_saved(lesson, _):
    lesson.reload()
    lesson.select("widgets.Playground")
    lesson.panels.first.get_by_role("button", name="Back").click()
    expect(lesson.panels.first).to_contain_text("13 tokens")


@in_lesson(2)
def shortcuts_work_from_inside_a_widget_and_the_file_holds_only_snapshots(lesson, _):
    page = lesson.page
    with page.expect_response(lambda answer: answer.request.method == "PUT" and "/contents/" in answer.url):
        page.keyboard.press("Control+s")
    cell = page.evaluate(f"{NOTEBOOK}.content.activeCellIndex")
    page.keyboard.press("Shift+Enter")
    page.wait_for_function(f"{NOTEBOOK}.content.activeCellIndex == {cell + 1}")
    saved = page.evaluate(
        f"jupyterapp.serviceManager.contents.get({NOTEBOOK}.context.path).then(JSON.stringify)"
    )
    assert "This is a snapshot" in saved and LIVE_VIEW not in saved


@in_lesson(2)
def a_restart_leaves_snapshots_and_a_reload_does_not_bring_dead_controls_back(lesson, _):
    lesson.reload()
    lesson.select("widgets.Playground")
    expect(lesson.panels.first).to_contain_text("Running on your")
    for step in [lambda: lesson.page.evaluate(f"{NOTEBOOK}.sessionContext.restartKernel()"), lesson.reload]:
        step()
        lesson.page.evaluate(SETTLED)
        lesson.select("widgets.Playground")
        expect(lesson.page.locator(".jp-mod-active .jp-OutputArea")).to_contain_text("This is a snapshot")
        assert lesson.page.evaluate(LIVE_VIEWS) == 0


@in_lesson(5)
def a_number_is_typed_as_it_is_shown_and_enter_does_not_spoil_a_search(lesson, _):
    words, vocabulary = (lesson.panels.filter(has_text=text) for text in ["Your words", "Containing"])
    for typed, key, shown in [("1,000", "Enter", "1,000 merges"), ("1.200", "Tab", "1,200 merges")]:
        words.get_by_label("Merges, as a number").fill(typed)
        words.get_by_label("Merges, as a number").press(key)
        expect(words).to_contain_text(shown)
    box = vocabulary.get_by_label("Containing")
    box.fill("ing")
    box.press("Enter")
    expect(box).to_have_value("ing")
    expect(vocabulary).to_contain_text(re.compile("with “ing”: [1-9]"))


@in_lesson(6)
def the_guess_and_the_curve_slider_by_mouse_and_by_keyboard(lesson, _):
    curve = lesson_curve()
    guess, panel = lesson.panels.first, lesson.panels.filter(has_text="Measured on")
    sheet = guess.get_by_role("application")
    drag(lesson.page, sheet, 900)  # from the middle to the top right corner
    guess.get_by_role("button", name="Show the measured curve").click()
    expect(guess).to_contain_text(re.compile(rf"you drew {ceil(curve[0])}\.00"))
    handle = panel.get_by_role("slider", name="Merges")
    drag(lesson.page, handle, 900)
    expect(panel).to_contain_text(f"{curve[4000]:.2f} tokens per word")
    handle.press("ArrowLeft")
    expect(panel).to_contain_text("3,999 merges")
    handle.press("Home")
    expect(panel).to_contain_text(f"{curve[0]:.2f} tokens per word")
    expect(panel.get_by_role("img", name=re.compile("Marker at 0 merges"))).to_be_visible()


@in_lesson(6)
def a_show_begins_with_every_answer_folded_and_its_sheet_takes_the_keys(lesson, _):
    talk, folds = Talk(lesson), lesson.page.locator(".jp-Notebook details[open]")
    talk.start(at="Show the answer")
    talk.press("PageDown")
    expect(folds).to_have_count(1)
    talk.press("Escape")
    talk.start(at="widgets.GuessCurve")
    expect(folds).to_have_count(0)
    expect(talk.panel).not_to_contain_text("you drew")  # the measured curve was left showing
    expect(talk.panel.get_by_role("application")).to_be_visible()
    here = talk.number
    talk.press("Enter", *["ArrowLeft"] * STEPS, *["ArrowDown"] * 30, "Tab", "Space")
    expect(talk.panel).to_contain_text("furthest from it at 250 merges: you drew 0.00")
    assert talk.number == here
    talk.press("Escape", "Escape")  # out of the sheet, and out of the show


@in_lesson(12)
def enter_reads_a_file_and_a_price_keeps_its_comma(lesson, tmp_path):
    (tmp_path / "a.txt").write_text(" the" * 2000)
    panel = lesson.panels.first
    for name, typed in [("File or folder", str(tmp_path / "a.txt")), ("Price per million", "2,50")]:
        panel.get_by_label(name).fill(typed)
        panel.get_by_label(name).press("Enter")
    expect(panel.get_by_role("row", name="GPT-4o")).to_contain_text(re.compile(r"2,000.*0\.005000"))
    with lesson.page.expect_file_chooser():
        panel.get_by_label("Upload").press("Space")


@in_lesson(6)
def a_file_of_ones_own_is_trained_on(lesson, tmp_path):
    (tmp_path / "a.txt").write_text("zebra quagga " * 200)
    panel = lesson.panels.filter(has_text="Merges, at most")
    panel.get_by_label("File or folder").fill(str(tmp_path / "a.txt"))
    panel.get_by_label("File or folder").press("Enter")
    panel.get_by_role("button", name="Train").click()
    expect(panel).to_contain_text("2,600 characters in all")


@in_lesson(8)
def the_pattern_lab_follows_the_typing_and_survives_a_broken_pattern(lesson, _):
    panel = lesson.panels.first
    expect(panel).to_contain_text("12 chunks. Nothing is lost.")
    pattern = panel.get_by_label("Your pattern")
    pattern.fill("[a")
    expect(panel).to_contain_text("Each [ needs a ]")
    pattern.fill(r"\p{N}+")
    expect(panel).to_contain_text("The pattern loses 31 characters")


@in_lesson(11)
def a_typed_marker_can_be_let_through(lesson, tmp_path):
    panel = lesson.panels.first
    expect(panel).to_contain_text("Every special token comes from the template")
    panel.get_by_label("A typed marker is").select_option("the marker")
    expect(panel).to_contain_text("made 2 of these special tokens")
    panel.get_by_label("Your message").fill("Hello")
    expect(panel).to_contain_text("31 tokens, 5 of them special")


@in_lesson(14)
def a_network_trains_while_its_curve_draws_and_can_be_stopped(lesson, _):
    panel = lesson.panels.first
    panel.get_by_label("Merges").select_option("0")
    panel.get_by_role("button", name="Train").click()
    expect(panel).to_contain_text(re.compile(r"(?<!\d)0 merges"), timeout=60_000)
    panel.get_by_role("button", name="Stop").click()
    expect(panel).to_contain_text("Stopped.")


@in_lesson(16)
def both_networks_practise_other_sums(lesson, _):
    panel = lesson.panels.nth(1)
    panel.get_by_label("Sums to practise").select_option("1,000")
    panel.get_by_role("button", name="Train").click()
    expect(panel).to_contain_text("steps on 1,000 sums", timeout=60_000)
    panel.get_by_role("button", name="Stop").click()
    expect(panel).to_contain_text("Stopped.")


@in_lesson(18)
def viterbis_table_fills_in_a_row_at_a_time(lesson, _):
    table = lesson.panels.first
    for shown in ["6 + 5 = 11", "3 + 4 = 7", "The cheapest cut costs 7"]:
        expect(table).not_to_contain_text(shown)
        table.get_by_role("button", name="Step").press("Enter")
        expect(table).to_contain_text(shown)


@pytest.mark.parametrize("number", sorted(TRIED))
def test_a_lessons_controls_work(run_lesson, number, tmp_path, model_weights):
    lesson = run_lesson(number, size=(1024, 768))
    for panel in lesson.panels.all():
        panel.scroll_into_view_if_needed()
        unfold(panel)
    for attempt in TRIED[number]:
        attempt(lesson, tmp_path)


def test_an_upload_of_20_mb_is_counted_and_one_byte_more_is_refused(run_lesson, tmp_path):
    text = ((story() + "\n") * 22_000)[:MOST_BYTES]
    (tmp_path / "large.txt").write_bytes(text.encode())
    (tmp_path / "larger.txt").write_bytes(text.encode() + b".")
    lesson = run_lesson(12)  # its opened tokenizers would take minutes over so much text
    alone = 'widgets.Costs(widgets.YourText(samples), tokenizers={"GPT-4o": "o200k_base"})'
    lesson.rewrite("widgets.Costs", alone)
    panel = lesson.panels.first
    panel.get_by_label("Upload").set_input_files(tmp_path / "larger.txt")
    expect(panel).to_contain_text("limit of 20 MB")
    panel.get_by_label("Upload").set_input_files(tmp_path / "large.txt")
    panel.get_by_role("button", name="Stop").click()  # the page answers while the count runs
    expect(panel).to_contain_text("Stopped.")
    panel.get_by_role("button", name="Count again").click()
    expect(panel.get_by_role("row", name="GPT-4o")).to_contain_text(f"{len(gpt().encode(text)):,}")
