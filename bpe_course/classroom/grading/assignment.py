"""Which exercises a submitted notebook is meant to answer, and what the course's own notebooks gave it."""

from functools import cache

from ...answers.statements import Statement
from ...lessons import Lesson, notebooks
from .reading import Notebook, read_notebook

Work = dict[str, str]  # for each exercise, what the CSV calls its lesson
TEACHERS = "extra"


def work_in(notebook: Notebook, file_name: str) -> Work:
    """Every exercise of each lesson that the notebook is a copy of, and any other exercise that it checks."""
    checked = {name: label for name, label in work_of(list(notebooks())).items() if name in notebook.checked}
    return work_of(_lessons_of(notebook, file_name)) | checked


def _lessons_of(notebook: Notebook, file_name: str) -> list[Lesson]:
    """By the ID that it states, or else by its title, its exercises or its name."""
    names = notebook.defined | notebook.checked
    setting_work = [lesson for lesson in notebooks() if lesson.exercises]
    share = {lesson: len(names & {*lesson.exercises}) / len(lesson.exercises) for lesson in setting_work}
    enough = min(0.5, max(share.values()))
    stated = [
        each for each in notebooks() if each.id == notebook.lesson_id or each.title in notebook.headings
    ]
    return stated or [each for each in share if share[each] and share[each] >= enough] or _named(file_name)


def is_start_page(notebook: Notebook) -> bool:
    return any(not lesson.exercises for lesson in _lessons_of(notebook, ""))


def work_named(file_name: str) -> Work:
    """The work of the lesson whose name a file has kept."""
    return work_of(_named(file_name))


def _named(file_name: str) -> list[Lesson]:
    return [lesson for lesson in notebooks() if lesson.path.stem in file_name]


def work_of(lessons: list[Lesson]) -> Work:
    return {name: _label(lesson) for lesson in lessons for name in lesson.exercises}


def _label(lesson: Lesson) -> str:
    return str(lesson.number or lesson.path.stem)


@cache
def as_given(exercise: str) -> list[Statement]:
    """The statements of the notebook that sets an exercise, before anyone has worked in it."""
    lesson = next((lesson for lesson in notebooks() if exercise in lesson.exercises), None)
    return _statements_of(lesson) if lesson else []


@cache
def _statements_of(lesson: Lesson) -> list[Statement]:
    return read_notebook(lesson.path.read_bytes()).statements


def is_as_given(statement: Statement) -> bool:
    """Whether it is a function just as its lesson gives it, bug and all."""
    given = (s for name in statement.binds for s in as_given(name) if s.binds == statement.binds)
    return bool(statement.body) and any(s.body == statement.body for s in given)
