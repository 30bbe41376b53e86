"""Stage 10: train fast."""

import sys
from math import floor
from typing import Any

from bpe_core.plain import Splitter

from ....data.texts import everyday
from ....views.feedback import Described
from ...exercise import Case, Exercise, Function
from ...harnesses import Merges, close_calls, plain_seconds, timed
from ...trial import plain_value
from ..l07_in_bytes import explain_byte_training
from .s01_train import train_merges, training_cases
from .samples import split_gpt2

FACTOR = 10  # how many times as fast as the plain trainer it must be
# Marking runs Python as WebAssembly, where two trainers' speeds compare a little differently. So it asks for less,
# and `check` warns of an answer that is near enough to the line to be in doubt even so.
FACTOR_IN_MARKING, SAFE_FACTOR = 8, 13
CLOSE_CALL = f"is only just fast enough. Marking uses another Python, so aim for {SAFE_FACTOR} times as fast."
RACE_LENGTH, RACE_MERGES = 16_000, 500
TIMINGS = 4  # the most times that an answer is timed
NEAR_MISS = 4  # an answer is timed again unless it took this many times as long as it may


def train_fast(text: str, limit: int, split: Splitter) -> Merges:
    return train_merges(text, limit, split)


def _cases() -> list[Case]:
    return [*training_cases(), (" ".join(everyday())[:RACE_LENGTH], RACE_MERGES, split_gpt2)]


def _raced(function: Function, text: str, limit: int, split: Splitter) -> Any:
    """The function's merges. On the long case, merges that are right but come too late give the speed instead."""
    if limit != RACE_MERGES:
        return function(text, limit, split)
    merges, seconds = timed(lambda: plain_value(function(text, limit, split)))
    if merges != plain_value(train_merges(text, limit, split)):
        return merges
    plain = plain_seconds(text, limit, split)
    allowed = plain / (FACTOR_IN_MARKING if sys.platform == "emscripten" else FACTOR)
    for n in range(1, TIMINGS):  # a busy computer can only add time, so the best timing is the true one
        if plain / SAFE_FACTOR < seconds < allowed * NEAR_MISS:
            # The text is a little shorter each time, in case the function remembers its answers.
            seconds = min(seconds, timed(lambda n=n: plain_value(function(text[:-n], limit, split)))[1])
    speed = floor(10 * plain / seconds) / 10
    if speed < SAFE_FACTOR:
        close_calls.add(CLOSE_CALL)
    return merges if seconds <= allowed else Described(f"{speed} times as fast as the plain trainer")


def _judge(answer: Any, text: str, limit: int, split: Splitter) -> str | None:
    if isinstance(answer, Described):
        return (
            f"The merges are right, but it is too slow: not yet {FACTOR} times as fast as the plain trainer."
        )
    expected = plain_value(train_merges(text, limit, split))
    return None if answer == expected else explain_byte_training(answer, expected, text, limit, split)


STAGE = Exercise(
    train_fast,
    _cases,
    [
        "Keep each distinct chunk once, with how often it occurs, in order of first appearance. That is a start.",
        "Keep the counts between rounds, and for each pair the set of chunks that hold it. Glue only there.",
        "When a chunk changes, take all its old pairs out of the counts and the sets, and put the new ones in.",
        "The order of the counts no longer settles ties. Compare tied pairs by first chunk, then by place in it.",
    ],
    judge=_judge,
    harness=_raced,
    points=12,
    patience=30,
)
