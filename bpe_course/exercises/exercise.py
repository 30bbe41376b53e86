"""What an exercise consists of, and helpers for writing its cases."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Any

Function = Callable[..., Any]
Case = tuple[Any, ...]  # the arguments of one call


@dataclass(frozen=True)
class Exercise:
    """One exercise: its solution, the inputs on which to try an answer, and what to tell the learner."""

    solution: Function  # the exercise takes its name from this function
    cases: Callable[[], Sequence[Case]]  # smallest first, so that the first to fail is a small one
    hints: Sequence[str]
    # What to say to a learner whose answers are those of a known wrong function.
    mistakes: Mapping[str, Function] = field(default_factory=dict)
    # Where many answers are right: judge(answer, *case) says what is wrong with one, or gives None.
    judge: Callable[..., str | None] | None = None
    may_change_input: bool = False
    bug_hunt: bool = False  # the diagnosis is folded away, so as not to spoil the hunt
    points: int = 1
    # harness(function, *case) gives the answer, where that takes more than a call: a file to read, say.
    harness: Function | None = None
    secret: bool = False  # the solution gives the expected answers, and is never shown
    patience: float = 1  # how many times the usual time one call may take
    # explain(yours, expected, *case) says which rule a wrong answer breaks, where no known mistake fits.
    explain: Callable[..., str] | None = None
    standard_library_only: bool = False  # an answer that uses an installed package earns nothing
    built_on: bool = False  # later cells use the answer, so it must return the same kind of container as ours
    # long_case(1) is an input as long as later cells give the answer, and long_case(0.5) is half as long.
    long_case: Callable[[float], Case] | None = None
    bytes_case: Case | None = None  # for an exercise that is set on strings, and is later run on `bytes`
    settles_ties: bool = False  # training settles a tie by the order of the dictionary that it returns

    @property
    def name(self) -> str:
        return self.solution.__name__


def strings(alphabet: str, longest: int, shortest: int = 0) -> Iterator[str]:
    """Every string over `alphabet`, shortest first."""
    for length in range(shortest, longest + 1):
        yield from map("".join, product(alphabet, repeat=length))


def token_lists(tokens: Sequence[str], longest: int) -> Iterator[list[str]]:
    """Every list of `tokens`, shortest first."""
    for length in range(longest + 1):
        yield from map(list, product(tokens, repeat=length))


def no_arguments() -> list[Case]:
    """The one case of a puzzle, whose answer is simply what the function returns."""
    return [()]
