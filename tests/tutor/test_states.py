"""An exercise has one state, and `check`, `yours`, the start page, `status` and the project's points agree on it."""

import json
import re

import pytest
from nbformat import v4, write

from bpe_course.answers.cells import statements_in
from bpe_course.answers.program import Program, without_loans
from bpe_course.classroom.grading.reading import read_notebook
from bpe_course.classroom.grading.versions import versions
from bpe_course.lessons import source
from bpe_course.views.states import Kind
from bpe_course.workspace import copy_lessons, progress_in, status, where_to_open
from bpe_course.workspace.folder import cell_setting
from bpe_course.workspace.record import PLACE
from tests.support.learner import in_kernel, marks, write_files
from tests.support.styles import PLAIN, STUB, using

CHECK, LOAN = "check(count_pairs)", "count_pairs = yours('count_pairs')"
WRONG = using(2)
OUT_OF_ORDER = PLAIN.replace("return counts", "return dict(sorted(counts.items()))")
LESSON = "02_the_cat_sat_on_the_mat.ipynb"
STAGE = """def ids_to_text(ids, merges, special):
    table = [bytes([n]) for n in range(256)] + [a + b for a, b in merges] + [s.encode() for s in special]
    return b"".join(table[i] for i in ids).decode(errors=ERRORS)
check(ids_to_text)"""


@pytest.fixture
def folder(tmp_path, sandbox_runtime):
    copy_lessons(tmp_path / "course")
    return tmp_path / "course"


def screens(folder, *cells):
    """Give what each cell shows, in one kernel."""
    return in_kernel(folder, *(part for cell in cells for part in [cell, "print('=====')"])).split("=====")[
        :-1
    ]


def in_status(folder):
    return " ".join(status(folder).replace("`", "").split())


def hand_in(folder, *cells, name=LESSON):
    (folder.parent / "class/ann").mkdir(parents=True, exist_ok=True)
    write(v4.new_notebook(cells=list(map(v4.new_code_cell, cells))), folder.parent / "class/ann" / name)


@pytest.mark.parametrize(
    ("cells", "kind", "words", "whose"),
    [
        ([PLAIN, CHECK, WRONG], Kind.FAILS, "passed before, but fails now. Later lessons use the version", "your"),
        (["exec('N = 1')", using("N")], Kind.NOT_KEPT, "It depends on the line exec('N = 1')", "our"),
        ([OUT_OF_ORDER], Kind.NOT_BUILT_ON, "later lessons build on ours. Yours lists the pairs in", "our"),
    ],
    ids=["fails now", "not kept", "not built on"],
)  # fmt: skip
def test_every_screen_gives_the_same_state_and_the_cell_to_fix(folder, cells, kind, words, whose):
    at_once = screens(folder, *cells, CHECK)[-1]
    later_lesson, start_page = screens(folder, LOAN, "show.progress()")
    for screen in at_once, later_lesson, start_page, in_status(folder):
        assert screen.count(words) == 1, screen
    assert f"Running on {whose} count_pairs." in later_lesson and "✓ count_pairs" not in start_page
    assert "Go to its cell in lesson 2." in later_lesson and "Go to its cell in lesson 2." in start_page
    assert f"{kind.value}: count_pairs" in status(folder) and "Its cell is in lesson 2" in in_status(folder)
    state = progress_in(folder).states["count_pairs"]
    assert (state.kind, state.link) == (kind, f"{LESSON}#cell-id={cell_setting('count_pairs')[1]['id']}")


def test_the_state_follows_each_check(folder):
    look = "from bpe_course.workspace import *; progress_in(course_folder()).states['count_pairs'].kind"
    steps = [
        (STUB, Kind.NOT_TRIED),
        (WRONG, Kind.FAILS),
        (STUB, Kind.NOT_TRIED),
        (OUT_OF_ORDER, Kind.NOT_BUILT_ON),
        (PLAIN, Kind.KEPT),
        (STUB, Kind.FAILS),
        ("from bpe_core.plain import count_pairs", Kind.FAILS),
        ("exec('N = 1')\n" + using("N"), Kind.NOT_KEPT),
        (PLAIN, Kind.KEPT),
    ]
    shown = screens(folder, *(f"{code}\n{CHECK}\n{look}" for code, _ in steps))
    assert [repr(kind) in screen for screen, (_, kind) in zip(shown, steps)] == [True] * len(steps), shown
    assert not progress_in(folder).states["count_pairs"].headline


