"""The widgets in which a network trains, and the pictures around them."""

from functools import cache

import numpy as np

import bpe_core as bpe
from bpe_course import show, story, widgets
from bpe_course.topics.models import sums, text_training
from bpe_course.views.learning import loss_curve
from bpe_course.views.markup import as_text

from .driving import Gate, press, put, said


@cache
def text_run():
    return text_training.train_on_text(bpe.train(story(), 20), story(), story()[:200], steps=2)


@cache
def sums_runs():
    return [sums.train_on_sums(cut, [(347, 285)], [(500, 333)], steps=20) for cut in sums.CUTS]


def test_showing_a_widget_trains_nothing(monkeypatch):
    runs = text_run(), sums_runs()
    for module in text_training, sums:
        monkeypatch.delattr(module, "descend")
    assert "20 merges 2 steps" in said(widgets.TrainModel(runs[0]))
    assert "After 20 steps" in said(widgets.LearnSums(runs[1]))


def test_training_again_adds_a_run_and_leaves_the_lessons_network_alone():
    panel, before = widgets.TrainModel(text_run()), text_run().model.table.copy()
    put(panel, "Merges", 0)
    press(panel, "Train")
    assert "Compare the finished runs" in said(panel)
    assert [(len(run.tok.merges), run.seed) for run in panel.finished] == [(20, 0), (0, 1)]
    assert np.array_equal(text_run().model.table, before)


def test_the_curve_draws_during_training_which_can_be_stopped_and_run_again(monkeypatch):
    panel, gate, descend = widgets.TrainModel(text_run()), Gate(), text_training.descend

    def held(*arguments):
        gate.hold()
        yield from descend(*arguments)

    monkeypatch.setattr(text_training, "descend", held)
    press(panel, "Train")
    with gate.holding():
        assert "in 0 steps" in panel.picture.plot.description
        press(panel, "Stop")
    assert "Stopped." in said(panel) and len(panel.finished) == 1
    press(panel, "Train")
    assert "Stopped." not in said(panel) and "in 2 steps" in panel.picture.plot.description


def test_a_sum_is_put_to_both_networks_and_they_can_practise_others():
    panel = widgets.LearnSums(sums_runs())
    assert said(panel).count("632 ✓ right") == 2 and "347 + 285 is one" in said(panel)
    put(panel, "First number", 100)
    assert said(panel).count("✗ wrong") == 2 and "100 + 285 is not one" in said(panel)
    put(panel, "Sums to practise", 1000)
    press(panel, "Train")
    assert "After 20 steps on 1,000 sums" in said(panel)


def test_an_unfinished_curve_has_the_axis_of_a_finished_one():
    run = text_training.TextRun(text_run().tok, story(), story()[:200])
    next(run.train())
    (pane,) = loss_curve(run).chart.panes
    assert (pane.x.high, pane.x.title) == (1500, "steps")


def test_the_worked_tables_do_their_arithmetic():
    assert as_text(show.matrix_product([1, -2], [[3, 0], [1, 4]])).split("total")[1].split()[:2] == [
        "1",
        "-8",
    ]
    assert "2.72 / 3.72 = 0.73" in as_text(show.softmax_steps(["a", "b"], [0, 1]))
    assert "from 4.00 to 1.00" in show.downhill(lambda x: (x - 2) ** 2, [0, 1]).description
    assert "0 6 3 2" in " ".join(as_text(show.sum_cuts(347, 285)).split())


def test_a_map_says_how_alike_each_group_is():
    table = np.array([[1.0, 0], [2, 0], [0, 1], [0, -1]])
    assert (
        "same 1.0, opposed -1.0"
        in show.embedding_map({"now": table}, {"same": [0, 1], "opposed": [2, 3]}).description
    )
