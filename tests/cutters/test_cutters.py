"""Every kind of tokenizer, behind the one protocol."""

import pytest

import bpe_core as bpe
from bpe_course import gpt, show, story
from bpe_course.cutters import as_cutter, cut
from bpe_course.cutters.hub import HubTokenizer, named_tokenizer
from bpe_course.data.places import DataUnavailable
from bpe_course.topics.beyond.superbpe import train_superbpe
from bpe_course.topics.beyond.unigram import train_unigram
from bpe_course.topics.beyond.wordpiece import WithSpaces, train_wordpiece
from bpe_course.topics.bill import tally

BERT = "google-bert/bert-base-uncased"
KINDS = {  # how to make it, and how many of its pieces are unknown in TEXT
    "ours on bytes": (lambda: bpe.train(story(), 50), 0),
    "ours on characters": (lambda: bpe.train(story(), 50, base="chars"), 2),
    "a GPT name": (lambda: "gpt2", 0),
    "a GPT encoding": (lambda: gpt("gpt2"), 0),
    "bytes from the hub": (lambda: HubTokenizer("FacebookAI/roberta-base"), 0),
    "WordPiece from the hub": (lambda: HubTokenizer(BERT), 1),
    "WordPiece": (lambda: train_wordpiece(story(), [120])[120], 1),
    "WordPiece with spaces": (lambda: WithSpaces(train_wordpiece(story(), [120])[120]), 1),
    "Unigram": (lambda: train_unigram(story(), [120])[120], 2),
    "a method": (lambda: train_unigram(story(), [120])[120].tokens, 2),
    "SuperBPE": (lambda: train_superbpe(story(), [120])[120], 2),
}
TEXT = "the sea 𓀀𓀁"


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_is_cut_counted_and_drawn(kind, gpt_vocabularies, hub_tokenizers):
    make, unknown = KINDS[kind]
    cutter = as_cutter(tok := make())
    pieces = cutter.cut(TEXT)
    assert len(pieces.tokens) == len(pieces.ids) > 2 and pieces.unknown == unknown
    assert all(0 <= i < cutter.rows for i in pieces.ids if i is not None)
    assert cutter.count(TEXT)[:2] == tally(tok, TEXT)[:2] == (len(pieces.tokens), unknown)
    assert cutter.count("the sea").unknown == 0 and cutter.count("") == (0, 0, 0)
    assert as_cutter(cutter) is cutter
    assert (f"{unknown} unknown" in drawn(tok)) if unknown else " unknown<" not in drawn(tok)


def drawn(tok):
    return show.cuts({"it": tok}, TEXT)._repr_html_()


def test_a_function_gives_pieces_without_ids():
    assert cut(str.split, "a b") == (["a", "b"], None)
    assert (as_cutter(iter).count("abc"), as_cutter(list).rows) == ((3, 0, 0), 0)


@pytest.mark.parametrize("kind", ["a function", "ours unsplit", "WordPiece", "Unigram", "SuperBPE"])
def test_a_long_text_is_counted_as_a_whole(kind):
    more = {"a function": lambda: str.split, "ours unsplit": lambda: bpe.train(story(), 20, split="none")}
    tok, text = (more.get(kind) or KINDS[kind][0])(), story() * 200
    assert tally(tok, text).tokens == len(cut(tok, text).tokens)


def test_what_is_no_tokenizer_is_named():
    with pytest.raises(TypeError, match="not int"):
        as_cutter(3)


def test_missing_has_one_form(empty):
    for attempt in lambda: cut("gpt2", "a"), lambda: tally("gpt2", "a"), lambda: HubTokenizer(BERT):
        with pytest.raises(DataUnavailable):
            attempt()


def test_a_vowel_sign_that_the_normaliser_deletes_is_lost(hub_tokenizers):
    bert = HubTokenizer(BERT)
    assert bert.cut("कुल") == bert.cut("कल")
    assert [bert.count(text).lost for text in ["कुल", "कल", "The CAT"]] == [1, 0, 0]


def test_our_saved_file_is_opened_by_its_path(tmp_path):
    (tok := bpe.train(story(), 50)).save(file := tmp_path / "mine.json")
    assert named_tokenizer(f'"{file}"').cut(TEXT).ids == tok.encode(TEXT)
    with pytest.raises(DataUnavailable, match=r"own format.*Tokenizer\.load"):
        HubTokenizer(str(file))
