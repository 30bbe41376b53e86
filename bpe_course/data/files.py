"""A learner's own text: a file, a folder or an upload."""

import os
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from warnings import warn

from .corpus import hold_out
from .places import typed_path

MOST_BYTES = 20 * 2**20
MOST_TYPED = 100_000
SUFFIXES = (".txt", ".text", ".md", ".markdown")
INSTALLED = ("node_modules", "venv", "site-packages", "__pycache__")
LEAST_TO_TRAIN = 500


@dataclass
class Reading:
    """Some files as one text, and what was done to get it."""

    texts: dict[str, str] = field(default_factory=dict)  # by file name
    skipped: dict[str, str] = field(default_factory=dict)  # why, by name
    line_ends_changed: bool = False

    @property
    def text(self) -> str:
        return "\n\n".join(self.texts[name] for name in sorted(self.texts))

    def add(self, name: str, content: bytes) -> None:
        text = decoded(name, content)
        self.line_ends_changed |= "\r" in text
        self.texts[name] = re.sub("\r\n?", "\n", text)


def read_text(path: str | os.PathLike[str], *, limit: int = MOST_BYTES, every_file: bool = False) -> str:
    """Return a file, or a folder's text and Markdown files in order of name, as one string.

    `every_file` takes all of a project's own text files, such as its code, as the widgets do.
    """
    path = typed_path(path)
    reading = read_path(path, limit) if every_file or not path.is_dir() else _read_prose(path, limit)
    if reading.skipped:
        advice = "" if every_file else " Pass every_file=True to read every text file."
        warn(
            f"Skipped {some_of([f'{k} ({why})' for k, why in reading.skipped.items()])}.{advice}",
            stacklevel=2,
        )
    return reading.text


def read_path(path: str | os.PathLike[str], limit: int = MOST_BYTES) -> Reading:
    """Return a file, or all of a folder's own text files. One that cannot be read is skipped."""
    path = typed_path(path)
    if path.is_file():
        within_limit(path.stat().st_size, limit)
        return reading_of({path.name: path.read_bytes()}, limit)
    if not path.is_dir():
        raise FileNotFoundError(f"There is no file or folder at {path.absolute()}.")
    reading, size = Reading(), 0
    for file in _own_files(path, reading.skipped):
        name = file.relative_to(path).as_posix()
        try:
            if file.stat().st_size > limit:
                reading.skipped[name] = f"over {_size(limit)}"
            else:
                reading.add(name, content := file.read_bytes())
                size += len(content)
        except (OSError, ValueError) as error:
            reading.skipped[name] = getattr(error, "strerror", "not UTF-8 text")
        within_limit(size, limit)
    if not reading.texts:
        skipped = some_of([f"{name} ({why})" for name, why in reading.skipped.items()])
        raise ValueError(f"{path} holds no text files. Skipped: {skipped or 'nothing'}.")
    return reading


def reading_of(contents: Mapping[str, bytes], limit: int = MOST_BYTES) -> Reading:
    """Read some files, whose contents are given by name."""
    within_limit(sum(map(len, contents.values())), limit)
    reading = Reading()
    for name, content in contents.items():
        reading.add(name, content)
    return reading


def decoded(name: str, content: bytes) -> str:
    """Return the text of a file in UTF-8, or in UTF-16 with its byte-order mark."""
    import webencodings

    try:
        text: str = webencodings.decode(content, "utf-8", errors="strict")[0]
        if "\0" not in text and not text.startswith(("%PDF-", "{\\rtf")):  # these can pass for UTF-8
            return text
    except UnicodeDecodeError:
        pass
    raise ValueError(
        f'{name} is not UTF-8 text. Open it in its own program, choose "Save As" or "Export", '
        'and pick plain text with the encoding "UTF-8".'
    )


def within_limit(size: int, limit: int = MOST_BYTES) -> None:
    """Refuse more than `limit` bytes."""
    if size > limit:
        raise ValueError(f"That is more than the limit of {_size(limit)}. Choose a smaller sample.")


def some_of(names: list[str], most: int = 12) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if names[most:] else "")


def hold_out_passages(text: str) -> tuple[list[str], list[str]]:
    """Cut one text into about fifty passages, and keep back every fifth."""
    if len(text.strip()) < LEAST_TO_TRAIN:
        raise ValueError(
            f"This text is too short to hold any out: it takes at least {LEAST_TO_TRAIN} characters, "
            "and a few thousand give a better curve."
        )
    return hold_out(passages(text, max(LEAST_TO_TRAIN // 10, len(text) // 50)))


def passages(text: str, size: int) -> list[str]:
    """Return all of `text`, in stretches of up to `size` characters that end between words where they can."""
    return re.findall(rf"(?s).{{{size // 2},{size}}}(?=\s|\Z)|.{{1,{size}}}", text)


def _size(size: int) -> str:
    return f"{size:,} bytes" if size % 2**20 else f"{size // 2**20:,} MB"


def _read_prose(folder: Path, limit: int) -> Reading:
    files, skipped, size = [], {}, 0
    for file in _visible_files(folder):
        if file.suffix.lower() in SUFFIXES:
            files.append(file)
            within_limit(size := size + file.stat().st_size, limit)
        else:
            skipped[file.relative_to(folder).as_posix()] = "not text or Markdown"
    if not files:
        raise ValueError(
            f"{folder} holds no text or Markdown files ({', '.join(SUFFIXES)}). Try every_file=True."
        )
    reading = reading_of({file.as_posix(): file.read_bytes() for file in files}, limit)
    reading.skipped = skipped
    return reading


def _visible_files(folder: Path) -> Iterator[Path]:
    for path in sorted(path for path in folder.iterdir() if not path.name.startswith(".")):
        if path.is_dir() and not path.is_symlink():
            yield from _visible_files(path)
        elif path.is_file():
            yield path


def _ignore_rules(rules: Path) -> Callable[[str], bool]:
    """Return a function that says whether a .gitignore file, if there is one, leaves out a name."""
    if not rules.is_file():
        return lambda name: False
    from pathspec import GitIgnoreSpec  # only now, so that the browser edition need not fetch it

    return GitIgnoreSpec.from_lines(rules.read_text("utf-8-sig", "replace").splitlines()).match_file


def _own_files(root: Path, skipped: dict[str, str]) -> Iterator[Path]:
    """Yield a project's own files. The rest go into `skipped`."""
    is_ignored = _ignore_rules(root / ".gitignore")

    def walk(folder: Path) -> Iterator[Path]:
        for path in sorted(folder.iterdir()):
            name = path.relative_to(root).as_posix() + "/" * path.is_dir()
            reasons = {
                "hidden": path.name.startswith("."),
                "installed packages": path.is_dir()
                and (path.name in INSTALLED or os.path.exists(path / "pyvenv.cfg")),  # noqa: PTH110
                "in .gitignore": is_ignored(name),
                "a linked folder": path.is_dir() and path.is_symlink(),
                "cannot be opened": not (path.is_dir() or path.is_file())
                or not os.access(path, os.R_OK | os.X_OK * path.is_dir()),
            }
            if why := next(filter(reasons.get, reasons), None):
                skipped[name] = why
            else:
                yield from walk(path) if path.is_dir() else [path]

    return walk(root)
