"""The totals, and the uploads, which go through small importers that follow each platform's rules."""

import csv
import html
import io
import re
from zipfile import ZipFile

import pytest

from bpe_course.answers.verdict import said
from bpe_course.classroom.grading.entries import Entry
from bpe_course.classroom.grading.reports import Mark, Report, StudyMark
from bpe_course.classroom.grading.roster import read_roster
from bpe_course.classroom.grading.sheet import marks_table, totals_table
from bpe_course.classroom.grading.submissions import Student

TITLE = "BPE lessons 2, 3"
WHEN = "Monday, 5 January 2026, 9:15 AM"


def report(entry, points, *, otherwise="failed", has_files=True, study=None):
    """A student who passed `points` of three exercises."""
    student = Student(entry.name, ["a notebook"] * has_files, id=entry.id, entry=entry, is_late=entry.is_late)
    results = ["passed"] * points + [otherwise] * (3 - points)
    return Report(
        student, [Mark("2", "count_pairs", said(result, "=Why"), 1) for result in results], [], study
    )


def stranger():
    found = report(Entry("Stranger"), 3)
    found.student.entry = None
    return found


def opened(content):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def roster_of(folder, rows, separator=",", column=""):
    with (folder / "roster.csv").open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, delimiter=separator).writerows(rows)
    return read_roster(folder / "roster.csv", column)


def upload_of(roster, *points):
    reports = [report(entry, earned) for entry, earned in zip(roster.entries, points)]
    return roster.gradebook.filled(
        reports, {entry.name: entry.name.encode() for entry in roster.entries}, TITLE
    )


def test_the_tables_of_marks_and_totals():
    study = StudyMark({"method": 1.5, "results": 2.5}, 20, False)
    reports = [
        report(Entry("Zoë", "007", is_late=True), 2, study=study),
        report(Entry("=Bo", is_late=False), 0, study=study._replace(scores={"method": 0.5})),
        report(Entry("Cy"), 3),
    ]
    assert opened(totals_table(reports)) == [
        ["student", "id", "points", "out_of", "late"],
        ["Zoë", "007", "6", "23", "yes"],
        ["'=Bo", "", "0.5", "23", "no"],
        ["Cy", "", "3", "3", ""],
    ]
    heading, first, *rest = opened(marks_table(reports))
    assert heading == ["student", "lesson", "exercise", "result", "points", "feedback"]
    assert first == ["Zoë", "2", "count_pairs", "passed", "1", "'=Why"] and len(rest) == 8


class Moodle:
    """An assignment, which exports a worksheet and imports one."""

    ENGLISH = "Identifier|Full name|Email address|Status|Grade|Maximum grade|Grade can be changed|Last modified (submission)|Online text|Last modified (grade)|Feedback comments"
    GERMAN = "ID|Vollständiger Name|E-Mail-Adresse|Status|Bewertung|Bestwertung|Bewertung kann geändert werden|Zuletzt geändert (Abgabe)|Texteingabe online|Zuletzt geändert (Bewertung)|Feedback als Kommentar"

    def __init__(self, *names, maximum=100, is_german=False):
        self.names, self.maximum, self.is_german = dict(enumerate(names, 11)), maximum, is_german
        self.heading = (self.GERMAN if is_german else self.ENGLISH).split("|")
        self.word, self.yes, self.no = (
            ("Teilnehmer/in", "Ja", "Nein") if is_german else ("Participant ", "Yes", "No")
        )
        self.grades, self.comments, self.locked, self.online_text = {}, {}, set(), ""

    def worksheet(self):
        def shown(number):
            return "" if number is None else f"{number:.2f}".replace(".", "," if self.is_german else ".")

        return [self.heading] + [
            [f"{self.word}{n}", name, f"u{n}@x.example", "Submitted for grading", shown(self.grades.get(n)), shown(self.maximum), self.no if n in self.locked else self.yes, WHEN, self.online_text, WHEN if n in self.grades else "-", self.comments.get(n, "")]
            for n, name in self.names.items()
        ]  # fmt: skip

    def take(self, upload):
        assert b'\\"' not in upload.table  # PHP takes that for a quotation mark inside the cell
        heading, *rows = opened(upload.table)
        assert heading == self.heading and all(len(row) == len(heading) for row in rows)
        for row in rows:
            number = int(row[0][len(self.word) :])
            assert ("." if self.is_german else ",") not in row[4]
            grade = float(row[4].replace(",", "."))
            if number not in self.locked and 0 <= grade <= self.maximum:
                self.grades[number] = grade
            self.comments[number] = row[-1]


