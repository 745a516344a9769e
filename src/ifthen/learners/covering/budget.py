"""Cutting a list of rules down to `max_rules`."""

import numpy as np

from ifthen.rules.table import Floats
from ifthen.search.bitsets import Bits
from ifthen.search.searcher import Searcher, Tests

Labelled = tuple[Tests, int]


def best_within(
    searcher: Searcher, rules: list[Labelled], default: int, most: int
) -> list[Labelled]:
    """Pick, one at a time, the rule that makes the list most accurate; the order is kept.

    Taking the first few instead would spend the whole budget on the rarest classes.
    """
    # For each rule, the rows that it would take, given the picked rules before it.
    takes = np.array([searcher.cover(tests, searcher.all_rows) for tests, _ in rules])
    own_class = np.array([searcher.rows_of(label) for _, label in rules])
    right = searcher.rows_of(default)
    picked = np.zeros(len(rules), np.bool_)
    for _ in range(most):
        gains = _weigh(searcher, takes & own_class) - _weigh(searcher, takes & right)
        best = int(np.where(picked, -np.inf, gains).argmax())
        if gains[best] <= 0:
            break
        picked[best] = True
        right = right & ~takes[best] | takes[best] & own_class[best]
        takes[best + 1 :] &= ~takes[best]
    return [rule for rule, keep in zip(rules, picked, strict=True) if keep]


def _weigh(searcher: Searcher, covers: Bits) -> Floats:
    return searcher.tally(covers, searcher.all_rows[None])[:, 0]
