"""The study as the project's notebook sets it."""

import re
from functools import cache
from itertools import dropwhile
from typing import NamedTuple

from ....lessons import Cell, Lesson, notebooks, source


class Rubric(NamedTuple):
    """The table by which a study is scored."""

    levels: dict[int, list[str]]  # for each number of points, what earns it in each part
    parts: list[str]

    @property
    def most(self) -> int:
        """The highest score for one part."""
        return max(self.levels)

    @property
    def worth(self) -> int:
        return self.most * len(self.parts)


def project() -> Lesson:
    return next(lesson for lesson in notebooks() if lesson.id == "project")


@cache
def study_cells() -> list[Cell]:
    """Give the project's cells from "The study" to the end, before anyone has worked in them."""
    return list(dropwhile(lambda cell: cell["id"] != "study", project().cells()))


@cache
def rubric() -> Rubric:
    """Read the rubric from the table that the students see."""
    rows = [row.split(" | ") for row in re.findall(r"(?m)^\| (.*) \|$", source(study_cells()[0]))]
    (_, *parts), *columns = zip(*rows)
    return Rubric({int(heading.split()[0]): texts for heading, *texts in columns}, parts)
