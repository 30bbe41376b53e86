"""my_tokenizer.py, and `yours`."""

import os
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest

from bpe_course.answers.cells import statements_in
from bpe_course.answers.program import Program
from bpe_course.data.places import NOTEBOOKS
from bpe_course.lessons import digest
from bpe_course.workspace import copy_lessons, is_course_folder, progress_in, status
from bpe_course.workspace.linking import combined, opened, packages_needed
from bpe_course.workspace.record import Record, labelled
from bpe_course.workspace.tokenizer_file import TokenizerFile
from tests.support.learner import in_bare_python, in_kernel
from tests.support.styles import PLAIN, using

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
DECODE = "def decode(ids, vocab{}):\n    return ''.join(vocab[i] for i in ids) * {}"
AAB = {("a", "a"): 1, ("a", "b"): 1}
COUNT_AAB = "dict(count_pairs('aab'))"


@pytest.fixture
def folder(tmp_path):
    copy_lessons(tmp_path)
    return tmp_path


@pytest.fixture
def file(folder):
    in_kernel(folder, COUNT, "check(count_pairs)")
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


@pytest.mark.parametrize(
    "cells",
    [
        ["import collections as c", "count_pairs = lambda t: c.Counter(\n  zip(t, t[1:]))"],
        ["from functools import cache", "@cache\ndef one(): return 1", using("one()")],
        [COUNT, "def loud(f):\n  return lambda t: f(t)\n@loud\ndef count_pairs(t):\n  return Counter(neighbours(t))"],
        [COUNT, "def loud(f):\n  def inner(t): return f(t)\n  return inner", "count_pairs = loud(count_pairs)"],
        [COUNT, "mine = count_pairs\ncount_pairs = mine", "%time 1"],
        ["STEP = {}", "for n in 'x': STEP[n] = 1", COUNT.replace("[1:]", "[STEP['x']:]")],
        ["import re\nDOT = re.compile('.', re.S)", using("len(DOT.findall('a'))")],
        ["import collections.abc", "class Bag(collections.Counter): pass", COUNT.replace("n Counter", "n Bag")],
        [COUNT, "import functools as f\ndef n(k, t): return k(neighbours(t))\ncount_pairs = f.partial(n, Counter)"],
        ["import bpe_core as bpe", COUNT + "\ndef count_pairs(t):\n  t is None and display(bpe)\n  return Counter(neighbours(t))"],
    ],
)  # fmt: skip
@pytest.mark.sweep
def test_any_style_of_answer_runs_without_the_course(folder, cells):
    assert "Kept in my_tokenizer.py." in in_kernel(folder, *cells, "check(count_pairs)")
    assert in_bare_python(folder, COUNT_AAB) == AAB


@pytest.mark.sweep
def test_open_is_not_copied_and_a_table_stays_short(folder):
    table = "TABLE = {value: chr(value) for value in range(256)}"
    in_kernel(folder, table, DECODE.format("", "(TABLE[97] in 'a' + open.__name__)"), "check(decode)")
    kept = (folder / "my_tokenizer.py").read_text(encoding="utf-8")
    assert "import" not in kept and kept.count("\n") < 60
    assert in_bare_python(folder, "decode([1], 'ab')") == "b"


def test_an_answer_that_needs_a_package_says_so_and_does_not_break_the_import(folder, file):
    said = in_kernel(
        folder,
        "import bpe_core as bpe\ntok = bpe.train('the cat', 3, base='chars')",
        DECODE.format("=tok.vocab", 1),
        "check(decode)",
        "ONE = len(decode([0], 'a'))",
        MERGE.replace("glued = [], False", "glued = [], not ONE"),
        "check(merge)",
    )
    assert "decode works only where Python can import bpe_core, because it uses tok." in said
    assert "merge works only where Python can import bpe_core, because it uses ONE." in said
    assert in_bare_python(folder, COUNT_AAB) == AAB
    assert "Running on your decode and merge." in in_kernel(folder, "yours('decode', 'merge')")


