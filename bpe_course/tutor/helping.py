"""`hint` and `solution`."""

from collections import Counter

from ..exercises.exercise import Function
from ..exercises.solutions import solution_code
from ..views.code import listing
from ..views.markup import Html, join, line, notice, prose
from .checking import asked_about

_hints_given: Counter[str] = Counter()


def hint(function: Function | str) -> Html:
    """Show the next hint for an exercise. Each call goes one step further."""
    exercise = asked_about(function)
    _hints_given[exercise.name] += 1
    given = exercise.hints[: _hints_given[exercise.name]]
    last = "That is the last hint." if exercise.secret else f"`solution({exercise.name})` shows an answer."
    onward = "Run this again for another." if len(given) < len(exercise.hints) else last
    return join(*(line(prose(f"Hint {n}. {text}")) for n, text in enumerate(given, 1)), line(prose(onward)))


def solution(function: Function | str) -> Html:
    """Show one right answer, ready to paste into the lesson."""
    if (exercise := asked_about(function)).secret:
        return notice(
            prose(f"This one is set work, so no answer is shown. `hint({exercise.name})` may help.")
        )
    return listing(solution_code(exercise))
