"""The parts of the browser edition that can be tried without a browser."""

import asyncio
import subprocess
import sys
from types import SimpleNamespace

import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

import bpe_core as bpe
from bpe_course import everyday, gpt
from bpe_course.classroom.export import export, live
from bpe_course.classroom.export.live import packages
from bpe_course.classroom.export.live.kernel.mirror import Mirror
from bpe_course.classroom.site_packages import libraries
from bpe_course.stand_ins import regex as our_regex
from bpe_course.stand_ins import tiktoken as our_tiktoken
from bpe_course.views import tiles
from tests.support.strategies import texts

LETTERS = [*"aé \r\n\x1c\u0301\u200d\ufe0f\u0600\u1100\u1161\u11a8가각🇮🇳👩🏽\udc80", *"क्षिಕ್ಷಿ"]
IN_A_BROWSER = """
import sys
from importlib.metadata import packages_distributions
sys.path.insert(0, sys.argv[1])
sys.modules.update(dict.fromkeys(packages_distributions().keys() - {*sys.argv, *sys.modules, *sys.stdlib_module_names}))
from bpe_course import check, encode_chat, hint, show, solution, widgets, yours
from bpe_course.exercises.catalogue import catalogue
from bpe_course.lessons import notebooks
import bpe_browser.session, re
code = "".join(lesson.path.read_text(encoding="utf-8") for lesson in notebooks()[:13])
catalogue(), show.set_up(), [getattr(widgets, name) for name in re.findall(r"widgets\\.([A-Z]\\w+)", code)]
assert all(sys.modules[name].__file__.startswith(sys.argv[1]) for name in ["regex", "tiktoken", "bpe_core"])
"""


