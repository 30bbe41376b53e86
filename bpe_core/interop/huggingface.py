"""Writing a tokenizer.json, for Hugging Face's `tokenizers` library."""

import json
from typing import Any

from ..numbering import Numbering
from ..storage import FilePath, write_whole
from ..tokenizer import Tokenizer
from .dialects import for_huggingface
from .folder import AS_TYPED, TOKENIZER, written
from .opened import Opened
from .rewriting import current_layout
from .spelling import visible_spelling

UNSEEN = "<character not in the training text>"


def save_huggingface(tok: Tokenizer | Opened, path: FilePath, *, allow_special: bool = True) -> None:
    """Write a tokenizer.json that gives the IDs of `tok.encode(text, allow_special)`."""
    write_whole(path, tokenizer_json(tok, allow_special))


def tokenizer_json(tok: Tokenizer | Opened, allow_special: bool = True) -> str:
    """Return the text of a tokenizer.json for `tok`. An opened file stays as it came, if that is enough."""
    if not isinstance(tok, Opened):
        return written(_layout(tok, allow_special))
    text = tok.files[TOKENIZER]
    added = [token for token in tok.stages.added if allow_special or not token["special"]]
    layout = json.loads(text)
    if added == (layout.get("added_tokens") or []):
        return text
    if not allow_special:  # a special token that is no longer listed keeps its ID only in the vocabulary
        layout = current_layout(tok)
    return written(layout | {"added_tokens": added})


def _layout(tok: Tokenizer, allow_special: bool) -> dict[str, Any]:
    numbering = tok.numbering or Numbering(tok.ids)
    spare = {token: i for i, token in numbering.spare.items()}
    vocab = {visible_spelling(token): i for token, i in zip(tok.vocab, tok.ids)}
    extra = {visible_spelling(token): i for token, i in spare.items()} | tok.special
    if tok.base == "chars":  # without a token for it, Hugging Face would drop an unseen character silently
        extra[UNSEEN] = tok.next_id
    if clash := vocab.keys() & extra.keys():
        raise ValueError(f"Hugging Face cannot tell the special token {min(clash)!r} from the ordinary one")
    pattern = {"Regex": for_huggingface(tok.split)}
    steps: list[dict[str, Any]] = [
        {"type": "Split", "pattern": pattern, "behavior": "Isolated", "invert": False}
    ]
    decoder: dict[str, Any] = {"type": "Fuse"}
    if tok.base == "bytes":
        decoder = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": False, "use_regex": False}
        steps.append(decoder)
    added = [
        {"id": i, "content": name, **AS_TYPED, "lstrip": name in numbering.absorbing}
        for name, i in tok.special.items()
    ]
    return {
        "version": "1.0",
        "added_tokens": added if allow_special else [],  # only these are looked for in a text
        "pre_tokenizer": {"type": "Sequence", "pretokenizers": steps},
        "decoder": decoder,
        "model": {
            "type": "BPE",
            "unk_token": UNSEEN if tok.base == "chars" else None,
            "vocab": vocab | extra,
            "merges": [[visible_spelling(left), visible_spelling(right)] for left, right, _ in tok.merges],
        },
    }
