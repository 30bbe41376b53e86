"""Copying a notebook's live values to the second Python."""

import functools
import io
from typing import Any

import cloudpickle


class _Copier(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, thing: Any) -> Any:
        """Copy a notebook's function under `@functools.cache`, which cloudpickle would send only by name."""
        if hasattr(type(thing), "cache_info") and thing.__module__ == "__main__":
            return functools.cache, (thing.__wrapped__,)
        return super().reducer_override(thing)


def copied(thing: object) -> bytes:
    _Copier(file := io.BytesIO()).dump(thing)
    return file.getvalue()
