"""The learner's progress, for the start page and the project."""

from collections.abc import Sequence

from ..exercises.catalogue import find
from ..lessons import Lesson, notebooks
from ..tutor.checking import check_changed_answers
from ..views.markup import Html, aside, join, line, notice, prose, table, tag
from ..views.states import Kind, State, badge, explanation
from ..workspace import course_folder, progress_in
from ..workspace.folder import copy_of
from ..workspace.progress import Progress

OLD_CHECKS = (
    "Some of these results come from before the kernel last started. "
    "If you have changed your code since, run all the cells, and then run this one again."
)


def progress(lesson: str | None = None) -> Html:
    """Show the state of every exercise, and where to go on. Given a lesson's ID, show that lesson's points."""
    chosen = next((each for each in notebooks() if each.id == lesson), None)
    if lesson is not None and not chosen:
        raise ValueError(f'No lesson has the ID {lesson!r}. The project has "project".')
    checked_here = check_changed_answers()
    so_far = progress_in(course_folder())
    faults = (notice(prose(fault), tone="bad") for fault in so_far.faults)
    return join(*faults, _points(so_far, chosen, checked_here) if chosen else _whole_course(so_far))


def _whole_course(progress: Progress) -> Html:
    onward = join(" Go on with ", _link(progress.go_on)) if progress.go_on else " That is all of them."
    rows = []
    for lesson in progress.lessons:
        badges = (badge(progress.states[name].kind, name) for name in lesson.exercises)
        rows.append((_link(lesson), join(*badges, progress.points(lesson))))
    return join(
        line(tag("b", progress.summary), onward),
        _reasons_and_key(list(progress.states.values())),
        table(["Lesson", "Exercises"], rows),
    )


def _points(progress: Progress, lesson: Lesson, checked_here: set[str]) -> Html:
    states = [progress.states[name] for name in lesson.exercises]
    rows = [
        (
            badge(state.kind, state.name),
            f"{find(state.name).points * state.earns} of {find(state.name).points}",
        )
        for state in states
    ]
    has_old_checks = any(
        state.kind is not Kind.NOT_TRIED for state in states if state.name not in checked_here
    )
    return join(
        line(tag("b", progress.points(lesson))),
        aside(OLD_CHECKS) if has_old_checks else "",
        _reasons_and_key(states),
        table(["Exercise", "Points"], rows),
    )


def _reasons_and_key(states: Sequence[State]) -> Html:
    """Give the reason for each exercise that needs attention, and say what the marks in use mean."""
    kinds = [kind for kind in Kind if any(state.kind is kind for state in states)]
    return join(*map(explanation, states), line("Key: ", *(badge(kind, kind.value) for kind in kinds)))


def _link(lesson: Lesson) -> Html:
    folder = course_folder()
    return tag("a", lesson.title, href=(copy_of(lesson, folder) if folder else lesson.path).name)
