"""Who handed in what: the layouts of folders and platforms, the roster, and the teacher's own word."""

import json
import random
from unicodedata import normalize

import pytest

from bpe_course.classroom.grading.entries import Entry
from bpe_course.lessons import notebooks
from tests.support.learner import write_files, zipped

from .classes import (
    AT,
    BRIGHTSPACE,
    GRADESCOPE,
    LESSON_2,
    LESSON_3,
    MOODLE,
    SCRATCH,
    THREE,
    TWO,
    counts,
    find_students,
    found,
    listed,
    notebook,
    notes,
    three,
    two,
    under,
)

CLUTTER = two(f"ann/.ipynb_checkpoints/{TWO}") | {f"__MACOSX/ann/._{TWO}": "x", ".DS_Store": "x", "README.md": "x"}  # fmt: skip
OWN = two(TWO, TWO.replace(".", "-Copy1."), f"old_lessons/{TWO}", "Untitled1.ipynb") | three(THREE) | {"Untitled.ipynb": SCRATCH, "haiku.ipynb": SCRATCH, "my_tokenizer.py": "", "data/a.txt": ""}  # fmt: skip
COURSE = two(*(lesson.path.name for lesson in notebooks()))
ALL = len(COURSE)
BO = two("bo.ipynb")

LAYOUTS = {  # the files, and the notebooks of each student
    "folders": (two(f"ann/{TWO}", "bo/a.ipynb") | {"bo/notes.txt": ""} | CLUTTER, {"ann": 1, "bo": 1}),
    "endings": (two("week 2/ann.IPYNB", "week 2/bo.json", "week 2/cy.ipynb.txt"), {"ann": 1, "bo": 1, "cy": 1}),
    "name and lesson": (two(f"ann_{TWO}", f"bo - {TWO}", TWO.replace(".", " - cy.")) | three(f"ann_{THREE}"), {"ann": 2, "bo": 1, "cy": 1}),
    "zips": ({"ann.zip": zipped(under("my-course", OWN) | CLUTTER), "bo.zip": zipped(under("hw", OWN)), "ಕಾವ್ಯ.ipynb": LESSON_2}, {"ann": 4, "bo": 4, "ಕಾವ್ಯ": 1}),
    "one folder": (under("ann", OWN), {"ann": 4}),
    "one file in it": (two("ann/a.ipynb"), {"ann": 1}),
    "a notebook and an essay": (two(f"ann/{TWO}") | {"bo/essay.pdf": ""}, {"ann": 1, "bo": 0}),
    "a learner's own files": (OWN, {"class": 4}),
    "the browser's zip": (under("my-course", OWN | two(f"backup/{TWO}")), {"class": 5}),
    "homes": (under("home/ann/my-course", OWN | two("a.ipynb", "b.ipynb")) | under("home/bo/my-course", OWN) | two("home/bo/x/site-packages/a.ipynb"), {"ann": 6, "bo": 4}),
    "a course folder, renamed": (under("ann", COURSE | two("trial.ipynb")) | BO, {"ann": ALL, "bo": 1, "?": 1}),
    "a class in a course folder": (COURSE | two("in/ann.ipynb", "in/bo.ipynb"), {"ann": 1, "bo": 1, "?": ALL}),
    "course folders with no name": ({name: zipped(under("my-course", OWN)) for name in ("my-course.zip", "my-course (1).zip")}, {"?": 2}),
    "numbered by lesson": (two("ann/hw2.ipynb") | three("ann/hw03.ipynb") | BO, {"ann": 2, "bo": 1}),
    "the folder's name again": (two(f"ann/ann_{TWO}") | three(f"ann/{THREE}") | BO, {"ann": 2, "bo": 1}),
    "renamed, and a blank": (BO | {"Untitled.ipynb": SCRATCH}, {"bo": 1}),
    "a notebook and its module": (BO | {"helper.py": ""}, {"bo": 1}),
    "one notebook among other files": (BO | {"ann.pdf": "", "cy.html": "", "words.txt": ""}, {"ann": 0, "bo": 1, "cy": 0}),
    "a table in a class": (BO | two("ann.ipynb") | {"week2.csv": ""}, {"ann": 1, "bo": 1}),
    "a module in a class": (BO | two("ann.ipynb") | {"cy.py": ""}, {"ann": 1, "bo": 1, "?": 1}),
    "a name like a formula": (BO | two("-c.ipynb"), {"-c": 1, "bo": 1}),
    "only a blank": (BO | {"ann/Untitled.ipynb": SCRATCH}, {"ann": 1, "bo": 1}),
    "downloaded twice": (two(TWO, TWO.replace(".", " (1).")), {"?": 2}),
    "lessons with no name in a class": (two(TWO, "ann.ipynb") | three(THREE) | BO, {"ann": 1, "bo": 1, "?": 2}),
    "groups": (two(f"monday/ann/{TWO}", f"monday/bo/{TWO}", "saturday/a.ipynb", "saturday/b.ipynb", f"team 1/{TWO}"), {"a": 1, "ann": 1, "b": 1, "bo": 1, "team 1": 1}),
    "a group of one": (two(f"monday/ann/{TWO}") | BO, {"monday/ann": 1, "bo": 1}),
    "a group with different lessons": (two("x/a.ipynb") | three("x/b.ipynb") | BO, {"bo": 1, "?": 2}),
    "a pair with different lessons": (two("a_b/a.ipynb") | three("a_b/b.ipynb") | BO, {"bo": 1, "?": 2}),
    "a group with a damaged notebook": (two(f"x/{TWO}") | {"x/b.ipynb": "{"} | BO, {"bo": 1, "x": 1, "?": 1}),
    "a group with an export": (two("x/a.ipynb") | {f"x/b_{TWO[:-6]}.py": ""} | BO, {"bo": 1, "x": 1}),
    "a class with different lessons": (two("student2.ipynb") | three("student3.ipynb"), {"student2": 1, "student3": 1}),
    "one name, one lesson, twice": (two(f"ann/{TWO}", "ann.ipynb") | BO, {"bo": 1, "?": 2}),
    "namesakes in groups": (two("x/ann.ipynb", "x/bo.ipynb", "y/ann.ipynb", "y/cy.ipynb"), {"ann (x)": 1, "ann (y)": 1, "bo": 1, "cy": 1}),
    "Moodle": (two(f"Ann Lee_11_{MOODLE}_/a.ipynb", f"Ann Lee_11_{MOODLE}_/b.ipynb", f"Ann Lee_12_{MOODLE}/a.ipynb", f"Bo_13_{MOODLE}_a.ipynb"), {"Ann Lee_11": 2, "Ann Lee_12": 1, "Bo_13": 1}),
    "Moodle, twice": ({"x.zip": zipped(two(f"Ann_1_{MOODLE}/a.ipynb", f"Bo_2_{MOODLE}/a.ipynb")), "y.zip": zipped(two(f"Ann_1_{MOODLE}/b.ipynb"))}, {"Ann_1": 2, "Bo_2": 1}),
    "Canvas": (two("leeann_123_4567_a.ipynb", "leeann_123_4568_b.ipynb", "team_1_124_4569_w.ipynb", "2b_c_LATE_126_4570_w.ipynb") | {"cy_125_text.html": ""}, {"leeann_123": 2, "team_1_124": 1, "2b_c_126": 1, "cy_125": 0}),
    "Canvas, resubmitted": (two("leeann_123_4567_work.ipynb", "leeann_123_4568_work-1.ipynb"), {"leeann_123": 2}),
    "Canvas, anonymous": (two("anon_aB3xZ_4567_a.ipynb", "LATE_anon_aB3xZ_4568_b.ipynb", "anon_ab3xz_4569_a.ipynb"), {"anon_aB3xZ": 2, "anon_ab3xz": 1}),
    "Blackboard": (two(f"Week 2_ann_{AT}_a.ipynb") | {f"Week 2_ann_{AT}.txt": ""}, {"ann": 1}),
    "Blackboard in Chinese": (two(f"Lab - 2_101_{AT}_a.ipynb".replace("attempt", "尝试")), {"101": 1}),
    "Blackboard's usernames": (two(f"Week 2_a_smith_{AT}_a.ipynb", f"Week 2_j_smith_{AT}_a.ipynb", f"Week 3_j_smith_{AT}_a.ipynb"), {"a_smith": 1, "j_smith": 2}),
    "Blackboard's titles": (two(f"HW_2_a_smith_{AT}_a.ipynb", f"HW_2_j_smith_{AT}_a.ipynb", f"HW_2_smith_{AT}_a_{AT}_b.ipynb"), {"a_smith": 1, "j_smith": 1, "smith": 1}),
    "Brightspace": (BRIGHTSPACE, {"Ann Lee": 2, "Bo Ng-Li": 1}),
    "Brightspace's namesakes": (BRIGHTSPACE | two("99-567 - Ann Lee - Feb 3, 2026 915 AM/a.ipynb"), {"Ann Lee (1234)": 2, "Ann Lee (99)": 1, "Bo Ng-Li": 1}),
    "Gradescope": (GRADESCOPE, {"Ann Lee (007)": 1, "Ann Lee (lee@example.org)": 1, "Bo Ng": 1, "No": 1, "submission_4": 1}),
    "Gradescope's list is damaged": (GRADESCOPE | {"export/submission_metadata.yml": "[" * 10**5}, {"?": 4}),
    "Classroom": (two("Ann Lee - work.ipynb", "Bo van Dam - work.ipynb", "李明 - haiku.ipynb"), {"Ann Lee": 1, "Bo van Dam": 1, "李明": 1}),
}  # fmt: skip


