"""The site's front page."""

import json
import random
import re
from contextlib import closing

import pytest
from playwright.sync_api import expect

import bpe_core as bpe
from bpe_course import lesson_corpus, message, show
from bpe_course.classroom.export import live
from bpe_course.classroom.export.front import MOST_LETTERS, front_page, stored_walls
from bpe_course.classroom.export.reading import page_name
from bpe_course.data.texts import languages
from bpe_course.lessons import lessons, notebooks
from bpe_course.views.markup import as_text
from bpe_course.views.tiles import MOST_TILES, label
from tests.support.axe import violations

SPACES = [chr(code) for code in range(0x3001) if chr(code).isspace()]
ODD = [
    "\0",
    "\ufeff",
    "\u200b",
    "\u180e",
    "\ud83d",
    "\ude00",
    "e\u0301",
    "👩‍👩‍👧",
    "🇮🇳",
    "𝒳",
    "\u202e",
    "\r\n",
    "   ",
]
ODD += ["</script>", "<!--", "<b>", "&amp;", "__proto__", "constructor", "aaaaa", "ababab", "llll", "....."]
MERGE_COUNTS = [0, 1, 2, 3, 10, 50, 100, 300, 1000, 2500, 3999, 4000]
# Texts travel as numbers, because a lone surrogate would not survive the journey.
REPLAYED = """([merges, texts, counts]) => texts.map(codes => {
    const replay = new Replay(merges ?? given.merges, String.fromCodePoint(...codes));
    const cuts = counts.map(n => [...replay.tokens(n)].map(token => token.text));
    return JSON.stringify([cuts, counts.map(n => replay.count(n)), replay.words]);
})"""
PASTE = "text => { const box = document.querySelector('textarea'); box.value = text; box.dispatchEvent(new Event('input')); }"


def links(html):
    return set(re.findall(r'<a href="(.*?)"', html))


def test_with_no_downloads_it_is_whole_and_says_what_it_was_trained_on():
    html = front_page(live=False)
    assert 'max="4000"' in html and "this course's own lessons" in html and "Django Software" not in html
    assert re.findall(r"<b>(\d+)</b> tokens", html) == ["34", "135", "287"]


def test_it_links_to_every_lesson_and_to_the_browser_edition_only_if_there_is_one():
    pages = {page_name(lesson.path.name) for lesson in notebooks()}
    pages |= {"install.html", "activity.html", "answers.html"}
    assert links(front_page(live=False)) == pages
    assert links(front_page(live=True)) == pages | {live.address(lessons()[0]), "live/credits.html"}


@pytest.fixture(scope="module")
def tok(lesson_text):
    return bpe.train(lesson_corpus().train, 4000, base="chars", split="words")


@pytest.fixture(scope="module")
def file(tmp_path_factory, lesson_text):
    path = tmp_path_factory.mktemp("front") / "index.html"
    path.write_text(front_page(live=True), encoding="utf-8")
    path.with_name("install.html").write_text("<title>Another page</title>")
    return path


@pytest.fixture
def page(browser, file):
    """The open page. It must raise no error, and ask for nothing but files."""
    with closing(browser.new_page(offline=True, reduced_motion="reduce")) as page:
        faults = []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda said: said.type == "error" and faults.append(said.text))
        page.on("request", lambda sent: sent.url.startswith(("file:", "data:")) or faults.append(sent.url))
        page.goto(file.as_uri())
        yield page
        assert not faults


def seeded_texts(seed, count):
    """Mix pieces of 17 languages and of the lesson text with odd characters and every kind of space."""
    chance = random.Random(seed)
    sources = [*map(message, languages()), *[lesson_corpus().held_out] * 8]

    def piece():
        source = chance.choice(sources)
        start = chance.randrange(len(source))
        return chance.choice(
            [source[start : start + chance.randrange(60)], *map(chance.choice, [ODD, SPACES])]
        )

    return ["".join(piece() for _ in range(chance.randrange(16))) for _ in range(count)]


def assert_replays_as(tok, page, texts, merges=None):
    found = page.evaluate(REPLAYED, [merges, [list(map(ord, text)) for text in texts], MERGE_COUNTS])
    stages = [tok.after(n) for n in MERGE_COUNTS]
    for text, answer in zip(texts, found, strict=True):
        cuts = [stage.tokens(text) for stage in stages]
        assert json.loads(answer) == [cuts, list(map(len, cuts)), len(text.split())], ascii(text)


def assert_shows(tok, page, text, merges):
    tokens = tok.after(merges).tokens(text)
    expect(page.locator("#count")).to_have_text(f"{len(tokens):,}")
    expect(page.locator("#done")).to_have_text(f"{merges:,} merges")
    tiles = page.locator("#tiles > li").all_inner_texts()
    assert tiles == [as_text(label(token)) for token in tokens[:MOST_TILES]]


@pytest.mark.sweep
def test_it_is_small_and_credits_the_lesson_text(file, tok):
    html, curve = file.read_text(encoding="utf-8"), bpe.curve(tok, lesson_corpus().held_out)
    assert file.stat().st_size < 500_000 and not re.search(r"src=|url\(|@import", html)
    assert "Django Software Foundation" in html and f"ends at {curve[4000]:.2f}" in html


@pytest.mark.sweep
def test_the_stored_walls_are_gpt_4s(gpt_vocabularies):
    drawn = as_text(show.walls("cl100k_base", ["English", "Hindi", "Kannada"])).splitlines()
    read = [
        (f"{language.name}: {len(tiles)} tokens", " ".join(tiles))
        for language, tiles in stored_walls(lessons()[0])
    ]
    assert [line for wall in read for line in wall] == drawn[:-1]


