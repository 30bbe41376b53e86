"""The page that takes a learner from the site to the installed course."""

import re
from pathlib import Path

from ...views.markup import Html
from ...workspace.inbox import INBOX
from .course_zip import COURSE_FOLDER, COURSE_ZIP
from .typesetting import from_markdown

INSTALL_PAGE, INSTALL_TITLE = "install.html", "Install the course"
_ABOUT_THE_BROWSER = re.compile(r"(?s)<!-- live -->\n(.*?)<!-- end -->\n")


def install_steps(live: bool) -> Html:
    """Return the body of the page. `live` says whether the site has the browser edition."""
    text = Path(__file__).with_name("installing.md").read_text(encoding="utf-8")
    text = _ABOUT_THE_BROWSER.sub(r"\1" if live else "", text)
    for number in range(1, text.count("{step}") + 1):
        text = text.replace("{step}", f"Step {number}", 1)
    return from_markdown(text.format(title=INSTALL_TITLE, zip=COURSE_ZIP, folder=COURSE_FOLDER, inbox=INBOX))
