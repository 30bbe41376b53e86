"""The record of a learner's progress: versioned JSON in their course folder."""

import json
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import asdict, dataclass, field
from pathlib import Path
from time import sleep
from typing import Any

from bpe_core.storage import write_whole

from ..answers.statements import Statement, bound_in, unused
from ..exercises.catalogue import catalogue
from .linking import Answer

PLACE = Path(".bpe-course/progress.json")
FORMAT, VERSION = "bpe-course progress", 1
LOCK_WAIT_SECONDS = 120  # seconds to wait for another kernel, which may be trying answers
PAUSES = (0, 0.1, 0.4)  # seconds before each try at reading: a sync client may have the file for a moment
DAMAGED = f"The record of your progress, {PLACE}, is damaged. Run your lessons again to make a new one."
UNREADABLE = f"The record of your progress, {PLACE}, cannot be read just now."
NEWER = f"A newer release of the course wrote {PLACE}, so your checks are not recorded."


@dataclass(frozen=True)
class Check:
    """What an exercise's last check found."""

    passes: bool
    earns: bool  # a teacher's marking would give it its points
    problem: str  # why it fails or, if it passes, why it is not kept


@dataclass
class Record:
    """What is known of a learner's work. A record that cannot be used is read as an empty one with a `fault`."""

    passed: list[str] = field(default_factory=list)  # the exercises that have ever passed
    latest: str = ""  # the exercise that was checked last
    answers: dict[str, Answer] = field(default_factory=dict)  # each function as it last passed
    written: dict[str, str] = field(default_factory=dict)  # a digest of each statement given to the file
    proven: dict[str, str] = field(default_factory=dict)  # a digest of each program that was found sound
    flaws: dict[str, dict[str, str]] = field(default_factory=dict)  # and, by digest, why others were not
    checks: dict[str, Check] = field(default_factory=dict)  # the last check of each exercise
    fault: str = ""

    @classmethod
    def read(cls, folder: Path) -> "Record":
        for pause in PAUSES:
            sleep(pause)
            if (record := cls._read_once(folder)).fault not in (DAMAGED, UNREADABLE):
                break
        return record

    @classmethod
    def _read_once(cls, folder: Path) -> "Record":
        try:
            saved = json.loads((folder / PLACE).read_bytes())
            if saved["format"] == FORMAT and saved["version"] > VERSION:
                return cls(fault=NEWER)
            return cls._from(saved)
        except (FileNotFoundError, NotADirectoryError):
            return cls()
        except OSError:
            return cls(fault=UNREADABLE)
        except (ValueError, LookupError, TypeError, AttributeError, SyntaxError, RecursionError):
            return cls(fault=DAMAGED)

    @classmethod
    def _from(cls, saved: dict[str, Any]) -> "Record":
        answers = {
            name: [s for label, text in texts.items() if not _is_gap(label, s := Statement(text))]
            for name, texts in saved["answers"].items()
        }
        record = cls(saved["passed"], saved["latest"], answers, dict(saved["written"]))
        if "checks" in saved:  # an older record was proven by checks that were less strict
            record.proven = dict(saved["proven"])
        record.flaws = {name: dict(flaws) for name, flaws in saved.get("flaws", {}).items()}
        record.checks = {name: Check(**check) for name, check in saved.get("checks", {}).items()}
        sound = (
            saved["format"] == FORMAT
            and isinstance(record.passed, list)
            and all(isinstance(name, str) for name in [record.latest, *record.passed])
            and all(name in bound_in(answer) for name, answer in answers.items())
            and all(s.tree and s.code for answer in answers.values() for s in answer)
        )
        return record if sound else cls(fault=DAMAGED)

    def as_json(self) -> str:
        answers = {
            name: {label: s.text for label, s in labelled(answer).items()}
            for name, answer in self.answers.items()
        }
        saved = {"format": FORMAT, "version": VERSION, "passed": self.passed, "latest": self.latest}
        saved |= {"answers": answers, "written": self.written, "proven": self.proven, "flaws": self.flaws}
        saved["checks"] = {name: asdict(check) for name, check in self.checks.items()}
        return json.dumps(saved, indent=1) + "\n"


def _is_gap(label: str, statement: Statement) -> bool:
    """Say whether it is our version of a skipped exercise. Older records hold those, which linking now supplies."""
    return statement.is_ours and label in catalogue()


def labelled(statements: Answer) -> dict[str, Statement]:
    """Label each statement with the name that it defines. A label that is used twice gets a number."""
    found: dict[str, Statement] = {}
    for statement in statements:
        found[unused(min(statement.binds, default="#"), found)] = statement
    return found


def _lock(path: Path) -> AbstractContextManager[object]:
    if sys.platform == "emscripten":  # a tab that closed would leave its lock behind for ever
        return nullcontext()
    from filelock import FileLock

    return FileLock(path, timeout=LOCK_WAIT_SECONDS)


@contextmanager
def changing(folder: Path) -> Iterator[Record]:
    """Give the record to change, and then save it, while other kernels wait.

    A damaged record is renamed, and a new one is begun. A record with any other fault is not saved.
    """
    path = folder / PLACE
    path.parent.mkdir(exist_ok=True)
    with _lock(path.with_name("lock")):
        record = Record.read(folder)
        if record.fault == DAMAGED:
            path.rename(path.with_stem(unused("damaged", (file.stem for file in path.parent.iterdir()))))
        yield record
        if record.fault in ("", DAMAGED):
            write_whole(path, record.as_json())
