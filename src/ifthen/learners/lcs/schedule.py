"""When to stop, and how hard to press for accuracy, judged at checkpoints along the way."""

from collections.abc import Sequence
from statistics import fmean

from ifthen.learners.lcs.population import Records

CHECKPOINT = 10_000
_MOST_ITERATIONS = 5_000_000
_PERFECT = 0.999
_PROGRESS = 0.005


def is_finished(curve: Sequence[float], population_size: int, n_rows: int) -> bool:
    """`curve` holds this call's score at each checkpoint."""
    n_done = len(curve) * CHECKPOINT
    if n_done >= _MOST_ITERATIONS:
        return True
    # Once the rows are predicted perfectly, as long again goes to making the rules general.
    if len(curve) >= 2 and min(curve[len(curve) // 2 - 1], curve[-1]) >= _PERFECT:
        return True
    # Interactions show no progress at first.
    if n_done < max(100 * population_size, min(25 * n_rows, _MOST_ITERATIONS / 5), 4 * CHECKPOINT):
        return False
    quarter = len(curve) // 4
    earlier, lately = fmean(curve[quarter : 2 * quarter]), fmean(curve[-quarter:])
    # Near perfection, a smaller step still removes much of the error that is left.
    return lately - earlier <= min(_PROGRESS, (1 - earlier) / 4)


def nu_for(rules: Records) -> float:
    """1 where nothing predicts perfectly, rising to 10 as the rules that do take over.

    On noisy data a high power favours narrow rules that were lucky. On clean data a low one leaves
    too much say to broad rules that are sometimes wrong.
    """
    copies = rules["numerosity"]
    perfect = copies[rules["may_subsume"]].sum() / max(copies.sum(), 1)
    return float(min(1 + round(18 * perfect), 10))
