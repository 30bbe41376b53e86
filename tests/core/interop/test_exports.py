"""Our tokenizers in tiktoken and in Hugging Face's `tokenizers`: the same IDs, or a refusal."""

import random
import re
from hashlib import sha256

import pytest
import regex
import tiktoken
import tokenizers
from hypothesis import given
from hypothesis import strategies as st
from tiktoken.load import load_tiktoken_bpe

import bpe_core as bpe
from bpe_core.interop import from_tiktoken, save_huggingface, save_tiktoken, to_tiktoken
from bpe_core.numbering import Numbering
from bpe_core.terms import BYTES
from bpe_course import gpt, languages, lesson_corpus
from tests.support.strategies import AWKWARD, NAMED_SPLITS, awkward, bases, tied

END = "<|endoftext|>"


def many_scripts(seed, count):
    """Random runs of real words, letters and awkward characters. All were assigned long ago in Unicode."""
    rng = random.Random(seed)
    prose = " ".join(language.text for language in languages().values())
    pools = [prose.split(), sorted(set(prose)), AWKWARD, [*" \n\r\t\u2028\u3000'ſSTǅʰ²½٣", "'RE", "👩🏽‍🚀"]]
    return ["".join(rng.choice(rng.choice(pools)) for _ in range(rng.randrange(60))) for _ in range(count)]


@pytest.mark.parametrize("name", ["gpt2", "cl100k_base", "o200k_base"])
@pytest.mark.sweep
def test_gpt_through_our_encoder_and_out_again(name, tmp_path, gpt_vocabularies, lesson_text):
    real = gpt(name)
    ours = from_tiktoken(real)
    assert ours.split == name.removesuffix("_base")
    for text in [lesson_corpus().held_out, "a" * 20_000, "x\ud800y", *many_scripts(1, 1500)]:
        assert ours.encode(text) == real.encode_ordinary(text)
        assert ours.encode(text, allow_special=True) == real.encode(text, allowed_special="all")

    ours.save(tmp_path / "ours.json")
    assert bpe.Tokenizer.load(tmp_path / "ours.json") == ours
    save_huggingface(ours, tmp_path / "tokenizer.json")
    exported = tokenizers.Tokenizer.from_file(str(tmp_path / "tokenizer.json"))
    again = to_tiktoken(ours)
    for text in [*many_scripts(2, 500), "".join(ours.special)]:
        expected = real.encode(text, allowed_special="all")
        assert exported.encode(text).ids == again.encode(text, allowed_special="all") == expected


@given(tied | awkward, awkward, st.sampled_from(NAMED_SPLITS))
def test_to_tiktoken_and_back(training, text, split):
    tok = bpe.train(training, 40, split=split, special=[END, "'ll"], min_count=1)
    exported, text = to_tiktoken(tok), text + training
    assert exported.encode_ordinary(text) == tok.encode(text) == from_tiktoken(exported).encode(text)
    assert exported.encode(text, allowed_special="all") == tok.encode(text, allow_special=True)


@given(tied | awkward, awkward, st.sampled_from(NAMED_SPLITS), bases)
def test_huggingface(tmp_path_factory, training, text, split, base):
    path = tmp_path_factory.getbasetemp() / "tokenizer.json"
    tok = bpe.train([training, *set(text)], 12, base=base, split=split, special=[END + "!", "<pad>"])
    save_huggingface(tok, path)
    exported, text = tokenizers.Tokenizer.from_file(str(path)), f"{text}{END}!{training}<pad>"
    assert exported.encode(text).ids == tok.encode(text, allow_special=True)
    assert exported.decode(exported.encode(text).ids, skip_special_tokens=False) == text


def test_huggingface_does_not_drop_an_unseen_character(tmp_path):
    save_huggingface(bpe.train("abab", 1, base="chars"), tmp_path / "t.json")
    encoded = tokenizers.Tokenizer.from_file(str(tmp_path / "t.json")).encode("abz")
    assert (encoded.ids, encoded.tokens[-1]) == ([2, 3], "<character not in the training text>")


