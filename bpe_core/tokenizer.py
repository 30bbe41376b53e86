"""A tokenizer is a starting alphabet, an ordered list of merges and a way to split."""

from abc import ABCMeta
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from copy import copy
from functools import cached_property
from itertools import count, islice
from typing import Any, Self, cast

import regex

from . import storage
from .encoding import Cache, Ranks, apply_merges
from .numbering import Numbering
from .special import Special, allowed_names, between_special, number_special
from .splitting import Split, count_chunks, fine_cut, rough_cut, valid_split
from .terms import BYTES, Learn, Merge, Token, lacks_byte, look_up, valid_text, whole_number


class Tokenizer(metaclass=ABCMeta):  # noqa: B024  (so that a class with the same methods can count as one)
    """Turns text into IDs and back. Get one from `train` or `Tokenizer.load`, and treat it as read-only.

    IDs count through the alphabet, then the merges, then the special tokens, unless it has a `numbering`.
    """

    def __init__(
        self,
        alphabet: Iterable[Token],
        merges: Iterable[Sequence[Any]],
        *,
        split: Split = "none",
        special: Special = (),
        numbering: Numbering | None = None,
    ) -> None:
        self.alphabet: list[Any] = list(alphabet)
        self.merges = [Merge(*merge) for merge in merges]
        self.split = valid_split(split)
        self.base = _base_of(self.alphabet, may_lack_bytes=numbering is not None)
        self._places, self._ranks, self._made = _tables(self.alphabet, self.merges)
        has_every_byte = self.base == "bytes" and len(self.alphabet) == 256
        self._byte_places = bytes(self._places[byte] for byte in BYTES) if has_every_byte else b""
        self.vocab = list(self._places)
        self.special = number_special(special, len(self.vocab), least=0 if numbering else len(self.vocab))
        self.numbering = numbering.checked(len(self.vocab), self.special).if_needed() if numbering else None
        # Whether replaying the merges is known to build every token from its letters. `train` sets this.
        self.builds_every_token = False

    # Encoding, from a whole text down to one chunk. Until its last step it works on places in `vocab`,
    # which are also the IDs unless there is a numbering.

    def encode(
        self, text: str, allow_special: bool | Collection[str] = False, *, markers: bool = False
    ) -> list[int]:
        """Return the IDs of `text`. A special token's name is ordinary text, unless it is allowed.

        `markers` adds the start and end tokens that an opened file asks for. Our tokenizers ask for none.
        """
        # Mostly no special token is allowed. Then `parts` is empty, and `last` is the whole text.
        *parts, last = between_special(valid_text(text), allowed_names(allow_special, self.special))
        ids: list[int] = []
        for ordinary, name in zip(parts[::2], parts[1::2]):
            if self.numbering and name in self.numbering.absorbing:
                ordinary = regex.sub(r"(?r)\s+\Z", "", ordinary)  # (?r) searches from the end
            ids += [*self._encode_ordinary(ordinary), self.special[name]]
        rest = self._encode_ordinary(last)
        return ids + rest if ids else rest  # a long list is not copied for nothing

    def _encode_ordinary(self, text: str) -> list[int]:
        """Return the IDs of a text that has no special token in it."""
        places = self._cut_text(text)
        if self.base == "chars" and (unseen := next((chr(~i) for i in places if i < 0), None)):
            raise ValueError(f"{unseen!r} (U+{ord(unseen):04X}) has no ID: it was not in the training text")
        return list(map(self.ids.__getitem__, places)) if self.numbering else places

    def _cut_text(self, text: str) -> list[int]:
        """Cut a text into words, and join up the tokens of each."""
        cut_word = self._known_words.__getitem__  # this calls `_cut_word` for a word that it has not met
        places: list[int] = []
        for tokens in map(cut_word, rough_cut(text, self.split)):
            places += tokens
        return places

    def _cut_word(self, word: str) -> list[int]:
        """Cut a word into chunks, such as " cat" and ",", and join up the tokens of each."""
        known_chunks = self._known_chunks  # this calls `_cut_chunk` for a chunk that it has not met
        places = []
        for chunk in fine_cut(word, self.split):
            places += known_chunks[chunk]
        return places

    def _cut_chunk(self, chunk: str) -> list[int]:
        """Cut one chunk into tokens."""
        letters = chunk.encode() if self.base == "bytes" else chunk
        # Most chunks are tokens already, and then the merges would only arrive at that token.
        whole = self._places.get(letters)
        if whole is not None and self.builds_every_token and whole < len(self.vocab):
            return [whole]
        return self.merge_letters(letters)

    def merge_letters(self, letters: Any) -> list[int]:
        """Apply the merges to some bytes or characters, and return each token's place in `vocab`."""
        if self._byte_places:  # `translate` looks up all the bytes in one call
            places = list(letters.translate(self._byte_places))
        elif self.base == "chars":
            # An unseen character gets ~n, which is -1 - n. No merge uses it, and ~ turns it back again.
            places = [self._places.get(letter, ~ord(letter)) for letter in letters]
        elif lacking := [value for value in letters if BYTES[value] not in self._places]:
            raise lacks_byte(lacking[0])
        else:
            places = [self._places[BYTES[value]] for value in letters]
        return apply_merges(places, self._ranks, self._made, len(self.merges))

    def decode(self, ids: Iterable[int]) -> str:
        """Return the text that `ids` stand for. Bytes are joined first; part of a character becomes U+FFFD."""
        tokens = look_up(ids, self._tokens_by_id)
        return b"".join(tokens).decode(errors="replace") if self.base == "bytes" else "".join(tokens)

    # Cutting and counting.

    def tokens(self, text: str) -> list[Any]:
        """Return the pieces of `text`, as str or bytes. A character without an ID is a piece of its own."""
        return self._spell(self._cut_text(valid_text(text)))

    def uses(self, text: str) -> Counter[Any]:
        """Count each token in `text`. This is `Counter(tokens(text))`, without the long list in between."""
        uses: dict[int, int] = {}
        for chunk, times in self.count_chunks([valid_text(text)]).items():
            for i in self._cut_chunk(chunk):
                uses[i] = uses.get(i, 0) + times
        return Counter(dict(zip(self._spell(uses), uses.values())))

    def token_counts(self, text: str) -> list[int]:
        """Return the number of tokens in `text` after 0, 1, ... merges, for the price of one encoding."""
        uses = self.uses(text)
        totals = [uses.total()]
        for left, right, _ in reversed(self.merges):  # undo each merge, the last one first
            undone = uses[left + right]  # each use of its token turns back into one use of each part
            uses[left] += undone
            uses[right] += undone
            totals.append(totals[-1] + undone)
        return totals[::-1]

    def count_chunks(self, texts: Iterable[str]) -> dict[Any, int]:
        """Count how often each distinct chunk occurs, in the order first met."""
        return count_chunks(texts, self.split)

    def _spell(self, places: Iterable[int]) -> list[Any]:
        return [self.vocab[i] if i >= 0 else chr(~i) for i in places]

    # The vocabulary.

    @property
    def ids(self) -> Sequence[int]:
        """The ID of each token of `vocab`."""
        return self.numbering.ids if self.numbering else range(len(self.vocab))

    @property
    def vocab_size(self) -> int:
        """The number of tokens, special ones included."""
        return len(self.vocab) + len(self.special) + len(self._spare)

    @property
    def next_id(self) -> int:
        """The highest ID plus one, which is the number of rows that a model's table needs."""
        return max([-1, *self.ids, *self.special.values(), *self._spare]) + 1

    @property
    def pairs(self) -> list[tuple[Any, Any]]:
        """The merges without their counts, as the functions in `plain` take them."""
        return [(left, right) for left, right, _ in self.merges]

    @property
    def _spare(self) -> Mapping[int, Any]:
        return self.numbering.spare if self.numbering else {}

    def id_of(self, token: Token) -> int | None:
        """Return the ID of one ordinary token, or None if it is not in the vocabulary."""
        place = self._places.get(token, len(self.vocab))
        return self.ids[place] if place < len(self.vocab) else None

    def token_of(self, i: int) -> Any:
        """Return the token that has an ID, as str or bytes. For a special token, that is its name."""
        return look_up([i], self._tokens_by_id)[0]

    # Fewer merges, and more.

    def after(self, merges: int) -> Self:
        """Return this tokenizer as it stood after `merges` merges (all of them, if it has fewer)."""
        earlier = copy(self)  # the tables are shared, and the shorter list of merges limits their use
        earlier.merges = self.merges[: whole_number(merges, "merges")]
        dropped = len(self.merges) - len(earlier.merges)
        earlier.vocab = self.vocab[: len(self.vocab) - dropped]
        if self.numbering:
            earlier.numbering = self.numbering._replace(ids=self.ids[: len(earlier.vocab)]).if_needed()
        else:
            earlier.special = {name: i - dropped for name, i in self.special.items()}
        return earlier

    def trained_further(self, counts: Mapping[str, int], learn: Learn, special: list[str]) -> "Tokenizer":
        """Return this tokenizer with more merges and special tokens. `extend` is the way to call this."""
        seen = "".join(set().union(*counts))
        letters: set[Any] = set(seen) if self.base == "chars" else {BYTES[value] for value in seen.encode()}
        unseen = sorted(letters - set(self.alphabet))
        tok = self._with(unseen, [], []) if unseen else self
        # The trainer takes strings, so each old token goes in as the one character that has its number.
        runs = {"".join(map(chr, tok._cut_chunk(chunk))): times for chunk, times in counts.items()}
        glue = b"".join if tok.base == "bytes" else "".join
        return tok._with([], learn(runs, lambda run: glue([tok.vocab[ord(c)] for c in run])), special)

    def _with(self, letters: list[Token], merges: list[Merge], special: list[str]) -> "Tokenizer":
        """Return this tokenizer with these added. They take the next free IDs, in this order."""
        free = count(self.next_id)
        ids = [*self.ids[: len(self.alphabet)], *islice(free, len(letters))]
        ids += [*self.ids[len(self.alphabet) :], *islice(free, len(merges))]
        grown = Tokenizer(
            [*self.alphabet, *letters],
            [*self.merges, *merges],
            split=self.split,
            special=self.special | dict(zip(special, free)),
            numbering=self.numbering._replace(ids=ids) if self.numbering else Numbering(ids),
        )
        grown.builds_every_token = self.builds_every_token
        return grown

    # Saving and loading.

    def save(self, path: storage.FilePath) -> None:
        """Write this tokenizer as JSON. The file is replaced whole or not at all."""
        storage.write(path, self.alphabet, self.merges, self.split, self.special, self.numbering)

    @classmethod
    def load(cls, path: storage.FilePath) -> Self:
        """Read a file that `save` wrote."""
        with storage.reading(path) as saved:
            if saved["version"] < storage.OPENED_VERSION:
                return cls(**storage.parts(saved))
            from .interop.opening import restore  # the file holds somebody else's tokenizer

            return cast(Self, restore(saved))

    # Caches. Each is made when it is first needed.

    @cached_property
    def _known_words(self) -> Cache:
        return Cache(self._cut_word)

    @cached_property
    def _known_chunks(self) -> Cache:
        return Cache(self._cut_chunk)

    @cached_property
    def _tokens_by_id(self) -> dict[int, Any]:
        names = {i: name.encode() if self.base == "bytes" else name for name, i in self.special.items()}
        return {**dict(zip(self.ids, self.vocab)), **names, **self._spare}

    def __getstate__(self) -> dict[str, Any]:
        """A copy or a pickle leaves the caches behind, as they hold the texts that were encoded."""
        caches = ("_known_words", "_known_chunks", "_tokens_by_id")
        return {name: part for name, part in vars(self).copy().items() if name not in caches}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tokenizer) and self._parts() == other._parts()

    def _parts(self) -> tuple[object, ...]:
        split = self.split if isinstance(self.split, str) else (self.split.pattern, self.split.flags)
        return self.alphabet, self.merges, split, self.special, self.numbering

    def __repr__(self) -> str:
        size = f"{len(self.alphabet)} {self.base}, {len(self.merges)} merges"
        return f"<Tokenizer: {size}, split={self.split!r}>"


