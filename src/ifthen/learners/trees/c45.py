"""C4.5 (Quinlan, 1993)."""

from dataclasses import dataclass
from typing import Any, ClassVar

from ifthen.formats.trees import TreeView
from ifthen.learners import settings
from ifthen.learners.base import Learned
from ifthen.learners.outcomes import label_outcomes, tree_block, with_statistics
from ifthen.learners.training import ClassTraining, Training
from ifthen.learners.trees.base import PessimisticClassifier
from ifthen.learners.trees.branches import Branches
from ifthen.learners.trees.cutting import Cutter
from ifthen.learners.trees.grower import Grower
from ifthen.learners.trees.grown import Grown, grown_of
from ifthen.learners.trees.leaves import leaf_outcomes, with_label_sets
from ifthen.learners.trees.pooling import pooled_layout
from ifthen.rules.model import Outcome
from ifthen.rules.table import Floats, Mask
from ifthen.rules.tree import Tree
from ifthen.search.encoding import NO_LABELS, Encoded, encode


@dataclass(kw_only=True, repr=False, eq=False)
class C45Classifier(PessimisticClassifier):
    """A decision tree, with a rule for each leaf.

    Given several labels for a row, it sums their entropies, and a leaf has a set of labels.

    Args:
        prune: Whether subtrees that are not expected to save errors are removed.
        raise_subtrees: Whether pruning may put a node's heaviest branch in its place.

    The other parameters are described at `PessimisticClassifier`.
    """

    _settings: ClassVar = {
        **PessimisticClassifier._settings,
        "prune": settings.FLAG,
        "raise_subtrees": settings.FLAG,
    }
    takes_labels: ClassVar = True
    prune: bool = True
    raise_subtrees: bool = True

    @property
    def tree_(self) -> TreeView | None:
        return self.rules_.tree

    def _learn(self, training: Training[Any], seed: int) -> Learned:
        if isinstance(training, ClassTraining):
            return super()._learn(training, seed)
        table, labels, weights = training.as_repeated_rows()
        encoded = encode(table, labels.sets.codes, weights)
        grower = self._grower(encoded, labels.sets.members)
        nodes, errors = with_label_sets(grown_of(grower.grow()), grower.counts)
        tree, counts = self._tree(nodes, grower.counts, errors, encoded)
        return _learned(tree, label_outcomes(counts), encoded, training)

    def _search(self, encoded: Encoded, training: ClassTraining, seed: int) -> Learned:
        grower = self._grower(encoded)
        nodes = grown_of(grower.grow())
        errors = grower.counts.sum(axis=1, keepdims=True) - grower.counts
        tree, counts = self._tree(nodes, grower.counts, errors, encoded)
        return _learned(tree, leaf_outcomes(counts, len(training.class_counts)), encoded, training)

    def _grower(self, encoded: Encoded, members: Mask = NO_LABELS) -> Grower:
        limits = self.min_rows, self.max_rule_length, self.confidence
        return Grower(
            encoded, *limits, prune=self.prune, raise_subtrees=self.raise_subtrees, members=members
        )

    def _tree(
        self, nodes: list[Grown], counts: Floats, errors: Floats, encoded: Encoded
    ) -> tuple[Tree, Floats]:
        branches = Branches(nodes, encoded)
        tree, by_leaf = branches.tree(pooled_layout(nodes, encoded), counts)
        if self.max_rules is None or tree.n_rules <= self.max_rules:
            return tree, by_leaf
        # One more leaf is the default.
        layout = Cutter(nodes, errors, encoded, self.max_rules + 1).layout()
        return branches.tree(layout, counts, closed=True)


def _learned(
    tree: Tree, outcomes: list[Outcome], encoded: Encoded, training: Training[Any]
) -> Learned:
    block = with_statistics(tree_block(tree, outcomes), training, exclusive=True)
    return Learned(block, encoded.digest, tree=tree)
