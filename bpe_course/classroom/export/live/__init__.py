"""`export --live`: the lessons as a JupyterLite site, from the same notebooks and code as the installed course."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

from ....data.prepare import TEXT
from ....data.vocabularies import MODELS, SKIP_DOWNLOAD, gpt_is_ready
from ....lessons import Lesson, lessons, notebooks
from ....workspace.copies import KEY, fresh_copy
from ...site_packages import SITE_PACKAGES, library_files
from ..page import MARK
from . import lite
from .credits import credits_page
from .interface import EXTENSION, OURS, SETTINGS, SLIDES, add_early_script, place_extension
from .on_demand import DATA, write_parcels
from .packages import COURSE, STARTUP, edition_files, kernel_files
from .signpost import SIGNPOST, signpost

FOLDER = "live"


def running() -> list[Lesson]:
    """Return the start page, Parts I and II, and each later lesson that needs no download but the lesson text."""
    first_two_parts = list(dict.fromkeys(lesson.part for lesson in lessons()))[:2]
    chosen = (lesson for lesson in lessons() if lesson.part in first_two_parts or lesson.downloads == (TEXT,))
    return [notebooks()[0], *chosen]


def address(lesson: Lesson) -> str:
    """Return where the lesson runs, from the exported folder."""
    return f"{FOLDER}/lab/index.html?path={lesson.path.name}"


def is_in(folder: Path) -> bool:
    """Say whether an export has put the edition in `folder`."""
    credits = folder / FOLDER / "credits.html"
    return credits.is_file() and MARK.encode() in credits.read_bytes()


def vocabularies() -> list[str]:
    """Return the names of the GPT vocabularies that the running lessons use."""
    return [name for name in MODELS if any(name in lesson.downloads for lesson in running())]


def write_edition(folder: Path) -> None:
    """Build the edition beside the earlier one, which is replaced only when the new one is whole."""
    lite.must_be_installed()
    site = folder / FOLDER
    if site.exists() and not is_in(folder):
        raise FileExistsError(f"{site} was not written by this command. Move it, or choose another folder.")
    with TemporaryDirectory(prefix=".building-", dir=folder) as scratch:
        _build(new := Path(scratch) / "new", Path(scratch))
        if site.exists():
            site.rename(Path(scratch) / "old")
        new.rename(site)


def _build(site: Path, scratch: Path) -> None:
    copies = {lesson.path.name: fresh_copy(lesson) for lesson in running()}
    start = running()[0].path.name
    later = {lesson.path.name: signpost(lesson) for lesson in notebooks() if lesson not in running()}
    parcels = write_parcels(scratch, running(), vocabularies())
    scripts = place_extension(EXTENSION, scratch / OURS)
    place_extension(lite.extension(SLIDES), scratch / SLIDES)
    for_page = {
        "start": start,
        "ids": [lesson.id for lesson in running()],
        "signpost": SIGNPOST,
        "kernelspec": copies[start]["metadata"]["kernelspec"],
        "markKey": KEY,
        "marks": {name: copy["metadata"][KEY] for name, copy in copies.items()},
    }
    for_kernel = {
        "parcels": parcels,
        "later": list(later),
        "storage": f"extensions/{OURS}/{scripts}/storage.js",
    }
    lite.build(
        site,
        notebooks=copies | later,
        packages={
            "libraries": library_files(COURSE) | kernel_files(lite.extension(lite.KERNEL)),
            "course": edition_files(),
        },
        extensions=[lite.extension("anywidget"), scratch / SLIDES, scratch / OURS],
        settings={"bpeCourse": for_page, **SETTINGS},
        environment={
            "BPE_COURSE_EDITION": json.dumps(for_kernel),
            "PYTHONSTARTUP": f"{SITE_PACKAGES}/{STARTUP}",
            "BPE_COURSE_DATA": DATA,
            SKIP_DOWNLOAD: "1",
        },
    )
    (scratch / "data").rename(site / "data")
    add_early_script(site)
    held = [name for name in vocabularies() if gpt_is_ready(name)]
    (site / "credits.html").write_text(credits_page(site, held), encoding="utf-8")