@pytest.mark.parametrize(
    ("source", "packages"),
    [
        ("import numpy as np\ndef f(): return np.e", ["numpy"]),
        ("def f():\n    from regex import compile", ["regex"]),
        ("from a.b import c\nimport d, re\nT = c(d, re)\ndef f(t=T): pass", ["a", "d"]),
        ("import bpe_core as bpe\ndef f(tok: bpe.Tokenizer) -> bpe.Merge: pass", []),
        ("import numpy, os.path\ndef f(): return os.path", []),
    ],
)
def test_the_packages_that_an_answer_relies_on_are_known(source, packages):
    assert packages_needed(Program.of("f", statements_in(source))) == packages


def test_an_answer_that_calls_another_does_not_break_the_import_when_that_one_needs_a_package():
    needy = statements_in("import numpy\ndef merge(tokens, pair=numpy.e): pass")
    calling = statements_in("TRIED = merge([])\ndef replay(): return TRIED")
    guarded = [s.text.startswith("try:") for s in combined({"merge": needy, "replay": calling})]
    assert guarded == [True, True, True, False]


@pytest.mark.parametrize("ours", ["merge = yours('merge')", "from bpe_core.plain import merge"])
@pytest.mark.sweep
def test_our_version_fills_a_gap_until_the_learner_passes(folder, ours):
    file = folder / "my_tokenizer.py"
    in_kernel(folder, ours, REPLAY, "check(replay)")
    assert "# The course's version, not yours.\ndef merge(tokens, pair):" in file.read_text()
    assert in_bare_python(folder, "replay('aab', [('a', 'b')])") == ["a", "ab"]
    said = in_kernel(folder, "yours('merge', 'replay')", "from my_tokenizer import merge", "check(merge)")
    assert "Running on your replay, and on our merge." in said and "does not count as yours" in said

    in_kernel(folder, MERGE, "check(merge)", ours, REPLAY, "check(replay)")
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
    said = in_kernel(folder, cell, "check(merge)", "yours('merge')")
    assert "does not count as yours" in said and "Running on our merge" in said
    assert not progress_in(folder).passed and not (folder / "my_tokenizer.py").exists()


@pytest.mark.sweep
def test_a_kept_function_serves_a_later_answer_and_shows_its_lines(folder):
    in_kernel(folder, MERGE, "check(merge)")
    cells = [
        "merge = yours('merge')",
        REPLAY,
        "check(replay)",
        "import inspect; print(inspect.getsource(merge))",
    ]
    said = in_kernel(folder, *cells)
    assert "Running on your merge" in said and "replay passes" in said and MERGE.strip() in said
    assert (folder / "my_tokenizer.py").read_text().count("glued = bool") == 1


def set_by_a_teacher(folder, *names):
    """Set exercises whose answer is the exercise's own name. They are the quickest that there can be."""
    solutions = "".join(f"def {name}(): return {name!r}\n" for name in names)
    listed = f"EXERCISES = [Exercise(f, lambda: [()], []) for f in [{', '.join(names)}]]"
    (folder / "course_exercises.py").write_text(f"from bpe_course import Exercise\n{solutions}{listed}")


@pytest.mark.sweep
def test_helpers_of_one_name_do_not_break_each_other(folder):
    set_by_a_teacher(folder, *"abc")
    answer = "N = {0}\nmax = 1\ndef step(): return N * max\ndef {1}(): return '{1}' * (step() == {0})"
    for n, name in enumerate("abca"):
        assert "Kept in" in in_kernel(folder, answer.format(n, name), f"check({name})")
    assert in_bare_python(folder, "(a(), b(), c(), max(1, 2))") == ("a", "b", "c", 2)


