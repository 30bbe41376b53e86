"""my_tokenizer.py, and `yours`."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest
from nbformat import v4, write

from bpe_course.answers.cells import statements_in
from bpe_course.answers.program import Program
from bpe_course.data.places import NOTEBOOKS
from bpe_course.lessons import digest
from bpe_course.workspace import copy_lessons, is_course_folder, progress_in
from bpe_course.workspace.linking import combined, opened
from bpe_course.workspace.record import labelled
from bpe_course.workspace.tokenizer_file import TokenizerFile
from tests.support.learner import in_bare_python, in_kernel

COUNT = """
from collections import Counter

def neighbours(tokens):
    return zip(tokens, tokens[1:])

def count_pairs(tokens):
    return Counter(neighbours(tokens))  # mine
"""
REPLAY = """
def replay(text, merges):
    return list(text) if not merges else merge(replay(text, merges[:-1]), merges[-1])
"""
MERGE = """
def merge(tokens, pair):
    out, glued = [], False
    for token in tokens:
        glued = bool(out) and not glued and (out[-1], token) == tuple(pair)
        out.append(out.pop() + token if glued else token)
    return out
"""
AAB = {("a", "a"): 1, ("a", "b"): 1}
COUNT_AAB = "dict(count_pairs('aab'))"


@pytest.fixture
def folder(tmp_path):
    copy_lessons(tmp_path)
    return tmp_path


@pytest.fixture
def file(folder):
    in_kernel(folder, COUNT, "keep('count_pairs')")
    return folder / "my_tokenizer.py"


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def test_check_keeps_what_passes_and_a_later_failure_removes_nothing(folder):
    wrong = "def count_pairs(tokens):\n    return {}\ncheck(count_pairs)"
    said = in_kernel(folder, COUNT, "check(count_pairs)", wrong, "yours('count_pairs')('aa')")
    assert "Kept in my_tokenizer.py" in said and "Running on your count_pairs" in said
    assert "Counter({('a', 'a'): 1})" in said
    assert in_bare_python(folder, COUNT_AAB) == AAB
    assert progress_in(folder).passed == {"count_pairs"}


@pytest.mark.parametrize(
    "cells",
    [
        ["import collections as c", "count_pairs = lambda t: c.Counter(\n  zip(t, t[1:]))"],
        ["from functools import cache", COUNT.replace("def count", "@cache\ndef count")],
        [COUNT, "def loud(f):\n  return lambda t: f(t)\n@loud\ndef count_pairs(t):\n  return Counter(neighbours(t))"],
        [COUNT, "def loud(f):\n  def inner(t): return f(t)\n  return inner", "count_pairs = loud(count_pairs)"],
        [COUNT, "mine = count_pairs\ncount_pairs = mine", "%time 1"],
        ["STEP = {}", "for n in 'x': STEP[n] = 1", COUNT.replace("[1:]", "[STEP['x']:]")],
        ["import re\nTWO = re.compile('(?=(.)(.))', re.S)", COUNT.replace("zip(tokens, tokens[1:])", "TWO.findall(tokens)")],
        ["import collections.abc", "class Bag(collections.Counter): pass", COUNT.replace("n Counter", "n Bag")],
        [COUNT, "import functools as f\ndef n(k, t): return k(neighbours(t))\ncount_pairs = f.partial(n, Counter)"],
        ["import bpe_core as bpe", COUNT + "\ndef count_pairs(t):\n  t or display(bpe)\n  return Counter(neighbours(t))"],
    ],
)  # fmt: skip
@pytest.mark.sweep
def test_any_style_of_answer_runs_without_the_course(folder, cells):
    assert in_kernel(folder, *cells, "keep('count_pairs')").endswith("Kept in `my_tokenizer.py`.\n")
    assert in_bare_python(folder, COUNT_AAB) == AAB


def test_open_is_not_copied_and_a_table_stays_short(folder):
    table = "TABLE = {value: chr(value) for value in range(256)}"
    in_kernel(folder, table, "def decode(i):\n    return TABLE[i], open.__name__", "keep('decode')")
    kept = (folder / "my_tokenizer.py").read_text(encoding="utf-8")
    assert "import" not in kept and kept.count("\n") < 60
    assert in_bare_python(folder, "decode(97)") == ("a", "open")


def test_an_answer_that_needs_the_course_does_not_break_the_import(folder, file):
    cells = [
        "import bpe_core as bpe\nfrom bpe_course import story\nTOK = bpe.train(story(), 3)",
        "def tokens_per_word(tok: bpe.Tokenizer, text, other=TOK):\n    return len(tok.tokens(text)) / len(text.split())",
    ]
    in_kernel(folder, *cells, "keep('tokens_per_word')")
    assert in_bare_python(folder, COUNT_AAB) == AAB
    assert "Running on your tokens_per_word." in in_kernel(folder, "yours('tokens_per_word')")


@pytest.mark.parametrize("ours", ["merge = yours('merge')", "from bpe_core.plain import merge"])
@pytest.mark.sweep
def test_our_version_fills_a_gap_until_the_learner_passes(folder, ours):
    file = folder / "my_tokenizer.py"
    in_kernel(folder, ours, REPLAY, "keep('replay')")
    assert "# The course's version, not yours.\ndef merge(tokens, pair):" in file.read_text()
    assert in_bare_python(folder, "replay('aab', [('a', 'b')])") == ["a", "ab"]
    said = in_kernel(folder, "yours('merge', 'replay')", "from my_tokenizer import merge", "keep('merge')")
    assert "Running on your replay, and on our merge." in said and "does not count as yours" in said

    in_kernel(folder, MERGE, "keep('merge')", ours, REPLAY, "keep('replay')")
    assert "The course's version" not in file.read_text() and file.read_text().count("def merge") == 1
    assert in_bare_python(folder, "replay('aab', [('a', 'b')])") == ["a", "ab"]


@pytest.mark.parametrize(
    "cell",
    [
        "from bpe_core.plain import merge",
        "from bpe_core.plain import merge as m\ndef merge(t, p): return m(t, p)",
        "import bpe_core.plain\nmerge = lambda t, p: bpe_core.plain.merge(t, p)",
    ],
)
@pytest.mark.sweep
def test_our_solution_is_not_called_theirs(folder, cell):
    said = in_kernel(folder, cell, "keep('merge')", "yours('merge')")
    assert "does not count as yours" in said and "Running on our merge" in said
    assert not progress_in(folder).passed and not (folder / "my_tokenizer.py").exists()


def test_a_kept_function_serves_a_later_answer_and_shows_its_lines(folder):
    in_kernel(folder, MERGE, "keep('merge')")
    cells = [
        "merge = yours('merge')",
        REPLAY,
        "check(replay)",
        "import inspect; print(inspect.getsource(merge))",
    ]
    said = in_kernel(folder, *cells)
    assert "Running on your merge" in said and "replay passes" in said and MERGE.strip() in said
    assert (folder / "my_tokenizer.py").read_text().count("glued = bool") == 1


@pytest.mark.sweep
def test_helpers_of_one_name_do_not_break_each_other(folder):
    answer = "N = {}\nmax = 1\ndef step(): return N * max\ndef {}(): return f'{{step()}} step'"
    for n, name in enumerate(["merge", "replay", "decode", "merge"]):
        in_kernel(folder, answer.format(n, name), f"keep('{name}')")
    assert in_bare_python(folder, "(merge(), replay(), decode(), max(1, 2))") == (
        "3 step", "1 step", "2 step", 2,
    )  # fmt: skip


@pytest.mark.parametrize("name", ["merge", "set_by_a_teacher"])
@pytest.mark.sweep
def test_a_helper_that_has_an_exercises_name_is_not_that_answer(folder, name):
    in_kernel(folder, f"def {name}(): return 'helper'\ndef replay(): return {name}()", "keep('replay')")
    assert "Running on our merge, until you have passed it.\n" in in_kernel(folder, "yours('merge')")
    in_kernel(folder, f"def {name}(): return 'answer'", f"keep('{name}')")
    assert in_bare_python(folder, f"(replay(), {name}())") == ("helper", "answer")


def test_an_answer_from_a_file_of_the_learners_is_copied(folder):
    (folder / "mine.py").write_text(COUNT)
    in_kernel(folder, "import sys; sys.path.append('.')\nfrom mine import count_pairs", "keep('count_pairs')")
    (folder / "mine.py").unlink()
    assert in_bare_python(folder, COUNT_AAB) == AAB


def test_a_new_answer_takes_the_old_ones_helpers_away(folder, file):
    in_kernel(folder, "def count_pairs(tokens): return 7", "keep('count_pairs')")
    assert file.read_text().endswith('"""\n\n\ndef count_pairs(tokens): return 7\n')


