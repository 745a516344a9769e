"""The bits that it takes to describe a class's rules and their mistakes."""

from math import log2
from typing import NamedTuple

from ifthen.search.compiling import helper

# Shares are kept below 1, whose complement has no logarithm.
_ALMOST_ALL = 1 - 1e-9


class Confusion(NamedTuple):
    """The weight of the rows that some rules cover and of those that they leave."""

    true_positives: float
    false_positives: float
    false_negatives: float
    true_negatives: float

    def covering(self, positive: float, negative: float) -> "Confusion":
        """After covering more rows, or fewer if the weights are negative."""
        tp, fp, fn, tn = self
        return Confusion(tp + positive, fp + negative, fn - positive, tn - negative)


@helper
def subset_bits(size: float, chosen: float, share: float) -> float:
    """To pick `chosen` of `size` things, when each is expected with chance `share`."""
    if share <= 0:
        return 0.0
    share = min(share, _ALMOST_ALL)
    return -chosen * log2(share) - (size - chosen) * log2(1 - share)


def theory_bits(n_tests: int, n_possible: int) -> float:
    if n_tests == 0:
        return 0.0
    length = log2(n_tests) + (2 * log2(log2(n_tests)) if n_tests > 1 else 0)
    # Halved, because the tests that could be chosen are redundant.
    return 0.5 * (length + subset_bits(n_possible, n_tests, n_tests / n_possible))


@helper
def data_bits(confusion: Confusion, false_positive_share: float) -> float:
    """To list the mistakes, of which `false_positive_share` are expected to be false positives."""
    tp, fp, fn, tn = confusion
    covered, uncovered = tp + fp, fn + tn
    if covered > uncovered:
        covered_rate = false_positive_share * (fp + fn) / covered
        uncovered_rate = fn / uncovered if uncovered else 0.0
    else:
        covered_rate = fp / covered if covered else 0.0
        uncovered_rate = (1 - false_positive_share) * (fp + fn) / uncovered if uncovered else 0.0
    mistakes = subset_bits(covered, fp, covered_rate) + subset_bits(uncovered, fn, uncovered_rate)
    return log2(covered + uncovered + 1) + mistakes
