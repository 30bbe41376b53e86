"""Telling which columns of a roster say who a student is, mostly by what their cells hold."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

# A heading is needed only where the cells leave a doubt: "12" may be an ID or a mark.
LOGIN_HEADING = re.compile(
    r"(?i)(?:(?:student|learner|user|sis|login)[ _]?)*(?:id(?:[ _]?number)?|login|user ?name|e-?mail(?: address)?)"
    r"|student[ _]?(?:number|no\.?)"
)
NAME_HEADING = re.compile(
    r"(?i)(?:(?:student|learner|full|first|middle|last|given|family|sur|fore|vor|nach)[ _]?)*names?"
    r"|student|learner|first|last|prénom|nombre"
)
OTHER_HEADING = re.compile(r"(?i)(?:section|group|status|mark|grade|score|point|total)s?")
EMAIL = re.compile(r"[^\s@]+@[^\s@]+")
CODE = re.compile(r"(?=.*\d)(?=.*[^\W\d])[\w./-]+|\d{4,}|(?=.{11})[\d-]+")  # s12 or 1234, but no mark or date
USERNAME = re.compile(r"[a-z][a-z\d._-]+")


class Column(NamedTuple):
    """One column of a roster."""

    heading: str
    cells: Sequence[str]  # one for each student

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell not in ("", "-")]

    @property
    def different(self) -> int:
        """Count the different cells. Under a heading such as "Group", none counts, as none names a student."""
        return 0 if OTHER_HEADING.fullmatch(self.heading) else len(set(self.filled))

    def mostly(self, is_so: Callable[[str], object]) -> bool:
        """Say whether this is true of over half of the filled cells."""
        return sum(bool(is_so(cell)) for cell in self.filled) > len(self.filled) / 2

    @property
    def is_varied(self) -> bool:
        """Say whether the cells differ as much as given names do, and so more than sections or statuses."""
        return self.different > min(0.75 * len(self.cells), 5 + len(self.cells) / 3)

    @property
    def is_personal(self) -> bool:
        """Say whether nearly every filled cell is different, as IDs are."""
        return self.different > 0.75 * len(self.filled) or (self.is_headed_as_login and self.different > 1)

    @property
    def is_headed_as_login(self) -> bool:
        return bool(LOGIN_HEADING.fullmatch(self.heading))

    @property
    def holds_emails(self) -> bool:
        return self.mostly(EMAIL.fullmatch)

    @property
    def holds_logins(self) -> bool:
        """Say whether the cells are the students' IDs, logins or email addresses."""
        is_coded = self.mostly(lambda cell: CODE.fullmatch(cell) or EMAIL.fullmatch(cell))
        is_name = self.holds_words and self.mostly(str.istitle)
        return self.is_personal and (is_coded or (self.is_headed_as_login and not is_name))

    @property
    def holds_usernames(self) -> bool:
        """Say whether the cells are logins such as "alee", which need have no digit."""
        return self.is_personal and self.is_varied and all(map(USERNAME.fullmatch, self.filled))

    @property
    def holds_words(self) -> bool:
        """Say whether the cells could be names: they have no digit, and are no grade such as "B+"."""
        return self.mostly(lambda cell: not re.search(r"[\d@]|^[A-F][-+]?$", cell))

    @property
    def is_lower_case(self) -> bool:
        return self.mostly(str.islower)

    @property
    def holds_single_words(self) -> bool:
        return self.mostly(lambda cell: " " not in cell)


def columns_of(heading: Sequence[str], rows: Sequence[Sequence[str]]) -> list[Column]:
    """Give the columns of these rows, each with its heading."""
    return [Column(title, cells) for title, cells in zip(heading, zip(*rows))]


def is_heading(row: Sequence[str], rows_below: Sequence[Sequence[str]]) -> bool:
    """Say whether a row names the columns: it has words where the rows below have IDs or numbers."""
    if any(LOGIN_HEADING.fullmatch(cell) or NAME_HEADING.fullmatch(cell) for cell in row):
        return True
    columns = [column for column in columns_of(row, rows_below) if column.heading and column.filled]
    logins = [column for column in columns if column.holds_logins and column.mostly(_is_surely_login)]
    numbers = [column for column in columns if all(re.search(r"\d", cell) for cell in column.filled)]
    if logins:
        return not any(_is_surely_login(column.heading) for column in logins)
    return any(not re.search(r"\d", column.heading) and not column.holds_logins for column in numbers)


def _is_surely_login(cell: str) -> bool:
    return bool(re.search(r"@|\d{3}", cell))


def name_columns(columns: Sequence[Column]) -> list[Column]:
    """Give the column of names, or the columns that each hold a part of the name."""
    worded = [column for column in columns if column.holds_words and not column.holds_logins]
    headed = [column for column in worded if NAME_HEADING.fullmatch(column.heading)]
    varied = [column for column in worded if column.is_varied]
    candidates = headed or [column for column in varied if not column.is_lower_case] or varied
    if len(headed) > 1 or not candidates:
        return headed
    name = candidates[0]
    for after in columns[columns.index(name) + 1 :][:1]:
        # In a handful of rows, even sections all differ. So there "Ann Lee" counts as a whole name.
        is_partial = name.holds_single_words or (after.holds_single_words and len(name.cells) > 7)
        if is_partial and after in varied and after.is_lower_case == name.is_lower_case:
            return [name, after]
    return [name]


def login_columns(columns: Sequence[Column]) -> list[Column]:
    """Give the columns of IDs, logins and email addresses. The best one to quote as an ID comes first."""
    found = [column for column in columns if column.holds_logins or column.holds_usernames]
    return sorted(found, key=lambda column: (column.holds_emails, not column.mostly(_is_surely_login)))


def values_at(place: int, columns: Sequence[Column]) -> tuple[str, ...]:
    """Give the different values that one student has in these columns."""
    cells = (column.cells[place] for column in columns)
    return tuple(dict.fromkeys(cell for cell in cells if cell not in ("", "-")))
