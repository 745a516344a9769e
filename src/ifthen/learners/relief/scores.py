"""MultiSURF and MultiSURF* scores, from one pass over pairs of rows."""

from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ifthen import progress
from ifthen.learners.relief.crediting import credit_columns
from ifthen.learners.relief.neighbours import room_for
from ifthen.learners.relief.packing import Packed, Singles, pack_columns
from ifthen.rules.table import Floats, Mask
from ifthen.search.bitsets import Ints

Method = Literal["multisurf", "multisurf*"]

MOST_ROWS = 200_000
# Numbers with more distinct values than this are continuous.
MOST_DISCRETE_VALUES = 10

# Work is counted in comparisons of two numbers, or of two words of packed categories. The default
# grows with the width because an interaction is fainter among more columns.
_LEAST_BUDGET = 5e8
_BUDGET_PER_CELL = 1500
_WORK_PER_PAIR = 2
_WORK_BETWEEN_REPORTS = 2e8


class Scores(NamedTuple):
    """What each column earns from the near and from the far neighbours, each from -1 to 1."""

    near: Floats
    far: Floats

    @property
    def multisurf(self) -> Floats:
        return self.near

    @property
    def multisurf_star(self) -> Floats:
        return self.near + self.far

    def by(self, method: Method) -> Floats:
        return self.multisurf if method == "multisurf" else self.multisurf_star


def relief_scores(
    values: Singles,
    continuous: Mask,
    answers: NDArray[Any],
    *,
    numeric_target: bool,
    budget: float | None = None,
) -> Scores:
    """Score each column. Shuffle the rows first, since a long table's later rows count less.

    Args:
        values: [row, column], with categories as codes and NaN for a gap.
        continuous: Whether a column differs by its share of the range, or only by being unequal.
        answers: A class's position or a number for each row, without gaps.
        numeric_target: Whether answers within a standard deviation of each other are the same.
        budget: The most comparisons to make, at a few billion a second. It decides how many rows
            are targets, each compared with the first `MOST_ROWS`. None is linear in the cells.
    """
    columns = np.ascontiguousarray(values[:MOST_ROWS].T, np.float32)
    n_columns, n_rows = columns.shape
    scores = np.zeros((n_columns, 2))
    if columns.size:
        packed, order = pack_columns(columns, continuous)
        if budget is None:
            budget = max(_LEAST_BUDGET, _BUDGET_PER_CELL * columns.size)
        scores[order] = _mean_credit(packed, _hits(answers[:n_rows], numeric_target), budget)
    return Scores(*scores.T.copy())


def _hits(answers: NDArray[Any], numeric_target: bool) -> Ints:
    """For each row, where its hits start and stop among the sorted answers, and where it is."""
    answers = np.asarray(answers, np.float64)
    ordered = np.sort(answers)
    reach = answers.std(ddof=1) if numeric_target and len(answers) > 1 else 0
    own = ordered.searchsorted(answers)
    start = np.minimum(ordered.searchsorted(answers - reach, "right"), own)
    stop = np.maximum(ordered.searchsorted(answers + reach), own + 1)
    return np.array([start, stop, own], np.int32)


def _mean_credit(packed: Packed, hits: Ints, budget: float) -> Floats:
    n_rows = hits.shape[1]
    work = n_rows * (_WORK_PER_PAIR + len(packed.marks) + len(packed.known) + len(packed.numbers))
    n_targets = int(np.clip(budget / work, 1, n_rows))
    step = max(int(_WORK_BETWEEN_REPORTS / work), 1)
    room, scores = room_for(packed), np.zeros((len(packed.known_sets), 2))
    for start in range(0, n_targets, step):
        progress.report(f"Scoring the columns: {start / n_targets:.0%}")
        credit_columns(packed, hits, start, min(start + step, n_targets), room, scores)
    return scores / n_targets
