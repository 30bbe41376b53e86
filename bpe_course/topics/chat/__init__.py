"""A conversation as a model reads it: written out by the tokenizer's own template, and then encoded."""

from collections.abc import Collection, Mapping, Sequence
from copy import deepcopy
from typing import Any

from bpe_core import Tokenizer
from bpe_core.interop import Opened
from bpe_core.interop.folder import TOKENIZER
from bpe_core.interop.huggingface import tokenizer_json

from .markers import MarkerGuard
from .messages import Turn, plain_data, text_parts, turns_of
from .rendering import render

# `apply_chat_template` has these options too. Here each can have only this value.
_FIXED = {
    **dict.fromkeys(["padding", "truncation", "return_dict", "return_assistant_tokens_mask"], False),
    **dict.fromkeys(["max_length", "return_tensors", "tokenizer_kwargs"]),
    "tokenize": True,
}
_SIGN = "7c1e5a90d3b2f648"  # put into a message, to find that place again in what the template writes


def encode_chat(
    tok: Tokenizer | Opened,
    messages: Sequence[Mapping[str, Any]],
    *,
    allow_special: bool | Collection[str] = False,
    continue_final_message: bool = False,
    chat_template: str | None = None,
    **variables: Any,
) -> list[int]:
    """Return the IDs of a chat, ready for the assistant's reply, as transformers' `apply_chat_template` does.

    A marker's name inside a message is ordinary text, so that a user cannot forge a turn. With
    `allow_special`, it becomes the marker. `continue_final_message` leaves the last message open for the
    model to finish. `chat_template` is a template, or the name of one, to use in place of the default.
    `variables` go to the template, as in `add_generation_prompt=False` or `tools=[...]`.
    """
    opened = _opened(tok, has_template=chat_template is not None)
    template = _template(opened, chat_template, with_tools=variables.get("tools") is not None)
    given = _options(variables, continue_final_message) | {"messages": turns_of(messages)}
    guard = MarkerGuard(opened, template, allow_special, given)
    given = opened.roles | guard.fenced(given)
    _refuse_unread_parts(template, given)
    return guard.encode(_left_open(template, given) if continue_final_message else render(template, given))


def _opened(tok: Tokenizer | Opened, has_template: bool) -> Opened:
    """Return `tok` as transformers would find it in a folder."""
    if isinstance(tok, Opened):
        return tok
    if not isinstance(tok, Tokenizer):
        raise TypeError(f"tok takes a tokenizer from from_huggingface, not {type(tok).__name__}")
    if not has_template:
        raise ValueError("a tokenizer of ours has no chat template. Give it one with chat_template=.")
    return Opened({TOKENIZER: tokenizer_json(tok)})


def _template(tok: Opened, chosen: str | None, with_tools: bool) -> str:
    """Return the text of the template to use."""
    if chosen is not None:
        if isinstance(chosen, str) and (chosen in tok.chat_templates or "{" in chosen):
            return tok.chat_templates.get(chosen, chosen)
        raise ValueError(f"chat_template takes a template's text, or one of {list(tok.chat_templates)}")
    for name in ["tool_use", "default"] if with_tools else ["default"]:
        if name in tok.chat_templates:
            return tok.chat_templates[name]
    if tok.chat_templates:
        names = ", ".join(tok.chat_templates)
        raise ValueError(f"none of this tokenizer's templates is the default: {names}. Use chat_template=.")
    raise ValueError(
        "this tokenizer has no chat template. A chat model keeps one beside its tokenizer.json, in "
        "tokenizer_config.json or chat_template.jinja: give from_huggingface the whole folder."
    )


def _options(variables: dict[str, Any], continuing: bool) -> dict[str, Any]:
    """Return the template's variables. An option of transformers' that we do not follow is refused by name."""
    for name in variables.keys() & _FIXED:
        if variables[name] != _FIXED[name]:
            raise ValueError(f"{name}={variables[name]!r} is not offered: this returns every ID, in a list")
    if "sanitize_control_tokens" in variables:
        raise ValueError("sanitize_control_tokens is on already. To turn it off, pass allow_special=True.")
    if continuing not in (True, False):
        raise ValueError("continue_final_message takes True or False")
    if continuing and variables.get("add_generation_prompt"):
        raise ValueError("continue_final_message goes on with a turn, and add_generation_prompt begins one")
    given = {name: plain_data(value, name) for name, value in variables.items() if name not in _FIXED}
    for name in "tools", "documents":
        if not isinstance(listed := given.get(name) or [], list) or {*map(type, listed)} - {dict}:
            raise TypeError(f"{name} takes a list of dictionaries")
    return {"add_generation_prompt": not continuing, "tools": None, "documents": None} | given


def _refuse_unread_parts(template: str, given: dict[str, Any]) -> None:
    """Raise if a message's content is a list of parts, and the template loses it or prints the list itself."""
    turns: list[Turn] = deepcopy(given["messages"])
    if not (parts := [part for turn in turns for part in text_parts(turn)]):
        return
    for n, part in enumerate(parts):
        part["text"] = f"{_SIGN}{n}."
    advice = 'this chat template does not read "content" as a list of parts: give each content as one string'
    try:
        written = render(template, given | {"messages": turns})
    except ValueError as error:
        raise ValueError(f"{error}. It may be that {advice}.") from None
    if any(part["text"] not in written or repr(part) in written for part in parts):
        raise ValueError(advice)


def _left_open(template: str, given: dict[str, Any]) -> str:
    """Write the chat out up to the end of its last message's text, without the marker that would close it."""
    last = given["messages"][-1]
    holder, key = (parts[-1], "text") if (parts := text_parts(last)) else (last, "content")
    if not isinstance(text := holder.get(key), str):
        raise ValueError("continue_final_message needs a last message that has some text")
    holder[key] = f"{text}{_SIGN} "
    before, found, after = render(template, given).rpartition(_SIGN)
    if not found or text.strip() not in before:
        raise ValueError("continue_final_message cannot be used, as the template changes the last message")
    return before if after.startswith(" ") else before.rstrip()  # a template may trim its messages
