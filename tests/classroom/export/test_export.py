"""`bpe-course export`."""

import inspect
import json
import re
import shutil
import subprocess
from contextlib import closing
from dataclasses import replace
from html import unescape

import pytest
from playwright.sync_api import expect

import bpe_core as bpe
from bpe_course import lesson_corpus, widgets
from bpe_course.classroom.export import reading, staging
from bpe_course.classroom.export.activity import worksheet
from bpe_course.classroom.export.frames import recorded
from bpe_course.classroom.export.page import FRONT_PAGE
from bpe_course.classroom.export.page import page as framed
from bpe_course.classroom.export.typesetting import from_code, from_markdown
from bpe_course.cli import main
from bpe_course.exercises.catalogue import catalogue
from bpe_course.lessons import ANSWER, exercise_set_by, lessons, notebooks
from bpe_course.topics.premium import trial
from bpe_course.views.markup import Html, as_text, folded
from tests.support.axe import violations

ONLY_WITH_A_KERNEL = r"\b(click|press|upload|paste|hover|untick|button|the sheet|(the|text) box)\b|\btype (a|an|any|in|into|some|your)\b|(choose|pick|under) [\"“]"
SPILLS = "e => e.scrollWidth > e.clientWidth || e.scrollHeight > e.clientHeight + 4"

OPEN_FOLDS = "document.querySelectorAll('details').forEach(e => e.open = true)"
# The width of an A4 sheet between its margins, in CSS pixels.
PRINTED_WIDTH = 672
PAST_THE_EDGE = """[...document.querySelectorAll("main *")].filter((e) =>
    e.getBoundingClientRect().right > (e.closest(".cell") ?? document.body).getBoundingClientRect().right + 1
).map((e) => e.outerHTML.slice(0, 200))"""


@pytest.fixture(scope="module")
def site(tmp_path_factory, lesson_text, gpt_vocabularies, hub_tokenizers):
    folder = tmp_path_factory.mktemp("export")
    assert main(["export", str(folder)]) == 0
    return folder


@pytest.fixture(scope="module")
def pages(site):
    return {path.name: path.read_text(encoding="utf-8") for path in site.glob("*.html")}


@pytest.fixture(scope="module")
def lesson_pages(pages):
    return {name: pages[name] for name in (reading.page_name(lesson.path.name) for lesson in notebooks())}


def moving_in(page):
    return re.findall(r'data-widget="(\w+)"', page)


def prose_cell(source):
    return {"cell_type": "markdown", "source": source, "metadata": {}}


def code_cell(source, *tags, data=None):
    outputs = [{"data": data} if data else {"text": ["42"]}]
    return {"cell_type": "code", "source": [source], "metadata": {"tags": tags}, "outputs": outputs}


@pytest.mark.sweep
def test_every_page_is_linked_and_needs_nothing_else(site, pages):
    others = {FRONT_PAGE, "install.html", "activity.html", "answers.html"}
    assert pages.keys() == others | {reading.page_name(lesson.path.name) for lesson in notebooks()}
    for name, page in pages.items():
        links = [link.partition("#") for link in re.findall(r'<a [^>]*?href="(?!https?:)(.*?)"', page)]
        for file, _, anchor in links:
            assert (site / file).exists(), (name, file)
            assert not anchor or pages[file or name].count(f' id="{anchor}"') == 1, (name, anchor)
        assert name == FRONT_PAGE or {file for file, _, _ in links} >= pages.keys()
        assert not re.search(r'src=\\?"(?!data:)|url\(|@import', page)


@pytest.mark.sweep
def test_every_widget_with_moving_controls_moves(pages):
    able = {name for name in widgets.__all__ if "self.moving" in inspect.getsource(getattr(widgets, name))}
    assert {name for page in pages.values() for name in moving_in(page)} == able
    assert able >= {"Playground", "WordSlider", "CurveExplorer", "LanguageMix"}