@pytest.mark.sweep
def test_the_pages_merges_give_bpe_cores_tokens(page, tok):
    long_word = "".join(lesson_corpus().held_out[:5000].split())
    assert_replays_as(tok, page, ["", long_word, *ODD, *seeded_texts(1, 300)])


@pytest.mark.sweep
def test_merges_in_every_script_give_bpe_cores_tokens(page):
    """The lesson text is English, so its merges would hide a wrong cut in another script or between spaces."""
    texts = seeded_texts(2, 300)
    tok = bpe.train(texts, 4000, base="chars", split="words", min_count=1)
    merges = {"made": [left + right for left, right in tok.pairs], "lefts": [left for left, _ in tok.pairs]}
    assert_replays_as(tok, page, texts[:150] + seeded_texts(3, 150), merges)


@pytest.mark.sweep
def test_the_tiles_the_count_and_the_dot_follow_the_text_and_the_slider(page, tok):
    text, slider = "the model returns a response", page.get_by_role("slider")
    page.get_by_role("textbox").fill(text)
    chart, curve = page.locator("#chart").bounding_box(), bpe.curve(tok, text)
    top = int(page.locator("#top").inner_text())
    for merges in [0, 30, 4000, 200, 2]:
        slider.fill(str(merges))
        assert_shows(tok, page, text, merges)
        assert f"{curve[merges]:.2f} per word" in slider.get_attribute("aria-valuetext")
        dot = page.locator("#dot").bounding_box()
        across, up = merges / 4000 * chart["width"], curve[merges] / top * chart["height"]
        assert dot["x"] + dot["width"] / 2 == pytest.approx(chart["x"] + across, abs=2)
        assert dot["y"] + dot["height"] / 2 == pytest.approx(chart["y"] + chart["height"] - up, abs=2)
        on_the_line = "([n, score]) => own.isPointInStroke(new DOMPoint(n, -score))"
        assert page.evaluate(on_the_line, [merges, curve[merges]])
    page.locator("#dot").drag_to(page.locator("#chart"))
    assert int(slider.input_value()) == pytest.approx(2000, abs=20)
    for example in page.locator("#examples button").all():
        example.click()
        assert_shows(tok, page, example.get_attribute("value"), int(slider.input_value()))


@pytest.mark.sweep
def test_any_text_stays_text_and_never_moves_the_slider(page, tok):
    page.set_viewport_size({"width": 360, "height": 700})
    place = page.get_by_role("slider").bounding_box()
    texts = ["</script><b>x</b> <img src=x> __proto__ constructor", "a\n\n\tb\xa0c\ufeff\u202e e\u0301 🎂"]
    texts += [
        message("Arabic"),
        message("Kannada"),
        lesson_corpus().held_out[:100_000],
        "in" * 50_000,
        " \n",
        "",
    ]
    for text in texts:
        page.evaluate(PASTE, text)
        assert_shows(tok, page, text, 100)
        assert page.get_by_role("slider").bounding_box() == place
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        assert not re.search("NaN|Infinity|undefined", page.locator("#playground").inner_html())
        assert page.locator("#dot").is_visible() == bool(text.split())
    page.evaluate(PASTE, "𝒳 " * (MOST_LETTERS // 2) + "more")
    expect(page.locator("#count")).to_have_text(f"{MOST_LETTERS:,}")
    expect(page.locator("#note")).to_contain_text(f"first {MOST_LETTERS:,} characters")


@pytest.mark.sweep
def test_after_the_back_button_everything_shows_the_restored_text(page, tok):
    page.get_by_role("textbox").fill("coming back again")
    page.get_by_role("slider").fill("2500")
    page.get_by_role("link", name="Install the course").click()
    expect(page).to_have_title("Another page")
    page.go_back()
    expect(page.get_by_role("textbox")).to_have_value("coming back again")
    assert_shows(tok, page, "coming back again", 2500)


@pytest.mark.sweep
def test_tiles_slide_together_unless_the_visitor_wants_no_motion(page):
    glue = "() => { setMerges(0); setMerges(4000); return document.getAnimations().length; }"
    assert page.evaluate(glue) == 0
    page.emulate_media(reduced_motion="no-preference")
    assert page.evaluate(glue) > 20


@pytest.mark.sweep
def test_play_runs_to_the_end_starts_again_and_gives_way_to_the_visitor(page):
    slider, button = page.get_by_role("slider"), page.locator("#play")
    slider.fill("3900")
    button.press("Enter")
    expect(slider).to_have_value("4000")
    expect(button).to_have_text("Play")
    assert page.evaluate("() => { playButton.click(); return slider.value; }") == "0"
    slider.fill("7")
    expect(button).to_have_text("Play")
    page.evaluate("new Promise(requestAnimationFrame)")
    assert slider.input_value() == "7"


@pytest.mark.sweep
@pytest.mark.parametrize(("width", "height", "theme"), [(1280, 720, "light"), (390, 700, "dark")])
def test_the_playground_fits_the_first_screen_and_axe_finds_no_fault(page, width, height, theme):
    page.set_viewport_size({"width": width, "height": height})
    page.emulate_media(color_scheme=theme)
    card = page.locator("#playground").bounding_box()
    assert card["y"] + card["height"] <= height and card["x"] + card["width"] <= width
    page.get_by_role("button", name="Kannada").click()
    expect(page.locator(".wall span").last).to_be_visible()
    assert violations(page) == []
