"""Writing a folder for transformers' `AutoTokenizer`, which then gives the same IDs as we do."""

import json
from pathlib import Path

from ..storage import FilePath, user_path, write_whole
from ..tokenizer import Tokenizer
from .classes import AS_IN_THE_FILE, FORCED, TokenizerClass, class_called
from .folder import (
    MODEL_CONFIG,
    ROLES,
    SETTINGS,
    TEMPLATE,
    TOKENIZER,
    Files,
    chat_templates,
    class_name,
    parsed,
    read_companions,
    read_text,
    token_settings,
    written,
)
from .formats import vocabulary_files
from .huggingface import tokenizer_json
from .library import Part
from .model import merge_sides
from .opened import Opened
from .spelling import Spelling

# These settings send transformers to code, a file or a pattern that is not the one we ship.
_MISLEADING = ["auto_map", "fast_tokenizer_files", "fix_mistral_regex"]


def save_transformers(
    tok: Tokenizer | Opened,
    folder: FilePath,
    eos: str | None = None,
    pad: str | None = None,
    chat_template: str | None = None,
    *,
    overwrite: bool = False,
) -> None:
    """Write a folder for `AutoTokenizer.from_pretrained`. An opened folder keeps all that is not given here.

    `eos` is the token that ends a text. If there is no `pad` token, the `eos` token is used for padding.
    A different tokenizer that is in the folder already is replaced only with `overwrite=True`.
    """
    for role, name in {"eos": eos, "pad": pad}.items():
        if name is not None and name not in tok.special:
            raise ValueError(
                f"{role} takes one of the special tokens {list(tok.special)[:20]}, not {name!r}. "
                f"To add it, use extend(tok, [], 0, special=[{name!r}])."
            )
    if not isinstance(tok, Opened):  # with this setting, a marker's name in a chat's message stays text
        tok = Opened({TOKENIZER: tokenizer_json(tok), SETTINGS: '{"sanitize_control_tokens": true}'})
    files = {name: text for name, text in tok.files.items() if name != MODEL_CONFIG}  # that is the model's
    if (settings := _settings(tok)) != parsed(files, SETTINGS):
        files[SETTINGS] = written(settings)
    if eos:
        _set_role(files, "eos_token", eos)
    if pad := pad or (None if "pad_token" in tok.roles else eos):
        _set_role(files, "pad_token", pad)
    if chat_template is not None:
        _set_template(files, chat_template)
    _write(user_path(folder), files, tok, overwrite)


def _settings(tok: Opened) -> Part:
    """Return the settings to ship. They keep their class only if it builds just what the file says."""
    settings = {key: value for key, value in parsed(tok.files, SETTINGS).items() if key not in _MISLEADING}
    if (listed := settings.get("added_tokens_decoder")) is not None:  # a class reads only this list
        names = {token["content"] for token in listed.values()}
        new = [dict(token) for token in tok.stages.added if token["content"] not in names]
        settings["added_tokens_decoder"] = listed | {str(token.pop("id")): token for token in new}
    name = class_name(tok.files, tok.stages.layout)
    if name in (AS_IN_THE_FILE, "TokenizersBackend") or _builds_the_same(class_called(name), tok):
        return settings | {"tokenizer_class": name}
    supplied = tok.roles | {"clean_up_tokenization_spaces": False}
    supplied |= {"padding_side": "left"} if class_called(name).pads_left else {}
    return supplied | settings | {"tokenizer_class": AS_IN_THE_FILE}


def _builds_the_same(known: TokenizerClass, tok: Opened) -> bool:
    """Say whether one of transformers' classes builds the stages that `tok` has, and adds no token."""

    def types(stage: str) -> tuple[str, ...]:
        return tuple(step["type"] for step in tok.stages.steps(stage))

    model, settings = tok.model, token_settings(tok.files)
    return (
        bool(known.split)
        and (model.spelling, model.unknown, model.whole_first) == (Spelling(in_bytes=True), None, False)
        and (types("normalizer"), types("decoder")) == (known.normalizer, ("ByteLevel",))
        and (not known.post_processor or types("post_processor") == (known.post_processor,))
        and getattr(tok.split, "pattern", tok.split) == known.split
        and not settings.get("add_prefix_space")
        and all(role in settings or name in tok.special for role, name in known.roles.items())
    )


