"""Guards against a small tokenizer.json that would fill the memory."""

from collections.abc import Callable
from typing import Any

from .library import Part, as_value_error, library_with, steps_in

MOST_PADDING = 2**20  # tokens
MOST_GROWTH = 100  # how many times as long one stage may make a text
_RUN_STEP: dict[str, Callable[[Any, str], str]] = {
    "normalizer": lambda step, text: step.normalize_str(text),
    "pre_tokenizer": lambda step, text: "".join(chunk for chunk, _ in step.pre_tokenize_str(text)),
    "decoder": lambda step, text: step.decode([text]),
}


def refuse_runaway_stages(layout: Part) -> None:
    """Raise a ValueError for stages that would turn a short text into gigabytes."""
    padding = layout.get("padding") or {"strategy": None}
    fixed = padding["strategy"]["Fixed"] if isinstance(padding["strategy"], dict) else 0
    if max(fixed, padding.get("pad_to_multiple_of") or 0) > MOST_PADDING:
        raise ValueError(f"its padding is longer than the limit of {MOST_PADDING:,} tokens")
    for stage, run in _RUN_STEP.items():
        steps = list(steps_in(layout.get(stage)))
        sought = [text for step in steps for text in (step.get("pattern") or {}).values()]
        text = " ".join(["aA1é\n", *sought])
        most = MOST_GROWTH * len(text)
        for step in steps:  # one at a time, so that a text which keeps doubling is caught while it is short
            with as_value_error(f"cannot run its {stage}"):
                text = run(getattr(library_with({stage: step}), stage), text)
            if len(text) > most:
                raise ValueError(f"its {stage} makes a text more than {MOST_GROWTH} times as long")
