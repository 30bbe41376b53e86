"""The notebook that stands in the browser edition for a lesson which needs the installed course."""

from ....data.model import NEEDS
from ....data.prepare import MODEL
from ....lessons import Lesson
from ....views.markup import Html, tag
from ....workspace.copies import Notebook
from ..course_zip import COURSE_ZIP
from ..installing import INSTALL_PAGE
from ..reading import page_name

SIGNPOST = "signpost"  # the ID of its one cell


def signpost(lesson: Lesson) -> Notebook:
    """Return the notebook that opens in place of the lesson."""
    what = "This lesson" if lesson.number else "The project"
    why = (
        f"It uses {NEEDS}, which cannot run in this page."
        if MODEL in lesson.downloads
        else "The Python in this page is slower, and it lacks some libraries."
    )
    words = (
        f"# {lesson.title}\n\n{what} needs the course to be installed on your computer. {why}\n\n"
        "Your answers and your progress can come with you:\n\n"
        "1. Press **Download my work**, at the top of this page.\n"
        f"2. {_link('Download the course', COURSE_ZIP)}.\n"
        f"3. {_link('Follow the steps to install it', INSTALL_PAGE)}.\n\n"
        f"Or {_link(f'read {what.lower()}', page_name(lesson.path.name))} now, without running anything."
    )
    cell = {"cell_type": "markdown", "id": SIGNPOST, "metadata": {"editable": False}, "source": words}
    metadata = {key: value for key, value in lesson.for_learner()["metadata"].items() if key != "bpe_course"}
    return {"cells": [cell], "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}


def _link(words: str, file: str) -> Html:
    """Link from the page live/lab/index.html to a file at the top of the site, wherever the site is published.

    JupyterLab looks for a relative link's target among the learner's files, unless it cannot decode the link. A lone
    "%" cannot be decoded, so the link is left to the browser, which sends no server what follows the "#".
    """
    return tag("a", words, href=f"../../{file}#%")
