"""Which lessons were set, and so make up the total that everyone is marked out of."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

from ...lessons import notebooks
from .assignment import PROJECT, TEACHERS_LESSON, LessonOfExercise, exercises_of

NO_MAJORITY = (
    "No lesson was attempted by most of the class, so it is not clear what was set. {counts} "
    "Say what was set, as in: --lessons {example}"
)


def lessons_named(typed: str) -> list[str]:
    """Read the lessons that a teacher typed.

    >>> lessons_named("project, 02-4")
    ['2', '3', '4', 'project']
    """
    known, named = _every_lesson(), set()
    for word in re.findall(r"[^\s,;]+", re.sub(r"\s*[-–]\s*", "-", typed.lower())) or [typed]:
        first, _, last = (part.lstrip("0") for part in word.partition("-"))
        if not {first, last or first} <= {*known} or known.index(first) > known.index(last or first):
            raise ValueError(
                f"--lessons names {word!r}, and there is no such lesson. "
                f"Give numbers from 1 to {known[-3]}, or `project`, as in: --lessons 2,3,project"
            )
        named.update(known[known.index(first) : known.index(last or first) + 1])
    return in_order(named)


def lessons_of_most(attempted: Sequence[Collection[str]], handed_in: Sequence[Collection[str]]) -> list[str]:
    """Give the lessons that more than half of the class attempted. Each item of an argument is one student's.

    Students who attempted nothing are not counted. If nobody attempted anything, what was handed in decides.
    """
    voters = [lessons for lessons in attempted if lessons] or [lessons for lessons in handed_in if lessons]
    counts = Counter(lesson for lessons in voters for lesson in lessons)
    if (most := in_order([lesson for lesson in counts if counts[lesson] > len(voters) / 2])) or not voters:
        return most
    each = ", ".join(f"{counts[lesson]} did {in_words([lesson])}" for lesson in in_order(counts))
    raise ValueError(
        NO_MAJORITY.format(counts=f"Of {len(voters)} students, {each}.", example=",".join(in_order(counts)))
    )


def exercises_in(lessons: Collection[str], teachers_exercises: Collection[str]) -> LessonOfExercise:
    """Give every exercise that counts. A teacher's own exercises always do."""
    ours = {name: lesson for name, lesson in exercises_of(list(notebooks())).items() if lesson in lessons}
    return ours | dict.fromkeys(teachers_exercises, TEACHERS_LESSON)


def in_order(lessons: Collection[str]) -> list[str]:
    """Sort lessons as the course has them."""
    return [lesson for lesson in _every_lesson() if lesson in lessons]


def in_words(lessons: Collection[str]) -> str:
    """Name lessons for a sentence.

    >>> in_words(["2", "3", "project"])
    'lessons 2 and 3, and the project'
    """
    numbers = [lesson for lesson in in_order(lessons) if lesson.isdigit()]
    listed = " and ".join(filter(None, [", ".join(numbers[:-1]), *numbers[-1:]]))
    parts = [f"lesson{'s' * (len(numbers) > 1)} {listed}"] if numbers else []
    parts += ["the project"] * (PROJECT in lessons) + ["your own exercises"] * (TEACHERS_LESSON in lessons)
    return ", and ".join(parts) or "nothing"


def _every_lesson() -> list[str]:
    return [*dict.fromkeys(exercises_of(list(notebooks())).values()), TEACHERS_LESSON]
