"""How far predicted labels and confidences are from the true ones."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ifthen.data.labels import Labels
from ifthen.rules import scoring
from ifthen.rules.model import Model
from ifthen.rules.quality import ClassQuality, LabelQuality
from ifthen.rules.table import Floats, Indices, Mask, Table
from ifthen.rules.uncertainty import effective_rows, verdict, wilson_interval


class LabelAnswers(NamedTuple):
    """A model's answers for some rows. With repeated folds, a row occurs several times."""

    rows: Indices
    given: Mask
    chances: Floats
    confidences: Floats
    # What always giving the labels of most training rows would give.
    by_default: Mask


def label_answers_of(model: Model, table: Table, rows: Indices, truth: Mask) -> LabelAnswers:
    scores, seen = scoring.score(model, table), model.training
    chances = scoring.probabilities(model, scores)
    confidences = scoring.confidences(model, table) if model.has_confidence else chances
    shares = np.array(seen.sums) / seen.covered if seen else truth[rows].mean(axis=0)
    given = scores.per_row(scoring.decide(model, scores))
    return LabelAnswers(rows, given, chances, confidences, np.tile(shares > 0.5, (len(rows), 1)))


def label_quality_of(
    parts: Sequence[LabelAnswers], labels: Labels, method: str, groups: Indices | None = None
) -> LabelQuality:
    """`labels` and `groups` are indexed by row."""
    rows, given, chances, confidences, by_default = map(np.concatenate, zip(*parts, strict=True))
    actual, distinct = labels.take(rows), np.unique(rows)
    figures = figures_of(actual.truth, given, chances)
    losses, usual = ((each != actual.truth).mean(axis=1) for each in (given, by_default))
    clusters, loss = rows if groups is None else groups[rows], figures["hamming_loss"]
    # A row's labels go wrong together, so they are worth fewer independent trials than they are.
    n_trials = effective_rows(losses, clusters, labels.truth[distinct].size, loss * (1 - loss))
    return LabelQuality(
        method,
        len(distinct),
        interval=wilson_interval(loss, n_trials),
        baseline=float(usual.mean()),
        against_baseline=verdict(usual - losses, clusters, len(distinct), 0.5 / len(distinct)),
        confidence_error=confidence_error(actual.confidence, confidences),
        labels=_label_qualities(actual.truth, given, labels.truth[distinct].sum(axis=0)),
        **figures,
    )


def figures_of(truth: Mask, given: Mask, chances: Floats) -> dict[str, float]:
    from sklearn import metrics

    # scikit-learn takes one column for two classes; a second copy of it changes no figure.
    if truth.shape[1] == 1:
        truth, given, chances = np.tile(truth, 2), np.tile(given, 2), np.tile(chances, 2)
    # A label that no row has or is given says nothing, and is left out of the mean.
    occurring = np.flatnonzero((truth | given).any(axis=0))
    f1 = {
        f"{average}_f1": metrics.f1_score(truth, given, labels=occurring, average=average)
        if len(occurring)
        else 1
        for average in ("micro", "macro")
    }
    figures = {
        "hamming_loss": metrics.hamming_loss(truth, given),
        "ranking_loss": metrics.label_ranking_loss(truth, chances),
        "subset_accuracy": metrics.accuracy_score(truth, given),
    }
    return {name: float(figure) for name, figure in (figures | f1).items()}


def confidence_error(true: Floats | None, predicted: Floats) -> float | None:
    return None if true is None else float(np.abs(true - predicted).mean())


def _label_qualities(truth: Mask, given: Mask, sizes: Indices) -> tuple[ClassQuality, ...]:
    right, having, claimed = (each.sum(axis=0).tolist() for each in (truth & given, truth, given))
    return tuple(
        ClassQuality(size, *(right[at] / n if n else None for n in (having[at], claimed[at])))
        for at, size in enumerate(sizes.tolist())
    )