@pytest.mark.sweep
def test_nothing_speaks_to_someone_with_a_kernel(lesson_pages):
    wording = "Running on |Shift\\+Enter|[Rr]un (this|the) cell|run the lesson|not written yet"
    assert {name: said[0] for name, page in lesson_pages.items() if (said := re.search(wording, page))} == {}


def controls_that_are_not_there(page):
    """Each sentence that calls for a control which its section of the page lacks."""
    for section in page.partition("<main>")[2].split("<h2"):
        controls = re.findall(r'"menu":(\w+)', section)
        absent = [ONLY_WITH_A_KERNEL]
        absent += [r"\b(drag|slider|arrow keys)\b"] * ("false" not in controls)
        absent += [r"\bmenu\b"] * ("true" not in controls)
        words = as_text(re.sub(r"(?s)<(pre|script|code)\b.*?</\1>", "", section))
        yield from (
            said for said in re.split(r"(?<=[.?!])\s|\n", words) if re.search("(?i)" + "|".join(absent), said)
        )


@pytest.mark.sweep
def test_no_page_calls_for_a_control_that_it_lacks(lesson_pages):
    """Put such words in <span class="needs-kernel">, or give their cell that tag."""
    found = {name: list(controls_that_are_not_there(page)) for name, page in lesson_pages.items()}
    assert {name: sentences for name, sentences in found.items() if sentences} == {}


def test_words_for_a_running_lesson_are_left_out():
    def page(text):
        return "<main>" + reading.as_html([prose_cell(text)])

    assert len(list(controls_that_are_not_there(page("Glue. Click a *token*. Drag the slider.")))) == 2
    assert as_text(page('Glue. <span class="needs-kernel">Click a\n*token*.</span> Count.')) == "Glue. Count."


@pytest.mark.sweep
def test_solutions_are_folded_and_a_secret_one_is_left_out(pages, monkeypatch):
    for lesson in notebooks():
        shown = [name for name in lesson.exercises if not catalogue()[name].secret]
        assert pages[reading.page_name(lesson.path.name)].count(">Solution</summary>") == len(shown)
    cells, merge = [code_cell("check(merge)")], catalogue()["merge"]
    assert "return" in as_text(reading.as_html(cells))
    monkeypatch.setattr(reading, "exercise_in", lambda _: replace(merge, secret=True))
    secret = as_text(reading.as_html(cells))
    assert "Hint 1" in secret and "Solution" not in secret and "def merge" not in secret


def test_a_result_is_in_view_even_if_it_answers_a_predict_or_was_stored_folded():
    shown = reading.as_html([code_cell("6 * 7", ANSWER)])
    assert "42" in shown and "<details" not in shown
    assert "<details open" in reading.as_html([code_cell("f()", data={"text/html": folded("More", 42)})])


def test_a_bug_hunt_shows_how_its_code_fails_and_has_its_hints_once():
    (cell,) = (cell for cell in lessons()[5].cells() if exercise_set_by(cell) == "fair_score")
    shown = reading.as_html([cell])
    assert "is not right yet" in shown and "expected" in shown and "<details open" not in shown
    assert shown.count(">Hint 1</summary>") == 1


def test_a_chart_is_shown_as_svg_if_it_is_stored_as_svg():
    png = {"image/png": "AAAA\n", "text/plain": "<Figure size 600x300 with 1 Axes>"}
    assert f'png;base64,AAAA" alt="{reading.UNDESCRIBED}"' in reading.as_html([code_cell("f()", data=png)])
    both = reading.as_html(
        [code_cell("f()", data=png | {"image/svg+xml": "<svg/>", "text/plain": "It falls"})]
    )
    assert "image/svg+xml" in both and "image/png" not in both and 'alt="It falls"' in both


