"""Which exercises a submitted notebook is meant to answer, and what the course's own notebooks gave it."""

from functools import cache

from ...answers.statements import Statement
from ...lessons import Lesson, notebooks
from .reading import Notebook, read_notebook

LessonOfExercise = dict[str, str]  # for each exercise, what the CSV calls its lesson
PROJECT = "project"
TEACHERS_LESSON = "extra"  # what the CSV gives as the lesson of a teacher's own exercise


def work_in(notebook: Notebook, file_name: str) -> LessonOfExercise:
    """Every exercise of each lesson that the notebook is a copy of, and any other exercise that it checks."""
    every_exercise = exercises_of(list(notebooks()))
    checked = {name: lesson for name, lesson in every_exercise.items() if name in notebook.checked}
    return exercises_of(_lessons_of(notebook, file_name)) | checked


def _lessons_of(notebook: Notebook, file_name: str) -> list[Lesson]:
    """The lessons that a notebook is a copy of, known by its ID or title, or else its exercises or file name."""
    names = notebook.defined | notebook.checked
    setting_work = [lesson for lesson in notebooks() if lesson.exercises]
    share = {lesson: len(names & {*lesson.exercises}) / len(lesson.exercises) for lesson in setting_work}
    enough = min(0.5, max(share.values()))
    stated = [
        each for each in notebooks() if each.id == notebook.lesson_id or each.title in notebook.headings
    ]
    return stated or [each for each in share if share[each] and share[each] >= enough] or _named(file_name)


def is_start_page(notebook: Notebook) -> bool:
    """Whether the notebook is a copy of the start page, which sets no exercises."""
    return any(not lesson.exercises for lesson in _lessons_of(notebook, ""))


def exercises_named_by(file_name: str) -> LessonOfExercise:
    """The exercises of any lesson whose name is part of `file_name`."""
    return exercises_of(_named(file_name))


def _named(file_name: str) -> list[Lesson]:
    return [lesson for lesson in notebooks() if lesson.path.stem in file_name]


def exercises_of(lessons: list[Lesson]) -> LessonOfExercise:
    """The exercises that these lessons set, each with its lesson's label."""
    return {name: str(lesson.number or lesson.path.stem) for lesson in lessons for name in lesson.exercises}


@cache
def as_given(exercise: str) -> list[Statement]:
    """The statements of the notebook that sets an exercise, before anyone has worked in it."""
    lesson = next((lesson for lesson in notebooks() if exercise in lesson.exercises), None)
    return _statements_of(lesson) if lesson else []


@cache
def _statements_of(lesson: Lesson) -> list[Statement]:
    return read_notebook(lesson.path.read_bytes()).statements


def is_as_given(statement: Statement) -> bool:
    """Whether the statement defines a function exactly as its lesson gives it, with any bug still there."""
    given = (s for name in statement.binds for s in as_given(name) if s.binds == statement.binds)
    return bool(statement.body) and any(s.body == statement.body for s in given)
