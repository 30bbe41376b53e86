"""The made-up class of docs/marking.md, to try its steps on: `python -m authoring.sample_class FOLDER`."""

import csv
import io
import sys
from contextlib import redirect_stdout
from pathlib import Path
from zipfile import ZipFile

import nbformat
from nbformat import v4

from bpe_course.lessons import Lesson, exercise_set_by, lessons, notebooks

ANSWERS = {
    "count_pairs": """def count_pairs(tokens):
    counts = {}
    for i in range(len(tokens) - 1):
        pair = (tokens[i], tokens[i + 1])
        counts[pair] = counts.get(pair, 0) + 1
    return counts""",
    "merge": """def merge(tokens, pair):
    result = list(tokens)
    i = 0
    while i < len(result) - 1:
        if (result[i], result[i + 1]) == pair:
            result[i : i + 2] = [pair[0] + pair[1]]
        i += 1
    return result""",
    "learn_merges": """from bpe_course import yours

count_pairs, merge = yours("count_pairs", "merge")


def learn_merges(text, limit):
    tokens, learned = list(text), []
    while len(learned) < limit and len(tokens) > 1:
        counts = count_pairs(tokens)
        best = max(counts, key=counts.get)
        if counts[best] < 2:
            break
        learned.append(best)
        tokens = merge(tokens, best)
    return learned""",
}
# Each slip is a piece of a right answer, and what the student wrote in its place.
STOPS_EARLY, MISSES_A_PAIR = ("len(result) - 1", "len(result) - 2"), ("len(tokens) - 1", "len(tokens) - 2")
CHANGES_INPUT, NEVER_STOPS = ("result = list(tokens)", "result = tokens"), ("[best] < 2", "[best] < 1")
SLIPS = {
    "Ann Lee": [STOPS_EARLY],
    "Bo Ng": [],
    "Chidi Okafor": [STOPS_EARLY, NEVER_STOPS],
    "Divya Rao": [],
    "Emil Berg": [CHANGES_INPUT],
    "Farah Aziz": [STOPS_EARLY, MISSES_A_PAIR],
    "Zoë Müller": [],
}
ABSENT, LATE = "Gus Hale", "Emil Berg"

STUDY = {
    "study-question": "Do later merges save less than earlier ones? I expect so, because the commonest pairs go first.",
    "study-method": "I train on 150 of the everyday paragraphs, and count tokens per word on the other 50.",
    "study-findings": "Each hundred merges saves less than the hundred before. I tried only one text, in English.",
}
MEASUREMENT = """import bpe_core as bpe
from bpe_course import everyday

paragraphs = everyday("English")
training, held_out = " ".join(paragraphs[:150]), " ".join(paragraphs[150:])
for merges in (0, 100, 200, 300):
    tokens = bpe.train(training, merges).tokens(held_out)
    print(f"{merges:3} merges: {len(tokens) / len(held_out.split()):.2f} tokens per word")"""


def homework(student: str) -> str:
    """Give a student's copy of lesson 2."""
    notebook = _copy_of(lessons()[1])
    for cell in notebook.cells:
        if name := exercise_set_by(cell):
            cell.source = f"{ANSWERS[name]}\n\n\ncheck({name})"
            for right, wrong in SLIPS[student]:
                cell.source = cell.source.replace(right, wrong)
    return str(nbformat.writes(notebook))


def project(has_study: bool) -> str:
    """Give a copy of the project in which no stage is solved."""
    notebook = _copy_of(notebooks()[-1])
    for cell in notebook.cells if has_study else []:
        if cell.id in STUDY:
            cell.source = f"{cell.source.splitlines()[0]}\n\n{STUDY[cell.id]}"
        if cell.id == "study-code":
            with redirect_stdout(io.StringIO()) as printed:
                exec(MEASUREMENT, {})
            cell.source, cell.outputs = MEASUREMENT, [v4.new_output("stream", text=printed.getvalue())]
    return str(nbformat.writes(notebook))


def _copy_of(lesson: Lesson) -> nbformat.NotebookNode:
    notebook: nbformat.NotebookNode = nbformat.read(lesson.path, as_version=4)
    return notebook


def worksheet_row(number: int, student: str) -> dict[str, str]:
    status = "Submitted for grading" + " - 1 day 2 hours late" * (student == LATE)
    return {
        "Identifier": f"Participant {number}",
        "Full name": student,
        "ID number": f"s{2000 + number}",
        "Status": "No submission" if student == ABSENT else status,
        "Grade": "",
        "Maximum grade": "30.00",
        "Grade can be changed": "Yes",
        "Last modified (submission)": "-" if student == ABSENT else "Monday, 2 February 2026, 9:15 AM",
        "Last modified (grade)": "-",
        "Feedback comments": "",
    }


def write_class(folder: Path) -> None:
    """Write Moodle's download and worksheet for one homework, and two folders of work that came by email."""
    folder.mkdir(parents=True, exist_ok=True)
    numbers, name = dict(enumerate([*SLIPS, ABSENT], 11)), lessons()[1].path.name
    with ZipFile(folder / "download.zip", "x") as download:
        for number, student in numbers.items():
            if student != ABSENT:
                download.writestr(f"{student}_{number}_assignsubmission_file/{name}", homework(student))
    rows = [worksheet_row(number, student) for number, student in numbers.items()]
    with (folder / "worksheet.csv").open("x", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows([rows[0].keys(), *(row.values() for row in rows)])
    emailed = {
        "emailed/Ann Lee.ipynb": homework("Ann Lee"),
        f"emailed/{name}": homework("Bo Ng"),
        "projects/Ann Lee.ipynb": project(has_study=True),
        "projects/Bo Ng.ipynb": project(has_study=False),
    }
    for path, text in emailed.items():
        (folder / path).parent.mkdir(exist_ok=True)
        (folder / path).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    write_class(Path(sys.argv[1]))
