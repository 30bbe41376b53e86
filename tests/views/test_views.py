"""Tiles, tables and plots show a user's text as text."""

import re
from html import unescape

import pytest
from hypothesis import given

import bpe_core as bpe
from bpe_core import plain
from bpe_course import gpt, show
from bpe_course.views.code import bare_source
from bpe_course.views.markup import as_text
from bpe_course.views.merges import pair_table
from bpe_course.views.tiles import LETTER, MOST_TILES, Cut, label, tile_rows, tiles
from tests.support.strategies import texts

MARKUP = ["<b>x</b>", "&amp;", "$x^$", '"onmouseover="x']


@pytest.mark.parametrize("text", MARKUP)
def test_markup_is_shown_as_typed(text):
    for view in [
        tiles([text]),
        show.table([text], [[text]]),
        show.figures(**{text: text}),
        show.cuts({text: list}, "a"),
    ]:
        assert text in as_text(view)
        assert "<b>x" not in view and '"onmouseover="' not in view
        assert "mathjax_ignore" in view._repr_html_()


@pytest.mark.parametrize("text", [*MARKUP, "_hidden", "half \ud83d"])
def test_plot_labels_are_not_interpreted(text):
    for plot in [
        show.curves({text: [2, 1]}, {text: 1}, ylabel=text),
        show.lines([1, 2], {text: [2, 1]}, text, text),
        show.bars({text: {text: 1}}, text),
    ]:
        assert plot.png.startswith(b"\x89PNG")
        assert plot.figure.legends[0].texts[0].get_text() == text.replace("\ud83d", "\ufffd")


@pytest.mark.parametrize(
    ("token", "shown"),
    [
        (" a", "␣a"),
        ("\r\n\t", "␍↵⇥"),
        (b"\xe0\xb2", "E0 B2"),
        ("\xa0", "U+00A0"),
        ("\u202e", "U+202E"),
        ("ಿ", "◌ಿ"),
    ],
)
def test_what_has_no_shape_gets_a_sign(token, shown):
    assert as_text(label(token)) == shown


def test_a_token_of_unseen_characters_is_no_wider_than_one_of_letters():
    assert as_text(label(bytes(97))) == "U+0000" * 13 + "…"
    assert label("a" * 80) == "a" * 80 != label("a" * 81) == "a" * 80 + "…"


def test_a_letter_in_several_tokens_is_shown_whole_above_them():
    drawn = as_text(show.tokens(bpe.train("", 0), "ಕ🍓"))
    assert drawn.split() == ["ಕ", "E0", "B2", "95", "🍓", "F0", "9F", "8D", "93"]


def test_tiles_stand_in_token_order_with_their_ids(gpt_vocabularies):
    drawn = show.tokens("gpt2", "مرحبا بكم")
    assert drawn.startswith('<div dir="ltr"')
    assert list(map(int, re.findall(r'title="ID (\d+)"', drawn))) == gpt("gpt2").encode("مرحبا بكم")


@given(texts)
def test_no_tile_shows_a_replacement_sign(gpt_vocabularies, text):
    assert "\ufffd" not in unescape(show.tokens("gpt2", text + "\ud83d"))


def test_only_the_first_tiles_are_drawn():
    assert tiles(["a"] * 1000).count("<span") == MOST_TILES
    rows = tile_rows([Cut(["a"] * 200)] * 5)
    assert rows.count("<span") == MOST_TILES and "700 more" in rows


def test_styles_survive_an_untrusted_notebook():
    drawn = pair_table({("a", "b"): 2}) + show.merges(bpe.train("abab", 1).merges)
    assert not re.search(r"<style|<svg|hsl\(|var\(", drawn)


def test_tiles_stay_apart_when_styles_are_stripped():
    assert re.sub("<[^>]*>", "", tiles(["Token", "ization"])).split() == ["Token", "ization"]


@pytest.mark.parametrize(
    ("value", "shown"), [(0, "0 merges"), (1, "1 merge"), (1000, "1,000 merges"), (1.0, "1.00 merges")]
)
def test_a_figure_agrees_with_its_name(value, shown):
    assert as_text(show.figures(merges=value)) == shown


@pytest.mark.parametrize("letters", ["ಕ ನ್ನ ಡ", "हि न्दी", "த மி ழ்", "e\u0301 👩‍🔬"])
def test_letters_are_counted_as_a_reader_sees_them(letters):
    assert LETTER.findall(letters.replace(" ", "")) == letters.split()


def test_a_piece_without_an_id_is_drawn_and_counted_as_unknown():
    drawn = show.cuts({"ours": bpe.train("ab", 0, base="chars")}, "azb")
    assert "ours: 3 tokens, 1 unknown" in as_text(drawn) and drawn.count("dashed") == 1


def test_the_position_moves_two_past_a_pair_and_one_past_anything_else():
    rows = as_text(show.positions(list("aaab"), ("a", "a")))
    assert re.findall(r"(?m)^(\d) .*move (\d)", rows) == [("0", "2"), ("2", "1"), ("3", "1")]


def test_the_road_leads_from_text_to_ids():
    rows = as_text(show.road(bpe.train("ab ab", 1), "ab é")).splitlines()
    assert rows[:3] == ["text ab␣é", "chunks ab ␣é", "bytes 61 62 20 C3 A9"]
    assert rows[-1] == "IDs 256 32 195 169"


def test_ties_are_marked():
    rows = as_text(pair_table(plain.count_pairs(list("abab cdcd")))).splitlines()
    assert rows[1].endswith("next (tie, met first)") and rows[2].endswith("tie") and rows[3].endswith("1")


def test_source_is_shown_without_annotations():
    assert bare_source(plain.train).startswith("def train(chunks, limit, min_count=2):")
    assert "merges = []" in bare_source(plain.train)


def test_the_profile_counts_calls():
    assert re.search(
        r"^merge 5 \d+%", as_text(show.profile(lambda: plain.train(["abcdef" * 3000], 5), ["merge"])), re.M
    )
