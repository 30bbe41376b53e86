"""A lesson's Markdown and code as HTML. Formulas become MathML, which a browser draws with no script or download."""

import re

import mistune
from latex2mathml.converter import convert
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer, TextLexer

from ...views.markup import Html, classed, tag

# The codes are those of "=", "(" and the minus sign.
_NEGATION = re.compile(r"(?<=&#x000(?:3D|28);</mo>)<mo>(?=&#x02212;)")


class _Renderer(mistune.HTMLRenderer):
    def inline_math(self, text: str) -> str:
        return _formula(text, "inline")

    def block_math(self, text: str) -> str:
        return _formula(text, "block")

    def block_code(self, code: str, info: str | None = None) -> str:
        return from_code(code, is_python=info == "python")

    def table(self, text: str) -> str:
        return tag("div", tag("table", Html(text)), tabindex="0", **{"class": "scrolls"})

    def table_cell(self, text: str, align: str | None = None, head: bool = False) -> str:
        """Make one cell of a table. An empty corner heads nothing, so it is an ordinary cell."""
        return tag("th" if head and text else "td", Html(text), style=align and f"text-align:{align}")


def _formula(latex: str, display: str) -> str:
    """Return the MathML of a formula, changed in two ways so that a browser spaces it as TeX would.

    Words become names, because a browser puts no room around a sign between two pieces of text. And a minus
    that follows "=" or "(" is marked as belonging to what comes after it.
    """
    mathml = str(convert(latex, display=display))
    mathml = mathml.replace("<mtext>", '<mi class="words" mathvariant="normal">').replace("</mtext>", "</mi>")
    return _NEGATION.sub('<mo form="prefix">', mathml)


def from_markdown(text: str) -> Html:
    """Return the HTML of Markdown that the course wrote. Any HTML inside it is kept."""
    markdown = mistune.create_markdown(renderer=_Renderer(escape=False), plugins=["table", "math"])
    return Html(str(markdown(text)))


def from_code(code: str, is_python: bool = True) -> Html:
    """Colour some code. Each line states its indent, so that a line which has to wrap stays inside its block."""
    coloured = highlight(code, PythonLexer() if is_python else TextLexer(), HtmlFormatter(nowrap=True))
    lines = (
        tag("span", Html(marked + "\n"), style=f"--indent:{len(plain) - len(plain.lstrip(' '))}ch")
        for plain, marked in zip(code.strip("\n").split("\n"), coloured.split("\n"))
    )
    return classed("pre", "code", *lines)