@pytest.mark.parametrize("layout", LAYOUTS)
def test_students_are_found_in_a_folder_and_in_its_zip(tmp_path, layout):
    files, expected = LAYOUTS[layout]
    for result in find_students(write_files(tmp_path / "class", files)), found(tmp_path, files):
        assert counts(result) == expected
        read = {file.read().decode() for student in result.students for file in student.notebooks}
        assert read <= {LESSON_2, LESSON_3, SCRATCH}


@pytest.mark.parametrize(
    "names",
    [
        ["COMP_4650_2026_a", "COMP_4650_2026_b"],
        ["comp_4650_2026_a", "comp_4650_2026_b", "lab_4651_2027_c"],
        ["hw_2026_1234_ann", "hw_2026_1235_bo"],
        ["comp_4650_7012345_hw", "comp_4650_7012399_hw"],
        ["nlp_2026_7012345_hw", "nlp_2026_7012399_hw", "comp_4650_7012400_hw"],
        ["2026-27 - NLP - a_1", "2026-27 - NLP - b_1"],
        ["2026-27 - NLP - Week 2 2026 - a", "2026-27 - NLP - Week 2 2026 - b"],
        ["Cutting Text - ann", "Cutting Text - bo"],
        ["ann_hw_final_2026-01-02-10-00-00", "bo_hw_final_2026-01-02-10-00-00"],
    ],
)
def test_names_that_only_look_like_a_platforms_join_nobody(tmp_path, names):
    files = two(*(f"{name}.ipynb" for name in names[::2])) | three(f"{names[1]}.ipynb")
    result = found(tmp_path, files)
    assert list(counts(result).values()) == [1] * len(names) and not result.unclaimed


