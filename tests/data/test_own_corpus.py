"""`lesson_corpus(path)`: a corpus from a learner's own files."""

import re
import textwrap
from pathlib import Path

import pytest

import bpe_core as bpe
from bpe_course import everyday, lesson_corpus, message, show, story
from bpe_course.data import own_corpus
from bpe_course.data.corpus import Corpus, hold_out
from bpe_course.data.files import MOST_BYTES

ESSAYS = ["\n\n".join(everyday()[n : n + 10]) for n in range(0, 200, 10)]


def folder_of(texts, folder):
    for n, text in enumerate(texts):
        (folder / f"{n:03}.txt").write_bytes(text.encode())
    return folder


def words(texts):
    return " ".join(texts).split()


def test_each_file_is_a_document_and_every_fifth_is_held_out(tmp_path):
    corpus = lesson_corpus(folder_of(ESSAYS, tmp_path))
    assert corpus.documents == tuple(ESSAYS)
    assert corpus.held_out == "\n".join(ESSAYS[4::5])
    assert corpus.train == "\n".join(hold_out(ESSAYS)[0])
    assert corpus.notes == ("We read 000.txt, 001.txt, 002.txt, 003.txt, 004.txt and 15 more.",)


def test_a_path_may_be_a_string_that_starts_at_home(tmp_path, monkeypatch):
    for name in "HOME", "USERPROFILE":
        monkeypatch.setenv(name, str(folder_of(ESSAYS, tmp_path).parent))
    assert lesson_corpus(f"~/{tmp_path.name}").documents == tuple(ESSAYS)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("between", ["\n", "\r\n", " "])
def test_one_file_of_kannada_is_cut_into_passages(tmp_path, encoding, between):
    (file := tmp_path / "kn.txt").write_bytes(between.join(everyday("Kannada")).encode(encoding))
    corpus = lesson_corpus(file)
    assert words(corpus.documents) == words(everyday("Kannada"))
    assert (len(corpus.train.split()), len(corpus.held_out.split())) == (3337, 820)
    assert "\r" not in corpus.train and "51 passages" in corpus.notes[-1]


def test_one_huge_file_among_small_ones_still_gives_a_fifth(tmp_path):
    corpus = lesson_corpus(folder_of([*"abcd", " ".join(ESSAYS), *"efghij"], tmp_path))
    assert len(corpus.train) / len(corpus.held_out) == pytest.approx(4, abs=0.2)


def test_source_code_keeps_its_lines_and_indentation(tmp_path):
    code = Path(bpe.__file__).with_name("tokenizer.py")
    corpus = lesson_corpus(code)
    assert "\n        return " in corpus.train and "\n        " in corpus.held_out


@pytest.mark.parametrize(
    "copy", [str, lambda text: textwrap.fill(text, 40, break_on_hyphens=False)], ids=["same", "wrapped"]
)
def test_a_copy_of_a_file_is_left_out(tmp_path, copy):
    corpus = lesson_corpus(folder_of([*ESSAYS[:4], copy(ESSAYS[0]), *ESSAYS[4:]], tmp_path))
    assert corpus.documents == tuple(ESSAYS)
    assert f"left out {len(' '.join(ESSAYS[0].split())):,} characters" in corpus.notes[-1]


def test_a_header_that_every_file_has_is_not_held_out(tmp_path):
    corpus = lesson_corpus(folder_of([f"{story()}\n{essay}" for essay in ESSAYS], tmp_path))
    assert corpus.train.startswith(story())
    assert not any(story()[n : n + 60] in corpus.held_out for n in range(len(story()) - 60))


def test_a_text_with_no_spaces_is_used_without_its_copies_and_its_long_words_are_explained(tmp_path):
    sentences = ["".join(chr(0x4E00 + n * k % 997) for k in range(1, 30)) + "。" for n in range(1, 300)]
    (file := tmp_path / "zh.txt").write_bytes("".join(sentences + sentences[7:99]).encode())
    corpus = lesson_corpus(file)
    assert "".join(corpus.documents) == "".join(sentences)
    assert "few spaces" in corpus.notes[-1] and max(map(len, corpus.example_words)) == 21