@pytest.fixture(scope="module")
def shipped(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shipped")
    for name, data in packages.edition_files().items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(our_regex, "CLASSES", folder / "regex_classes.json")
        yield folder


def test_parts_one_and_two_import_only_what_a_browser_has(shipped):
    there = libraries(packages.COURSE).values()
    allowed = {path.parts[0].partition(".")[0] for library in there for path in library.files}
    allowed |= {"colorama", "pexpect", "psutil", "ptyprocess"}  # which IPython needs outside a browser
    allowed |= {path.stem for path in shipped.iterdir()}
    command = [sys.executable, "-c", IN_A_BROWSER, shipped, *allowed]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("pattern", [*bpe.PATTERNS.values(), tiles.LETTER, tiles._SHAPELESS], ids=range(6))
@given(text=texts | st.text(st.sampled_from(LETTERS), max_size=20))
def test_the_stand_in_for_regex_cuts_as_regex_does(shipped, pattern, text):
    assert our_regex.compile(pattern.pattern).findall(text) == pattern.findall(text)


def test_what_the_stand_in_cannot_do_is_refused(shipped):
    assert [found[0] for found in our_regex.compile(r"\p{L}").finditer("a1ಕ", timeout=1)] == ["a", "ಕ"]
    assert our_regex.sub(r"\P{L}", "-", "a1ಕ") == regex.sub(r"\P{L}", "-", "a1ಕ")
    assert our_regex.findall(r"[\P{L}a]", "ab1") == regex.findall(r"[\P{L}a]", "ab1")
    for pattern in r"\p{Block=Cyrillic}", "[[:alpha:]]+", "[a[:^digit:]]":
        with pytest.raises(our_regex.error, match="installed course"):
            our_regex.findall(pattern, "a")


@pytest.mark.parametrize("name", ["Kannada", "Script=Han", "greek", "Old_Italic", "Sc", "Uppercase_Letter"])
def test_a_learner_in_a_browser_may_name_any_script_or_category(shipped, name):
    pattern, text = rf"\p{{{name}}}+|[^\p{{{name}}}]", "abCD ಕಿಟ 图书 αβ $€ 𐌀𐌁"
    assert our_regex.findall(pattern, text) == regex.findall(pattern, text) != list(text)


@pytest.fixture(scope="module", params=["cl100k_base", "o200k_base"])
def encoders(request, gpt_vocabularies):
    real = gpt(request.param)
    parts = {name: getattr(real, f"_{name}") for name in ["pat_str", "mergeable_ranks", "special_tokens"]}
    return real, our_tiktoken.Encoding(real.name, **parts)


@given(text=texts | st.sampled_from([*everyday("Kannada")[:3], "a" * 999, " " * 999, "ab" * 500]))
def test_the_stand_in_for_tiktoken_gives_its_ids(encoders, text):
    real, ours = encoders
    ids = ours.encode(text, disallowed_special=())
    assert ids == real.encode(text, disallowed_special=())
    assert (ours.decode(ids), ours.n_vocab) == (real.decode(ids), real.n_vocab)


def test_the_stand_in_for_tiktoken_treats_special_tokens_as_tiktoken_does(encoders):
    def answers(encoding):
        text = "a<|endoftext|> b<|endofprompt|>"
        with pytest.raises(ValueError, match="endofprompt"):
            encoding.encode(text, allowed_special={"<|endoftext|>"})
        return (
            encoding.encode(text, allowed_special="all"),
            encoding.encode(text, allowed_special={"<|endoftext|>"}, disallowed_special=()),
            [encoding.encode_single_token(token) for token in (" the", b"\xff", "<|endoftext|>")],
            encoding.special_tokens_set,
            encoding.token_byte_values(),
        )

    real, ours = encoders
    assert answers(ours) == answers(real)


class Store(dict):
    """What storage.js offers a kernel."""

    async def readAll(self):
        def file(path, data):
            return SimpleNamespace(
                path=path, saved=data, bytes=lambda: SimpleNamespace(to_bytes=lambda: data)
            )

        return [file(*item) for item in self.items()]

    async def write(self, path, data):
        self[path] = data
        return data

    async def remove(self, path):
        del self[path]


def test_two_kernels_share_their_changes_and_undo_none_of_each_others(tmp_path):
    store = Store({"a": b"1", "b": b"1", "later": b"signpost"})
    one, two = (Mirror(tmp_path / name, store, apart=["later"]) for name in "12")
    asyncio.run(one.pull()), asyncio.run(two.pull())
    (one.folder / "a").write_bytes(b"22")
    (two.folder / "b").unlink()
    for name in "later", "served", ".record/new":
        (two.folder / name).parent.mkdir(exist_ok=True)
        (two.folder / name).write_bytes(b"3")
    two.overlook(["served"])
    asyncio.run(one.push()), asyncio.run(two.push()), asyncio.run(one.pull())
    assert store == {"a": b"22", ".record/new": b"3", "later": b"signpost"}
    assert sorted(path.name for path in one.folder.rglob("*")) == [".record", "a", "new"]


def test_what_the_page_saves_while_a_cell_runs_is_kept(tmp_path):
    store = Store(dict.fromkeys(["my_tokenizer.py", "deleted", "record"], b"1"))
    kernel = Mirror(tmp_path, store)
    asyncio.run(kernel.pull())
    for name in "my_tokenizer.py", "new", "record":
        (tmp_path / name).write_bytes(b"the cell's")
    (tmp_path / "deleted").unlink()
    store |= (edits := dict.fromkeys(["my_tokenizer.py", "new", "deleted"], b"an edit"))
    asyncio.run(kernel.push()), asyncio.run(kernel.pull())
    assert store == edits | {"record": b"the cell's"}
    assert {file.name: file.read_bytes() for file in tmp_path.iterdir()} == store


def test_a_folder_called_live_that_is_not_ours_is_left_alone(tmp_path, monkeypatch):
    monkeypatch.setattr(live.lite, "must_be_installed", lambda: None)
    (tmp_path / "live").mkdir()
    with pytest.raises(FileExistsError, match="not written by this command"):
        export(tmp_path, live=True)
