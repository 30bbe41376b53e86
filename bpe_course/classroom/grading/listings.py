"""A student's code as HTML, with its lines numbered."""

from functools import lru_cache

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from bpe_core.terms import valid_text

from ...views.markup import Html, classed, tag

_LEXER, _FORMATTER = PythonLexer(stripnl=False), HtmlFormatter(nowrap=True)


@lru_cache(1024)  # a class has many lines in common
def numbered(code: str, first_line: int = 1) -> Html:
    """Show code in colour. The page's style draws the numbers, so they are not copied with the code."""
    lines = highlight(valid_text(code), _LEXER, _FORMATTER).removesuffix("\n").split("\n")
    rows = (tag("span", Html(line), "\n", **{"data-line": n}) for n, line in enumerate(lines, first_line))
    return classed("pre", "code", *rows)