def test_one_notebook_is_one_student(tmp_path):
    write_files(tmp_path, two(TWO, f"ann_{TWO}", "leeann_123_4567_a.ipynb"))
    names = [find_students(path).students[0].name for path in sorted(tmp_path.iterdir())]
    assert names == [TWO[:-6], "ann", "leeann_123"]


def test_an_answer_to_a_teachers_exercise_is_not_scratch(tmp_path):
    files = two(TWO) | {"bo.ipynb": notebook("def longest_token(t): ...")}
    assert counts(found(tmp_path, files, teachers_exercises=["longest_token"])) == {"bo": 1, "?": 1}


def test_names_that_look_alike_are_pointed_out(tmp_path):
    files = two("Gus.ipynb", "gus (1).ipynb", "gustav.ipynb")
    result = found(tmp_path, files)
    assert len(result.students) == 3 and "gustav" not in notes(result)
    assert "same person as gus (1)" in notes(result)


def test_an_export_under_a_lessons_name_is_reported(tmp_path):
    export = THREE.replace(".ipynb", ".py")
    result = found(tmp_path, two(f"ann/{TWO}") | BO | {f"ann/{export}": "", export: ""})
    assert f"ann/{export} was not marked" in notes(result)
    assert [each.path for each in result.unclaimed] == [export]


NEAR = ["Ann", "Anna", "Ann Lee", "Ann Lee-Smith", "Lee", "Jo Ann", "José", "Jose", "s1", "s12", "李明", "李明华"]  # fmt: skip
SHAPES = ["{0}.ipynb", "{0}_lesson2.ipynb", "week 5 {0} (1).ipynb", "{0}/a.ipynb", "x/{0}/my-course/" + TWO, "{0} - work.ipynb", "{0}_9{1}_" + MOODLE + "/a.ipynb", "Week 2_{0}_" + AT + "_a.ipynb", "90{1}-12 - {0} - Feb 2, 2026 915 AM/a.ipynb"]  # fmt: skip


