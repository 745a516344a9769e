"""Cutting a tree back to the subtree with fewest training errors within a number of leaves.

Costs are arrays indexed by the number of leaves, and are infinite where a number is impossible.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from ifthen.learners.trees.branches import Layout, is_two_way
from ifthen.learners.trees.grown import Grown, internal_nodes
from ifthen.rules.table import Floats
from ifthen.search.encoding import Encoded

# A leaf must save this many errors, so a subtree of one class is never kept.
_PRICE = 1e-4

# The classes that get a leaf for categories to share.
Pools = tuple[int, ...]


class Plan(NamedTuple):
    """A way to split a node. Each child joins the pool that suits it best, or goes on alone."""

    pools: Pools
    # The children that may go on alone, and their costs. With 0 leaves, one joins a pool.
    free: dict[int, Floats]
    # The costs of the pools, and then of the pools with each further free child.
    running: list[Floats]


class Cutter:
    def __init__(self, nodes: list[Grown], errors: Floats, encoded: Encoded, most: int) -> None:
        """`errors` is what each node would get wrong as a leaf, with each class as its answer."""
        self._nodes, self._errors, self._encoded, self._most = nodes, errors, encoded, most
        self._costs: dict[int, Floats] = {}
        for position in reversed(list(internal_nodes(nodes))):
            options = [self._costs_of(position), *(p.running[-1] for p in self._plans(position))]
            self._costs[position] = _least(options)

    def layout(self) -> Layout:
        layout, waiting = {}, [(0, int(self._costs_of(0).argmin()))]
        while waiting:
            position, n_leaves = waiting.pop()
            if n_leaves > 1:
                plan = min(self._plans(position), key=lambda p: _at(p.running[-1], n_leaves))
                alone = dict(_shared_out(plan, n_leaves))
                layout[position] = self._groups(position, plan.pools, alone)
                waiting += alone.items()
        return layout

    def _costs_of(self, position: int) -> Floats:
        if position in self._costs:
            return self._costs[position]
        return np.array([np.inf, self._nodes[position].errors + _PRICE])

    def _plans(self, position: int) -> Iterator[Plan]:
        node = self._nodes[position]
        if is_two_way(node, self._encoded):
            yield self._plan((), 0.0, {at: self._costs_of(at) for at in node.children})
            return
        errors = self._errors[node.children]
        splits = np.array([at in self._costs for at in node.children])
        choices = {(), *_pools(errors, self._most), *_pools(errors[~splits], self._most)}
        for pools in sorted(choices):
            pooled = errors[:, list(pools)].min(axis=1, initial=np.inf)
            free = {
                node.first + at: np.r_[pooled[at], self._costs[node.first + at][1:]]
                for at in np.flatnonzero(splits).tolist()
            }
            yield self._plan(pools, pooled[~splits].sum(), free)

    def _plan(self, pools: Pools, errors: float, free: dict[int, Floats]) -> Plan:
        start = np.array([np.inf] * len(pools) + [errors + _PRICE * len(pools)])
        running = accumulate(free.values(), lambda a, b: _together(a, b, self._most), initial=start)
        return Plan(pools, free, list(running))

    def _groups(self, position: int, pools: Pools, alone: dict[int, int]) -> list[list[int]]:
        """The group with most categories comes first, since it is written as `not in` the rest."""
        pooled = defaultdict(list)
        for at in self._nodes[position].children:
            if at not in alone:
                pooled[self._errors[at, list(pools)].argmin()].append(at)
        groups = [*pooled.values(), *([at] for at in alone)]
        return sorted(groups, key=lambda g: (-len(g), -sum(self._nodes[at].weight for at in g)))


def _pools(errors: Floats, most: int) -> Iterator[Pools]:
    """Ever more classes, each the one that saves most. `errors` is by child and by class."""
    pools: Pools = ()
    least = np.full((len(errors), 1), np.inf)
    while len(pools) < most:
        totals = np.minimum(errors, least).sum(axis=0)
        best = int(totals.argmin())
        if totals[best] > least.sum() - _PRICE:
            return
        pools, least = (*pools, best), np.minimum(least, errors[:, [best]])
        yield pools


def _together(first: Floats, second: Floats, most: int) -> Floats:
    """The costs of two parts that share the leaves in the best way."""
    short, long = sorted((first, second), key=len)
    costs = np.full(min(len(short) + len(long) - 1, most + 1), np.inf)
    for n_leaves, cost in enumerate(short):
        part = costs[n_leaves : n_leaves + len(long)]
        np.minimum(part, cost + long[: len(part)], out=part)
    return costs


def _shared_out(plan: Plan, n_leaves: int) -> Iterator[tuple[int, int]]:
    """The children that go on alone, each with its number of leaves."""
    for child, before in zip(reversed(plan.free), reversed(plan.running[:-1]), strict=True):
        costs = plan.free[child]
        own = int(np.argmin([cost + _at(before, n_leaves - n) for n, cost in enumerate(costs)]))
        n_leaves -= own
        if own:
            yield child, own


def _least(options: list[Floats]) -> Floats:
    costs = np.full(max(map(len, options)), np.inf)
    for each in options:
        costs[: len(each)] = np.minimum(costs[: len(each)], each)
    return costs


def _at(costs: Floats, n_leaves: int) -> float:
    return costs.item(n_leaves) if 0 <= n_leaves < len(costs) else np.inf
