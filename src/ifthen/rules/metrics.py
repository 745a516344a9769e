"""Accuracy with an interval, beside the baseline, and the figures that matter for a rare class."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ifthen.rules import scoring
from ifthen.rules.model import Model
from ifthen.rules.quality import ClassQuality, Quality, RareQuality
from ifthen.rules.table import Floats, Indices, Mask, Table
from ifthen.rules.uncertainty import effective_rows, verdict, wilson_interval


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
    clusters, n_rows = rows if groups is None else groups[rows], len(distinct)
    accuracy, hits = float(right.mean()), right.astype(np.float64)
    n_effective = (
        n_rows if groups is None else effective_rows(hits, clusters, n_rows, float(hits.var()))
    )
    return Quality(
        method,
        n_rows,
        accuracy,
        wilson_interval(accuracy, n_effective),
        float(by_default.mean()),
        # Half a row is the usual correction for counts being whole numbers.
        verdict(hits - by_default, clusters, n_rows, allowance=0.5 / n_rows),
        _class_qualities(actual, predicted, sizes),
        None if positive is None else _rare_quality(positive, actual == positive, chance),
    )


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
