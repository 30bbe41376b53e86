"""What lesson 12 says of its four tokenizers holds beyond the sample that it shows."""

import pytest

import bpe_core as bpe
from bpe_course import lesson_corpus
from bpe_course.topics.beyond import superbpe, unigram, wordpiece

QUARTER = 50_000  # words


def test_the_cheapest_cut_may_hold_a_piece_of_any_length():
    assert unigram.best_cut("a" * 41, {"a": 1, "a" * 20: 1}).count("a" * 20) == 2


@pytest.mark.sweep
@pytest.mark.parametrize("quarter", [1, 2, 3])  # the lesson itself runs the first
def test_superbpe_is_first_and_wordpiece_last_on_each_quarter(quarter, lesson_text):
    corpus = lesson_corpus()
    text = " ".join(corpus.train.split()[quarter * QUARTER :][:QUARTER])
    trained = {
        "BPE": bpe.train(text, 2000 - len(set(text)), base="chars", split="words"),
        "WordPiece": wordpiece.train_wordpiece(text, [2000])[2000],
        "Unigram": unigram.train_unigram(text, [2000])[2000],
        "SuperBPE": superbpe.train_superbpe(text, [2000])[2000],
    }
    first, *_, last = sorted(trained, key=lambda name: len(trained[name].tokens(corpus.held_out)))
    assert (first, last) == ("SuperBPE", "WordPiece")
