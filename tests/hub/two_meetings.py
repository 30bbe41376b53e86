"""A class meets, the teacher installs a corrected lesson, the class comes back, and it is marked."""

import csv
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from bpe_course.lessons import exercise_set_by, notebooks

from .clients import Learner, add, bpe_hub, may, running_hub

LESSON = notebooks()[2].path
HOMES, DATA = Path("/home/class"), Path("/opt/bpe-course/data")
MARKS, TEACHERS_HOME = Path("/var/lib/bpe-marker"), Path("/home/teacher")
CORRECTION = "This sentence came with the next release."
ANSWER = """def count_pairs(tokens):
    'By {name}'
    seen = dict()
    for pair in zip(tokens, tokens[1:]):
        seen[pair] = seen.get(pair, 0) + 1
    return seen

check(count_pairs)"""
MERGE = """def merge(tokens, pair):
    out, fresh = [], False
    for token in tokens:
        joins = fresh and (out[-1], token) == pair
        out[len(out) - joins :], fresh = [out[-1] + token if joins else token], not joins
    return out"""
CLUTTER = """import pathlib
for name in [".local/share/Trash/files/a.ipynb", ".cache/a.ipynb", "my-course/.ipynb_checkpoints/a.ipynb"]:
    (path := pathlib.Path.home() / name).parent.mkdir(parents=True, exist_ok=True)
    path.write_text({thrown_away!r})"""


def contents(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}


def with_code(source):
    cell = {"cell_type": "code", "source": source, "metadata": {}, "outputs": [], "execution_count": None}
    return {"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}


def only_the_class_gets_in(learner):
    subprocess.run("useradd outsider && echo outsider:right | chpasswd", shell=True, check=True)
    assert Learner("outsider", "right").log_in() == 403
    assert Learner(learner.name, "wrong").log_in() == 403
    for name in "outsider", "Ann Lee":
        assert "Nobody was added" in bpe_hub("add", "newcomer", name).stderr
    assert add([learner.name]) == [] and not (HOMES / "newcomer").exists()


def first_meeting(learner, neighbour):
    assert learner.arrive() == f"/lab/tree/{notebooks()[1].path.name}"
    notebook = learner.read(LESSON.name)
    learner.start_kernel(LESSON.name)
    learner.run("from bpe_course import check, lesson_corpus; import os")
    cell = next(cell for cell in notebook["cells"] if exercise_set_by(cell) == "count_pairs")
    cell["source"] = ANSWER.format(name=learner.name)
    assert "count_pairs passes" in (said := learner.run(cell["source"]).replace("`", "")), said
    learner.save(LESSON.name, notebook)
    assert learner.run("print(os.getcwd(), len(lesson_corpus().train.split()))").split() == [
        f"{HOMES}/{learner.name}/my-course",
        "200000",
    ]
    rights = f"os.access('{DATA}', os.W_OK), os.access('{HOMES / neighbour.name}', os.X_OK)"
    assert learner.run(rights) == "(False, False)"
    assert not learner.web.get(f"{neighbour.url}/api/contents").ok
    assert learner.run("int(os.environ['MEM_LIMIT']) / 2**30") == "3.0"
    learner.run(CLUTTER.format(thrown_away=json.dumps(with_code(MERGE + "\ncheck(merge)"))))
    learner.save("Untitled.ipynb", with_code("1 + 1"))


def correct_the_lesson():
    notebook = json.loads(LESSON.read_bytes())
    notebook["cells"][0]["source"] += ["\n\n" + CORRECTION]
    LESSON.write_text(json.dumps(notebook))


def second_meeting(learner):
    assert learner.arrive() == f"/lab/tree/{LESSON.name}"
    text = json.dumps(learner.read(LESSON.name))
    assert CORRECTION in text and f"By {learner.name}'" in text
    assert len(learner.read("old_lessons")) == 1
    learner.start_kernel(LESSON.name)
    said = learner.run("from bpe_course import yours; print(yours('count_pairs').__doc__)")
    assert f"By {learner.name}\n" in said, said


def finish_early(learner):
    learner.save("more.ipynb", with_code(MERGE + "\ncheck(merge)"))


def marking(learners):
    before = contents(HOMES)
    subprocess.run(["useradd", "--create-home", "teacher"], check=True)
    TEACHERS_HOME.chmod(0o700)
    names = ["not.enrolled", "absent", *(learner.name for learner in learners)]
    (TEACHERS_HOME / "my class.txt").write_text("\n".join(names))
    mistyped = bpe_hub("mark", "--roster=class.txt", teacher="teacher")
    assert mistyped.returncode == 1 and f"There is no file {TEACHERS_HOME}/class.txt" in mistyped.stderr
    done = bpe_hub("mark", "--lessons", "2", "--roster", "my class.txt", teacher="teacher")
    assert done.returncode == 0, done.stdout + done.stderr
    for result in MARKS / "marks.csv", MARKS / "marks-feedback/index.html":
        assert may("teacher", "-w", result) and not may(learners[0].name, "-r", result)
    assert not list(Path("/tmp").rglob("my class.txt")), "a copy of the roster is left"
    with (MARKS / "marks.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    marked = {(row["student"], row["exercise"], row["result"]) for row in rows if row["result"] != "unsolved"}
    expected = {(learner.name, "count_pairs", "passed") for learner in learners}
    assert marked == expected | {(learners[0].name, "merge", "passed")}, marked ^ expected
    assert len(rows) == len(names) * len(notebooks()[2].exercises)
    assert contents(HOMES) == before


def report(stage):
    print(f"Processor time by the end of {stage}: {sum(os.times()[:4]):.0f} s")


def main(size):
    *learners, _ = add([*(f"learner{n}" for n in range(1, size + 1)), "absent"])
    data = contents(DATA)
    with ThreadPoolExecutor(size) as everyone:
        with running_hub():
            only_the_class_gets_in(learners[0])
            list(everyone.map(first_meeting, learners, learners[1:] + learners[:1]))
        report("the first meeting")
        correct_the_lesson()
        with running_hub():
            list(everyone.map(second_meeting, learners))
            finish_early(learners[0])
    report("the second meeting")
    marking(learners)
    report("marking")
    assert contents(DATA) == data
    assert max(path.stat().st_size for path in HOMES.rglob("*")) < 2**20, "someone has a copy of the data"


if __name__ == "__main__":
    main(int(sys.argv[1]))
