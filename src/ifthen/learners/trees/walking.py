"""One walk grows a tree on the way down and prunes it on the way up.

It keeps its own stack, so no tree is too deep, and it can stop after any step and go on later.
"""

from typing import Any

import numpy as np

from ifthen.learners.trees.dividing import (
    branch_of,
    copy_test,
    count_classes,
    divide,
    take_in_gaps,
    weigh,
)
from ifthen.learners.trees.nursery import (
    DECIDE,
    DONE,
    ENTER,
    GROW,
    LEAVE,
    N_NODES,
    N_OPEN,
    NONE,
    REVISIT,
    TRY,
    Nodes,
    Nursery,
    Options,
    Scratch,
)
from ifthen.learners.trees.pessimism import expected_errors
from ifthen.learners.trees.splitting import NOISE, choose_test
from ifthen.search.bitsets import Ints
from ifthen.search.classes import clear
from ifthen.search.compiling import helper, inline, kernel, signed
from ifthen.search.histograms import Binned

FINISHED, PAUSED, NEEDS_NODES, NEEDS_PLACES = 0, 1, 2, 3
# Cells read before Python gets a turn, to show progress and to hear Ctrl-C.
_CELLS_A_TURN = 100_000_000
# A simpler tree is preferred even if it is expected to make this many more errors.
_ALLOWANCE = 0.1


@kernel
def walk(data: Binned, nursery: Nursery, options: Options, scratch: Scratch) -> int:
    """Grow the tree whose root is node 0, or go on with it. `data.weights` is working memory."""
    if nursery.sizes[N_NODES] == 0:
        _plant(nursery, scratch)
    cells = 0
    while nursery.sizes[N_OPEN]:
        position = nursery.open[nursery.sizes[N_OPEN] - 1]
        node = nursery.nodes[position]
        n_rows = node.stop - node.start + node.gaps_stop - node.gaps_start
        if nursery.sizes[N_NODES] + scratch.by_branch.shape[1] > len(nursery.nodes):
            return NEEDS_NODES
        if node.free + 2 * n_rows > len(nursery.rows):
            return NEEDS_PLACES
        if node.step == ENTER:
            _enter(data, nursery, position, options, scratch)
        else:
            _leave(nursery, node, options)
        cells += n_rows * (len(data.ordered) if node.purpose == GROW else 4) + len(data.edges)
        if cells > _CELLS_A_TURN:
            return PAUSED
    return FINISHED


@inline
def _plant(nursery: Nursery, scratch: Scratch) -> None:
    """The root has the pool's rows up to its `stop`."""
    root = nursery.nodes[0]
    root.column, root.cut, root.n_children = NONE, NONE, 0
    root.purpose, root.step, root.free = GROW, ENTER, root.stop
    clear(scratch.by_class[0])
    weigh(nursery, signed(0), scratch, scratch.by_class[0])
    nursery.open[0], nursery.sizes[N_NODES], nursery.sizes[N_OPEN] = 0, 1, 1


@inline
def _enter(
    data: Binned, nursery: Nursery, position: int, options: Options, scratch: Scratch
) -> None:
    node = nursery.nodes[position]
    is_divisible = node.weight >= 2 * options.min_rows - NOISE and node.depth < options.max_depth
    needs_test = node.purpose == GROW and is_divisible and node.errors > NOISE
    if node.gaps_stop > node.gaps_start and (needs_test or node.column != NONE):
        take_in_gaps(nursery, node)
    if needs_test:
        for at in range(node.start, node.stop):
            data.weights[np.uint32(nursery.rows[at])] = nursery.weights[at]
        choose_test(data, nursery.rows[node.start : node.stop], node, options, scratch)
    if node.column == NONE:
        _make_leaf(node, options)
        nursery.sizes[N_OPEN] -= 1
    else:
        node.step = LEAVE
        divide(data, nursery, position, scratch)
        _open_children(nursery, node, options, scratch)


@helper
def _open_children(nursery: Nursery, node: Any, options: Options, scratch: Scratch) -> None:
    nodes, in_gaps = nursery.nodes, scratch.by_class[0]
    first, bottom = nodes[node.first], nursery.sizes[N_OPEN]
    count_classes(nursery, first.gaps_start, first.gaps_stop, scratch, in_gaps)
    for position in range(node.first + node.n_children - 1, node.first - 1, -1):
        child = nodes[position]
        weigh(nursery, position, scratch, in_gaps)
        if child.column == NONE and (child.errors <= NOISE or child.weight < options.min_rows):
            _make_leaf(child, options)
        else:
            nursery.open[nursery.sizes[N_OPEN]] = position
            nursery.sizes[N_OPEN] += 1
    if options.partial:
        _put_purest_last(nodes, nursery.open[bottom : nursery.sizes[N_OPEN]])


