"""From grown nodes to the tree that users see."""

from itertools import chain

import numpy as np

from ifthen.learners.trees.grown import Conditions, Grown
from ifthen.learners.trees.nursery import NONE
from ifthen.rules.conditions import Category, Test
from ifthen.rules.table import Floats
from ifthen.rules.tree import Node, Tree
from ifthen.search.encoding import Encoded

# For each node that splits: its children, in groups that share a branch. A group of several is a
# leaf. The first group, which may be empty, also takes the categories that have no rows there.
Layout = dict[int, list[list[int]]]
# The nodes whose class weights it has, and its test.
Branch = tuple[list[int], Test]


class Branches:
    def __init__(self, nodes: list[Grown], encoded: Encoded) -> None:
        self._nodes, self._encoded, self._conditions = nodes, encoded, Conditions(encoded)

    def tree(self, layout: Layout, counts: Floats, closed: bool = False) -> tuple[Tree, Floats]:
        """The tree, and the class weights of each leaf and then of the root.

        `closed` gives every node a branch for unseen categories, so that the last leaf is `else`.
        """
        made, leaves, exhaustive = [], [], True
        stack = [([0], Node(0), 0 in layout)]
        while stack:
            members, node, splits = stack.pop()
            made.append(node)
            if not splits:
                leaves.append(members)
                continue
            (position,) = members
            branches = self._branches(self._nodes[position], layout[position], closed)
            exhaustive &= self._is_exhaustive(position, branches)
            for own, test in reversed(branches):
                splits = len(own) == 1 and own[0] in layout
                stack.append((own or members, Node(node.depth + 1, test), splits))
        starts = np.cumsum([0, *map(len, leaves)])
        return Tree(tuple(made), exhaustive), np.add.reduceat(counts[[*chain(*leaves), 0]], starts)

    def _is_exhaustive(self, position: int, branches: list[Branch]) -> bool:
        """Whether even a category that training never saw has a branch."""
        is_category = self._encoded.columns[self._nodes[position].column].kind == "category"
        return not is_category or any(isinstance(t, Category) and t.negated for _, t in branches)

    def _branches(self, node: Grown, groups: list[list[int]], closed: bool) -> list[Branch]:
        """A gap follows the heaviest branch."""
        nodes, column = self._nodes, node.column
        is_category = self._encoded.columns[column].kind == "category"
        if is_two_way(node, self._encoded) and not (closed and is_category):
            return [
                ([at], self._conditions.test(node.ranks(nodes[at].branch), at == node.heaviest))
                for at in node.children
            ]
        ranks = [[nodes[at].branch for at in group] for group in groups]
        ranks[0] = list(set(range(len(self._encoded.values[column]))).difference(*ranks[1:]))
        branches = []
        for at in sorted((at for at, own in enumerate(ranks) if own), key=lambda i: min(ranks[i])):
            write = self._conditions.all_but if closed and at == 0 else self._conditions.one_of
            branches.append((groups[at], write(column, ranks[at], node.heaviest in groups[at])))
        return branches


def is_two_way(node: Grown, encoded: Encoded) -> bool:
    return node.cut != NONE or len(encoded.values[node.column]) == 2
