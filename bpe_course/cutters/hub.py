"""Hugging Face tokenizers. The `tokenizers` library is imported only when one is asked for."""

import json
from collections import Counter
from pathlib import Path
from typing import Any
from unicodedata import normalize

from bpe_core import Tokenizer
from bpe_core.interop.folder import read_text
from bpe_core.interop.library import as_value_error
from bpe_core.interop.spelling import Spelling
from bpe_core.interop.stage_limits import refuse_runaway_stages
from bpe_core.storage import FORMAT
from bpe_core.terms import valid_text

from ..data.hub import tokenizer_file
from ..data.places import DataUnavailable
from . import as_cutter
from .protocol import Count, Cut, Cutter


class HubTokenizer(Cutter):
    """A tokenizer from a hub name, a tokenizer.json or a folder that holds one."""

    def __init__(self, name: str) -> None:
        self.library = _load(name)
        saved = json.loads(self.library.to_str())
        model = saved["model"]
        self.layout = saved | {"model": {"type": model["type"]}}  # all but the vocabulary
        refuse_runaway_stages(self.layout)
        self._unknown = model.get("unk_id", self.library.token_to_id(model.get("unk_token") or ""))
        in_bytes = '"ByteLevel"' in json.dumps(saved["pre_tokenizer"])
        fallback = bool(model.get("byte_fallback"))
        self.spelling = Spelling(in_bytes, "▁" if fallback else "", fallback)

    @property
    def rows(self) -> int:
        return int(self.library.get_vocab_size())

    def count(self, text: str) -> Count:
        return super().count(text)._replace(lost=self.lost(text))

    def given_back(self, text: str) -> str:
        return str(self.library.decode(self._encode(valid_text(text)).ids, skip_special_tokens=False))

    def cut(self, text: str) -> Cut:
        """Return the tokens of `text` and their IDs. An unknown token has no ID, and shows the text that it hides."""
        text = valid_text(text)
        encoded = self._encode(text)
        ids = [None if i == self._unknown else i for i in encoded.ids]
        found, plain = zip(ids, encoded.tokens, encoded.offsets), self.spelling.read
        return Cut([text[slice(*span)] if i is None else plain(token) for i, token, span in found], ids)

    def lost(self, text: str) -> int:
        """Count the characters, other than spaces, that no known token stands for. Some are dropped unmarked."""
        text, deleted = valid_text(text), 0
        if self.library.normalizer:
            tidied = self.library.normalizer.normalize_str(text)
            text, deleted = tidied, (_ingredients(text) - _ingredients(tidied)).total()
        encoded = self._encode(text)
        left = list(text)
        for i, (start, end) in zip(encoded.ids, encoded.offsets):
            left[start:end] = text[start:end] if i == self._unknown else " " * (end - start)
        return deleted + len("".join("".join(left).split()))

    def _encode(self, text: str) -> Any:
        with as_value_error("cannot encode the text"):
            return self.library.encode(text, add_special_tokens=False)


def named_tokenizer(name: str) -> Cutter:
    """Return the tokenizer that a person names: a file that this course saved, or one of Hugging Face's."""
    if not name:
        raise ValueError(
            "Give the path of a tokenizer, or a name on Hugging Face like openai-community/gpt2."
        )
    file = tokenizer_file(name)
    return as_cutter(Tokenizer.load(file)) if _is_ours(file) else HubTokenizer(name)


def _ingredients(text: str) -> Counter[str]:
    """Count the letters and marks of a text. Lower-casing it, or joining a letter to its accent, changes none."""
    return Counter("".join(normalize("NFKD", text).casefold().split()))


def _load(name: str) -> Any:
    import tokenizers

    file = tokenizer_file(name)
    try:
        loaded = tokenizers.Tokenizer.from_str(read_text(file))
    except Exception as error:  # the library raises plain Exception
        cause = str(error).strip().partition("\n")[0]
        if _is_ours(file):
            cause = "it is in this course's own format, which bpe_core.Tokenizer.load opens"
        raise DataUnavailable(f"{name} could not be loaded ({cause}).") from None
    loaded.no_truncation()  # either of these, saved in the file, would falsify every count
    loaded.no_padding()
    loaded.encode_special_tokens = True  # "<s>" is text, unless the model itself has it as a piece
    return loaded


def _is_ours(file: Path) -> bool:
    with file.open("rb") as opened:
        return FORMAT.encode() in opened.read(200)
