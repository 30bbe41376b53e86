"""What `grade` prints for the teacher."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from .outputs import Outputs
from .reports import Report
from .study import Study
from .submissions import LEAVE_OUT, Unclaimed


def about_studies(
    reports: list[Report], studies: Mapping[str, Study], scores: Path | None, outputs: Outputs
) -> list[str]:
    """Say what is still to do about the studies, if anything."""
    page = outputs.pages / "studies.html"
    if studies and not scores:
        return [
            f"The studies are in {page}. They are not in the totals: to count them, add --study study.csv."
        ]
    if awaited := sum(report.study.is_awaited for report in reports if report.study):
        return [
            f"Studies still to score: {awaited}. Read them in {page}, fill in {scores}, and run this again."
        ]
    return []


def about_files(reports: list[Report], tables: list[Path], outputs: Outputs) -> list[str]:
    """List the files that were written, each with what it holds."""
    meanings = {
        outputs.marks: "each answer's result",
        outputs.totals: "each student's total",
        outputs.upload: "the gradebook, filled in, to upload",
        outputs.feedback_zip: "the students' pages, to upload",
    }
    files = {str(path): meanings[path] for path in tables} | {
        str(outputs.pages / "index.html"): "the page about the class"
    }
    width = max(map(len, files))
    return [
        f"Students in the totals: {len(reports)}.",
        *(f"  {file:{width}}  {meaning}" for file, meaning in files.items()),
    ]


def about_owners(unclaimed: Sequence[Unclaimed], owners: Mapping[str, str], table: Path) -> Iterator[str]:
    """List the work that was left unmarked, and say how to have it marked."""
    waiting = {each.path for each in unclaimed}
    if left_out := [path for path in owners if owners[path] == LEAVE_OUT and path not in waiting]:
        yield f"Not marked, because {table} says to leave it out: {'; '.join(left_out)}."
    if unclaimed:
        yield "This work is not marked, because it is not clear whose it is:"
        yield from (f"  {each.path}: {each.reason}" for each in unclaimed)
        yield f"In {table}, type a student's name beside each file, or - to leave it out. Then run this again."


def say(*lines: str) -> None:
    """Print each line, without any character by which a student's file name could control the terminal."""
    for line in lines:
        print("".join(filter(str.isprintable, line)), flush=True)
