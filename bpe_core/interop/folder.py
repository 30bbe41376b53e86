"""The files that come with a tokenizer.json, and what transformers makes of them."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from .classes import AS_IN_THE_FILE, BY_MODEL_TYPE, class_called
from .library import Part

Files = Mapping[str, str]  # texts, by their place in the folder

TOKENIZER, SETTINGS, TEMPLATE = "tokenizer.json", "tokenizer_config.json", "chat_template.jinja"
ROLES, ADDED, MODEL_CONFIG = "special_tokens_map.json", "added_tokens.json", "config.json"
MORE_TEMPLATES = "additional_chat_templates"
# vocab.json, merges.txt and tokenizer.model are not among them: they repeat the vocabulary, and would go stale.
COMPANIONS = [SETTINGS, ROLES, ADDED, TEMPLATE, "chat_template.json", "normalizer.json", MODEL_CONFIG]
_NAMED_TEMPLATE = re.compile(rf"{MORE_TEMPLATES}/(\w[\w. -]*)\.jinja")
# transformers gives IDs to these in this order.
_MAIN_ROLES = [f"{role}_token" for role in ["bos", "eos", "unk", "sep", "pad", "cls", "mask"]]
# The flags of a special token that is matched just as it is typed.
AS_TYPED = {"single_word": False, "lstrip": False, "rstrip": False, "normalized": False, "special": True}


def read_companions(folder: Path) -> dict[str, str]:
    """Return the text of each file of settings or template that is in `folder`."""
    named = sorted(f"{MORE_TEMPLATES}/{file.name}" for file in folder.glob(f"{MORE_TEMPLATES}/*.jinja"))
    present = [name for name in [*COMPANIONS, *named] if belongs(name) and (folder / name).is_file()]
    return {name: read_text(folder / name) for name in present}


def read_text(file: Path) -> str:
    """Return a file's text, in whichever of UTF-8, UTF-16 and UTF-32 an editor or a shell saved it."""
    content = file.read_bytes()
    try:
        return content.decode(json.detect_encoding(content))
    except UnicodeDecodeError as error:
        raise ValueError(f"{file.name} is cut short or is not in UTF-8 ({error})") from None


def belongs(name: str) -> bool:
    """Say whether a file of this name is part of a tokenizer's folder."""
    return name == TOKENIZER or name in COMPANIONS or bool(_NAMED_TEMPLATE.fullmatch(name))


def parsed(files: Files, name: str) -> Part:
    """Return what one of the JSON files holds. A file that is not there holds nothing."""
    try:
        content = json.loads(files.get(name, "{}"))
    except (json.JSONDecodeError, RecursionError) as error:
        raise ValueError(f"{name} is cut short or is not JSON ({error})") from None
    if not isinstance(content, dict):
        raise ValueError(f"{name} is not a JSON object")
    return content


def written(content: Part) -> str:
    """Return the text of a JSON file that holds `content`."""
    return json.dumps(content, ensure_ascii=False, indent=1)


def chat_templates(files: Files) -> dict[str, str]:
    """Return the templates, by name. Those in files of their own take the place of those in the settings."""
    own = {found[1]: text for name, text in files.items() if (found := _NAMED_TEMPLATE.fullmatch(name))}
    own |= {"default": files[TEMPLATE]} if TEMPLATE in files else {}
    if own:
        return own
    in_settings, alone = (
        parsed(files, name).get("chat_template") for name in [SETTINGS, "chat_template.json"]
    )
    match in_settings or alone:
        case None:
            return {}
        case str(template):
            return {"default": template}
        case list(named) if all(
            isinstance(each, dict) and each.keys() >= {"name", "template"} for each in named
        ):
            return {each["name"]: each["template"] for each in named}
        case dict(named):
            return named
    raise ValueError(f"the chat_template in {SETTINGS} is neither a text nor a list of named ones")


def token_settings(files: Files) -> Part:
    """Return the settings, with the older file of roles. That file is not read if they list the added tokens."""
    settings = parsed(files, SETTINGS)
    return settings if "added_tokens_decoder" in settings else settings | parsed(files, ROLES)


def class_name(files: Files, layout: Part) -> str:
    """Return the name of the class that transformers would choose for a folder, or "" if none is known."""
    model = parsed(files, MODEL_CONFIG)
    named = parsed(files, SETTINGS).get("tokenizer_class") or model.get("tokenizer_class")
    name = str(named or BY_MODEL_TYPE.get(model.get("model_type", ""), ""))
    in_bytes = '"ByteLevel"' in json.dumps(layout.get("pre_tokenizer"))
    is_misnamed = in_bytes and name.startswith("LlamaTokenizer")  # transformers notices, as with DeepSeek's
    return AS_IN_THE_FILE if is_misnamed else name


def roles(files: Files, layout: Part) -> dict[str, str]:
    """Return the special tokens that have a job, under the job's name: bos_token, eos_token and so on."""
    settings, added = token_settings(files), set(map(_content, layout.get("added_tokens") or []))
    supplied = class_called(class_name(files, layout)).roles.items()
    given: Part = dict.fromkeys(_MAIN_ROLES)
    given |= {role: name for role, name in supplied if name in added or name in layout["model"]["vocab"]}
    given |= {key: value for key, value in settings.items() if key.endswith("_token")}
    given |= extra if isinstance(extra := settings.get("extra_special_tokens"), dict) else {}
    return {role: name for role, token in given.items() if (name := _content(token))}


def added_tokens(files: Files, layout: Part, with_roles: Mapping[str, str]) -> list[Part]:
    """Return the added tokens that transformers ends up with: the file's own, and then the settings'."""
    settings = token_settings(files)
    tokens = {token["content"]: token for token in layout.get("added_tokens") or []}
    listed = settings.get("added_tokens_decoder") or {}
    try:
        tokens |= {listed[i]["content"]: _as_added(listed[i]) for i in sorted(listed, key=int)}
    except (KeyError, TypeError, ValueError):
        raise ValueError(
            f"the added_tokens_decoder in {SETTINGS} is not a table from IDs to tokens"
        ) from None
    extra = settings.get("extra_special_tokens") or settings.get("additional_special_tokens") or []
    special = [*with_roles.values(), *filter(None, map(_content, extra if isinstance(extra, list) else []))]
    older = {} if listed else parsed(files, ADDED)
    for name in [*sorted(older, key=older.__getitem__), *special]:
        tokens.setdefault(name, _as_added({"content": name, "special": name in special}))
    return list(tokens.values())


def _as_added(token: Part) -> Part:
    special = bool(token.get("special"))
    flags = AS_TYPED | {"special": special, "normalized": not special}
    return {"id": 0, "content": token["content"]} | {flag: token.get(flag, flags[flag]) for flag in flags}


def _content(token: Any) -> str:
    name = token.get("content") if isinstance(token, dict) else token
    return name if isinstance(name, str) else ""
