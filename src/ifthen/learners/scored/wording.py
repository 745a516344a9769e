"""From tests on ranks to conditions that read well together."""

from collections import Counter, defaultdict
from dataclasses import replace
from itertools import chain

import numpy as np

from ifthen.learners.scored.batches import Rows
from ifthen.learners.scored.bodies import (
    ABOVE,
    AT_MOST,
    COLUMN,
    KIND,
    NOT_AMONG,
    RANKS,
    Body,
    Test,
    listed,
    test_of,
)
from ifthen.learners.scored.card import Card
from ifthen.learners.steering.given import Given
from ifthen.rules import conditions
from ifthen.search import bitsets
from ifthen.search.histograms import GAP, TOP
from ifthen.search.thresholds import Decoder


class Wording:
    def __init__(self, rows: Rows, given: Given) -> None:
        self._rows, self._encoded, self._given = rows, given.encoded, given.meanings
        self._decoder = Decoder(given.encoded)
        self._cuts: dict[int, set[int]] = defaultdict(set)

    def with_best_cuts(self, card: Card) -> Card:
        """Short rules go first, since they have most rows to place a cut by."""
        moved = {body: self._moved(body) for body in sorted(card.bodies, key=len)}
        return replace(card, bodies=tuple(map(moved.__getitem__, card.bodies))).tidied()

    def of(self, body: Body) -> tuple[conditions.Condition, ...]:
        """The test that fewest rows pass comes first."""
        tests = sorted(body, key=lambda test: np.bitwise_count(self._rows.cover((test,))).sum())
        each = (self._given.get(test[COLUMN]) or (self._condition(test),) for test in tests)
        return conditions.merge(chain.from_iterable(each))

    def _moved(self, body: Body) -> Body:
        # Any other test on a column already says that it is known.
        uses = Counter(test[COLUMN] for test in body)
        tests = [t for t in body if uses[t[COLUMN]] == 1 or t != test_of(t[COLUMN], NOT_AMONG, GAP)]
        for at, test in enumerate(tuple(tests)):
            if test[KIND] in (AT_MOST, ABOVE):
                cut = self._best_cut(test, (*tests[:at], *tests[at + 1 :]))
                tests[at] = (*test[:RANKS], cut, *test[RANKS + 1 :])
        return tuple(sorted(set(tests)))

    def _best_cut(self, test: Test, others: Body) -> int:
        """Of the cuts that keep the same rows: one that is already in use, or else the middle."""
        ranks, cut, used = (
            self._encoded.data.ranks[test[COLUMN]],
            test[RANKS],
            self._cuts[test[COLUMN]],
        )
        ranks = ranks[bitsets.unpack(self._rows.cover(others), len(ranks))]
        below = int(ranks[ranks <= cut].max(initial=GAP))
        above = int(ranks[ranks > cut].min(initial=TOP))
        if below > GAP and above < TOP:
            cut = min(
                (each for each in used if below <= each < above), default=(below + above - 1) // 2
            )
        used.add(cut)
        return cut

    def _condition(self, test: Test) -> conditions.Test:
        column, kind, ranks = test[COLUMN], test[KIND], listed(test)
        if kind in (AT_MOST, ABOVE):
            ends = (0, ranks[0]) if kind == AT_MOST else (ranks[0] + 1, TOP)
            return self._decoder.test(column, *ends)
        name, values = self._encoded.columns[column].name, self._encoded.values[column]
        if ranks == [GAP]:
            return conditions.Missing(name, kind == NOT_AMONG)
        return conditions.Category(
            name, tuple(str(values[rank]) for rank in ranks), kind == NOT_AMONG
        )
