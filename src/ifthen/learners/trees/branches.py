"""From grown nodes to the tree that users see."""

import heapq
import math
from collections import defaultdict

from ifthen.learners.trees.grown import Conditions, Grown, internal_nodes
from ifthen.learners.trees.nursery import NONE
from ifthen.rules.conditions import Category, Test
from ifthen.rules.tree import Node, Tree
from ifthen.search.encoding import Encoded

# The position of the node that it leads to, or NONE for a shared leaf, and its test.
Branch = tuple[int, Test]


class Branches:
    def __init__(self, nodes: list[Grown], encoded: Encoded) -> None:
        self._nodes, self._encoded, self._conditions = nodes, encoded, Conditions(encoded)
        self._from = {
            position: self._branches(nodes[position]) for position in internal_nodes(nodes)
        }

    def tree(self) -> Tree:
        made, stack = [], [(0, Node(0))]
        while stack:
            position, node = stack.pop()
            made.append(node)
            for child, test in reversed(self._from.get(position, ())):
                stack.append((child, Node(node.depth + 1, test)))
        return Tree(tuple(made), all(map(self._is_exhaustive, self._from)))

    def cut_back(self, max_rules: int) -> None:
        """Undo the lowest split that saves fewest errors a rule, until the rules are few enough."""
        lowest = sorted(
            self._cost(position) for position in self._from if self._is_lowest(position)
        )
        n_added = sum(len(branches) - 1 for branches in self._from.values())
        # The last leaf is the default, unless some category has no branch.
        leaky = {position for position in self._from if not self._is_exhaustive(position)}
        while n_added + bool(leaky) > max_rules:
            _, position = heapq.heappop(lowest)
            parent = self._nodes[position].parent
            n_added -= len(self._from.pop(position)) - 1
            leaky.discard(position)
            if position and self._is_lowest(parent):
                heapq.heappush(lowest, self._cost(parent))

    def _is_lowest(self, position: int) -> bool:
        return not any(child in self._from for child, _ in self._from[position])

    def _cost(self, position: int) -> tuple[float, int]:
        node = self._nodes[position]
        saved = node.errors - sum(self._nodes[child].errors for child in node.children)
        return saved / (len(self._from[position]) - 1), position

    def _is_exhaustive(self, position: int) -> bool:
        """Whether even a category that training never saw has a branch."""
        is_category = self._encoded.columns[self._nodes[position].column].kind == "category"
        tests = (test for _, test in self._from[position])
        return not is_category or any(isinstance(t, Category) and t.negated for t in tests)

    def _branches(self, node: Grown) -> list[Branch]:
        """A gap follows the heaviest branch."""
        nodes, n_values = self._nodes, len(self._encoded.values[node.column])
        if node.cut != NONE or n_values == 2:
            return [
                (at, self._conditions.test(node.ranks(nodes[at].branch), at == node.heaviest))
                for at in node.children
            ]
        heaviest = nodes[node.heaviest].branch
        return [
            (child, self._conditions.one_of(node.column, ranks, heaviest in ranks))
            for child, ranks in self._groups(node, n_values)
        ]

    def _groups(self, node: Grown, n_values: int) -> list[tuple[int, list[int]]]:
        """Categories whose leaves agree share one. Those without rows get the class of `node`."""
        children = [self._nodes[child] for child in node.children]
        alike = _alike([child for child in children if not child.n_children])
        absent = list(set(range(n_values)).difference(child.branch for child in children))
        shared = {rank for ranks in alike.values() for rank in ranks}
        if len(alike.get(node.label, ())) == len(children):
            alike, shared = {}, set()
        alike[node.label] = alike.get(node.label, []) + absent
        groups = [(NONE, ranks) for ranks in alike.values() if ranks]
        groups += [
            (at, [child.branch])
            for at, child in enumerate(children, node.first)
            if child.branch not in shared
        ]
        return sorted(groups, key=lambda group: min(group[1]))


def _alike(leaves: list[Grown]) -> dict[int, list[int]]:
    """The branches of each class's leaves, less those that are clearly purer or less pure."""
    by_class = defaultdict(list)
    for leaf in leaves:
        by_class[leaf.label].append(leaf)
    alike = {}
    for label, own in by_class.items():
        rate = sum(leaf.errors for leaf in own) / sum(leaf.weight for leaf in own)
        alike[label] = [leaf.branch for leaf in own if _is_near(leaf, rate)]
    return alike


def _is_near(leaf: Grown, rate: float) -> bool:
    """Within two standard errors, and the usual half a row."""
    expected = leaf.weight * rate
    return abs(leaf.errors - expected) <= 2 * math.sqrt(max(expected * (1 - rate), 0)) + 0.5
