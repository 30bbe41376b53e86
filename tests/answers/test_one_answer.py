"""The three promises: what is kept has passed as it stands, `check` and `grade` agree, and nothing breaks in silence."""

import os
import signal
import sys
import time
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from nbformat import v4

from bpe_course.answers import isolation
from bpe_course.answers.cells import statements_in
from bpe_course.answers.changes import Changes
from bpe_course.answers.program import Program
from bpe_course.views.markup import as_text
from bpe_course.workspace import copy_lessons, progress_in
from tests.support.learner import in_bare_python, in_kernel, marks
from tests.support.styles import KEPT, LIVE_ONLY, PLAIN, STUB, generated, using

AAB = {("a", "a"): 1, ("a", "b"): 1}
QUICK = ["own file", "exec"]
STYLES = {name: (cells, None) for name, cells in KEPT.items()} | LIVE_ONLY
STYLES |= {f"generated {seed}": (generated(seed), None) for seed in range(6)}
MERGE = "def merge(t, p):\n    return t and (t[:2] == list(p) and [p[0] + p[1], *merge(t[2:], p)] or [t[0], *merge(t[1:], p)]) or []\n"
LEARN = """def learn_merges(text, limit):
    row, out = list(text), []
    while len(out) < limit and (best := count_pairs(row).most_common(1)) and best[0][1] > 1:
        out.append(best[0][0])
        row = merge(row, out[-1])
    return out
check(learn_merges)"""
AS_COUNTER = "from collections import Counter\ndef count_pairs(t):\n    return Counter(list(zip(t, t[1:])))\ncheck(count_pairs)"


@pytest.fixture
def folder(tmp_path, sandbox_runtime):
    copy_lessons(tmp_path / "course")
    return tmp_path / "course"


def in_real_kernel(folder, *cells, saved_as="04_word_boundaries.ipynb"):
    """What the last cell shows. The notebook is saved, to be handed in with the folder's Python files."""
    notebook = v4.new_notebook(cells=[v4.new_code_cell(cell) for cell in ["from bpe_course import check, yours", *cells]])  # fmt: skip
    NotebookClient(notebook, allow_errors=True, timeout=300).execute(cwd=str(folder))
    (folder.parent / "class/ann").mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, folder.parent / "class/ann" / saved_as)
    return as_text(notebook.cells[-1].outputs[-1].data["text/html"])


@pytest.mark.parametrize(
    "style", [pytest.param(s, marks=[] if s in QUICK else pytest.mark.sweep) for s in STYLES]
)
def test_a_right_answer_is_kept_and_marked_or_else_told_which_line_to_move(folder, style):
    cells, line = STYLES[style]
    said = in_real_kernel(folder, *cells, "check(count_pairs)")
    assert "count_pairs passes" in said and progress_in(folder).passed == {"count_pairs"}
    if line:
        assert "is not kept. It stops working when it is copied out" in said and line in said
        assert not (folder / "my_tokenizer.py").exists() and marks(folder)["count_pairs"] == "failed"
        return
    assert "Kept in my_tokenizer.py" in said
    own_files = [path.name for path in folder.glob("mine.py")]
    assert ("hand that file in" in said) == bool(own_files)
    assert marks(folder, *own_files)["count_pairs"] == "passed"
    (folder / "mine.py").unlink(missing_ok=True)
    assert in_bare_python(folder, "dict(count_pairs('aab'))") == AAB


@pytest.mark.parametrize("seed", range(150))
def test_a_generated_answer_is_sliced_whole_and_without_its_noise(seed):
    cells = [cell for cell in generated(seed) if cell != "def oops(:"]
    program = Program.of("count_pairs", [s for cell in cells for s in statements_in(cell)])
    assert program.function()("aab") == AAB
    assert not [s.text for s in program.statements if s.is_stub or s.needs & {"print", "U"}]


@pytest.mark.parametrize(
    ("kind", "changing", "reading"),
    [
        ("list", "append clear extend insert pop remove reverse sort", "copy count index"),
        ("dict", "popitem setdefault update", "get items keys values"),
        (
            "set",
            "add discard difference_update intersection_update symmetric_difference_update",
            "union issubset",
        ),
        (
            "others",
            "appendleft extendleft popleft rotate subtract move_to_end register seed",
            "most_common total",
        ),
    ],
)
def test_the_methods_that_change_a_value_are_known(kind, changing, reading):
    found = Changes(
        statements_in("\n".join(f"x.{method}()" for method in f"{changing} {reading}".split()))
    ).of
    assert found == [{"x"}] * len(changing.split()) + [set()] * len(reading.split())


