"""The one tree structure, and the one way in which it becomes rules."""

from collections.abc import Iterator
from functools import reduce
from itertools import pairwise

from ifthen.messages import IfthenError
from ifthen.rules.conditions import AtLeast, Condition, conjoined
from ifthen.rules.plain import Plain


class Node(Plain, frozen=True):
    depth: int
    # What leads here from the parent; the root has none. No row meets those of two siblings.
    # A last sibling may have none either: it takes the rows that the others leave.
    condition: Condition | None = None


class Tree(Plain, frozen=True):
    """Flat, so that no depth is too great: each node is followed by its descendants.

    The leaves, in order, are a model's rules. In an exhaustive tree every row reaches a leaf, and
    the last one is the default. Otherwise the default takes the rows that reach none.
    """

    nodes: tuple[Node, ...]
    exhaustive: bool = False

    def __post_init__(self) -> None:
        is_nested = all(
            0 < b.depth <= a.depth + (b.condition is not None) for a, b in pairwise(self.nodes)
        )
        if self.nodes[:1] != (Node(0),) or not is_nested:
            raise IfthenError("The nodes do not form a tree.")

    def are_leaves(self) -> list[bool]:
        return [*(after.depth <= node.depth for node, after in pairwise(self.nodes)), True]

    @property
    def n_rules(self) -> int:
        return sum(self.are_leaves()) - (self.exhaustive or len(self.nodes) == 1)

    def rules(self) -> list[tuple[Condition, ...]]:
        """The conditions of each rule, with one for each column."""
        return list(self._paths())[: self.n_rules]

    def _paths(self) -> Iterator[tuple[Condition, ...]]:
        to_depth: list[tuple[Condition, ...]] = [()]
        for node, is_leaf in zip(self.nodes, self.are_leaves(), strict=True):
            if node.depth:
                parts = conjuncts(node.condition) if node.condition else ()
                to_depth[node.depth :] = [reduce(conjoined, parts, to_depth[node.depth - 1])]
            if is_leaf:
                yield to_depth[-1]


def conjuncts(condition: Condition) -> tuple[Condition, ...]:
    """To ask for all of several tests is to join them with `and`."""
    if isinstance(condition, AtLeast) and condition.least == len(condition.tests):
        return condition.tests
    return (condition,)
