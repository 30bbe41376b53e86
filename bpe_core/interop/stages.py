"""Every stage of a tokenizer.json but the merges. Hugging Face's `tokenizers` library runs them."""

from collections.abc import Collection, Iterator
from functools import cached_property
from itertools import count, cycle
from threading import local
from typing import Any

from ..splitting import Split
from .dialects import split_of
from .library import Part, as_value_error, library_with, steps_in
from .stage_limits import refuse_runaway_stages

Piece = str | int  # a chunk, as the file spells it, or the ID of an added token

_HOLE = 2**32 - 1  # no token has this ID
_MOST_READERS = 8


class Stages:
    """What comes before the merges (added tokens, normalizer, pre_tokenizer) and after them."""

    def __init__(self, layout: Part, vocab: dict[str, int]) -> None:
        self.layout = {name: part for name, part in layout.items() if name != "model"}
        added = [token for token in layout.get("added_tokens") or [] if token["content"]]
        self._readers: dict[frozenset[str], _Reader] = {}
        truncation = self.layout.get("truncation")  # a stride adds overlapping copies, which we never use
        self._library = library_with(self.layout | {"truncation": truncation and truncation | {"stride": 0}})
        refuse_runaway_stages(self.layout)
        # Whatever IDs the file notes, the library counts on from the size of the vocabulary.
        free, contents = count(len(vocab)), dict.fromkeys(token["content"] for token in added)
        self.ids = {name: vocab[name] if name in vocab else next(free) for name in contents}
        self.added: list[Part] = [token | {"id": self.ids[token["content"]]} for token in added]
        self.special = {
            token["content"]: self.ids[token["content"]] for token in self.added if token["special"]
        }
        # An added token that is matched after normalising is also decoded in that form.
        self.names = {i: self._library.id_to_token(self._library.token_to_id(n)) for n, i in self.ids.items()}

    def __reduce__(self) -> tuple[Any, ...]:
        return Stages, (self.layout, self.ids)

    def pieces(self, text: str, allowed: Collection[str] = ()) -> list[Piece]:
        """Return the chunks and added tokens of `text`. A special token that is not `allowed` is plain text."""
        if (reader := self._readers.get(key := frozenset(allowed))) is None:
            if len(self._readers) >= _MOST_READERS:
                self._readers.clear()
            reader = self._readers[key] = _Reader(self, self.special.keys() - key)
        return reader.pieces(text)

    def plain_pieces(self, text: str) -> list[Piece]:
        """Return the chunks of `text`, taking every added token as plain text, special or not."""
        return self._plain_reader.pieces(text)

    @cached_property
    def _plain_reader(self) -> "_Reader":
        return _Reader(self, self.ids.keys())

    def finish(self, ids: list[int]) -> list[int]:
        """Return `ids` with the file's start and end tokens, and cut or padded if the file says so."""
        from tokenizers import Encoding

        holes = Encoding()
        holes.pad(len(ids), pad_id=_HOLE)
        with as_value_error("cannot add the file's markers"):
            frame = self._library.post_process(holes).ids
        from_left = (self.layout.get("truncation") or {}).get("direction") == "Left"
        kept = cycle(ids[-frame.count(_HOLE) :] if from_left else ids)
        return [next(kept) if i == _HOLE else i for i in frame]

    def decode(self, names: list[str]) -> str:
        decoder = self._library.decoder
        return str(decoder.decode(names)) if decoder and names else " ".join(names)

    def is_one_chunk(self, text: str) -> bool:
        """Say whether the file's pre-tokenizer leaves `text` in one piece."""
        splitter = self._library.pre_tokenizer
        return splitter is None or len(splitter.pre_tokenize_str(text)) <= 1

    def steps(self, stage: str) -> list[Part]:
        return list(steps_in(self.layout.get(stage)))

    @property
    def in_bytes(self) -> bool:
        return any(
            step["type"] == "ByteLevel" for step in self.steps("normalizer") + self.steps("pre_tokenizer")
        )

    @property
    def space(self) -> str:
        """The sign that the file writes for a space, or "" if it has none."""
        for step in self.steps("normalizer") + self.steps("pre_tokenizer"):
            match step:
                case {"type": "Metaspace", "replacement": str(sign)}:
                    return sign
                case {"type": "Replace", "pattern": {"String": " "} | {"Regex": " "}, "content": str(sign)}:
                    if len(sign) == 1 and sign != " ":
                        return sign
        return ""

    @property
    def adds_space(self) -> bool:
        """Whether the file puts a space before a text, so that its first word is like any other."""
        return any(isinstance(piece, str) and piece[0] in (self.space, "Ġ") for piece in self.pieces("a")[:1])

    @cached_property
    def split(self) -> Split | None:
        """The one pattern that makes the file's chunks, if there is one."""
        return None if self.space else split_of(self.steps("pre_tokenizer"))

    def beyond_a_split(self) -> Iterator[str]:
        """Yield the parts that do more to a text than one pattern and plain special tokens can."""
        for step in self.steps("normalizer"):
            yield f"normalizer ({step['type']})"
        if self.split is None:
            yield "pre_tokenizer"
        if odd := [t for t in self.added if t["single_word"] or t["rstrip"] or not t["special"]]:
            yield f"added token {odd[0]['content']!r}"


class _Reader:
    """Gets a text's pieces. It has the library encode the text with no vocabulary, and listens in."""

    def __init__(self, stages: Stages, as_text: Collection[str]) -> None:
        from tokenizers.pre_tokenizers import PreTokenizer, Sequence

        added = [
            token | {"special": token["content"] in as_text} if as_text else token for token in stages.added
        ]
        before = {name: stages.layout.get(name) for name in ["normalizer", "pre_tokenizer"]}
        self.library, self.tap = library_with(before | {"added_tokens": added}), _Tap()
        self.library.encode_special_tokens = bool(as_text)
        steps = [self.library.pre_tokenizer, PreTokenizer.custom(self.tap)]
        self.library.pre_tokenizer = Sequence([step for step in steps if step is not None])
        self.ids = {self.library.token_to_id(name): i for name, i in stages.ids.items()}

    def pieces(self, text: str) -> list[Piece]:
        with as_value_error("fails on this text"):
            self.library.encode(text, add_special_tokens=False)
        splits, self.tap.splits = self.tap.splits, []
        return [self.ids[added[0].id] if added else chunk for chunk, _, added in splits if chunk or added]


class _Tap(local):
    """A last pre-tokenizer step that changes nothing. Each thread sees its own `splits`."""

    splits: list[Any]

    def pre_tokenize(self, pieces: Any) -> None:
        self.splits = pieces.get_splits("normalized", "byte")
