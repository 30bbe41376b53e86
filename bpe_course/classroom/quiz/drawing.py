"""Draws the questions of each paper, so that copying from a neighbour fails."""

from collections.abc import Sequence

from tqdm import trange

from .dice import Dice
from .questions import KINDS
from .questions.question import Kind, Question

NEIGHBOURS = 6  # papers whose numbers are at most this far apart have no answer in common

Paper = list[Question]  # one question of each kind


def draw_papers(variants: int, seed: int) -> list[Paper]:
    """Return the papers. Each depends only on those before it, so asking for more changes none of them."""
    papers: list[Paper] = []
    for number in trange(1, variants + 1, desc="Drawing the papers", unit="paper", leave=False, disable=None):
        paper = []
        for place, kind in enumerate(KINDS):
            neighbours = [earlier[place] for earlier in papers[-NEIGHBOURS:]]
            paper.append(_unlike(neighbours, kind, Dice(f"{seed} {number} {place}")))
        papers.append(paper)
    return papers


def _unlike(neighbours: Sequence[Question], kind: Kind, dice: Dice) -> Question:
    """Return the first question drawn that shares no part of its answer with a neighbour's."""
    return next(
        question
        for question in kind.draw(dice)
        if all(ours != theirs for other in neighbours for ours, theirs in zip(question.parts, other.parts))
    )
