"""A table's values as items: `home = rent`, `30 < age <= 45`."""

from collections import defaultdict
from functools import partial

import numpy as np

from ifthen.data.baskets.given import Mixed
from ifthen.data.baskets.stored import Baskets, from_pairs
from ifthen.formats.phrases import ConditionPhrases
from ifthen.learners.association.items import itemised
from ifthen.rules.conditions import Interval, Test
from ifthen.rules.table import Floats, Table

# A cut may move by this share of a bin's rows, to reach a round number.
_LEEWAY = 0.2


def with_conditions(mixed: Mixed, bins: int) -> Baskets:
    flags, table = mixed
    tests, lists = itemised(table, partial(_even_cuts, bins=bins))
    phrases, columns = ConditionPhrases(table.schema), defaultdict(list)
    texts = [phrases.condition(_as_point(test, table)) for test in tests]
    for code, test in enumerate(tests, len(flags.items)):
        columns[test.column].append(code)
    own = Baskets(texts, *lists)
    owners = np.concatenate([flags.owners, own.owners])
    codes = np.concatenate([flags.codes, own.codes + len(flags.items)])
    baskets = from_pairs([*flags.items, *texts], owners, codes, table.n_rows)
    return baskets._replace(columns=dict(columns), layout="matrix" if flags.items else "table")


def _even_cuts(values: Floats, bins: int) -> Floats:
    """Pairs of values to cut between, so that the bins have about equally many rows."""
    known = np.sort(values[~np.isnan(values)])
    distinct, starts = np.unique(known, return_index=True)
    if len(distinct) <= bins:
        return np.column_stack([distinct[:-1], distinct[1:]])
    pairs, done = [], 0
    # The rest is shared out anew after each cut, since one value may fill several bins.
    for n_left in range(bins, 1, -1):
        size, later = (len(known) - done) / n_left, starts[starts > done]
        if not len(later):
            break
        distances = np.abs(later - (done + size))
        near = later[distances <= max(distances.min(), _LEEWAY * size)]
        pairs.append((known[near[0] - 1], known[near[-1]]))
        done = int(near[distances[np.isin(later, near)].argmin()])
    return _apart(np.array(pairs).reshape(-1, 2))


def _apart(pairs: Floats) -> Floats:
    """Ranges that overlap might get the same cut."""
    pairs[1:, 0] = np.maximum(pairs[1:, 0], pairs[:-1, 1])
    return np.asarray(pairs[pairs[:, 0] < pairs[:, 1]])


def _as_point(test: Test, table: Table) -> Test:
    """`rooms = 2` reads better than `1 < rooms <= 2`."""
    if not isinstance(test, Interval):
        return test
    values = np.asarray(table.values[test.column])
    low, high = (
        -np.inf if test.low is None else test.low,
        np.inf if test.high is None else test.high,
    )
    above = values >= low if test.low_closed or test.low is None else values > low
    below = values <= high if test.high_closed or test.high is None else values < high
    inside = values[above & below]
    if len(inside) and inside.min() == inside.max() and np.isfinite(inside[0]):
        return Interval(test.column, float(inside[0]), float(inside[0]), True, True)
    return test
