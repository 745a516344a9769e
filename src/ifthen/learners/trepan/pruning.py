"""Choosing, from the grown tree, the most faithful subtree within the limit."""

from typing import NamedTuple

import numpy as np

from ifthen.learners.trepan.growing import Branch
from ifthen.rules.conditions import AtLeast
from ifthen.rules.model import Label
from ifthen.rules.table import Floats

# A literal must put right this share of what a constant answer gets wrong.
_LEAST_USE = 0.001


class Subtree(NamedTuple):
    # The share of all rows that comes here, by class; and the rows that this was estimated from.
    shares: Floats
    n_rows: float
    cost: float
    n_nodes: int = 0
    test: AtLeast | None = None
    children: tuple["Subtree", ...] = ()


def pruned(branches: list[Branch], classes: tuple[Label, ...], most: int) -> Subtree:
    """A subtree whose leaves all have one class puts nothing right, so it becomes a leaf."""
    leaves: dict[Branch, Subtree] = {}
    for branch in reversed(branches):
        leaves[branch] = _as_leaf(branch, [leaves[child] for child in branch.children], classes)
    price = _LEAST_USE * leaves[branches[0]].cost + 1e-12
    # For each branch, its best subtree of each size.
    best: dict[Branch, dict[int, Subtree]] = {}
    for branch in reversed(branches):
        best[branch] = {0: leaves[branch]}
        if branch.test:
            sides = [best.pop(child) for child in branch.children]
            _add_splits(best[branch], branch.test, sides, price * len(branch.test.tests), most)
    return min(best[branches[0]].values(), key=lambda subtree: subtree.cost)


def _as_leaf(branch: Branch, children: list[Subtree], classes: tuple[Label, ...]) -> Subtree:
    if sample := branch.sample:
        counts = np.bincount(sample.target.among(classes), sample.weights, len(classes))
        shares, n_rows = counts * branch.reach / counts.sum(), float(counts.sum())
    else:
        shares = children[0].shares + children[1].shares
        n_rows = children[0].n_rows + children[1].n_rows
    return Subtree(shares, n_rows, float(shares.sum() - shares.max()))


def _add_splits(
    best: dict[int, Subtree],
    test: AtLeast,
    sides: list[dict[int, Subtree]],
    price: float,
    most: int,
) -> None:
    leaf = best[0]
    for first in sides[0].values():
        for second in sides[1].values():
            n_nodes, cost = first.n_nodes + second.n_nodes + 1, first.cost + second.cost + price
            if n_nodes <= most and cost < best.get(n_nodes, leaf).cost:
                best[n_nodes] = Subtree(
                    leaf.shares, leaf.n_rows, cost, n_nodes, test, (first, second)
                )