@pytest.mark.parametrize("is_german", [False, True])
def test_moodle_gets_scaled_grades_and_a_page_for_each_student(tmp_path, is_german):
    moodle = Moodle("Ann Lee", "Ann Lee", "Zoë_9_a_b/..", maximum=12.5, is_german=is_german)
    roster = roster_of(tmp_path, moodle.worksheet(), ";" if is_german else ",")
    assert roster.entries[0] == Entry("Ann Lee (11)", "11", "11", ("Ann Lee",), ("u11@x.example",), False)
    moodle.take(upload := upload_of(roster, 3, 2, 0))
    assert moodle.grades == {11: 12.5, 12: 8.33, 13: 0}
    assert moodle.comments[12] == "<p>Marked by bpe-course: 2 of 3 points.</p>"
    assert len(upload.notes) == 1 and "3 of the 3 students, out of 12.5" in upload.notes[0]
    archive, pages = ZipFile(io.BytesIO(upload.feedback)), {}
    for path in archive.namelist():
        _, number, *rest = path.split("_")
        assert rest == ["assignsubmission", "file", "/feedback.html"] and path.count("/") == 1
        pages[number] = archive.read(path).decode()
    assert pages == {entry.account: entry.name for entry in roster.entries}


def test_moodle_keeps_every_grade_unless_the_teacher_empties_its_cell(tmp_path):
    moodle = Moodle("Ann", "Bo", "Cy", "Di", "Ed")
    moodle.grades, moodle.comments, moodle.locked = {11: 0}, {11: "Copied.", 12: "- Good"}, {15}
    moodle.take(upload := upload_of(roster_of(tmp_path, moodle.worksheet()), 2, 2, 2, 2, 2))
    assert moodle.grades == {11: 0, 12: 66.67, 13: 66.67, 14: 66.67} and 15 not in moodle.comments
    assert "Ann (has 0.00, earned 66.67)" in upload.notes[1] and "cannot be changed: Ed" in upload.notes[2]
    moodle.grades[13] = 70
    moodle.comments[14] = moodle.comments[14].replace("<p>", '<p dir="ltr">').replace("</p>", " See me.</p>")
    sheet = moodle.worksheet()
    sheet[4][sheet[0].index("Grade")] = ""
    moodle.take(upload := upload_of(roster_of(tmp_path, sheet), 0, 0, 3, 3, 3))
    assert moodle.grades == {11: 0, 12: 66.67, 13: 70, 14: 100}
    assert moodle.comments == {
        11: "Copied.",
        12: "<p>Marked by bpe-course: 2 of 3 points.</p>- Good",
        13: "<p>Marked by bpe-course: 2 of 3 points.</p>",
        14: '<p dir="ltr">Marked by bpe-course: 3 of 3 points. See me.</p>',
    }
    assert "Bo (has 66.67, earned 0); Cy (has 70.00, earned 100)" in upload.notes[1]
    assert [path.split("_")[0] for path in ZipFile(io.BytesIO(upload.feedback)).namelist()] == ["Ann", "Di"]


def test_text_in_a_worksheet_is_no_formula_and_a_comment_looks_the_same(tmp_path):
    moodle, comment = Moodle("=2+2", "Bo"), '<p>Good&nbsp;-- but;=1\n+ "\\" C:\\'
    moodle.online_text, moodle.comments = '@A1;=2+2;\\",x\\', {11: comment}
    moodle.take(upload := upload_of(roster_of(tmp_path, moodle.worksheet()), 1, 1))
    assert not re.search(r'[,;\n]"*[=+@]', upload.table.decode())
    assert html.unescape(moodle.comments[11]).endswith(html.unescape(comment))


def test_a_scale_gets_feedback_and_keeps_its_grades(tmp_path):
    heading, *rows = Moodle("Ann", "Bo").worksheet()
    rows[0][4:6], rows[1][4:6] = ["Good", "Poor\nGood"], ["", "Poor\nGood"]
    upload = upload_of(roster_of(tmp_path, [heading, *rows]), 1, 1)
    assert [(row[4], "1 of 3" in row[-1]) for row in opened(upload.table)[1:]] == [("Good", True), ("", True)]
    assert "no grades" in upload.notes[0]


