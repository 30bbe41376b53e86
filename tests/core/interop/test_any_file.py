"""Whatever a BPE tokenizer.json says, `from_huggingface` gives the library's IDs, or names what is wrong."""

import json
import pickle
from concurrent.futures import ThreadPoolExecutor
from functools import reduce
from operator import getitem

import pytest
import tokenizers

import bpe_core as bpe
from bpe_core.interop import from_huggingface, save_huggingface, to_tiktoken
from bpe_core.interop.merge_by_merge import firings
from bpe_course import everyday, widgets
from bpe_course.cutters import as_cutter, cut
from bpe_course.cutters.hub import named_tokenizer
from bpe_course.views.markup import as_text
from bpe_course.views.tiles import tiles
from tests.support.small_files import random_layout, random_texts, trained, write_folder

SEEDS = [range(60), pytest.param(range(60, 1200), marks=pytest.mark.sweep)]
dropping = pytest.mark.filterwarnings("ignore:.*left out")


def opened(layout, folder):
    (folder / "t.json").write_text(json.dumps(layout), encoding="utf-8")
    return from_huggingface(folder / "t.json")


def has_ids(tok, text):
    try:
        tok.encode(text), tok.encode(text, True)
    except ValueError as error:
        assert "this vocabulary lacks it" in str(error)
        return False
    return True


def assert_as_the_library(tok, file, texts):
    default, plain = (tokenizers.Tokenizer.from_file(str(file)) for _ in range(2))
    plain.no_truncation()
    plain.no_padding()
    for text in texts:
        ids = default.encode(text).ids
        assert tok.encode(text, markers=True) == ids, text
        assert tok.decode(ids) == default.decode(ids, skip_special_tokens=False), text
        for allowed in [True, False] * has_ids(tok, text):
            plain.encode_special_tokens = not allowed
            assert tok.encode(text, allowed) == plain.encode(text, add_special_tokens=False).ids, text


def each_file(seeds, folder):
    for seed in seeds:
        print("seed", seed)
        yield opened(random_layout(seed), folder), random_texts(seed, 12)


@dropping
@pytest.mark.parametrize("seeds", SEEDS)
def test_a_random_file_gives_the_librarys_ids_and_text(seeds, tmp_path):
    for tok, texts in each_file(seeds, tmp_path):
        assert_as_the_library(tok, tmp_path / "t.json", texts)


