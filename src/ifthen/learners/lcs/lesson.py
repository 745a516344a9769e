"""Training rows as the engine takes them: binned, shuffled, and with their columns scored."""

import hashlib
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ifthen.data.tables import joined
from ifthen.data.target import Numbers, Target
from ifthen.learners.lcs import guidance
from ifthen.learners.lcs.grid import Axis, Grid
from ifthen.learners.lcs.options import Options
from ifthen.learners.training import Training
from ifthen.rules.table import Coded, Floats, Indices
from ifthen.search.encoding import content_hashes

# Earlier rows are rehearsed with new ones, up to so many in all, so that they are not forgotten.
REMEMBERED_ROWS = 50_000


@dataclass(frozen=True)
class Lesson:
    grid: Grid
    rows: NDArray[np.uint16]
    # Positions of classes, or standardised numbers.
    answers: Floats
    weights: Floats
    # Each class's share; empty for numbers.
    priors: Floats
    scores: Floats
    digest: str

    def targets(self, rows: slice) -> Floats:
        """For each row, 1 for its class and 0 for the others, or its number."""
        answers = self.answers[rows, None]
        return (
            (answers == np.arange(len(self.priors))).astype(np.float64)
            if len(self.priors)
            else answers.copy()
        )


def lesson_of(
    training: Training[Any], earlier: Grid | None, options: Options, random: np.random.Generator
) -> Lesson:
    """Rows and columns are first ordered by content, so the input's order changes nothing."""
    table, target, weights = training.as_repeated_rows()
    grid = (earlier or Grid(map(Axis, table.schema.columns))).extended(table, target.truth.ravel())
    columns = grid.columns_of(table)
    described = [axis.column for axis in grid.axes]
    column_order, hashes = content_hashes(columns, described, _keys(target), weights)
    if earlier is None:
        grid, columns = Grid(grid.axes[column] for column in column_order), columns[column_order]
    order = np.argsort(hashes, kind="stable")[random.permutation(len(hashes))]
    rows, weights = np.ascontiguousarray(columns.T[order]), weights[order]
    answers, priors = _answers(target.take(order), weights)
    scores = guidance.scores_for(
        options.feature_scores, table.schema.inputs, grid, rows, answers, not len(priors)
    )
    bins = repr([(axis.cuts, axis.categories) for axis in grid.axes]).encode()
    digest = hashlib.sha256(np.sort(hashes).tobytes() + bins).hexdigest()[:16]
    return Lesson(grid, rows, answers, weights, priors, scores, digest)


def _keys(target: Target | Numbers) -> Indices:
    return target.codes if isinstance(target, Target) else (target.values + 0.0).view(np.uint64)


def _answers(target: Target | Numbers, weights: Floats) -> tuple[Floats, Floats]:
    if isinstance(target, Target):
        return target.codes.astype(np.float64), target.counts(weights) / weights.sum()
    centred = target.values - np.average(target.values, weights=weights)
    return centred / (np.sqrt(np.average(centred**2, weights=weights)) or 1), np.zeros(0)


def with_earlier(batch: Training[Any], earlier: Training[Any]) -> Training[Any]:
    """The batch, after the latest of the rows before it."""
    n_kept = max(REMEMBERED_ROWS - batch.table.n_rows, 0)
    kept = np.arange(earlier.table.n_rows)[max(earlier.table.n_rows - n_kept, 0) :]
    return replace(
        batch,
        table=joined(earlier.table.take(kept), batch.table),
        target=earlier.target.take(kept).followed_by(batch.target),
        weights=np.concatenate([earlier.weights[kept], batch.weights]),
    )


def batch_digest(batch: Training[Any]) -> str:
    digest = hashlib.sha256(repr(batch.target.outputs).encode())
    for values in (*batch.table.values.values(), batch.target.truth, batch.weights):
        if isinstance(values, Coded):
            digest.update(repr(values.values).encode())
        digest.update(
            (values.codes if isinstance(values, Coded) else values).astype(np.float64).tobytes()
        )
    return digest.hexdigest()
