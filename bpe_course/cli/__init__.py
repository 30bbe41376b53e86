"""The `bpe-course` command."""

import argparse
import io
import sys
from difflib import get_close_matches
from importlib.metadata import version
from pathlib import Path

from ..data.places import typed_path
from ..data.prepare import prepare
from ..data.texts import CAT
from ..workspace import status, update
from .launching import default_folder, folder_and_flags, open_course

USAGE = "bpe-course [FOLDER] [JupyterLab's flags]\n       bpe-course COMMAND ..."
COMMANDS = ["prepare", "export", "status", "update", "grade"]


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
    except (OSError, ValueError) as error:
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
    for name, run in zip(COMMANDS, [_prepare, _export, _status, _update, _grade]):
        made[name] = commands.add_parser(name, help=run.__doc__, description=run.__doc__, allow_abbrev=False)
        made[name].set_defaults(run=run)
    made["prepare"].add_argument("--model", action="store_true", help="also get the language model (269 MB)")
    made["export"].add_argument("folder", type=typed_path)
    made["export"].add_argument("--sentence", default=CAT, help="the sentence on the letter tiles")
    made["export"].add_argument(
        "--live", action="store_true", help="also write Part I as a site that runs in a browser (needs npm)"
    )
    for name in "status", "update":
        made[name].add_argument("folder", type=typed_path, nargs="?", help="default: my-course")
    made["grade"].add_argument("submissions", type=typed_path, help="a folder or a zip of notebooks")
    made["grade"].add_argument("--csv", type=typed_path, required=True, help="the file for the marks")
    made["grade"].add_argument(
        "--pages", type=typed_path, help="the folder for feedback (default: beside the CSV)"
    )
    made["grade"].add_argument("--exercises", type=typed_path, help="a Python file of your own exercises")
    made["grade"].add_argument("--roster", type=typed_path, help="a file with a name or an ID on each line")
    return parser


def _prepare(model: bool) -> int:
    """download the data, to work offline afterwards"""
    return 1 if prepare(model) else 0


def _export(folder: Path, sentence: str, live: bool) -> None:
    """write HTML pages and a printable activity"""
    from ..classroom.export import export

    print(f"Open {export(folder, sentence, live)} in a browser.")
    if live:
        print(
            "Part I runs only from a web server. To try it, in that folder: python3 -m http.server --bind 127.0.0.1"
        )


def _status(folder: Path | None) -> None:
    """show what is passed, and where to go on"""
    print(status(folder or default_folder()))


def _update(folder: Path | None) -> int:
    """bring your lessons up to date, keeping your work"""
    print(report := update(folder or default_folder()))
    return 1 if report.left else 0


def _grade(
    submissions: Path, csv: Path, pages: Path | None, exercises: Path | None, roster: Path | None
) -> None:
    """mark a class, by running the students' code"""
    from ..classroom.grading import grade

    grade(submissions, csv, pages, exercises, roster)
