"""The search for one rule."""

import math
from typing import NamedTuple

from ifthen.learners.cn2.beam import Beam, Parent, best_of, narrow, offer
from ifthen.learners.cn2.heuristics import ANY_CLASS, Judge, judged
from ifthen.rules.table import Floats
from ifthen.search.bitsets import Ints
from ifthen.search.classes import clear, fill_classes
from ifthen.search.compiling import helper, inline, kernel, signed
from ifthen.search.histograms import GAP, TOP, Binned
from ifthen.search.refining import Histograms, fill_window_around, is_coarse, middle_of_gap

COVERED, KNOWN = 0, 1


class Search(NamedTuple):
    data: Binned
    histograms: Histograms
    beam: Beam
    judge: Judge
    not_equal: bool


@kernel
def next_rule(search: Search, rows: Ints, target: int, tests: Ints) -> tuple[int, int]:
    """Write the best rule's tests, and take what it covers out of `rows`.

    Returns the number of tests, 0 if no rule beats the empty one, and how many rows are left.
    """
    entries, best = search.beam.entries, best_of(search.beam)
    _begin(search, rows, target)
    for length in range(len(entries) - 2):
        for entry in entries[length + 1]:
            entry.quality, entry.hope, entry.signature = -math.inf, -math.inf, 0
        n_narrowed = 0
        for position in range(entries.shape[1] if length else 1):
            if entries[length, position].hope > best.quality:
                _specialise(search, length, position, target)
                n_narrowed += 1
        if n_narrowed == 0:
            break
    n_tests = best.n_rows
    _trace_best(search.beam, tests[:n_tests])
    return n_tests, _remove_covered(search, rows, target, tests[:n_tests])


@inline
def _begin(search: Search, rows: Ints, target: int) -> None:
    left, weights, labels = search.judge.left, search.data.weights, search.histograms.labels
    clear(left)
    for at in range(len(rows)):
        search.beam.rows[0, 0, at] = rows[at]
        weight = weights[rows[at]] if len(weights) else 1.0
        left[labels[rows[at]]] += weight
        left[-1] += weight
    root, best, every_class = search.beam.entries[0, 0], best_of(search.beam), search.beam.labels
    best.quality, root.hope = judged(left[:-1], every_class, target, search.judge)
    root.n_rows, best.n_rows = len(rows), 0


@inline
def _specialise(search: Search, length: int, position: int, target: int) -> None:
    """Offer every way of adding a test to one entry."""
    data, histograms = search.data, search.histograms
    rows = search.beam.rows[length % 2, position][: _list_rows(search, length, position)]
    n_present = fill_classes(data, histograms.labels, rows, histograms.bins, histograms.present)
    parent = Parent(length, position, histograms.present[:n_present], target)
    for column in range(len(data.ordered)):
        start, stop = data.starts[column], data.starts[column + 1]
        if data.ordered[column]:
            for above in range(2):
                _offer_threshold(search, parent, rows, column, above)
        _offer_values(search, parent, column, start, start + 1 if data.ordered[column] else stop)


@inline
def _list_rows(search: Search, length: int, position: int) -> int:
    entries, rows = search.beam.entries, search.beam.rows
    entry, out = entries[length, position], rows[length % 2, position]
    if length:
        above = rows[1 - length % 2, entry.parent][: entries[length - 1, entry.parent].n_rows]
        ranks = search.data.ranks[entry.column]
        entry.n_rows = narrow(ranks, above, entry.low, entry.high, entry.negated, out)
    return signed(entry.n_rows)


@inline
def _offer_values(search: Search, parent: Parent, column: int, start: int, stop: int) -> None:
    """A test for each of these bins, the first of which holds the gaps, and for its opposite."""
    bins, beam = search.histograms.bins, search.beam
    covered, known = beam.counts[COVERED][: len(parent.labels)], beam.counts[KNOWN]
    n_occurring = _total(bins, start + 1, search.data.starts[column + 1], known[: len(covered)])
    for at in range(start, stop):
        if _total(bins, at, at + 1, covered) == 0:
            continue
        rank = at - start - 1
        is_all = (
            n_occurring == 0 if rank == GAP else n_occurring == 1 and not _any(bins, start, covered)
        )
        if not is_all:
            offer(beam, parent, (column, rank, rank, signed(0)), covered, search.judge)
        # With two values left, "not this one" is "that one".
        if search.not_equal and rank != GAP and n_occurring > 2:
            for label in range(len(covered)):
                covered[label] = known[label] - covered[label]
            offer(beam, parent, (column, rank, rank, signed(1)), covered, search.judge)


