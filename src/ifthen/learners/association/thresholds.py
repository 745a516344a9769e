"""The least support: as it is given, or as low as the most frequent k results need."""

import math
from collections.abc import Callable
from numbers import Integral, Real
from typing import Any, TypeVar

from ifthen.learners import settings
from ifthen.learners.association.deriving import SLACK
from ifthen.learners.association.miner import Miner, TooManyError
from ifthen.learners.association.results import Found
from ifthen.messages import IfthenError, count, option

T = TypeVar("T", bound=Found)

SUPPORT = settings.Allowed(
    "a share of the baskets above 0 and up to 1.0, a whole number of baskets, or None",
    lambda value: (
        settings.whole(1, or_none=True).accepts(value)
        or (isinstance(value, Real) and not isinstance(value, bool) and 0 < float(value) <= 1)
    ),
)
# Each try takes the support down to this share, or the baskets that may lack a set up by this much.
_FALL, _RISE = 0.7, 1.5
# A try that meets the limit can take seconds.
_MOST_FAILURES = 3


def least_count(min_support: Any, n_baskets: int) -> int:
    if isinstance(min_support, Integral):
        return int(min_support)
    return max(math.ceil((min_support or 0) * n_baskets * SLACK), 1)


def search(
    run: Callable[[int, int | None], T],
    miner: Miner,
    min_support: Any,
    top_k: int | None,
    by: str,
    most: int,
) -> T:
    """`run` gives all the results that so many baskets have, and perhaps only up to a length."""
    least = least_count(min_support, miner.n_baskets)
    if min_support is None and (top_k is None or by not in ("support", "count")):
        raise IfthenError(
            f"Give {option('min_support')}, or {option('top_k')} for the most frequent."
            if top_k is None
            else f"The best by {by} are in a basket or two, so give {option('min_support')} too."
        )
    try:
        if top_k is None:
            return run(least, None)
        is_open = by in ("support", "count")
        return (_most_frequent(run, miner, least, top_k) if is_open else run(least, None)).top(
            top_k, by
        )
    except TooManyError:
        asked, remedy = f"a support of {count(least, 'basket')}", f"raise {option('min_support')}"
        if min_support is None:
            asked, remedy = f"finding the top {top_k:,}", f"lower {option('top_k')}"
        raise IfthenError(
            f"Stopped, since {asked} takes over {most:,} itemsets or rules; {remedy}, set "
            f"{option('max_length')}, allow fewer items, or raise {option('max_results')} if there "
            "is memory for it."
        ) from None


def _most_frequent(run: Callable[[int, int | None], T], miner: Miner, floor: int, k: int) -> T:
    """Lower the support until there are enough, and back off where there are too many."""
    n, too_low, n_failures = miner.n_baskets, floor - 1, 0
    least = max(int(miner.counts.max(initial=0)), floor)
    found = run(least, None)
    while len(found) < k and least > floor:
        if least == too_low + 1:
            return _shortest(run, too_low, found.longest, k)
        lower = int(max(_FALL * least, n - _RISE * (n - least) - 1))
        lower = max(lower, floor if too_low < floor else (too_low + least) // 2)
        try:
            found, least = run(lower, None), lower
        except TooManyError:
            too_low, n_failures = lower, n_failures + 1
            if n_failures > _MOST_FAILURES:
                raise
    return found


def _shortest(run: Callable[[int, int | None], T], least: int, longest: int, k: int) -> T:
    """Where too many tie for the last places, the shortest take them."""
    while len(found := run(least, max(longest, 1))) < k:
        longest += 1
    return found