def test_a_line_that_has_left_the_notebook_is_named(folder):
    said = in_kernel(folder, ("a", "N = 1"), ("a", using("N")), "check(count_pairs)")
    assert (
        "is not kept. It stops working when it is copied out" in said
        and "N = 1" in said
        and not (folder / "my_tokenizer.py").exists()
    )


def test_a_cell_that_is_run_again_counts_once(folder):
    cells = [("a", "T = []"), ("b", "T.append(0)"), ("a", "T = []"), ("b", "T.append(0)"), using("len(T)")]
    assert "Kept in" in in_kernel(folder, *cells, "check(count_pairs)")
    assert (folder / "my_tokenizer.py").read_text().count("T.append") == 1


def test_what_follows_the_check_in_its_cell_has_not_run_yet(folder):
    assert "Kept in" in in_kernel(folder, f"N = 1\n{using('N')}print(check(count_pairs))\nN = 9\n{STUB}")
    assert in_bare_python(folder, "dict(count_pairs('aab'))") == AAB


def test_passing_again_leaves_another_answer_the_helper_that_it_needs(folder):
    in_kernel(folder, AS_COUNTER, "merge = yours('merge')", LEARN)
    said = in_kernel(folder, PLAIN, "check(count_pairs)", "yours('learn_merges')")
    assert "Your kept learn_merges does not work as well" in said and "Running on your learn_merges." in said
    assert in_bare_python(folder, "(learn_merges('abab', 9), type(count_pairs('')).__name__)") == ([("a", "b")], "dict")  # fmt: skip


@pytest.mark.sweep
def test_passing_again_reaches_the_answers_that_it_does_not_harm(folder):
    in_kernel(folder, AS_COUNTER, "merge = yours('merge')", LEARN)
    assert "does not work" not in in_kernel(folder, AS_COUNTER.replace("list(", "tuple("))
    kept = (folder / "my_tokenizer.py").read_text()
    assert kept.count("def count_pairs") == 1 and "tuple(zip" in kept


@pytest.mark.sweep
def test_an_edit_in_the_file_that_a_new_answer_breaks_is_named(folder):
    in_kernel(folder, AS_COUNTER, "merge = yours('merge')", LEARN.replace("count_pairs(row).most", "Counter(count_pairs(row)).most"))  # fmt: skip
    file = folder / "my_tokenizer.py"
    file.write_text(file.read_text().replace("Counter(count_pairs(row))", "count_pairs(row)"))
    assert "learn_merges that you edited" in in_kernel(folder, PLAIN, "check(count_pairs)")


@pytest.mark.parametrize("handed_in", ["lesson", "file"])
@pytest.mark.sweep
def test_grade_lends_a_student_their_own_helper(folder, handed_in):
    own = PLAIN.replace("(tokens):\n    counts = {}", "(tokens, counts=None):\n    counts = {} if counts is None else counts")  # fmt: skip
    later = "def count_in_chunks(chunks):\n    total = {}\n    for c in chunks: count_pairs(c, counts=total)\n    return total"
    in_kernel(folder, own, "check(count_pairs)")
    said = in_real_kernel(folder, "count_pairs = yours('count_pairs')", later, "check(count_in_chunks)")
    assert "Kept in" in said and "hand that file in" in said
    if handed_in == "lesson":
        assert marks(folder)["count_in_chunks"] == "failed"
        nbformat.write(v4.new_notebook(cells=[v4.new_code_cell(own + "check(count_pairs)")]), folder.parent / "class/ann/02_the_cat_sat_on_the_mat.ipynb")  # fmt: skip
    assert marks(folder, *["my_tokenizer.py"] * (handed_in == "file"))["count_in_chunks"] == "passed"


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ("decode", "decode = yours('decode')"),
        (
            "train_merges",
            "from bpe_core import plain\ndef train_merges(t, n, s): return plain.train_bytes(t, n, s)",
        ),
    ],
)
@pytest.mark.sweep
def test_borrowing_is_the_same_in_check_and_grade(folder, name, cell):
    said = in_real_kernel(folder, cell, f"check({name})")
    assert "borrowed" in said and "earns nothing" in said and marks(folder)[name] == "borrowed"
    assert not progress_in(folder).passed and not (folder / "my_tokenizer.py").exists()


@pytest.mark.parametrize(
    ("cell", "says"),
    [
        ("def merge(t, p): yield from glue(t, p)", "a generator"),
        ("ours = yours('learn_merges')\ndef learn_merges(t, n): return [list(p) for p in ours(t, n)]", "An item in it is a list"),
    ],
)  # fmt: skip
def test_a_container_that_would_spoil_later_lessons_is_refused(folder, cell, says):
    name = "merge" if "yield" in cell else "learn_merges"
    said = in_kernel(folder, MERGE.replace("merge", "glue"), cell, f"check({name})")
    assert "not right yet" in said and says in said


