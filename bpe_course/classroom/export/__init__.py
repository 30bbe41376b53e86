"""`bpe-course export`: the course as a site, whose pages need no kernel and no network."""

import sys
from pathlib import Path

from tqdm import tqdm

from bpe_core.storage import write_whole
from bpe_core.terms import valid_text

from ...data.places import PREPARE, DataUnavailable
from ...data.prepare import described, is_ready
from ...data.texts import CAT
from ...lessons import Lesson, notebooks, numbers
from ...views.markup import Html, notice, tag
from . import live as edition
from .activity import answer_sheet, worksheet
from .course_zip import must_be_replaceable, write_course_zip
from .front import front_page
from .installing import INSTALL_PAGE, INSTALL_TITLE, install_steps
from .page import FRONT_PAGE, MARK, page
from .reading import as_html, page_name
from .staging import lacking, moving_widgets


def export(folder: Path, sentence: str = CAT, live: bool = False) -> Path:
    """Write the pages into `folder`, and return the front page. Only pages of an earlier export are replaced.

    `live` adds the browser edition, in which most lessons run.
    """
    sentence = valid_text(sentence)
    bodies = {"activity.html": worksheet(sentence), "answers.html": answer_sheet(sentence)}
    lessons = {page_name(lesson.path.name): lesson for lesson in notebooks()}
    titles = {name: lesson.title for name, lesson in lessons.items()}
    titles |= {
        "activity.html": "Letter tiles",
        "answers.html": "Letter tiles: answers",
        INSTALL_PAGE: INSTALL_TITLE,
    }

    for file in map(folder.joinpath, [FRONT_PAGE, *titles]):
        if file.exists() and MARK.encode() not in file.read_bytes():
            raise FileExistsError(
                f"{file} was not written by this command. Move it, or choose another folder."
            )
    must_be_replaceable(folder)
    folder.mkdir(parents=True, exist_ok=True)
    if live:
        _write_edition(folder)
    elif edition.is_in(folder):
        print("The browser edition is left as it was. To renew it too, add --live.", file=sys.stderr)
    for name, lesson in tqdm(lessons.items(), "Drawing the pages", unit="page", leave=False, disable=None):
        link = _where_it_runs(lesson) if edition.is_in(folder) else ""
        bodies[name] = as_html(lesson.cells(), moving_widgets(lesson), link)
    bodies[INSTALL_PAGE] = install_steps(edition.is_in(folder))
    write_course_zip(folder)
    write_whole(folder / FRONT_PAGE, front_page(edition.is_in(folder)))
    for name, body in bodies.items():
        write_whole(folder / name, page(name, titles, body))
    for file in _renumbered_pages(folder):
        file.unlink()
    if still := [lesson for lesson in lessons.values() if lacking(lesson)]:
        where = f"{'lessons' if still[1:] else 'lesson'} {numbers(still)}"
        print(
            f"Some controls in {where} do not move, as a download is missing. Run {PREPARE}, and export again.",
            file=sys.stderr,
        )
    return folder / FRONT_PAGE


def _renumbered_pages(folder: Path) -> list[Path]:
    """Return the pages that an earlier export wrote for lessons which now have other file names."""
    return [
        file
        for lesson in notebooks()
        for file in folder.glob(f"[0-9][0-9]_{lesson.id}.html")
        if file.name != page_name(lesson.path.name) and MARK.encode() in file.read_bytes()
    ]


def _write_edition(folder: Path) -> None:
    try:
        edition.write_edition(folder)
    except DataUnavailable as error:
        raise FileNotFoundError(f"The browser edition needs a download. {error}") from None
    if absent := [described(name) for name in edition.vocabularies() if not is_ready(name)]:
        print(
            f"The browser edition lacks {' and '.join(absent)}, and shows a notice in their place. "
            f"Run {PREPARE}, and export again.",
            file=sys.stderr,
        )


def _where_it_runs(lesson: Lesson) -> Html:
    if lesson not in edition.running():
        link = tag("a", "the installed course", href=INSTALL_PAGE)
        return notice("This page shows every result. To run the code yourself, you need ", link, ".")
    what = "this lesson" if lesson.number else "the course"
    link = tag("a", tag("b", f"Run {what} in your browser"), href=edition.address(lesson))
    return notice(link, ", with nothing to install.")
