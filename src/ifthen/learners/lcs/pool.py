"""A population's rules, measured on rows: what compaction chooses from."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ifthen.learners.lcs.ballots import sum_targets
from ifthen.learners.lcs.grid import Grid
from ifthen.learners.lcs.population import Population, Records, living, tests_at
from ifthen.rules.table import Floats, Indices
from ifthen.search import bitsets
from ifthen.search.bitsets import Bits, Ints


@dataclass(frozen=True)
class Pool:
    slots: Indices
    records: Records
    tests: list[Ints]
    sizes: Indices
    covers: Bits
    # For each row: 1 for its class and 0 for the others, or its standardised number.
    targets: Floats
    weights: Floats

    def __len__(self) -> int:
        return len(self.tests)

    def without_twins(self) -> "Pool":
        """Of the rules that fit the same rows, the shortest, whichever class it stands for."""
        longest_first = np.argsort(self.sizes, kind="stable")[::-1].tolist()
        kept = sorted({self.covers[at].tobytes(): at for at in longest_first}.values())
        return self.take(kept)

    def take(self, kept: list[int]) -> "Pool":
        tests = [self.tests[at] for at in kept]
        return Pool(
            self.slots[kept],
            self.records[kept],
            tests,
            self.sizes[kept],
            self.covers[kept],
            self.targets,
            self.weights,
        )

    def rows_of(self, rule: int) -> Indices:
        return np.flatnonzero(bitsets.unpack(self.covers[rule], len(self.weights)))

    def sums(self, weights: Floats) -> Floats:
        return sums_of(self.covers, self.targets, weights)


def sums_of(covers: Bits, targets: Floats, weights: Floats) -> Floats:
    """For each rule, its rows' weight and then their weighted targets."""
    sums = np.zeros((len(covers), 1 + targets.shape[1]))
    sum_targets(covers, targets, weights, sums)
    return sums


def pool_of(
    population: Population,
    grid: Grid,
    rows: NDArray[np.uint16],
    targets: Floats,
    weights: Floats,
    longest: int | None,
) -> Pool:
    slots = living(population)
    lengths = population.rules["length"][slots]
    in_use = np.arange(population.tests.shape[1]) < lengths[:, None]
    sizes = (grid.sizes(population.tests[slots]) * in_use).sum(axis=1)
    allowed = sizes <= (longest or np.inf)
    slots = slots[allowed]
    tests = tests_at(population, slots)
    covers = covers_of(tests, rows)
    return Pool(slots, population.rules[slots], tests, sizes[allowed], covers, targets, weights)


def covers_of(rules: list[Ints], rows: NDArray[np.uint16]) -> Bits:
    every = bitsets.pack(np.ones(len(rows), np.bool_))
    by_column = np.zeros((rows.shape[1], 64 * len(every)), np.int32)
    by_column[:, : len(rows)] = rows.T
    covers = np.empty((len(rules), len(every)), np.uint64)
    prefixes = np.empty((max(map(len, rules), default=0) + 1, len(every)), np.uint64)
    for cover, tests in zip(covers, rules, strict=True):
        bitsets.cover_prefixes(by_column, tests, every, prefixes)
        cover[:] = prefixes[len(tests)]
    return covers
