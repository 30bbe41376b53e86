"""Who handed in what: the layouts of folders and platforms, names that look alike, and the roster."""

import json
import os
import random
from unicodedata import normalize

import pytest

from bpe_course.classroom.grading.submissions import find_students
from bpe_course.lessons import notebooks
from tests.support.learner import write_files, zipped

TWO, THREE = (lesson.path.name for lesson in notebooks()[2:4])
ZOE, ZOE_APART = normalize("NFC", "Zoë"), normalize("NFD", "Zoë")
AT = "attempt_2026-01-02-10-00-00"
MOODLE = "assignsubmission_file"


def notebook(source):
    return json.dumps({"cells": [{"cell_type": "code", "source": source, "metadata": {}}], "nbformat": 4})


ANSWER, SCRATCH = notebook("def count_pairs(tokens): ..."), notebook("print(1)")


def answers(*names):
    return dict.fromkeys(names, ANSWER)


def found(folder, files, roster=None):
    """By way of a zip, as some file systems hold no two names that differ only in case or composition."""
    write_files(folder, {"class.zip": zipped(files), "roster.txt": roster or ""})
    students = find_students(folder / "class.zip", roster=None if roster is None else folder / "roster.txt")
    return {student.name: student for student in students}


def counts(students):
    return {name: len(student.notebooks) for name, student in students.items()}


def notes(students):
    return [note for student in students.values() for note in student.notes]


CLUTTER = {f"ann/.ipynb_checkpoints/{TWO}": ANSWER, f"__MACOSX/ann/._{TWO}": "x", ".DS_Store": "x", "README.md": "x"}  # fmt: skip
OWN = answers(TWO, THREE, f"old_lessons/{TWO}", f"backup/{TWO}", "Untitled1.ipynb") | {"Untitled.ipynb": SCRATCH, "haiku.ipynb": SCRATCH, "my_tokenizer.py": "", "data/a.txt": ""}  # fmt: skip
GRADESCOPE = answers(*(f"export/submission_{n}/{TWO}" for n in (1, 2, 3, 4))) | {
    "export/submission_metadata.yml": """---
submission_1:
  :submitters:
  - {":name": Ann Lee, ":sid": '007', ":email": ann@example.org}
  :created_at: 2026-02-03 09:15:00.000000000 Z
  :results: !ruby/hash:Results {score: 1.0}
  :history:
  - :submitters: []
...
submission_2:
  :submitters:
  - :name: Ann Lee
    :sid:
    :email: lee@example.org
submission_3:
  :submitters:
  - :name: Bo Ng
    :sid: 12
    :email: bo@example.org
  - :name: No
    :sid: 13
    :email: no@example.org
"""
}
BRIGHTSPACE = answers(
    "1234-567 - Ann Lee - Feb 3, 2026 915 AM/a.ipynb",
    "1234-567 - Ann Lee - Feb 4, 2026 1002 PM/a.ipynb",
    "915-567 - Bo Ng-Li - 3 February 2026 0915 - a - b.ipynb",
) | {"index.html": ""}
TWO_ASSIGNMENTS = answers(
    *(f"{name}_{MOODLE}/a.ipynb" for name in ["L2/Ann Lee_11", "L3/Ann Lee_21", "L2/Bo_12", "L2/Bo_13"])
)


def under(folder, files):
    return {f"{folder}/{name}": text for name, text in files.items()}


