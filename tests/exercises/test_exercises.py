"""The tutor: it accepts what is right, names what is wrong, and survives anything."""

import re
import threading

import pytest

import bpe_core as bpe
from bpe_core import plain
from bpe_course import check, hint, lesson_corpus, solution
from bpe_course.answers import isolation
from bpe_course.exercises.catalogue import catalogue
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
        ("import time; time.sleep(99)", "did not finish"),
        ("return input()", "EOFError"),
        ("raise SystemExit", "SystemExit"),
        ("import os; os._exit(0)", "Python closed"),
        ("return threading.Lock()", "not right yet"),
        ("return [lock]", "cannot be copied"),
    ],
)
def test_nothing_hangs_or_stops_the_kernel(body, said, monkeypatch):
    monkeypatch.setattr(isolation, "STEP_SECONDS", 0.5)
    result = check(cell(f"def merge(tokens, pair):\n {body}", threading=threading, lock=threading.Lock()))
    assert not result.passed and said in str(result)


@pytest.mark.parametrize("thing", [len, None, [1], "merge"])
def test_what_is_no_exercise_is_explained(thing):
    assert ("No exercise is called" if callable(thing) else "needs a function") in str(check(thing))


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
        "@functools.lru_cache(9)\ndef byte_tokens(t):\n return [t.encode()[n : n + 1] for n in range(size(t.encode()))]",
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
    taken = set(re.findall(r'"(\w+)"', " ".join(calls)))
    assert taken and [name for name in taken if not catalogue()[name].built_on] == []


SPLITTERS = [
    r" ?\S+|\s",
    r" ?[^ ]+| ",
    r" *[^ ]+| +",
    r"\s*\S+|\s+",
    r"\s?\S+|\s",
    r" ?[^ \n]*\n| ?[^ \n]+| ",
]


def splitter(pattern):
    return f"def split_words(text):\n import re\n return re.findall({pattern!r}, text)"


@pytest.mark.parametrize("pattern", SPLITTERS)
def test_every_splitter_that_the_lesson_allows_passes_and_gives_later_cells_our_chunks(pattern, lesson_text):
    assert diagnosis_of(splitter(pattern)) is None
    corpus = lesson_corpus()
    for text in corpus.train[:15_000], corpus.held_out[:10_000]:
        assert re.findall(pattern, text) == bpe.chunks(text, "words")


@pytest.mark.parametrize(
    ("pattern", "said"),
    [
        (r"\S+|\s", "space belongs to the word after it"),
        (r" ?\S|\s", "cut in two"),
        (r"(?s).+", "space"),
        (r" ?\S+(?: (?=\s|$))?|\s", "space after its word"),
        (r" ?\S+(?:\n \S+)?|\s", "two words"),
        (r" ?\S+| ", "lost"),
    ],
)
def test_a_splitter_that_breaks_a_rule_of_the_lesson_is_told_which(pattern, said):
    assert said in diagnosis_of(splitter(pattern))


def test_the_solution_of_cut_to_budget_keeps_the_longest_beginning_that_fits():
    exercise = catalogue()["cut_to_budget"]
    for text, budget, tok in exercise.cases():
        fitting = [text[:n] for n in range(len(text) + 1) if len(tok.encode(text[:n])) <= budget]
        assert exercise.solution(text, budget, tok) == fitting[-1]


LEARN_IN_PLACE = """def learn_in_chunks(chunks, limit):
    rows, merges = COPY, plain.learn_in_chunks(chunks, limit)
    for pair in merges:
        for n in range(len(rows)):
            ROW = plain.merge(rows[n], pair)
    return merges"""


@pytest.mark.parametrize(
    ("copy", "row", "said"),
    [
        ("list(chunks)", "rows[n][:]", "shares its inner lists"),
        ("chunks[:]", "rows[n][:]", "shares its inner lists"),
        ("chunks", "rows[n]", "changes its input `chunks`"),
    ],
)
def test_a_changed_input_is_named_and_a_shallow_copy_is_explained(copy, row, said):
    assert said in diagnosis_of(LEARN_IN_PLACE.replace("COPY", copy).replace("ROW", row))


def test_a_shallow_copy_of_a_dictionary_is_explained():
    source = "def probability(counts, a, b, size):\n seen = dict(counts).setdefault(a, {})\n"
    source += " seen[b] = seen.get(b, 0) + 1\n return seen[b] / (sum(seen.values()) - 1 + size)"
    assert "shares its inner dictionaries" in diagnosis_of(source)


@pytest.mark.parametrize(
    ("yours", "said"),
    [([3, 3], "one merge behind"), ([2, 3], "position 0 is wrong"), ([3], "2, not 1.")],
)
def test_a_curve_is_called_behind_only_if_it_starts_right(yours, said):
    assert said in catalogue()["curve_of"].explain(yours, [3, 2], "cat", [("a", "t")])
