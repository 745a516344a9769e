"""`ifthen.resample`: for small studies, what recurs and what each row gets when it is held out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ifthen.data.overrides import Names
from ifthen.data.raw import as_text
from ifthen.data.sources import source_of
from ifthen.evaluation.catalogue import estimator_for
from ifthen.evaluation.recurrence import recurring_columns, recurring_rules
from ifthen.evaluation.tasks import require_learner, task_for
from ifthen.evaluation.trial import Guesses, Trial, guesses_of, trial_of
from ifthen.learners.base import LabelLearner, RuleLearner, RuleRegressor
from ifthen.messages import IfthenError, count
from ifthen.rules.model import Model
from ifthen.rules.scoring import label_array
from ifthen.rules.table import Floats
from ifthen.ruleset import RuleSet

# Up to so many rows, the folds are dealt so many times.
_REPEATS = ((500, 10), (5_000, 4), (np.inf, 1))


@dataclass(frozen=True, repr=False, eq=False)
class Resampling:
    # Learned from all the rows.
    model: RuleSet
    # How the rows were held out, in words.
    method: str
    resamples: int
    # For each rule, and for each column, the share of the resamples whose model has it.
    rules: pd.DataFrame
    columns: pd.DataFrame
    # A row for each row of the table, from the models that did not learn from it.
    predictions: pd.DataFrame

    def __repr__(self) -> str:
        tables = self.rules[self.rules["rule"].notna()].to_string(index=False), str(self.columns)
        return "\n\n".join([f"{count(self.resamples, 'resample')}: {self.method}", *tables])


def resample(
    data: Any,
    target: Names,
    estimator: RuleLearner | None = None,
    *,
    tolerance: float = 0.05,
    **options: Any,
) -> Resampling:
    """Learn again on each fold: how often rules and columns recur, and out-of-fold predictions.

    Args:
        data: A table with the target in it.
        target: The column to predict; or several, each with one label; or one that lists labels.
        estimator: The learner; by default scored rules.
        tolerance: Two thresholds are the same if at most this share of the column's values lies
            between them.
        options: As for `compare`, but `rebalance` is on unless given, as it is in `learn`.
    """
    if not (isinstance(tolerance, Real) and 0 <= tolerance <= 1):
        raise IfthenError(f"The tolerance is a share from 0 to 1, not {tolerance!r}.")
    source = source_of(data)
    if options.get("repeats") is None and options.get("time") is None:
        options["repeats"] = next(n for most, n in _REPEATS if source.n_rows <= most)
    trial = trial_of(source, target, options | {"task": options.get("task") or _task(estimator)})
    dataset, task = trial.dataset, trial.dataset.target.task
    if estimator is None:
        estimator = estimator_for("scored", task, None, trial.holdout.seed)
    require_learner(estimator)
    task_for(estimator, task, source, source.names[:1], ())
    fit = partial(trial.fit, estimator)
    final = fit(dataset.table, dataset.target)
    holdout = replace(trial.holdout, is_slow=getattr(estimator, "is_slow", False))
    folds = holdout.answers(dataset, trial.plan, fit, lambda m, rows, _: (m, guesses_of(m, rows)))
    models, guesses = [model for model, _ in folds], [own for _, own in folds]
    predictions = _out_of_fold(trial, final, guesses, source.n_rows)
    if isinstance(data, pd.DataFrame):
        predictions.index = data.index
    rules = recurring_rules(final, models, dataset.table, tolerance)
    columns = recurring_columns(final, models)
    return Resampling(RuleSet(final), trial.plan.method, len(models), rules, columns, predictions)


def _task(estimator: object) -> str | None:
    """What the estimator alone settles."""
    if isinstance(estimator, RuleRegressor):
        return "number"
    return "labels" if isinstance(estimator, LabelLearner) else None


def _out_of_fold(
    trial: Trial, model: Model, guesses: Sequence[Guesses], n_rows: int
) -> pd.DataFrame:
    """Rows that were never held out get gaps."""
    rows = trial.dataset.rows[np.concatenate([split.test for split in trial.plan.splits])]
    frame = pd.DataFrame(dict(_answers(model, guesses, rows)), np.unique(rows))
    gapless = {
        str(name): frame[name].convert_dtypes() for name in frame if frame[name].dtype != float
    }
    return frame.assign(**gapless).reindex(range(n_rows))


def _answers(
    model: Model, guesses: Sequence[Guesses], rows: NDArray[Any]
) -> Iterator[tuple[str, Any]]:
    """Over repeats, numbers and probabilities are means, and the commonest answer wins."""

    def mean(parts: list[Any]) -> Floats:
        return pd.DataFrame(np.concatenate(parts)).groupby(rows).mean().to_numpy(float)

    names, predicted = list(map(as_text, model.outputs)), [own.predicted for own in guesses]
    if model.task == "number":
        yield "prediction", mean(predicted).ravel()
        return
    chances = mean([own.chances for own in guesses]).round(12)
    if model.task == "labels":
        votes = mean(predicted)
        given = np.where(votes == 0.5, chances > 0.5, votes > 0.5).astype(np.int64)
        yield from ((f"prediction_{name}", given[:, at]) for at, name in enumerate(names))
    else:
        votes = mean([own[:, None] == np.arange(len(names)) for own in predicted])
        leading = np.where(votes == votes.max(axis=1, keepdims=True), chances, -1)
        yield "prediction", label_array(model.outputs)[leading.argmax(axis=1)]
    yield from ((f"probability_{name}", chances[:, at]) for at, name in enumerate(names))