LAYOUTS = {
    "folders": (answers(f"ann/{TWO}", f"bo/work/{TWO}") | {"bo/notes.txt": ""} | CLUTTER, {"ann": 1, "bo": 1}),
    "endings": (answers("week 2/ann.IPYNB", "week 2/bo.json", "week 2/cy.ipynb.txt") | {"meta/x.txt": ""}, {"ann": 1, "bo": 1, "cy": 1}),
    "name and lesson": (answers(f"ann_{TWO}", f"ann_{THREE}", f"bo - {TWO}", TWO.replace(".", " - cy.")), {"ann": 2, "bo": 1, "cy": 1}),
    "zips": ({"ann.zip": zipped(answers(f"my-course/{TWO}") | CLUTTER), "ಕಾವ್ಯ.ipynb": ANSWER}, {"ann": 1, "ಕಾವ್ಯ": 1}),
    "one folder": (answers(f"ann/{TWO}", f"ann/{THREE}"), {"ann": 2}),
    "one file in it": (answers("ann/a.ipynb"), {"ann": 1}),
    "one notebook and an essay": (answers(f"ann/{TWO}") | {"bo/essay.pdf": ""}, {"ann": 1, "bo": 0}),
    "one lesson": (answers(TWO) | {"my_tokenizer.py": "", "notes.txt": ""}, {"class": 1}),
    "own folder": (OWN, {"class": 5}),
    "own folder, named": (under("ann", OWN), {"ann": 5}),
    "own home": (under("ann/my-course", OWN), {"ann": 5}),
    "homes": (under("home/ann/my-course", OWN) | under("home/bo/my-course", OWN) | answers("home/bo/.cache/a.ipynb", "home/bo/x/site-packages/a.ipynb"), {"ann": 5, "bo": 5}),
    "renamed, and a blank": ({"ann.ipynb": ANSWER, "Untitled.ipynb": SCRATCH}, {"ann": 1}),
    "only a blank": ({"ann/a.ipynb": ANSWER, "bo/Untitled.ipynb": SCRATCH}, {"ann": 1, "bo": 1}),
    "downloaded twice": (answers(TWO, TWO.replace(".", " (1).")), {"(1)": 1, "class": 1}),
    "the teacher's copy": (answers(f"set/{TWO}", f"set/ann/{TWO}", f"set/2/{TWO}", "set/bo.ipynb"), {"set": 1, "ann": 1, "2": 1, "bo": 1}),
    "groups": (answers(f"monday/ann/{TWO}", f"monday/bo/{TWO}", "tuesday/cy.ipynb", f"team 1/{TWO}"), {"ann": 1, "bo": 1, "cy": 1, "team 1": 1}),
    "numbered": (answers("student1.ipynb", "student2.ipynb", "hw_2026_0203_ann.ipynb", "hw_2026_0204_bo.ipynb"), {"student1": 1, "student2": 1, "hw_2026_0203_ann": 1, "hw_2026_0204_bo": 1}),
    "longer names": (answers("Ann.ipynb", "Anna.ipynb", "Ann Lee.ipynb", "Ann Lee-Smith.ipynb"), {"Ann": 1, "Anna": 1, "Ann Lee": 1, "Ann Lee-Smith": 1}),
    "Moodle": (answers(f"Ann Lee_11_{MOODLE}_/a.ipynb", f"Ann Lee_12_{MOODLE}/a.ipynb", f"Bo_13_{MOODLE}_a.ipynb"), {"Ann Lee_11": 1, "Ann Lee_12": 1, "Bo_13": 1}),
    "Moodle, twice": ({"x.zip": zipped(answers(f"Ann_1_{MOODLE}/a.ipynb", f"Bo_2_{MOODLE}/a.ipynb")), "y.zip": zipped(answers(f"Ann_1_{MOODLE}/b.ipynb"))}, {"Ann_1": 2, "Bo_2": 1}),
    "Canvas": (answers("leeann_123_4567_a.ipynb", "leeann_123_4568_b.ipynb", "ngbo_LATE_124_4569_a.ipynb") | {"cy_125_text.html": ""}, {"leeann_123": 2, "ngbo_124": 1, "cy_125": 0}),
    "Canvas, anonymous": (answers("anon_aB3xZ_4567_a.ipynb", "LATE_anon_aB3xZ_4568_b.ipynb", "anon_ab3xz_4569_a.ipynb"), {"anon_aB3xZ": 2, "anon_ab3xz": 1}),
    "Blackboard": (answers(f"Week 2_ann_{AT}_a.ipynb") | {f"Week 2_ann_{AT}.txt": ""}, {"ann": 1}),
    "Blackboard in Chinese": (answers(f"Lab - 2_101_{AT}_a.ipynb".replace("attempt", "尝试")), {"101": 1}),
    "not Blackboard": (answers(*(f"{name}_hw_{AT}.ipynb".replace("attempt", "final") for name in ("ann", "bo"))), {"ann_hw_final_2026-01-02-10-00-00": 1, "bo_hw_final_2026-01-02-10-00-00": 1}),
    "Blackboard's usernames": (answers(f"Week 2_a_smith_{AT}_a.ipynb", f"Week 2_j_smith_{AT}_a.ipynb", f"Week 3_j_smith_{AT}_a.ipynb"), {"a_smith": 1, "j_smith": 2}),
    "Blackboard's titles": (answers(f"HW_2_a_smith_{AT}_a.ipynb", f"HW_2_j_smith_{AT}_a.ipynb", f"HW_2_smith_{AT}_a_{AT}_b.ipynb"), {"a_smith": 1, "j_smith": 1, "smith": 1}),
    "Brightspace": (BRIGHTSPACE, {"Ann Lee": 2, "Bo Ng-Li": 1}),
    "Brightspace's namesakes": (BRIGHTSPACE | answers("99-567 - Ann Lee - Feb 3, 2026 915 AM/a.ipynb"), {"Ann Lee (1234)": 2, "Ann Lee (99)": 1, "Bo Ng-Li": 1}),
    "Gradescope": (GRADESCOPE, {"Ann Lee (ann@example.org)": 1, "Ann Lee (lee@example.org)": 1, "Bo Ng": 1, "No": 1, "submission_4": 1}),
    "Classroom": (answers("Ann Lee - work.ipynb", "Ann Lee - more.ipynb", "Bo van Dam - work.ipynb", "haiku - 李明.ipynb"), {"Ann Lee": 2, "Bo van Dam": 1, "李明": 1}),
    "one folder a lesson": (answers("lesson 2/ann.ipynb", "lesson 3/ann.ipynb", "lesson 3/bo.ipynb"), {"ann (lesson 2)": 1, "ann (lesson 3)": 1, "bo": 1}),
    "teams, and the teacher's copy": (answers(TWO, f"team 1/{TWO}", f"team 2/{TWO}", f"section 3/ann/{TWO}", f"section 3/bo/{TWO}"), {"class": 1, "team 1": 1, "team 2": 1, "ann": 1, "bo": 1}),
    "not Canvas": (answers("HW2_2026_1234_ann.ipynb", "HW2_2026_1235_bo.ipynb"), {"HW2_2026_1234_ann": 1, "HW2_2026_1235_bo": 1}),
    "the title first": (answers("Lesson 2 - Ann Lee.ipynb", "Lesson 2 - Bo Ng.ipynb", "Week Two - cy.ipynb", "Week Two - di.ipynb"), {"Ann Lee": 1, "Bo Ng": 1, "Week Two - cy": 1, "Week Two - di": 1}),
    "a title like a name": (answers("Cutting Text - ann.ipynb", "Cutting Text - bo.ipynb"), {"Cutting Text - ann": 1, "Cutting Text - bo": 1}),
    "both": (answers("Cutting Text - ann hw.ipynb", "Cutting Text - bo hw.ipynb"), {"Cutting Text - ann hw": 1, "Cutting Text - bo hw": 1}),
}  # fmt: skip


