"""Whether later cells can build on a right answer, and which function is named when they cannot."""

import pytest

from bpe_course.answers import isolation, soundness, speed
from bpe_course.answers.cells import statements_in
from bpe_course.answers.judging import Judge
from bpe_course.answers.program import Program
from bpe_course.exercises import harnesses
from bpe_course.exercises.catalogue import catalogue
from bpe_course.exercises.exercise import Exercise
from bpe_course.exercises.trial import ordered_cases
from bpe_course.views.markup import as_text
from tests.support.cells import cell

MERGE = """def merge(tokens, pair):
    # in merge
    out, is_free = [], False
    for token in tokens:
        if is_free and (out[-1], token) == pair:
            out[-1], is_free = out[-1] + token, False
        else:
            out.append(token)
            is_free = True
    return out
"""
REPLAY = """def replay(text, merges):
    # in replay
    tokens = listed(text)
    for pair in merges:
        tokens = merge(tokens, pair)
    return tokens
def listed(text):
    # in listed
    return list(text)
"""
ENCODE = """def encode(text, merges, vocab):
    # in encode
    return [vocab.index(token) for token in replay(text, merges)]
"""
ANSWERS = MERGE + REPLAY + ENCODE


def judged(name, source):
    return Judge(catalogue()[name])(Program.of(name, statements_in(source)))


class Clock:
    """A processor's clock that moves only when it is told to."""

    now = 0.0

    def __call__(self):
        return self.now

    def spend(self, seconds):
        self.now += seconds


@pytest.fixture
def clock(monkeypatch):
    clock = Clock()
    for module, name in (harnesses, "process_time"), (speed, "process_time"), (speed, "perf_counter"):
        monkeypatch.setattr(module, name, clock)
    monkeypatch.setattr(harnesses.gc, "collect", int)
    return clock


def flaw_of(exercise, function):
    return list(soundness.flaws(exercise, function, ordered_cases(exercise)))[-1]


@pytest.mark.parametrize(
    ("seconds", "is_slow"),
    [
        ([0.8] * 6, False),
        ([3] * 3, True),
        ([50, 50, 0.8, *[0.8] * 5], False),  # the computer was busy for two timings
    ],
)
def test_only_an_answer_that_is_far_slower_every_time_is_called_slow(clock, seconds, is_slow):
    timings = iter(seconds)
    exercise = Exercise(lambda: clock.spend(0.1), list, [], long_case=lambda share: ())
    assert ("times as long" in flaw_of(exercise, lambda: clock.spend(next(timings)))) == is_slow
    assert list(timings) == []


