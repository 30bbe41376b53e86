import json
import subprocess
import sys
from pathlib import Path

import pytest
import regex
from hypothesis import given

import bpe_core as bpe
from bpe_core.numbering import Numbering
from bpe_core.terms import BYTES
from bpe_course.data.texts import CAT
from tests.support.strategies import bases, splits, texts

SAVED = Path(__file__).parents[1] / "saved"


@given(texts, bases, splits)
def test_save_and_load(tmp_path_factory, text, base, split):
    path = tmp_path_factory.getbasetemp() / "round-trip.json"
    tok = bpe.train(text, 40, base=base, split=split, min_count=1, special=["<|endoftext|>", '"\n%41'])
    tok.save(path)
    loaded = bpe.Tokenizer.load(path)
    assert loaded == tok
    assert loaded.encode(text, allow_special=True) == tok.encode(text, allow_special=True)


def test_version_1_files_open():
    """These two files are what users have on disk. Never regenerate them."""
    assert bpe.Tokenizer.load(SAVED / "v1-chars.json").encode("the hat") == [13, 4, 10]
    tok = bpe.Tokenizer.load(SAVED / "v1-bytes.json")
    assert tok.tokens("ಕ 5%") == ["ಕ".encode(), b" 5%"]
    assert tok.encode("ಕ<end>", allow_special=True) == [257, 260]


def test_file_resaved_on_windows(tmp_path):
    text = (SAVED / "v1-bytes.json").read_text(encoding="utf-8")
    (tmp_path / "t.json").write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert bpe.Tokenizer.load(tmp_path / "t.json") == bpe.Tokenizer.load(SAVED / "v1-bytes.json")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 4}, "newer"),
        ({"version": 2}, '"ids" is missing'),
        ({"version": "1"}, "version"),
        ({"format": "other"}, "not a tokenizer"),
        ({"base": "words"}, "base"),
        ({"merges": [["a", "zz", 2]]}, "merge 1 uses the unknown token 'zz'"),
        ({"merges": [[1, 1, 2]]}, "not a string"),
        ({"merges": ["at3"]}, "merge 1 is not"),
        ({"merges": None}, "merges"),
        ({"alphabet": ["a", "a"]}, "alphabet"),
        ({"special": {"<s>": 0}}, "ID of '<s>'"),
        ({"split": "gpt9"}, "split takes"),
        ({"split": {"engine": "re", "pattern": "(", "flags": 0}}, "missing \\)"),
        ({"split": {"engine": "regex", "pattern": "((ab){9999}){9999}", "flags": 0}}, "repeat counts"),
    ],
)
def test_faulty_file(tmp_path, change, cause):
    path = tmp_path / "faulty.json"
    path.write_text(json.dumps(json.loads((SAVED / "v1-chars.json").read_bytes()) | change))
    with pytest.raises(ValueError, match=f"faulty.json.*{cause}"):
        bpe.Tokenizer.load(path)


@pytest.mark.parametrize(
    "content",
    [b"", (SAVED / "v1-bytes.json").read_bytes()[:-9], b"\xff\xd8\xff", b"[" * 99_999],
    ids=["empty", "cut", "picture", "nested"],
)
def test_file_cut_short_or_not_json(tmp_path, content):
    (tmp_path / "cut.json").write_bytes(content)
    with pytest.raises(ValueError, match=r"cut\.json is cut short"):
        bpe.Tokenizer.load(tmp_path / "cut.json")


def test_failed_save_keeps_the_old_file(tmp_path, monkeypatch):
    path = tmp_path / "t.json"
    path.write_text("old")

    def full_disk(*_):
        raise OSError(28, "No space left on device")

    with pytest.raises(ValueError, match="repeat counts"):
        bpe.train(CAT, 2, split=regex.compile("a{20000}")).save(path)
    monkeypatch.setattr(Path, "replace", full_disk)
    with pytest.raises(OSError, match=r"No space.*t\.json"):
        bpe.train(CAT, 2).save(path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_the_version_2_file_opens():
    """This file is what users have on disk. Never regenerate it."""
    tok = bpe.Tokenizer.load(SAVED / "v2-bytes.json")
    assert tok.encode("<s>at ಕ  <mask>", allow_special=True) == [0, 2, 4, 11, 12]
    assert tok.decode([20, 2]) == "spare%at"
    assert (tok.vocab_size, tok.next_id) == (12, 21)


@pytest.mark.parametrize("name", ["v1-bytes.json", "v1-chars.json", "v2-bytes.json"])
def test_a_stored_file_is_written_again_as_it_was(tmp_path, name):
    bpe.Tokenizer.load(SAVED / name).save(tmp_path / name)
    assert json.loads((tmp_path / name).read_bytes()) == json.loads((SAVED / name).read_bytes())


MARKED = bpe.train(CAT, 2, special=["<s>"])


@pytest.mark.parametrize(
    ("tok", "version"),
    [
        (bpe.extend(bpe.train(CAT, 2), CAT, 2), 1),
        (bpe.train(CAT, 2, special={"<s>": 1000}), 1),
        (bpe.Tokenizer(BYTES, [], numbering=Numbering(range(256))), 1),
        (bpe.extend(MARKED, CAT, 1).after(2), 1),
        (bpe.extend(MARKED, CAT, 1), 2),  # a merge comes after the special token
        (bpe.extend(bpe.train(CAT, 2, base="chars"), "zz", 1), 2),  # a letter comes after the merges
        (bpe.Tokenizer(BYTES[1:], [], numbering=Numbering(range(255))), 2),
    ],
)
def test_version_2_is_written_only_when_it_is_needed(tmp_path, tok, version):
    tok.save(tmp_path / "t.json")
    assert json.loads((tmp_path / "t.json").read_bytes())["version"] == version
    assert bpe.Tokenizer.load(tmp_path / "t.json") == tok


@pytest.mark.parametrize(
    "change",
    [
        {"ids": [1]},
        {"ids": ["1"] * 9},
        {"spare": [[2, "x"]]},
        {"spare": [7]},
        {"absorbing": None},
        {"absorbing": ["<x>"]},
    ],
)
def test_faulty_version_2_file(tmp_path, change):
    path = tmp_path / "faulty.json"
    path.write_text(json.dumps(json.loads((SAVED / "v2-bytes.json").read_bytes()) | change))
    with pytest.raises(ValueError, match=r"faulty\.json cannot be loaded"):
        bpe.Tokenizer.load(path)


@pytest.mark.parametrize("name", ["v1-bytes.json", "v2-bytes.json"])
def test_a_subclass_loads_as_itself(name):
    class Mine(bpe.Tokenizer):
        pass

    tok = Mine.load(SAVED / name)
    assert type(tok) is type(tok.after(1)) is Mine
    assert tok.encode("at ಕ") == bpe.Tokenizer.load(SAVED / name).encode("at ಕ")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such permissions")
def test_saving_keeps_a_files_permissions_and_a_link_to_it(tmp_path):
    (file := tmp_path / "t.json").touch(0o600)
    (link := tmp_path / "link.json").symlink_to(file)
    MARKED.save(link)
    assert (bpe.Tokenizer.load(file), file.stat().st_mode & 0o777, link.is_symlink()) == (MARKED, 0o600, True)


def test_the_core_loads_nothing_of_interop():
    code = "import sys, bpe_core as b; b.curve(b.extend(b.Tokenizer.load(sys.argv[1]), 'atat', 1), 'at'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code, SAVED / "v2-bytes.json"], text=True)
    assert "bpe_core.training" in loaded and "interop" not in loaded
