"""The beam: the few rules of one length that are worth narrowing, and the best rule so far."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ifthen.learners.cn2.heuristics import Judge, is_significant, judged
from ifthen.rules.table import Floats
from ifthen.search.bitsets import Ints
from ifthen.search.compiling import helper, inline, signed
from ifthen.search.histograms import TOP, fetch_ahead

# (column, lowest rank, highest rank, negated)
Test = tuple[int, int, int, int]

_ENTRY = np.dtype(
    [
        ("quality", np.float64),
        # The most that a narrower rule could reach.
        ("hope", np.float64),
        # Equal for rules that differ only in the order of their tests or in their thresholds.
        ("signature", np.uint64),
        ("parent", np.int64),
        ("n_rows", np.int64),
        ("column", np.int64),
        ("low", np.int64),
        ("high", np.int64),
        ("negated", np.int64),
    ],
    align=True,
)


class Beam(NamedTuple):
    # A row of entries for each length of rule; each adds a test to its parent in the row before.
    # One more row holds the best rule, whose `n_rows` is its length.
    entries: NDArray[Any]
    # The rows of each entry, for lengths that are even and for those that are odd.
    rows: Ints
    # Working memory for the weight of each class, and every class in order.
    counts: Floats
    labels: Ints


class Parent(NamedTuple):
    """The rule that is being narrowed, with the classes among its rows."""

    length: int
    position: int
    labels: Ints
    target: int


def beam_for(width: int, longest: int, n_rows: int, n_classes: int) -> Beam:
    entries = np.zeros((longest + 2, width), _ENTRY)
    rows, labels = np.empty((2, width, n_rows), np.int32), np.arange(n_classes, dtype=np.int32)
    return Beam(entries, rows, np.empty((2, n_classes)), labels)


@inline
def best_of(beam: Beam) -> Any:
    return beam.entries[-1, 0]


@helper
def offer(
    beam: Beam, parent: Parent, test: Test, counts: Floats, judge: Judge
) -> tuple[bool, bool]:
    """Consider the parent with one more test: is it now the best rule, and is it in the beam?"""
    quality, hope = judged(counts, parent.labels, parent.target, judge)
    best = best_of(beam)
    is_best = quality > best.quality and is_significant(counts, parent.labels, judge)
    if is_best:
        _set(best, parent, test, quality)
        best.n_rows = parent.length + 1
    # A pure rule cannot be improved.
    if hope <= best.quality or hope <= quality:
        return is_best, False
    signature = beam.entries[parent.length, parent.position].signature + _hash(test)
    rival = _rival(beam.entries[parent.length + 1], signature)
    if quality <= rival.quality:
        return is_best, False
    _set(rival, parent, test, quality)
    rival.hope, rival.signature = hope, signature
    return is_best, True


@inline
def _rival(entries: Any, signature: np.uint64) -> Any:
    """The entry that is the same rule in all but thresholds, or else the worst."""
    worst = 0
    for at in range(len(entries)):
        if entries[at].signature == signature:
            return entries[at]
        worst = at if entries[at].quality < entries[worst].quality else worst
    return entries[worst]


@inline
def _set(entry: Any, parent: Parent, test: Test, quality: float) -> None:
    entry.quality, entry.parent = quality, parent.position
    entry.column, entry.low, entry.high, entry.negated = test


@inline
def _hash(test: Test) -> np.uint64:
    column, low, high, negated = test
    kind = 2 * low + negated + 4 if low == high else signed(high == TOP)
    word = np.uint64((column << 32) + kind + 1) * np.uint64(0x9E3779B97F4A7C15)
    return (word ^ word >> np.uint64(31)) * np.uint64(0xBF58476D1CE4E5B9)


@inline
def passes(rank: int, low: int, high: int, negated: int) -> bool:
    """A gap's rank is below 0, and it fails a negated test too."""
    return bool(((rank >= low) & (rank <= high)) != ((negated > 0) & (rank >= 0)))


@helper
def narrow(ranks: Ints, rows: Ints, low: int, high: int, negated: int, out: Ints) -> int:
    """Write out the rows that pass a test, and return their number. `out` may be `rows`."""
    n_kept = 0
    for at in range(len(rows)):
        fetch_ahead(ranks, 1, rows, at)
        row = rows[at]
        out[np.uint64(n_kept)] = row
        n_kept += signed(passes(ranks[np.uint32(row)], low, high, negated))
    return n_kept
