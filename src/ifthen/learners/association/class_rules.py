"""Class association rules: mined, ranked, and chosen by the rows that they get right."""

from typing import NamedTuple

import numpy as np

from ifthen import progress
from ifthen.learners.association.database import Lists
from ifthen.learners.association.deriving import SLACK
from ifthen.learners.association.items import Itemised
from ifthen.learners.association.miner import Miner, TooManyError
from ifthen.learners.association.results import lists_at
from ifthen.learners.association.workspace import MINIMAL, Lattice
from ifthen.messages import count
from ifthen.rules.table import Floats, Indices, Mask
from ifthen.search import bitsets
from ifthen.search.bitsets import ONE, ZERO, Bits, Ints, weigh
from ifthen.search.compiling import helper, kernel

_RULES_A_TURN = 20_000


class Thresholds(NamedTuple):
    # In rows.
    least: int
    confidence: float
    # An item that is an interval may be two conditions.
    longest: int
    most_conditions: float
    most_candidates: int


class Ranked(NamedTuple):
    """Rules, the best first. An antecedent is a row of items, padded with -1."""

    antecedents: Ints
    classes: Ints
    confidences: Floats


class ClassRules:
    def __init__(self, table: Itemised, weights: Floats) -> None:
        self._miner = Miner(table.baskets, len(table.items))
        # The padding has none.
        self._sizes = np.array([*(item.size for item in table.items), 0])
        self._weights = weights[:0] if (weights == weights[0]).all() else weights

    def ranked(self, classes: Mask, thresholds: Thresholds) -> Ranked:
        """`classes` has a row for each class. By confidence, support, brevity, and then items."""
        lattices = self._lattices(classes, thresholds)
        width = max((int(lattice.lengths.max()) for lattice in lattices.values()), default=1)
        parts = [(np.zeros((0, width), np.int32), np.zeros(0, np.int32), np.zeros((0, 2)))]
        for label, lattice in lattices.items():
            antecedents, sums = self._confident(
                lattice, classes[label], thresholds.confidence, width
            )
            parts.append((antecedents, np.full(len(sums), label, np.int32), sums))
        antecedents, labels, sums = map(np.concatenate, zip(*parts, strict=True))
        rights, confidences = sums[:, 0].round(6), (sums[:, 0] / sums[:, 1]).round(12)
        order = np.lexsort(
            (*antecedents.T[::-1], (antecedents >= 0).sum(axis=1), -rights, -confidences)
        )
        order = order[self._sizes[antecedents[order]].sum(axis=1) <= thresholds.most_conditions]
        return Ranked(antecedents[order], labels[order], confidences[order])

    def chosen(self, rules: Ranked, classes: Mask) -> tuple[Indices, Bits]:
        """Each rule that gets a row right which none before it took; and the rows that it takes."""
        by_item, antecedents = self._item_rows(rules.antecedents)
        by_class, left = np.array(list(map(bitsets.pack, classes))), by_item[-1].copy()
        chosen, covers, at = [], [], 0
        while at < len(antecedents) and left.any():
            cover, stop = np.empty_like(left), min(at + _RULES_A_TURN, len(antecedents))
            at = _next_useful(by_item, antecedents, rules.classes, by_class, left, at, stop, cover)
            if at < stop:
                chosen.append(at)
                covers.append(cover)
                left, at = left & ~cover, at + 1
        return np.array(chosen, np.intp), np.array(covers, np.uint64).reshape(-1, len(left))

    def _lattices(self, classes: Mask, thresholds: Thresholds) -> dict[int, Lattice]:
        """Level by level, until one more item would make too many candidates."""
        able = np.flatnonzero(classes.sum(axis=1) >= thresholds.least).tolist()
        found: dict[int, Lattice] = {}
        for longest in range(1, thresholds.longest + 1):
            progress.report(f"Mining rules of up to {count(longest, 'item')}")
            longer = {}
            room = thresholds.most_candidates if found else len(able) * len(self._miner.counts)
            try:
                for label in able:
                    longer[label] = self._miner.lattice(
                        thresholds.least, room, longest, MINIMAL, focus=classes[label]
                    )
                    room -= len(longer[label].parents) - 1
            except TooManyError:
                break
            found = longer
            if all(lattice.lengths.max() < longest for lattice in found.values()):
                break
        return found

    def _confident(
        self, lattice: Lattice, rows: Mask, least: float, width: int
    ) -> tuple[Ints, Floats]:
        """Antecedents, and for each the weight of its rows in the class and of all its rows."""
        sums = np.column_stack([lattice.counts, lattice.totals]).astype(np.float64)
        is_open = (sums[:, 0] >= least * SLACK * sums[:, 1]) | bool(len(self._weights))
        nodes = 1 + np.flatnonzero(is_open[1:]).astype(np.int32)
        lists = lists_at(lattice, nodes, np.arange(len(self._miner.counts)))
        antecedents, sums = _padded(lists, width), sums[nodes]
        if len(self._weights):
            by_item, renumbered = self._item_rows(antecedents)
            _weigh_all(by_item, renumbered, bitsets.pack(rows), self._weights, sums)
        kept = sums[:, 0] >= least * SLACK * sums[:, 1]
        return antecedents[kept], sums[kept]

    def _item_rows(self, antecedents: Ints) -> tuple[Bits, Ints]:
        """The rows of each item in use and lastly all rows; and the antecedents in those terms."""
        used = np.flatnonzero(np.bincount(antecedents[antecedents >= 0], minlength=1))
        places = np.full(len(self._miner.counts) + 1, len(used), np.int32)
        places[used] = np.arange(len(used))
        every = bitsets.pack(np.ones(self._miner.n_baskets, np.bool_))
        by_item = np.zeros((len(used) + 1, len(every)), np.uint64)
        _mark(self._miner.baskets, places, by_item)
        by_item[-1] = every
        return by_item, places[antecedents]


def _padded(lists: Lists, width: int) -> Ints:
    padded = np.full((len(lists.starts) - 1, width), -1, np.int32)
    padded[np.arange(width) < np.diff(lists.starts)[:, None]] = lists.values
    return padded


@kernel
def _mark(baskets: Lists, places: Ints, out: Bits) -> None:
    for row in range(len(baskets.starts) - 1):
        for at in range(baskets.starts[row], baskets.starts[row + 1]):
            out[places[baskets.values[at]], row // 64] |= ONE << np.uint64(row % 64)


@helper
def _word(by_item: Bits, antecedent: Ints, at: int, word: np.uint64) -> np.uint64:
    for item in antecedent:
        word &= by_item[item, at]
    return word


@kernel
def _weigh_all(by_item: Bits, antecedents: Ints, rows: Bits, weights: Floats, sums: Floats) -> None:
    for rule in range(len(antecedents)):
        right = wrong = 0.0
        for at in range(len(rows)):
            word = _word(by_item, antecedents[rule], at, ~ZERO)
            right += weigh(word & rows[at], at, weights)
            wrong += weigh(word & ~rows[at], at, weights)
        sums[rule, 0], sums[rule, 1] = right, right + wrong


@kernel
def _next_useful(
    by_item: Bits,
    antecedents: Ints,
    classes: Ints,
    by_class: Bits,
    left: Bits,
    start: int,
    stop: int,
    cover: Bits,
) -> int:
    for rule in range(start, stop):
        for at in range(len(left)):
            wanted = left[at] & by_class[classes[rule], at]
            if wanted and _word(by_item, antecedents[rule], at, wanted):
                for each in range(len(left)):
                    cover[each] = _word(by_item, antecedents[rule], each, left[each])
                return rule
    return stop