def _base_of(alphabet: list[Any], may_lack_bytes: bool) -> str:
    """Say whether an alphabet is one of "bytes" or of "chars"."""
    if len(alphabet) == len(set(alphabet)):
        if set(alphabet) == set(BYTES) or (alphabet and may_lack_bytes and set(alphabet) < set(BYTES)):
            return "bytes"
        if all(isinstance(c, str) and len(c) == 1 and c == valid_text(c) for c in alphabet):
            return "chars"
    raise ValueError("alphabet takes single characters, or all 256 single bytes, each once")


def _tables(alphabet: list[Any], merges: list[Merge]) -> tuple[dict[Any, int], Ranks, list[int]]:
    """Return the place of every token in the vocabulary, and the `ranks` and `made` of `encoding.py`."""
    numbers = list(range(len(alphabet) + len(merges)))  # all three tables share these, which saves memory
    places, made = dict(zip(alphabet, numbers)), numbers[len(alphabet) :]
    ranks = {}
    for rank, (left, right, _) in zip(numbers, merges):
        try:
            ranks[places[left], places[right]] = rank
        except KeyError as unknown:
            raise ValueError(f"merge {rank + 1} uses the unknown token {unknown}") from None
        if (token := left + right) in places:
            raise ValueError(f"merge {rank + 1} makes {token!r}, which is a token already")
        places[token] = made[rank]
    return places, ranks, made