@dropping
@pytest.mark.parametrize("seeds", SEEDS)
def test_a_random_file_merge_by_merge(seeds, tmp_path):
    for tok, texts in each_file(seeds[::3], tmp_path):
        text = "".join(text for text in texts[:6] if has_ids(tok, text))
        for sample in filter(lambda sample: has_ids(tok, sample), [text, "cab"]):
            lengths = [len(tok.after(n).tokens(sample)) for n in range(len(tok.merges) + 1)]
            assert tok.token_counts(sample) == lengths
            letters, fired = firings(tok, sample)
            tokens = dict(enumerate(letters))
            for _, start, stop, token in fired:
                tokens = {i: each for i, each in tokens.items() if not start < i < stop} | {start: token}
            assert list(tokens.values()) == tok.tokens(sample)
        half = tok.after(len(tok.merges) // 2)
        try:
            save_huggingface(half, tmp_path / "half.json")
        except ValueError as error:
            assert "for an ordinary one" in str(error)
            continue
        assert_as_the_library(half, tmp_path / "half.json", texts)
        half.save(tmp_path / "ours.json")
        assert bpe.Tokenizer.load(tmp_path / "ours.json") == half


@dropping
@pytest.mark.parametrize("seeds", SEEDS)
def test_a_random_file_is_extended_without_moving_an_id(seeds, tmp_path):
    for tok, texts in each_file(seeds[::2], tmp_path):
        more = bpe.extend(tok, texts, 8, min_count=1)
        save_huggingface(more, tmp_path / "more.json")
        assert_as_the_library(more, tmp_path / "more.json", texts)
        before, after = (
            tokenizers.Tokenizer.from_file(str(tmp_path / name)) for name in ["t.json", "more.json"]
        )
        assert before.get_vocab().items() <= after.get_vocab().items()
        new = sorted(i for name, i in after.get_vocab().items() if before.token_to_id(name) is None)
        assert new == list(range(tok.next_id, more.next_id))
        assert len(new) >= len(more.merges) - len(tok.merges)
        if tok.model.whole_first and tok.model.spelling.suffix:
            continue  # a chunk is then looked up without its suffix, and so may hide the token that has it
        reached = {i for n in range(9) for text in texts for i in ids_after(more, len(tok.merges) + n, text)}
        assert reached >= set(more.ids[len(more.ids) - len(more.merges) + len(tok.merges) :])


def ids_after(tok, merges, text):
    tok = tok.after(merges)
    marked = tok.encode_pieces(tok.stages.pieces(text, tok.special), strict=False)
    return marked + (tok.encode(text) if has_ids(tok, text) else [])


@pytest.fixture
def llama(tmp_path):
    return from_huggingface(write_folder(tmp_path, "no split"))


def test_special_names_are_text_unless_allowed_or_markers_are_asked_for(llama):
    user, end = llama.special["<|user|>"], llama.special["<|end|>"]
    text = "<|user|>a<|end|>"
    assert not {user, end} & {*llama.encode(text), *llama.encode(text, False, markers=True)}
    assert {user, end} & set(llama.encode(text, ["<|end|>"])) == {end}
    assert llama.encode(text, markers=True) == [1, user, *llama.encode("a"), end]
    assert llama.id_of("<think>") in llama.encode("a<think>")  # it is not special


def test_a_tokenizer_of_ours_has_no_markers():
    tok = bpe.train("abab", 1, special=["<s>"])
    assert tok.encode("ab<s>", markers=True) == tok.encode("ab<s>")


def test_spaces_and_fallback_bytes_are_readable(llama):
    assert llama.tokens("the ಕ") == [" the", " ", b"\xe0", b"\xb2", b"\x95"]
    assert list(map(llama.id_of, llama.tokens("the ಕ"))) == llama.encode("the ಕ")
    assert llama.id_of("▁the") == llama.id_of(" the")
    assert as_text(tiles(*cut(llama, "the ಕ"))).split() == ["␣the", "␣", "ಕ", "E0", "B2", "95"]


def test_the_widgets_work_on_a_file_with_no_split(llama):
    slider = widgets.WordSlider(llama, "the ಕ", len(llama.merges))
    assert "1 of 2 words whole" in " ".join(as_text(slider.draw()).split())
    assert "␣the" in widgets.Vocabulary(llama, "▁the").draw()
    tree = widgets.MergeTree(llama, "the")
    assert (tree.fired.max, "Tokens: 1" in tree.draw()) == (3, True)
    tree.fired.value = 0
    assert "Tokens: 4" in tree.draw()


def test_the_tree_shows_the_merge_that_fired_and_a_chunk_found_whole(tmp_path):
    vocab = {name: i for i, name in enumerate(["a", "b", "c", "bc", "ab", "abc", "cab", "ca"])}
    model = {"type": "BPE", "vocab": vocab, "merges": ["b c", "a b", "a bc", "ab c"], "ignore_merges": True}
    tok = opened({"model": model}, tmp_path)
    drawn = widgets.MergeTree(tok, "abc").draw()
    assert ("#3" in drawn, "#4" in drawn) == (True, False)
    assert "found whole" in widgets.MergeTree(tok, "cab").draw()


def test_an_unknown_character_is_counted_or_warned_of(tmp_path):
    model = {"type": "BPE", "vocab": {"a": 0, "?": 1}, "merges": []}
    assert as_cutter(opened({"model": model | {"unk_token": "?"}}, tmp_path)).count("azz")[:2] == (3, 2)
    with pytest.warns(UserWarning, match=r"'z' \(U\+007A\) has no ID"):
        assert opened({"model": model}, tmp_path).encode("az") == [0]


def test_saved_copied_and_used_by_several_threads(llama, tmp_path):
    more, texts = bpe.extend(llama, everyday("Kannada")[:5], 10), everyday()[:40]
    more.save(tmp_path / "saved.json")
    expected = list(map(more.encode, texts))
    for twin in bpe.Tokenizer.load(tmp_path / "saved.json"), pickle.loads(pickle.dumps(more)):
        assert (twin, twin.merges) == (more, more.merges)
        with ThreadPoolExecutor(4) as pool:
            assert list(pool.map(twin.encode, texts)) == expected
    assert more != llama
    assert more.merges[-1].count > 1
    assert named_tokenizer(str(tmp_path / "saved.json")).cut(texts[0]).ids == expected[0]


def test_a_saved_file_names_no_file_outside_its_folder(llama, tmp_path):
    llama.save(tmp_path / "saved.json")
    saved = json.loads((tmp_path / "saved.json").read_bytes())
    saved["files"]["../notes.txt"] = ""
    (tmp_path / "saved.json").write_text(json.dumps(saved))
    with pytest.raises(ValueError, match="not one of a tokenizer's files"):
        bpe.Tokenizer.load(tmp_path / "saved.json")


def test_tiktoken_takes_a_plain_file_and_no_other(llama, tmp_path):
    ours = bpe.train(everyday(), 100, special=["<s>"])
    save_huggingface(ours, tmp_path / "t.json")
    layout = json.loads((tmp_path / "t.json").read_bytes())
    assert to_tiktoken(opened(layout, tmp_path)).encode(everyday()[0]) == ours.encode(everyday()[0])
    with pytest.raises(ValueError, match=r"normalizer \(NFC\)"):
        to_tiktoken(opened(layout | {"normalizer": {"type": "NFC"}}, tmp_path))
    with pytest.raises(ValueError, match="works on bytes"):
        to_tiktoken(llama)


@pytest.mark.parametrize(
    ("place", "change", "cause"),
    [
        (["model"], {"type": "Unigram"}, r"model \(Unigram\)"),
        (["model"], {"type": "WordLevel"}, r"model \(WordLevel\)"),
        (["model"], {"dropout": 0.1}, "dropout"),
        (["model"], {"merges": [["~", "~"]]}, "a merge makes '~~'"),
        (["model"], {"merges": [["~~", "~"]]}, "a merge uses '~~'"),
        (["model"], {"merges": ["t h", "a b c"]}, "merge 2 is not a pair"),
        (["model"], {"merges": [["t", "h"], "he"]}, "merge 2 is not a pair"),
        (["model"], {"merges": None}, "not laid out"),
        (["model"], {"vocab": []}, "not laid out"),
        (["model"], {"unk_token": 3}, "unk_token"),
        (["model"], {"ignore_merges": "false"}, "ignore_merges"),
        (["model", "vocab"], {"a": "7"}, "not a whole number"),
        (["model", "vocab"], {"a": -1}, "not a whole number"),
        (["model", "vocab"], {"a": 0}, "the same ID"),
        ([], {"normalizer": {"type": "Shouting"}}, "cannot read its normalizer"),
        (
            [],
            {"pre_tokenizer": {"type": "Split", "pattern": {"Regex": "("}}},
            "cannot read its pre_tokenizer",
        ),
        ([], {"added_tokens": [{"content": "<x>"}]}, "cannot read its added_tokens"),
    ],
)
def test_what_is_wrong_is_named(tmp_path, place, change, cause):
    layout = json.loads(trained("bytes"))
    reduce(getitem, place, layout).update(change)
    with pytest.raises(ValueError, match=rf"t\.json .*{cause}"):
        opened(layout, tmp_path)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_windows_saves_them(tmp_path, encoding):
    clean = from_huggingface(write_folder(tmp_path, tokenizer_config__json={"eos_token": "</s>"}))
    for file in tmp_path.iterdir():
        file.write_text(file.read_text("utf-8"), encoding)
    assert from_huggingface(tmp_path) == clean


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"tokenizer_config__json": '{"eos'}, r"tokenizer_config\.json is cut short"),
        ({"tokenizer_config__json": "[]"}, r"tokenizer_config\.json is not a JSON object"),
        ({"tokenizer_config__json": {"chat_template": 7}}, "chat_template"),
        ({"tokenizer_config__json": {"added_tokens_decoder": {"x": 1}}}, "added_tokens_decoder"),
        ({"tokenizer__json": "version https://git-lfs.github.com/spec/v1\n"}, "git lfs pull"),
    ],
)
def test_a_damaged_folder_names_the_file(tmp_path, files, cause):
    with pytest.raises(ValueError, match=cause):
        from_huggingface(write_folder(tmp_path, **files))
