"""PART (Frank and Witten, 1998)."""

from itertools import pairwise

import numpy as np

from ifthen import progress
from ifthen.learners.base import Learned
from ifthen.learners.outcomes import counted_block
from ifthen.learners.training import ClassTraining
from ifthen.learners.trees.base import PessimisticClassifier
from ifthen.learners.trees.grower import Grower
from ifthen.learners.trees.grown import Conditions, grown_of
from ifthen.learners.trees.leaves import leaf_outcomes
from ifthen.learners.trees.nursery import DONE, NONE, Nodes
from ifthen.messages import count
from ifthen.rules.conditions import Condition, merge
from ifthen.rules.model import Rule
from ifthen.rules.table import Mask
from ifthen.search.encoding import Encoded


class PartClassifier(PessimisticClassifier):
    """A decision list in which each rule is the heaviest leaf of a partly grown C4.5 tree.

    The parameters are described at `PessimisticClassifier`.
    """

    def _search(self, encoded: Encoded, training: ClassTraining, seed: int) -> Learned:
        grower = Grower(encoded, self.min_rows, self.max_rule_length, self.confidence, partial=True)
        conditions, rules, counts = Conditions(encoded), [], []
        has_gaps = encoded.data.bins.min(axis=0) == 0
        while leaf := _heaviest_leaf(nodes := grower.grow()):
            rules.append(_path_to(leaf, nodes, conditions, has_gaps))
            counts.append(grower.counts[leaf].copy())
            grower.remove_covered(leaf)
            progress.report(f"Growing partial trees: {count(len(rules), 'rule')}")
        outcomes = leaf_outcomes(np.array([*counts, grower.counts[0]]), len(training.class_counts))
        block = counted_block("first", list(map(Rule, [*rules, ()], outcomes)), training)
        return Learned(self._within_limit(block, training), encoded.digest)


def _heaviest_leaf(nodes: Nodes) -> int:
    """Leaves that were pruned away cannot win, since the node that replaced them weighs more."""
    return int(np.argmax(nodes["weight"] * ((nodes["step"] == DONE) & (nodes["column"] == NONE))))


def _path_to(
    leaf: int, nodes: Nodes, conditions: Conditions, has_gaps: Mask
) -> tuple[Condition, ...]:
    positions = [leaf]
    while positions[-1]:
        positions.append(nodes["parent"].item(positions[-1]))
    path, tests = grown_of(nodes[positions[::-1]]), []
    for parent, child in pairwise(path):
        is_heaviest = nodes["branch"].item(parent.heaviest) == child.branch
        takes_gaps = is_heaviest and has_gaps.item(parent.column)
        tests.append(conditions.test(parent.ranks(child.branch), takes_gaps))
    return merge(tests)
