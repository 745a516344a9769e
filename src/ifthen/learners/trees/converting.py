"""A fitted scikit-learn decision tree as rules that predict exactly the same."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from msgspec.structs import replace
from sklearn.base import is_classifier
from sklearn.tree import BaseDecisionTree

from ifthen.learners.outcomes import tree_block
from ifthen.messages import IfthenError, count
from ifthen.rules.conditions import Interval, Missing, Test, negate_test
from ifthen.rules.model import Block, Model, Record, Statistics, Task
from ifthen.rules.schema import Column, Schema
from ifthen.rules.tree import Node, Tree
from ifthen.ruleset import RuleSet
from ifthen.version import VERSION

_LEAF = -1


def rules_from_tree(
    tree: Any, feature_names: Sequence[str] | None = None, target: str | None = None
) -> RuleSet:
    """A rule for each leaf of a decision tree, for classes or for a number.

    Args:
        tree: A fitted `DecisionTreeClassifier` or `DecisionTreeRegressor`, or one from a forest.
        feature_names: Names for its columns; by default those that it was fitted with.
        target: A name for what it predicts.
    """
    _require_tree(tree)
    schema, fitted = _schema(tree, feature_names), tree.tree_
    positions, nodes = zip(*_nodes(fitted, schema.inputs), strict=True)
    structure = Tree(nodes, exhaustive=True)
    leaves = np.array(positions)[structure.are_leaves()]
    values, weights = fitted.value[:, 0], fitted.weighted_n_node_samples
    root, *own = (
        Statistics(
            float(weights[at]),
            float(weights[at]),
            tuple((values[at] * weights[at]).round(9).tolist()),
        )
        for at in (0, *leaves)
    )
    block = tree_block(structure, list(map(tuple, values[leaves].tolist())))
    *rules, default = (
        replace(r, statistics=s) for r, s in zip(block.with_default, own, strict=True)
    )
    task: Task = "class" if is_classifier(tree) else "number"
    outputs = tuple(tree.classes_.tolist()) if task == "class" else (target or "number",)
    record = Record(type(tree).__name__, version=VERSION, tree=structure)
    blocks = (Block("first", tuple(rules), default),)
    return RuleSet(Model(schema, task, target, outputs, blocks, training=root, record=record))


def _require_tree(tree: Any) -> None:
    if not isinstance(tree, BaseDecisionTree):
        raise IfthenError(
            f"Expected a scikit-learn decision tree, not a {type(tree).__name__}; "
            "TrepanClassifier explains any other classifier."
        )
    if not hasattr(tree, "tree_"):
        raise IfthenError("The tree is not fitted yet.")
    if tree.n_outputs_ != 1:
        raise IfthenError(f"The tree has {tree.n_outputs_} outputs, and rules take one.")


def _schema(tree: Any, given: Sequence[str] | None) -> Schema:
    known = getattr(tree, "feature_names_in_", None) if given is None else given
    width = tree.n_features_in_
    names = tuple(f"x{at}" for at in range(width)) if known is None else tuple(map(str, known))
    if not len(set(names)) == len(names) == width:
        raise IfthenError(f"The tree needs {count(width, 'distinct name')}, one for each column.")
    return Schema(tuple(Column(name, "number") for name in names), names, known is not None)


def _nodes(fitted: Any, names: Sequence[str]) -> Iterator[tuple[int, Node]]:
    lefts, rights, columns = fitted.children_left, fitted.children_right, fitted.feature
    thresholds, gaps_go_left = fitted.threshold, fitted.missing_go_to_left
    stack = [(0, Node(0))]
    while stack:
        at, node = stack.pop()
        yield at, node
        if lefts[at] != _LEAF:
            left = _goes_left(names[columns[at]], thresholds[at], bool(gaps_go_left[at]))
            stack.append((rights[at], Node(node.depth + 1, negate_test(left))))
            stack.append((lefts[at], Node(node.depth + 1, left)))


def _goes_left(name: str, threshold: np.float64, or_missing: bool) -> Test:
    """scikit-learn rounds a value to float32 first, so the true cut is where rounding turns."""
    if np.isinf(threshold):
        return Missing(name, negated=True)
    below = np.float32(threshold)
    below = below if below <= threshold else np.nextafter(below, np.float32(-np.inf))
    cut = (float(below) + float(np.nextafter(below, np.float32(np.inf)))) / 2
    return Interval(
        name, high=cut, high_closed=bool(np.float32(cut) == below), or_missing=or_missing
    )