WORKSHEETS = {  # a heading and a row, and the entry of the student with the number 1
    "hidden identities": ("Identifiant|Statut|Note|Note maximale|Modifiable|Travail|Modification", "Participant{0}|Remis - 2 jours en retard|{1}|20,00|Oui|lundi 5 janvier 2026, 09:15|-", Entry("Participant1", "1", "1", ("Participant1",), (), True)),
    "hidden, in groups": ("标识|状态|小组|成绩|最高分|可更改|提交|评分|评语", "参与者{0}|已提交|Lab - {0}|{1}|20.00|是|2026年01月5日 星期一 09:15|-|", Entry("参与者1", "1", "1", ("参与者1",), (), None)),
    "every column": ("Identifier|Full name|ID number|Email address|Department|Status|Due date|Group|Marker|Grade|Maximum grade|Marking workflow state|Grade can be changed|Last modified (submission)|Last modified (grade)|Feedback comments", f"Participant {{0}}|{{2}}|s0{{0}}|u{{0}}@x.example|Maths|Submitted for grading - Extension granted until: {WHEN}|{WHEN}|G{{0}}|Dr X|{{1}}|20.00|Not marked|Yes|{WHEN}|-|", Entry("Ann", "s01", "1", ("Ann",), ("s01", "u1@x.example"), False)),
    "overdue": ("Identificador|Nombre completo|Estado|Calificación|Máxima|Modificable|Entrega|Modificación", "Participante{0}|{2}|Sin entrega - Retrasada por: 2 días|{1}|20,00|Sí|-|-", Entry("Ann", "1", "1", ("Ann",), (), None)),
}  # fmt: skip


@pytest.mark.parametrize("size", [1, 2])
@pytest.mark.parametrize("kind", WORKSHEETS)
def test_a_worksheet_with_other_settings_or_in_another_language(tmp_path, kind, size):
    heading, row, entry = WORKSHEETS[kind]

    def rows(grade):
        return [line.split("|") for line in (heading, row.format(1, grade, "Ann"), row.format(2, grade, "Bo"))][: size + 1]  # fmt: skip

    roster = roster_of(tmp_path, rows(""))
    assert roster.entries[0] == entry if size > 1 else roster.entries[0].account == entry.account
    filled = opened(upload_of(roster, 3, 3).table)
    assert [[re.sub("<p>Marked.*", "", cell) for cell in row] for row in filled] == rows("20")


class Canvas:
    """A course, which exports its gradebook and imports a file."""

    IDENTITY = ("Student", "ID", "SIS User ID", "SIS Login ID", "Section")

    def __init__(self, *names):
        self.names = dict(enumerate(names, 11))
        self.points = {"Quiz (1)": 10, "Homework (2)": 1500, "Twin (3)": 5, "Twin (4)": 5, "Survey (5)": 0}
        self.scores = {("Quiz (1)", 11): 9.5}

    def gradebook(self, marks=",."):
        def shown(score):
            return score if isinstance(score, str) else f"{score:,.2f}".translate(str.maketrans(",.", marks))

        return [
            [*self.IDENTITY, "Notes", *self.points, "Current Score"],
            [*[""] * 6, *["Manual Posting"] * len(self.points), ""],
            ["    Points Possible", *[""] * 5, *map(shown, self.points.values()), "(read only)"],
            *([name, n, f"00{n}", f"u{n}", "Monday", "", *(shown(self.scores.get((title, n), "")) for title in self.points), ""] for n, name in self.names.items()),
            ["Testteilnehmer", 99, "", "0a" * 20, "Monday", *[""] * (len(self.points) + 2)],
        ]  # fmt: skip

    def take(self, upload):
        assert upload.table.startswith("\ufeffStudent,".encode()) and upload.feedback is None
        heading, points, *rows = opened(upload.table)
        assert tuple(heading[:5]) == self.IDENTITY and "Points Possible" in points[0]
        for place, title in enumerate(heading[5:], 5):
            known = (known for known in self.points if title in (known, known.rpartition(" (")[0]))
            title = next(known, f"{title} ({len(self.points) + 1})")
            self.points[title] = float(points[place])
            for row in rows:
                assert row[2:5] == [f"00{row[1]}", f"u{row[1]}", "Monday"]
                self.scores[title, int(row[1])] = row[place] and float(row[place])