@pytest.mark.parametrize(
    ("name", "answer"), [("merge", MERGE), ("b", "def b(): return 'b'")], ids=["ours", "b"]
)
@pytest.mark.sweep
def test_a_helper_that_has_an_exercises_name_is_not_that_answer(folder, name, answer):
    set_by_a_teacher(folder, *"ab")
    in_kernel(folder, f"def {name}(): return 'a'\ndef a(): return {name}()", "check(a)")
    assert "Running on our merge, until you have passed it.\n" in in_kernel(folder, "yours('merge')")
    assert "Kept in" in in_kernel(folder, answer, f"check({name})")
    assert in_bare_python(folder, "a()") == "a" and answer.strip() in (folder / "my_tokenizer.py").read_text()


@pytest.mark.sweep
def test_an_answer_from_a_file_of_the_learners_is_copied(folder):
    (folder / "mine.py").write_text(COUNT)
    in_kernel(folder, "import sys; sys.path.append('.')\nfrom mine import count_pairs", "check(count_pairs)")
    (folder / "mine.py").unlink()
    assert in_bare_python(folder, COUNT_AAB) == AAB


def test_a_new_answer_takes_the_old_ones_helpers_away(folder, file):
    in_kernel(folder, PLAIN, "check(count_pairs)")
    assert file.read_text().endswith(f'"""\n\n\n{PLAIN}')


@pytest.mark.sweep
def test_two_kernels_at_once_undo_nothing(folder):
    names = [f"{letter}{n}" for letter in "ab" for n in range(6)]
    set_by_a_teacher(folder, *names)

    def lesson(some):
        in_kernel(folder, *(f"def {name}(): return {name!r}\ncheck({name})" for name in some))

    with ThreadPoolExecutor() as pool:
        list(pool.map(lesson, [names[:6], names[6:]]))
    assert in_bare_python(folder, f"[globals()[name]() for name in {names}]") == names
    assert sorted(Record.read(folder).passed) == names


@pytest.mark.parametrize(
    "encoding", ["utf-8-sig", *(pytest.param(e, marks=pytest.mark.sweep) for e in ["utf-8", "utf-16"])]
)
def test_the_learners_edits_stay_and_are_used(folder, file, encoding):
    extra = "\n# naïve\ndef step(): return 'mine'\n\nif __name__ == '__main__':\n    input(step())\n"
    text = file.read_text().replace("    return Counter", '    "edited"\n    return Counter') + extra
    file.write_text(text, encoding, newline="\r\n")
    cells = ["print(yours('count_pairs').__doc__)", "def step(): return 1", DECODE.format("", "step()")]
    said = in_kernel(folder, *cells, "check(decode)", COUNT, "check(count_pairs)")
    assert "your count_pairs.\nedited" in said and "keeps the count_pairs that you edited" in said
    assert in_bare_python(folder, "(step(), decode([0], 'a'), count_pairs.__doc__)") == (
        "mine",
        "a",
        "edited",
    )
    assert set(text.splitlines()) <= set(file.read_text("utf-8").splitlines())


def test_an_edit_is_set_aside_when_the_answer_changes_too(folder, file):
    edit(file, "# mine", "# my note")
    said = in_kernel(folder, PLAIN, "check(count_pairs)")
    assert "is now count_pairs_edited" in said and "# my note" in file.read_text()
    assert in_bare_python(folder, "(count_pairs('aab'), dict(count_pairs_edited('aab')))") == (AAB, AAB)


@pytest.mark.sweep
def test_a_deleted_function_returns_only_when_it_passes_again(folder, file):
    file.write_text("# Empty on purpose\n")
    in_kernel(folder, MERGE, "check(merge)")
    assert "count_pairs" not in file.read_text()
    in_kernel(folder, COUNT, "check(count_pairs)")
    assert in_bare_python(folder, COUNT_AAB) == AAB and "# Empty on purpose" in file.read_text()


@pytest.mark.sweep
def test_a_deleted_file_is_written_again_whole(folder, file):
    file.unlink()
    in_kernel(folder, MERGE, "check(merge)")
    assert in_bare_python(folder, COUNT_AAB) == AAB