@inline
def _any(bins: Floats, at: int, classes: Floats) -> bool:
    weight = 0.0
    for label in range(len(classes)):
        weight += bins[label, at]
    return weight > 0


@helper
def _total(bins: Floats, start: int, stop: int, out: Floats) -> int:
    """Sum some bins for each class, and return how many of them hold rows."""
    clear(out)
    n_occurring = 0
    for at in range(start, stop):
        n_occurring += signed(_any(bins, at, out))
        for label in range(len(out)):
            out[label] += bins[label, at]
    return n_occurring


@inline
def _offer_threshold(search: Search, parent: Parent, rows: Ints, column: int, above: int) -> None:
    data, histograms = search.data, search.histograms
    start, stop = signed(data.starts[column]), signed(data.starts[column + 1])
    best, kept = _offer_cuts(
        search, parent, column, above, histograms.bins, start + 1, stop, data.edges, signed(0)
    )
    for end in (best, kept if kept != best else -1):
        if end >= 0 and is_coarse(data, column):
            first, width = fill_window_around(data, rows, column, end - start - 1, histograms)
            window, no_edges = histograms.window, data.edges[:0]
            _offer_cuts(search, parent, column, above, window, signed(0), width, no_edges, first)


@helper
def _offer_cuts(
    search: Search,
    parent: Parent,
    column: int,
    above: int,
    bins: Floats,
    start: int,
    stop: int,
    edges: Ints,
    first: int,
) -> tuple[int, int]:
    """Offer the rows below each cut, or above it; return where the best and the beam's one end.

    A bin's ranks are given by `edges`, or without them are single ones from `first` on.
    """
    covered = search.beam.counts[COVERED][: len(parent.labels)]
    clear(covered)
    best = kept = end = -1
    for step in range(stop - start):
        at = stop - 1 - step if above else start + step
        if not _any(bins, at, covered):
            continue
        if end >= 0:
            below = at if above else end
            cut = edges[below] - 1 if len(edges) else first + below
            test = (column, cut + 1 if above else 0, TOP if above else cut, signed(0))
            is_best, is_kept = offer(search.beam, parent, test, covered, search.judge)
            best, kept = end if is_best else best, end if is_kept else kept
        for label in range(len(covered)):
            covered[label] += bins[label, at]
        end = at
    return best, kept


@inline
def _trace_best(beam: Beam, tests: Ints) -> None:
    entry = best_of(beam)
    for at in range(len(tests) - 1, -1, -1):
        tests[at, 0], tests[at, 1], tests[at, 2] = entry.column, entry.low, entry.high
        tests[at, 3] = entry.negated
        entry = beam.entries[at, entry.parent]


@inline
def _remove_covered(search: Search, rows: Ints, target: int, tests: Ints) -> int:
    """On the way, move each threshold to the middle of the gap that it stands in."""
    data, covered, out = search.data, rows, search.beam.rows[0, 0]
    for test in tests:
        ranks = data.ranks[test[0]]
        if data.ordered[test[0]] and test[2] == TOP:
            test[1] = middle_of_gap(ranks, covered, signed(test[1] - 1)) + 1
        elif data.ordered[test[0]] and test[2] != GAP:
            test[2] = middle_of_gap(ranks, covered, signed(test[2]))
        covered = out[
            : narrow(ranks, covered, signed(test[1]), signed(test[2]), signed(test[3]), out)
        ]
    n_left = n_passed = 0
    for row in rows:
        is_covered = n_passed < len(covered) and covered[n_passed] == row
        n_passed += signed(is_covered)
        if not is_covered or (target != ANY_CLASS and search.histograms.labels[row] != target):
            rows[n_left], n_left = row, n_left + 1
    return n_left