@pytest.mark.parametrize("layout", LAYOUTS)
def test_students_are_found_in_a_folder_and_in_its_zip(tmp_path, layout):
    files, expected = LAYOUTS[layout]
    in_folder = {student.name: student for student in find_students(write_files(tmp_path / "class", files))}
    for students in in_folder, found(tmp_path, files):
        assert counts(students) == expected
        read = {file.read().decode() for student in students.values() for file in student.notebooks}
        assert read <= {ANSWER, SCRATCH}
        assert len(notes(students)) == (layout in ("downloaded twice", "one folder a lesson"))


ONE_PERSON = [
    ("gus", ["gus_lesson2", "gus_lesson3"]),
    ("gus", ["gus", "gus (1)", "Gus", "gus-final", "Copy of gus", "gus2", "gus_havingfun", "GusHW3"]),
    (ZOE, [ZOE, ZOE_APART, "zoe"]),
    ("Ann Lee", ["Ann Lee", "Lee, Ann", "ann_lee_v2", "AnnLee", "ann.lee-week-3"]),
    ("ಕಾವ್ಯ", ["ಕಾವ್ಯ", "ಕಾವ್ಯ (2)"]),
]


@pytest.mark.parametrize(("person", "names"), ONE_PERSON)
def test_names_that_look_alike_are_joined_only_by_a_roster(tmp_path, person, names):
    files = answers("gustav.ipynb", *(f"{name}.ipynb" for name in names))
    apart = found(tmp_path, files)
    assert counts(apart) == dict.fromkeys(["gustav", *names], 1)
    (warning,) = notes(apart)
    assert all(name in warning for name in names) and "--roster" in warning and "gustav" not in warning
    joined = found(tmp_path, files, f"{person}\ngustav\n")
    assert counts(joined) == {person: len(names), "gustav": 1}
    assert {note.partition(".ipynb was taken")[0] for note in notes(joined)} == {"gus2", "gus_havingfun"} & {
        *names
    }