def test_a_syntax_error_blocks_nothing_and_loses_nothing(folder, file):
    edit(file, "def neighbours", "deff neighbours")
    broken = file.read_bytes()
    said = in_kernel(folder, MERGE, "check(merge)", "yours('count_pairs')")
    assert "merge passes, but is not kept. my_tokenizer.py has a mistake on line 9" in said
    assert "Running on your count_pairs" in said and "has a mistake on line 9" in status(folder)
    assert file.read_bytes() == broken
    edit(file, "deff", "def")
    in_kernel(folder, COUNT, "check(count_pairs)")
    assert in_bare_python(folder, "merge('ab', 'ab')") == ["ab"]


def test_a_wrong_edit_gives_way_to_the_version_that_passed(folder, file):
    edit(file, "[1:]", "[2:]")
    said = in_kernel(folder, "count_pairs = yours('count_pairs')", COUNT_AAB)
    assert "does not pass its check" in said and str(AAB) in said and "[2:]" in file.read_text()


def test_a_passed_function_is_not_used_once_its_helper_is_broken(folder):
    cells = [
        COUNT,
        "check(count_pairs)",
        "neighbours = None",
        "count_pairs = yours('count_pairs')",
        COUNT_AAB,
    ]
    assert str(AAB) in in_kernel(folder, *cells)


def test_a_file_that_cannot_be_written_stops_nothing(folder):
    (folder / "my_tokenizer.py").symlink_to(folder / "nowhere/file.py")
    assert "is not kept. my_tokenizer.py could not be written" in in_kernel(
        folder, COUNT, "check(count_pairs)"
    )
    assert progress_in(folder).passed == {"count_pairs"}


def test_nothing_is_written_outside_a_course_folder(tmp_path):
    said = in_kernel(tmp_path, COUNT, "check(count_pairs)", "yours('count_pairs')", "show.progress()")
    assert said.count("count_pairs passes, but is not kept. This notebook is not in a course folder.") == 3
    assert "Running on your count_pairs" in said
    assert not list(tmp_path.iterdir())
    copy_lessons(tmp_path / "notebooks")
    assert is_course_folder(tmp_path / "notebooks")
    (tmp_path / "bpe_course").mkdir()
    assert not is_course_folder(tmp_path / "notebooks") and not is_course_folder(NOTEBOOKS)


# This stands for an editor: it saves a new line into the file just before each call of the method that is named.
SAVING = """
from bpe_course.workspace import kept_answers
def saving(kind, method, saved=[]):
    real = getattr(kind, method)
    def after_a_save(*arguments, **named):
        if len(saved) < 3:
            saved.append(f"EDIT_{len(saved)} = 1")
            with open("my_tokenizer.py", "a") as file:
                print(saved[-1], file=file)
        return real(*arguments, **named)
    setattr(kind, method, after_a_save)
    return saved
"""


@pytest.mark.parametrize("during", ["KeptAnswers, 'fault_of'", "TokenizerFile, 'take'"])
def test_an_edit_that_is_saved_during_a_check_stays_and_so_does_the_files_mode(folder, file, during):
    file.chmod(0o750)
    mode = file.stat().st_mode
    said = in_kernel(folder, SAVING, f"saved = saving(kept_answers.{during})", MERGE, "check(merge)", "saved")
    assert "Kept in" in said and file.stat().st_mode == mode
    edits = [name for name in ["EDIT_0", "EDIT_1", "EDIT_2"] if name in said]
    assert edits and in_bare_python(folder, f"({' * '.join(edits)}, merge('ab', 'ab'))") == (1, ["ab"])


@pytest.mark.skipif(os.name != "posix", reason="a link needs special rights on Windows")
@pytest.mark.sweep
def test_a_file_that_is_a_link_stays_a_link(folder, file):
    file.symlink_to(file.rename(folder / "elsewhere.txt"))
    in_kernel(folder, MERGE, "check(merge)")
    assert file.is_symlink() and "def merge" in (folder / "elsewhere.txt").read_text()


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
