"""Adding a download from the browser edition to a course folder. Nothing that the learner wrote there is replaced.

The installed course does this for its inbox, and the browser edition for "Put my work back". To add the same
download a second time changes nothing.
"""

import os
import shutil
import stat
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import BadZipFile, ZipFile

from ..answers.statements import unused
from ..data.network import copy_whole
from ..lessons import Lesson, notebooks
from .copies import KEY, Copy, fresh_copy, write_notebook
from .kept_answers import KeptAnswers
from .merging import merged
from .record import DAMAGED, PLACE, Record, changing
from .releases import Edition
from .routing import Work, routed
from .tokenizer_file import NAME
from .updating import update_at_start

NOT_WORK = {PLACE.parts[0], ".ipynb_checkpoints", ".DS_Store", "__MACOSX", "__pycache__", "desktop.ini"}
MOST_BYTES = 500_000_000  # that a zip may hold


def add_download(download: Path, folder: Path, lessons: Sequence[Lesson] = ()) -> Iterator[str]:
    """Add the work in a zip, a folder or a notebook to `folder`. Yield whatever the learner should be told.

    If `lessons` are given, only those take in work. The download's other lessons arrive as files of their own.
    If the download cannot be used, a ValueError gives a cause such as "it holds no lessons".
    """
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        for theirs in _unpacked(download, Path(scratch)):
            for name, why in update_at_start(theirs).left.items():
                yield f"The work in the download's {name} could not be added to your lesson, because {why}."
            yield from _add_answers(theirs, folder)
            done = {each.path.name for each in lessons or notebooks() if _add_lesson(each, theirs, folder)}
            yield from _add_other_files(theirs, folder, done)


def _unpacked(download: Path, scratch: Path) -> list[Path]:
    """Copy or unzip a download into `scratch`. Return the folders that hold its lessons, however deep they are."""
    copy = (shutil.copytree if download.is_dir() else shutil.copyfile)(download, scratch / download.name)
    if Path(copy).suffix.lower() == ".zip" and Path(copy).is_file():
        _unzip(Path(copy), scratch / "unzipped")
    found = [path for path in scratch.rglob("*.ipynb") if not NOT_WORK & {*path.relative_to(scratch).parts}]
    if not found:
        raise ValueError("it holds no lessons")
    top = min(len(path.parts) for path in found)
    return sorted({path.parent for path in found if len(path.parts) == top})


def _unzip(zipped: Path, folder: Path) -> None:
    try:
        with ZipFile(zipped) as archive:
            if sum(file.file_size for file in archive.infolist()) > MOST_BYTES:
                raise ValueError(f"it holds more than {MOST_BYTES // 10**6} MB")
            archive.extractall(folder)
    except (BadZipFile, zlib.error):
        raise ValueError("it is not a zip, or it is damaged") from None


def _add_lesson(lesson: Lesson, theirs: Path, folder: Path) -> bool:
    """Add the work in one downloaded lesson to the learner's copy, and say whether that could be done."""
    path, today = folder / lesson.path.name, fresh_copy(lesson)
    try:
        new, new_work = _read(theirs / path.name, lesson)
    except (OSError, ValueError):
        return False
    if not new_work.receipts:
        return True
    try:
        here, work_here = _read(path, lesson)
    except (OSError, ValueError):
        return False
    if not path.stat().st_mode & stat.S_IWUSR:
        return False
    cells = merged(here.cells, new_work, today["cells"], here.received)
    if not work_here.receipts and not here.received:
        cells = new.cells  # these have their outputs too
    received = " ".join(sorted(here.received | new.received | new_work.receipts))
    mark = today["metadata"][KEY] | {"received": received}
    write_notebook(path, today | {"cells": cells, "metadata": here.metadata | {KEY: mark}})
    return True


def _read(path: Path, lesson: Lesson) -> tuple[Copy, Work]:
    """Return a copy of today's lesson, and the learner's work in it. Any other file raises ValueError."""
    copy, today = Copy.parse(path.read_bytes(), path.name), fresh_copy(lesson)["cells"]
    if copy.given and copy.given != Edition.of(today).digests:
        raise ValueError("it could not be updated")
    return copy, routed(copy.cells, Edition.of(today), lesson.id, {lesson.id: today})[lesson.id]


def _add_answers(theirs: Path, folder: Path) -> Iterator[str]:
    """Add the download's progress and kept answers. Where both folders have an answer, the course folder's stays."""
    new = Record.read(theirs)
    if new.fault:
        yield "The download's record of your progress cannot be read. Run your lessons again to make a new one."
    with changing(folder) as record:
        if record.fault not in ("", DAMAGED):
            raise ValueError(record.fault.rstrip("."))
        passed = [name for name in new.passed if name not in record.passed]
        if passed or new.checks.keys() - record.checks.keys():
            record.latest = new.latest
        record.passed += passed
        record.checks = (
            new.checks | record.checks | {name: new.checks[name] for name in new.checks.keys() & passed}
        )
        if not record.answers and not (folder / NAME).exists():
            record.answers, record.written = new.answers, new.written
            record.proven, record.flaws = new.proven, new.flaws
        kept, brought = KeptAnswers(folder, record), KeptAnswers(theirs, new)
        for name in [name for name in new.answers if name not in record.answers]:
            before = kept.linked
            if any(map(kept.add, brought.versions(name))):
                yield from kept.protect_others(name, before)
                list(kept.write(name))


def _add_other_files(theirs: Path, folder: Path, done: set[str]) -> Iterator[str]:
    """Copy every file but those in `done`. A file whose name is taken gets another name."""
    for file in sorted(filter(Path.is_file, theirs.rglob("*"))):
        name = file.relative_to(theirs)
        if str(name) in done or NOT_WORK & {*name.parts}:
            continue
        path = folder / name
        copies = [path, *path.parent.glob("*_from_download*")]
        if any(copy.is_file() and copy.read_bytes() == file.read_bytes() for copy in copies):
            continue
        if os.path.lexists(path):
            path = path.with_stem(unused(f"{path.stem}_from_download", (copy.stem for copy in copies)))
            yield f"You had a different {name} here already, so the one from your download is called {path.name}."
        copy_whole(file, path)
