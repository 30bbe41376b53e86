"""Each lesson as each release handed it out, and which of them a submitted notebook is a copy of."""

from dataclasses import dataclass
from functools import cache

from ...lessons import Lesson, notebooks
from ...workspace.releases import Edition, releases
from .reading import Notebook


@dataclass(frozen=True, eq=False)
class Handout:
    """One lesson, as today's course or an earlier release gave it."""

    lesson: Lesson  # today's lesson that continues it
    number: str  # what that release's marks called it
    stem: str  # its file's name, without ".ipynb"
    edition: Edition
    exercises: tuple[str, ...]  # those of its exercises that some lesson still sets
    in_release: frozenset[str]  # the exercises of all that release's lessons
    is_earlier: bool

    @property
    def newcomers(self) -> list[str]:
        """Name the exercises that joined this lesson when the course's exercises last changed.

        A handout from before that change has none.
        """
        today = _handouts()[0].in_release
        if self.in_release != today:
            return []
        before = next(each.in_release for each in _handouts() if each.in_release != today)
        then = (each for each in _handouts() if each.in_release == before and each.lesson == self.lesson)
        old = next((each.exercises for each in then), ())
        return [name for name in self.exercises if name not in old]

    def likeness_to(self, notebook: Notebook) -> int:
        """Count its cells whose ID the notebook has, and those whose text it has."""
        digests = self.edition.digests
        return len(notebook.ids & digests.keys()) + len(notebook.digests.intersection(digests.values()))


def label_of(lesson: Lesson) -> str:
    """Give what the marks call a lesson: its number, or "project"."""
    return str(lesson.number or lesson.path.stem)


def handouts_in(notebook: Notebook, file_name: str) -> list[Handout]:
    """The lessons that a notebook is a copy of, known by its ID, title or cells, or else its exercises or file name."""

    def likest(some: list[Handout]) -> Handout:
        return max(some, key=lambda handout: handout.likeness_to(notebook))

    stated = [
        each for each in notebooks() if each.id == notebook.lesson_id or each.title in notebook.headings
    ]
    if stated:
        return [likest([each for each in _handouts() if each.lesson == lesson]) for lesson in stated]
    best = likest(_handouts())
    if best.likeness_to(notebook) > len(best.edition.digests) / 2:
        return [best]
    names = notebook.defined | notebook.checked
    setting_work = [each for each in _handouts() if each.exercises and not each.is_earlier]
    share = {each: len(names & {*each.exercises}) / len(each.exercises) for each in setting_work}
    enough = min(0.5, max(share.values()))
    return [each for each in share if share[each] and share[each] >= enough] or handouts_named_by(file_name)


def handouts_named_by(file_name: str) -> list[Handout]:
    """The lessons whose name is part of `file_name`, each in the newest release that gave it that name."""
    named = {each.lesson.id: each for each in reversed(_handouts()) if each.stem in file_name}
    return list(named.values())


@cache
def _handouts() -> list[Handout]:
    """Give today's lessons, and then those of the earlier releases, the newest first."""
    today = {lesson.id: lesson for lesson in notebooks()}
    set_now = frozenset(name for lesson in notebooks() for name in lesson.exercises)
    found = [
        Handout(
            each, label_of(each), each.path.stem, Edition.of(each.cells()), each.exercises, set_now, False
        )
        for each in notebooks()
    ]
    for release in reversed(releases()):
        set_then = frozenset(name for edition in release.values() for name in edition.exercises)
        for number, (lesson_id, edition) in enumerate(release.items()):
            lesson, exercises = today[lesson_id], tuple(name for name in edition.exercises if name in set_now)
            label = str(number) if lesson.number else label_of(lesson)
            stem = f"{number:02}_{lesson_id}" if lesson.number else lesson.path.stem
            found.append(Handout(lesson, label, stem, edition, exercises, set_then, True))
    return found
