"""A solution as text that a learner can paste."""

import re
from types import ModuleType

from ..views.code import bare_source
from .catalogue import catalogue
from .exercise import Exercise
from .functions import globals_used

SIGNATURE = "# The course's solution."  # how `grade` knows a pasted one that is too short to know by its code


def solution_code(exercise: Exercise) -> str:
    """The solution's source, after the imports it needs. Other exercises are the learner's to supply."""
    heading, _, body = plain_source(exercise).partition(":\n")
    return "\n\n\n".join(filter(None, ["\n".join(imports(exercise)), f"{heading}:\n    {SIGNATURE}\n{body}"]))


def plain_source(exercise: Exercise) -> str:
    """The solution's source, without its type annotations and its doctest."""
    return re.sub(r'(?s)\s+>>> .*?"""', '"""', bare_source(exercise.solution))  # without its doctest


def imports(exercise: Exercise) -> list[str]:
    """The lines that must come before the solution: its imports, and the constants that it uses."""
    lines = []
    for name, value in globals_used(exercise.solution).items():
        if isinstance(value, ModuleType):
            lines.append(f"import {value.__name__}" + ("" if value.__name__ == name else f" as {name}"))
        elif name not in catalogue():
            lines.append(
                f"from {value.__module__.lstrip('_')} import {name}"
                if callable(value)
                else f"{name} = {value!r}"
            )
    return lines
