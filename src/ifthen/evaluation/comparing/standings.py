"""From each learner's held-out answers to a table that says which differences matter."""

import math
from collections.abc import Mapping
from statistics import NormalDist, fmean
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ifthen.data.target import Numbers, Target
from ifthen.evaluation.comparing.running import DONE, Run
from ifthen.evaluation.labels import figures_of
from ifthen.evaluation.trial import Trial
from ifthen.rules.metrics import Answers, quality_of
from ifthen.rules.table import Floats, Indices
from ifthen.rules.uncertainty import paired_variance

BASELINE, CEILING = "baseline", "boosted trees"
_KINDS = {BASELINE: "baseline", CEILING: "ceiling"}
_FIGURES = {
    "class": ["accuracy", "balanced_accuracy"],
    "number": ["r2", "rmse"],
    "labels": ["hamming_loss", "micro_f1", "macro_f1"],
}
_COSTS, _GAPS = ["rules", "conditions", "seconds"], ["behind", "noise"]


def standings(trial: Trial, runs: Mapping[str, Run]) -> pd.DataFrame:
    """The rule learners from the most accurate down, then the yardsticks."""
    done = {name: run for name, run in runs.items() if run.status == DONE}
    losses = {name: _losses(trial, run) for name, run in done.items()}
    # Rounded, so that the order of a sum cannot break a tie.
    means = {name: round(float(own.mean()), 12) for name, own in losses.items()}
    records = {name: _figures(trial, run) | _costs(name, run) for name, run in done.items()}
    sizes = {name: records[name]["conditions"] for name in done if name != CEILING}
    order = sorted(runs, key=lambda n: (n in _KINDS, means.get(n, math.inf), sizes.get(n, 0)))
    leader = order[0] if order[0] in done else None
    for name in done if leader else ():
        behind = means[name] - means[order[0]]
        noise = _noise(trial, losses[name] - losses[order[0]], len(done.keys() - _KINDS))
        records[name] |= {"behind": behind, "noise": noise}
    figures = _FIGURES[trial.dataset.target.task] + ["average_precision"] * bool(trial.watch)
    rows, index = [records.get(name, {}) for name in order], pd.Index(order, name="learner")
    frame = pd.DataFrame(rows, index, [*figures, *_COSTS, *_GAPS], dtype=float)
    points = {name: (means[name], size) for name, size in sizes.items()}
    return frame.assign(
        within_noise=frame["behind"].abs() <= frame["noise"],
        best=[name not in _KINDS and _is_unbeaten(name, points) for name in order],
        kind=[_KINDS.get(name, "rules") for name in order],
        status=[runs[name].status for name in order],
        note=[runs[name].note for name in order],
    )


def _is_unbeaten(name: str, points: Mapping[str, tuple[float, float]]) -> bool:
    """Whether no other is as good in both loss and size, and better in one."""
    own = points.get(name)
    return own is not None and not any(
        other != own and other[0] <= own[0] and other[1] <= own[1] for other in points.values()
    )


def _rows(trial: Trial) -> Indices:
    return np.concatenate([split.test for split in trial.plan.splits])


def _predicted(run: Run) -> NDArray[Any]:
    return np.concatenate([fold.guesses.predicted for fold in run.folds])


def _losses(trial: Trial, run: Run) -> Floats:
    """For each held-out row, in the units of the first figure."""
    actual, predicted = trial.dataset.target.take(_rows(trial)), _predicted(run)
    if isinstance(actual, Numbers):
        return np.asarray((predicted - actual.values) ** 2 / (actual.values.var() or 1))
    return np.asarray((predicted != actual.truth).reshape(len(actual), -1).mean(axis=1))


def _figures(trial: Trial, run: Run) -> dict[str, Any]:
    target, rows, predicted = trial.dataset.target, _rows(trial), _predicted(run)
    if isinstance(target, Numbers):
        rmse = math.sqrt(((predicted - target.values[rows]) ** 2).mean())
        varies = np.ptp(target.values[rows]) > 0
        return {"r2": 1 - _losses(trial, run).mean() if varies else None, "rmse": rmse}
    chances = np.vstack([np.asarray(fold.guesses.chances) for fold in run.folds])
    if not isinstance(target, Target):
        return figures_of(target.truth[rows], predicted, chances)
    positive = trial.watch.positive if trial.watch else None
    answers = Answers(rows, predicted, chances[:, positive or 0])
    quality = quality_of([answers], target.codes, len(target.classes), "", positive)
    return {
        "accuracy": quality.accuracy,
        "balanced_accuracy": fmean(c.recall for c in quality.classes if c.recall is not None),
        "average_precision": quality.rare.average_precision if quality.rare else None,
    }


def _costs(name: str, run: Run) -> dict[str, Any]:
    """Means over the folds. Boosted trees have no size that a reader could check."""
    costs = ["seconds"] if name == CEILING else _COSTS
    return {cost: fmean(getattr(fold, cost) or 0 for fold in run.folds) for cost in costs}


def _noise(trial: Trial, gaps: Floats, n_learners: int) -> float:
    """The largest gap to the leader that chance explains, at 95%."""
    rows, splits = _rows(trial), trial.plan.splits
    clusters = rows if trial.groups is None else trial.groups[rows]
    variance = paired_variance(gaps, clusters, len(np.unique(rows)))
    if len(splits) > 1:
        # Training sets vary too, and overlap, which Nadeau and Bengio's correction allows for.
        ends = np.cumsum([len(split.test) for split in splits])[:-1]
        spread = np.var([part.mean() for part in np.split(gaps, ends)], ddof=1)
        overlap = len(rows) / sum(len(split.train) for split in splits)
        variance = max(variance, float(spread) * (1 / len(splits) + overlap))
    # The leader is picked after the fact, so any pair of learners could have been this one.
    n_pairs = max(math.comb(n_learners, 2), 1)
    return NormalDist().inv_cdf(1 - 0.025 / n_pairs) * math.sqrt(variance)
