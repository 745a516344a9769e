"""One class against the classes after it: what every covering learner works on."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ifthen.rules.table import Floats
from ifthen.search import description_length
from ifthen.search.bitsets import Bits
from ifthen.search.description_length import Confusion
from ifthen.search.searcher import Searcher, Tests

# The weight of positive rows, and of negative rows.
Counts = Sequence[float]


class Candidate(NamedTuple):
    """A rule, with all of the problem's rows that it fits."""

    tests: Tests
    cover: Bits


class Problem:
    def __init__(self, searcher: Searcher, rows: Bits, positives: Bits, share: float) -> None:
        """`share` is the class's part of the original weight of itself and the later classes."""
        self.searcher = searcher
        self.rows = rows
        self.positives = positives
        self.sides = np.stack([rows & positives, rows & ~positives])
        self._share = share
        # JRip counts a test for each category, and two for each distinct number.
        values = searcher.encoded.values
        self._n_possible = sum(len(v) * (1 if isinstance(v, tuple) else 2) for v in values)
        self.nothing_covered = Confusion(0, 0, *self.count(rows))

    def candidate(self, tests: Tests) -> Candidate:
        return Candidate(tests, self.searcher.cover(tests, self.rows))

    def count(self, rows: Bits) -> Counts:
        counts: Counts = self.searcher.tally(rows[None], self.sides)[0].tolist()
        return counts

    def count_each(self, covers: Bits, rows: Bits) -> list[Counts]:
        counts: list[Counts] = self.searcher.tally(covers, self.sides & rows).tolist()
        return counts

    def count_in_turn(self, covers: Bits, rows: Bits) -> Floats:
        """What each cover takes of `rows`, after those before it have taken theirs."""
        return self.searcher.tally(covers, self.sides & rows, consume=True)

    def covers(self, rules: Sequence[Candidate]) -> Bits:
        return np.array([rule.cover for rule in rules], np.uint64).reshape(-1, len(self.rows))

    def left_by(self, rules: Sequence[Candidate]) -> Bits:
        left: Bits = self.rows & ~np.bitwise_or.reduce(self.covers(rules), axis=0)
        return left

    def theory_bits(self, rule: Candidate) -> float:
        return description_length.theory_bits(len(rule.tests), self._n_possible)

    def data_bits(self, confusion: Confusion) -> float:
        return description_length.data_bits(confusion, self._share)