def test_two_kernels_at_once_undo_nothing(folder):
    def lesson(letter):
        in_kernel(folder, *(f"def {letter}{n}(): return {n}\nkeep('{letter}{n}')" for n in range(8)))

    with ThreadPoolExecutor() as pool:
        list(pool.map(lesson, "ab"))
    assert (
        in_bare_python(folder, "[globals()[x + str(n)]() for x in 'ab' for n in range(8)]") == [*range(8)] * 2
    )
    assert len(progress_in(folder).passed) == 16


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_learners_edits_stay_and_are_used(folder, file, encoding):
    extra = "\n# naïve\ndef step(): return 'mine'\n\nif __name__ == '__main__':\n    input(step())\n"
    text = file.read_text().replace("    return Counter", '    "edited"\n    return Counter') + extra
    file.write_text(text, encoding, newline="\r\n")
    cells = ["print(yours('count_pairs').__doc__)", "def step(): return 1\ndef merge(): return step()"]
    said = in_kernel(folder, *cells, "keep('merge')", COUNT, "keep('count_pairs')")
    assert "your count_pairs.\nedited" in said and "keeps the `count_pairs` that you edited" in said
    assert in_bare_python(folder, "(step(), merge(), count_pairs.__doc__)") == ("mine", 1, "edited")
    assert set(text.splitlines()) <= set(file.read_text("utf-8").splitlines())