def test_the_space_before_the_examples_is_explained_if_the_text_has_lines_for_words(tmp_path):
    assert "follow a line end" not in " ".join(lesson_corpus(folder_of(ESSAYS, tmp_path)).notes)
    tables = ["\n".join(f"{month},{row},{row * month}" for row in range(100)) for month in range(1, 21)]
    corpus = lesson_corpus(folder_of(tables, tmp_path))
    assert "follow a line end" in " ".join(corpus.notes)
    assert "All 20 documents." in repr(show.held_out(corpus))


def test_what_is_not_the_learners_text_is_skipped_and_named(tmp_path):
    (folder_of(ESSAYS, tmp_path) / ".git").mkdir()
    (tmp_path / ".git" / "config").write_text("[core]")
    (tmp_path / "cat.png").write_bytes(b"\x89PNG\0")
    corpus = lesson_corpus(tmp_path)
    assert corpus.documents == tuple(ESSAYS)
    assert "We skipped .git/ (hidden), cat.png (not UTF-8 text)." in repr(show.about_corpus(corpus))


@pytest.mark.parametrize(("limit", "most"), [("MOST_WORDS", 3000), ("MOST_SIZE", 16_000)])
def test_a_large_folder_is_sampled_from_end_to_end(tmp_path, monkeypatch, limit, most):
    monkeypatch.setattr(own_corpus, limit, most)
    corpus = lesson_corpus(folder_of(ESSAYS, tmp_path))
    taken = [ESSAYS.index(document) for document in corpus.documents]
    assert len(taken) == 10 and taken[0] == 0 and taken[-1] >= 17
    assert "To keep the lessons quick" in corpus.notes[1]


@pytest.mark.parametrize(
    ("texts", "said"),
    [
        ([" ".join(everyday())[:4999]], r"at least 5,000 characters .* it has 4,99[89]\."),
        ([message()] * 100, f"it has {len(message())}\\. .* copy earlier text"),
        (["", " \n"], r"it has 0\."),
        ([], "holds no text files"),
        (["%PDF-1.7"], r"000.txt \(not UTF-8 text\)"),
        (["a" * (MOST_BYTES // 2 + 1)] * 2, "limit of 20 MB"),
    ],
    ids=["short", "copies", "blank", "empty", "PDF", "huge"],
)
def test_a_folder_that_will_not_do_is_explained(tmp_path, texts, said):
    with pytest.raises(ValueError, match=said):
        lesson_corpus(folder_of(texts, tmp_path))


@pytest.mark.parametrize("path", ["absent", ""])
def test_a_wrong_path_is_explained(path):
    with pytest.raises((FileNotFoundError, ValueError), match=r"no file or folder|Give the path"):
        lesson_corpus(path)


def test_the_examples_come_from_the_learners_text(tmp_path):
    corpus = lesson_corpus(folder_of(ESSAYS, tmp_path))
    counts = [corpus.train.split().count(word.strip()) for word in corpus.example_words]
    assert corpus.example_words[0] == " the" and min(counts[:3]) > 10 and counts[3:] == [0, 0]
    assert corpus.example_text and ESSAYS[4].startswith(corpus.example_text)


def test_the_pictures_of_a_corpus():
    corpus = Corpus("", "", ("a b",) * 11)
    assert repr(show.about_corpus(corpus)).split() == ["11", "documents", "22", "words"]
    assert re.search(r"1\s2\s3\s4\s6\s7\s8\s9\s11\sHeld out\s5\s10\s", repr(show.held_out(corpus)))


def test_a_close_up_has_room_for_every_end_and_level():
    plot = show.close_up({"ours": [9.0, 3.0]}, {"theirs": 7.0})
    assert plot.chart.panes[0].y.high == 14 and plot.description.endswith("The lowest is ours, at 3.00.")
