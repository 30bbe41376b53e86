"""The fast merge loop, which every tokenizer encodes with.

`plain.replay` tries every merge in turn, though few of them apply to any one chunk. This loop looks at the
pairs that the chunk has, and glues the one that was learned first. The tokens come out the same.

A merge's rank is its place in the list of merges, counted from 0. Three arguments describe the merges:

    ranks    the rank of each pair of IDs that is a merge
    made     for each rank, the ID of the token that the merge makes
    limit    how many merges are in use, so that a rank of `limit` or more means "do not glue"
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from heapq import heappop, heappush
from itertools import pairwise, repeat

Ranks = dict[tuple[int, int], int]
Step = tuple[int, int]  # a merge that was applied: its rank, and the place in the chunk where its pair began

SHORT = 48  # up to this many letters, searching a list is quicker than keeping a heap
CACHE_SIZE = 100_000
_GAP = -(2**29)  # stands where a token has been glued to the one before it


def apply_merges(ids: list[int], ranks: Ranks, made: Sequence[int], limit: int) -> list[int]:
    """Turn the IDs of one chunk's letters into the IDs of its tokens. The list `ids` is used up.

    >>> apply_merges([1, 0, 2], {(0, 2): 0}, made=[3], limit=1)  # c, a, t, where merge 0 glues a and t
    [1, 3]
    """
    if len(ids) > SHORT:
        return apply_merges_by_heap(ids, ranks, made, limit)
    rank_of = ranks.get
    joints = list(map(rank_of, pairwise(ids), repeat(limit)))  # joints[i] is the rank of ids[i], ids[i + 1]
    while joints and (best := min(joints)) < limit:
        i = joints.index(best)
        token = ids[i] = made[best]
        del ids[i + 1], joints[i]
        if i > 0:  # only the joints on either side of the new token have changed
            joints[i - 1] = rank_of((ids[i - 1], token), limit)
        if i < len(joints):
            joints[i] = rank_of((token, ids[i + 1]), limit)
    return ids


def apply_merges_by_heap(
    ids: list[int], ranks: Ranks, made: Sequence[int], limit: int, steps: list[Step] | None = None
) -> list[int]:
    """Do what `apply_merges` does, for a chunk that is too long to search after every merge.

    A heap keeps its smallest item at the front, so the next merge is always at hand. Nothing is deleted
    from `ids` on the way, so every token keeps its place. Each merge is also added to `steps`, if given.
    """
    rank_of = ranks.get
    places: dict[int, list[int]] = defaultdict(list)  # for each rank, the places where its pair begins
    for i, rank in enumerate(map(rank_of, pairwise(ids), repeat(limit))):
        if rank < limit:
            places[rank].append(i)
    waiting = sorted(places)  # a heap of the ranks that have places
    ids.append(_GAP)
    width = [1] * len(ids)  # how many letters a token has, noted at its first letter and at its last
    highest = -1

    while waiting:
        best = waiting[0]
        queue = places[best]
        # The leftmost place goes last, where `pop` takes it first. In an opened file, a merge can make a pair
        # of an earlier rank. That pair is to the left of all that wait, so nothing needs sorting again.
        if best > highest:
            queue.sort(reverse=True)
            highest = best
        i = queue.pop()
        if not queue:
            del places[heappop(waiting)]
        j = i + width[i]  # where the next token starts
        if ids[i] == _GAP or rank_of((ids[i], ids[j])) != best:
            continue  # an earlier merge has taken one half of this pair
        before, after = i - width[i - 1], j + width[j]
        token = ids[i] = made[best]
        ids[j] = _GAP
        width[i] = width[after - 1] = after - i
        if (rank := rank_of((token, ids[after]), limit)) < limit:
            if rank not in places:
                heappush(waiting, rank)
            places[rank].append(i)
        if (rank := rank_of((ids[before], token), limit)) < limit:
            if rank not in places:
                heappush(waiting, rank)
            places[rank].append(before)
        if steps is not None:
            steps.append((best, i))
    return [i for i in ids if i != _GAP]


class Cache(dict[str, list[int]]):
    """Remembers the IDs of short texts, so that a common word is encoded only once."""

    def __init__(self, encode: Callable[[str], list[int]]) -> None:
        self.encode = encode

    def __missing__(self, text: str) -> list[int]:
        """Python calls this when `cache[text]` finds nothing. A full cache starts afresh."""
        ids = self.encode(text)
        if len(text) <= SHORT:
            if len(self) >= CACHE_SIZE:
                self.clear()
            self[text] = ids
        return ids
