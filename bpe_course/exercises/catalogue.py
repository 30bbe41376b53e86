"""Every exercise, by name: the lessons', the project's, and a teacher's own."""

import linecache
from functools import cache
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from typing import Any

from ..data.files import read_text
from ..lessons import exercise_set_by
from . import by_lesson
from .exercise import Exercise, Function
from .functions import globals_of, own_helpers

TEACHERS_FILE = Path("course_exercises.py")  # in the working folder


def catalogue() -> dict[str, Exercise]:
    """Every exercise by name: the course's, and those in a teacher's file in the working folder."""
    return our_exercises() | (teachers_exercises(TEACHERS_FILE) if TEACHERS_FILE.is_file() else {})


@cache
def our_exercises() -> dict[str, Exercise]:
    """The exercises of the lessons and the project, by name."""
    modules = (
        import_module(f"{by_lesson.__name__}.{found.name}") for found in iter_modules(by_lesson.__path__)
    )
    return {exercise.name: exercise for module in modules for exercise in module.EXERCISES}


def teachers_exercises(path: Path) -> dict[str, Exercise]:
    """The exercises in the list `EXERCISES` of a teacher's Python file, by name."""
    return _loaded(str(path.resolve()), read_text(path))


@cache
def _loaded(file: str, code: str) -> dict[str, Exercise]:
    """Run a teacher's file, once for each version of its code, and give its exercises."""
    names: dict[str, Any] = {"__name__": "teachers_file"}
    linecache.cache[file] = len(code), None, code.splitlines(keepends=True), file
    try:
        exec(compile(code, file, "exec"), names)
        found = {exercise.name: exercise for exercise in names["EXERCISES"]}
    except Exception as error:
        raise ValueError(
            f"{file} must run, and define a list EXERCISES ({type(error).__name__}: {error})."
        ) from None
    if taken := found.keys() & our_exercises().keys():
        raise ValueError(
            f"{file}: the course has an exercise called {min(taken)} already. Choose another name."
        )
    return found


def exercise_in(cell: str) -> Exercise | None:
    """The exercise that a lesson's cell sets, if it sets one."""
    name = exercise_set_by({"cell_type": "code", "source": cell})
    return find(name) if name else None


def exercises_called_by(exercise: Exercise, function: Function) -> list[Exercise]:
    """The other exercises whose answers the learner's `function` calls. Each comes before those that it calls."""
    known, helpers = catalogue(), own_helpers(function)
    names = [
        name for name in helpers if name in known and name in globals_of(function) and name != exercise.name
    ]
    names.sort(key=lambda name: -len(own_helpers(helpers[name])))
    return [known[name] for name in names if not known[name].harness]


def find(function: Function | str, names: dict[str, Any] | None = None) -> Exercise:
    """The exercise that a function, or its name, answers. A lambda is known by its name among `names`."""
    known = catalogue()
    name = function if isinstance(function, str) else getattr(function, "__name__", repr(function))
    if names and name not in known:
        name = next((key for key in known if names.get(key) is function), name)
    if name not in known:
        raise ValueError(
            f"No exercise is called {name[:60]!r}. Keep the function's name as the lesson gives it, "
            "and pass the function itself, as in check(merge), without calling it."
        )
    return known[name]