@pytest.mark.parametrize("shape", SHAPES)
def test_nobody_takes_the_files_of_a_name_near_theirs(tmp_path, shape):
    paths = {name: shape.format(name, n) for n, name in enumerate(NEAR)}
    result = found(tmp_path, two(*paths.values()), listed(*NEAR))
    assert {each.name: str(each.notebooks[0].path) for each in result.students} == paths
    assert not notes(result)


ANN, OTHER_ANN = Entry("Ann Lee", "s1", "123", ("Ann Lee",), ("s1",)), Entry("Ann Lee (s2)", "s2", "7", ("Ann Lee",), ("s2",), True)  # fmt: skip
WITH_ROSTER = {  # the roster, the files, the notebooks of each student, and a part of the notes
    "absent": (listed("ann", "bo"), BO, {"ann": 0, "bo": 1}, "No file"),
    "a stranger": (listed("ann"), two("ann.ipynb", "anna.ipynb") | {"syllabus.pdf": ""}, {"ann": 1, "anna": 1}, "anna.ipynb fits nobody"),
    "a longer login": (listed("jsmith@x.edu"), two("jsmith.ipynb") | three("jsmith3.ipynb"), {"jsmith@x.edu": 1, "jsmith3": 1}, "fits nobody"),
    "only a longer login": (listed("jsmith@x.edu"), two("jsmith_7.ipynb"), {"jsmith@x.edu": 0, "?": 1}, "No file"),
    "another address": (listed("ann@a.example"), two("ann@a.example_hw2.ipynb", "ann@b.example.ipynb", "b.ann@a.example.ipynb"), {"ann@a.example": 1, "ann@b.example": 1, "b.ann@a.example": 1}, "fits nobody"),
    "two entries": (listed("ann", "bo"), two("ann.ipynb", "ann_and_bo.ipynb") | BO, {"ann": 1, "bo": 1, "?": 1}, ""),
    "two people": (listed("Ann"), two("Ann Lee.ipynb") | three("Ann.ipynb"), {"Ann": 0, "?": 2}, "No file"),
    "one lesson twice": (listed("gus"), two("gus.ipynb", "gus (1).ipynb"), {"gus": 0, "?": 2}, "No file"),
    "two lessons": (listed("gus"), two("gus_hw2.ipynb") | three("gus_hw3.ipynb"), {"gus": 2}, ""),
    "a near spelling": (listed("Anna"), two("anna.ipynb") | three("ann_a.ipynb"), {"Anna": 0, "?": 2}, "No file"),
    "logins of the same words": (listed("j.ng", "j_ng"), two("j.ng.ipynb", "j_ng.ipynb"), {"j.ng": 1, "j_ng": 1}, ""),
    "a double name": (listed("Ann Lee"), two("Ann Lee-Smith.ipynb", "JoAnn Lee.ipynb"), {"Ann Lee": 0, "Ann Lee-Smith": 1, "JoAnn Lee": 1}, "fits nobody"),
    "a remark": (listed("Ann Lee", "0042001"), two("lee_ann_final.ipynb", "Bo_42001.ipynb"), {"Ann Lee": 1, "0042001": 1}, "taken to be"),
    "accents": (listed("Søren Wałęsa", "Işıl", "Zoë"), two("soren_walesa.ipynb", "ISIL.ipynb", normalize("NFD", "Zoë.ipynb")), {"Işıl": 1, "Søren Wałęsa": 1, "Zoë": 1}, ""),
    "a listed folder": (listed("ann", "bo"), two("ann/draft.ipynb", "ann/final.ipynb") | BO, {"ann": 2, "bo": 1}, ""),
    "a classmate's file in it": (listed("ann", "bo"), two(f"ann/{TWO}", "ann/bo.ipynb") | BO, {"ann": 1, "bo": 1, "?": 1}, ""),
    "a group with different lessons": (listed("a", "b", "bo"), two("x/a.ipynb") | three("x/b.ipynb") | BO, {"a": 1, "b": 1, "bo": 1}, ""),
    "a folder for each lesson": (listed("May", "Jo"), two("12 May/May.ipynb", "12 May/Jo.ipynb") | three("2 June/jo.ipynb"), {"Jo": 2, "May": 1}, ""),
    "one student": (listed("Ann"), under("ann/my-course", OWN), {"Ann": 4}, ""),
    "two accounts": (listed("Ann Lee"), two(f"Ann Lee_11_{MOODLE}/a.ipynb") | three(f"Ann Lee_12_{MOODLE}/a.ipynb"), {"Ann Lee": 0, "?": 2}, "No file"),
    "namesakes by account": ([ANN, OTHER_ANN], two("leeann_123_4567_a.ipynb", "leeann_123_4568_b.ipynb", "leeann_7_45_a.ipynb"), {"Ann Lee": 2, "Ann Lee (s2)": 1}, ""),
    "namesakes by name": ([ANN, OTHER_ANN], two("Ann Lee.ipynb", "Ann Lee s2.ipynb"), {"Ann Lee": 0, "Ann Lee (s2)": 1, "?": 1}, "No file"),
    "an account that is not listed": ([ANN], two(f"Ann Lee_12_{MOODLE}/s1.ipynb"), {"Ann Lee": 0, "Ann Lee_12": 1}, "fits nobody"),
    "a number like another's ID": ([Entry("Bo", "12", names=("Bo",), logins=("12",))], two(f"Cy_12_{MOODLE}/a.ipynb"), {"Bo": 0, "Cy_12": 1}, "fits nobody"),
    "a Moodle group with a student's number": ([ANN], two(f"Group A_123_{MOODLE}/a.ipynb"), {"Ann Lee": 0, "Group A_123": 1}, "fits nobody"),
    "Canvas": (listed("Ann Lee", "124", "4567"), two("leeann_123_4567_a.ipynb", "ngbo_LATE_124_4569_a.ipynb"), {"124": 1, "4567": 0, "Ann Lee": 1}, "No file"),
    "Blackboard": (listed("a_smith", "smith"), two(f"HW_a_smith_{AT}_a.ipynb"), {"a_smith": 1, "smith": 0}, "No file"),
    "Brightspace": (listed("1234", "Ng-Li, Bo", "567"), BRIGHTSPACE, {"1234": 2, "567": 0, "Ng-Li, Bo": 1}, "No file"),
    "Gradescope": (listed("7", "lee@example.org", "Bo Ng", "13"), GRADESCOPE, {"13": 1, "7": 1, "Bo Ng": 1, "lee@example.org": 1, "submission_4": 1}, "fits nobody"),
}  # fmt: skip


