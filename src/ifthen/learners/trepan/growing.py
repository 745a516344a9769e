"""Best-first growth, with queries wherever a node has too few rows."""

import heapq
import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from ifthen import progress
from ifthen.learners.trepan.literals import Literals
from ifthen.learners.trepan.samplers import Path
from ifthen.learners.trepan.samples import Sample
from ifthen.learners.trepan.search import Search
from ifthen.learners.trepan.thresholds import sharpened
from ifthen.rules.conditions import AtLeast, negate
from ifthen.rules.matching import meeting
from ifthen.search.encoding import encode

# Makes a node's sample so long, if there is an oracle to ask.
TopUp = Callable[[Sample, Path, int], Sample]

# One-sided, at 99%.
_Z = 2.326
# Nodes that are tried for each one that may stay.
_OVERGROWTH = 2


class Limits(NamedTuple):
    nodes: int
    depth: float
    # In one test, and in all the tests on a path.
    literals: int
    path_literals: float
    min_sample: int
    impurity: float
    beam_width: int
    literal_cost: float


@dataclass(eq=False)
class Branch:
    path: Path
    # The share of all rows that comes here.
    reach: float
    # Only leaves keep theirs.
    sample: Sample | None
    test: AtLeast | None = None
    # The one that meets the test, and the other.
    children: list["Branch"] = field(default_factory=list)


def promise(reach: float, class_weights: list[float]) -> float:
    """Reach times one less fidelity: the share of all rows that a leaf gets wrong."""
    return reach * (1 - max(class_weights) / sum(class_weights))


def rows_for_purity(impurity: float) -> int:
    """So many unanimous rows show that other classes are rarer than `impurity`."""
    return math.ceil(_Z**2 * (1 - impurity) / impurity)


class Grower:
    def __init__(self, limits: Limits, top_up: TopUp) -> None:
        self._limits, self._top_up = limits, top_up
        self._branches: list[Branch] = []
        self._queue: list[tuple[float, int]] = []

    def grow(self, real: Sample) -> list[Branch]:
        """Parents come before their children.

        It grows more nodes than the limit, since those that change no prediction are cut later.
        """
        self._add((), 1.0, real)
        n_split, most = 0, _OVERGROWTH * self._limits.nodes
        while self._queue and n_split < most:
            progress.report(f"Growing the tree: {n_split} of up to {most} nodes tried")
            n_split += self._split(self._branches[heapq.heappop(self._queue)[1]])
        return self._branches

    def _add(self, path: Path, reach: float, sample: Sample) -> Branch:
        limits = self._limits
        enough = min(rows_for_purity(limits.impurity), limits.min_sample)
        sample = self._top_up(sample, path, enough)
        if not sample.is_unanimous and len(path) < limits.depth and self._room(path) > 0:
            errors = promise(reach, sample.target.counts(sample.weights).tolist())
            heapq.heappush(self._queue, (-errors, len(self._branches)))
        self._branches.append(Branch(path, reach, sample))
        return self._branches[-1]

    def _split(self, branch: Branch) -> bool:
        assert branch.sample is not None
        sample = branch.sample = self._top_up(branch.sample, branch.path, self._limits.min_sample)
        test = self._best_test(sample, self._room(branch.path))
        if test is None:
            return False
        passes = meeting(sample.table, [test])
        if passes.all() or not passes.any():
            return False
        branch.test, branch.sample = test, None
        for condition, rows in ((test, passes), (negate(test), ~passes)):
            reach = branch.reach * sample.weights[rows].sum() / sample.weights.sum()
            branch.children.append(self._add((*branch.path, condition), reach, sample.where(rows)))
        return True

    def _best_test(self, sample: Sample, room: int) -> AtLeast | None:
        literals = Literals(encode(sample.table, sample.target.codes, sample.weights))
        best = Search(literals, room, self._limits.beam_width, self._limits.literal_cost).best()
        if best is None:
            return None
        return sharpened(AtLeast(best.least, tuple(map(literals.test, best.literals))), sample)

    def _room(self, path: Path) -> int:
        used = sum(len(test.tests) for test in path if isinstance(test, AtLeast))
        return int(min(self._limits.literals, self._limits.path_literals - used))
