"""The rows that a learner gets: typed, labelled and weighted."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import Any, Generic, TypeVar

import numpy as np

from ifthen.data.labels import Labels, labels_of
from ifthen.data.raw import as_text
from ifthen.data.target import Numbers, Target, weights_of
from ifthen.data.truth import require_same_length
from ifthen.messages import IfthenError, find_name
from ifthen.rules.table import Floats, Table

# Weights become copies of rows until the table is this long, or four times its own length.
_MOST_COPIES = 200_000


T = TypeVar("T", Target, Numbers, Labels)


@dataclass(frozen=True)
class Training(Generic[T]):
    table: Table
    target: T
    weights: Floats

    @cached_property
    def row_scale(self) -> float:
        """Weights that are all below 1, such as boosting's, are shares, not numbers of rows."""
        return 1 / float(self.weights.mean()) if self.weights.max() < 1 else 1.0

    @cached_property
    def moments(self) -> tuple[float, float]:
        """The mean and the standard deviation of a numeric target."""
        values = self.target.truth.ravel()
        mean = float(np.average(values, weights=self.weights))
        return mean, math.sqrt(np.average((values - mean) ** 2, weights=self.weights))

    def as_repeated_rows(self) -> tuple[Table, T, Floats]:
        """A row of weight 3 becomes three rows, so that a split can divide it as it would them."""
        table, target, weights = self.table, self.target, self.weights * self.row_scale
        if weights.max() < 2:
            return table, target, weights
        room = max(_MOST_COPIES, 4 * table.n_rows)
        copies = np.maximum(weights * min(1, room / weights.sum()), 1).astype(np.intp)
        rows = np.repeat(np.arange(table.n_rows), copies)
        return table.take(rows), target.take(rows), (weights / copies)[rows]


@dataclass(frozen=True)
class ClassTraining(Training[Target]):
    class_weight: Mapping[Any, float] | str | None

    @cached_property
    def class_counts(self) -> Floats:
        return self.target.counts(self.weights)

    @cached_property
    def class_weights(self) -> Floats:
        """A factor for each class. Together they leave the total weight as it is."""
        counts = self.class_counts
        if not self.class_weight:
            return np.ones(len(counts))
        if isinstance(self.class_weight, str):
            factors = 1 / np.where(counts > 0, counts, 1)
        else:
            factors = _named_factors(self.class_weight, self.target)
        return np.asarray(factors * counts.sum() / (factors * counts).sum())

    def as_repeated_rows(self) -> tuple[Table, Target, Floats]:
        table, target, weights = super().as_repeated_rows()
        return table, target, weights * self.class_weights[target.codes]


def label_training(table: Table, y: Any, sample_weight: Any) -> Training[Labels]:
    labels = labels_of(y)
    if not labels.outputs or not (labels.truth.any() or isinstance(y, Labels)):
        raise IfthenError("No row has a label, so there is nothing to learn.")
    return Training(*usable_rows(table, labels, sample_weight))


def usable_rows(table: Table, target: T, sample_weight: Any) -> tuple[Table, T, Floats]:
    """Without the rows that have no answer or no weight."""
    require_same_length(table, len(target))
    weights, rows = weights_of(sample_weight, table.n_rows), target.labelled_rows()
    rows = rows[weights[rows] > 0]
    if not len(rows):
        raise IfthenError("Every row with an answer has zero weight.")
    if len(rows) == table.n_rows:
        return table, target, weights
    return table.take(rows), target.take(rows), weights[rows]


def _named_factors(given: Mapping[Any, float], target: Target) -> Floats:
    names = list(map(as_text, target.classes))
    factors = np.ones(len(names))
    for label, factor in given.items():
        if not isinstance(factor, Real) or not 0 < float(factor) < math.inf:
            raise IfthenError(f"The weight of class {label!r} must be above 0, not {factor!r}.")
        if label in target.classes:
            factors[target.classes.index(label)] = factor
        # A fold may lack a class, so a stranger is an error only while some class is unnamed.
        elif not set(target.classes) <= set(given):
            factors[names.index(find_name(as_text(label), names, "class"))] = factor
    return factors