def test_an_edit_is_set_aside_when_the_answer_changes_too(folder, file):
    edit(file, "# mine", "# my note")
    said = in_kernel(folder, "def count_pairs(tokens): return 7", "keep('count_pairs')")
    assert "is now `count_pairs_edited`" in said and "# my note" in file.read_text()
    assert in_bare_python(folder, "(count_pairs(''), dict(count_pairs_edited('aab')))") == (7, AAB)


def test_a_deleted_function_returns_only_when_it_passes_again(folder, file):
    file.write_text("# Empty on purpose\n")
    in_kernel(folder, MERGE, "keep('merge')")
    assert "count_pairs" not in file.read_text()
    in_kernel(folder, COUNT, "keep('count_pairs')")
    assert in_bare_python(folder, COUNT_AAB) == AAB and "# Empty on purpose" in file.read_text()


def test_a_deleted_file_is_written_again_whole(folder, file):
    file.unlink()
    in_kernel(folder, MERGE, "keep('merge')")
    assert in_bare_python(folder, COUNT_AAB) == AAB


def test_a_syntax_error_blocks_nothing_and_loses_nothing(folder, file):
    edit(file, "def neighbours", "deff neighbours")
    broken = file.read_bytes()
    said = in_kernel(folder, MERGE, "keep('merge')", "yours('count_pairs')")
    assert said.count("has a mistake on line 9") == 2 and "Running on your count_pairs" in said
    assert file.read_bytes() == broken
    edit(file, "deff", "def")
    in_kernel(folder, COUNT, "keep('count_pairs')")
    assert in_bare_python(folder, "merge('ab', 'ab')") == ["ab"]


def test_a_wrong_edit_gives_way_to_the_version_that_passed(folder, file):
    edit(file, "[1:]", "[2:]")
    said = in_kernel(folder, "count_pairs = yours('count_pairs')", COUNT_AAB)
    assert "does not pass its check" in said and str(AAB) in said and "[2:]" in file.read_text()


def test_a_passed_function_is_not_used_once_its_helper_is_broken(folder):
    cells = [
        COUNT,
        "keep('count_pairs')",
        "neighbours = None",
        "count_pairs = yours('count_pairs')",
        COUNT_AAB,
    ]
    assert str(AAB) in in_kernel(folder, *cells)


def test_a_file_that_cannot_be_written_stops_nothing(folder):
    (folder / "my_tokenizer.py").symlink_to(folder / "nowhere/file.py")
    assert "could not be kept" in in_kernel(folder, COUNT, "keep('count_pairs')")
    assert progress_in(folder).passed == {"count_pairs"}


def test_nothing_is_written_outside_a_course_folder(tmp_path):
    assert "Running on your count_pairs" in in_kernel(
        tmp_path, COUNT, "keep('count_pairs')", "yours('count_pairs')"
    )
    assert not list(tmp_path.iterdir())
    copy_lessons(tmp_path / "notebooks")
    assert is_course_folder(tmp_path / "notebooks")
    (tmp_path / "bpe_course").mkdir()
    assert not is_course_folder(tmp_path / "notebooks") and not is_course_folder(NOTEBOOKS)


@pytest.mark.sweep
def test_nothing_is_written_under_nbval(folder):
    cell = v4.new_code_cell(f"from bpe_course import check\n{COUNT}\nassert check(count_pairs)")
    write(v4.new_notebook(cells=[cell]), folder / "mine.ipynb")
    command = [sys.executable, "-m", "pytest", "--nbval-lax", "--nbval-current-env", "mine.ipynb"]
    assert subprocess.run(command, cwd=folder).returncode == 0
    assert not (folder / "my_tokenizer.py").exists() and not (folder / ".bpe-course").exists()


TANGLED = ["from math import e as a", "from math import pi as a", "from math import tau as b", "a = b + 1", "b = a * 2", "a = 3", "T.append(a)", "T.append(b)", "T = [a]", "a = sum(T)", "def f(): return a", "def f(x=b): return x", "b = f()", "T[0] = f()"]  # fmt: skip


def given_by(source, name):
    exec(source, names := {})
    return names[name]()


@pytest.mark.parametrize("seed", range(20))
def test_lines_that_depend_on_their_order_keep_it_through_many_passes(tmp_path, seed):
    random, file, written, answers, values = Random(seed), TokenizerFile.read(tmp_path), {}, {}, {}
    for name in random.choices(["merge", "replay"], k=8):
        lines = ["a, b, T = 1, 2, [0]", "def f(): return 7", *random.choices(TANGLED, k=random.randint(1, 7))]
        source = "\n".join([*lines, f"def {name}(): return a, b, T, f()"])
        answers[name] = opened(Program.of(name, statements_in(source)))
        wanted = combined(answers)
        file.take(wanted, written, restore=wanted)
        written = {label: digest(statement.text) for label, statement in labelled(wanted).items()}
        values[name] = given_by(source, name)
        assert {each: given_by(file.text, each) for each in values} == values, file.text
