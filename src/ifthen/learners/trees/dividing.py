"""Passing a node's rows on to its children. A row with a gap goes to all of them, in shares."""

from typing import Any

import numpy as np

from ifthen.learners.trees.nursery import ENTER, N_NODES, NONE, Nursery, Scratch
from ifthen.rules.table import Floats
from ifthen.search.classes import clear, x_log_x
from ifthen.search.compiling import helper, inline, signed
from ifthen.search.histograms import Binned, fetch_ahead

PLACE, WEIGHT = 0, 1


@inline
def branch_of(rank: int, cut: int) -> int:
    """The branch that a value takes, or -1 for a gap. A test on categories has no cut."""
    return rank if (cut == NONE) | (rank < 0) else signed(rank > cut)


@helper
def take_in_gaps(nursery: Nursery, node: Any) -> None:
    """Merge the node's own rows with its share of its parent's gaps, in the free space."""
    rows, weights = nursery.rows, nursery.weights
    own, gap, start = node.start, node.gaps_start, node.free
    node.free += node.stop - own + node.gaps_stop - gap
    for at in range(start, node.free):
        if gap == node.gaps_stop or (own < node.stop and rows[own] < rows[gap]):
            rows[at], weights[at], own = rows[own], weights[own], own + 1
        else:
            rows[at], weights[at], gap = rows[gap], weights[gap] * node.share, gap + 1
    node.start, node.stop, node.gaps_stop = start, node.free, node.gaps_start


@helper
def divide(data: Binned, nursery: Nursery, position: int, scratch: Scratch) -> None:
    """Give a node new children. Those that it had before pass on their tests."""
    node = nursery.nodes[position]
    n_groups = 3 if node.cut != NONE else data.starts[node.column + 1] - data.starts[node.column]
    ends, weights = scratch.by_branch[PLACE][:n_groups], scratch.by_branch[WEIGHT][:n_groups]
    known = _group(data, nursery, node, ends, weights)
    old, old_stop = signed(node.first), node.first + node.n_children
    node.first = node.heaviest = nursery.sizes[N_NODES]
    for branch in range(n_groups - 1):
        if ends[branch + 1] > ends[branch]:
            was_there = old < old_stop and nursery.nodes[old].branch == branch
            child = _add_child(nursery, position, old if was_there else NONE)
            old += signed(was_there)
            child.branch, child.share = branch, weights[branch + 1] / known
            child.start, child.stop = ends[branch], ends[branch + 1]
            child.gaps_start, child.gaps_stop, child.free = node.free, ends[0], ends[n_groups - 1]
            if child.share > nursery.nodes[node.heaviest].share + 1e-9:
                node.heaviest = nursery.sizes[N_NODES] - 1
    node.n_children = nursery.sizes[N_NODES] - node.first


@helper
def _group(data: Binned, nursery: Nursery, node: Any, ends: Floats, weights: Floats) -> float:
    """Copy the rows to the free space, gaps first and then by branch; return the known weight."""
    ranks, rows, cut = data.ranks[node.column], nursery.rows[node.start : node.stop], node.cut
    own_weights = nursery.weights[node.start : node.stop]
    clear(ends)
    clear(weights)
    for at in range(len(rows)):
        fetch_ahead(ranks, 1, rows, at)
        group = np.uint64(branch_of(ranks[np.uint32(rows[at])], cut) + 1)
        ends[group] += 1
        weights[group] += own_weights[at]
    place, known = float(node.free), 0.0
    for each in range(len(ends)):
        place, ends[each] = place + ends[each], place
        known += weights[each] if each else 0.0
    for at in range(len(rows)):
        group = np.uint64(branch_of(ranks[np.uint32(rows[at])], cut) + 1)
        to = np.uint64(signed(ends[group]))
        nursery.rows[to], nursery.weights[to] = rows[at], own_weights[at]
        ends[group] += 1
    return known


@inline
def _add_child(nursery: Nursery, parent: int, like: int) -> Any:
    child, above = nursery.nodes[nursery.sizes[N_NODES]], nursery.nodes[parent]
    nursery.sizes[N_NODES] += 1
    child.column, child.cut, child.n_children = NONE, NONE, 0
    if like != NONE:
        copy_test(nursery.nodes[like], child)
    child.parent, child.depth = parent, above.depth + 1
    child.purpose, child.step = above.purpose, ENTER
    return child


@inline
def copy_test(source: Any, node: Any) -> None:
    node.column, node.cut = source.column, source.cut
    node.first, node.n_children = source.first, source.n_children


@helper
def count_classes(
    nursery: Nursery, start: int, stop: int, scratch: Scratch, counts: Floats
) -> None:
    """The weight of each class between two places in the pool; or of each label, and of all."""
    labels, members = scratch.histograms.labels, scratch.members
    clear(counts)
    if not len(members):
        for at in range(start, stop):
            counts[np.uint32(labels[np.uint32(nursery.rows[at])])] += nursery.weights[at]
        return
    for at in range(start, stop):
        for label in range(members.shape[1]):
            counts[label] += nursery.weights[at] * members[labels[nursery.rows[at]], label]
        counts[members.shape[1]] += nursery.weights[at]


@helper
def weigh(nursery: Nursery, position: int, scratch: Scratch, in_gaps: Floats) -> None:
    """Set what the node has as a leaf. `in_gaps` has the counts of its parent's gaps."""
    node, counts = nursery.nodes[position], nursery.counts[position]
    count_classes(nursery, node.start, node.stop, scratch, counts)
    weight = terms = 0.0
    node.label = 0
    for label in range(len(counts)):
        counts[label] += in_gaps[label] * node.share
        weight, terms = weight + counts[label], terms + x_log_x(counts[label])
        node.label = label if counts[label] > counts[node.label] else node.label
    node.weight, node.errors = weight, weight - counts[node.label]
    node.entropy = (x_log_x(weight) - terms) / weight
    if len(scratch.members):
        node.weight, node.errors = counts[len(counts) - 1], 0.0
        for having in counts:
            node.errors += having if 2 * having < node.weight else node.weight - having
