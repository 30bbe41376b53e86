"""The pages for the students and the teacher, and the search for answers that are the same."""

import inspect
import re
import unicodedata
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread
from urllib.parse import unquote

import pytest

from bpe_core import plain
from bpe_course.answers.cells import statements_in
from bpe_course.answers.judging import Judge
from bpe_course.answers.program import Program
from bpe_course.answers.verdict import said
from bpe_course.classroom.grading.pages import pages_for
from bpe_course.classroom.grading.pages.file_names import file_names
from bpe_course.classroom.grading.pages.parts import POLICY
from bpe_course.classroom.grading.reports import Mark, Report, StudyMark
from bpe_course.classroom.grading.same_answers import same_answers
from bpe_course.classroom.grading.study import Study, rubric, study_of
from bpe_course.classroom.grading.submissions import Student
from bpe_course.exercises.catalogue import catalogue
from bpe_course.views.code import bare_source
from bpe_course.views.markup import Html, as_text
from tests.support import project_answer

from .test_study import file, notebook, unruly_cells

PROJECT = inspect.getsource(project_answer)


def mark(name, result="passed", diagnosis="Fine.", code="", lesson="2"):
    answer = Program.of(name, statements_in(code)) if code else None
    return Mark(lesson, name, said(result, diagnosis), 1, answer=answer)


def missing(name, lesson):
    return Mark(lesson, name, said("unsolved", "It is missing."), 1, is_missing=True)


def report(name, *marks, study=None, path=None, **more):
    return Report(Student(name, [file(path or name, b"")], **more), list(marks), [], study)


def pages(*reports, studies=None, unclaimed=()):
    made = pages_for(reports, studies or {}, unclaimed, "lessons 2 and 3")
    return {path: page.decode() for path, page in made.files.items()}


def words(page):
    return " ".join(as_text(page.partition("<main>")[2].replace("<", " <")).split())


@pytest.mark.sweep
def test_the_numbers_of_the_lines_agree_with_the_feedback():
    code = "# Mine\nimport re\n\n\ndef count_pairs(tokens):\n    '''Two\n    lines.'''\n\n    return tokens[99]\n"
    answer = Program.of("count_pairs", statements_in(code))
    verdict = Judge(catalogue()["count_pairs"], finds_cause=False)(answer)
    page = pages(report("ann", Mark("2", "count_pairs", verdict, 1, answer=answer)))["students/ann.html"]
    assert "line 9: return tokens[99]" in page
    assert as_text(re.search('data-line="9">(.*)', page)[1]).replace(" ", "") == "returntokens[99]"


def test_a_students_page_has_their_total_and_one_line_for_what_is_missing():
    scores = StudyMark(dict(zip(rubric().parts, [4, 3.5, 2, 0, 0])), 20, False, "Try a <second> sample.")
    broken = mark("merge", "failed")._replace(broken_code="def merge(:")
    marks = (
        mark("count_pairs"),
        broken,
        missing("learn_merges", "2"),
        missing("replay", "3"),
        missing("decode", "3"),
    )
    page = pages(report("ann", *marks, study=scores))["students/ann.html"]
    for expected in (
        "10.5 of 25 points",
        "Not handed in: learn_merges , lesson 3.",
        "Method 3.5 of 4",
        "a <second> sample",
    ):
        assert expected in words(page)
    assert "def merge (:" in words(page) and "replay" not in page and "It is missing" not in page


def test_a_study_that_is_not_scored_yet_is_told_apart_from_none():
    made = pages(
        *(report(name, mark("merge"), study=StudyMark({}, 20, name == "ann")) for name in ("ann", "bo"))
    )
    assert "1 of 21 points so far" in words(made["students/ann.html"])
    assert "1 of 21 points Not handed in: the study." in words(made["students/bo.html"])


def test_a_students_page_names_nobody_else_and_links_nowhere():
    same = mark("train_fast", code=PROJECT, lesson="project")
    reports = [report("Ann", same, notes=["It may be Quentin's."]), report("Quentin", same)]
    made = pages_for(reports, {"Ann": Study({})}, [("quentin.ipynb", "Unclear.")], "the project")
    assert made.of_student["Ann"] == made.files["students/ann.html"]
    assert not re.search(rb"(?i)quentin|href|src=", made.of_student["Ann"])
    assert b"It may be Quentin" in made.files["index.html"]


def test_the_class_page_begins_with_the_hardest_exercise_and_its_commonest_diagnosis():
    wrong = [("Rare.", "merge = 1"), ("Common.", "merge = 'a long one'"), ("Common.", "merge = 'short'")]
    reports = [
        report(
            name, mark("count_pairs", "failed" if name == "ann" else "passed"), mark("merge", "failed", *how)
        )
        for name, how in zip(["ann", "bo", "cy"], wrong)
    ]
    reports.append(report("di", missing("count_pairs", "2"), missing("merge", "2")))
    text = words(pages(*reports)["index.html"])
    assert text.startswith(
        "What to go over in the next meeting merge lesson 2 Of the 3 who handed it in: 3 failed. "
        "Common. 2 students: bo , cy An example merge = 'short' Common. Rare. 1 student: ann"
    )
    assert "2 of 4 passed 1 failed : ann 1 not handed in : di" in text


