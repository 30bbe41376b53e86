"""What `grade` prints for the teacher."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from .outputs import Outputs
from .reports import Report
from .study import Study
from .submissions import Unclaimed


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
        f"Students marked: {len(reports)}.",
        *(f"  {file:{width}}  {meaning}" for file, meaning in files.items()),
    ]


def about_unclaimed(unclaimed: Sequence[Unclaimed], owners: Path) -> list[str]:
    """List the work that was left unmarked, and say how to have it marked."""
    if not unclaimed:
        return []
    return [
        "This work is not marked, because it is not clear whose it is:",
        *(f"  {path}: {reason}" for path, reason in unclaimed),
        f"In {owners}, type a student's name beside each file, or - to leave it out. Then run this again.",
    ]


def say(*lines: str) -> None:
    """Print each line, without any character by which a student's file name could control the terminal."""
    for line in lines:
        print("".join(filter(str.isprintable, line)), flush=True)
