"""Stage 6: save."""

from collections.abc import Callable
from pathlib import Path

from bpe_core.interop import visible_spelling
from bpe_core.terms import BYTES

from ...exercise import Exercise, Function
from ...harnesses import OLD_CONTENTS, Merges, written_by
from ...rules import first_difference
from .samples import FEW_MERGES, wide_merges

HEADER = "#version: 0.2"


def save_merges(merges: Merges, path: Path) -> None:
    path.write_text(file_of(merges), encoding="utf-8")


def file_of(merges: Merges, spell: Callable[[bytes], str] = visible_spelling) -> str:
    lines = [f"{spell(left)} {spell(right)}\n" for left, right in merges]
    return f"{HEADER}\n" + "".join(lines)


def merge_lists() -> list[Merges]:
    return [
        [(b"a", b"b")],
        [(b" ", b"a"), (b" a", b"\n")],
        [(b"\xc3", b"\xa9")],
        [(b"#", b"#"), (b"##", b"#")],
        FEW_MERGES,
        list(zip(BYTES[::2], BYTES[1::2])),
        wide_merges(),
        [],
    ]


def _saving(contents: Callable[[Merges], str]) -> Function:
    return lambda merges, path: path.write_text(contents(merges), encoding="utf-8")


def _explain(yours: str, expected: str, merges: Merges) -> str:
    mine, wanted = yours.splitlines(keepends=True), expected.splitlines(keepends=True)
    n = first_difference(mine, wanted)
    if n == len(wanted):
        return f"The file should end after line {n}: the header, and one line for each merge."
    if n == len(mine):
        return f"Line {n + 1} is missing. It should be `{wanted[n]!r}`."
    meaning = f", for the merge `{tuple(merges[n - 1])}`" if n else ""
    return f"Line {n + 1} is `{mine[n][:40]!r}`, and should be `{wanted[n]!r}`{meaning}."


STAGE = Exercise(
    save_merges,
    lambda: [(merges,) for merges in merge_lists()],
    [
        "Build the table from byte value to character once, outside the function. Two more stages need it.",
        "Go through `range(256)`, and count the bytes so far that needed a stand-in.",
    ],
    {
        "Nothing is written to `path`.": lambda merges, path: None,
        "It adds to the old file. Replace it.": _saving(lambda m: OLD_CONTENTS + file_of(m)),
        "The last line needs its newline too.": _saving(lambda m: file_of(m)[:-1]),
        "A space or a newline in a token would break the file. Write the stand-ins from the table.": (
            _saving(lambda m: file_of(m, lambda token: token.decode("latin-1")))
        ),
    },
    harness=written_by,
    points=5,
    explain=_explain,
)
