"""What the rules answered, and where they went wrong, counted over the rows."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from ifthen.formats.numerals import amount, share
from ifthen.formats.phrases import label
from ifthen.formats.quality_words import Grid
from ifthen.messages import count
from ifthen.plots.chances import LEAST_ROWS
from ifthen.reporting.evidence import Evidence
from ifthen.rules.model import Model
from ifthen.rules.table import Indices, Mask

_MOST_LINES = 15


def class_name(model: Model, position: int) -> str:
    known = position < len(model.outputs)
    return label(model.outputs[position]) if known else "(a class that the rules do not know)"


def are_wrong(seen: Evidence) -> Mask:
    """For classes, labels and alarms."""
    shape = (seen.table.n_rows, -1)
    return np.asarray((seen.decided.reshape(shape) != seen.truth.reshape(shape)).any(axis=1))


def answers(seen: Evidence) -> Iterator[str | Grid]:
    model, n_rows = seen.model, seen.table.n_rows
    if model.task == "number":
        low, middle, high = map(amount, np.quantile(seen.decided, [0.1, 0.5, 0.9]))
        yield f"The middle prediction is {middle}, and eight in ten lie from {low} to {high}."
    elif model.task == "anomaly":
        n_alarms = int(seen.decided.sum())
        yield f"The alarm is raised for {n_alarms:,} of the {count(n_rows, 'row')}."
    else:
        sizes = np.bincount(seen.decided) if model.picks_one else seen.decided.sum(axis=0)
        lines = [
            [label(model.outputs[at]), f"{sizes[at]:,}", share(sizes[at] / n_rows)]
            for at in _largest(sizes)
        ]
        yield from (
            _table(["Predicted", "Rows", "Share"], lines) if lines else ["No label is given."]
        )


def errors(seen: Evidence) -> Iterator[str | Grid]:
    model, n_rows = seen.model, seen.table.n_rows
    if model.task == "number":
        yield from _misses(seen)
        return
    n_wrong = int(are_wrong(seen).sum())
    what = "at least one label wrong" if model.task == "labels" else "the wrong answer"
    yield f"Rows that get {what}: {n_wrong:,} of {n_rows:,}, or {share(n_wrong / n_rows)}."
    if n_wrong:
        yield from _confusions(seen) if model.picks_one else _slips(seen)


def _confusions(seen: Evidence) -> Iterator[str | Grid]:
    wrong, sizes = are_wrong(seen), np.bincount(seen.truth)
    pairs = Counter(zip(seen.truth[wrong].tolist(), seen.decided[wrong].tolist(), strict=True))
    lines = [
        [
            f"Truly {class_name(seen.model, true)}, predicted {class_name(seen.model, given)}",
            f"{n:,}",
            share(n / sizes[true]),
        ]
        for (true, given), n in pairs.most_common()
    ]
    return _table(["Mistake", "Rows", "Share of the true class"], lines)


def _slips(seen: Evidence) -> Iterator[str | Grid]:
    """Of labels, or of the alarm."""
    actual, given = seen.truth == 1, seen.decided.reshape(seen.truth.shape)
    missed, needless = (actual & ~given).sum(axis=0), (given & ~actual).sum(axis=0)
    if seen.model.task == "anomaly":
        lines = [["Outlier missed", f"{missed[0]:,}"], ["False alarm", f"{needless[0]:,}"]]
        return _table(["Mistake", "Rows"], lines)
    lines = [
        [label(seen.model.outputs[at]), f"{missed[at]:,}", f"{needless[at]:,}"]
        for at in _largest(missed + needless)
    ]
    return _table(["Label", "Missed", "Wrongly given"], lines)


def _misses(seen: Evidence) -> Iterator[str]:
    misses = seen.decided - seen.truth.ravel()
    if len(misses) < LEAST_ROWS:
        yield "There are too few rows to describe the errors."
        return
    half, most = map(amount, np.quantile(np.abs(misses), [0.5, 0.9]))
    yield f"Half of the predictions are within {half} of the truth, and nine in ten within {most}."
    yield f"{share((misses > 0).mean())} are too high, and {share((misses < 0).mean())} too low."


def _largest(sizes: Indices) -> list[int]:
    return [at for at in np.argsort(-sizes, kind="stable").tolist() if sizes[at]]


def _table(header: list[str], lines: list[list[str]]) -> Iterator[str | Grid]:
    yield Grid(header, lines[:_MOST_LINES])
    if rarer := lines[_MOST_LINES:]:
        yield f"And {count(len(rarer), 'rarer one')}."
