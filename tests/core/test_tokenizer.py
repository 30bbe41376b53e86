import copy
import pickle
import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

import bpe_core as bpe
from bpe_core import encoding, plain
from bpe_core.numbering import Numbering
from bpe_core.terms import BYTES
from bpe_course.data.texts import CAT
from tests.support.strategies import NAMED_SPLITS, bases, splits, texts, tied

END = "<|endoftext|>"


@given(texts, texts, bases, splits)
def test_round_trip(training, text, base, split):
    tok = bpe.train([training, text if base == "chars" else ""], 30, base=base, split=split)
    assert tok.decode(tok.encode(text)) == text


@pytest.mark.parametrize("split", NAMED_SPLITS)
@pytest.mark.parametrize("text", ["   two\n\n\tparts \r\n", "a\xa0b", "\0", "\ufeffx", "∑ ಕ 🍓"])
def test_awkward_text_comes_back(text, split):
    tok = bpe.train(CAT, 5, split=split)
    assert tok.decode(tok.encode(text)) == text


@given(tied, texts, st.integers(0, 40))
def test_scan_and_heap_equal_replay(training, text, merges):
    tok = bpe.train(training, 40, base="chars", split="none", min_count=1).after(merges)
    text = training[::-1] + text + training
    expected = plain.replay(text, [merge[:2] for merge in tok.merges])
    for short in (0, 10_000):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(encoding, "SHORT", short)
            assert tok.after(merges).tokens(text) == expected


def test_scan_and_heap_agree_on_merges_in_any_order(monkeypatch):
    """As in an opened file, a merge may make a token that an earlier merge uses, or that another makes too."""
    monkeypatch.setattr(encoding, "SHORT", 10_000)
    rng = random.Random(0)
    for _ in range(3000):
        pairs = rng.sample([(left, right) for left in range(4) for right in range(4)], rng.randrange(1, 12))
        merges = (
            {pair: rank for rank, pair in enumerate(pairs)},
            rng.choices(range(4), k=len(pairs)),
            len(pairs),
        )
        ids = rng.choices(range(4), k=rng.randrange(30))
        assert encoding.apply_merges_by_heap(ids.copy(), *merges) == encoding.apply_merges(ids, *merges)


@given(texts, texts, bases, splits)
def test_curve_equals_real_encodings(training, text, base, split):
    tok = bpe.train(training, 20, base=base, split=split)
    text = f"{text} x{training}"
    real = [len(tok.after(n).tokens(text)) / len(text.split()) for n in range(len(tok.merges) + 1)]
    assert bpe.curve(tok, text) == real
    assert bpe.tokens_per_word(tok, text) == real[-1]


@given(tied, st.integers(0, 30), bases)
def test_after_equals_training_less(text, merges, base):
    tok = bpe.train(text, 30, base=base, special=[END])
    before = tok.encode(text)
    less = bpe.train(text, merges, base=base, special=[END])
    assert tok.after(merges) == less
    assert tok.after(merges).encode(text + END, allow_special=True) == less.encode(text + END, True)
    assert tok.encode(text) == before


@pytest.mark.parametrize("measure", [bpe.curve, bpe.tokens_per_word])
@pytest.mark.parametrize("text", ["", " \n"])
def test_no_words(measure, text):
    with pytest.raises(ValueError, match="no words"):
        measure(bpe.train(CAT, 2), text)


def test_unseen_character():
    tok = bpe.train(CAT, 5, base="chars", split="none")
    with pytest.raises(ValueError, match=r"'ಕ' \(U\+0C95\)"):
        tok.encode("the ಕat")
    assert tok.tokens("the ಕat\0") == ["the ", "ಕ", "at", "\0"]
    assert bpe.tokens_per_word(tok, "the ಕat") == 1.5


def test_half_a_character_and_half_a_surrogate_pair():
    tok = bpe.train("a\ud800a\ud800", 5)
    assert tok.decode(tok.encode("🍓")[:2]) == "\ufffd"
    assert tok.decode(tok.encode("x\udc00y")) == "x\ufffdy"


