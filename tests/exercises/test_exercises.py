"""The tutor: it accepts what is right, names what is wrong, and survives anything."""

import re
import threading

import pytest

from bpe_core import plain
from bpe_course import check, hint, solution
from bpe_course.answers import isolation
from bpe_course.answers.soundness import flaw_at_size
from bpe_course.exercises.built_on import BUILT_ON
from bpe_course.exercises.catalogue import catalogue
from bpe_course.exercises.solutions import plain_source
from bpe_course.lessons import lessons, source
from bpe_course.views.markup import as_text
from tests.exercises.answers import ANSWERS
from tests.support.cells import cell, diagnosis_of, name_of

OF_LESSONS = [name for name, exercise in catalogue().items() if not exercise.secret]


def test_every_exercise_has_hints_and_wrong_answers_on_trial():
    assert sorted(name_of(right) for right, slips in ANSWERS if len(slips) >= 2) == sorted(OF_LESSONS)
    assert all(len(catalogue()[name].hints) >= 2 for name in OF_LESSONS)


@pytest.mark.parametrize(("right", "slips"), ANSWERS, ids=[name_of(right) for right, _ in ANSWERS])
def test_another_right_answer_passes_and_its_slips_are_named(right, slips):
    assert diagnosis_of(right) is None
    assert all(old in right for old, _, _ in slips)
    found = [(new, wanted, diagnosis_of(right.replace(old, new, 1))) for old, new, wanted in slips]
    assert [slip for slip in found if slip[1] not in (slip[2] or "")] == []


def test_the_smallest_failing_input_is_shown_as_tiles():
    result = check(cell("def merge(tokens, pair):\n return list(tokens)"))
    assert str(result).splitlines()[1:] == ["tokens a a", "pair a a", "expected aa", "yours a a"]
    assert "background-color" in result._repr_html_()


@pytest.mark.parametrize(
    "body", ["...", "pass", '"""Doc."""', '"""Doc."""\n ...', "raise NotImplementedError"]
)
def test_a_stub_gets_a_kind_word(body):
    assert "not written yet" in str(check(cell(f"def merge(tokens, pair):\n {body}")))


def test_an_error_shows_the_learners_own_line():
    result = check(cell("def merge(tokens, pair):\n first = 1\n return tokens[9]"))
    assert "IndexError" in str(result) and "line 3: return tokens[9]" in str(result)


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("while True: pass", "line 2: while True"),
        ("while True: print('again')", "did not finish"),
        ("while True:\n  try: sum(range(10**12))\n  except BaseException: pass", "did not finish"),
        ("return input()", "EOFError"),
        ("raise SystemExit", "SystemExit"),
        ("import os; os._exit(0)", "Python closed"),
        ("return threading.Lock()", "not right yet"),
        ("return [lock]", "cannot be copied"),
    ],
)
def test_nothing_hangs_or_stops_the_kernel(body, said, monkeypatch):
    monkeypatch.setattr(isolation, "STEP_SECONDS", 1.0)
    result = check(cell(f"def merge(tokens, pair):\n {body}", threading=threading, lock=threading.Lock()))
    assert not result.passed and said in str(result)


@pytest.mark.parametrize("thing", [len, None, [1], "merge"])
def test_what_is_no_exercise_is_explained(thing):
    assert "No exercise is called" in str(check(thing))


def test_hints_come_one_at_a_time_and_the_solution_is_the_plain_code():
    steps = [as_text(hint("learn_merges")) for _ in range(4)]
    assert [step.count("Hint ") for step in steps] == [1, 2, 3, 3]
    assert "solution(learn_merges)" in steps[2] and "solution(" not in steps[1]
    assert catalogue()["merge"].solution is plain.merge
    assert "def merge(tokens, pair):" in as_text(solution("merge"))


@pytest.mark.parametrize(
    "source",
    [
        "import functools\n@functools.cache\ndef size(t):\n return t and 1 + size(t[1:]) or 0\n"
        "@functools.lru_cache(9)\ndef tokens_per_word(tok, t):\n return len(tok.tokens(t)) / size(tuple(t.split()))",
        "def tokens_per_word(tok, t):\n display(t)\n return len(tok.tokens(t)) / len(t.split())",
        "import numpy\ndef tokens_per_word(tok, t):\n return numpy.array(len(tok.tokens(t)) / len(t.split()))",
    ],
)
def test_what_works_in_a_notebook_works_in_a_check(source):
    assert (result := check(cell(source))).passed, result


def test_printing_is_harmless_where_output_is_not_utf8(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    assert "Those are numbers" in str(check(cell("def byte_tokens(t):\n print(t)\n return list(t.encode())")))


def test_an_answer_that_cannot_be_shown_is_still_marked():
    assert "cannot be shown" in str(check(cell("def merge(tokens, pair):\n return 10**5000")))


def test_every_function_that_a_lesson_takes_is_held_to_its_container():
    cells = (cell for lesson in lessons() for cell in lesson.for_learner()["cells"])
    calls = (call for cell in cells for call in re.findall(r"yours\(([^)]*)\)", source(cell)))
    assert set(re.findall(r'"(\w+)"', " ".join(calls))) <= BUILT_ON.keys() <= catalogue().keys()


@pytest.mark.parametrize("name", [name for name, large in BUILT_ON.items() if large])
def test_a_solution_is_sound_at_size(name):
    assert flaw_at_size(catalogue()[name], catalogue()[name].solution) == ""


def test_gluing_that_works_only_on_strings_is_mentioned():
    joined = plain_source(catalogue()["make_vocab"]).replace("left + right", "''.join([left, right])")
    assert (result := check(cell(joined))).passed and "only on strings" in str(result)
    assert "only on strings" not in str(check(cell(plain_source(catalogue()["make_vocab"]))))
