"""The plain functions go from text to IDs and back by themselves, and the tuned code agrees with them."""

from functools import partial

from hypothesis import given

import bpe_core as bpe
from bpe_core import plain
from bpe_core.terms import BYTES
from tests.support.strategies import splits, texts


@given(texts, texts, splits)
def test_bytes_to_ids_and_back(training, text, split):
    cut, tok = partial(bpe.chunks, split=split), bpe.train(training, 20, split=split)
    merges, text = plain.train_bytes(training, 20, cut), text + training
    ids, vocab = plain.encode_bytes(text, merges, cut), plain.make_vocab(BYTES, merges)
    assert (merges, vocab, ids) == (tok.pairs, tok.vocab, tok.encode(text))
    assert plain.decode_bytes([vocab[i] for i in ids]) == text


@given(texts)
def test_characters_to_ids_and_back(training):
    merges, text = plain.learn_merges(training, 20), training[::-1] + training
    vocab = plain.make_vocab(sorted(set(training)), merges)
    ids = plain.encode(text, merges, vocab)
    assert ids == bpe.train(training, 20, base="chars", split="none").encode(text)
    assert plain.decode(ids, vocab) == text


def test_part_of_a_character_decodes_to_the_replacement_character():
    assert plain.decode_bytes(plain.byte_tokens("aಕ")[:-1]) == "a\ufffd"
