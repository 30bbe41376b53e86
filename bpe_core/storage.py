"""The saved tokenizer: versioned JSON, one merge a line."""

import json
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import unquote_to_bytes
from uuid import uuid4

import regex

from .numbering import Numbering
from .pattern_limits import compiled_within_limits
from .splitting import Split
from .terms import Merge, Token, whole_number

FilePath = str | os.PathLike[str]

FORMAT, VERSION = "bpe-course tokenizer", 3
OPENED_VERSION = 3  # a file of this version holds another library's files, and no merges of its own
FIELDS = {"base": str, "split": str | dict, "special": dict, "alphabet": list, "merges": list}
NUMBERING_FIELDS = {"ids": list, "spare": list, "absorbing": list}
_NOT_OURS = "If it is in Hugging Face's format, or another, give it to bpe_core.interop.from_huggingface."


def user_path(path: FilePath) -> Path:
    """Return `path`, with a leading ~ read as the home folder."""
    return Path(os.path.expanduser(path))  # noqa: PTH111  (Path's method fails on a file called "~notes")


def write_whole(path: FilePath, text: str) -> None:
    """Write a draft beside `path`, and then rename it, so that nobody ever sees half a file."""
    file = Path(os.path.realpath(user_path(path)))  # a link stays a link
    draft = file.with_name(f".{uuid4().hex}.tmp")
    try:
        draft.write_text(text, encoding="utf-8", newline="")
        with suppress(OSError):  # the file may be new, or on a drive that has no permissions
            shutil.copymode(file, draft)
        draft.replace(file)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        draft.unlink(missing_ok=True)


def write(
    path: FilePath,
    alphabet: list[Token],
    merges: list[Merge],
    split: Split,
    special: dict[str, int],
    numbering: Numbering | None = None,
) -> None:
    """Save the parts of a tokenizer. Version 2 is written only where version 1 cannot hold them."""
    in_bytes = bool(alphabet) and isinstance(alphabet[0], bytes)
    if in_bytes and len(alphabet) < 256 and not numbering:
        numbering = Numbering(list(range(len(alphabet) + len(merges))))
    head: dict[str, object] = {
        "format": FORMAT,
        "version": 2 if numbering else 1,
        "base": "bytes" if in_bytes else "chars",
        "split": _describe(split),
        "special": special,
        "alphabet": [_spell(token) for token in alphabet],
    }
    if numbering:
        spare = [[i, _spell(token)] for i, token in numbering.spare.items()]
        head |= {"ids": numbering.ids, "spare": spare, "absorbing": numbering.absorbing}
    dump = json.JSONEncoder(ensure_ascii=False).encode
    fields = "".join(f'  "{name}": {dump(value)},\n' for name, value in head.items())
    rows = ",".join(f"\n    {dump([_spell(left), _spell(right), count])}" for left, right, count in merges)
    write_whole(path, f'{{\n{fields}  "merges": [{rows}\n  ]\n}}\n')


@contextmanager
def reading(path: FilePath) -> Iterator[dict[str, Any]]:
    """Give a saved file's JSON to a `with` block. Any fault in the file becomes a ValueError that names it."""
    try:
        saved = json.loads(user_path(path).read_bytes())
        _check_version(saved)
        yield saved
    except (json.JSONDecodeError, UnicodeDecodeError, RecursionError) as error:
        raise ValueError(f"{path} is cut short or is not JSON in UTF-8 ({error}). {_NOT_OURS}") from None
    except (ValueError, TypeError, OverflowError, re.error, regex.error) as error:
        raise ValueError(f"{path} cannot be loaded: {error}") from None


def _check_version(saved: Any) -> None:
    if not isinstance(saved, dict) or saved.get("format") != FORMAT:
        raise ValueError(f"it is not a tokenizer saved by this course. {_NOT_OURS}")
    if (version := whole_number(saved.get("version", 0), '"version"', least=1)) > VERSION:
        raise ValueError(f"its format version, {version}, is newer than {VERSION}: update the course")


def parts(saved: dict[str, Any]) -> dict[str, Any]:
    """Return the arguments for `Tokenizer` that a file of version 1 or 2 holds."""
    for name, kind in (FIELDS | (NUMBERING_FIELDS if saved["version"] > 1 else {})).items():
        if not isinstance(saved.get(name), kind):
            raise ValueError(f'"{name}" is missing or of the wrong type')
    if saved["base"] not in ("bytes", "chars"):
        raise ValueError(f'"base" is {saved["base"]!r}, not "bytes" or "chars"')

    def token(spelling: object) -> Token:
        if not isinstance(spelling, str):
            raise ValueError(f"the token {spelling!r} is not a string")
        return unquote_to_bytes(spelling) if saved["base"] == "bytes" else spelling

    merges = []
    for n, row in enumerate(saved["merges"], 1):
        if not isinstance(row, list) or len(row) != 3:
            raise ValueError(f"merge {n} is not [left, right, count]")
        merges.append((token(row[0]), token(row[1]), whole_number(row[2], f"the count of merge {n}")))
    split = saved["split"] if isinstance(saved["split"], str) else _compile(saved["split"])
    alphabet = map(token, saved["alphabet"])
    found = {"alphabet": alphabet, "merges": merges, "split": split, "special": saved["special"]}
    if saved["version"] > 1:
        spare = {i: token(spelling) for i, spelling in saved["spare"]}
        found["numbering"] = Numbering(saved["ids"], spare, saved["absorbing"])
    return found


def _spell(token: Token) -> str:
    """Write bytes as readable text, with %XX for a percent sign and for each stray byte."""
    if isinstance(token, str):
        return token
    text = token.decode(errors="surrogateescape")  # stray byte XX becomes U+DCXX
    return re.sub("[%\udc80-\udcff]", lambda match: f"%{ord(match[0]) & 0xFF:02X}", text)


def _describe(split: Split) -> str | dict[str, Any]:
    if isinstance(split, str):
        return split
    engine = "re" if isinstance(split, re.Pattern) else "regex"
    described = {"engine": engine, "pattern": split.pattern, "flags": int(split.flags)}
    _compile(described)  # never write what cannot be read
    return described


def _compile(described: dict[str, Any]) -> Split:
    engine, pattern, flags = map(described.get, ["engine", "pattern", "flags"])
    if engine not in ("re", "regex") or not isinstance(pattern, str) or not isinstance(flags, int):
        raise ValueError('"split" needs an "engine" (re or regex), a "pattern" and its "flags"')
    return re.compile(pattern, flags) if engine == "re" else compiled_within_limits(pattern, flags)
