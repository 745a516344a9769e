"""Numbers as the decimals that are printed, since what is printed is the model."""

import math
import sys
from collections.abc import Iterable, Mapping, Sequence
from decimal import Context, Decimal

_MOST_PLACES = 18
_ROUNDINGS = [Context(digits) for digits in range(1, 18)]


def exact(number: float) -> Decimal:
    return Decimal(repr(float(number)))


def places(numbers: Iterable[float]) -> int:
    """How many decimal places it takes to write all of the numbers."""
    exponents = (int(exact(number).normalize().as_tuple().exponent) for number in set(numbers))
    return min(max(0, -min(exponents, default=0)), _MOST_PLACES)


def shifted(number: float, by: int) -> float:
    """`number` times 10 ** `by`, without the error of multiplying floats."""
    return float(exact(number).scaleb(by) if by else number)


def number_between(low: float, high: float, whole: bool = False) -> float:
    """The shortest decimal between two values, nearest to their middle.

    In a column of whole numbers, `low` itself stands in for a fraction: `<= 22`, not `<= 22.5`.
    """
    if math.isinf(high):
        return max(low, -sys.float_info.max)
    if math.isinf(low):
        low = max(high - max(abs(high), 1), -sys.float_info.max)
    if whole and high - low == 1:
        return low
    if low < 0 < high:
        return 0.0
    middle = (exact(low) + exact(high)) / 2
    candidates = (float(rounding.plus(middle)) for rounding in _ROUNDINGS)
    # A float32 0.3 is a hair above 0.3, and must not land on the other side of a cut at 0.3.
    hair = min((high - low) / 4, 1e-7 * max(abs(low), abs(high)))
    return next((cut for cut in candidates if low + hair < cut < high - hair), low)


def share_remainder(listed: Mapping[int, float], n_classes: int) -> tuple[float, ...]:
    """Probabilities in which the classes that are not listed share what is left equally."""
    left = 1 - sum(map(exact, listed.values()))
    each = float(left / max(n_classes - len(listed), 1))
    return tuple(listed.get(position, each) for position in range(n_classes))


def smoothed_shares(counts: Sequence[float]) -> tuple[float, ...]:
    """Class probabilities with two imaginary rows spread evenly, rounded for reading."""
    n_classes, total, least = len(counts), sum(counts) + 2, min(counts)
    listed = {i: (count + 2 / n_classes) / total for i, count in enumerate(counts) if count > least}
    commonest = counts.index(max(counts))
    for digits in range(3, _MOST_PLACES):
        rounded = {i: round(p, digits) for i, p in listed.items()}
        # The class that is chosen gets printed, so in a tie of all it takes what rounding leaves.
        tied = {commonest: math.ceil(10**digits / n_classes) / 10**digits}
        shares = share_remainder(rounded or tied, n_classes)
        if min(shares) > 0 and shares.index(max(shares)) == commonest:
            break
    return shares
