"""A widget that moves without a kernel: every picture that it draws, and controls that choose among them."""

import json
import re
from collections.abc import Sequence
from typing import Any

import ipywidgets as ipw

from ...views.markup import Html, aside, tag
from ...widgets.controls import OWN, controls_in
from ...widgets.panel import Panel
from .wording import for_readers

Frame = list[int]  # its pieces of HTML, by number
Branch = dict[str, Any]  # what a control can be set to, and for each setting a frame or a further branch
_SEAMS = re.compile(r"(?<=\n)|(?=<div)")  # frames share most of their tiles, rows and plots


def recorded(panel: Panel) -> Html:
    """Return `panel` as HTML that holds its picture for each setting of its `moving` controls."""
    pieces: dict[str, int] = {}
    stepped = any(control.description == "Step" for control in controls_in(panel))
    opening = [control.value for control in panel.moving]

    def picture() -> Html:
        panel.view.value = panel.draw()
        return for_readers(panel.snapshot())

    def walk(depth: int) -> Branch | Frame:
        drawn = picture()  # also settles the next slider's range, which may depend on the menu before it
        if depth == len(panel.moving):
            return [pieces.setdefault(piece, len(pieces)) for piece in _SEAMS.split(drawn) if piece]
        control = panel.moving[depth]
        settings, then = _settings(control, opening[depth], stepped), []
        for value in settings.values():
            control.value = value
            then.append(walk(depth + 1))
        return {"labels": list(settings), "then": then}

    controls = [
        {"name": control.description, "menu": isinstance(control, ipw.Dropdown), "label": _label(control)}
        for control in panel.moving
    ]
    with panel.without_drawing():
        first, frames = picture(), walk(0)
    recording = {"controls": controls, "frames": frames, "pieces": list(pieces)}
    data = json.dumps(recording, ensure_ascii=False, separators=(",", ":"))
    return tag(
        "figure",
        tag("figcaption", aside(panel.caption)),
        tag("div", **{"class": "controls"}),
        tag("div", first, **{"class": "frame"}),
        tag("script", Html(re.sub("<(?=[/!])", r"\\u003c", data)), type="application/json"),
        **{"class": "moving", "data-widget": type(panel).__name__},
    )


def stops(values: Sequence[int], opening: int) -> list[int]:
    """Pick the round numbers among a slider's `values`. They are closest at the start, where most changes.

    >>> stops(range(41), opening=12)
    [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 15, 20, 25, 30, 35, 40]
    """
    even = 10 ** max(2, len(str(values[-1])) - 2)
    return [
        n for n in values if n in (opening, values[-1]) or n % even == 0 or re.fullmatch(r"\d5?0*", str(n))
    ]


def _settings(control: ipw.Widget, opening: Any, every: bool) -> dict[str, Any]:
    """Return the values at which to draw a control, by the label that it gives each."""
    if isinstance(control, ipw.IntSlider):
        values = range(control.min, control.max + 1, control.step)
        return {f"{n:,}": n for n in (values if every else stops(values, opening))}
    pairs = (option if isinstance(option, tuple) else (option, option) for option in control.options)
    return {str(label): value for label, value in pairs if value != OWN}


def _label(control: ipw.Widget) -> str:
    return f"{control.value:,}" if isinstance(control, ipw.IntSlider) else str(control.label)