def test_canvas_gets_a_new_column_which_a_second_run_finds_again(tmp_path):
    canvas, ours = Canvas("Lee, Ann", "Ng, Bo", '="=Cy"'), f"{TITLE} (6)"
    roster = roster_of(tmp_path, canvas.gradebook())
    assert roster.entries[0] == Entry("Lee, Ann", "0011", "11", ("Lee, Ann",), ("0011", "u11"))
    assert [entry.name for entry in roster.entries] == ["Lee, Ann", "Ng, Bo", "=Cy"]
    canvas.take(upload := upload_of(roster, 2, 1))
    assert "offer to create" in upload.notes[0] and canvas.points[ours] == 3
    canvas.take(upload := upload_of(roster_of(tmp_path, canvas.gradebook()), 2, 3, 3))
    assert canvas.scores == {("Quiz (1)", 11): 9.5, (ours, 11): 2, (ours, 12): 1, (ours, 13): 3}
    assert upload.notes[1].endswith(": Ng, Bo (has 1.00, earned 3).") and len(canvas.points) == 6


@pytest.mark.parametrize(("separator", "marks"), [(",", ",."), (";", ".,")])
def test_a_chosen_column_is_scaled_and_loses_no_score(tmp_path, separator, marks):
    canvas = Canvas("Ann", "Bo", "Cy", "Di")
    canvas.scores |= {("Homework (2)", 12): "EX", ("Homework (2)", 13): 0}
    roster = roster_of(tmp_path, canvas.gradebook(marks), separator, column="homework")
    canvas.scores["Homework (2)", 14] = 7  # given after the export, to a student who has no file
    before = dict(canvas.scores)
    canvas.take(upload_of(roster, 2, 2, 2))
    assert canvas.scores == before | {("Homework (2)", 11): 1000} and canvas.points["Homework (2)"] == 1500


def test_canvas_with_two_columns_of_names(tmp_path):
    canvas = Canvas("Lee")
    rows = [
        [row[0], first, *row[1:]] for row, first in zip(canvas.gradebook(), ["FirstName", "", "", "Ann", ""])
    ]
    rows[0][0] = "LastName"
    roster = roster_of(tmp_path, rows, column="Twin (4)")
    canvas.take(upload_of(roster, 3))
    assert [entry.name for entry in roster.entries] == ["Lee, Ann"] and canvas.scores["Twin (4)", 11] == 5


@pytest.mark.parametrize("platform", [Moodle, Canvas])
def test_students_with_no_total_are_left_out_and_named(tmp_path, platform):
    course = platform("Ann", "Bo", "Cy", "Di", "Ed")
    roster = roster_of(tmp_path, course.worksheet() if platform is Moodle else course.gradebook())
    ann, bo, cy, di, _ = roster.entries
    reports = [
        report(ann, 0, has_files=False),
        report(bo, 0, otherwise="unreadable"),
        report(cy, 3, study=StudyMark({}, 20, True)),
        report(di, 3),
        stranger(),
    ]
    upload = roster.gradebook.filled(reports, {each.student.name: b"page" for each in reports}, TITLE)
    assert {"Ann", "Bo", "Cy", "Di", "Ed", "Stranger"} & set(re.findall(r"\w+", upload.table.decode())) == {
        "Di"
    }
    for note, says in zip(upload.notes[1:], ["none of the work.*: Ann; Ed", "read: Bo", "study.*: Cy", "not in the gradebook: Stranger"], strict=True):  # fmt: skip
        assert re.search(says, note)
    assert platform is Canvas or len(ZipFile(io.BytesIO(upload.feedback)).namelist()) == 1


SHEET, BOOK = Moodle("Ann", "Bo").worksheet(), Canvas("Ann").gradebook()


@pytest.mark.parametrize(
    ("rows", "column", "says"),
    [
        (BOOK, "Essay", r'no assignment "Essay".*"Quiz \(1\)"'),
        (BOOK, "Current Score", "no assignment"),
        (BOOK, "Twin", r'one of "Twin \(3\)", "Twin \(4\)"\.'),
        (BOOK, "Survey", "no Points Possible"),
        ([*BOOK[:4], BOOK[3]], "", "2 of its rows have the number 11"),
        ([*BOOK[:3], ["Ann", "1.1E+13"]], "", "no number under ID"),
        (SHEET, "Quiz", "not Canvas's gradebook"),
        (SHEET[:1], "", "lists no students"),
        ([*SHEET, SHEET[1]], "", "2 of its rows have the number 11"),
        ([row[:5] + row[6:] for row in SHEET], "", "have been changed"),
    ],
)
def test_a_gradebook_that_cannot_be_filled_is_refused_at_once(tmp_path, rows, column, says):
    with pytest.raises(ValueError, match=says):
        roster_of(tmp_path, rows, column=column)
