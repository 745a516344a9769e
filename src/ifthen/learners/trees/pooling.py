"""Which of a whole tree's sibling leaves share a rule."""

import math
from collections import defaultdict

from ifthen.learners.trees.branches import Layout, is_two_way
from ifthen.learners.trees.grown import Grown, internal_nodes
from ifthen.search.encoding import Encoded


def pooled_layout(nodes: list[Grown], encoded: Encoded) -> Layout:
    return {at: _groups(nodes, nodes[at], encoded) for at in internal_nodes(nodes)}


def _groups(nodes: list[Grown], node: Grown, encoded: Encoded) -> list[list[int]]:
    """Categories whose leaves agree share one. Those without rows get the class of `node`."""
    leaves = {at: nodes[at] for at in node.children if not nodes[at].n_children}
    alike = {} if is_two_way(node, encoded) else _alike(leaves)
    if len(alike.get(node.label, ())) == node.n_children:
        alike = {}
    shared = {at for group in alike.values() for at in group}
    alone = [[at] for at in node.children if at not in shared]
    return [alike.pop(node.label, []), *alike.values(), *alone]


def _alike(leaves: dict[int, Grown]) -> dict[int, list[int]]:
    """Each class's leaves, less those that are clearly purer or less pure."""
    by_class = defaultdict(list)
    for at, leaf in leaves.items():
        by_class[leaf.label].append(at)
    alike = {}
    for label, own in by_class.items():
        rate = sum(leaves[at].errors for at in own) / sum(leaves[at].weight for at in own)
        alike[label] = [at for at in own if _is_near(leaves[at], rate)]
    return alike


def _is_near(leaf: Grown, rate: float) -> bool:
    """Within two standard errors, and the usual half a row."""
    expected = leaf.weight * rate
    return abs(leaf.errors - expected) <= 2 * math.sqrt(max(expected * (1 - rate), 0)) + 0.5
