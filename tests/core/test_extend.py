import pytest
from hypothesis import given
from hypothesis import strategies as st

import bpe_core as bpe
from bpe_core import plain
from bpe_core.numbering import Numbering
from bpe_course.data.texts import CAT
from tests.support.strategies import bases, splits, texts

END = "<|endoftext|>"
few = st.integers(0, 20)


@given(st.lists(texts, max_size=3), few, few, bases, splits, st.integers(1, 3))
def test_n_merges_and_then_m_equal_n_plus_m(documents, n, m, base, split, min_count):
    options = {"base": base, "split": split, "min_count": min_count}
    extended = bpe.extend(bpe.train(documents, n, **options), iter(documents), m, min_count=min_count)
    assert extended == bpe.train(documents, n + m, **options)


@given(texts, texts, bases, splits)
def test_on_a_new_text_old_ids_keep_their_meaning(first, second, base, split):
    tok = bpe.train(first, 10, base=base, split=split, special=[END])
    more = bpe.extend(tok, second, 10, min_count=1)
    old = range(tok.vocab_size)
    assert list(map(more.token_of, old)) == list(map(tok.token_of, old))
    assert sorted([*more.ids, *more.special.values()]) == list(range(more.vocab_size))
    assert more.decode(more.encode(first + END + second, allow_special=True)) == first + END + second
    assert tok == bpe.train(first, 10, base=base, split=split, special=[END])


@given(texts, texts)
def test_the_new_merges_are_the_plain_trainers_and_each_can_be_reached(first, second):
    tok = bpe.train(first, 10, base="chars", split="none")
    more = bpe.extend(tok, second, 10)
    assert more.merges == tok.merges + plain.train([tok.tokens(second)], 10)
    assert all(plain.replay(token, more.pairs) == [token] for token in more.vocab)


def test_new_tokens_take_the_ids_after_the_highest():
    numbering = Numbering([5, 3], spare={9: b"unused"})
    more = bpe.extend(bpe.Tokenizer([b"a", b"b"], [], special={END: 0}, numbering=numbering), "acac", 1)
    assert more.encode(f"bcac{END}", allow_special=True) == [3, 10, 11, 0]
    assert more.decode([9]) == "unused"


def test_progress_counts_only_the_new_merges():
    heard = []
    bpe.extend(bpe.train(CAT, 2, split="none"), CAT, 2, progress=lambda *step: heard.append(step))
    assert heard == [(1, 2), (2, 2)]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("tok", "gpt2"),
        ("texts", b"a"),
        ("merges", -1),
        ("min_count", 0),
        ("progress", 1),
        ("special", "<s>"),
        ("special", {"<s>": 9}),
    ],
)
def test_bad_argument_is_named(name, value):
    with pytest.raises((ValueError, TypeError), match=f"^{name} takes"):
        bpe.extend(**{"tok": bpe.train(CAT, 2), "texts": CAT, "merges": 2, name: value})


@pytest.mark.parametrize("base", ["bytes", "chars"])
def test_new_special_tokens_come_after_all_the_others(base, tmp_path):
    tok = bpe.train(CAT, 2, base=base, special=[END])
    more = bpe.extend(tok, "xyxy[PAD]xy", 1, special=["[PAD]", END, "<tool>"], allow_special=True)
    assert more.special == {END: tok.special[END], "[PAD]": max(more.ids) + 1, "<tool>": max(more.ids) + 2}
    assert more.encode("xy[PAD]", allow_special=True) == [max(more.ids), more.special["[PAD]"]]
    assert more.merges[-1].count == 3 and tok.special.keys() == {END}
    more.save(tmp_path / "t.json")
    assert bpe.Tokenizer.load(tmp_path / "t.json") == more
    assert bpe.extend(tok, [], 0, special=["[PAD]"]).special["[PAD]"] == tok.next_id
