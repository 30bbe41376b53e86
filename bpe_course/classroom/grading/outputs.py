"""Writing what `grade` makes, without ever replacing a file that it did not write, or that has been edited since."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from hashlib import sha256
from pathlib import Path

from ...data.network import drafts_beside, has_digest

RECORD = ".bpe-course-marks.json"  # in each folder: the hashes of the files that `grade` wrote there
PAGES = ["index.html", "studies.html", "students/*.html"]
NOT_OURS = "{} would be replaced, but {}. Move it, or give {} another name."
NOT_WRITTEN = "The marks could not be saved in {} ({}). The files of any earlier marking are as they were."


class Outputs:
    """The places of one marking's files. Making one raises ValueError if any of them is taken."""

    def __init__(self, csv: Path, pages: Path | None, inputs: Iterable[Path]) -> None:
        if csv.is_dir() or csv.suffix.lower() in (".ipynb", ".zip", ".py", ".xlsx", ".xls", ".ods"):
            raise ValueError(
                f"The marks are a CSV file, so they cannot be saved as {csv}. Give --csv a name such as marks.csv."
            )
        self.marks, self.pages = csv, pages or csv.with_name(f"{csv.stem}-feedback")
        self.totals, self.upload, self.feedback_zip, self.owners = (
            csv.with_name(f"{csv.stem}-{ending}")
            for ending in ("totals.csv", "upload.csv", "feedback.zip", "owners.csv")
        )
        if self.pages.exists() and not self.pages.is_dir():
            raise ValueError(f"{self.pages} is a file. Give --pages a folder.")
        self._tables = [self.marks, self.totals, self.upload, self.feedback_zip]
        if clash := {path.resolve() for path in inputs} & {
            path.resolve() for path in [*self._tables, self.owners]
        }:
            raise ValueError(
                f"The marks would replace {min(clash)}, which you gave to be read. Give --csv another name."
            )
        self._refuse_others_files()

    @property
    def every_path(self) -> list[Path]:
        """The places of this marking's files, and of the pages of other markings beside them."""
        others = (record.parent for record in self.marks.parent.glob(f"*-feedback/{RECORD}"))
        return [*self._tables, self.owners, self.pages, *others]

    def try_writing(self) -> None:
        """Find out before the long wait if the folder is read-only, or a spreadsheet has locked a file."""
        with self._explaining_failure(), drafts_beside(self.marks):
            for path in filter(Path.exists, self._tables):
                path.open("ab").close()

    def write(self, tables: Mapping[Path, bytes], pages: Mapping[str, bytes]) -> None:
        """Put these files in place of the last marking's. All are written out before any is replaced."""
        self._refuse_others_files()
        files = dict(tables) | {self.pages / name: data for name, data in pages.items()}
        stale = set(self._existing()) - files.keys()
        records = {folder / RECORD: _record_in(folder) for folder in map(self._home_of, files)}
        for path, data in files.items():
            known = records[self._home_of(path) / RECORD].setdefault(self._name_of(path), [])
            known[:] = [*filter(lambda digest: has_digest(path, digest), known), sha256(data).hexdigest()]
        # A record lists the old hash beside the new one, and goes first. So an interruption disowns no file.
        files = {path: json.dumps(record, indent=1).encode() for path, record in records.items()} | files
        with self._explaining_failure(), ExitStack() as cleaning:
            drafts = {
                folder: cleaning.enter_context(drafts_beside(folder / RECORD))
                for folder in {p.parent for p in files}
            }
            for path, data in files.items():
                (drafts[path.parent] / path.name).write_bytes(data)
            for path in stale:
                path.unlink()
            for path in files:
                (drafts[path.parent] / path.name).replace(path)

    def _existing(self) -> list[Path]:
        pages = (path for pattern in PAGES for path in self.pages.glob(pattern))
        return [*filter(os.path.lexists, self._tables), *pages]

    def _refuse_others_files(self) -> None:
        records = {folder: _record_in(folder) for folder in (self.marks.parent, self.pages)}
        for path in self._existing():
            digests = records[self._home_of(path)].get(self._name_of(path), [])
            if not path.is_file() or not any(
                has_digest(path, digest) for digest in [*digests, sha256().hexdigest()]
            ):
                why = "it has been changed since `grade` wrote it" if digests else "`grade` did not write it"
                raise ValueError(NOT_OURS.format(path, why, "--csv" if path in self._tables else "--pages"))

    def _home_of(self, path: Path) -> Path:
        return self.marks.parent if path in self._tables else self.pages

    def _name_of(self, path: Path) -> str:
        return path.relative_to(self._home_of(path)).as_posix()

    @contextmanager
    def _explaining_failure(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            cause = (
                f"{error.strerror}, or a spreadsheet has a file open"
                if isinstance(error, PermissionError)
                else error.strerror
            )
            raise OSError(NOT_WRITTEN.format(self.marks.parent.resolve(), cause)) from None


def _record_in(folder: Path) -> dict[str, list[str]]:
    with suppress(FileNotFoundError, ValueError, TypeError):
        return dict(json.loads((folder / RECORD).read_bytes()))
    return {}
