"""Writing a folder for transformers' `AutoTokenizer`, which then gives the same IDs as we do."""

import json
from functools import partial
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
    pad = pad or (None if "pad_token" in tok.roles else eos)
    choose = partial(_with_choices, eos=eos, pad=pad, template=chat_template)
    files, target = choose(files), user_path(folder)
    there = read_companions(target)
    _refuse_overruling_folder(target, there.pop(MODEL_CONFIG, "{}"), tok)
    if not overwrite:  # what the tokenizer came with, and what you choose anew, is yours to replace
        others = {name for name in there if there[name] != tok.files.get(name)}
        _refuse_loss(target, {name: text for name, text in choose(there).items() if name in others}, files)
    _write(target, files, stale=there.keys() - files.keys())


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


def _with_choices(files: Files, eos: str | None, pad: str | None, template: str | None) -> dict[str, str]:
    """Return a folder's files with these choices written in. A token's job goes in each file that records one."""
    files = dict(files)
    if roles := {role: token for role, token in [("eos_token", eos), ("pad_token", pad)] if token}:
        for name in files.keys() & {SETTINGS, ROLES}:
            _change(files, name, **roles)
    if template is not None:
        _set_template(files, template)
    return files


def _set_template(files: dict[str, str], template: str) -> None:
    """Replace the default chat template, in whichever place this folder keeps it."""
    if any(name.endswith(".jinja") for name in files):
        files[TEMPLATE] = template
    elif others := {name: text for name, text in chat_templates(files).items() if name != "default"}:
        named = [{"name": name, "template": text} for name, text in ({"default": template} | others).items()]
        _change(files, SETTINGS, chat_template=named)
    else:
        _change(files, SETTINGS, chat_template=template)


def _refuse_overruling_folder(folder: Path, model_config: str, tok: Opened) -> None:
    """Raise if something else in the folder would make transformers ignore our files."""
    model_type = parsed({MODEL_CONFIG: model_config}, MODEL_CONFIG).get("model_type")
    if model_type in FORCED and not _builds_the_same(class_called(FORCED[model_type]), tok):
        raise ValueError(
            f"beside a {model_type} model, transformers would give other IDs: choose an empty folder"
        )
    if (folder / "tekken.json").exists():
        raise ValueError(f"transformers would read {folder / 'tekken.json'} in place of ours: move it first")


def _refuse_loss(folder: Path, old: Files, new: Files) -> None:
    """Raise if the `new` files lack part of the folder's vocabulary, or of its `old` settings and templates."""
    advice = "Choose an empty folder, or replace it with overwrite=True."
    for file in vocabulary_files(folder)[:1]:
        if not _vocabulary_lives_on(file, new):
            raise ValueError(f"{file} is another tokenizer's. {advice}")
    for name, text in old.items():
        if name not in new or not name.endswith(".json"):
            if text != new.get(name):
                raise ValueError(f"{folder / name} is another tokenizer's. {advice}")
        elif lost := _lost_keys(parsed(old, name), parsed(new, name)):
            raise ValueError(f"{folder / name} would lose its setting of {lost[0]}. {advice}")


def _lost_keys(old: Part, new: Part) -> list[str]:
    """Return the keys whose values `new` lacks or changes. A table, such as that of added tokens, may grow."""

    def is_kept(value: object, other: object) -> bool:
        if isinstance(value, dict) and isinstance(other, dict):
            return value.items() <= other.items()
        return value == other

    return [key for key, value in old.items() if not is_kept(value, new.get(key))]


def _write(folder: Path, files: Files, stale: set[str]) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if (folder / name).is_symlink():  # in Hugging Face's cache, other models may share what it points to
            (folder / name).unlink()
        write_whole(folder / name, text)
    for name in stale:  # the old tokenizer's template, say, would overrule ours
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
