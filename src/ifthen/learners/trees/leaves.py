"""What a tree's leaves predict."""

import numpy as np

from ifthen.learners.outcomes import outcome_of, tree_block, with_statistics
from ifthen.learners.training import ClassTraining
from ifthen.rules.model import Block, Rule, Statistics
from ifthen.rules.table import Floats
from ifthen.rules.tree import Tree


def fitted_leaves(tree: Tree, training: ClassTraining) -> Block:
    """Each leaf predicts from the rows that reach it, or from its parent's if none does."""
    block = with_statistics(tree_block(tree, [()] * (tree.n_rules + 1)), training, exclusive=True)
    own = np.array([rule.statistics.sums for rule in block.with_default if rule.statistics])
    counts = list(map(tuple, _or_from_above(tree, own).tolist()))
    outcomes = {c: outcome_of(Statistics(sum(c), sum(c), c), training) for c in set(counts)}
    *rules, default = (
        Rule(rule.conditions, outcomes[each], statistics=rule.statistics)
        for rule, each in zip(block.with_default, counts, strict=True)
    )
    return Block("first", tuple(rules), default)


def _or_from_above(tree: Tree, own: Floats) -> Floats:
    """Each leaf's class counts, or those of the nearest node above it that has rows."""
    parents, leaves = np.array(tree.parents()), np.flatnonzero(tree.are_leaves())
    depths = np.array([node.depth for node in tree.nodes])
    levels = np.split(np.argsort(depths), np.bincount(depths).cumsum())[1:-1]
    counts = np.zeros((len(parents), own.shape[1]))
    counts[leaves] = own[: len(leaves)]
    for level in reversed(levels):
        np.add.at(counts, parents[level], counts[level])
    for level in levels:
        empty = level[~counts[level].any(axis=1)]
        counts[empty] = counts[parents[empty]]
    return np.concatenate([counts[leaves], own[len(leaves) :]])