def test_a_name_in_two_of_moodles_assignments_may_be_one_person(tmp_path):
    students = found(tmp_path, TWO_ASSIGNMENTS)
    (warning,) = notes(students)
    assert len(students) == 4 and warning.startswith("Ann Lee_11 and Ann Lee_21 may be one person")


def test_a_folder_that_may_hold_several_people_is_pointed_out(tmp_path):
    own = under("Cy Ng", OWN | answers("cy_haiku.ipynb", "ng-retry.ipynb", "spare.ipynb"))
    students = found(tmp_path, answers("east/ann.ipynb", f"east/bo/{TWO}") | own)
    assert "ann, bo" in students["east"].notes[0] and "--roster" in notes(students)[0]
    assert not students["Cy Ng"].notes


NEAR = ["Ann", "Anna", "Ann Lee", "Ann Lee-Smith", "Lee", "Jo Ann", "José", "Jose", "s1", "s12", "12", "2", "李明", "李明华"]  # fmt: skip
SHAPES = ["{0}.ipynb", "{0}_lesson2.ipynb", "week 2 {0} (1).ipynb", "{0}/a.ipynb", "x/{0}/my-course/" + TWO, "{0} - work.ipynb", "{0}_9{1}_" + MOODLE + "/a.ipynb", "Week 2_{0}_" + AT + "_a.ipynb", "90{1}-12 - {0} - Feb 2, 2026 915 AM/a.ipynb"]  # fmt: skip


@pytest.mark.parametrize("shape", SHAPES)
def test_nobody_takes_the_files_of_a_name_near_theirs(tmp_path, shape):
    names = [name for name in NEAR if not (name.isdigit() and shape.startswith("week"))]
    paths = {name: shape.format(name, n) for n, name in enumerate(names)}
    shuffled = random.Random(0).sample(names, len(names))
    students = found(tmp_path, answers(*paths.values()), "\n".join(shuffled))
    assert {name: [str(file.path) for file in each.notebooks] for name, each in students.items()} == {
        name: [path] for name, path in paths.items()
    }
    assert not notes(students)


