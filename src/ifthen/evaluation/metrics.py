"""Accuracy with an interval, beside the baseline, and the figures that matter for a rare class."""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from ifthen.rules import scoring
from ifthen.rules.model import Model
from ifthen.rules.quality import ClassQuality, Quality, RareQuality
from ifthen.rules.table import Floats, Indices, Mask, Table

_Z = 1.959964


class Answers(NamedTuple):
    """A model's answers for some rows. With repeated folds, a row occurs several times."""

    rows: Indices
    predicted: Indices
    # The probability of the rare class, or zeros.
    chance: Floats


def answers_of(model: Model, table: Table, rows: Indices, positive: int | None) -> Answers:
    scores = scoring.score(model, table)
    predicted = scores.per_row(scoring.decide(model, scores))
    if positive is None:
        return Answers(rows, predicted, np.zeros(len(rows)))
    return Answers(rows, predicted, scoring.probabilities(model, scores)[:, positive])


def quality_of(
    parts: Sequence[Answers],
    truth: Indices,
    n_classes: int,
    method: str,
    positive: int | None = None,
    groups: Indices | None = None,
) -> Quality:
    """`truth` and `groups` are indexed by row. A class that the model lacks is `n_classes`."""
    rows, predicted, chance = map(np.concatenate, zip(*parts, strict=True))
    actual, distinct = truth[rows], np.unique(rows)
    sizes = np.bincount(truth[distinct], minlength=n_classes)[:n_classes]
    right, by_default = predicted == actual, actual == sizes.argmax()
    # Answers for one row, or for one group, are not independent evidence.
    clusters = rows if groups is None else groups[rows]
    accuracy = float(right.mean())
    n_effective = (
        len(distinct) if groups is None else _effective_rows(right, clusters, len(distinct))
    )
    return Quality(
        method,
        len(distinct),
        accuracy,
        wilson_interval(accuracy, n_effective),
        float(by_default.mean()),
        _verdict(right.astype(np.float64) - by_default, clusters, len(rows) / len(distinct)),
        _class_qualities(actual, predicted, sizes),
        None if positive is None else _rare_quality(positive, actual == positive, chance),
    )


def wilson_interval(share: float, n_rows: float) -> tuple[float, float]:
    pull = _Z**2 / n_rows
    reach = _Z * math.sqrt(share * (1 - share) / n_rows + pull / (4 * n_rows))
    low, high = ((share + pull / 2 + sign * reach) / (1 + pull) for sign in (-1, 1))
    return max(low, 0.0), min(high, 1.0)


def _variance_of_mean(values: Floats, clusters: Indices) -> float:
    return float((np.bincount(clusters, values - values.mean()) ** 2).sum()) / len(values) ** 2


def _effective_rows(right: Mask, clusters: Indices, n_rows: int) -> float:
    """How many independent rows would give an accuracy as uncertain as these groups do."""
    variance = _variance_of_mean(right.astype(np.float64), clusters)
    return min(float(right.var()) / variance, n_rows) if variance else len(np.unique(clusters))


def _verdict(
    gains: Floats, clusters: Indices, repeats: float
) -> Literal["better", "worse", "unclear"]:
    """A paired test, since the rules and the baseline answer for the same rows."""
    # Averaging over repeats must not make the test bolder than a single run would be.
    variance = max(_variance_of_mean(gains, clusters), float(gains.var()) * repeats / len(gains))
    # Half a row is the usual correction for counts being whole numbers.
    if abs(gains.mean()) - repeats / len(gains) / 2 <= _Z * math.sqrt(variance):
        return "unclear"
    return "better" if gains.mean() > 0 else "worse"


def _class_qualities(
    actual: Indices, predicted: Indices, sizes: Indices
) -> tuple[ClassQuality, ...]:
    right, having, claimed = (
        np.bincount(labels, minlength=len(sizes)).tolist()
        for labels in (actual[actual == predicted], actual, predicted)
    )
    return tuple(
        ClassQuality(size, *(right[i] / n if n else None for n in (having[i], claimed[i])))
        for i, size in enumerate(sizes.tolist())
    )


def _rare_quality(positive: int, is_positive: Mask, chance: Floats) -> RareQuality:
    from sklearn.metrics import average_precision_score

    average = float(average_precision_score(is_positive, chance)) if is_positive.any() else None
    return RareQuality(positive, float(is_positive.mean()), average)
