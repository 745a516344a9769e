"""The arrays in which a tree grows."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ifthen.learners.trees.pessimism import Pessimism
from ifthen.rules.table import Floats, Mask
from ifthen.search.bitsets import Ints
from ifthen.search.refining import Histograms

NONE = -1
# What a node is visited for: to choose its test, to prune it again, or only to count its errors.
GROW, REVISIT, TRY = 0, 1, 2
# What is to be done next at a node.
ENTER, LEAVE, DECIDE, DONE = 0, 1, 2, 3

_FIELDS = {
    # The test: a column, or NONE at a leaf, and on an ordered one the highest rank that goes left.
    "column": np.int32,
    "cut": np.int32,
    # Children lie together, and only those that rows reach exist.
    "first": np.int32,
    "n_children": np.int32,
    "heaviest": np.int32,
    "parent": np.int32,
    # Which of the parent's branches this is: a category's rank, or 0 for left and 1 for right.
    "branch": np.int32,
    "depth": np.int32,
    "purpose": np.int32,
    "step": np.int32,
    "label": np.int32,
    # A copy of the heaviest child, which is tried in the node's place.
    "trial": np.int32,
    # Places in the pool: its own rows, its parent's gaps, and where the free space begins.
    "start": np.int64,
    "stop": np.int64,
    "gaps_start": np.int64,
    "gaps_stop": np.int64,
    "free": np.int64,
    # Its part of each row that has a gap in the parent's column.
    "share": np.float64,
    "weight": np.float64,
    "errors": np.float64,
    "entropy": np.float64,
    # Of its subtree: the training errors before pruning, and the pessimistic ones after.
    "grown_errors": np.float64,
    "estimate": np.float64,
}
NODE = np.dtype(list(_FIELDS.items()), align=True)
Nodes = NDArray[Any]
N_NODES, N_OPEN = 0, 1


class Options(NamedTuple):
    min_rows: float
    max_depth: int
    n_classes: int
    # How many answers a row has that can be wrong: its class, or every label.
    n_answers: int
    # Labels go wrong together, so pruning counts errors in lots of this size.
    lot: float
    prune: bool
    raise_subtrees: bool
    # PART's tree: the purest branch first, and no more once a subtree survives pruning.
    partial: bool
    pessimism: Pessimism
    # The columns whose gains make up the average that a test must reach.
    averaged: Mask


class Nursery(NamedTuple):
    nodes: Nodes
    # For each node, the weight of each class; or of each label, and then of all rows.
    counts: Floats
    # A stack of the nodes that are not done.
    open: Ints
    # Indexed by N_NODES and N_OPEN.
    sizes: NDArray[np.int64]
    # The pool: the rows of the open nodes, rising within each, and what is left of each row there.
    rows: Ints
    weights: Floats


class Scratch(NamedTuple):
    histograms: Histograms
    # A row for each side of a cut, and one more for each side's entropy terms.
    by_class: Floats
    # Rows for gain, ratio and cut.
    by_column: Floats
    # Rows for the number of rows and their weight.
    by_branch: Floats
    # Where the classes are label sets: which labels each has, and room for the rows that have one.
    members: Mask
    having: Ints


def nursery_for(n_nodes: int, n_places: int, n_classes: int) -> Nursery:
    nodes, sizes = np.zeros(n_nodes, NODE), np.zeros(2, np.int64)
    rows, weights = np.empty(n_places, np.int32), np.empty(n_places)
    counts = np.empty((n_nodes, n_classes))
    return Nursery(nodes, counts, np.empty(n_nodes, np.int32), sizes, rows, weights)


def enlarged(old: Nursery, n_nodes: int, n_places: int) -> Nursery:
    new = nursery_for(n_nodes, n_places, old.counts.shape[1])
    for name in Nursery._fields:
        kept = getattr(old, name)
        getattr(new, name)[: len(kept)] = kept
    return new
