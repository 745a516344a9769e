"""Training rows as the engine takes them: binned, shuffled, and with their columns scored."""

import hashlib
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ifthen.data.labels import Labels
from ifthen.data.tables import joined
from ifthen.data.target import Numbers, Target
from ifthen.learners.lcs import affinity, guidance
from ifthen.learners.lcs.grid import Axis, Grid
from ifthen.learners.lcs.options import Options
from ifthen.learners.training import Training
from ifthen.rules.table import Coded, Floats, Indices, Mask
from ifthen.search.encoding import NO_LABELS, content_hashes

# Earlier rows are rehearsed with new ones, up to so many in all, so that they are not forgotten.
REMEMBERED_ROWS = 50_000


@dataclass(frozen=True)
class Lesson:
    grid: Grid
    rows: NDArray[np.uint16]
    # Positions of classes or of label sets, or standardised numbers.
    answers: Floats
    weights: Floats
    # Each class's share; empty for numbers.
    priors: Floats
    scores: Floats
    digest: str
    # Where each row is among the training rows and their copies.
    order: Indices
    # For labels: those of each set, each row's confidences, and what `affinities` found.
    members: Mask = field(default_factory=lambda: NO_LABELS)
    confidences: Floats = field(default_factory=lambda: np.zeros((0, 0)))
    affinities: Floats = field(default_factory=lambda: np.zeros((0, 0)))

    def targets(self, rows: slice) -> Floats:
        """For each row, 1 for its class and 0 for the others, or its labels, or its number."""
        if len(self.members):
            return self.members[self.answers[rows].astype(np.intp)].astype(np.float64)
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
    labels, keys = target, _keys(target)
    if isinstance(target, Labels):
        # The engine takes each label set as a class.
        target = Target(None, tuple(range(len(target.sets.members))), target.sets.codes)
    grid = (earlier or Grid(map(Axis, table.schema.columns))).extended(table, target.truth.ravel())
    columns = grid.columns_of(table)
    described = [axis.column for axis in grid.axes]
    column_order, hashes = content_hashes(columns, described, keys, weights)
    if earlier is None:
        grid, columns = Grid(grid.axes[column] for column in column_order), columns[column_order]
    order = np.argsort(hashes, kind="stable")[random.permutation(len(hashes))]
    rows, weights = np.ascontiguousarray(columns.T[order]), weights[order]
    answers, priors = _answers(target.take(order), weights)
    bins = repr([(axis.cuts, axis.categories) for axis in grid.axes]).encode()
    digest = hashlib.sha256(np.sort(hashes).tobytes() + bins).hexdigest()[:16]
    lesson = Lesson(grid, rows, answers, weights, priors, np.zeros(0), digest, order)
    if isinstance(labels, Labels):
        lesson = _with_labels(lesson, labels, order)
    return replace(lesson, scores=_scores(lesson, options.feature_scores, table.schema.inputs))


def _with_labels(lesson: Lesson, labels: Labels, order: Indices) -> Lesson:
    found = affinity.affinities(lesson.grid, lesson.rows, labels.truth[order], lesson.weights)
    confidences = np.ascontiguousarray(labels.confidences[order])
    return replace(lesson, members=labels.sets.members, confidences=confidences, affinities=found)


def _scores(lesson: Lesson, choice: Any, inputs: tuple[str, ...]) -> Floats:
    # Relief needs near neighbours of the same class, and most label sets are too rare for that.
    if len(lesson.members) and isinstance(choice, str) and choice == "auto":
        return affinity.column_scores(lesson.grid, lesson.affinities)
    data = lesson.grid, lesson.rows, lesson.answers
    return guidance.scores_for(choice, inputs, *data, not len(lesson.priors))


def _keys(target: Target | Numbers | Labels) -> Indices:
    if isinstance(target, Labels):
        cells = (target.truth + target.confidences).view(np.uint64) >> np.uint64(20)
        factors = np.cumprod(np.full(cells.shape[1], 1_000_003, np.uint64))
        return np.asarray((cells * factors).sum(axis=1))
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
    answers = batch.target.truth, getattr(batch.target, "confidences", np.zeros(0))
    for values in (*batch.table.values.values(), *answers, batch.weights):
        if isinstance(values, Coded):
            digest.update(repr(values.values).encode())
        digest.update(
            (values.codes if isinstance(values, Coded) else values).astype(np.float64).tobytes()
        )
    return digest.hexdigest()
