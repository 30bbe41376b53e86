"""The things that BPE talks about, and what counts as a valid one."""

from collections.abc import Callable, Iterable, Mapping
from operator import index
from typing import Any, NamedTuple, TypeVar

Token = str | bytes  # a piece of text: characters or bytes, according to the tokenizer's base
T = TypeVar("T", str, bytes)  # one kind of token, the same throughout a function
Pair = tuple[T, T]  # two neighbouring tokens

BYTES = tuple(bytes([value]) for value in range(256))


class Merge(NamedTuple):
    """A rule, "glue `left` to `right`", with how often the pair occurred when it was chosen."""

    left: Any  # str or bytes, like `right`
    right: Any
    count: int = 0  # type: ignore[assignment]  # hides tuple.count, which nobody needs here


Learn = Callable[..., list[Merge]]  # the trainer, as `extend` hands it to a tokenizer: see `training._learn`


def valid_text(text: str, name: str = "text") -> str:
    """Return `text`, with U+FFFD in place of each lone surrogate, which is only half of a character."""
    if not isinstance(text, str):
        raise TypeError(f"{name} takes text (str), not {type(text).__name__}")
    if text.isascii():
        return text
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")


def whole_number(value: int, name: str, least: int = 0) -> int:
    """Return `value` as an int, or raise an error that names the argument."""
    if isinstance(value, bool) or not hasattr(value, "__index__") or value < least:
        raise ValueError(f"{name} takes a whole number, {least} or more, not {value!r}")
    return index(value)


def look_up(ids: Iterable[int], tokens: Mapping[int, Any]) -> list[Any]:
    """Return the token of each ID, or raise an error that names the first ID that has none."""
    found = []
    for i in ids:
        try:
            found.append(tokens[index(i)])  # `index` takes numpy's integers, and refuses 1.0
        except (TypeError, KeyError):
            raise ValueError(f"{i!r} is not an ID of this tokenizer") from None
    return found


def lacks_byte(value: int) -> ValueError:
    """Return the error for a byte that a vocabulary has no token for."""
    return ValueError(f"the byte {value:02X} has no ID: this vocabulary lacks it")
