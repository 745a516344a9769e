"""One class against the classes after it: what every covering learner works on."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ifthen.learners.steering.given import Given
from ifthen.rules.table import Floats
from ifthen.search import description_length
from ifthen.search.bitsets import Bits
from ifthen.search.description_length import Confusion
from ifthen.search.searcher import NO_TESTS, Searcher, Tests

# The weight of positive rows, and of negative rows.
Counts = Sequence[float]

_MOST_WIDENINGS, _MARGIN = 4, 1.02


class Candidate(NamedTuple):
    """A rule, with all of the problem's rows that it fits."""

    tests: Tests
    cover: Bits


class Asked(NamedTuple):
    """The steering, with the class in hand and its class weight."""

    given: Given
    label: int
    class_weight: float


class Problem:
    def __init__(
        self,
        searcher: Searcher,
        rows: Bits,
        positives: Bits,
        share: float,
        asked: Asked | None = None,
    ) -> None:
        """`share` is the class's part of the original weight of itself and the later classes."""
        self.searcher = searcher
        self.rows = rows
        self.positives = positives
        self.sides = np.stack([rows & positives, rows & ~positives])
        self._share, self._asked = share, asked
        # JRip counts a test for each category, and two for each distinct number.
        values = searcher.encoded.values
        self._n_possible = sum(len(v) * (1 if isinstance(v, tuple) else 2) for v in values)
        self.nothing_covered = Confusion(0, 0, *self.count(rows))

    def start(self) -> list[Candidate]:
        """The expert's open rules for this class."""
        if self._asked is None:
            return []
        given, label, _ = self._asked
        pairs = zip(given.steer.open, given.open, strict=True)
        own = (parts for rule, parts in pairs if given.steer.class_of(rule) == label)
        return [self.candidate(np.array([(c, 0, 0) for c in parts], np.int32)) for parts in own]

    def grow(self, growing: Bits, rows: Bits, least: float, start: Tests = NO_TESTS) -> Tests:
        """Grow on two thirds of `rows`, as far as the rule stays wide enough on all of them."""
        if self._asked is None:
            return self.searcher.grow(growing, self.positives, least, start)
        given, _, class_weight = self._asked
        floor = given.steer.least_rows * class_weight * 2 / 3
        for _ in range(_MOST_WIDENINGS):
            tests = self.searcher.grow(growing, self.positives, least, start, floor)
            covers = list(self.searcher.prefix_covers(tests, rows)[1:]) if floor else []
            n_narrow = sum(not given.covers_enough(cover) for cover in covers)
            if not n_narrow:
                break
            # By luck, the growing rows had more than their share of the rule's.
            floor *= _MARGIN * given.steer.least_rows / max(given.coverage(covers[-1]), 1)
        return given.shortened(tests[: len(tests) - n_narrow])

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
