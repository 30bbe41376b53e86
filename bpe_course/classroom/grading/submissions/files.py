"""The files in a folder or a zip. Everything is read, and nothing is written or unpacked."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple
from zipfile import ZipFile, ZipInfo

from bpe_core.terms import valid_text

from ....workspace.updating import OLD

LARGEST_FILE = 100 * 2**20  # bytes in one file
DEEPEST_ZIP = 3  # zips inside zips
MOST_FOLDERS = 30  # inside one another in a zip, which sets no limit of its own
CLUTTER = re.compile(
    rf"\..*|{OLD}|__MACOSX|__pycache__|node_modules|venv|site-packages|lost\+found|Thumbs\.db|desktop\.ini"
    r"|.*-checkpoint\.ipynb|README(\.md|\.txt)?|index\.html"
)


class File(NamedTuple):
    """A file among the submissions, on disk or inside a zip."""

    path: PurePosixPath  # within the submissions, where a zip counts as a folder
    opener: Callable[[], IO[bytes]]

    def read(self, most: int = LARGEST_FILE) -> bytes:
        """The file's bytes. Raises ValueError with the cause, if it cannot be read."""
        try:
            with self.opener() as file:
                data = file.read(most + 1)
        except Exception as error:  # each kind of compression has its own
            raise ValueError(f"It cannot be opened ({error}).") from None
        if len(data) > LARGEST_FILE:
            raise ValueError(f"It is larger than {LARGEST_FILE >> 20} MB. Clear its outputs.")
        return data

    def opening(self, size: int) -> bytes:
        """The file's first `size` bytes, or no bytes if it cannot be opened."""
        with suppress(ValueError):
            return self.read(size)
        return b""

    @property
    def is_notebook(self) -> bool:
        """Whether the file is a notebook, by its name or its first bytes. A browser may add ".txt" to the name."""
        is_named = ".ipynb" in self.path.name.lower().removesuffix(".py")
        return is_named or bool(re.match(rb'\W*\{\s*"(cells|nbformat)"', self.opening(100)))


def files_in(submissions: Path, leave_out: Sequence[Path]) -> list[File]:
    """Every file in a folder or a zip, including those in inner zips, apart from clutter and `leave_out`."""
    if not submissions.exists():
        raise ValueError(f"There is no {submissions}. Name a folder or a zip of notebooks.")
    if submissions.is_dir():
        return list(_in_folder(submissions.resolve(), {str(path.resolve()) for path in leave_out}))
    if submissions.suffix.lower() != ".zip":
        return [_on_disk(submissions, submissions.parent)]
    try:
        return list(_in_zip(ZipFile(submissions), PurePosixPath(), 1))
    except Exception as error:
        raise ValueError(f"{submissions} cannot be opened as a zip ({error}).") from None


def _on_disk(path: Path, root: Path) -> File:
    return File(PurePosixPath(valid_text(path.relative_to(root).as_posix())), partial(_open, path))


def _open(path: Path) -> IO[bytes]:
    os.scandir(path.parent).close()  # of a folder that is barred, this gives the cause
    if not path.is_file():  # a broken link, or a pipe that would never end
        raise OSError("it is not a plain file")
    return path.open("rb")


def _in_folder(root: Path, leave_out: set[str]) -> Iterator[File]:
    def is_wanted(path: Path) -> bool:
        return not CLUTTER.fullmatch(path.name) and os.path.realpath(path) not in leave_out

    def leads_away(path: Path) -> bool:
        """Whether the path is a link to a folder elsewhere. A class may be gathered as such links."""
        target = Path(os.path.realpath(path))
        return not target.is_relative_to(root) and target not in root.parents and os.path.isdir(target)  # noqa: PTH112

    barred: list[OSError] = []
    for start in root, *filter(leads_away, filter(is_wanted, root.iterdir())):
        for folder, inner, names in os.walk(start, onerror=barred.append):
            inner[:] = [name for name in inner if is_wanted(Path(folder, name))]
            for path in filter(is_wanted, (Path(folder, name) for name in names)):
                yield from _unpacked(_on_disk(path, root), 0)
    for error in barred:  # it stands for whatever notebooks it holds, so that its owner is not passed over
        yield _on_disk(Path(error.filename, "*.ipynb"), root)


def _in_zip(archive: ZipFile, root: PurePosixPath, depth: int) -> Iterator[File]:
    for member in archive.infolist():
        parts = [part[-255:] for part in re.split(r"[/\\]", _name_of(member)) if part.strip(".")]
        del parts[MOST_FOLDERS:-1]
        if parts and not member.is_dir() and not any(map(CLUTTER.fullmatch, parts)):
            yield from _unpacked(File(root.joinpath(*parts), partial(archive.open, member)), depth)


def _name_of(member: ZipInfo) -> str:
    """The name of a file in a zip. Some programs write UTF-8 without saying so, which Python misreads."""
    with suppress(UnicodeError):
        return member.filename.encode("cp437").decode()
    return member.filename


def _unpacked(file: File, depth: int) -> list[File]:
    """The files inside a zip. Any other file, or a damaged zip, gives just itself."""
    if file.path.suffix.lower() != ".zip" or depth == DEEPEST_ZIP:
        return [file]
    try:
        return list(_in_zip(ZipFile(BytesIO(file.read())), file.path.with_suffix(""), depth + 1)) or [file]
    except Exception:
        return [file]