def test_unmarked_work_is_announced_first_and_listed():
    text = words(pages(report("ann", mark("merge")), unclaimed=[("a/b.ipynb", "It fits two.")])["index.html"])
    assert text.startswith("Some work was not marked") and text.endswith("a/b.ipynb It fits two.")


def test_a_class_with_nothing_readable_or_nobody_in_it_still_gets_pages():
    unread = Report(
        Student("ann"), [Mark("", "", said("unreadable", "Empty."), 0, True)], ["a.ipynb is empty."]
    )
    assert "a.ipynb is empty." in pages(unread)["students/ann.html"]
    assert list(pages()) == ["index.html"]


def test_text_stays_text_and_every_link_leads_to_a_page():
    odd = '<x-y a="#%41">'
    study = StudyMark({"Question": 1}, 20, False, odd)
    ann = report(odd, mark("merge", "failed", odd, f"merge = '{odd}'"), study=study, notes=[odd])
    made = pages(ann, report("Zoë \ud800"), studies={odd: Study({odd: Html("Mine")})}, unclaimed=[(odd, odd)])
    assert len(made) == 4 and all("<x-y" not in page and POLICY in page for page in made.values())
    assert {unquote(link) for link in re.findall('href="([^#"]+)"', "".join(made.values()))} == set(made)
    assert "One measurable question" in made["studies.html"] and "Mine" in made["studies.html"]


def test_file_names_are_allowed_and_distinct_on_every_system():
    students = [
        "CON",
        "nul.x",
        "com¹",
        "Ann",
        "ann",
        "ann.",
        "Zoë",
        "Zoe\u0308",
        "ı",
        "I",
        "../..",
        "?",
        "𠀀" * 300,
        "𠀀" * 301,
    ]
    names = file_names(students)
    assert len({unicodedata.normalize("NFD", name).upper() for name in names.values()}) == len(students)
    for name in names.values():
        assert re.fullmatch(r"[\w-]+\.html", name) and len(name.encode()) <= 255
        assert name.partition(".")[0] not in ("con", "nul", "com1")
    assert file_names(["Bo Li", *reversed(students)]) == names | {"Bo Li": "bo-li.html"}


def matches(stage, *codes, paths="ab"):
    reports = (
        report(name, mark(stage, code=code, lesson="project"), path=path)
        for name, code, path in zip("abc", codes, paths)
    )
    return [same.students for same in same_answers(list(reports))]


def test_a_copy_is_found_whatever_its_comments_layout_and_names():
    copy = re.sub(r"\brows\b", "id", PROJECT).replace("glued", "fuse").replace("    ", "  ")
    copy = copy.replace("limit, split):", "limit: int, split):  # mine\n  'My own.'")
    assert matches("train_fast", PROJECT, copy) == [("a", "b")]
    assert matches("train_fast", PROJECT, PROJECT.replace(">= 2", "> 1")) == []
    assert matches("train_fast", PROJECT, PROJECT.replace("min(holders", "max(holders")) == []


def test_a_short_stage_is_no_match_even_if_it_calls_a_long_one():
    assert matches("train_special", PROJECT, PROJECT) == []


def test_code_from_the_lessons_is_no_match():
    pasted = "\n".join(map(bare_source, [plain.merge, plain.count_pairs, plain.learn_merges]))
    pasted = pasted.replace("learn_merges", "train_merges")
    assert matches("train_merges", pasted, pasted) == []
    changed = pasted.replace("\n    return ", "\n    pass\n    return ")
    assert matches("train_merges", changed, changed) == [("a", "b")]


def test_a_groups_submission_matches_only_someone_elses():
    assert matches("train_fast", PROJECT, PROJECT, paths="gg") == []
    assert matches("train_fast", PROJECT, PROJECT, PROJECT, paths="ggc") == [("a", "b", "c")]


def test_the_class_page_lists_the_same_answers():
    same = mark("train_fast", code=PROJECT, lesson="project")
    text = words(pages(report("ann", same), report("bo", same))["index.html"])
    assert "no proof" in text and "2 students: ann , bo train_fast" in text


@pytest.mark.sweep
def test_in_a_browser_a_study_asks_for_nothing_and_stays_in_its_frame(browser, tmp_path):
    asked = []

    class Recorder(BaseHTTPRequestHandler):
        def handle(self):
            asked.append(self.client_address)

    with HTTPServer(("127.0.0.1", 0), Recorder) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        cells = unruly_cells(f"http://127.0.0.1:{server.server_port}/marker")
        study = study_of(Student("ann", [notebook(cells)]))
        made = pages(report("ann"), report("bo"), studies={"ann": study, "bo": study})["studies.html"]
        (tmp_path / "studies.html").write_text(
            made.replace(POLICY, ""), encoding="utf-8"
        )  # safe without it too
        page = browser.new_page(viewport={"width": 390, "height": 800})
        page.goto((tmp_path / "studies.html").as_uri(), wait_until="networkidle")
        server.shutdown()
    assert (asked, page.title()) == ([], "The studies")
    assert page.locator("main > section > h2").all_inner_texts() == ["ann", "bo"]
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert page.evaluate("document.elementFromPoint(30, 30).tagName") == "H1"
    page.close()