def test_a_clock_too_coarse_to_see_one_run_of_ours_gives_no_false_verdict(clock, monkeypatch):
    for module in harnesses, speed:
        monkeypatch.setattr(module, "process_time", lambda: clock.now // (1 / 64) / 64)  # as on Windows
    assert not speed.is_slow_once(lambda: clock.spend(0.125), lambda: clock.spend(0.0125), ())


@pytest.mark.parametrize(
    ("slow", "said"),
    [
        ("encode", "on a long text. Does `encode` copy"),
        ("replay", "because of your `replay`. Does `replay` copy"),
        ("merge", "because of your `merge`. Does `merge` copy"),
    ],
)
def test_the_slow_function_is_named_at_any_depth(clock, slow, said):
    function = cell(ANSWERS.replace(f"# in {slow}", "clock.spend(1)"), clock=clock)
    assert said in flaw_of(catalogue()["encode"], function)


def test_a_slow_helper_that_is_no_exercise_is_named(clock):
    names = cell(ANSWERS.replace("# in listed", "clock.spend(1)"), clock=clock).__globals__
    assert "most of that time in your `listed`" in flaw_of(catalogue()["replay"], names["replay"])


def test_of_helpers_that_call_each_other_the_innermost_slow_one_is_named(clock):
    source = "def quick(): clock.spend(1)\ndef slow(): clock.spend(5)\ndef outer(): quick(), slow()\n"
    assert speed.busiest_helper(cell(source + "def answer(): outer()", clock=clock), ()) == "slow"
    assert speed.busiest_helper(cell(source + "def answer(): outer(), clock.spend(9)", clock=clock), ()) == ""


def test_a_cache_does_not_hide_that_an_answer_is_slow(clock):
    source = "import functools\n@functools.cache\ndef byte_tokens(text):\n clock.spend(1)\n return []"
    assert "Does `byte_tokens` copy" in flaw_of(catalogue()["byte_tokens"], cell(source, clock=clock))


def test_an_answer_that_only_works_on_its_own_helpers_is_sound():
    source = ANSWERS.replace("def merge(tokens, pair)", "def merge(tokens, pair, more=0)")
    verdict = judged("encode", source.replace("= merge(tokens, pair)", "= merge(tokens, pair, 1)"))
    assert (verdict.result, verdict.flaw, verdict.habits) == ("passed", "", ())


@pytest.mark.parametrize(
    ("line", "said"),
    [("while len(tokens) > 20: pass", "times as long"), ("assert len(tokens) < 20", "`AssertionError`")],
)
def test_a_helper_that_hangs_or_fails_on_a_long_text_is_named(line, said, monkeypatch):
    monkeypatch.setattr(isolation, "STEP_SECONDS", 0.5)
    verdict = judged("replay", ANSWERS.replace("# in merge", line))
    assert verdict.result == "passed"
    assert said in verdict.flaw and "because of your `merge`" in verdict.flaw


@pytest.mark.parametrize(
    ("old", "new", "is_blamed"),
    [("# in merge", "while True: pass", True), ("for pair in merges:", "while pair := merges[0]:", False)],
)
def test_a_helper_is_blamed_for_an_endless_loop_only_if_the_loop_is_its_own(old, new, is_blamed, monkeypatch):
    monkeypatch.setattr(isolation, "STEP_SECONDS", 0.5)
    said = judged(
        "replay", ANSWERS.replace(old, new).replace("return out", "return sum(range(9999)) and out")
    )
    assert "stopped" in said.diagnosis and ("your `merge`" in said.diagnosis) == is_blamed


@pytest.mark.parametrize("printer", ["encode", "replay", "merge", "listed"])
def test_the_function_that_prints_is_named(printer):
    verdict = judged("encode", ANSWERS.replace(f"# in {printer}", "[print(n) for n in 'a']"))
    (habit,) = verdict.habits
    assert f"out of `{printer}`" in habit
    assert ("because of" in habit) == (printer != "encode")


@pytest.mark.parametrize(("name", "cause"), [("merge", "."), ("replay", ", because of your `merge`.")])
def test_gluing_that_works_only_on_strings_is_traced_to_its_function(name, cause):
    (habit,) = judged(name, ANSWERS.replace("out[-1] + token", "''.join(pair)")).habits
    assert habit.startswith(f"works only on strings{cause}")


def test_pairs_out_of_order_are_traced_to_their_function():
    source = "def count_pairs(t):\n return dict(sorted(plain.count_pairs(t).items()))\n"
    source += (
        "def count_in_chunks(chunks):\n return sum((Counter(count_pairs(t)) for t in chunks), Counter())"
    )
    flaw = flaw_of(catalogue()["count_in_chunks"], cell(source))
    assert "because of your `count_pairs`" in flaw and "another order" in flaw


@pytest.mark.parametrize("name", [name for name, exercise in catalogue().items() if exercise.long_case])
@pytest.mark.sweep
def test_a_solution_is_sound(name):
    exercise = catalogue()[name]
    assert exercise.built_on and flaw_of(exercise, exercise.solution) == ""
    assert soundness.trouble_with_bytes(exercise, exercise.solution) == []


def test_a_generator_is_described_without_quotes():
    verdict = judged("merge", MERGE.replace("return out", "yield from out"))
    assert as_text(verdict.feedback).splitlines()[-2:] == ["expected ['a']", "yours a generator"]


def test_a_row_of_a_table_is_held_to_its_container():
    source = "def add_rows(rows, merges):\n t = dict(rows)\n for a, b in merges:\n"
    source += "  t[a + b] = tuple((x + y) / 2 for x, y in zip(t[a], t[b]))\n return t"
    assert "An item in it is a tuple" in judged("add_rows", source).diagnosis


@pytest.mark.sweep
def test_an_answer_that_gets_a_tenth_of_the_processor_is_not_stopped(monkeypatch):
    monkeypatch.setattr(isolation, "STEP_SECONDS", 1.0)
    source = """import time
def confusable():
    while time.process_time() < START + 0.6:  # over 5 seconds by the clock
        until = time.process_time() + 0.01
        while time.process_time() < until: pass
        time.sleep(0.09)
    return "a", "b"
START = time.process_time()"""
    assert judged("confusable", source).result == "passed"
