"""C4.5 and PART as the books tell them: recursive, row by row, and without histograms.

A row is (values, label, weight), with None for a gap.
"""

import math
from collections import Counter
from dataclasses import dataclass, field

from scipy.optimize import brentq
from scipy.stats import norm

Z = norm.isf(0.25)


@dataclass
class Node:
    rows: list
    column: int | None = None
    cut: int | None = None
    children: dict = field(default_factory=dict)
    is_expanded: bool = True


def weight(rows):
    return sum(w for _, _, w in rows)


def by_class(rows):
    counts = Counter()
    for _, label, w in rows:
        counts[label] += w
    return list(counts.values())


def bits(amounts):
    return -sum(a * math.log2(a / sum(amounts)) for a in amounts if a > 1e-9)


def errors(rows):
    return weight(rows) - max(by_class(rows))


def limit(total, wrong):
    """Solves the equation that defines the limit, where the product has a closed form."""
    if wrong < 1:
        flawless = total * (1 - 0.25 ** (1 / total))
        return flawless + wrong * (limit(total, 1) - flawless)
    if wrong + 0.5 >= total:
        return max(total, wrong)
    seen = (wrong + 0.5) / total
    return total * brentq(lambda p: p - seen - Z * math.sqrt(p * (1 - p) / total), seen, 1)


def groups(rows, column, cut):
    found = {}
    for row in rows:
        if (value := row[0][column]) is not None:
            found.setdefault(value if cut is None else int(value > cut), []).append(row)
    return dict(sorted(found.items()))


def divided(rows, column, cut):
    known, gaps = groups(rows, column, cut), [row for row in rows if row[0][column] is None]
    total = sum(map(weight, known.values()))
    return {
        branch: own + [(x, y, w * weight(own) / total) for x, y, w in gaps]
        for branch, own in known.items()
    }


def gain(rows, column, cut):
    parts = groups(rows, column, cut).values()
    return bits(by_class([r for p in parts for r in p])) - sum(bits(by_class(p)) for p in parts)


def best_cut(rows, column, n_classes):
    values = groups(rows, column, None)
    least = min(max(0.1 * sum(map(weight, values.values())) / n_classes, 2), 25) - 1e-6
    ranks = list(values)
    cuts = [(low + high - 1) // 2 for low, high in zip(ranks, ranks[1:], strict=False)]  # noqa: RUF007
    cuts = [c for c in cuts if min(map(weight, groups(rows, column, c).values())) >= least]
    if not cuts:
        return None, 0
    cut = max(cuts, key=lambda c: round(gain(rows, column, c), 6))
    return cut, gain(rows, column, cut) - math.log2(len(cuts))


def best_test(rows, ordered, n_classes):
    tests = []
    for column, is_ordered in enumerate(ordered):
        cut, gained = best_cut(rows, column, n_classes) if is_ordered else (None, None)
        sizes = list(map(weight, groups(rows, column, cut).values()))
        if gained > 1e-6 if is_ordered else sum(size > 2 - 1e-6 for size in sizes) >= 2:
            gained = gained or gain(rows, column, None)
            ratio = gained / bits([*sizes, weight(rows) - sum(sizes)])
            tests.append((gained / weight(rows), ratio, column, cut))
    average = sum(test[0] for test in tests) / max(len(tests), 1)
    good = [test for test in tests if test[0] >= average - 1e-3 and test[1] > 1e-7]
    return max(good, key=lambda test: round(test[1], 8))[2:] if good else (None, None)


def split(rows, ordered, n_classes):
    is_divisible = weight(rows) > 4 - 1e-6 and errors(rows) > 1e-6
    return Node(rows, *best_test(rows, ordered, n_classes)) if is_divisible else Node(rows)


def grown(rows, *about):
    node = split(rows, *about)
    if node.column is not None:
        parts = divided(rows, node.column, node.cut)
        node.children = {branch: grown(own, *about) for branch, own in parts.items()}
    return node


def leaves(node):
    return [leaf for child in node.children.values() for leaf in leaves(child)] or [node]


def collapsed(node):
    if sum(errors(leaf.rows) for leaf in leaves(node)) >= errors(node.rows) - 1e-3:
        return Node(node.rows)
    children = {branch: collapsed(child) for branch, child in node.children.items()}
    return Node(node.rows, node.column, node.cut, children)


def estimate(node):
    return sum(limit(weight(leaf.rows), errors(leaf.rows)) for leaf in leaves(node))


def refilled(node, rows):
    if node is None or not node.children:
        return Node(rows)
    parts = divided(rows, node.column, node.cut).items()
    children = {branch: refilled(node.children.get(branch), own) for branch, own in parts}
    return Node(rows, node.column, node.cut, children)


def pruned(node, raising):
    if not node.children:
        return node
    node.children = {branch: pruned(child, raising) for branch, child in node.children.items()}
    heaviest = max(node.children.values(), key=lambda child: round(weight(child.rows), 8))
    leaf, raised = Node(node.rows), refilled(heaviest if raising else None, node.rows)
    if estimate(leaf) <= min(estimate(node), estimate(raised)) + 0.1:
        return leaf
    return pruned(raised, raising) if estimate(raised) <= estimate(node) + 0.1 else node


def partial(rows, *about):
    node = split(rows, *about)
    if node.column is None:
        return node
    parts = divided(rows, node.column, node.cut)
    node.children = {b: Node(own, is_expanded=False) for b, own in parts.items()}
    for branch in sorted(
        parts, key=lambda b: round(bits(by_class(parts[b])) / weight(parts[b]), 9)
    ):
        node.children[branch] = partial(parts[branch], *about)
        if node.children[branch].children:
            return node
    return Node(rows) if estimate(Node(rows)) <= estimate(node) + 0.1 else node


def shape(node):
    branches = {branch: shape(child) for branch, child in node.children.items()}
    return (node.column, node.cut, branches) if branches else round(weight(node.rows), 5)
