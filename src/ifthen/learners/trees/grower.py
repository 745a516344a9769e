"""Python's handle on the kernels that grow C4.5's trees."""

import numpy as np

from ifthen import progress
from ifthen.learners.trees import walking
from ifthen.learners.trees.nursery import (
    N_NODES,
    Nodes,
    Options,
    Scratch,
    enlarged,
    nursery_for,
)
from ifthen.learners.trees.pessimism import pessimism_at
from ifthen.messages import count
from ifthen.rules.table import Floats, Mask
from ifthen.search.encoding import NO_LABELS, Encoded
from ifthen.search.refining import histograms_for


class Grower:
    """Holds the rows that are left to learn from, and one fit's working memory."""

    def __init__(
        self,
        encoded: Encoded,
        min_rows: float,
        max_depth: int | None,
        confidence: float,
        *,
        prune: bool = True,
        raise_subtrees: bool = False,
        partial: bool = False,
        members: Mask = NO_LABELS,
    ) -> None:
        """With `members`, the classes are label sets, and it says which labels each has."""
        data, n_rows = encoded.data, len(encoded.labels)
        self._data = data._replace(weights=np.empty(n_rows))
        self._scratch = _scratch_for(encoded, members)
        self._options = Options(
            float(min_rows),
            min(int(max_depth or n_rows), n_rows),
            2 if len(members) else len(self._scratch.histograms.present),
            members.shape[1] or 1,
            _lot(encoded, members),
            bool(prune),
            bool(raise_subtrees),
            partial,
            pessimism_at(confidence),
            _averaged(encoded),
        )
        n_nodes = 1024 + self._scratch.by_branch.shape[1]
        n_counts = members.shape[1] + 1 if len(members) else self._scratch.by_class.shape[1]
        self._nursery = nursery_for(n_nodes, 8 * n_rows, n_counts)
        self._nursery.rows[:n_rows] = np.arange(n_rows)
        self._nursery.weights[:n_rows] = data.weights if len(data.weights) else 1
        self._nursery.nodes["stop"][0] = n_rows

    def grow(self) -> Nodes:
        """The root comes first. Nodes that it does not lead to are left over from pruning."""
        self._nursery.sizes[N_NODES] = 0
        while status := walking.walk(self._data, self._nursery, self._options, self._scratch):
            n_nodes, n_places = len(self._nursery.nodes), len(self._nursery.rows)
            if status == walking.NEEDS_NODES:
                self._nursery = enlarged(self._nursery, 4 * n_nodes, n_places)
            elif status == walking.NEEDS_PLACES:
                self._nursery = enlarged(self._nursery, n_nodes, 2 * n_places)
            else:
                progress.report(f"Growing a tree: {count(self._nursery.sizes[N_NODES], 'node')}")
        return self._nursery.nodes[: self._nursery.sizes[N_NODES]]

    @property
    def counts(self) -> Floats:
        """For each node of the latest tree, the weight of each class up to the last with rows."""
        return self._nursery.counts[: self._nursery.sizes[N_NODES]]

    def remove_covered(self, leaf: int) -> None:
        walking.remove_covered(self._data, self._nursery, leaf)


def _scratch_for(encoded: Encoded, members: Mask) -> Scratch:
    n_groups = max(3, int(np.diff(encoded.data.starts).max()))
    n_histograms = 2 * members.shape[1] + 1 if len(members) else None
    return Scratch(
        histograms_for(encoded, n_histograms),
        np.empty((4, n_histograms or int(encoded.labels.max()) + 1)),
        np.empty((3, len(encoded.columns))),
        np.empty((2, n_groups)),
        members,
        np.empty(len(encoded.labels) if len(members) else 0, np.int32),
    )


def _lot(encoded: Encoded, members: Mask) -> float:
    """Twice the labels that an average row has wrong without a tree; set by experiment."""
    if not len(members):
        return 1.0
    shares = np.average(members, axis=0, weights=encoded.weight_by(encoded.labels))
    return max(2 * float(np.minimum(shares, 1 - shares).sum().round(6)), 1.0)


def _averaged(encoded: Encoded) -> Mask:
    """A column with nearly a category for each row gains so much that no other could compete."""
    is_modest = np.array([len(values) for values in encoded.values]) < 0.3 * len(encoded.labels)
    averaged: Mask = is_modest | encoded.data.ordered
    return averaged if averaged.any() else ~averaged
