"""The beam search for a node's m-of-n test."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ifthen.learners.trepan.literals import Literals, entropy, information_gain
from ifthen.rules.table import Indices

# How many literals in a row may fail to pay before the search gives up.
_PATIENCE = 2
# Gains below this many bits are rounding errors.
_NOTHING = 1e-6
# In bits, for all of a node's rows together.
_LEAST_GAIN = 1.0


class MOfN(NamedTuple):
    least: int
    literals: tuple[int, ...]

    def negated(self) -> "MOfN":
        opposites = tuple(literal ^ 1 for literal in self.literals)
        return MOfN(len(opposites) - self.least + 1, opposites)

    def plus(self, literal: int) -> "MOfN":
        """Of a literal and its negation exactly one holds, so they cancel, and m falls by one."""
        if literal ^ 1 in self.literals:
            return self.without(literal ^ 1, lowered=True)
        return MOfN(self.least, (*self.literals, literal))

    def without(self, literal: int, lowered: bool = False) -> "MOfN":
        return MOfN(self.least - lowered, tuple(each for each in self.literals if each != literal))

    @property
    def split(self) -> frozenset[tuple[int, frozenset[int]]]:
        """What all the tests that part the rows as this one does have in common."""
        return frozenset((test.least, frozenset(test.literals)) for test in (self, self.negated()))


class Search:
    """Tests are scored by information gain, less a price for each literal after the first."""

    def __init__(self, literals: Literals, most: int, width: int, cost: float) -> None:
        self._literals, self._most, self._width = literals, most, width
        # A literal must gain more than the luckiest useless one, and a share of what is unknown.
        unknown = float(entropy(literals.totals[:, None])[0])
        self._price = max(math.log2(len(literals) + 1), cost * unknown)
        self._surcharges = literals.mention_gaps() * self._price / 4
        self._scores: dict[MOfN, float] = {}

    def best(self) -> MOfN | None:
        single = next(self._completed(MOfN(1, ())), None) if len(self._literals) else None
        if single is None:
            return None
        best, beam, failures = single, [single, single.negated()], 0
        for _ in range(2 * self._most):
            beam = self._step(beam)
            failures += 1
            if beam and self.score(beam[0]) > self.score(best) + _NOTHING:
                best, failures = beam[0], 0
            if not beam or failures == _PATIENCE:
                break
        best = self._polished(best)
        return best if self.gain(best) >= _LEAST_GAIN else None

    def gain(self, test: MOfN) -> float:
        passing = self._literals.counts(self._met(test) >= test.least)
        return float(information_gain(passing[:, None], self._literals.totals)[0])

    def score(self, test: MOfN) -> float:
        if test not in self._scores:
            surcharge = self._surcharges[list(test.literals)].sum()
            price = self._price * (len(test.literals) - 1) + surcharge
            self._scores[test] = self.gain(test) - price if test.literals else -math.inf
        return self._scores[test]

    def pruned(self, test: MOfN) -> MOfN:
        """Drop each literal that does not pay, with m as it is or lowered."""
        for literal in test.literals:
            shorter = (test.without(literal, lowered) for lowered in (False, True))
            test = max(*shorter, test, key=self.score)
        return test

    def _polished(self, test: MOfN) -> MOfN:
        before = -math.inf
        while self.score(test) > before + _NOTHING:
            before, test = self.score(test), self.pruned(self._revised(test))
        return test

    def _step(self, beam: list[MOfN]) -> list[MOfN]:
        """The two operators: m of n becomes m of n + 1, or m + 1 of n + 1."""
        moves = [
            longer
            for test in beam
            if len(test.literals) < self._most
            for least in (test.least, test.least + 1)
            for longer in self._completed(MOfN(least, test.literals))
        ]
        distinct: dict[object, MOfN] = {}
        for test in sorted(moves, key=self.score, reverse=True):
            distinct.setdefault(test.split, test)
        kept = list(distinct.values())[: self._width]
        return sorted(map(self._revised, kept), key=self.score, reverse=True)

    def _revised(self, test: MOfN) -> MOfN:
        """Choose each earlier literal again, now that it has more company."""
        for literal in test.literals[:-1]:
            if literal in test.literals:
                test = max([test, *self._completed(test.without(literal))], key=self.score)
        return test

    def _completed(self, test: MOfN) -> Iterator[MOfN]:
        """The test with its best further literal, if any is allowed."""
        met = self._met(test)
        scores = self._literals.gains(met >= test.least, met == test.least - 1) - self._surcharges
        for literal in test.literals:
            scores[self._literals.barred_by(literal)] = -np.inf
        best = int(scores.argmax())
        if scores[best] > -np.inf:
            yield test.plus(best)

    def _met(self, test: MOfN) -> Indices:
        met = np.zeros(self._literals.n_rows, np.int8)
        for literal in test.literals:
            met += self._literals.holds(literal).view(np.int8)
        return met
