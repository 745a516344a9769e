"""An expert's conditions inside a search that knows only ranks.

Each becomes one more row of ranks: 0 where it holds, and a gap elsewhere. It has no bins, so no
search proposes it, yet rules can hold it, be narrowed around it and lose it, whatever its form.
"""

import dataclasses
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np
from msgspec.structs import replace

from ifthen.learners.steering.steer import Conditions, Steer
from ifthen.rules.conditions import Condition, Interval, merge
from ifthen.rules.matching import meeting
from ifthen.rules.table import Floats, Mask
from ifthen.search import bitsets
from ifthen.search.bitsets import Bits, Ints
from ifthen.search.encoding import Encoded
from ifthen.search.histograms import GAP
from ifthen.search.thresholds import Decoder


class Given:
    def __init__(self, steer: Steer, encoded: Encoded) -> None:
        self.steer, self._order, self._decoder = steer, encoded.order, Decoder(encoded)
        fixed = [rule.conditions for rule in steer.fixed]
        loose = [[(part,) for part in _parts(rule.conditions)] for rule in steer.open]
        distinct = list(dict.fromkeys(part for parts in loose for part in parts))
        first = len(encoded.columns)
        # What each added column stands for: a whole fixed rule, or a part of an open one.
        self.meanings: dict[int, Conditions] = dict(enumerate([*fixed, *distinct], first))
        self.fixed = list(range(first, first + len(fixed)))
        places = {part: column for column, part in enumerate(distinct, first + len(fixed))}
        self.open = [[places[part] for part in parts] for parts in loose]
        self.encoded = self._extended(encoded) if self.meanings else encoded

    def rows_of(self, column: int) -> Mask:
        return np.asarray(self.encoded.data.ranks[column, : len(self._order)] != GAP)

    def left_by(self, columns: Iterable[int]) -> Mask:
        left = np.ones(len(self._order), np.bool_)
        for column in columns:
            left &= ~self.rows_of(column)
        return left

    def coverage(self, cover: Bits) -> float:
        return float(self._weights[bitsets.unpack(cover, len(self._order))].sum())

    def covers_enough(self, cover: Bits) -> bool:
        return not self.steer.least_rows or self.coverage(cover) >= self.steer.least_rows

    def size_of(self, column: int) -> int:
        """Of one test on it."""
        return sum(c.size for c in self.meanings[column]) if column in self.meanings else 1

    def shortened(self, tests: Ints) -> Ints:
        """The first tests, up to `max_rule_length`. A search counts a given condition as one."""
        if not self.open or not self.steer.longest:
            return tests
        sizes = np.cumsum([self.size_of(column) for column in tests[:, 0].tolist()])
        return tests[sizes <= self.steer.longest]

    def conditions(self, tests: Iterable[Sequence[int]]) -> Conditions:
        each = (self.meanings.get(test[0]) or (self._decoder.test(*test),) for test in tests)
        return merge(condition for conditions in each for condition in conditions)

    @cached_property
    def _weights(self) -> Floats:
        return self.steer.repeated[1][self._order]

    def _extended(self, encoded: Encoded) -> Encoded:
        table, ranks = self.steer.repeated[0], encoded.data.ranks
        added = np.full((len(self.meanings), ranks.shape[1]), GAP, np.int32)
        for row, conditions in zip(added, self.meanings.values(), strict=True):
            row[np.flatnonzero(meeting(table, conditions)[self._order])] = 0
        data = encoded.data._replace(ranks=np.vstack([ranks, added]))
        return dataclasses.replace(encoded, data=data)


def _parts(conditions: Conditions) -> Iterator[Condition]:
    """The two ends of an interval can be refined apart."""
    for each in conditions:
        if isinstance(each, Interval) and each.size == 2 and not each.or_missing:
            yield replace(each, high=None, high_closed=False)
            yield replace(each, low=None, low_closed=False)
        else:
            yield each
