"""What the pages have in common: the frame, an answer beside its feedback, and some phrases."""

from collections.abc import Collection, Iterable, Sequence
from itertools import groupby
from pathlib import Path

from ....answers.statements import Statement
from ....views.markup import Html, classed, join, tag
from ..listings import numbered
from ..reports import Mark, Report, StudyMark
from ..tables import written_number

STYLE = Path(__file__).with_name("pages.css").read_text(encoding="utf-8")
POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'"
LONGEST_CODE = 20_000  # characters of one answer


def document(title: str, header: Html, *content: object) -> bytes:
    """Give a whole page, which needs no other file and may run no script."""
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="generator" content="bpe-course grade">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"{tag('title', title)}\n<style>\n{STYLE}</style></head>\n"
        f"{tag('body', tag('header', tag('h1', title), header), tag('main', *content))}</html>\n"
    ).encode(errors="replace")


def quiet(*content: object) -> Html:
    """Make a paragraph that matters less than those around it."""
    return classed("p", "quiet", *content)


def fold(summary: object, *content: object, is_open: bool = False) -> Html:
    return tag("details", tag("summary", summary), *content, open=is_open)


def grid(headings: Sequence[str], rows: Iterable[Sequence[object]], kind: str = "") -> Html:
    """Make a table in which the first cell of a row is that row's heading."""
    head = tag("tr", *(tag("th", heading, scope="col") for heading in headings))
    body = (tag("tr", tag("th", first, scope="row"), *(tag("td", c) for c in rest)) for first, *rest in rows)
    return classed("table", kind, tag("thead", head), tag("tbody", *body))


def with_commas(items: Iterable[object]) -> Html:
    return Html(", ".join(map(join, items)))


def how_many(count: int, thing: str) -> str:
    """Write a count with its noun, as in "1 student" and "2 students"."""
    return f"{count:,} {thing}{'' if count == 1 else 's'}"


def score(points: float, out_of: int) -> str:
    return f"{written_number(points)} of {out_of}"


def study_score(study: StudyMark) -> str:
    if study.scores:
        return score(sum(study.scores.values()), study.worth)
    return "not scored yet" if study.is_awaited else "not handed in"


def lesson_name(lesson: str) -> str:
    """Give what a sentence calls a Mark's lesson."""
    return {"project": "the project", "extra": "the teacher's exercises"}.get(lesson, f"lesson {lesson}")


def by_lesson(marks: Iterable[Mark]) -> list[tuple[str, list[Mark]]]:
    """Give each lesson's name with its marks. A Mark with no exercise only says that nothing could be read."""
    groups = groupby((mark for mark in marks if mark.exercise), lambda mark: mark.lesson)
    return [(lesson_name(lesson), list(group)) for lesson, group in groups]


def not_handed_in(report: Report) -> list[Html]:
    """Name what is missing: whole lessons, single exercises of other lessons, and the study."""
    names = []
    for lesson, marks in by_lesson(report.marks):
        missing = [tag("code", mark.exercise) for mark in marks if mark.is_missing]
        names += [join(lesson)] if len(missing) == len(marks) else missing
    if report.study and not (report.study.scores or report.study.is_awaited):
        names.append(join("the study"))
    return names


def code_and_feedback(mark: Mark, shown_above: Collection[Statement] = ()) -> Html:
    """Show an answer beside its feedback. Helpers that the page has already shown are folded away."""
    statements = mark.answer.statements if mark.answer else ()
    repeated = {
        s for s in statements if s in shown_above and not s.is_import and mark.exercise not in s.binds
    }
    code = _listing([(s.text, s.line) for s in statements if s not in repeated] or [(mark.broken_code, 1)])
    if repeated:
        helpers = _listing([(s.text, s.line) for s in statements if s in repeated])
        code = join(code, fold("Code from above that this answer uses", helpers))
    feedback = classed("div", "feedback", mark.verdict.feedback)
    return classed("div", "beside", tag("div", code), feedback) if code else feedback


def _listing(pieces: list[tuple[str, int]]) -> Html:
    """Show pieces of code, each numbered from the line of its cell at which it begins."""
    shown, room = [], LONGEST_CODE
    for text, first_line in pieces:
        if text and room > 0:
            shown.append(numbered(text[:room], first_line))
        room -= len(text)
    rest = quiet("The rest of this code is left out, as it is too long.") if room < 0 else ""
    return join(classed("div", "listing", *shown), rest) if shown else Html()