def _change(files: dict[str, str], name: str, **values: object) -> None:
    files[name] = written(parsed(files, name) | values)


def _set_role(files: dict[str, str], role: str, token: str) -> None:
    """Give a token its job, in each of the files that can record one."""
    for name in files.keys() & {SETTINGS, ROLES}:
        _change(files, name, **{role: token})


def _set_template(files: dict[str, str], template: str) -> None:
    """Replace the default chat template, in whichever place this folder keeps it."""
    if any(name.endswith(".jinja") for name in files):
        files[TEMPLATE] = template
    elif others := {name: text for name, text in chat_templates(files).items() if name != "default"}:
        named = [{"name": name, "template": text} for name, text in ({"default": template} | others).items()]
        _change(files, SETTINGS, chat_template=named)
    else:
        _change(files, SETTINGS, chat_template=template)


def _write(folder: Path, files: Files, tok: Opened, overwrite: bool) -> None:
    """Write the files, unless transformers would overrule them there or another tokenizer would be lost."""
    there = read_companions(folder)
    model_type = parsed({MODEL_CONFIG: there.pop(MODEL_CONFIG, "{}")}, MODEL_CONFIG).get("model_type")
    if model_type in FORCED and not _builds_the_same(class_called(FORCED[model_type]), tok):
        raise ValueError(
            f"beside a {model_type} model, transformers would give other IDs: choose an empty folder"
        )
    if (folder / "tekken.json").exists():
        raise ValueError(f"transformers would read {folder / 'tekken.json'} in place of ours: move it first")
    if not overwrite:
        lost = [file for file in vocabulary_files(folder)[:1] if not _vocabulary_lives_on(file, files)]
        lost += [folder / name for name in there if not _companion_lives_on(name, there, files, tok)]
        if lost:
            raise ValueError(
                f"{lost[0]} is another tokenizer's. Choose an empty folder, or replace it with overwrite=True."
            )
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if (folder / name).is_symlink():  # in Hugging Face's cache, other models may share what it points to
            (folder / name).unlink()
        write_whole(folder / name, text)
    for name in there.keys() - files.keys():  # the old tokenizer's template, say, would overrule ours
        (folder / name).unlink()


def _vocabulary_lives_on(file: Path, files: Files) -> bool:
    """Say whether `file` is a tokenizer.json that the new one repeats or extends."""
    try:
        old, new = json.loads(read_text(file)), json.loads(files[TOKENIZER])
        (old_tokens, old_merges, old_rest), (tokens, merges, rest) = map(_contents, [old, new])
    except (ValueError, LookupError, TypeError, AttributeError):
        return False
    return (
        old_tokens.items() <= tokens.items() and old_merges == merges[: len(old_merges)] and old_rest == rest
    )


def _contents(layout: Part) -> tuple[dict[str, int], list[tuple[str, str]], Part]:
    """Take a tokenizer.json apart into its tokens, its merges, and everything else."""
    tokens = layout["model"].pop("vocab")
    tokens |= {token["content"]: token["id"] for token in layout.pop("added_tokens", None) or []}
    return tokens, list(zip(*merge_sides(layout["model"].pop("merges")))), layout


def _companion_lives_on(name: str, there: Files, files: Files, tok: Opened) -> bool:
    """Say whether a file beside the tokenizer.json is the one that `tok` came with, or loses nothing."""
    if there[name] in (tok.files.get(name), files.get(name)):
        return True
    return name == SETTINGS and parsed(there, name).items() <= parsed(files, name).items()
