"""Calling Hugging Face's `tokenizers` library, with its failures turned into clear errors."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

Part = dict[str, Any]  # an object in a JSON file

_NO_MODEL = {"type": "BPE", "vocab": {}, "merges": []}


def steps_in(part: Part | None) -> Iterable[Part]:
    """Yield the steps of a stage, with every Sequence opened."""
    if part and part["type"] != "Sequence":
        yield part
    elif part:
        for step in next(value for value in part.values() if isinstance(value, list)):
            yield from steps_in(step)


def library_with(layout: Part) -> Any:
    """Return the library's tokenizer with these stages, and with an empty vocabulary."""
    import tokenizers

    try:
        with as_value_error(f"cannot read its {', '.join(layout)}"):
            return tokenizers.Tokenizer.from_str(json.dumps(layout | {"model": _NO_MODEL}))
    except ValueError:
        for name in layout if len(layout) > 1 else []:  # to name the part at fault, try each alone
            library_with({name: layout[name]})
        raise


@contextmanager
def as_value_error(failure: str) -> Iterator[None]:
    """Turn the library's failures, a plain Exception or a PanicException, into a ValueError."""
    try:
        yield
    except BaseException as error:
        if type(error).__name__ not in ("Exception", "PanicException"):
            raise
        cause = str(error).partition(" at line ")[0]  # a place in our copy, and not in the file
        raise ValueError(f"Hugging Face's library {failure} ({cause})") from None
