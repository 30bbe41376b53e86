"""The fast trainer. It makes exactly the merges of `plain.train`, without ever recounting the text.

Each distinct chunk is laid out once, in the order first met, so an earlier place on the grid is
an earlier place in the text. A pair comes into being in the step that makes the newer of its two
tokens, and from then on it can only become rarer. An old count is therefore never too low, and
only the pair on top of the heap has to be counted again.
"""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from heapq import heappop, heappush
from itertools import repeat
from typing import Any

from .terms import Merge

Places = Sequence[int]  # the cells where a pair starts, left to right
PairsWithPlaces = list[tuple[str, str, Places]]
PlacesBy = dict[Any, "array[int]"]  # places, filed under a pair or under a neighbouring token

# An array holds a place in 4 bytes, where a list takes 36, so far more of them fit in the processor's cache.
# Each new pair needs an empty one, and copying an empty array is quicker than calling array("i").
no_places = array("i").__copy__


class Grid:
    """Chunks side by side, one cell a character, with an empty cell between two chunks."""

    def __init__(self, chunk_counts: Mapping[str, int]) -> None:
        self.starts = [""]  # the token that starts in each cell, or ""
        self.weights = [0]  # how often the chunk of each cell occurs in the text
        for chunk, times in chunk_counts.items():
            self.starts += chunk
            self.starts.append("")
            self.weights += [times] * (len(chunk) + 1)
        self.ends = self.starts.copy()  # the token that ends in each cell, where one does

    def pairs(self) -> PairsWithPlaces:
        """Return every pair with its places, as they are before the first merge."""
        places: PlacesBy = defaultdict(no_places)
        for i, pair in enumerate(zip(self.starts, self.starts[1:])):
            places[pair].append(i)
        return [(left, right, found) for (left, right), found in places.items() if left and right]

    def still_there(self, left: str, right: str, places: Places) -> Places:
        """Return those of a pair's `places` that no merge has disturbed."""
        starts, step = self.starts, len(left)
        return [i for i in places if starts[i] == left and starts[i + step] == right]

    def glue(self, left: str, right: str, places: Places) -> PairsWithPlaces:
        """Merge a pair at `places`, and return the pairs that this creates."""
        starts, ends = self.starts, self.ends
        token = left + right
        step, size = len(left), len(token)
        before: PlacesBy = defaultdict(no_places)  # places, by the new token's neighbour
        after: PlacesBy = defaultdict(no_places)
        for i in places:
            if starts[i]:  # in "aaa", the first merge has swallowed the start of the second
                starts[i] = ends[i + size - 1] = token
                starts[i + step] = ""
                if other := ends[i - 1]:
                    before[other].append(i - len(other))
                if other := starts[i + size]:
                    after[other].append(i)
        return [*zip(before, repeat(token), before.values()), *zip(repeat(token), after, after.values())]


def learn(
    chunk_counts: Mapping[str, int], min_count: int = 2, allowed: Callable[[str], bool] = bool
) -> Iterator[Merge]:
    """Yield merges, best first, until no pair occurs `min_count` times. Each makes an `allowed` token."""
    grid = Grid(chunk_counts)
    weights = grid.weights  # a local name is quicker to look up, in the busiest loop
    heap: list[tuple[int, int, str, str, Places]] = []  # most frequent on top, then earliest

    def offer(pairs: PairsWithPlaces) -> None:
        """Count each pair, and put it on the heap if it occurs often enough."""
        for left, right, places in pairs:
            count = 0
            for i in places:
                count += weights[i]
            if count >= min_count:
                heappush(heap, (-count, places[0], left, right, places))

    offer(grid.pairs())
    while heap:
        minus_count, _, left, right, places = heappop(heap)
        left_over = grid.still_there(left, right, places)
        if len(left_over) < len(places):  # the count was out of date: queue again
            offer([(left, right, left_over)])
        elif allowed(left + right):
            yield Merge(left, right, -minus_count)
            offer(grid.glue(left, right, places))
