"""What a learner sees of a wrong answer, beside the right one."""

import tracemalloc

import pytest

from bpe_course.answers import verdict
from bpe_course.exercises import trial
from bpe_course.exercises.catalogue import find
from bpe_course.exercises.exercise import Exercise
from bpe_course.exercises.trial import attempt
from bpe_course.views.feedback import AsPython, Described, value
from bpe_course.views.markup import as_text

LETTERS = list("ab" * 200)
PAIRS = {(f"x{n}", "y"): 1 for n in range(50)}
NUMBERS = list(range(500))


def shown(expected, yours):
    """The rows "expected" and "yours" of the feedback, with whatever follows them."""
    exercise = Exercise(lambda: expected, list, [])
    text = as_text(verdict.failed(exercise, attempt(exercise, lambda: yours, ()), []).feedback)
    return text.partition("\nexpected")[2].partition("\nyours")[::2]


@pytest.mark.parametrize(
    "holding",
    [
        lambda x: "a" * 1000 + x + "b" * 1000,
        lambda x: ("a" * 1000 + x).encode(),
        lambda x: [*LETTERS, x, *LETTERS],
        lambda x: ["a" * 100 + x],
        lambda x: ["a" * 1000 + x],
        lambda x: [*NUMBERS, x],
        lambda x: [*PAIRS, ("a", x)],
        lambda x: [LETTERS, [*LETTERS, x], LETTERS],
        lambda x: PAIRS | {("a", x): 1},
        lambda x: dict.fromkeys(NUMBERS, "a") | {499: x},
        lambda x: {"a": NUMBERS, "b": {"c": [NUMBERS, [*NUMBERS, x]]}},
        lambda x: {*map(str, NUMBERS), x},
    ],
)
def test_the_difference_between_two_long_answers_is_in_view(holding):
    expected, yours = shown(holding("RIGHT"), holding("WRONG"))
    assert "RIGHT" in expected and "WRONG" in yours and len(expected + yours) < 700


def test_the_place_of_the_difference_is_given():
    yours = shown({"a": [NUMBERS]}, {"a": [NUMBERS[:400]]})[1]
    assert "[396, 397, 398, 399]" in yours
    assert "In answer['a'][0], the first difference is at position 400" in yours
    assert "The expected length is 500, and yours is 400." in yours


def test_rounding_is_not_taken_for_the_difference():
    assert "position 300." in shown([0.3] * 300 + [1], [0.1 + 0.2] * 300 + [2])[1]


def test_a_text_may_hold_the_mark_of_a_cut():
    assert "position 1." in shown("a…", "ab")[1]


def test_merges_are_shown_as_pairs():
    assert shown([("a", "b")], [("b", "a")]) == (" a + b", " b + a")


def test_short_answers_are_shown_whole():
    assert shown([1, 2, 3], [1, 2, 4]) == (" [1, 2, 3]", " [1, 2, 4]")


@pytest.mark.parametrize(
    ("thing", "text"),
    [
        (Described("it raised ValueError"), "it raised ValueError"),
        (AsPython(("a", "b")), "('a', 'b')"),
        (AsPython([iter("ab")]), "[a generator]"),
        (len, "the function len"),
        ("a generator", "'a generator'"),
    ],
)
def test_only_a_string_is_shown_in_quotes(thing, text):
    assert as_text(value(thing)) == text


def test_an_answer_that_prints_a_great_deal_does_not_fill_the_memory():
    def count_pairs(tokens):
        for _ in range(500):
            print("x" * 100_000)

    tracemalloc.start()
    try:
        failure = trial.attempt(find("count_pairs"), count_pairs, (["a"],))
        most = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert failure.printed == "x" * trial.MOST_PRINTED and most < 5_000_000
