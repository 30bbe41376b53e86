"""Answers as learners write them: for each exercise a right one, and the edits that make it wrong.

Each entry is (right source, [(old, new, what the feedback must say), ...]).
"""

from importlib import import_module
from pkgutil import iter_modules

ANSWERS = [
    entry for lesson in iter_modules(__path__) for entry in import_module(f"{__name__}.{lesson.name}").ANSWERS
]
