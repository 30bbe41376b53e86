"""Which lessons were set, and so make up the total that everyone is marked out of."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from .assignment import PROJECT, TEACHERS_LESSON, LessonOfExercise, every_exercise, exercises_in, with_lessons
from .student_work import StudentWork

NO_MAJORITY = (
    "No lesson was attempted by most of the class, so it is not clear what was set. {counts} "
    "Say what was set, as in: --lessons {example}"
)
REARRANGED = (
    "{students} handed in lesson {number} of an earlier release. Its exercises are now in {lessons}, and the marks "
    "go by today's numbers. To mark just what it set: --lessons {typed}"
)
LEFT_OUT = (
    "Left out of the total, because the notebooks that most of the class worked in do not set them: {}."
)
UPDATED = (
    "Some of the work was begun in an earlier release, and then updated. These exercises count in the total, but "
    "may have joined their lessons only with the update: {}. If you did not set them, give --lessons the exercises "
    "that you did."
)


def lessons_named(typed: str) -> list[str]:
    """Read the lessons that a teacher typed, and then any single exercises.

    >>> lessons_named("project, heal, 02-4")
    ['2', '3', '4', 'project', 'heal']
    """
    known, named = _every_lesson(), set()
    words = re.findall(r"[^\s,;]+", re.sub(r"\s*[-–]\s*", "-", typed.lower())) or [typed]
    singles = with_lessons(words)
    for word in (word for word in words if word not in singles):
        first, _, last = (part.lstrip("0") for part in word.partition("-"))
        if not {first, last or first} <= {*known} or known.index(first) > known.index(last or first):
            raise ValueError(
                f"--lessons names {word!r}, and there is no such lesson. Give numbers from 1 to {known[-3]}, "
                "`project`, or the names of exercises, as in: --lessons 2,3,project"
            )
        named.update(known[known.index(first) : known.index(last or first) + 1])
    return [*in_order(named), *singles]


def what_was_set(
    chosen: list[str] | None, class_work: Sequence[StudentWork]
) -> tuple[LessonOfExercise, list[str]]:
    """Give the course's exercises that count, and what the teacher must be told about earlier releases.

    A chosen lesson counts without any exercise that most of the class was never given, unless that is chosen by name.
    """
    handing_in = [each for each in class_work if each.handed_in]
    if chosen is None:
        attempted = [each.attempted for each in class_work]
        owed = with_lessons(set_for_most(attempted, [each.handed_in for each in class_work]))
        whole = exercises_in({*owed.values()})
    else:
        whole = with_lessons([*exercises_in(chosen), *chosen])
        lacking = Counter(name for each in handing_in for name in each.never_given(whole))
        owed = with_lessons(
            [name for name in whole if name in chosen or lacking[name] <= len(handing_in) / 2]
        )
    notes = list(_about_rearranged(whole, handing_in))
    if left_out := [name for name in whole if name not in owed]:
        notes.append(LEFT_OUT.format(", ".join(left_out)))
    unasked = {name for each in handing_in for name in each.added_by_update - each.answered}
    if added := [name for name in owed if name in unasked and name not in (chosen or [])]:
        notes.append(UPDATED.format(", ".join(added)))
    if whole and not owed:
        raise ValueError(" ".join(["Nothing is left to mark.", *reversed(notes)]))
    return owed, notes


def set_for_most(attempted: Sequence[Collection[str]], handed_in: Sequence[Collection[str]]) -> set[str]:
    """Give the exercises of the lessons that more than half of the class attempted. Each item is one student's.

    Students who attempted nothing are not counted. If nobody attempted anything, what was handed in decides.
    """
    voters = [names for names in attempted if names] or [names for names in handed_in if names]
    counts = Counter(name for names in voters for name in names)
    if (most := {name for name in counts if counts[name] > len(voters) / 2}) or not voters:
        return most
    lessons = Counter(lesson for names in voters for lesson in {*with_lessons(names).values()})
    each = ", ".join(f"{lessons[lesson]} did {in_words([lesson])}" for lesson in in_order(lessons))
    raise ValueError(
        NO_MAJORITY.format(counts=f"Of {len(voters)} students, {each}.", example=_as_typed(counts))
    )


def _about_rearranged(chosen: LessonOfExercise, class_work: Sequence[StudentWork]) -> Iterator[str]:
    """Describe each earlier lesson that bears on the choice, if its number no longer stands for its exercises."""
    students = Counter(
        key
        for each in class_work
        for key in {(old.number, old.exercises) for old in each.earlier if old.exercises}
    )
    for (number, exercises), count in sorted(students.items(), key=lambda item: item[0][0].zfill(2)):
        typed = _as_typed(exercises)
        if typed != number and (number in chosen.values() or chosen.keys() & exercises):
            yield REARRANGED.format(
                students=f"{count} student{'s' * (count > 1)}",
                number=number,
                lessons=in_words({*with_lessons(exercises).values()}),
                typed=typed,
            )


def _as_typed(exercises: Collection[str]) -> str:
    """Write what --lessons takes for just these exercises: each whole lesson's number, and the names of the rest."""
    partial = {lesson for name, lesson in every_exercise().items() if name not in exercises}
    words = (name if lesson in partial else lesson for name, lesson in with_lessons(exercises).items())
    return ",".join(dict.fromkeys(words))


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
    return [*dict.fromkeys(every_exercise().values()), TEACHERS_LESSON]
