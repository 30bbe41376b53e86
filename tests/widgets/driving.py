"""Operating a widget without a browser, and reading what it shows."""

import re
from contextlib import contextmanager
from functools import cache
from threading import Event

import ipywidgets as ipw

import bpe_core as bpe
from bpe_course import story, widgets
from bpe_course.topics.models.scoring import sweep
from bpe_course.views.markup import as_text
from bpe_course.widgets.controls import controls_in
from bpe_course.widgets.worker import Worker

MOST_SECONDS = 60  # after which a test fails where it would hang


@cache
def tok():
    return bpe.train(story(), 100, base="chars", split="words")


@cache
def scores():
    return sweep(bpe.train(story(), 100), story()[:700], story()[700:], stops=[0, 20, 60])


def source():
    return widgets.YourText({"a story": story(), "short": "hello"})


def control(panel, name):
    return next(found for found in controls_in(panel) if found.description == name)


def press(panel, name):
    control(panel, name).click()


def put(panel, name, value):
    control(panel, name).value = value


def markup(widget):
    """All the HTML in `widget`, as it is now."""
    own = widget.value if isinstance(widget, ipw.HTML) else ""
    return own + "".join(map(markup, getattr(widget, "children", ())))


def settled(panel):
    """The same, once the background work is done."""
    Worker().wait()
    return markup(panel)


def said(panel):
    return " ".join(as_text(settled(panel)).split())


def ids_drawn(panel):
    return list(map(int, re.findall(r'title="ID (\d+)"', settled(panel))))


def upload(text_source, files):
    send = text_source.upload.receive
    send({"step": "begin", "names": list(files)}, [])
    for name, content in files.items():
        for start in range(0, len(content), 1000):
            send({"step": "piece", "name": name}, [memoryview(content[start : start + 1000])])
    send({"step": "end"}, [])


class Gate:
    """A place where background work waits until the test lets it go on."""

    def __init__(self):
        self.reached, self.opened = Event(), Event()

    def hold(self, *_):
        self.reached.set()
        assert self.opened.wait(MOST_SECONDS)

    @contextmanager
    def holding(self):
        try:
            assert self.reached.wait(MOST_SECONDS)
            yield
        finally:
            self.opened.set()
