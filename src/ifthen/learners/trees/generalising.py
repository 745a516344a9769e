"""C4.5rules' first step: drop the tests of a path that do not lower its pessimistic error."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ifthen import progress
from ifthen.learners.trees.grown import Grown, Ranks
from ifthen.learners.trees.pessimism import Pessimism, expected_errors
from ifthen.rules.table import Floats
from ifthen.search.bitsets import ZERO, Bits, Ints, weigh
from ifthen.search.compiling import helper, kernel
from ifthen.search.searcher import Searcher


class General(NamedTuple):
    tests: tuple[Ranks, ...]
    label: int
    # The pessimistic error rate.
    rate: float


def general_rules(nodes: list[Grown], searcher: Searcher, pessimism: Pessimism) -> list[General]:
    """A rule for each leaf, less the duplicates and those left without tests."""
    weights, every_row = searcher.encoded.data.weights, searcher.all_rows
    rows_of = {label: searcher.rows_of(label) for label in {node.label for node in nodes}}
    spare = np.empty((2, len(every_row)), np.uint64)
    found: dict[tuple[frozenset[Ranks], int], General] = {}
    for n_done, (path, passing, label) in enumerate(_paths(nodes, searcher)):
        kept = np.arange(len(path), dtype=np.int32)
        n_kept, rate = _generalise(
            passing, kept, every_row, rows_of[label], weights, pessimism, spare
        )
        if tests := tuple(path[at] for at in kept[:n_kept].tolist()):
            found.setdefault((frozenset(tests), label), General(tests, label, rate))
        if n_done % 1000 == 999:
            progress.report(f"Generalising paths: {n_done + 1:,} done")
    return list(found.values())


def _paths(nodes: list[Grown], searcher: Searcher) -> Iterator[tuple[list[Ranks], Bits, int]]:
    """For each leaf: its tests, the rows that pass each, and its class."""
    path: list[Ranks] = []
    passing = np.empty((1, len(searcher.all_rows)), np.uint64)
    stack = [(0, child) for child in reversed(nodes[0].children)]
    while stack:
        depth, position = stack.pop()
        node = nodes[position]
        path[depth:] = [nodes[node.parent].ranks(node.branch)]
        if depth == len(passing):
            passing = np.concatenate([passing, passing])
        passing[depth] = searcher.cover(np.array(path[-1:], np.int32), searcher.all_rows)
        stack += [(depth + 1, child) for child in reversed(node.children)]
        if not node.n_children:
            yield path, passing, node.label


@kernel
def _generalise(
    passing: Bits,
    kept: Ints,
    rows: Bits,
    positives: Bits,
    weights: Floats,
    pessimism: Pessimism,
    spare: Bits,
) -> tuple[int, float]:
    """Shorten `kept`, which lists tests; return how many stay, and the rule's pessimistic rate."""
    covered, nearly = spare[0], spare[1]
    for n_kept in range(len(kept), 0, -1):
        _cover(passing, kept[:n_kept], rows, covered, nearly)
        weight, errors = _count(covered, covered, ZERO, positives, weights)
        rate = expected_errors(weight, errors, pessimism) / weight if weight else 1.0
        best, lowest, may_drop = 0, np.inf, False
        for at in range(n_kept):
            more, more_errors = _count(nearly, passing[kept[at]], ~ZERO, positives, weights)
            total, wrong = weight + more, errors + more_errors
            without = expected_errors(total, wrong, pessimism) / total if total else 1.0
            may_drop |= without <= rate or wrong * weight <= errors * total
            if without <= lowest:
                best, lowest = at, without
        if not may_drop:
            return n_kept, rate
        for at in range(best, n_kept - 1):
            kept[at] = kept[at + 1]
    return 0, 1.0


@helper
def _cover(passing: Bits, tests: Ints, rows: Bits, covered: Bits, nearly: Bits) -> None:
    """The rows that pass every test, and those that fail just one."""
    for at in range(len(rows)):
        covered[at], nearly[at] = rows[at], ZERO
    for test in tests:
        passes = passing[test]
        for at in range(len(rows)):
            nearly[at] = nearly[at] & passes[at] | covered[at] & ~passes[at]
            covered[at] &= passes[at]


@helper
def _count(
    first: Bits, second: Bits, flip: np.uint64, positives: Bits, weights: Floats
) -> tuple[float, float]:
    """The weight of the rows in both `first` and `second ^ flip`, and of their negatives."""
    weight = errors = 0.0
    for at in range(len(first)):
        word = first[at] & (second[at] ^ flip)
        if word:
            weight += weigh(word, at, weights)
            errors += weigh(word & ~positives[at], at, weights)
    return weight, errors
