"""The teacher's own word on whose a file is, which beats every other rule."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Mapping
from dataclasses import replace
from pathlib import PurePosixPath

from .roster import Roster
from .shares import Share

LEAVE_OUT = "-"  # the owner that a teacher gives to work that is not to be marked


def as_the_teacher_says(
    shares: list[Share], owners: Mapping[str, str], roster: Roster, names: dict[Hashable, str]
) -> Iterator[Share]:
    """Yield the shares again, with each file at or below a path in `owners` given to that owner."""
    ids = {person: work.owner.id for work, person in shares if person is not None}
    said = {
        PurePosixPath(path): _person_called(typed.strip(), path, roster, names, ids)
        for path, typed in owners.items()
        if typed.strip()
    }
    for work, person in shares:
        by_path = defaultdict(list)
        for file in work.files:
            nearest = (path for path in (file.path, *file.path.parents) if path in said)
            by_path[next(nearest, None)].append(file)
        for path, files in by_path.items():
            if path is None:
                yield Share(replace(work, files=files), person)
            elif said[path] is not None:
                yield Share(replace(work, files=files, doubt="", note=""), said[path])


def _person_called(
    typed: str, path: str, roster: Roster, names: dict[Hashable, str], ids: dict[Hashable, str]
) -> Hashable:
    """The person whom the teacher means, or None to leave the work out. With no roster, a new name joins `names`."""
    if typed == LEAVE_OUT:
        return None
    fits: Collection[Hashable]
    if roster.entries:
        fits = [entry for entry in roster.entries if entry.name == typed]
        fits = fits or roster.called(typed) or roster.accounts.get(typed, ())
    else:
        fits = [person for person, name in names.items() if name == typed]
        fits = fits or [p for p, name in names.items() if typed.casefold() in (name.casefold(), ids.get(p))]
        if not fits:
            names["typed", typed] = typed
            return "typed", typed
    if len(fits) == 1:
        return next(iter(fits))
    who = " and ".join(sorted(names[person] for person in fits)) or "nobody on the roster"
    raise ValueError(
        f'The owner of {path} is given as "{typed}", which fits {who}. '
        f"Type the full name or the ID of one student, or {LEAVE_OUT} to leave the work out."
    )
