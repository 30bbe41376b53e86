"""Pages without the words that are meant for someone who runs the lesson."""

import re

from ...views.markup import ONLY_LIVE, Html
from ...widgets.panel import SNAPSHOT

STILL = "This is a still picture: it has controls only where the lesson runs."
_NOTICES = re.compile(r"<div [^>]*>(?:(?:✓ )?Running on |This needs [^<]*, which is missing).*?</div>\n?")
_SCROLLS = 'style="overflow-x:auto"'
_LIVE_WORDS = re.compile(rf'(?s)<span class="{ONLY_LIVE}">.*?</span> ?')


def without_live_words(text: str) -> str:
    """Return HTML or Markdown without the spans that speak of controls which only a kernel has.

    >>> without_live_words('Count. <span class="needs-kernel">Click it.</span> Glue.')
    'Count. Glue.'
    """
    return _LIVE_WORDS.sub("", text)


def for_readers(markup: str) -> Html:
    """Remove an output's notices of whose code ran or what to download, and its calls to use a control.

    A table that may scroll sideways is also put within reach of the Tab key.
    """
    still = markup.replace(SNAPSHOT, STILL).replace(_SCROLLS, f'{_SCROLLS} tabindex="0"')
    return Html(without_live_words(_NOTICES.sub("", still)))
