"""One student, as the teacher's roster lists them."""

from typing import NamedTuple


class Entry(NamedTuple):
    """One student's row of the roster."""

    name: str  # what the marks call them. No two entries of a roster have the same one.
    id: str = ""  # what the table of totals gives as their ID
    account: str = ""  # the number by which Moodle or Canvas knows them in the names of a download
    names: tuple[str, ...] = ()  # each name that the row gives them, such as "Ann Lee". Others may share it.
    logins: tuple[str, ...] = ()  # each ID, login and email address in the row
    is_late: bool | None = None  # None, unless the roster says whether their work was late