@helper
def _put_purest_last(nodes: Nodes, positions: Ints) -> None:
    """Shell's sort, since a test on categories may have thousands of branches."""
    stride = len(positions)
    while stride > 1:
        stride = stride // 3 + (stride % 3 > 0)
        for start in range(stride, len(positions)):
            at, moved = start, positions[start]
            while at >= stride and _is_purer(nodes, positions[at - stride], moved):
                positions[at], at = positions[at - stride], at - stride
            positions[at] = moved


@inline
def _is_purer(nodes: Nodes, first: int, second: int) -> bool:
    return bool((nodes[first].entropy, first) < (nodes[second].entropy, second))


@inline
def _pessimistic(node: Any, options: Options) -> float:
    trials = node.weight * options.n_answers / options.lot
    return options.lot * expected_errors(trials, node.errors / options.lot, options.pessimism)


@helper
def _make_leaf(node: Any, options: Options) -> None:
    node.column, node.cut, node.n_children, node.step = NONE, NONE, 0, DONE
    node.grown_errors = node.errors
    node.estimate = _pessimistic(node, options)


@inline
def _leave(nursery: Nursery, node: Any, options: Options) -> None:
    """With the subtree done: keep it, make it a leaf, or put its heaviest branch in its place."""
    if node.step == LEAVE:
        _sum_children(nursery, node)
    is_useless = node.purpose == GROW and node.grown_errors >= node.errors - 1e-3
    if is_useless and not options.partial:
        _make_leaf(node, options)
    elif options.prune and node.purpose != TRY:
        _prune(nursery, node, options)
    else:
        node.step = DONE
    if node.step == DONE:
        is_last = options.partial and node.column != NONE
        nursery.sizes[N_OPEN] = 0 if is_last else nursery.sizes[N_OPEN] - 1


@inline
def _sum_children(nursery: Nursery, node: Any) -> None:
    grown_errors = node.estimate = 0.0
    for position in range(node.first, node.first + node.n_children):
        grown_errors += nursery.nodes[position].grown_errors
        node.estimate += nursery.nodes[position].estimate
    node.grown_errors = grown_errors if node.purpose == GROW else node.grown_errors


@inline
def _prune(nursery: Nursery, node: Any, options: Options) -> None:
    heaviest = nursery.nodes[node.heaviest]
    if node.step == LEAVE and options.raise_subtrees and heaviest.column != NONE:
        _open_trial(nursery, node)
        return
    raised = np.inf
    if node.step == DECIDE:
        raised, nursery.sizes[N_NODES] = nursery.nodes[node.trial].estimate, node.trial
    as_leaf = _pessimistic(node, options)
    grown_errors, node.step = node.grown_errors, DONE
    if as_leaf <= node.estimate + _ALLOWANCE and as_leaf <= raised + _ALLOWANCE:
        _make_leaf(node, options)
    elif raised <= node.estimate + _ALLOWANCE:
        copy_test(heaviest, node)
        node.purpose, node.step = REVISIT, ENTER
    node.grown_errors = grown_errors


@inline
def _open_trial(nursery: Nursery, node: Any) -> None:
    """Send all of the node's rows down a copy of its heaviest branch."""
    node.step, node.trial = DECIDE, nursery.sizes[N_NODES]
    trial = nursery.nodes[node.trial]
    copy_test(nursery.nodes[node.heaviest], trial)
    trial.start, trial.stop, trial.free = node.start, node.stop, node.free
    trial.purpose, trial.step, trial.gaps_stop = TRY, ENTER, trial.gaps_start
    nursery.open[nursery.sizes[N_OPEN]] = node.trial
    nursery.sizes[N_NODES] += 1
    nursery.sizes[N_OPEN] += 1


@kernel
def remove_covered(data: Binned, nursery: Nursery, leaf: int) -> None:
    """Leave the root with the part of each row that does not reach a leaf."""
    nodes, n_kept = nursery.nodes, 0
    for at in range(nodes[0].stop):
        row, reaching, position = nursery.rows[at], 1.0, leaf
        while position and reaching:
            node = nodes[position]
            parent = nodes[node.parent]
            branch = branch_of(data.ranks[parent.column, row], parent.cut)
            reaching *= node.share if branch < 0 else 1.0 * (branch == node.branch)
            position = node.parent
        nursery.rows[n_kept], nursery.weights[n_kept] = row, nursery.weights[at] * (1 - reaching)
        n_kept += reaching < 1 - NOISE
    nodes[0].stop = n_kept
