"""A file name for each student's page, which every system allows and tells apart from the others."""

from collections import Counter
from collections.abc import Sequence
from hashlib import sha256
from unicodedata import normalize

import regex

LONGEST_STEM = 50  # characters, each of which may take 4 of the 255 bytes that a file name can have
RESERVED_BY_WINDOWS = regex.compile(r"con|prn|aux|nul|com\d|lpt\d")


def file_names(students: Sequence[str]) -> dict[str, str]:
    """Give each student's file name. Where two would clash, each gets a code made from the student's name."""
    stems = {student: _stem(student) for student in students}
    uses = Counter(stems.values())
    for student, stem in stems.items():
        if uses[stem] > 1 or RESERVED_BY_WINDOWS.fullmatch(stem):
            stems[student] += "--" + sha256(student.encode(errors="surrogatepass")).hexdigest()[:8]
    return {student: f"{stem}.html" for student, stem in stems.items()}


def _stem(student: str) -> str:
    """Give the words of a name, in one case and one Unicode form, joined by single hyphens."""
    folded = normalize("NFKC", normalize("NFKC", student).upper().casefold())
    words = regex.findall(r"[\p{L}\p{M}\p{N}_]+", regex.sub(r"\p{DI}", "", folded))
    return "-".join(words)[:LONGEST_STEM].rstrip("-") or "student"
