"""`from_huggingface`: the library's IDs, or a refusal that names the part."""

from functools import cache
from pathlib import Path

import pytest
import tokenizers
from tokenizers import pre_tokenizers

import bpe_core as bpe
from bpe_core.interop import from_huggingface, save_huggingface, save_transformers, visible_spelling
from bpe_course import everyday, lesson_corpus
from bpe_course.cutters.hub import named_tokenizer
from bpe_course.data.hub import hub_file
from bpe_course.data.model import REPOSITORY as SMOL
from bpe_course.data.places import DataUnavailable
from tests.core.interop.test_exports import END, many_scripts
from tests.support.small_files import trained, write_folder
from tests.support.strategies import NAMED_SPLITS

GPT2, ROBERTA = "openai-community/gpt2", "FacebookAI/roberta-base"
LLAMA_3 = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"


@cache
def opened(name):
    return from_huggingface(hub_file(name))


def assert_same_ids(ours, file, texts):
    """Bytes that the vocabulary lacks are taken out of the texts, as the library would drop them."""
    theirs, known = tokenizers.Tokenizer.from_file(str(file)), set(b"".join(ours.alphabet))
    for text in [*texts, *(f"a \n {name} b{name}{name}" for name in ours.special)]:
        text = text.translate({ord(c): None for c in set(text) if not known >= set(c.encode())})
        ids = ours.encode(text, allow_special=True)
        assert ids == theirs.encode(text, add_special_tokens=False).ids
        assert ours.decode(ids) == theirs.decode(ids, skip_special_tokens=False)
    assert ours.vocab_size == theirs.get_vocab_size()


@pytest.mark.parametrize("name", [pytest.param(GPT2, marks=pytest.mark.sweep), ROBERTA, SMOL])
def test_a_real_file_gives_the_librarys_ids(name, hub_tokenizers, lesson_text):
    assert_same_ids(opened(name), hub_file(name), [lesson_corpus().held_out[:100_000], *many_scripts(1, 500)])


@pytest.mark.parametrize("name", [GPT2, ROBERTA, SMOL])
@pytest.mark.sweep
def test_a_real_file_is_extended_saved_and_exported(name, tmp_path, hub_tokenizers):
    tok, text = opened(name), " ".join(everyday("Kannada"))
    more = bpe.extend(tok, text, 200)
    old, new = range(tok.next_id), more.vocab[-200:]
    assert list(map(more.token_of, old)) == list(map(tok.token_of, old))
    assert list(map(more.id_of, new)) == list(range(tok.next_id, tok.next_id + 200))
    curve = bpe.curve(more, text)
    assert curve[len(tok.merges)] == bpe.tokens_per_word(tok, text) > 2 * curve[-1]
    assert curve[1000] == bpe.tokens_per_word(tok.after(1000), text)
    assert more.after(len(tok.merges)) == tok

    more.save(tmp_path / "ours.json")
    assert bpe.Tokenizer.load(tmp_path / "ours.json") == more
    save_huggingface(more, tmp_path / "tokenizer.json")
    assert_same_ids(more, tmp_path / "tokenizer.json", [text, *many_scripts(2, 100)])
    model = tokenizers.Tokenizer.from_file(str(tmp_path / "tokenizer.json")).model
    for token in new:  # each can be reached, in the library too
        assert [found.id for found in model.tokenize(visible_spelling(token))] == [more.id_of(token)]


def test_a_byte_that_smollm2_lacks_is_named_until_it_is_added(hub_tokenizers):
    with pytest.raises(ValueError, match="the byte 04 has no ID"):
        opened(SMOL).encode("a\x04b")
    assert bpe.extend(opened(SMOL), "\x04", 0).encode("\x04") == [opened(SMOL).next_id]


@cache
def split_file(behavior="isolated", pattern=LLAMA_3):
    """A file that the library trained itself, laid out as the newer models' are."""
    theirs = tokenizers.Tokenizer(tokenizers.models.BPE())
    split = pre_tokenizers.Split(tokenizers.Regex(pattern), behavior, invert=behavior == "removed")
    in_bytes = pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)
    theirs.pre_tokenizer, theirs.decoder = (
        pre_tokenizers.Sequence([split, in_bytes]),
        tokenizers.decoders.ByteLevel(),
    )
    trainer = tokenizers.trainers.BpeTrainer(
        vocab_size=1000, special_tokens=[END], initial_alphabet=in_bytes.alphabet(), show_progress=False
    )
    theirs.train_from_iterator([lesson_corpus().train[:20_000], *many_scripts(3, 200)], trainer)
    theirs.add_special_tokens(["<late>"])
    return theirs.to_str()


@pytest.mark.parametrize("behavior", ["isolated", "removed"])
def test_a_file_with_a_split_pattern(tmp_path, behavior, lesson_text):
    (tmp_path / "tokenizer.json").write_text(split_file(behavior), encoding="utf-8")
    texts = [lesson_corpus().held_out[:100_000], *many_scripts(4, 500)]
    assert_same_ids(from_huggingface(tmp_path), tmp_path / "tokenizer.json", texts)