@pytest.mark.parametrize("bad", [-1, 258, 1.5, "7", None])
def test_unknown_id_is_named(bad):
    with pytest.raises(ValueError, match=f"{bad!r} is not an ID"):
        bpe.train(CAT, 5).after(2).decode([97, bad])


@pytest.mark.parametrize("base", ["chars", "bytes"])
def test_special_tokens(base):
    tok = bpe.train(CAT + END, 5, base=base, special=["<|end", END])
    assert tok.special[END] == tok.vocab_size - 1
    assert not set(tok.encode(END)) & set(tok.special.values())
    ids = tok.encode(f"a{END}<|end", allow_special=True)
    assert ids == [*tok.encode("a"), tok.special[END], tok.special["<|end"]]
    assert tok.decode(ids) == f"a{END}<|end"


def test_bytes_are_not_text():
    with pytest.raises(TypeError, match=r"text takes text \(str\), not bytes"):
        bpe.train(CAT, 1).encode(b"cat")


def test_the_cache_is_bounded(monkeypatch):
    monkeypatch.setattr(encoding, "CACHE_SIZE", 10)
    tok = bpe.train(CAT, 5)
    text = " ".join(map(str, range(100))) + " " + "x" * 500
    assert tok.decode(tok.encode(text)) == text
    assert len(tok._known_words) <= 10
    assert max(map(len, tok._known_words)) < 500


def test_hand_written_merges_are_checked():
    with pytest.raises(ValueError, match="merge 4 makes 'abc', which is a token already"):
        bpe.Tokenizer("abc", [("a", "b"), ("b", "c"), ("ab", "c"), ("a", "bc")])


def test_a_token_that_the_merges_never_build_is_never_used():
    tok = bpe.Tokenizer("abc", [("b", "c"), ("a", "b"), ("ab", "c")])
    assert tok.tokens("abc") == ["a", "bc"]


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, lambda tok: pickle.loads(pickle.dumps(tok))])
def test_a_copy_works_and_holds_no_encoded_text(duplicate):
    tok = bpe.train(CAT, 5, special=[END])
    ids = tok.encode(f"my secret{END}", allow_special=True)
    twin = duplicate(tok)
    assert b"secret" not in pickle.dumps(tok)
    assert "secret" in repr(vars(tok))
    assert "secret" not in repr(vars(twin))
    assert twin == tok
    assert twin.encode(f"my secret{END}", allow_special=True) == ids


def test_copying_while_another_thread_encodes():
    tok, text = bpe.train(CAT, 5), " ".join(f"secret{n}" for n in range(30_000))
    with ThreadPoolExecutor(1) as pool:
        encoded, twins = pool.submit(tok.encode, text), []
        while not (twins and encoded.done()):
            assert b"secret" not in pickle.dumps(tok)
            twins = [copy.deepcopy(tok), tok.after(5)]
    assert [twin.decode(encoded.result()) for twin in twins] == [text, text]


def test_a_byte_that_the_vocabulary_lacks_is_named():
    tok = bpe.Tokenizer([b"a", b"\xc3"], [], numbering=Numbering([0, 1]))
    for cut in tok.encode, tok.tokens, tok.uses:
        with pytest.raises(ValueError, match="the byte A9 has no ID"):
            cut("aé")


@pytest.mark.parametrize(
    "numbering", [Numbering([1]), Numbering([1, 1]), Numbering([0, 1]), Numbering([1, 2], {2: "c"})]
)
def test_a_numbering_gives_each_token_its_own_id(numbering):
    with pytest.raises(ValueError, match="one ID for each token"):
        bpe.Tokenizer("ab", [], special={END: 0}, numbering=numbering)


def test_tokenizers_that_encode_or_decode_differently_are_not_equal():
    def numbered(*parts):
        return bpe.Tokenizer(BYTES, [], special=[END], numbering=Numbering(range(256), *parts))

    assert numbered() == bpe.Tokenizer(BYTES, [], special=[END])
    assert numbered() != numbered({}, [END])
    assert numbered({300: b"ab"}) != numbered({300: b"cd"})
