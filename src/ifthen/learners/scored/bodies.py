"""A rule's tests as the search holds them, and the rows that pass them."""

import numpy as np

from ifthen.search.bitsets import ZERO, Bits, Ints, passing_word
from ifthen.search.compiling import helper, kernel, signed
from ifthen.search.histograms import TOP

# A test is a column, a kind, and ranks: the last one below a cut, or those that are listed.
COLUMN, KIND, RANKS = 0, 1, 2
AT_MOST, ABOVE, AMONG, NOT_AMONG = 0, 1, 2, 3
# A fixed rule is one test that leaves out its column's gaps and lists nothing, so it has no size.
FIXED = 4
MOST_LISTED = 6
UNUSED = -2
WIDTH = RANKS + MOST_LISTED

Test = tuple[int, ...]
# Sorted, so that equal rules are equal.
Body = tuple[Test, ...]


def test_of(column: int, kind: int, *ranks: int) -> Test:
    return (column, kind, *ranks, *[UNUSED] * (MOST_LISTED - len(ranks)))


def listed(test: Test) -> list[int]:
    return [rank for rank in test[RANKS:] if rank != UNUSED]


def body_of(tests: Ints) -> Body:
    return tuple(sorted(test_of(*test[:RANKS], *sorted(listed(test))) for test in tests.tolist()))


def as_array(body: Body) -> Ints:
    return np.array(body, np.int32).reshape(-1, WIDTH)


def size_of(body: Body) -> int:
    return sum(MOST_LISTED - test.count(UNUSED) for test in body)


@helper
def n_listed(test: Ints) -> int:
    n_ranks = 0
    for at in range(RANKS, WIDTH):
        n_ranks += signed(test[at] != UNUSED)
    return n_ranks


@helper
def mark_passing(ranks: Ints, test: Ints, rows: Bits, out: Bits) -> None:
    """Those of the rows that pass a test. `out` may be `rows`."""
    own, kind, cut, n_ranks = ranks[test[COLUMN]], test[KIND], signed(test[RANKS]), n_listed(test)
    low, high = cut + 1 if kind == ABOVE else 0, cut if kind == AT_MOST else TOP
    for at in range(len(rows)):
        word = named = ZERO
        if rows[at]:
            word = ~ZERO if kind == AMONG else passing_word(own, at, low, high)
            for each in range(RANKS, RANKS + n_ranks if kind >= AMONG else 0):
                named |= passing_word(own, at, signed(test[each]), signed(test[each]))
        out[at] = rows[at] & word & (named if kind == AMONG else ~named)


@kernel
def narrow_to(ranks: Ints, tests: Ints, rows: Bits) -> None:
    for test in tests:
        mark_passing(ranks, test, rows, rows)
