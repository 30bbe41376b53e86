"""Finding out whether a function gives the same answers as one of its exercise's known mistakes."""

from collections.abc import Generator

from ..exercises.exercise import Case, Exercise, Function
from ..exercises.trial import has_empty, outcome, same


def known_mistake(exercise: Exercise, function: Function, cases: list[Case]) -> Generator[None, None, str]:
    """Give the advice for the known mistake that `function` makes, or "".

    The two must agree on the first case, and on most cases. They may disagree only on an empty input, or where
    one of them raises an error, because two ways of making one mistake often differ there.
    """
    agreements = dict.fromkeys(exercise.mistakes, 0)
    for case in cases:
        if not agreements:
            break
        yield None
        yours = outcome(exercise, function, case)
        for advice in list(agreements):
            its = outcome(exercise, exercise.mistakes[advice], case)
            excused = has_empty(case) or isinstance(yours, type) or isinstance(its, type)
            if same(yours, its):
                agreements[advice] += 1
            elif case is cases[0] or not excused:
                del agreements[advice]
    likeliest = max(agreements, key=agreements.__getitem__, default="")
    return likeliest if agreements.get(likeliest, 0) > len(cases) / 2 else ""