def test_a_bug_hunt_is_not_tried_until_it_is_changed_and_no_screen_gives_the_bug_away(folder):
    given = source(cell_setting("replay_by_rank")[1])
    cells = [
        "merge = yours('merge')",
        given,
        "show.progress()",
        given.replace("[0]", "[-1]"),
        "show.progress()",
    ]
    *_, as_given, _, changed = screens(folder, *cells)
    assert "○ replay_by_rank" in as_given and "✗ replay_by_rank fails now. Go to its cell" in changed


def test_an_older_record_gets_the_true_states_too(folder):
    in_kernel(folder, OUT_OF_ORDER, CHECK)
    saved = json.loads((folder / PLACE).read_bytes())
    del saved["checks"], saved["flaws"]
    (folder / PLACE).write_text(json.dumps(saved | {"passed": ["count_pairs", "merge"]}))
    states = progress_in(folder).states
    assert (states["count_pairs"].kind, states["merge"].kind) == (Kind.NOT_BUILT_ON, Kind.NOT_KEPT)
    assert "count_pairs" in json.loads((folder / PLACE).read_bytes())["flaws"]


def test_an_answer_that_only_an_older_check_accepted_fails_now(folder):
    program = Program.of("count_pairs", statements_in(WRONG))
    saved = {
        "format": "bpe-course progress",
        "version": 1,
        "passed": ["count_pairs"],
        "latest": "",
        "written": {},
    }
    saved |= {"answers": {"count_pairs": {"count_pairs": WRONG}}, "proven": {"count_pairs": program.digest}}
    write_files(folder, {PLACE: json.dumps(saved)})
    assert "count_pairs passed before, but fails now." in in_status(folder)


def test_the_state_follows_the_file(folder):
    in_kernel(folder, PLAIN, CHECK)
    file = folder / "my_tokenizer.py"
    file.write_text(WRONG)
    assert "count_pairs is kept, but lessons do not use your edits" in in_status(folder)
    assert "delete count_pairs from that file, and check count_pairs again" in in_status(folder)
    file.write_text("")
    assert "your edits" not in in_kernel(folder, PLAIN, CHECK) and PLAIN in file.read_text()
    file.unlink()
    assert "count_pairs passes, but is not kept. It is missing from my_tokenizer.py" in in_status(folder)


@pytest.mark.sweep
def test_a_stage_that_no_longer_passes_loses_its_points_on_screen_as_in_marking(folder):
    right, wrong = ("helper", "ERRORS = 'replace'"), ("helper", "ERRORS = 'ignore'")
    points = "show.progress('project')"
    shown = screens(folder, right, STAGE, points, wrong, points, right, points, wrong, STAGE)
    lost = "ids_to_text passed before, but fails now, so it no longer earns its 5 points."
    assert "5 of 80 points" in shown[2] and "5 of 80 points" in shown[6]
    assert "0 of 80 points" in shown[4] and lost in shown[4] and lost in shown[-1]
    assert "0 of 80 points" in status(folder) and where_to_open(folder) == "project.ipynb"
    hand_in(folder, wrong[1], STAGE, name="project.ipynb")
    assert marks(folder)["ids_to_text"] == "failed"


def test_the_points_follow_a_helper_that_is_defined_again_and_a_stage_whose_cell_is_emptied(folder):
    right, wrong, points = "ERRORS = 'replace'", "ERRORS = 'ignore'", "show.progress('project')"
    shown = screens(folder, ("s", STAGE), right, points, wrong, points, right, points, ("s", "pass"), points)
    assert re.findall(r"(\d+) of 80 points", "".join(shown)) == ["5", "0", "5", "0"]
    assert "no longer holds your answer" in shown[-1] and "kernel last started" not in "".join(shown)
    assert "before the kernel last started" in in_kernel(folder, points)


