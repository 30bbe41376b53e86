"""The `bpe-course` command."""

import argparse
import io
import sys
from difflib import get_close_matches
from importlib.metadata import version
from pathlib import Path
from typing import Any

from ..data.places import DataUnavailable, typed_path
from ..data.prepare import prepare
from ..data.texts import CAT
from ..workspace import status, update
from .launching import default_folder, folder_and_flags, open_course

USAGE = "bpe-course [FOLDER] [JupyterLab's flags]\n       bpe-course COMMAND ..."
COMMANDS = ["prepare", "export", "status", "update", "grade", "quiz"]
SOME_UNMARKED = 3  # the exit status of `grade` when it could not tell whose some work is


def main(argv: list[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    argv = sys.argv[1:] if argv is None else argv
    word = argv[0] if argv else ""
    # A pipe on Windows has a code page, which lacks most letters.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    if "--version" in argv:
        print(f"bpe-course {version('bpe-course')}")
        return 0
    try:
        if "--help" in argv or "-h" in argv or word in COMMANDS:
            options = vars(_parser().parse_args(argv if word in COMMANDS else ["--help"]))
            return options.pop("run")(**options) or 0
        folder, flags = folder_and_flags(argv)
        return open_course(default_folder() if folder is None else _typed_folder(folder), flags)
    except (OSError, ValueError, DataUnavailable) as error:
        print(f"bpe-course: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("\nInterrupted. Nothing is half written: run the command again to carry on.", file=sys.stderr)
        return 130


def _typed_folder(word: str) -> Path:
    """Return the folder that `word` names. A mistyped command, such as `prepar`, raises ValueError."""
    is_new_name = word == Path(word).name and not Path(word).exists()
    if is_new_name and (meant := get_close_matches(word.lower(), COMMANDS, 1, cutoff=0.8)):
        raise ValueError(
            f"Did you mean the command `{meant[0]}`? It goes first. "
            f"For a new course folder called {word}, write ./{word}"
        )
    return typed_path(word)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="bpe-course",
        usage=USAGE,
        description="With no command, opens the course in FOLDER (default: my-course).",
    )
    parser.add_argument("--version", action="version", help="show the course's version and exit")
    commands = parser.add_subparsers(title="commands", metavar="", prog="bpe-course")
    made = {}
    for name, run in zip(COMMANDS, [_prepare, _export, _status, _update, _grade, _quiz]):
        made[name] = commands.add_parser(name, help=run.__doc__, description=run.__doc__, allow_abbrev=False)
        made[name].set_defaults(run=run)
    made["prepare"].add_argument("--model", action="store_true", help="also get the language model (269 MB)")
    made["export"].add_argument("folder", type=typed_path)
    made["export"].add_argument("--sentence", default=CAT, help="the sentence on the letter tiles")
    made["export"].add_argument(
        "--live", action="store_true", help="also write the edition that runs in a browser"
    )
    for name in "status", "update":
        made[name].add_argument("folder", type=typed_path, nargs="?", help="default: my-course")
    _add_marking_options(made["grade"])
    made["quiz"].add_argument("folder", type=typed_path, help="the folder for papers.html and answers.html")
    made["quiz"].add_argument(
        "--variants", type=int, default=30, help="how many different papers (default: 30)"
    )
    made["quiz"].add_argument(
        "--seed", type=int, help="the same seed gives the same papers (default: a random one)"
    )
    return parser


def _add_marking_options(command: argparse.ArgumentParser) -> None:
    command.add_argument("submissions", type=typed_path, help="a folder or a zip of notebooks")
    command.add_argument(
        "--csv", type=typed_path, required=True, metavar="FILE", help="the file for the marks"
    )
    command.add_argument(
        "--lessons",
        help="what was set, as in 2,3,project, or single exercises by name (default: what most of the class attempted)",
    )
    files = {
        "--roster": "the class: a list of names, or a table from Moodle, Canvas or a spreadsheet",
        "--study": "your scores for the project's study. If the file is missing, a blank one is written.",
        "--exercises": "a Python file of your own exercises",
    }
    for flag, meaning in files.items():
        command.add_argument(flag, type=typed_path, metavar="FILE", help=meaning)
    command.add_argument(
        "--column", default="", metavar="TITLE", help="the assignment to fill in, in Canvas's gradebook"
    )
    command.add_argument(
        "--folders", action="store_true", help="take each folder as one student, whatever it holds"
    )
    command.add_argument(
        "--pages", type=typed_path, metavar="FOLDER", help="the folder for feedback (default: beside the CSV)"
    )


def _prepare(model: bool) -> int:
    """download the data, to work offline afterwards"""
    return 1 if prepare(model, sandbox=True) else 0


def _export(folder: Path, sentence: str, live: bool) -> None:
    """write HTML pages and a printable activity"""
    from ..classroom.export import export

    print(f"Open {export(folder, sentence, live)} in a browser.")
    if live:
        print(
            "The lessons run only from a web server. To try it, in that folder: python3 -m http.server --bind 127.0.0.1"
        )


def _status(folder: Path | None) -> None:
    """show what is passed, and where to go on"""
    print(status(folder or default_folder()))


def _update(folder: Path | None) -> int:
    """bring your lessons up to date, keeping your work"""
    print(report := update(folder or default_folder()))
    return 1 if report.left else 0


def _grade(**options: Any) -> int:
    """mark a class, by running the students' code in a sandbox"""
    from ..classroom.grading import grade

    return 0 if grade(**options) else SOME_UNMARKED


def _quiz(folder: Path, variants: int, seed: int | None) -> None:
    """write a quiz to print, with a different paper for each student"""
    from ..classroom.quiz import write_quiz

    written = write_quiz(folder, variants, seed)
    print(f"Print {written.papers} on both sides of the paper. The key is {written.answers}.")
    print(f"The seed is {written.seed}. Keep it to yourself, as anyone who has it can make the key.")
