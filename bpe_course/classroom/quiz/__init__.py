"""`bpe-course quiz`: a different paper for each student, and a key to mark them from."""

import re
import secrets
from pathlib import Path
from typing import NamedTuple

from bpe_core.storage import write_whole

from .drawing import draw_papers
from .pages import END, MARK, answers_page, code_of, papers_page

MOST_VARIANTS = 1000
SEED_DIGITS = 12  # too many seeds to try them all, and few enough digits to type


class WrittenQuiz(NamedTuple):
    """The two files of a quiz, and the seed that gives them again."""

    papers: Path
    answers: Path
    seed: int


def write_quiz(folder: Path, variants: int = 30, seed: int | None = None) -> WrittenQuiz:
    """Write `variants` papers and their key into `folder`. With no `seed`, a random one is chosen.

    A file that is there already is replaced only by one that holds all of it: the same quiz, or more of it.
    """
    if not 1 <= variants <= MOST_VARIANTS:
        raise ValueError(f"--variants takes the number of papers, from 1 to {MOST_VARIANTS:,}.")
    if seed is None:
        seed = secrets.randbelow(10**SEED_DIGITS)
    if not 0 <= seed < 10**SEED_DIGITS:
        raise ValueError(f"--seed takes a whole number, 0 or more, of up to {SEED_DIGITS} digits.")
    if folder.exists() and not folder.is_dir():
        raise NotADirectoryError(f"{folder} is a file. Name a folder for the quiz.")
    folder.mkdir(parents=True, exist_ok=True)

    quiz = WrittenQuiz(folder / "papers.html", folder / "answers.html", seed)
    earlier = {file: _earlier_page(file, variants, seed) for file in (quiz.answers, quiz.papers)}
    papers = draw_papers(variants, seed)
    # The key is written first, so that a full disk cannot leave papers that have no key.
    pages = {quiz.answers: answers_page(papers, seed), quiz.papers: papers_page(papers, seed)}
    for file, page in pages.items():
        if not page.startswith(earlier[file].removesuffix(END)):
            raise FileExistsError(
                f"{file} has been edited, or comes from another version of the course. "
                "Move it, or choose another folder."
            )
    for file, page in pages.items():
        write_whole(file, page)
    return quiz


def _earlier_page(file: Path, variants: int, seed: int) -> str:
    """Return what an earlier run of this quiz left in `file`, if anything. Any other file is an error."""
    if not file.exists():
        return ""
    page = file.read_text(encoding="utf-8", errors="replace") if file.is_file() else ""
    found = re.search(rf"{MARK}<title>[^<]*quiz (\w+)(?:, seed (\d+))?</title>", page)
    if not found:
        raise FileExistsError(f"{file} was not written by this command. Move it, or choose another folder.")
    if found[1] != code_of(seed) or (found[2] and int(found[2]) != seed):
        raise FileExistsError(
            f"{file} belongs to quiz {found[1]}, which may have been printed. For a new quiz, choose another folder. "
            f"For more papers of that quiz, add --seed {found[2] or 'with its seed'}."
        )
    if (written := page.count("<article>")) > variants:
        raise FileExistsError(
            f"{file} already covers {written} papers, which may have been printed. "
            "Print only those that you need, or choose another folder."
        )
    return page