def test_a_stage_that_passes_only_in_its_kernel_is_promised_no_points(folder):
    _, checked, points = screens(folder, "exec('ERRORS = \"replace\"')", STAGE, "show.progress('project')")
    assert "cannot be marked" in checked and "It earns" not in checked and "0 of 80 points" in points


def test_ones_own_answer_is_not_called_borrowed_after_the_yours_cell(folder):
    both = "count_pairs, merge = yours('count_pairs', 'merge')"
    shown = screens(folder, PLAIN, CHECK, LOAN, CHECK, both, LOAN, CHECK, "check(yours('count_pairs'))")
    after_a_restart = screens(folder, LOAN, CHECK, "check(count_pairs).result")
    for screen in shown[3], shown[6], shown[7], after_a_restart[1]:
        assert "count_pairs passes" in screen and "borrowed" not in screen
    assert "'passed'" in after_a_restart[2] and progress_in(folder).states["count_pairs"].kind is Kind.KEPT
    assert "yours" not in (folder / "my_tokenizer.py").read_text()
    hand_in(folder, PLAIN + CHECK, LOAN, CHECK)
    assert marks(folder)["count_pairs"] == "passed"


@pytest.mark.sweep
def test_a_kept_answer_that_is_checked_in_another_lesson_is_marked_from_the_file(folder):
    in_kernel(folder, PLAIN, CHECK)
    hand_in(folder, LOAN, CHECK, name="04_word_boundaries.ipynb")
    assert marks(folder)["count_pairs"] == "borrowed"
    assert marks(folder, "my_tokenizer.py")["count_pairs"] == "passed"


def test_the_yours_cell_hides_neither_a_flaw_nor_a_failure(folder):
    shown = screens(folder, OUT_OF_ORDER, CHECK, LOAN, CHECK, WRONG, CHECK, LOAN, CHECK)
    assert "later lessons build on ours" in shown[3] and "borrowed" not in shown[3]
    assert "is not right yet" in shown[7] and "in your own cell" in shown[7]
    hand_in(folder, WRONG + CHECK, LOAN, CHECK)
    notebook = read_notebook((folder.parent / "class/ann" / LESSON).read_bytes())
    assert {program.definitions[-1].text for program in versions("count_pairs", notebook, {})} == {WRONG}


def test_checking_our_version_after_a_restart_changes_no_state(folder):
    in_kernel(folder, OUT_OF_ORDER, CHECK)
    shown = in_kernel(folder, STUB, LOAN, CHECK)
    assert "This is our count_pairs, which yours gave you" in shown and "borrowed" not in shown
    assert progress_in(folder).states["count_pairs"].kind is Kind.NOT_BUILT_ON


def test_an_answer_that_no_cell_defines_keeps_its_state_after_the_yours_cell(folder):
    assert "borrowed" not in in_kernel(folder, f"exec({PLAIN!r})", CHECK, LOAN, CHECK)
    assert progress_in(folder).states["count_pairs"].kind is Kind.NOT_KEPT


def test_the_start_page_does_not_take_our_version_for_an_answer_whose_cell_has_gone(folder):
    shown = screens(folder, ("a", STUB + CHECK), LOAN, ("a", "pass"), "show.progress()")
    assert "○ count_pairs" in shown[-1]


@pytest.mark.parametrize(
    ("code", "last_definition"),
    [
        ("def f(): return 1\nf, g = yours('f', 'g')\nf = yours('f')", "def f(): return 1\n"),
        ("f = yours('f')\nf, g = yours('f', 'g')", "f, g = yours('f', 'g')\n"),
        ("def f(): return 1\nf = cache(yours('f'))", "f = cache(yours('f'))\n"),
    ],
)
def test_only_a_plain_loan_gives_way_to_an_earlier_answer(code, last_definition):
    assert Program.of("f", without_loans("f", statements_in(code))).definitions[-1].text == last_definition
