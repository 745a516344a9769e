"""From feature scores to each column's chance of being tested."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ifthen.learners.lcs.grid import Grid
from ifthen.learners.relief.scores import MOST_ROWS, relief_scores
from ifthen.learners.relief.turf import turf_scores
from ifthen.messages import IfthenError, find_name
from ifthen.rules.table import Floats

# The part of the draws that ignores the scores, which can be wrong.
_UNGUIDED = 0.25


def scores_for(
    choice: Any,
    inputs: tuple[str, ...],
    grid: Grid,
    rows: NDArray[np.uint16],
    answers: Floats,
    numeric: bool,
) -> Floats:
    if isinstance(choice, str):
        return _computed(choice, grid, rows[:MOST_ROWS], answers[:MOST_ROWS], numeric)
    return np.ones(len(grid.axes)) if choice is None else _given(choice, inputs, grid)


def _computed(
    method: Any, grid: Grid, rows: NDArray[np.uint16], answers: Floats, numeric: bool
) -> Floats:
    values = np.where(rows, rows, np.float32(np.nan))
    data = (values, grid.continuous, answers if numeric else answers.astype(np.intp))
    if method == "turf":
        return turf_scores(*data, numeric_target=numeric)
    scores = relief_scores(*data, numeric_target=numeric)
    if method != "auto":
        return scores.by(method)
    # MultiSURF* is the sharper on interactions, and blind to some effects that MultiSURF sees.
    return np.maximum(_relative(scores.multisurf), _relative(scores.multisurf_star))


def _given(given: Any, inputs: tuple[str, ...], grid: Grid) -> Floats:
    """Columns that a mapping leaves out score 0."""
    if hasattr(given, "items"):
        by_name = {find_name(str(name), inputs): score for name, score in given.items()}
    elif len(given) == len(inputs):
        by_name = dict(zip(inputs, given, strict=True))
    else:
        raise IfthenError(f"feature_scores has {len(given):,} scores for {len(inputs):,} columns.")
    scores = np.array([by_name.get(name, 0) for name in grid.names])
    if scores.dtype.kind not in "biuf" or not np.isfinite(scores).all():
        raise IfthenError("feature_scores must be finite numbers.")
    return scores.astype(np.float64)


def guide_from(scores: Floats) -> Floats:
    """Running totals of the chances. Squaring lets a few strong columns stand out of a thousand."""
    chances = _relative(scores) ** 2
    guided = chances / chances.sum() if chances.any() else chances
    return np.cumsum((1 - _UNGUIDED) * guided + _UNGUIDED / len(scores))


def _relative(scores: Floats) -> Floats:
    """From 0 to 1. With a rare class, all of Relief's scores can lie below 0."""
    above = (scores - min(float(np.median(scores)), 0)).clip(min=0)
    return np.asarray(above / max(above.max(), 1e-12))
