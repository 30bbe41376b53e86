"""Checking a chat's messages, and turning them into the plain data that a template is given."""

from collections.abc import Mapping, Sequence
from typing import Any

Turn = dict[str, Any]

_REASONING = ["reasoning_content", "thinking", "reasoning"]  # three models' words for one thing


def turns_of(messages: Sequence[Mapping[str, Any]]) -> list[Turn]:
    """Return a copy of the messages, each with the fields that templates expect."""
    if not isinstance(messages, Sequence) or not all(isinstance(turn, Mapping) for turn in messages):
        raise TypeError('messages takes a list such as [{"role": "user", "content": "Hello"}]')
    if not messages:
        raise ValueError("messages is empty, and a chat has at least one")
    turns = []
    for n, message in enumerate(messages, 1):
        turn = {key: plain_data(value, f"message {n}") for key, value in message.items() if value is not None}
        if "role" not in turn:
            raise ValueError(f'message {n} has no "role", such as "user" or "assistant"')
        if "content" not in turn and turn["role"] != "assistant":  # which may only call a tool
            raise ValueError(f'message {n} has no "content"')
        has_parts = isinstance(turn.get("content"), list) and turn["role"] in ("system", "user", "assistant")
        if has_parts and {*map(type, turn["content"])} - {dict}:
            raise TypeError(f'each part of message {n}\'s "content" is like {{"type": "text", "text": "Hi"}}')
        if thoughts := [turn[key] for key in _REASONING if key in turn]:
            turn = {"thinking": thoughts[0], **turn, "reasoning_content": thoughts[0]}
        turns.append(turn)
    return turns


def text_parts(turn: Turn) -> list[dict[str, Any]]:
    """Return the parts of a message that hold text, if its content is a list of parts."""
    parts = turn["content"] if isinstance(turn.get("content"), list) else []
    return [part for part in parts if isinstance(part, dict) and isinstance(part.get("text"), str)]


def plain_data(value: Any, name: str) -> Any:
    """Return a copy of `value` made of JSON's types. Anything else would be printed as a memory address."""
    if isinstance(value, Mapping):
        return {plain_data(key, name): plain_data(item, name) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain_data(item, name) for item in value]
    if isinstance(value, str):
        return "".join([value, ""])  # the text alone, even from an enum
    if value is None or type(value) in (bool, int, float):
        return value
    advice = " Describe a function with transformers' `get_json_schema`." if callable(value) else ""
    raise TypeError(
        f"{name} holds a {type(value).__name__}, but takes only text, numbers, lists and dictionaries.{advice}"
    )
