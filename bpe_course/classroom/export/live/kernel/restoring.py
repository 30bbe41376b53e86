"""Puts a learner's downloaded zip back into their course folder. Nothing that they wrote in the folder is replaced."""

from collections.abc import Collection
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import BadZipFile, ZipFile
from zlib import error as BadCompression

from bpe_course.answers.statements import unused
from bpe_course.lessons import Lesson, notebooks, source
from bpe_course.workspace import update
from bpe_course.workspace.copies import Copy, fresh_copy, write_notebook
from bpe_course.workspace.folder import is_course_folder
from bpe_course.workspace.kept_answers import KeptAnswers
from bpe_course.workspace.merging import merged
from bpe_course.workspace.record import PLACE, Record, changing
from bpe_course.workspace.releases import Edition
from bpe_course.workspace.routing import Work, routed
from bpe_course.workspace.tokenizer_file import NAME

ASIDE = "from_download"
MOST_BYTES = 200_000_000
_CLUTTER = {"__MACOSX", "__pycache__", ".DS_Store", ".ipynb_checkpoints"}


def put_back(folder: Path, zipped: bytes, running: Collection[str]) -> list[str]:
    """Add the work in a zip to `folder`. `running` has the file names of the lessons that a browser runs.

    Return the paths of the files that could not go to their own place, and are in ASIDE.
    """
    lessons = [lesson for lesson in notebooks() if lesson.path.name in running]
    later = {lesson.path.name for lesson in notebooks()} - set(running)
    with TemporaryDirectory() as scratch:
        download = _unpacked(zipped, Path(scratch))
        left = update(download, lessons).left
        updated = (lesson for lesson in lessons if lesson.path.name not in left)
        placed = {lesson.path.name for lesson in updated if _add_cells(folder, download, lesson)}
        placed |= (
            {PLACE.as_posix(), PLACE.with_name("lock").as_posix()}
            if _add_progress(folder, download)
            else set()
        )
        aside = []
        for file in sorted(download.rglob("*")):
            path = file.relative_to(download)
            if not file.is_file() or path.as_posix() in placed or _CLUTTER & set(path.parts):
                continue
            if path.as_posix() in later or not _add_file(folder / path, file.read_bytes()):
                aside.append(_set_aside(folder, path, file.read_bytes()))
        return aside


def _unpacked(zipped: bytes, scratch: Path) -> Path:
    """Unpack a zip, and return the course folder in it. Safari unzips a download, so it may have been zipped again."""
    try:
        with ZipFile(BytesIO(zipped)) as archive:
            if sum(file.file_size for file in archive.infolist()) > MOST_BYTES:
                raise ValueError("That zip is too large for a browser.")
            archive.extractall(scratch)
    except (BadZipFile, BadCompression):
        raise ValueError("That file is not a zip, or it is damaged. Choose your my-course.zip.") from None
    found = [path for path in [scratch, *scratch.iterdir()] if path.is_dir() and is_course_folder(path)]
    if len(found) != 1:
        raise ValueError("That zip does not hold one course folder. Choose your my-course.zip.")
    return found[0]


def _add_cells(folder: Path, download: Path, lesson: Lesson) -> bool:
    """Add the cells that the learner wrote in a downloaded lesson. Say whether both copies could be read."""
    name, fresh = lesson.path.name, fresh_copy(lesson)
    today = fresh["cells"]

    def work_in(copy: Copy) -> Work:
        return routed(copy.cells, Edition.of(today), lesson.id, {lesson.id: today})[lesson.id]

    try:
        here, theirs = (Copy.parse((place / name).read_bytes(), name) for place in (folder, download))
        work, work_here = work_in(theirs), work_in(here)
    except (OSError, ValueError):
        return False
    if work.receipts and not work_here.receipts:
        (folder / name).write_bytes((download / name).read_bytes())
    elif work.receipts:
        present = set(map(source, here.cells))
        cells = merged(
            here.cells, work, today, {work.receipt(c) for c in work.written if source(c) in present}
        )
        write_notebook(folder / name, fresh | {"cells": cells, "metadata": here.metadata})
    return True


def _add_progress(folder: Path, download: Path) -> bool:
    """Add the download's passes and kept answers. Say whether both records could be read."""
    theirs = Record.read(download)
    if theirs.fault or Record.read(folder).fault:
        return False
    with changing(folder) as record:
        record.passed = list(dict.fromkeys(theirs.passed + record.passed))
        record.checks, record.latest = theirs.checks | record.checks, record.latest or theirs.latest
        if not record.answers and not (folder / NAME).exists():
            # The download's my_tokenizer.py will be taken whole, with any edits.
            record.answers, record.written = theirs.answers, theirs.written
            record.proven, record.flaws = theirs.proven, theirs.flaws
        kept, downloaded = KeptAnswers(folder, record), KeptAnswers(download, theirs)
        for name in [name for name in theirs.answers if name not in record.answers]:
            before = kept.linked
            if any(map(kept.add, downloaded.versions(name))):
                list(kept.protect_others(name, before))
                list(kept.write(name))
    return True


def _add_file(path: Path, data: bytes) -> bool:
    """Write a file unless something has its name. Say whether `path` now holds `data`."""
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    return path.is_file() and path.read_bytes() == data


def _set_aside(folder: Path, path: Path, data: bytes) -> str:
    place, tried = folder / ASIDE / path, {path.stem}
    while not _add_file(place, data):
        place = place.with_stem(unused(path.stem, tried))
        tried.add(place.stem)
    return place.relative_to(folder).as_posix()
