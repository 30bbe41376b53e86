"""One file among the submissions: how it is read, and which lessons it holds."""

import errno
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from io import BytesIO
from pathlib import PurePosixPath
from typing import IO

from ..assignment import work_in
from ..reading import read_notebook
from .names import DUPLICATE, UNTITLED, lessons_named_by

LARGEST_FILE = 100 * 2**20  # bytes
# The errors that a student's file can cause. Any other error of the system is the marking computer's.
FAULTS_OF_A_FILE = {None, errno.EACCES, errno.EPERM, errno.ENOENT, errno.ENOTDIR, errno.EISDIR}
FAULTS_OF_A_FILE |= {errno.ELOOP, errno.ENAMETOOLONG, errno.EINVAL, errno.ENXIO}


@contextmanager
def blame(path: PurePosixPath) -> Iterator[None]:
    """Raise a fault of the file at `path` as ValueError, and a failure of this computer as OSError."""
    try:
        yield
    except MemoryError:
        raise OSError(errno.ENOMEM, "This computer ran out of memory while reading", str(path)) from None
    except OSError as error:
        if error.errno not in FAULTS_OF_A_FILE:
            raise OSError(error.errno, error.strerror, str(path)) from None
        raise ValueError(f"It cannot be opened ({error.strerror or error}).") from None
    except Exception as error:  # a damaged zip can raise almost anything
        raise ValueError(f"It cannot be opened ({error}).") from None


@dataclass(frozen=True, eq=False)
class File:
    """A file among the submissions, on disk or inside a zip."""

    path: PurePosixPath  # within the submissions, where a zip counts as a folder
    opener: Callable[[], IO[bytes]] = BytesIO
    size: int = 0  # bytes
    refusal: str = (
        ""  # why it is not read. It may be a whole folder, and then stands for the notebooks there.
    )
    is_linked: bool = False  # it was reached through a link at the top of the submissions

    def read(self, most: int = LARGEST_FILE) -> bytes:
        """The file's first `most` bytes. Raises ValueError if the file is at fault, and OSError if the computer is."""
        if self.refusal:
            raise ValueError(self.refusal)
        with blame(self.path), self.opener() as file:
            data = file.read(most + 1)
        if len(data) > LARGEST_FILE:
            raise ValueError(f"It is larger than {LARGEST_FILE >> 20} MB. Clear its outputs.")
        return data[:most]

    @cached_property
    def is_notebook(self) -> bool:
        """Whether the file is a notebook, by its name or its first bytes. A browser may add ".txt" to the name."""
        if self.refusal or (".ipynb" in self.path.name.lower() and self.path.suffix != ".py"):
            return True
        with suppress(ValueError):
            return bool(re.match(rb'\W*\{\s*"(cells|nbformat)"', self.read(100)))
        return False

    @property
    def is_in_wrong_form(self) -> bool:
        """Whether the file seems to be work that cannot be marked: an export of a lesson, or an unopened zip."""
        is_work = self.path.suffix.lower() == ".zip" or lessons_named_by(self.path.name)
        return bool(is_work) and not self.is_notebook

    @cached_property
    def contents(self) -> tuple[frozenset[str], frozenset[str]] | None:
        """The notebook's lessons and the names of its functions, or None if it cannot be read."""
        with suppress(ValueError), blame(self.path):
            notebook = read_notebook(self.read())
            return frozenset(work_in(notebook, "").values()), frozenset(notebook.defined | notebook.checked)
        return None

    @cached_property
    def lessons(self) -> frozenset[str]:
        """The lessons that the notebook is a copy of. It is read only if its name does not say."""
        return lessons_named_by(self.path.name) or (self.contents[0] if self.contents else frozenset())


def repeat_a_lesson(groups: list[list[File]]) -> bool:
    """Whether two of these groups hold the same lesson, other than as copies that Jupyter made in one folder."""
    first: dict[str, tuple[int, PurePosixPath]] = {}
    for number, group in enumerate(groups if len(groups) > 1 else []):
        for file in group:
            if file.is_notebook and not UNTITLED.fullmatch(file.path.name):
                original = file.path.parent / DUPLICATE.sub("", file.path.name)
                for lesson in file.lessons:
                    holder, path = first.setdefault(lesson, (number, original))
                    if holder != number and path != original:
                        return True
    return False