@pytest.mark.parametrize("split", NAMED_SPLITS)
@pytest.mark.parametrize("base", ["bytes", "chars"])
def test_our_own_export_comes_back(tmp_path, base, split):
    texts = [text.replace(END, "") for text in many_scripts(5, 50)]
    tok = bpe.train(texts, 50, base=base, split=split, special={END: 5000})
    save_huggingface(tok, tmp_path / "t.json")
    back = from_huggingface(tmp_path / "t.json")
    assert (back.vocab, back.split, back.special, back.ids) == (tok.vocab, split, tok.special, [*tok.ids])
    assert back.encode(END.join(texts), True) == tok.encode(END.join(texts), True)


def test_bert_is_refused(hub_tokenizers):
    with pytest.raises(ValueError, match="WordPiece"):
        from_huggingface(hub_file("google-bert/bert-base-uncased"))


@pytest.mark.parametrize(
    ("content", "cause"),
    [("", "cut short"), ('{"model": {', "cut short"), ("[]", "not laid out"), ("{}", "not laid out")],
)
def test_a_file_that_is_no_tokenizer(tmp_path, content, cause):
    (tmp_path / "t.json").write_text(content)
    with pytest.raises(ValueError, match=rf"t\.json is {cause}"):
        from_huggingface(tmp_path / "t.json")


def test_each_format_given_in_place_of_the_other(tmp_path):
    tok = bpe.train("abab", 1)
    tok.save(tmp_path / "ours.json")
    assert from_huggingface(tmp_path / "ours.json") == tok
    save_huggingface(tok, tmp_path / "theirs.json")
    with pytest.raises(ValueError, match=r"Hugging Face's format.*from_huggingface"):
        bpe.Tokenizer.load(tmp_path / "theirs.json")


def test_the_version_3_file_opens():
    tok = bpe.Tokenizer.load(Path(__file__).parents[2] / "saved/v3-opened.json")
    assert tok.encode("cat", markers=True) == [0, 6, 5] and tok.merges[-1] == (" ", "c", 2)


def test_an_opened_file_has_all_that_a_tokenizer_offers(tmp_path):
    ours, theirs = bpe.train("abab", 1), from_huggingface(write_folder(tmp_path))
    offered = {name for name in dir(ours) if not name.startswith("_")}
    assert offered - set(dir(theirs)) == {"builds_every_token", "load", "merge_letters", "numbering"}
    assert isinstance(theirs, bpe.Tokenizer) and ours != theirs != ours


TEKKEN = '{\n "config": {\n "pattern": ".", "version": "v3"}, "vocab": []}'
SENTENCEPIECE = b"\n\x0e\n\x05<unk>\x15\x00\x00\x00\x00\x18\x02"


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("vocab.json", '{"a": 0, "model": 1}', "vocab.json and merges.txt.*save_pretrained"),
        ("merges.txt", "#version: 0.2\na b\n", "vocab.json and merges.txt.*save_pretrained.*GPT2Tokenizer"),
        ("tokenizer.model", SENTENCEPIECE, "SentencePiece.*save_pretrained"),
        ("tokenizer.model.v3", SENTENCEPIECE, "SentencePiece.*save_pretrained"),
        ("tokenizer.model", "IQ== 0\nIg== 1\n", "tiktoken file.*from_tiktoken"),  # as Llama 3's is
        ("mine.tiktoken", "IQ== 0\r\nIg== 1\r\n", "tiktoken file.*from_tiktoken"),
        ("model.gguf", b"GGUF\x03\x00\x00\x00", "GGUF.*gguf_file="),
        ("tekken.json", TEKKEN, "tekken.*save_pretrained"),
        ("tekken.json", '{"version": "v3", "vocab": []}', "tekken.*save_pretrained"),
        ("vocab.txt", "[PAD]\n[UNK]\n", "WordPiece"),
    ],
)
def test_another_format_is_named_with_the_way_on(tmp_path, name, content, said):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    for path in tmp_path, tmp_path / name:
        with pytest.raises(ValueError, match=said):
            from_huggingface(path)
        with pytest.raises(DataUnavailable, match=said):
            named_tokenizer(str(path))


def test_a_file_of_settings_or_an_empty_folder_is_named(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"there is no file .*tokenizer\.json"):
        from_huggingface(tmp_path)
    write_folder(tmp_path, tokenizer_config__json={"model_max_length": 9})
    with pytest.raises(ValueError, match="give the folder that it is in"):
        from_huggingface(tmp_path / "tokenizer_config.json")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_tokenizer_json_opens_under_any_name(tmp_path, encoding):
    (tmp_path / "vocab.json").write_text(trained("bytes"), encoding)
    assert from_huggingface(tmp_path / "vocab.json") == from_huggingface(write_folder(tmp_path / "plain"))


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for variable in "HOME", "USERPROFILE":
        monkeypatch.setenv(variable, str(tmp_path / "home"))
    tok = bpe.train("abab", 1)
    save_transformers(tok, "~/a/folder")
    tok.save("~/ours.json")
    assert (
        from_huggingface("~/a/folder").encode("ab") == bpe.Tokenizer.load("~/ours.json").encode("ab") == [256]
    )
    assert [path.name for path in tmp_path.iterdir()] == ["home"]
