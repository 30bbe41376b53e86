"""A tokenizer.json, behind the methods of our own `Tokenizer`. The file is kept just as it came."""

import json
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from copy import copy
from functools import cached_property
from itertools import chain
from typing import Any, Self
from warnings import warn

from ..encoding import Cache
from ..special import allowed_names
from ..splitting import Split
from ..storage import FORMAT, OPENED_VERSION, FilePath, write_whole
from ..terms import Learn, Merge, Token, lacks_byte, look_up, valid_text, whole_number
from ..tokenizer import Tokenizer
from . import extending, folder, merge_by_merge, rewriting
from .library import Part
from .model import Model, refuse_other_models
from .readable import ReadableTokens
from .spelling import spelled_bytes
from .stages import Piece, Stages

_CACHES = ["_known_pieces", "_known_words", "_tokens_by_id"]
_FOR_THIS_LIMIT = ["vocab", "ids", "merges", "next_id", "files"]


@Tokenizer.register
class Opened:
    """Get one from `from_huggingface`. Its tokens are bytes, or else text with a space for each ▁.

    It has the methods of a `Tokenizer`, and counts as one for `isinstance`. It shares only the merge loop
    with that class, because here `stages` does the splitting and `model` holds the merges.
    """

    def __init__(self, files: folder.Files, counts: Sequence[int] = (), layout: Part | None = None) -> None:
        """`counts` are those of the last merges, which `extend` made. `layout` is tokenizer.json, if parsed."""
        layout = json.loads(files[folder.TOKENIZER]) if layout is None else layout
        refuse_other_models(layout["model"])
        self.given_files = dict(files)
        self.chat_templates, self.roles = folder.chat_templates(files), folder.roles(files, layout)
        added = folder.added_tokens(files, layout, self.roles)
        self.stages = Stages(layout | {"added_tokens": added}, layout["model"]["vocab"])
        self.model = Model(layout["model"], self.stages.in_bytes, self.stages.space)
        self.base = "bytes" if self.stages.in_bytes else "chars"
        self.special = self.stages.special
        self.limit = len(self.model.made)  # how many of the merges are in use
        self._counts = dict(zip(reversed(range(self.limit)), reversed(counts)))

    # Encoding.

    def encode(
        self, text: str, allow_special: bool | Collection[str] | None = None, *, markers: bool = False
    ) -> list[int]:
        """Return the IDs of `text`, with no start or end token, and with special tokens as text unless allowed.

        `markers` gives just what the library gives by default: the file's start and end tokens, its truncation
        and padding, and the IDs of special tokens in the text, unless `allow_special` is False.
        """
        allowed = allowed_names(markers if allow_special is None else allow_special, self.special)
        ids = self.encode_pieces(self.stages.pieces(valid_text(text), allowed), strict=not markers)
        return self.stages.finish(ids) if markers else ids

    def encode_pieces(self, pieces: list[Piece], strict: bool) -> list[int]:
        """Return the IDs of what `stages.pieces` gave. If `strict`, a byte that has no ID is an error."""
        ids: list[int] = []
        known = self._known_pieces
        for piece in pieces:
            ids += known[piece] if isinstance(piece, str) else [piece]
        if self.model.drops_letters and min(ids, default=0) < 0:
            self.report_dropped(chr(~next(i for i in ids if i < 0)), strict)
            return [i for i in ids if i >= 0]
        return ids

    def _encode_piece(self, piece: str) -> list[int]:
        if not self.model.word_start:
            return self.encode_chunk(piece)
        return list(chain.from_iterable(map(self._known_words.__getitem__, self.model.words(piece))))

    def encode_chunk(self, chunk: str) -> list[int]:
        """Return the IDs of one chunk. If the file leaves a letter out, they end with `~ord(letter)`."""
        if (whole := self.model.whole(chunk, self.limit)) is not None:
            return [whole]
        letters, dropped = self.model.letters(chunk)
        ids = self.model.merge(letters, self.limit)
        return [*ids, ~ord(dropped[0])] if dropped else ids

    def report_dropped(self, letter: str, strict: bool) -> None:
        """Raise or warn about a letter that has no ID. The library would leave it out without a word."""
        if self.base == "chars":
            warn(f"{letter!r} (U+{ord(letter):04X}) has no ID in this file, and is left out", stacklevel=4)
        elif strict:
            raise lacks_byte(spelled_bytes(letter)[0])
        else:
            warn(f"{lacks_byte(spelled_bytes(letter)[0])}, so it is left out", stacklevel=4)

    def decode(self, ids: Iterable[int]) -> str:
        """Return the text that the file's decoder makes of `ids`. What its normalizer changed stays changed."""
        look_up(ids := list(ids), self._tokens_by_id)  # this refuses what is not an ID
        added, names = self.stages.names, self.model.names
        return self.stages.decode([added[i] if i in added else names[i] for i in map(int, ids)])

    # Cutting and counting.

    def tokens(self, text: str) -> list[Any]:
        return self.spell(self.encode(text))

    def spell(self, ids: Iterable[int]) -> list[Any]:
        """Return the tokens of some IDs. Two may read alike, as a letter and its fallback byte do."""
        return list(map(self._readable.__getitem__, ids))

    def uses(self, text: str) -> Counter[Any]:
        return Counter(self.tokens(text))

    def token_counts(self, text: str) -> list[int]:
        return merge_by_merge.token_counts(self, text)

    def count_chunks(self, texts: Iterable[str]) -> dict[Any, int]:
        """Count each chunk, as the file spells it. An added token is a chunk too, and stands as its ID."""
        counts: Counter[Piece] = Counter()
        for text in texts:
            for piece, times in Counter(self.stages.pieces(text)).items():
                for word in self.model.words(piece) if isinstance(piece, str) else [piece]:
                    counts[word] += times
        return counts

    # The vocabulary. Each part is worked out when first asked for, as encoding needs none of them.

    @property
    def alphabet(self) -> list[Any]:
        return self._readable.alphabet

    @cached_property
    def ids(self) -> Sequence[int]:
        return list(dict.fromkeys([*self._readable.letter_ids, *self.model.made[: self.limit]]))

    @cached_property
    def vocab(self) -> list[Any]:
        return self.spell(self.ids)

    @cached_property
    def merges(self) -> list[Merge]:
        return self._readable.merges[: self.limit]

    @property
    def pairs(self) -> list[tuple[Any, Any]]:
        return [(left, right) for left, right, _ in self.merges]

    @cached_property
    def split(self) -> Split:
        """The pattern that makes its chunks. Where no one pattern does, the names of the file's steps."""
        steps = ", then ".join(step["type"] for step in self.stages.steps("pre_tokenizer"))
        return self.stages.split or steps or "none"

    def every_id(self) -> set[int]:
        """Return all of its IDs, with those of added tokens and of tokens that no merge makes."""
        return {i for i in self.model.names if self.model.holds(i, self.limit)} | self.stages.names.keys()

    @property
    def vocab_size(self) -> int:
        return len(self.every_id())

    @cached_property
    def next_id(self) -> int:
        return max(self.every_id(), default=-1) + 1

    def id_of(self, token: Token) -> int | None:
        for name in self.model.spelling.names(token):
            i = self.model.vocab.get(name)
            if i is not None and name not in self.special and self.model.holds(i, self.limit):
                return i
        text = token.decode(errors="replace") if isinstance(token, bytes) else token
        return None if text in self.special else self.stages.ids.get(text)

    def token_of(self, i: int) -> Any:
        return look_up([i], self._tokens_by_id)[0]

    # Fewer merges, and more.

    def after(self, merges: int) -> Self:
        """Return this tokenizer with only its first `merges` merges. Every ID stays as it is."""
        earlier = copy(self)
        earlier._readable = self._readable  # so that the tokens are read once, for all the copies
        earlier.limit = min(self.limit, whole_number(merges, "merges"))
        for name in _FOR_THIS_LIMIT:
            vars(earlier).pop(name, None)
        return earlier

    def trained_further(self, counts: Mapping[Piece, int], learn: Learn, special: list[str]) -> "Opened":
        return extending.trained_further(self, counts, learn, special)

    # Its files.

    @cached_property
    def files(self) -> dict[str, str]:
        """The texts of its folder, by name. They are as they came, unless `after` has taken merges away."""
        if self.limit == len(self.model.made):
            return self.given_files
        rewriting.refuse_ordinary_names(self, self.stages.ids.keys() - self.model.vocab.keys())
        return self.given_files | {folder.TOKENIZER: folder.written(rewriting.current_layout(self))}

    @property
    def counts(self) -> list[int]:
        """How often the pair of each added merge occurred, when it was chosen."""
        return [self._counts[rank] for rank in sorted(self._counts) if rank < self.limit]

    def save(self, path: FilePath) -> None:
        """Write one JSON file that holds all of its files. It is replaced whole or not at all."""
        saved = {"format": FORMAT, "version": OPENED_VERSION, "counts": self.counts, "files": self.files}
        write_whole(path, folder.written(saved))

    # Caches. Each is made when it is first needed.

    @cached_property
    def _readable(self) -> ReadableTokens:
        return ReadableTokens(self.model, self.stages, self._counts)

    @cached_property
    def _known_pieces(self) -> Cache:
        return Cache(self._encode_piece)

    @cached_property
    def _known_words(self) -> Cache:
        return Cache(self.encode_chunk)

    @cached_property
    def _tokens_by_id(self) -> dict[int, Any]:
        return {i: self._readable[i] for i in self.every_id()}

    def __getstate__(self) -> dict[str, Any]:
        return {name: part for name, part in vars(self).copy().items() if name not in _CACHES}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Opened) and self._parts() == other._parts()

    def _parts(self) -> tuple[object, ...]:
        model, limit = self.model, self.limit
        vocab = {name: i for name, i in model.vocab.items() if model.holds(i, limit)} | self.stages.ids
        options = model.spelling, model.unknown, model.fuse_unknown, model.whole_first
        stages = self.stages.layout | {"added_tokens": self.stages.added}
        return vocab, model.pairs[:limit], self.counts, options, self.given_files | {folder.TOKENIZER: stages}

    def __repr__(self) -> str:
        return f"<Tokenizer, opened: {len(self.alphabet)} {self.base}, {self.limit} merges>"