@pytest.mark.parametrize(
    ("tok", "reason"),
    [
        (bpe.train("abab", 1, base="chars"), "works on bytes"),
        (bpe.train("abab", 1, split=re.compile("a")), "the rest would be dropped"),
        (bpe.train("abab", 1, split=re.compile(r"\w+|\W+")), "where ours makes the chunk"),
        (bpe.Tokenizer(BYTES[1:], [], numbering=Numbering(range(255))), "lacks 00"),
        (
            bpe.Tokenizer(BYTES, [(b"a", b"b"), (b"c", b"d")], numbering=Numbering([*range(256), 257, 256])),
            "another order",
        ),
        (bpe.Tokenizer(BYTES, [], numbering=Numbering(range(256), {256: b"ab"})), "spare tokens"),
        (bpe.train("abab", 1, special=["<a", "<a>"]), "either special token"),
        (bpe.Tokenizer(BYTES, [(b"b", b"c"), (b"a", b"b"), (b"ab", b"c")]), "never builds b'abc'"),
    ],
)
def test_tiktoken_refusals(tok, reason):
    with pytest.raises(ValueError, match=reason):
        to_tiktoken(tok)


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"split": re.compile(r"\w+")}, "where ours makes the chunk"),  # only theirs takes a vowel sign
        ({"split": re.compile("a", re.IGNORECASE)}, "flags would be lost"),
        ({"split": re.compile("(?P<name>a)(?P=name)")}, "cannot read the split pattern"),
        ({"special": ["ab"]}, "cannot tell"),
    ],
)
def test_huggingface_refusals_write_nothing(tmp_path, options, reason):
    with pytest.raises(ValueError, match=reason):
        save_huggingface(bpe.train("abab", 1, **options), tmp_path / "t.json")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("extra", "reason"), [({b"abc": 256}, "no merge"), ({b"ab": 300}, "without gaps")])
def test_ranks_that_are_not_merges(extra, reason):
    ranks = {token: i for i, token in enumerate(BYTES)} | extra
    with pytest.raises(ValueError, match=reason):
        from_tiktoken(tiktoken.Encoding("odd", pat_str=".", mergeable_ranks=ranks, special_tokens={}))


@pytest.mark.parametrize("pattern", [r"\p{N}| ?[^\s\p{N}]+|\s", r"[0-9]|[^0-9]+"])
def test_a_pattern_of_ones_own_is_exported(tmp_path, pattern):
    tok = bpe.train([*many_scripts(3, 200), "2026 " * 50], 200, split=regex.compile(pattern))
    assert tok.tokens("2026") == [b"2", b"0", b"2", b"6"]
    save_huggingface(tok, tmp_path / "t.json")
    theirs, encoding = tokenizers.Tokenizer.from_file(str(tmp_path / "t.json")), to_tiktoken(tok)
    for text in many_scripts(4, 300):
        assert theirs.encode(text).ids == encoding.encode(text) == tok.encode(text)


def test_an_export_that_ignores_forged_markers(tmp_path):
    tok = bpe.train("abab", 1, special=[END])
    save_huggingface(tok, tmp_path / "t.json", allow_special=False)
    theirs = tokenizers.Tokenizer.from_file(str(tmp_path / "t.json"))
    assert theirs.encode(f"ab{END}").ids == tok.encode(f"ab{END}")
    assert theirs.token_to_id(END) == tok.special[END]


def test_tiktoken_loads_the_ranks_file(tmp_path, monkeypatch):
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", "")
    tok = bpe.extend(bpe.train(many_scripts(5, 200), 100, special=[END]), many_scripts(6, 200), 100)
    digest = save_tiktoken(tok, tmp_path / "ours.tiktoken")
    ranks = load_tiktoken_bpe(str(tmp_path / "ours.tiktoken"), expected_hash=digest)
    assert digest == sha256((tmp_path / "ours.tiktoken").read_bytes()).hexdigest()
    pattern = bpe.PATTERNS[tok.split].pattern
    theirs = tiktoken.Encoding("ours", pat_str=pattern, mergeable_ranks=ranks, special_tokens=tok.special)
    for text in many_scripts(7, 300):
        assert theirs.encode(text, allowed_special="all") == tok.encode(text, allow_special=True)


def test_a_refused_ranks_file_is_not_written(tmp_path):
    with pytest.raises(ValueError, match="works on bytes"):
        save_tiktoken(bpe.train("abab", 1, base="chars"), tmp_path / "t.tiktoken")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "pattern",
    [
        r"\p{L}+|\h|.|\n",
        r"x[\h,]y|[\s\S]",
        r"zz\Z|[\s\S]",
        r"q[[:alpha:]]q|[\s\S]",
        r"(?m:q.q)|[\s\S]",
        r"q[a-z&&b]q|[\s\S]",
    ],
)
def test_syntax_that_the_engines_read_differently_is_refused(tmp_path, pattern):
    tok = bpe.train("abab", 1, split=regex.compile(pattern))
    for export in to_tiktoken, lambda tok: save_huggingface(tok, tmp_path / "t.json"):
        with pytest.raises(ValueError, match="do not agree on what"):
            export(tok)


def test_the_curve_of_a_tiktoken_encoding():
    tok = bpe.train("the cat sat on the mat", 5)
    assert bpe.curve(to_tiktoken(tok), "the hat") == bpe.curve(tok, "the hat")
    assert bpe.tokens_per_word(to_tiktoken(tok), "the hat") == 2
