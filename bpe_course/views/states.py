"""The state of an exercise, and the words and marks in which every screen shows it."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum

from .markup import Html, join, notice, prose, tag


class Kind(Enum):
    """The five states of an exercise. Each value is the state's name on screen."""

    KEPT = "kept"
    NOT_BUILT_ON = "kept, but not built on"
    NOT_KEPT = "passes, but is not kept"
    FAILS = "fails now"
    NOT_TRIED = "not tried"


MARKS = {Kind.KEPT: "✓", Kind.NOT_BUILT_ON: "△", Kind.NOT_KEPT: "!", Kind.FAILS: "✗", Kind.NOT_TRIED: "○"}
_GROUNDS = {
    Kind.KEPT: "#e0f5ec",
    Kind.NOT_BUILT_ON: "#e3f0fb",
    Kind.NOT_KEPT: "#e3f0fb",
    Kind.FAILS: "#fdeee0",
}


@dataclass(frozen=True)
class State:
    """Where the learner stands with one exercise."""

    name: str
    kind: Kind
    headline: str = ""  # the state, as a sentence. It is empty if nothing needs the learner's attention.
    reason: str = ""  # why that is so, and what to do
    has_passed: bool = False  # now, or at any earlier check
    earns: bool = False  # a teacher's marking would give it its points
    lesson: str = ""  # the lesson with the cell to fix, such as "lesson 2"
    link: str = ""  # the address of that cell in JupyterLab

    @property
    def passes(self) -> bool:
        return self.kind not in (Kind.FAILS, Kind.NOT_TRIED)

    @property
    def in_words(self) -> str:
        return f"{self.headline} {self.reason}".strip()


def explanation(state: State, with_link: bool = True) -> Html:
    """Give a notice with the state's reason and a link to the cell to fix, or nothing if all is well."""
    if not state.headline:
        return Html()
    link = tag("a", f"Go to its cell in {state.lesson}.", href=state.link, style="color:#005a8c")
    return notice(
        prose(f"{MARKS[state.kind]} {state.in_words}"),
        join(" ", link) if with_link and state.link else "",
        tone="bad" if state.kind is Kind.FAILS else "info",
    )


def badge(kind: Kind, label: str) -> Html:
    """Give the label after the mark of a state, on that state's colour."""
    colours = f";background-color:{_GROUNDS[kind]};color:#111111" if kind in _GROUNDS else ""
    shape = "display:inline-block;white-space:nowrap;margin:0.1em 0.3em 0.1em 0;padding:0 0.4em;border-radius:0.3em"
    return join(tag("span", f"{MARKS[kind]} {label}", style=shape + colours), " ")


def whose(theirs: Sequence[State], ours: Sequence[State]) -> Html:
    """Give what `yours` displays: whose each function is, and the reason for any that needs attention."""
    your, our = named([state.name for state in theirs]), named([state.name for state in ours])
    if not ours:
        said = f"✓ Running on your {your}."
    elif theirs:
        said = f"Running on your {your}, and on our {our}."
    elif any(state.headline for state in ours):
        said = f"Running on our {our}."
    else:
        said = f"Running on our {our}, until you have passed {'them' if ours[1:] else 'it'}."
    return join(notice(prose(said), tone="good" if theirs else "info"), *map(explanation, [*theirs, *ours]))


def named(names: Sequence[str]) -> str:
    """List names for a sentence, as in "`a`, `b` and `c`"."""
    quoted = [f"`{name}`" for name in names]
    return " and ".join(filter(None, [", ".join(quoted[:-1]), *quoted[-1:]]))