def test_coloured_code_keeps_every_character():
    code = 'def f():\n    """One\n\n    <b>two</b>"""\n\n\n    return "\u2028" & 1  # three\n'
    assert unescape(re.sub("<[^>]*>", "", from_code(code))) == code


def test_each_heading_has_an_anchor_of_its_own_in_the_contents():
    body = Html('<h2>Try <code>a&lt;b</code></h2><h3>Try a b</h3><h2 id="mine">Last</h2>')
    page = framed("a.html", {"a.html": "A"}, body)
    anchors = ["try-a-b", "try-a-b--2", "mine"]
    assert re.findall(r'<h\d id="(.*?)"', page) == re.findall(r'href="#(.*?)"', page)[:3] == anchors
    assert ">Try a&lt;b</a>" in page


def test_a_page_leads_home_and_to_its_neighbours():
    def links(name, *files):
        return re.findall(
            r'href="([^"]*)" (?:rel|class)="(\w+)"', framed(name, dict.fromkeys(files, "T"), Html())
        )

    assert links("b", "a", "b", "c") == [(FRONT_PAGE, "home"), ("a", "prev"), ("c", "next")]
    assert links("a", "a", "b") == [(FRONT_PAGE, "home"), ("b", "next")]
    assert links("b", "../index.html", "b") == [("../index.html", "home"), ("../index.html", "prev")]


def test_a_printout_keeps_solutions_and_verdicts_for_its_last_pages():
    def fold(summary, text):
        return f"<details><summary>{summary}</summary>\n\n{text}\n\n</details>\n"

    cells = [
        "**Predict.** How many?\n\n" + fold("Show the answer", "Seven."),
        "## Review\n\n**A.** Why?\n\n" + fold("Show a solution", "Because."),
        "## Quiz\n\n**1.** Which?\n\n" + fold("This", "No.") + fold("That", "Yes."),
    ]
    lesson, _, back = reading.as_html(list(map(prose_cell, cells))).partition("Hints, solutions and answers")
    assert re.findall(r'<details class="(\w+)"', lesson) == ["answer", "solution", "choice", "choice"]
    assert (
        " ".join(re.findall(r"\w+", re.sub("<[^>]*>", " ", back)))
        == "Review A Because Quiz 1 This No That Yes"
    )


def test_markup_in_a_frame_cannot_end_its_script():
    figure = recorded(widgets.WordSlider(bpe.train("</script><!--" * 3, 20, split="none"), "</script><!--"))
    assert figure.count("</script") == 1 and "<!--" not in figure
    pieces = json.loads(re.search("<script.*?>(.*)</script>", figure)[1])["pieces"]
    assert "&lt;/script&gt;" in "".join(pieces)