WITH_ROSTER = {  # the roster, the files, the notebooks of each student, and a part of each note
    "absent": ("ann\nbo", answers("ann.ipynb"), {"ann": 1, "bo": 0}, ["No file"]),
    "a stranger": ("ann", answers("ann.ipynb", "anna.ipynb") | {"syllabus.pdf": ""}, {"ann": 1, "anna": 1}, ["anna.ipynb fits nobody"]),
    "two": ("ann\nbo", answers("ann.ipynb", "bo.ipynb", "ann_and_bo.ipynb"), {"ann": 1, "ann_and_bo": 1, "bo": 1}, ["fits ann and bo"]),
    "a double name": ("Ann Lee", answers("Ann Lee-Smith.ipynb", "JoAnn Lee.ipynb"), {"Ann Lee": 0, "Ann Lee-Smith": 1, "JoAnn Lee": 1}, ["No file", "fits nobody", "fits nobody"]),
    "a first name": ("Ann\nBo", answers("Ann Lee.ipynb", "Bo Ng.ipynb", "Bo Li.ipynb"), {"Ann": 1, "Bo": 0, "Bo Li": 1, "Bo Ng": 1}, ["taken to be", "No file", "someone else's", "someone else's"]),
    "another account": ("ann", answers(f"ann/{TWO}", f"ann2/{TWO}", f"ann_b/{TWO}"), {"ann": 1, "ann2": 1, "ann_b": 1}, ["someone else's"] * 2),
    "namesakes": ("Ann Lee\nann lee", answers(f"Ann Lee_11_{MOODLE}/a.ipynb", f"Ann Lee_12_{MOODLE}/a.ipynb"), {"Ann Lee": 0, "Ann Lee_11": 1, "Ann Lee_12": 1}, ["more than once", "No file", "someone else's", "someone else's"]),
    "the folder decides": ("ann\nbo", answers("ann/bo.ipynb", "bo/a.ipynb"), {"ann": 1, "bo": 1}, []),
    "the class's folder does not": ("Lee\nbo", answers("Ms Lee/bo.ipynb", "Ms Lee/cy.ipynb"), {"bo": 1, "cy": 1, "Lee": 0}, ["fits nobody", "No file"]),
    "rooms": ("ann\nbo", answers(f"east/ann/{TWO}", f"east/cy/{TWO}", f"east/di/{TWO}", "west/ann.ipynb", "west/bo.ipynb"), {"ann": 2, "bo": 1, "cy": 1, "di": 1}, ["fits nobody"] * 2),
    "one student": ("Ann", under("ann/my-course", OWN), {"Ann": 5}, []),
    "one folder of any files": ("ann\nbo", answers("ann/first.ipynb", "ann/second.ipynb"), {"ann": 2, "bo": 0}, ["No file"]),
    "a lesson's number": ("2\n3", answers("lesson2/section 2/3.ipynb", "lesson2/3 hw2.ipynb"), {"2": 0, "3": 2}, ["No file"]),
    "another address": ("ann@a.example", answers("ann@a.example_hw2.ipynb", "ann@b.example.ipynb"), {"ann@a.example": 1, "ann@b.example": 1}, ["fits nobody"]),
    "addresses": ("ann.lee@example.org\n0042", answers("jupyter-ann.lee/a.ipynb", "Bo_42.ipynb"), {"0042": 1, "ann.lee@example.org": 1}, ["taken to be"]),
    "a date like a name": ("May\nJo", answers("12 May/May.ipynb", "12 May/Jo.ipynb", "2 June/jo.ipynb"), {"Jo": 2, "May": 1}, []),
    "a name, a date and a friend": ("May\nJo", answers("May 12/Jo.ipynb", "May 12/a.ipynb", "jo/a.ipynb"), {"Jo": 1, "May": 2}, ["taken to be"]),
    "letters with a stroke": ("\u200fSøren Wałęsa\nIşıl", answers("soren_walesa.ipynb", "ISIL.ipynb"), {"Işıl": 1, "Søren Wałęsa": 1}, []),
    "Moodle's two assignments": ("Ann Lee\nBo", TWO_ASSIGNMENTS, {"Ann Lee": 2, "Bo": 0, "Bo_12": 1, "Bo_13": 1}, ["No file", "someone else's", "someone else's"]),
    "namesakes in two assignments": ("Ann Lee\nAnn Lee", answers(*list(TWO_ASSIGNMENTS)[:2]), {"Ann Lee": 0, "Ann Lee_11": 1, "Ann Lee_21": 1}, ["more than once", "No file", "someone else's", "someone else's"]),
    "Canvas's namesakes": ("Ann Lee", answers("a/leeann_123_4567_a.ipynb", "b/leeann_124_4568_a.ipynb"), {"Ann Lee": 0, "leeann_123": 1, "leeann_124": 1}, ["No file", "someone else's", "someone else's"]),
    "Canvas": ("Ann Lee\n124\n4567", answers("leeann_123_4567_a.ipynb", "ngbo_LATE_124_4569_a.ipynb"), {"124": 1, "4567": 0, "Ann Lee": 1}, ["No file"]),
    "Blackboard": ("a_smith\nsmith", answers(f"HW_a_smith_{AT}_a.ipynb"), {"a_smith": 1, "smith": 0}, ["No file"]),
    "Brightspace": ("1234\nNg-Li, Bo\n567", BRIGHTSPACE, {"1234": 2, "567": 0, "Ng-Li, Bo": 1}, ["No file"]),
    "Gradescope": ("7\nlee@example.org\nBo Ng\n13", GRADESCOPE, {"13": 1, "7": 1, "Bo Ng": 1, "lee@example.org": 1, "submission_4": 1}, ["fits nobody"]),
    "an ID in the file's name": ("s77", answers(f"Ann Lee_11_{MOODLE}/s77.ipynb"), {"s77": 1}, ["taken to be"]),
    "a friend's name in it": ("Ann Lee", answers(f"Ann Lee_11_{MOODLE}/a.ipynb", f"Bo_12_{MOODLE}/Ann Lee.ipynb"), {"Ann Lee": 1, "Bo_12": 1}, ["someone else's"]),
}  # fmt: skip


@pytest.mark.parametrize("case", WITH_ROSTER)
def test_each_file_goes_to_the_entry_in_its_path(tmp_path, case):
    roster, files, expected, said = WITH_ROSTER[case]
    students = found(tmp_path, files, roster)
    assert counts(students) == expected
    assert len(notes(students)) == len(said), notes(students)
    assert all(part in note for part, note in zip(said, notes(students))), notes(students)


