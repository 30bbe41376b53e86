"""Count the bytes (lesson 7)."""

from collections.abc import Iterator

import bpe_core as bpe
from bpe_core.terms import BYTES

from ....views.markup import join, tag
from ..dice import LETTERS, Dice
from .notation import ROOM, blanks, cut, grid, listed
from .question import Kind, Question

RANGES = ["0 to 127", "128 to 2,047", "2,048 to 65,535", "65,536 or more"]
ACCENTED = "éñüç"  # these take two bytes, although their code points would fit into one
SIGNS = "€™√♪→"  # these take three bytes, and no two of them begin with the same two bytes
BY_SIZE = [LETTERS, "λπΩЖЯ", SIGNS, "🍓🌙🎈🐟🔑"]  # characters of one, two, three and four bytes


def draw(dice: Dice) -> Iterator[Question]:
    """Yield questions with ten characters: all four sizes, a space, an accent, and one sign twice."""
    while True:
        sign = dice.pick(SIGNS)
        always = [sign, " ", dice.pick(ACCENTED), dice.pick(LETTERS), dice.pick(BY_SIZE[3])]
        others = [dice.pick(dice.pick(BY_SIZE)) for _ in range(4)]
        text = "".join(dice.shuffled([sign, *always, *others]))
        if len(set(text)) == len(text) - 1 and text == text.strip():
            yield _question(text, sign)


def _question(text: str, sign: str) -> Question:
    asked = join(
        grid({"Code point": RANGES, "Bytes in UTF-8": [1, 2, 3, 4]}),
        tag("p", "(a) How many bytes does this text take in UTF-8?"),
        grid(
            {
                "Text": (cut([character]) for character in text),
                "Code point": (f"{ord(character):,}" for character in text),
                "Working": [""] * len(text),
            }
        ),
        tag(
            "p",
            "(b) A tokenizer starts from the 256 bytes. Its only merge glues the first two bytes of ",
            cut([sign]),
            ". In this text, that pair of bytes occurs only inside ",
            cut([sign]),
            ". How many tokens does the text take?",
        ),
        ROOM,
        blanks("(a) Bytes:", "(b) Tokens:"),
    )
    tok = bpe.Tokenizer(BYTES, [(sign.encode()[:1], sign.encode()[1:2])])
    sizes = [len(tok.after(0).encode(character)) for character in text]
    size, tokens = sum(sizes), len(tok.encode(text))
    return Question(
        asked,
        answer=[f"(a) {size} bytes", f"(b) {tokens} tokens"],
        working=[
            join("Bytes: ", listed(sizes)),
            join("The merge fires in each ", cut([sign]), f": {size} − {size - tokens}"),
        ],
        mistakes=[
            f"(a) Characters, not bytes: {len(text)}",
            f"(b) Firing only once: {size - 1}",
            join("(b) ", cut([sign]), f" as one token: {size - 4}"),
        ],
        parts=[size],
    )


KIND = Kind(
    "Count the bytes",
    3,
    "Give 2 points for (a), or 1 if the working has just one mistake, in a character's bytes or in the sum. "
    "Give 1 point for (b) if it is 2 less than the student's own answer to (a).",
    draw,
)