def test_a_stray_print_is_mentioned_and_floods_nothing(folder):
    noisy = PLAIN.replace("    return", "    print('here!')\n    return")
    assert "prints as it works" in in_kernel(folder, noisy, "check(count_pairs)")
    said = in_kernel(folder, "dict(yours('count_pairs')('aab'))")
    assert "Running on your count_pairs" in said and str(AAB) in said and "here!" not in said


@pytest.mark.parametrize(
    ("name", "cell", "says"),
    [
        ("count_in_chunks", "def count_in_chunks(cs):\n    ps = [p for c in cs for p in zip(c, c[1:])]\n    return {p: ps.count(p) for p in ps}", "times as long as ours"),
        ("merge", MERGE, "RecursionError"),
        ("count_pairs", PLAIN.replace("return counts", "return dict(sorted(counts.items()))"), "another order"),
    ],
)  # fmt: skip
@pytest.mark.sweep
def test_an_answer_that_would_spoil_a_later_lesson_passes_and_is_not_lent(folder, name, cell, says):
    said = in_kernel(folder, cell, f"check({name})", f"yours('{name}')")
    assert f"{name} passes" in said and said.count(says) == 2 and f"Running on our {name}" in said
    assert f"Running on our {name}" in in_kernel(folder, f"yours('{name}')")


@pytest.mark.sweep
def test_an_answer_keeps_our_helper_where_the_learners_would_not_serve(folder):
    own = "def merge(t, p):\n    out = []\n    for x in t:\n        hit = out and not out[-1][1] and (out[-1][0], x) == p\n        out.append((''.join([out.pop()[0], x]), True) if hit else (x, False))\n    return [x for x, _ in out]"
    in_kernel(folder, own, "check(merge)")
    later = "def encode_bytes(text, merges, split):\n    v, ids = [bytes([b]) for b in range(256)] + [a + b for a, b in merges], []\n    for c in split(text):\n        t = [v[b] for b in c.encode()]\n        for p in merges: t = merge(t, p)\n        ids += map(v.index, t)\n    return ids"
    assert "Kept in" in in_kernel(folder, "merge = yours('merge')", later, "check(encode_bytes)")
    assert in_bare_python(folder, "encode_bytes('ab', [(b'a', b'b')], str.split)") == [256]


@pytest.mark.parametrize(
    "cell",
    [
        "wanted = ['merge']\nglue = yours(*wanted)\nN = len(glue('ab', 'ab'))",
        "T = []\nfor n in 1, 0:\n    T.append(1 // n)",
    ],
)
@pytest.mark.sweep
def test_what_would_stop_the_files_import_is_not_kept(folder, cell):
    said = in_real_kernel(folder, cell, using("N" if "N =" in cell else "T[0]"), "check(count_pairs)")
    assert "count_pairs passes" in said and "is not kept. It would not pass in" in said
    assert not (folder / "my_tokenizer.py").exists()


def test_trying_an_answer_out_is_no_part_of_it():
    cells = KEPT["cache, tried out"]
    program = Program.of("count_pairs", [s for cell in cells for s in statements_in(cell)])
    assert [sorted(statement.binds) for statement in program.statements] == [
        ["SEEN"],
        ["step"],
        ["count_pairs"],
    ]


def test_a_deleted_cell_has_left_the_notebook(folder):
    deleting = (
        "get_ipython().parent_header = {'metadata': {'deletedCells': ['a']}}"  # as JupyterLab tells of it
    )
    said = in_kernel(folder, ("a", "N = 1"), using("N"), deleting, "check(count_pairs)")
    assert "is not kept. It stops working when it is copied out" in said and "N = 1" in said


@pytest.mark.sweep
def test_the_file_stays_in_order_when_an_early_answer_comes_to_need_a_later_helper(folder):
    decode = "def decode(ids, vocab, n=ONE): return ''.join(vocab[i] for i in ids) * n"
    in_kernel(folder, PLAIN, "check(count_pairs)", "ONE = 1", decode, "check(decode)", using("n").replace("(tokens):", "(tokens, n=ONE):"), "check(count_pairs)")  # fmt: skip
    assert in_bare_python(folder, "(count_pairs('aab'), decode([0], 'a'))") == (AAB, "a")


@pytest.mark.skipif(sys.platform != "linux", reason="it looks in /proc")
def test_a_second_python_that_is_ended_leaves_no_zombie_for_the_kernel_to_wait_on():
    assert isolation.isolated(iter, [1]).results == [1]
    entry = Path(f"/proc/{isolation._waiting[-1].pid}")
    os.kill(int(entry.name), signal.SIGTERM)
    for _ in range(600):
        time.sleep(0.05 * entry.exists())
    assert not entry.exists() and isolation.isolated(iter, [2]).results == [2]
