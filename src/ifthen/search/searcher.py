"""Python's handle on the kernels: grow a rule, cover rows with it, and weigh them."""

from typing import Any

import numpy as np

from ifthen.rules.table import Floats
from ifthen.search import bitsets, growing
from ifthen.search.bitsets import Bits, Ints
from ifthen.search.encoding import Encoded

# A rule during the search: a row (column, lowest rank, highest rank) for each test.
Tests = Ints
NO_TESTS: Tests = np.empty((0, 3), np.int32)
# Growing ends by itself far sooner than this.
_MOST_TESTS = 1000


class Searcher:
    """Holds one fit's working memory and random state, so it serves one thread."""

    def __init__(self, encoded: Encoded, seed: int, longest: int | None) -> None:
        self.encoded = encoded
        self.all_rows = bitsets.pack(np.ones(len(encoded.labels), np.bool_))
        self._data = encoded.data
        self._scratch = growing.scratch_for(encoded.data)
        self._state: Any = np.random.SeedSequence(seed).generate_state(1, np.uint64)
        self._tests = np.empty((min(longest or _MOST_TESTS, _MOST_TESTS), 3), np.int32)

    def rows_of(self, label: int) -> Bits:
        return bitsets.pack(self.encoded.labels == label)

    def split(self, rows: Bits) -> tuple[Bits, Bits]:
        """Two thirds of each class to grow on, and one third to prune on."""
        third = np.empty_like(rows)
        bitsets.draw_third(rows, self._state, third)
        return rows ^ third, third

    def grow(
        self, rows: Bits, positives: Bits, least: float, start: Tests = NO_TESTS, floor: float = 0.0
    ) -> Tests:
        """Extend `start`, given the rows that it covers, by tests that keep `floor` of weight."""
        room = self._tests[len(start) :]
        n_new = growing.grow(self._data, self._scratch, rows, positives, least, floor, room)
        self._tests[: len(start)] = start
        return self._tests[: len(start) + n_new].copy()

    def prefix_covers(self, tests: Tests, rows: Bits) -> Bits:
        """Which of the rows pass no tests, the first, the first two, and so on."""
        covers = np.empty((len(tests) + 1, len(rows)), np.uint64)
        bitsets.cover_prefixes(self._data.ranks, tests, rows, covers)
        return covers

    def cover(self, tests: Tests, rows: Bits) -> Bits:
        return np.array(self.prefix_covers(tests, rows)[-1])

    def covers_without_each(self, tests: Tests, rows: Bits) -> Bits:
        """Which of the rows pass when each test in turn is left out."""
        before = self.prefix_covers(tests, rows)[:-1]
        after = self.prefix_covers(tests[::-1].copy(), rows)[-2::-1]
        return np.asarray(before & after)

    def tally(self, covers: Bits, sides: Bits, consume: bool = False) -> Floats:
        return bitsets.weights_within(covers, sides, self._data.weights, consume)
