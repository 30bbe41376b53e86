"""Do three merges (lesson 2)."""

from collections.abc import Iterator
from typing import NamedTuple

import bpe_core as bpe
from bpe_core.plain import count_pairs, merge
from bpe_core.terms import Pair

from ....views.markup import join, tag
from ..dice import Dice
from .notation import ROOM, blanks, cut, listed, pair, spelled
from .question import Kind, Question, lengths

MERGES = 3
LENGTH = 16
TOKENS_LEFT = 9  # so every student glues seven times


class Round(NamedTuple):
    """One round of count, pick and glue."""

    before: list[str]
    winner: Pair[str]
    after: list[str]

    def tied(self) -> list[Pair[str]]:
        """Return the other pairs that are as common as the winner."""
        counts = count_pairs(self.before)
        return [other for other in counts if other != self.winner and counts[other] == counts[self.winner]]

    def winner_without_overlaps(self) -> Pair[str]:
        """Return the pair that a student picks who counts a+a only once in a | a | a."""
        return min(count_pairs(self.before), key=lambda other: len(merge(self.before, other)))


def draw(dice: Dice) -> Iterator[Question]:
    """Yield questions in which a tie decides one round, overlaps another, and a merge builds on a merge."""
    while True:
        run, *others = letters = dice.letters(4)
        common = others[0] + others[1]
        pieces = [run * 3, run * dice.pick([2, 3]), common, common, common, " ", " "]
        loose = [dice.pick(letters) for _ in range(LENGTH - len("".join(pieces)))]
        text = "".join(dice.shuffled(pieces + loose))
        if "" in text.split(" ") or run * 4 in text:
            continue
        tok = bpe.train([text], MERGES, base="chars", split="none")
        if len(tok.merges) < MERGES or len(tok.tokens(text)) != TOKENS_LEFT:
            continue
        rows = [tok.after(n).tokens(text) for n in range(MERGES + 1)]
        rounds = list(map(Round, rows, tok.pairs, rows[1:]))
        ties = [step for step in rounds for _ in step.tied()]
        overlaps = [step for step in rounds if step.winner_without_overlaps() != step.winner]
        if (
            len(ties) == len(overlaps) == 1
            and ties != overlaps
            and sum(len(left + right) > 2 for left, right in tok.pairs) == 1
            and sum(left == right for left, right in tok.pairs) == 1
        ):
            yield _question(text, rounds)


def _question(text: str, rounds: list[Round]) -> Question:
    asked = join(
        tag(
            "p",
            "Train BPE on this text for three merges. Start with one token for each character, and do not split "
            "the text into chunks. When you count, pairs may overlap: a | a | a holds a+a twice. On a tie, take "
            "the pair met first, reading the tokens as they now stand from the left.",
        ),
        tag("p", spelled(text)),
        *(
            join(ROOM, blanks(f"Merge {n} glues the pair:"), blanks(f"Tokens after merge {n}:"))
            for n in range(1, MERGES + 1)
        ),
    )
    answer, working, mistakes = [], [], []
    for n, step in enumerate(rounds, 1):
        answer.append(join(pair(step.winner), " gives ", cut(step.after)))
        counts = count_pairs(step.before).most_common()
        repeated = (join(pair(other), f"\xa0×{count}") for other, count in counts if count > 1)
        working.append(join(f"Round {n}: ", listed(repeated)))
        if (picked := step.winner_without_overlaps()) != step.winner:
            mistakes.append(join(f"Overlap missed in round {n}: ", pair(picked)))
        mistakes += [join(f"Wrong tie-break in round {n}: ", pair(other)) for other in step.tied()]
    first_three = (pair(other) for other, _ in count_pairs(text).most_common(MERGES))
    mistakes.append(join("No recount: ", listed(first_three)))
    parts = [[step.winner for step in rounds], *(lengths(step.after) for step in rounds)]
    return Question(asked, answer, working, mistakes, parts)


KIND = Kind(
    "Do three merges",
    6,
    "In each round, give 1 point for the pair, and 1 for gluing the student's own pair correctly. After a "
    "mistake, mark the later rounds from the student's own tokens. The working lists each pair that occurs "
    "more than once, with its count.",
    draw,
)
