"""Labelled controls, the same in every widget."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import ipywidgets as ipw
from traitlets import CUnicode, Unicode

from bpe_core.terms import valid_text

from ..data.files import MOST_TYPED

OWN = "your own"
WIDE = {"flex": "1 1 22em", "width": "auto"}  # the layout of a control that fills its row
INPUTS = ipw.IntSlider | ipw.SelectionSlider | ipw.Textarea | ipw.Text | ipw.Dropdown
BUTTONS = ipw.Button | ipw.ToggleButton


class TextBox(ipw.Textarea):  # type: ignore[misc]
    """A box to type in. Read it with `text()`."""

    value = Unicode().tag(sync=True, echo_update=False)  # a lone surrogate could not be sent back

    def __init__(self, label: str, text: str, rows: int = 1) -> None:
        super().__init__(valid_text(text), description=label, rows=rows, layout={"width": "auto"})

    def text(self) -> str:
        if len(self.value) > MOST_TYPED:
            raise ValueError(f"That is more than the limit of {MOST_TYPED:,} characters for typed text.")
        return valid_text(self.value)


class NameBox(ipw.Text):  # type: ignore[misc]
    """One line, for a path or a name. It counts as changed on leaving it, and Enter presses its row's button."""

    value = CUnicode().tag(sync=True, echo_update=False)

    def __init__(self, label: str, text: str = "", example: str = "") -> None:
        super().__init__(text, description=label, placeholder=example, continuous_update=False, layout=WIDE)
        self.add_class("bpe-name")

    def text(self) -> str:
        """Return what was typed, without the quotes that a file manager puts round a copied path."""
        return valid_text(self.value).strip().strip("\"'")


class NumberBox(NameBox):
    """A number, as people of any country write it. A browser's own number box drops the comma of "2,50"."""

    def __init__(self, label: str, value: float | str, example: str = "") -> None:
        super().__init__(label, str(value), example)
        self.remove_class("bpe-name")
        self.layout.flex = "1 1 12em"

    def number(self) -> float:
        typed = self.text()
        if re.fullmatch(r"[1-9]\d{0,2},\d{3}", typed):
            readings = f"{typed.replace(',', '')} or {typed.replace(',', '.')}"
            raise ValueError(f"{self.description}: {typed} can be read in two ways. Write {readings}.")
        if not re.fullmatch(r"(\d{1,12}[.,]?\d*|[.,]\d+)(e-\d+)?", typed):
            raise ValueError(f"{self.description} takes a number such as 2.50, not “{typed[:20]}”.")
        return float(typed.replace(",", "."))

    def whole_number(self) -> int:
        if not re.fullmatch(r"\d{1,12}|\d{1,3}([,.'\s]\d{3}){1,3}", self.text()):
            raise ValueError(
                f"{self.description} takes a whole number such as 8,000, not “{self.text()[:20]}”."
            )
        return int(re.sub(r"\D", "", self.text()))


def slider(label: str, value: int, most: int, least: int = 0, step: int = 1) -> ipw.IntSlider:
    return ipw.IntSlider(value, least, most, step, description=label, readout_format=",d", layout=WIDE)


def stop_slider(label: str, options: Any) -> ipw.SelectionSlider:
    """Make a slider that rests only on `options`. It has no number beside it, which would invite typing."""
    return ipw.SelectionSlider(options=options, description=label, readout=False, layout=WIDE)


def choice(label: str, options: Any, value: Any = None) -> ipw.Dropdown:
    chosen = {} if value is None else {"value": value}
    return ipw.Dropdown(options=list(options), description=label, layout={"width": "auto"}, **chosen)


def button(label: str, action: Callable[[], object]) -> ipw.Button:
    made = ipw.Button(description=label, layout={"width": "auto"})
    made.on_click(lambda _: action())
    return made


def row(*controls: ipw.Widget) -> ipw.HBox:
    """Put controls side by side. They wrap on a narrow page."""
    return ipw.HBox(controls).add_class("bpe-row")


def presets(box: TextBox, texts: Mapping[str, str]) -> ipw.Dropdown:
    """Make a menu that fills `box`, and that says "your own" once the box is edited."""
    menu = choice("Example", [*texts, OWN])

    def name_the_text(_change: object = None) -> None:
        menu.value = next((name for name, text in texts.items() if text == box.value), OWN)

    name_the_text()
    menu.observe(lambda _: setattr(box, "value", texts.get(menu.value, box.value)), "value")
    box.observe(name_the_text, "value")
    return menu


def stepper(position: ipw.IntSlider) -> ipw.HBox:
    """Put Back, Step and Play beside a slider."""
    clock = ipw.Play(interval=900, max=position.max, value=position.value, layout={"display": "none"})
    play = ipw.ToggleButton(description="Play", layout={"width": "5em"})  # Play's own buttons have no names
    for source, target in [((position, "value"), (clock, "value")), ((play, "value"), (clock, "playing"))]:
        ipw.link(source, target)
    ipw.dlink((position, "max"), (clock, "max"))

    def move(steps: int) -> None:
        position.value += steps

    def start_or_pause(_change: object) -> None:
        play.description = "Pause" if play.value else "Play"
        if play.value and position.value == position.max:
            position.value = 0

    play.observe(start_or_pause, "value")
    return row(position, button("Back", lambda: move(-1)), button("Step", lambda: move(+1)), play, clock)


def widgets_in(widget: ipw.Widget) -> Iterator[ipw.Widget]:
    """Yield `widget` and everything inside it."""
    yield widget
    for child in getattr(widget, "children", ()):
        yield from widgets_in(child)


def controls_in(widget: ipw.Widget) -> Iterator[ipw.Widget]:
    """Yield everything inside `widget` that a person can operate."""
    return (part for part in widgets_in(widget) if isinstance(part, INPUTS | BUTTONS))
