"""C4.5 (Quinlan, 1993)."""

from dataclasses import dataclass
from typing import ClassVar

from ifthen.formats.trees import TreeView
from ifthen.learners import settings
from ifthen.learners.base import Learned
from ifthen.learners.outcomes import tree_block, with_statistics
from ifthen.learners.training import ClassTraining
from ifthen.learners.trees.base import PessimisticClassifier
from ifthen.learners.trees.branches import Branches
from ifthen.learners.trees.cutting import Cutter
from ifthen.learners.trees.grower import Grower
from ifthen.learners.trees.grown import grown_of
from ifthen.learners.trees.leaves import leaf_outcomes
from ifthen.learners.trees.pooling import pooled_layout
from ifthen.search.encoding import Encoded


@dataclass(kw_only=True, repr=False, eq=False)
class C45Classifier(PessimisticClassifier):
    """A decision tree, with a rule for each leaf.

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
    prune: bool = True
    raise_subtrees: bool = True

    @property
    def tree_(self) -> TreeView | None:
        return self.rules_.tree

    def _search(self, encoded: Encoded, training: ClassTraining, seed: int) -> Learned:
        limits = self.min_rows, self.max_rule_length, self.confidence
        grower = Grower(encoded, *limits, prune=self.prune, raise_subtrees=self.raise_subtrees)
        nodes = grown_of(grower.grow())
        branches = Branches(nodes, encoded)
        tree, counts = branches.tree(pooled_layout(nodes, encoded), grower.counts)
        if self.max_rules is not None and tree.n_rules > self.max_rules:
            # One more leaf is the default.
            layout = Cutter(nodes, grower.counts, encoded, self.max_rules + 1).layout()
            tree, counts = branches.tree(layout, grower.counts, closed=True)
        block = tree_block(tree, leaf_outcomes(counts, len(training.class_counts)))
        return Learned(with_statistics(block, training, exclusive=True), encoded.digest, tree=tree)