@pytest.mark.parametrize("case", WITH_ROSTER)
def test_each_file_goes_to_the_entry_that_it_fits(tmp_path, case):
    roster, files, expected, said = WITH_ROSTER[case]
    result = found(tmp_path, files, roster)
    assert counts(result) == expected
    assert said in notes(result) if said else not notes(result)


def test_ids_and_lateness(tmp_path):
    files = two("leeann_LATE_123_4567_a.ipynb", "ngbo_124_4568_a.ipynb", f"Cy_12_{MOODLE}/a.ipynb")
    students = found(tmp_path, files, [ANN, OTHER_ANN]).students
    assert [(each.id, each.is_late, each.entry) for each in students] == [("s1", True, ANN), ("s2", True, OTHER_ANN), ("12", None, None), ("124", False, None)]  # fmt: skip


def test_a_module_goes_only_to_a_student_who_has_its_folder_to_themselves(tmp_path):
    files = two("x/ann.ipynb", "y/bo.ipynb", "y/cy.ipynb") | {"x/mine.py": "", "y/my_tokenizer.py": ""}
    result = found(tmp_path, files, listed("ann", "bo", "cy"))
    assert [[file.path.name for file in each.modules_beside(each.notebooks[0])] for each in result.students] == [["mine.py"], [], []]  # fmt: skip
    assert [each.path for each in result.unclaimed] == ["y/my_tokenizer.py"]


DOUBTFUL = two("x/a.ipynb") | three("x/b.ipynb") | BO


@pytest.mark.parametrize(
    ("owners", "expected"),
    [
        ({"x/a.ipynb": "Cy", "x/b.ipynb": "cy"}, {"Cy": 2, "bo": 1}),
        ({"x/a.ipynb": "Cy", "gone.ipynb": "Di"}, {"Cy": 1, "bo": 1, "?": 1}),
        ({"x/a.ipynb": "-", "x/b.ipynb": "Bo"}, {"bo": 2}),
        ({"x": "Cy", "x/b.ipynb": "Di", "bo.ipynb": "-"}, {"Cy": 1, "Di": 1}),
    ],
)
def test_the_teacher_says_whose_it_is(tmp_path, owners, expected):
    assert counts(found(tmp_path, DOUBTFUL, owners=owners)) == expected