def test_a_students_modules_go_with_their_notebook(tmp_path):
    files = answers("a1/ann.ipynb", "b2/bo.ipynb") | {"a1/mine.py": "", "b2/other.py": ""}
    ann = found(tmp_path, files, "ann\nbo")["ann"]
    assert [file.path.name for file in ann.modules_beside(ann.notebooks[0])] == ["mine.py"]


@pytest.mark.parametrize(
    "saved",
    [
        f"Lee, Ann\n{ZOE}".encode(),
        f"\ufeffLee, Ann\r\n\r\n  {ZOE_APART}\u00a0\r\n".encode(),
        f"Lee, Ann\r{ZOE}\r".encode("utf-16"),
        f'# Monday, room 2\nStudent name,\n"Lee, Ann",\n,\n{ZOE},\n'.encode(),
        f'sep=;\nName;;\nLee, Ann;;\n"{ZOE}";;\n'.encode(),
        f"Lee, Ann\t\n{ZOE}\n{ZOE_APART.upper()}\n".encode(),
    ],
)
def test_a_roster_as_people_save_it(tmp_path, saved):
    assert counts(found(tmp_path, answers("ann_lee.ipynb", "zoe.ipynb"), saved)) == {"Lee, Ann": 1, ZOE: 1}


@pytest.mark.parametrize(
    ("saved", "says"),
    [
        ("\n \n", "names nobody"),
        ("ann\nBo Ng,12", "Line 2 .* one column"),
        ("Ann;Lee", "Line 1 .* one column"),
        ("ann, bo, cy", "Line 1 .* one column"),
        (ZOE.encode("cp1252"), "not UTF-8"),
        (zipped({"xl/workbook.xml": ""}), "not UTF-8"),
        ("a\n" * 2**20, "too large"),
    ],
    ids=range(7),
)
def test_a_roster_that_cannot_be_read_is_explained(tmp_path, saved, says):
    with pytest.raises(ValueError, match=says):
        found(tmp_path, answers("ann.ipynb"), saved)


def test_a_roster_that_is_not_there_and_a_damaged_list_are_explained(tmp_path):
    with pytest.raises(ValueError, match="There is no file"):
        find_students(tmp_path, roster=tmp_path / "nowhere.txt")
    with pytest.raises(ValueError, match=r"submission_metadata\.yml cannot be read"):
        found(tmp_path, GRADESCOPE | {"export/submission_metadata.yml": "submission_1: [a"})


def test_a_zip_that_does_not_say_that_its_names_are_utf8(tmp_path):
    data = zipped(answers("Zo??.ipynb", "bo.ipynb")).replace(b"Zo??", ZOE.encode())
    assert [each.name for each in find_students(write_files(tmp_path, {"a.zip": data}) / "a.zip")] == [
        "bo",
        ZOE,
    ]


@pytest.mark.skipif(os.name != "posix", reason="links need privileges")
def test_a_class_of_links_to_homes(tmp_path):
    environment = answers("ann/env/lib/site-packages/demo.ipynb")
    homes = write_files(tmp_path / "home", answers(f"ann/{TWO}", f"bo/{TWO}") | environment)
    links = tmp_path / "class"
    links.mkdir()
    for name, target in {"ann": homes / "ann", "bo": homes / "bo", "up": tmp_path, "loop": "loop"}.items():
        (links / name).symlink_to(target)
    assert {each.name: len(each.notebooks) for each in find_students(links) if each.notebooks} == {"ann": 1, "bo": 1}  # fmt: skip


def test_a_folder_that_may_not_be_read_is_not_passed_over(tmp_path, monkeypatch):
    def scandir(path, real=os.scandir):
        if str(path).endswith("bo"):
            raise PermissionError(13, "Permission denied", str(path))
        return real(path)

    write_files(tmp_path, answers(f"ann/{TWO}", f"bo/{TWO}"))
    monkeypatch.setattr(os, "scandir", scandir)  # no mode of a folder keeps root out
    _, bo = find_students(tmp_path)
    with pytest.raises(ValueError, match="Permission denied"):
        bo.notebooks[0].read()


def test_endless_names_in_a_zip_do_not_stop_the_class(tmp_path):
    files = answers("x/" * 5000 + "a.ipynb", "a b " * 5000 + ".ipynb", "bo.ipynb")
    assert counts(found(tmp_path, files, "bo"))["bo"] == 1
