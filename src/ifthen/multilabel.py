"""Rows with several labels: problem transformations, measures, and Mulan and MEKA files.

Labels may be a matrix of 0 and 1, dense or sparse; a frame; or a list of names for each row.
"""

import os
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ifthen.data import frames
from ifthen.data.files import Layout, read_cells
from ifthen.data.files.label_files import declared_labels
from ifthen.data.labels import Labels, labels_of
from ifthen.data.labels.flags import flagged
from ifthen.data.sources import arrow_source
from ifthen.evaluation.labels import confidence_error, figures_of
from ifthen.learners.multilabel.transformations import (
    BinaryRelevance,
    LabelPowerset,
    PairwiseRanking,
    RAkEL,
    SelectLabel,
)
from ifthen.messages import IfthenError
from ifthen.rules.table import Floats
from ifthen.ruleset import RuleSet

__all__ = [
    "BinaryRelevance",
    "LabelPowerset",
    "PairwiseRanking",
    "RAkEL",
    "SelectLabel",
    "evaluate",
    "label_cardinality",
    "label_density",
    "measures",
    "read",
]

FilePath = str | os.PathLike[str]


def read(
    path: FilePath, xml: FilePath | None = None, **options: Any
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The inputs and the 0/1 labels of a Mulan or MEKA file.

    Args:
        path: An ARFF file. MEKA's says `-C n` in its first line.
        xml: Mulan's list of labels. For `NAME.arff` or `NAME-train.arff`, `NAME.xml` is found.
        options: As for `ifthen.read`.
    """
    cells = read_cells(path, Layout(encoding=options.get("encoding", "utf-8")))
    names = declared_labels(Path(path), cells.table, Path(xml) if xml else None)
    if not names:
        raise IfthenError(
            f"{Path(path).name} does not say which columns are labels; give Mulan's list with "
            "xml=..., or open it with ifthen.read and choose the columns."
        )
    labels = flagged(arrow_source(*cells), names)
    flags = pd.DataFrame(labels.truth.astype(np.int64), columns=names)
    if not labels.known.all():
        flags = flags.where(pd.Series(labels.known), axis=0)
    return frames.read(path, **options).drop(columns=names), flags


def label_cardinality(y: Any) -> float:
    """The mean number of labels in a row."""
    return float(_known(labels_of(y)).truth.sum(axis=1).mean())


def label_density(y: Any) -> float:
    """The mean share of all labels that a row has."""
    truth = _known(labels_of(y)).truth
    return float(truth.mean()) if truth.size else 0.0


def evaluate(model: Any, X: Any, y: Any, confidence: Any = None) -> dict[str, float]:
    """The `measures` of a rule set, a fitted estimator or a pipeline on these rows."""
    predicted = np.asarray(model.predict(X))
    if predicted.ndim != 2:
        raise IfthenError("This model predicts one class or number for a row, not labels.")
    outputs = model.classes if isinstance(model, RuleSet) else tuple(model.classes_.tolist())
    labels = labels_of(y, confidence, outputs).among(outputs)
    estimates = model.predict_confidence(X) if hasattr(model, "predict_confidence") else None
    return measures(labels, predicted, model.predict_proba(X), predicted_confidence=estimates)


def measures(
    y: Any,
    predicted: Any,
    probabilities: Any = None,
    *,
    confidence: Any = None,
    predicted_confidence: Any = None,
) -> dict[str, float]:
    """Hamming loss, ranking loss, subset accuracy, micro and macro F1, and confidence error.

    Args:
        y: The true labels.
        predicted: The predicted ones, in any form.
        probabilities: What ranks each row's labels, by name or in y's order; else `predicted`.
        confidence: The true confidences; by default, 1 for every label that a row has.
        predicted_confidence: By default, `probabilities`.
    """
    true, given = _aligned(labels_of(y, confidence), labels_of(predicted))
    chances = _like(true, probabilities, given.confidences)
    estimates, rows = _like(true, predicted_confidence, chances), true.labelled_rows()
    error = confidence_error(true.confidences[rows], estimates[rows]) or 0.0
    return figures_of(true.truth[rows], given.truth[rows], chances[rows]) | {
        "confidence_error": error
    }


def _known(labels: Labels) -> Labels:
    return labels.take(labels.labelled_rows())


def _aligned(true: Labels, given: Labels) -> tuple[Labels, Labels]:
    """A label that only the predictions name counts against them."""
    if len(true) != len(given):
        raise IfthenError(f"y has {len(true):,} rows, but the predictions have {len(given):,}.")
    both = true.followed_by(given)
    if not both.outputs:
        raise IfthenError("No row has or is given a label, so there is nothing to measure.")
    return both.take(np.arange(len(true))), both.take(len(true) + np.arange(len(true)))


def _like(labels: Labels, given: Any, otherwise: Floats) -> Floats:
    if set(getattr(given, "columns", ())) == set(labels.outputs):
        given = given[list(labels.outputs)]
    numbers = otherwise if given is None else np.asarray(given, np.float64)
    if numbers.shape != labels.truth.shape:
        raise IfthenError(f"The labels have shape {labels.truth.shape}, not {numbers.shape}.")
    return numbers
