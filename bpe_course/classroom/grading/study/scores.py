"""The table in which the teacher scores the studies."""

import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from ..reports import StudyMark
from ..submissions import Student
from ..tables import as_typed, for_spreadsheet, number_in, read_table
from .finding import Study
from .rubric import rubric


def blank_scores(students: Sequence[Student], studies: Mapping[str, Study]) -> bytes:
    """Give the table to fill in, with a row for each student and a column for each part of the rubric."""
    parts = [f"{part} (0 to {rubric().most})" for part in rubric().parts]
    rows = ([s.name, s.id, "yes" if s.name in studies else "no", *[""] * len(parts), ""] for s in students)
    return for_spreadsheet([["student", "id", "wrote a study", *parts, "comment"], *rows])


def read_scores(
    path: Path, students: Sequence[Student], studies: Mapping[str, Study]
) -> dict[str, StudyMark]:
    """Give every student's StudyMark, by their name. Raises ValueError that names a row which is wrong."""
    marks = {s.name: StudyMark({}, rubric().worth, is_awaited=s.name in studies) for s in students}
    register, scored = _Register(students), set()
    for row in _filled_rows(path):
        try:
            name = register.student_of(row["student"], row.get("id", ""))
            if name in scored:
                raise ValueError(f"{name} has another row too. Keep only one of them.")
            scores = _scores_in(row)
            if name in studies and row.get("wrote a study") == "no" and not any(scores.values()):
                scores = {}  # those zeros were for having no study, and one has come in since
        except ValueError as error:
            raise ValueError(f"{path}, in the row of {_label(row)}: {error}") from None
        scored.add(name)
        marks[name] = StudyMark(
            scores, rubric().worth, name in studies and not scores, row.get("comment", "")
        )
    return marks


def _filled_rows(path: Path) -> list[dict[str, str]]:
    """Give each row that has a score or a comment, with its cells by their headings."""
    table = [[as_typed(cell).strip() for cell in row] for row in read_table(path)]
    parts = [part.casefold() for part in rubric().parts]
    for n, row in enumerate(table):
        headings = [cell.partition("(")[0].strip().casefold() for cell in row]
        if all(headings.count(heading) == 1 for heading in ["student", *parts]):
            rows = [_by_heading(path, headings, cells) for cells in table[n + 1 :]]
            return [row for row in rows if any(row.get(heading) for heading in [*parts, "comment"])]
    raise ValueError(
        f"{path} is not a table of scores: it needs one column each for student, {', '.join(rubric().parts)}. "
        "Give --study the name of a file that does not exist yet, and it will be written for you to fill in."
    )


def _by_heading(path: Path, headings: list[str], cells: list[str]) -> dict[str, str]:
    row = dict(zip(headings, cells))
    if stray := [cell for heading, cell in zip(headings, cells) if cell and not heading]:
        raise ValueError(
            f'{path}, in the row of {_label(row)}: "{stray[0]}" has no heading above it. Give its column a heading. '
            "If it belongs to a score or a comment that has a comma, put quotation marks around the whole of that."
        )
    return row


def _label(row: dict[str, str]) -> str:
    return row["student"] or row.get("id") or f"{', '.join(filter(None, row.values()))} (it has no name)"


def _scores_in(row: dict[str, str]) -> dict[str, float]:
    """Give a row's score for every part, or no scores if it has only a comment."""
    cells = {part: row[part.casefold()] for part in rubric().parts}
    if not any(cells.values()):
        return {}
    scores = {}
    for part, cell in cells.items():
        if not cell:
            raise ValueError(f"{part} has no score. Score every part, with 0 if it earns nothing.")
        score = number_in(cell)
        if score is None or not 0 <= score <= rubric().most:
            raise ValueError(f'{part} is "{cell}", but must be a number from 0 to {rubric().most}.')
        scores[part] = score
    return scores


class _Register:
    """Finds a student by their name or ID, even after a spreadsheet has changed how it is written."""

    def __init__(self, students: Sequence[Student]) -> None:
        self._by_name: dict[str, set[str]] = defaultdict(set)
        self._by_id: dict[str, set[str]] = defaultdict(set)
        for student in students:
            self._by_name[_plain(student.name)].add(student.name)
            if student.id:
                self._by_id[_plain(student.id)].add(student.name)

    def student_of(self, name: str, id: str) -> str:
        """Give the name of the one student whom a row means. Raises ValueError if there is none."""
        by_name, by_id = self._by_name[_plain(name)], self._by_id[_plain(id)]
        found = by_name & by_id if by_name and by_id else by_name or by_id
        if len(found) == 1:
            return min(found)
        if name in found and not name.isdigit():  # a spreadsheet may have turned 007 into 7
            return name
        if found:
            raise ValueError(f"It could mean {' or '.join(sorted(found))}. Tell them apart with a roster.")
        if by_id:
            raise ValueError(
                f"The ID {id} belongs to {min(by_id)}. Was one column sorted without the others?"
            )
        raise ValueError(
            "No student has this name or ID. Spell the name as the table of totals does, or delete the row."
        )


def _plain(text: str) -> str:
    """Give a name or ID without its case, its extra spaces, or the zeros at the start of a number."""
    text = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    return text.lstrip("0") or "0" if text.isdigit() else text