def test_the_teacher_names_one_entry_of_the_roster(tmp_path):
    roster = [ANN, OTHER_ANN]
    owners = {"x/a.ipynb": "S2", "x/b.ipynb": "7", "bo.ipynb": "Ann Lee (s2)"}
    assert counts(found(tmp_path, DOUBTFUL, roster, owners=owners)) == {"Ann Lee": 0, "Ann Lee (s2)": 3}
    for typed, says in ("Ann", "fits nobody"), ("lee, ann", r"fits Ann Lee and Ann Lee \(s2\)"):
        with pytest.raises(ValueError, match=f"x/a.ipynb .* {says}"):
            found(tmp_path, DOUBTFUL, roster, owners={"x/a.ipynb": typed})


AWKWARD = ["a", "b", "a_1", "a_b", "1a", "ann", "ann_a", "anna", "ann lee", "lee ann", "jsmith", "jsmith3", "jsmith_7", "j.smith", "José", "Jose", "team_1", "final", "copy", "saturday", "101", "s101", "李明", "CON"]  # fmt: skip
TYPED = ["{name}.ipynb", "{name}_{lesson}", "{name}/{lesson}", "{name}/my-course/{lesson}", "{group}/{name}.ipynb", "{group}/{name}/{lesson}", "{group}/{name}_{lesson}", "COMP_4650_2026_{name}.ipynb", "comp_4650_2026_{name}.ipynb", "{group}/hw_2026_{file}_{name}.ipynb", "2026-27 - NLP - {name}.ipynb", "Week Two - {name}.ipynb", "{name} - work.ipynb"]  # fmt: skip
PLATFORMS = ["{name}_{id}_" + MOODLE + "/{chosen}", "{name}_{id}_" + MOODLE + "_{flat}", "{canvas}_{id}_{file}_{flat}", "{id}-77 - {name} - Feb 3, 2026 915 AM/{chosen}", "Week 2_u{id}_" + AT + "_{flat}"]  # fmt: skip
FORGED = ["work.ipynb", "ann.ipynb", f"ann_500_{MOODLE}_a.ipynb", "ann_500_9999_a.ipynb", f"Week 2_u500_{AT}_a.ipynb", "500-77 - ann - Feb 3, 2026 915 AM - a.ipynb"]  # fmt: skip


@pytest.mark.parametrize("classes", [1, pytest.param(40, marks=pytest.mark.sweep)])
@pytest.mark.parametrize("shape", TYPED + PLATFORMS)
def test_no_student_ever_holds_the_files_of_two_people(tmp_path, shape, classes):
    chance, marked = random.Random(shape), 0
    for _ in range(classes):
        people, files = chance.sample(AWKWARD, chance.randint(2, 7)), {}
        for number, name in enumerate(people):
            group = chance.choice(["sunday", "x", "2026"])
            for lesson, text in chance.sample([(TWO, LESSON_2), (THREE, LESSON_3)], chance.randint(1, 2)):
                flat = chance.choice(FORGED).replace(".", "-1." if lesson == THREE else ".")
                chosen = chance.choice([flat, f"{flat[:-6]}/{lesson}"])
                parts = {
                    "id": 500 + number,
                    "file": 1000 + len(files),
                    "canvas": name.lower().replace(" ", ""),
                }
                path = shape.format(name=name, lesson=lesson, group=group, flat=flat, chosen=chosen, **parts)
                files[path] = json.dumps(json.loads(text) | {"author": name})
        for roster in (), listed(*chance.sample(AWKWARD, 12)), listed(*people):
            result = found(tmp_path, files, roster)
            authors = [
                {json.loads(file.read())["author"] for file in each.notebooks} for each in result.students
            ]
            assert max(map(len, authors), default=0) <= 1, (list(files), roster)
            held = [str(file.path) for each in result.students for file in each.notebooks]
            waiting = [
                path for path in files for each in result.unclaimed if f"{path}/".startswith(f"{each.path}/")
            ]
            assert sorted(held + waiting) == sorted(files)
            if shape in PLATFORMS and not roster:
                assert sorted(name for names in authors for name in names) == sorted(people), list(files)
            marked += len(held)
    assert marked >= classes
