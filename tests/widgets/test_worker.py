"""Background work: none is lost, and no two jobs run at once."""

import pytest

import bpe_core as bpe
from bpe_course import story, widgets
from bpe_course.data.files import MOST_TYPED
from bpe_course.widgets import costs
from bpe_course.widgets.worker import Worker

from .driving import Gate, markup, press, put, said, source


def test_long_work_shows_progress_and_stops():
    worker, gate, finished = Worker(), Gate(), []

    def job(report):
        report("Merging", 0.25)
        gate.hold()
        report("Merging", 0.5)
        finished.append(True)

    worker.start(job)
    with gate.holding():
        assert (worker.bar.value, worker.status.value) == (0.25, "Merging")
        press(worker, "Stop")
    assert said(worker) == "Stopped." and not finished


def test_jobs_run_in_order_and_only_one_with_the_same_purpose_is_replaced():
    first, second, gate, done = Worker(), Worker(), Gate(), []
    first.start(gate.hold, purpose="hold")
    with gate.holding():
        for worker, purpose, name in [(first, 1, "a"), (second, 1, "b"), (first, 2, "c"), (first, 1, "d")]:
            worker.start(lambda _, name=name: done.append(name), wait=True, purpose=purpose)
        assert not done and "Waiting" in markup(second)
    assert said(first) == said(second) == "" and done == ["b", "c", "d"]


def test_stop_leaves_the_jobs_of_other_widgets():
    first, second, gate, done = Worker(), Worker(), Gate(), []
    first.start(gate.hold)
    with gate.holding():
        first.start(lambda _: done.append("first"), purpose="another")
        second.start(lambda _: done.append("second"))
        press(first, "Stop")
    assert said(first) == "Stopped." and done == ["second"]


def test_a_job_that_still_waits_can_be_seen_and_stopped_after_an_earlier_one_ends():
    first, second, early, late, done = Worker(), Worker(), Gate(), Gate(), []
    first.start(early.hold)
    with early.holding():
        second.start(late.hold)
        first.start(done.append, purpose="another")
    with late.holding():
        shown = markup(first), first.children[0].layout.display
        press(first, "Stop")
    assert shown == ("Waiting for other work to finish", None)
    assert said(first) == "Stopped." and not done


@pytest.mark.parametrize(
    ("error", "shown"), [(ValueError("Too short."), "Too short."), (KeyError(), "has a fault")]
)
def test_a_job_that_fails_says_so_and_the_next_still_runs(error, shown):
    first, second, done = Worker(), Worker(), []

    def job(_):
        raise error

    first.start(job)
    second.start(done.append)
    assert shown in said(first) and done


def add(panel, name):
    put(panel, "Tokenizer", name)
    press(panel, "Add")


def slowed(monkeypatch, name):
    """Make the bill's call of that function wait at a gate."""
    gate, real = Gate(), getattr(costs, name)
    monkeypatch.setattr(costs, name, lambda *arguments: gate.hold() or real(*arguments))
    return gate


@pytest.fixture
def panel(gpt_vocabularies):
    for name in "a.json", "b.json":
        bpe.train("", 0).save(name)
    return widgets.Costs(source())


def test_an_add_gives_its_row_though_the_example_changes_while_it_loads(panel, monkeypatch):
    gate = slowed(monkeypatch, "named_tokenizer")
    add(panel, "a.json")
    with gate.holding():
        put(panel, "Example", "short")
    assert "a.json 5 " in said(panel) and "gpt2 1 " in said(panel)


def test_two_adds_in_a_row_give_two_rows(panel, monkeypatch):
    gate = slowed(monkeypatch, "named_tokenizer")
    add(panel, "a.json")
    with gate.holding():
        add(panel, "b.json")
    assert all(f"{name}.json {len(story().encode()):,} " in said(panel) for name in "ab")


def test_a_mistyped_add_does_not_cancel_a_long_count(panel, monkeypatch):
    gate = slowed(monkeypatch, "tally")
    panel.source.text = " the" * MOST_TYPED
    with gate.holding():
        add(panel, "absent.json")
    assert "absent.json could not be loaded" in said(panel)
    assert all(f"{name} 100,000 " in said(panel) for name in ["gpt2", "o200k_base", "trained on this text"])


@pytest.mark.parametrize("presses", [["Race"], ["Stop", "Race"]], ids=" then ".join)
def test_a_second_race_begins_only_when_the_first_has_left_the_processor(presses):
    gate, running, company, limits = Gate(), [], [], set()

    def trainer(chunks, merges):
        running.append(merges)
        company.append(len(running))
        if merges == 20:
            gate.hold()
        limits.add((merges, len(chunks)))
        running.remove(merges)
        return []

    panel = widgets.Race("a " * 64, {"mine": trainer})
    put(panel, "Merges", 20)
    press(panel, "Race")
    with gate.holding():
        put(panel, "Merges", 30)
        for name in presses:
            press(panel, name)
        assert "Waiting" in markup(panel)
    assert "mine 64" in said(panel) and "30 merges" in panel.picture.plot.description
    assert set(company) == {1} and [size for merges, size in limits if merges == 20] == [1]
