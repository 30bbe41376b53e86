import random
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import bpe_core as bpe
from bpe_core import Merge, plain, splitting, training
from bpe_course.data.texts import CAT, SEVEN_WORDS
from tests.support.strategies import NAMED_SPLITS, bases, splits, texts


def letters(chunk, base):
    return list(chunk) if base == "chars" else [bytes([value]) for value in chunk.encode()]


def test_the_cat_sat_on_the_mat():
    tok = bpe.train(CAT, merges=50, base="chars", split="none")
    assert tok.merges == [("a", "t", 3), ("t", "h", 2), ("th", "e", 2), ("the", " ", 2), ("at", " ", 2)]
    assert (len(tok.alphabet), tok.vocab_size, len(tok.encode(CAT))) == (10, 15, 11)
    assert tok.tokens("chat") == ["c", "h", "at"]
    assert tok.tokens("the hat") == ["the ", "h", "at"]


def test_the_seven_words():
    tok = bpe.train(SEVEN_WORDS, merges=8, base="chars", split="none")
    assert tok.merges[:4] == [("w", "e", 4), ("l", "o", 3), ("s", "t", 3), ("lo", "we", 2)]
    assert tok.tokens("lowest") == ["lowe", "st"]


def test_overlaps_count_but_merge_from_the_left():
    tok = bpe.train("aaaa", 1, base="chars", split="none")
    assert tok.merges == [Merge("a", "a", 3)]
    assert tok.tokens("aaaaa") == ["aa", "aa", "a"]


@given(st.lists(texts, max_size=4), bases, splits, st.integers(1, 3))
def test_fast_equals_plain(documents, base, split, min_count):
    chunks = [letters(chunk, base) for text in documents for chunk in bpe.chunks(text, split)]
    tok = bpe.train(iter(documents), 60, base=base, split=split, min_count=min_count)
    assert tok.merges == plain.train(chunks, 60, min_count)


@pytest.mark.parametrize("text", ["aaaaa", "abababab", "a" * 77, "aabaaabaaaab", "abcdabcd", CAT])
def test_all_three_trainers_agree(text):
    merges = bpe.train(text, 50, base="chars", split="none").merges
    assert merges == plain.train([text], 50)
    assert [merge[:2] for merge in merges] == plain.learn_merges(text, 50)


@given(texts, st.sampled_from(list(bpe.PATTERNS)))
def test_cutting_words_first_changes_no_chunk(text, split):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(splitting, "_BLOCK", 3)
        assert bpe.chunks(text, split) == bpe.PATTERNS[split].findall(text)


def test_batches_keep_the_order_first_met(monkeypatch):
    whole = bpe.train(SEVEN_WORDS, 20).merges
    monkeypatch.setattr(splitting, "_BACKLOG", 4)
    assert bpe.train(SEVEN_WORDS, 20).merges == whole


@pytest.mark.parametrize("split", NAMED_SPLITS)
@pytest.mark.parametrize("text", ["", " ", "x", [], ["a", "b", "a", "b"]])
def test_nothing_to_merge(text, split):
    assert bpe.train(text, 10, split=split).merges == []


def test_all_space_stops_with_what_it_found():
    assert bpe.train("    ", 10, base="chars").merges == [(" ", " ", 3)]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *[("merges", bad) for bad in (-1, 2.5, "3", None, True)],
        *[("texts", bad) for bad in (b"abc", b"", [b"abc"], 7, None)],
        *[("split", bad) for bad in ("gpt5", r"\w+", None, [])],
        *[("special", bad) for bad in ("<s>", [""], ["a", "a"], [b"a"], None)],
        ("base", "words"),
        ("min_count", 0),
        ("progress", True),
    ],
)
def test_bad_argument_is_named(name, value):
    with pytest.raises((ValueError, TypeError), match=f"^{name} takes"):
        bpe.train(**{"texts": "abab", "merges": 2, name: value})


def test_progress_hears_of_every_merge():
    heard = []
    bpe.train(CAT, 3, split="none", progress=lambda *step: heard.append(step))
    assert heard == [(1, 3), (2, 3), (3, 3)]


@pytest.mark.sweep
@pytest.mark.parametrize("alphabet", ["a", "abcdefgh"])
def test_a_word_of_a_million_letters(alphabet):
    word = "".join(random.Random(1).choices(alphabet, k=1_000_000))
    tok = bpe.train(word, 30)
    ids = tok.encode(word)
    assert len(ids) < 700_000
    assert tok.decode(ids) == word


@given(st.text(st.characters(max_codepoint=127)), st.sampled_from(list(bpe.PATTERNS)))
def test_the_ascii_patterns_cut_like_the_real_ones(text, split):
    assert bpe.chunks(text, split) == bpe.PATTERNS[split].findall(text)


@pytest.mark.parametrize("split", bpe.PATTERNS)
def test_every_ascii_character_is_in_the_same_class_either_way(split):
    text = "".join(f"a{c}{c}B{c}1{c} {c}'{c}\n{c}" for c in map(chr, range(128)))
    assert bpe.chunks(text, split) == bpe.PATTERNS[split].findall(text)


def test_a_dictionary_of_texts_warns_that_its_keys_are_used():
    with pytest.warns(UserWarning, match="trains on its keys") as heard:
        tok = bpe.train({"abab": "cdcd"}, 1)
    assert tok.pairs == [(b"a", b"b")]
    assert [warning.filename for warning in heard] == [__file__]


@pytest.mark.parametrize("texts", [__file__, [__file__, __file__]], ids=["one", "several"])
@pytest.mark.parametrize("learn", [bpe.train, lambda *given: bpe.extend(bpe.train("", 0), *given)])
def test_a_files_name_given_as_the_text_warns(learn, texts):
    with pytest.warns(UserWarning, match="read_text") as heard:
        learn(texts, 1)
    assert [warning.filename for warning in heard] == [__file__]


@pytest.mark.parametrize("texts", [Path(__file__), [Path(__file__)]], ids=["one", "several"])
def test_a_path_object_is_refused_with_the_remedy(texts):
    with pytest.raises(TypeError, match="read_text"):
        bpe.train(texts, 1)


@pytest.mark.parametrize("text", ["no-such-file.txt", ".", "a\0b", "\ud800", "x" * 999])
def test_other_short_texts_do_not_warn(text, recwarn):
    bpe.train(text, 1)
    assert not recwarn


def test_two_copies_of_a_long_text_stop_at_the_limit_on_bytes(monkeypatch):
    copies = ["".join(random.Random(1).choices("abcdefghijklmnop", k=3000))] * 2
    size = sum(map(len, bpe.train(copies, 1000, split="none").vocab[256:]))
    monkeypatch.setattr(training, "MOST_VOCABULARY_BYTES", size)
    assert len(bpe.train(copies, 1000, split="none").merges) == 1000
    with pytest.raises(ValueError, match=f"after 1,001 merges .* limit of {size:,} bytes.* split it"):
        bpe.train(copies, 2000, split="none")