@pytest.mark.sweep
def test_without_downloads_the_other_widgets_are_still_pictures(site, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("BPE_COURSE_DATA", str(tmp_path / "data"))
    monkeypatch.delenv("TIKTOKEN_CACHE_DIR", raising=False)
    assert main(["export", str(tmp_path)]) == 0
    assert "lessons 5 to 7, 13, 18 and 19 do not move" in capsys.readouterr().err
    pages = {path.name[:2]: path.read_text(encoding="utf-8") for path in tmp_path.glob("*.html")}
    assert [moving_in(pages[n]) for n in ["02", "06", "09"]] == [["Playground"], [], ["LanguageMix"]]
    assert 'alt="Tokens per word against merges' in pages["06"] and not (tmp_path / "data").exists()


def test_no_page_needs_the_model(monkeypatch):
    monkeypatch.setattr(staging, "is_ready", lambda name: name != "model")
    assert not any(map(staging.lacking, lessons()))


@pytest.mark.sweep
def test_on_a_phone_with_no_network_the_sliders_move_and_nothing_scrolls_sideways(browser, site):
    corpus = lesson_corpus()
    curve = bpe.curve(bpe.train(corpus.train, 4000, base="chars", split="words"), corpus.held_out)
    with closing(browser.new_page(offline=True, viewport={"width": 360, "height": 740})) as page:
        faults = []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda sent: sent.url.startswith(("file:", "data:")) or faults.append(sent.url))
        frame, slider = page.locator(".frame"), page.get_by_role("slider")

        def visit(pattern):
            page.goto(next(site.glob(pattern)).as_uri())
            page.evaluate(OPEN_FOLDS)

        page.goto(next(site.glob("02_*")).as_uri())
        verdict = page.locator("details").get_by_text("Yes. Each merge adds exactly one.")
        expect(verdict).to_be_hidden()
        page.locator("summary").get_by_text("130 tokens", exact=True).click()
        expect(verdict).to_be_visible()
        page.get_by_role("button", name="Step").click()
        expect(frame).to_contain_text("19 tokens")
        slider.press("End")
        expect(frame).to_contain_text("11 tokens")
        page.get_by_label("Example").select_option(label="a short story")
        slider.press("End")
        assert int(slider.get_attribute("aria-valuetext")) > 100

        visit("05_*")
        slider.press("Home")
        expect(frame).to_contain_text("No merges yet")

        visit("06_*")
        slider.press("End")
        expect(frame).to_contain_text(f"{curve[4000]:.2f} tokens per word")
        assert frame.locator("svg").bounding_box() == pytest.approx(
            frame.locator("img").bounding_box(), abs=1
        )

        visit("09_*")
        page.get_by_label("Pattern", exact=True).select_option(label="o200k")
        slider.press("ArrowRight")
        expect(frame).to_contain_text(f"{trial(share=6, split='o200k').premium:.2f} times English")

        for file in site.glob("*.html"):
            visit(file.name)
            assert page.evaluate("document.documentElement.scrollWidth") <= 360, file.name
        assert not faults


@pytest.mark.sweep
@pytest.mark.parametrize(("theme", "width"), [("light", 390), ("dark", 1280)])
def test_axe_finds_no_fault_in_any_page(browser, site, theme, width):
    screen = {"width": width, "height": 800}
    found = {}
    with closing(browser.new_page(viewport=screen, color_scheme=theme, reduced_motion="reduce")) as page:
        for file in site.glob("*.html"):
            page.goto(file.as_uri())
            page.evaluate(OPEN_FOLDS)
            found[file.name] = violations(page)
    assert found and {name: faults for name, faults in found.items() if faults} == {}


@pytest.mark.sweep
def test_a_printed_lesson_is_light_and_whole(browser, site, lesson_pages):
    with closing(browser.new_page(viewport={"width": PRINTED_WIDTH, "height": 900})) as page:
        page.emulate_media(media="print", color_scheme="dark")
        for name in lesson_pages:
            page.goto((site / name).as_uri())
            assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(255, 255, 255)"
            assert page.locator("nav:visible, button:visible").count() == 0, name
            whole = page.locator(".output, .output img, .frame, .answer > p, .choice > summary, .entry")
            assert whole.filter(visible=False).count() == 0, name
            assert page.evaluate("[...document.images].every((image) => image.naturalWidth)"), name
            assert page.evaluate(PAST_THE_EDGE) == [], name


@pytest.mark.sweep
def test_the_pdf_of_lesson_6_has_its_charts_and_answers(browser, site, tmp_path):
    if not shutil.which("pdftotext"):
        pytest.skip("no pdftotext on PATH")
    with closing(browser.new_page(color_scheme="dark")) as page:
        page.goto(next(site.glob("06_*")).as_uri())
        page.pdf(path=tmp_path / "6.pdf")
        assert page.locator("details[open]").count() == 0
    printed = subprocess.check_output(["pdftotext", tmp_path / "6.pdf", "-"], encoding="utf-8")
    lesson, _, back = " ".join(printed.split()).partition("Hints, solutions and answers")
    # The first two are in the keys of charts: one that a script draws, and one that is stored.
    for words in ["ours, on held-out text", "ours, same rules: ends at", "The first 100, by far"]:
        assert words in lesson
    for words in ["Hint 1", "The course's solution", "A merge only ever glues"]:
        assert words in back and words not in lesson


