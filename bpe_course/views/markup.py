"""Pieces of HTML. Only inline styles and hex colours: an untrusted notebook loses everything else."""

import re
from collections.abc import Iterable, Mapping, Sequence
from html import escape, unescape
from typing import Literal

from bpe_core.terms import valid_text

from ..data.places import DataUnavailable

ONLY_LIVE = "needs-kernel"  # the tag of a cell, or the class of a span, that the export leaves out
CODE = "color:inherit;background-color:transparent"  # the dark theme's own colours do not suit a notice
RULE = "1px solid #999999"
_COUNTED = re.compile(
    r"^((?:code )?(?:byte|character|chunk|file|letter|merge|point|round|tile|token|word))s\b"
)
_ENDINGS = {"img": "", "input": "", "div": "</div>\n", "tr": "</tr>\n"}  # short lines keep a diff small
_TONES = {"info": ("#e3f0fb", "#0072b2"), "good": ("#e0f5ec", "#007a58"), "bad": ("#fdeee0", "#b84a00")}


class Html(str):
    """Markup that is safe to show. Any other string is escaped on its way in."""

    def _repr_html_(self) -> str:
        return f'<div class="mathjax_ignore tex2jax_ignore" style="line-height:1.45">{self}</div>'

    def __repr__(self) -> str:
        return as_text(self)


def safe(value: object) -> Html:
    """Return HTML that shows `value` as it is. A value that is already `Html` is not escaped again."""
    return value if isinstance(value, Html) else Html(escape(valid_text(str(value))))


def join(*parts: object) -> Html:
    """Put the parts one after another."""
    return Html("".join(map(safe, parts)))


def tag(name: str, *content: object, **attributes: object) -> Html:
    """Make one element, as in `tag("b", word)`."""
    listed = "".join(f' {key}="{escape(str(value))}"' for key, value in attributes.items() if value)
    return Html(f"<{name}{listed}>{join(*content)}" + _ENDINGS.get(name, f"</{name}>"))


def classed(name: str, css_class: str, *content: object) -> Html:
    """Make one element that has a class, for a page with a style sheet of its own."""
    return tag(name, *content, **{"class": css_class})


def as_text(markup: str) -> str:
    """Return the words of `markup`, for places that cannot show HTML."""
    lines = re.sub("</(div|tr|summary)>|(?=<summary)", "\n", re.sub("</(span|td|th)>\n?", " ", markup))
    lines = lines.replace(" <small style", " id:<small style")  # the ID under a tile
    return re.sub(r" *\n\s*", "\n", unescape(re.sub("<[^>]*>", "", lines))).strip()


def prose(sentence: str) -> Html:
    """Turn a sentence of the course's own into HTML. Backticks in it mark code."""
    return join(
        *(tag("code", part, style=CODE) if n % 2 else part for n, part in enumerate(sentence.split("`")))
    )


def line(*content: object) -> Html:
    return tag("div", *content, style="margin:0.3em 0")


def aside(*content: object) -> Html:
    """Make a line of small print."""
    return tag("div", *content, style="margin:0.3em 0;font-size:0.9em;font-style:italic")


def only_live(*content: object) -> Html:
    """Mark words about a control, so that an exported page, which lacks the control, leaves them out."""
    return classed("span", ONLY_LIVE, *content)


def titled(title: object, *content: object) -> Html:
    return tag("div", tag("div", tag("b", title)), *content, style="margin:0.45em 0")


def folded(summary: str, *content: object) -> Html:
    return tag("details", tag("summary", summary, style="cursor:pointer"), *content, style="margin:0.3em 0")


def notice(*content: object, tone: Literal["info", "good", "bad"] = "info") -> Html:
    """Put a message on a coloured ground, which is the same in the light and the dark theme."""
    ground, edge = _TONES[tone]
    style = f"background-color:{ground};color:#111111;border-left:5px solid {edge};padding:0.35em 0.7em"
    return tag("div", *content, style=f"{style};margin:0.3em 0;overflow-wrap:anywhere")


def missing(vocabulary: str) -> Html:
    """Say that a vocabulary has not been downloaded."""
    return notice(explained(DataUnavailable("", needs=vocabulary)))


def explained(error: Exception) -> str:
    """Put an expected error into words for the learner."""
    if isinstance(error, DataUnavailable) and error.needs:
        return f"This needs {error.needs}, which is missing. The start page says how to get it."
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename or 'The file'}: {error.strerror}."
    return str(error)


def columns(*parts: Html) -> Html:
    """Put the parts side by side, where there is room."""
    cells = (tag("div", part, style="flex:1 1 16em;min-width:0;margin-right:1em") for part in parts)
    return tag("div", *cells, style="display:flex;flex-wrap:wrap")


def number(value: object) -> object:
    """Write a whole number with commas, and any other number to two places. Anything else is left as it is."""
    if isinstance(value, float):
        return f"{value:,.2f}"
    return f"{value:,}" if type(value) is int else value


def counted(count: int, things: str) -> str:
    """Write a count with its noun, as in "2 merges" and "1 merge"."""
    return f"{count:,} {_singular_if_one(count, things)}"


def _singular_if_one(value: object, things: str) -> str:
    """Drop the "s" of `things` if the value is 1."""
    return _COUNTED.sub(r"\1", things) if type(value) is int and value == 1 else things


def figures(values: Mapping[str, object]) -> Html:
    """Show a row of large numbers, each with its name."""
    items = (
        join(
            tag(
                "span",
                tag("b", number(value), style="font-size:1.35em"),
                " ",
                _singular_if_one(value, name),
                style="margin-right:1.4em",
            ),
            "\n",
        )
        for name, value in values.items()
    )
    return tag("div", *items, style="display:flex;flex-wrap:wrap;margin:0.3em 0")


def table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> Html:
    """Show a table. A column of numbers is set to the right."""
    body = list(rows)
    sides = [
        "right" if any(isinstance(v, int | float) for v in column) else "left"
        for column in zip(header, *body)
    ]

    def row(kind: str, values: Sequence[object]) -> Html:
        style = f"padding:0.15em 0.6em;border-bottom:{RULE};vertical-align:middle;text-align:"
        # A blank heads nothing, so a screen reader should not take it for a header.
        cells = (tag("td" if v == "" else kind, number(v), style=style + s) for v, s in zip(values, sides))
        return tag("tr", *cells)

    parts = tag("thead", row("th", header)), tag("tbody", *(row("td", values) for values in body))
    grid = tag(
        "table", *parts, style="border-collapse:collapse;font-size:1em;margin:0.3em 0;table-layout:auto"
    )
    return tag("div", grid, style="overflow-x:auto")


def bar(share: float) -> Html:
    """Draw a bar to stand beside a number. A `share` of 1 is ten letters wide."""
    style = f"display:inline-block;height:0.8em;width:{10 * share:.1f}em;background-color:#3d9bd5"
    return tag("span", style=style)
