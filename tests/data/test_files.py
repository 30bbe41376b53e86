"""A learner's files, as people really save them."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bpe_course import read_text, story
from bpe_course.data.files import MOST_BYTES, hold_out_passages, passages, read_path
from bpe_course.widgets import YourText
from tests.support.strategies import texts

CLEAN = "naïve ಕನ್ನಡ\n\nsecond line\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_marks_and_line_ends_make_no_difference(tmp_path, encoding, line_end):
    (tmp_path / "a.txt").write_bytes(CLEAN.replace("\n", line_end).encode(encoding))
    assert read_text(tmp_path / "a.txt") == read_text(str(tmp_path)) == CLEAN


def test_an_ascii_locale_makes_no_difference(tmp_path):
    (tmp_path / "a.txt").write_bytes(CLEAN.encode())
    code = "import sys, bpe_course as c; print(ascii((c.read_text(sys.argv[1]), c.message('Hindi')[:2])))"
    plain = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    printed = subprocess.check_output(
        [sys.executable, "-c", code, tmp_path], env=os.environ | plain, text=True
    )
    assert printed.strip() == ascii((CLEAN, "सभ"))


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("utf-32"),
        CLEAN.encode("utf-16")[:-1],
        "plain".encode("utf-16-le"),
        "naïve".encode("latin-1"),
        b"%PDF-1.4\n1 0 obj",
        b"PK\x03\x04\x14\x00word/document.xml",
        b"{\\rtf1 hello}",
    ],
)
def test_other_formats_are_named_with_the_remedy(tmp_path, content):
    (tmp_path / "essay.txt").write_bytes(content)
    with pytest.raises(ValueError, match=r"essay\.txt is not UTF-8 text.*Save As"):
        read_text(tmp_path)


def test_a_folder_gives_its_visible_text_files_in_order(tmp_path):
    for name in ["b.MD", "a.txt", "sub/c.txt", ".hidden.txt", ".git/d.txt", "picture.png"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(name)
    with pytest.warns(UserWarning, match=r"Skipped picture\.png"):
        assert read_text(tmp_path) == "a.txt\n\nb.MD\n\nsub/c.txt"


@pytest.fixture
def project(tmp_path):
    own = ["README.md", "data.csv", "src/main.py"]
    others = ["node_modules/a/README.md", "venv/b.py", "env3/pyvenv.cfg", "build/c.py"]
    for name in own + others:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(name)
    (tmp_path / ".gitignore").write_text("build/")
    (tmp_path / "logo.png").write_bytes(b"\x89PNG\0")
    return tmp_path


def read_in_the_widget(path):
    widget = YourText({"Example": "before"})
    widget.path.value = str(path)
    next(button for button in widget.children[2].children if button.description == "Read").click()
    return widget


def test_the_widget_reads_a_projects_own_files_and_says_what_it_skipped(project):
    assert read_path(project).skipped == {
        ".gitignore": "hidden",
        "build/": "in .gitignore",
        "env3/": "installed packages",
        "logo.png": "not UTF-8 text",
        "node_modules/": "installed packages",
        "venv/": "installed packages",
    }
    widget = read_in_the_widget(project)
    assert widget.text == "README.md\n\ndata.csv\n\nsrc/main.py"
    for said in "data.csv", "src/main.py", "node_modules/", "installed packages", "logo.png":
        assert said in widget.status.value


def test_read_text_keeps_its_choice_of_files_and_can_take_the_rest(project):
    with pytest.warns(UserWarning, match=r"data\.csv.*src/main\.py.*every_file=True"):
        assert read_text(project) == "README.md\n\nnode_modules/a/README.md"
    with pytest.warns(UserWarning, match=r"logo\.png \(not UTF-8 text\)"):
        assert read_text(project, every_file=True) == "README.md\n\ndata.csv\n\nsrc/main.py"


def test_an_unreadable_file_is_named_and_skipped(project, monkeypatch):
    def read_bytes(path, read=Path.read_bytes):  # as root, no file's mode would stop us
        if path.name == "data.csv":
            raise PermissionError(13, "Permission denied")
        return read(path)

    monkeypatch.setattr(Path, "read_bytes", read_bytes)
    assert read_path(project).skipped["data.csv"] == "Permission denied"
    widget = read_in_the_widget(project)
    assert widget.text == "README.md\n\nsrc/main.py" and "Permission denied" in widget.status.value


@pytest.mark.skipif(os.name == "nt", reason="Windows has no named pipes in folders")
def test_links_and_pipes_neither_loop_nor_hang(project):
    (project / "loop").symlink_to(project)
    (project / "broken.txt").symlink_to(project / "gone")
    os.mkfifo(project / "pipe.txt")
    reading = read_path(project)
    assert len(reading.texts) == 3 and {"loop/", "broken.txt", "pipe.txt"} <= reading.skipped.keys()


@pytest.mark.parametrize("pasted", ['"{}"', "'{}'", ' "{}" ', "{} "])
def test_a_path_in_quotes_is_read(tmp_path, pasted):
    (file := tmp_path / "it's mine.txt").write_bytes(CLEAN.encode())
    assert read_text(pasted.format(file)) == read_in_the_widget(pasted.format(file)).text == CLEAN


def test_utf_16_in_the_other_byte_order(tmp_path):
    (tmp_path / "a.txt").write_bytes(("\ufeff" + CLEAN).encode("utf-16-be"))
    assert read_text(tmp_path / "a.txt") == CLEAN


@pytest.mark.parametrize(("content", "changed"), [(b"a\r\nb", True), (b"a\nb", False)])
def test_changed_line_ends_are_reported(tmp_path, content, changed):
    (tmp_path / "a.txt").write_bytes(content)
    assert ("line end" in read_in_the_widget(tmp_path).status.value.lower()) == changed


def test_a_small_limit_is_given_in_bytes(tmp_path):
    (tmp_path / "a.txt").write_text("a" * 101)
    with pytest.raises(ValueError, match="limit of 100 bytes"):
        read_text(tmp_path / "a.txt", limit=100)


def test_nothing_to_read_is_an_error(tmp_path):
    with pytest.raises(ValueError, match="no text or Markdown"):
        read_text(tmp_path)
    with pytest.raises(FileNotFoundError, match="absent"):
        read_text(tmp_path / "absent")


def test_the_limit_is_on_all_files_together(tmp_path):
    (tmp_path / "a.txt").write_bytes(b"a" * MOST_BYTES)
    assert len(read_text(tmp_path)) == MOST_BYTES
    (tmp_path / "b.txt").write_text("b")
    with pytest.raises(ValueError, match="20 MB"):
        read_text(tmp_path)


@given(texts, st.integers(2, 30))
def test_passages_lose_nothing(text, size):
    assert "".join(passages(text, size)) == text
    assert all(0 < len(part) <= size for part in passages(text, size))


@pytest.mark.parametrize("text", [story(), "图书馆" * 400])
def test_about_a_fifth_is_held_out(text):
    kept, held = ("".join(part) for part in hold_out_passages(text))
    assert sorted(kept + held) == sorted(text)
    assert 0.1 < len(held) / len(text) < 0.3


@pytest.mark.parametrize("text", ["", "short", " " * 9000])
def test_too_short_to_hold_out(text):
    with pytest.raises(ValueError, match="too short"):
        hold_out_passages(text)
