"""TuRF: scoring again without the worst columns, whose noise decides which rows seem near."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ifthen.learners.relief.packing import Singles
from ifthen.learners.relief.scores import MOST_ROWS, Method, relief_scores
from ifthen.rules.table import Floats, Mask

# Among fewer columns the near rows are mostly copies, which differ in nothing.
FEWEST_KEPT = 10
_SHARE_DROPPED = 0.2


def turf_scores(
    values: Singles,
    continuous: Mask,
    answers: NDArray[Any],
    *,
    numeric_target: bool,
    method: Method = "multisurf",
    n_kept: int = FEWEST_KEPT,
    budget: float | None = None,
) -> Floats:
    """Drop a fifth of the columns a round, down to `n_kept`. `budget` is for each round.

    Kept columns have their last scores. The rest lie just below them and zero, in order of leaving.
    """
    kept, dropped = np.arange(values.shape[1]), list[int]()
    while True:
        rest = values[:MOST_ROWS, kept], continuous[kept], answers
        scores = relief_scores(*rest, numeric_target=numeric_target, budget=budget).by(method)
        n_leaving = min(max(int(_SHARE_DROPPED * len(kept)), 1), len(kept) - n_kept)
        if n_leaving <= 0:
            break
        leaving = scores.argsort(kind="stable")[:n_leaving]
        dropped.extend(kept[leaving])
        kept = np.delete(kept, leaving)
    ranked = np.empty(values.shape[1])
    ranked[kept], ranked[dropped] = scores, _just_below(scores, len(dropped))
    return ranked


def _just_below(scores: Floats, number: int) -> Floats:
    top, depth = scores.min(initial=0), np.abs(scores).max(initial=0) / 100 or 0.01
    return np.linspace(top - depth, top, number, endpoint=False)