@pytest.mark.sweep
def test_the_worksheet_keeps_the_order_and_every_character_is_inside_its_tile(browser):
    sentence = "a\u200db a\u200db\ufe0f\U000e0041\t."
    with closing(browser.new_page(offline=True)) as page:
        page.set_content(framed("sheet", {"sheet": "Tiles"}, worksheet(sentence)))
        assert page.locator(".sentence").text_content() == sentence
        expect(page.get_by_text("Tile by tile")).to_contain_text("a U+200D b ␣ a")
        tiles = page.locator(".cut-outs span").all()
        assert len(tiles) == len(sentence) and all(tile.inner_text().strip() for tile in tiles)
        assert not any(tile.evaluate(SPILLS) for tile in tiles)
        assert page.locator(".blanks thead th").count() == 5  # which a browser repeats on each sheet


@pytest.mark.sweep
def test_the_answer_sheet_is_the_worked_example(pages):
    assert "22 tiles at the start 5 rounds 11 tiles left" in as_text(pages["answers.html"])
    assert "Round" not in pages["activity.html"]


@pytest.fixture
def no_moving_widgets(monkeypatch):
    """Recording a widget's frames takes most of an export's time."""
    monkeypatch.setattr(staging, "MOVING", {})


def test_the_teachers_sentence_is_used_and_stays_text(tmp_path, no_moving_widgets):
    assert main(["export", str(tmp_path), "--sentence", "<b><b> ಕಕ"]) == 0
    answers = (tmp_path / "answers.html").read_text(encoding="utf-8")
    assert "9 tiles at the start 2 rounds 5 tiles left" in as_text(answers)
    assert "&lt;b&gt;" in answers


@pytest.mark.parametrize(("sentence", "cause"), [("", "1 to 120"), ("ab" * 61, "1 to 120"), ("abc", "twice")])
def test_a_useless_sentence_is_refused_before_anything_is_written(tmp_path, capsys, sentence, cause):
    assert main(["export", str(tmp_path), "--sentence", sentence]) == 1
    assert cause in capsys.readouterr().err and not list(tmp_path.iterdir())


@pytest.mark.sweep
def test_only_an_earlier_export_is_replaced(tmp_path, capsys, no_moving_widgets):
    assert main(["export", str(tmp_path)]) == main(["export", str(tmp_path)]) == 0
    (tmp_path / "index.html").write_text("my home page")
    assert main(["export", str(tmp_path)]) == 1
    assert "index.html" in capsys.readouterr().err and (tmp_path / "index.html").read_text() == "my home page"


def test_the_page_of_a_renumbered_lesson_goes_unless_it_is_somebody_elses(tmp_path, no_moving_widgets):
    ours, theirs = tmp_path / "08_why_kannada_costs_more.html", tmp_path / "10_make_it_fast.html"
    ours.write_text(framed("old", {"old": "Kannada"}, ""), encoding="utf-8")
    theirs.write_text("my own notes")
    assert main(["export", str(tmp_path)]) == 0
    assert not ours.exists() and theirs.exists() and (tmp_path / "09_why_kannada_costs_more.html").exists()


def test_a_formula_is_typeset_and_a_price_is_not():
    page = from_markdown(r"It costs \$2 or \$3, and $2^3$ is 8.")
    assert "It costs $2 or $3, and <math" in page and "<msup><mn>2</mn><mn>3</mn></msup>" in page


def test_a_formula_is_marked_so_that_its_signs_get_the_right_room():
    formula = from_markdown(r"$\text{loss} = -(-2) - 1$")
    assert "mtext" not in formula and ">loss</mi>" in formula and formula.count('form="prefix"') == 2
