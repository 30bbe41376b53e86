"""The page on which the teacher reads every study."""

from collections.abc import Mapping, Sequence

from ....views.markup import Html, classed, join, prose, tag
from ..reports import Report
from ..study import Study, rubric
from .parts import document, fold, grid, how_many, quiet, study_score, with_commas

HOW_TO_SCORE = prose(
    "To count the studies, give `grade` the option `--study scores.csv`. It writes that file for you to fill in, "
    "and reads it when you run the command again. The outputs below are those that the students saved."
)


def studies_page(reports: Sequence[Report], studies: Mapping[str, Study]) -> bytes:
    """Give the page with the rubric, and then each study in the order of the table of scores."""
    authors = [report for report in reports if report.student.name in studies]
    links = (tag("a", tag("bdi", r.student.name), href=f"#study-{n}") for n, r in enumerate(authors, 1))
    others = [tag("bdi", report.student.name) for report in reports if report.student.name not in studies]
    levels = [f"{points} points" for points in rubric().levels]
    return document(
        "The studies",
        join(
            quiet(f"{len(authors)} of {how_many(len(reports), 'student')} wrote a study."),
            tag("nav", tag("a", "The class", href="index.html")),
        ),
        tag("h2", "The rubric", id="rubric"),
        grid(["Part", *levels], zip(rubric().parts, *rubric().levels.values()), "rubric"),
        quiet(HOW_TO_SCORE),
        fold("Go to a student", tag("p", with_commas(links))),
        fold(f"No study was found for {how_many(len(others), 'student')}", with_commas(others))
        if others
        else "",
        *(_study(report, studies[report.student.name], n) for n, report in enumerate(authors, 1)),
    )


def _study(report: Report, study: Study, number: int) -> Html:
    state = tag("small", study_score(report.study)) if report.study else ""
    versions = (
        join(quiet("From ", tag("bdi", path)), classed("article", "study", shown))
        for path, shown in study.versions.items()
    )
    return classed(
        "section",
        "author",
        tag("h2", tag("bdi", report.student.name), " ", state, id=f"study-{number}"),
        *versions,
        tag("nav", tag("a", "Back to the rubric", href="#rubric")),
    )
