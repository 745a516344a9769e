"""`ifthen.compare`: which learner suits a table."""

import math
from collections.abc import Iterable, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass
from numbers import Real
from typing import Any

import pandas as pd

from ifthen.data.overrides import Names
from ifthen.data.sources import Source, source_of
from ifthen.evaluation.catalogue import estimator_for, known_learner
from ifthen.evaluation.comparing import yardsticks
from ifthen.evaluation.comparing.running import INTERRUPTED, Run
from ifthen.evaluation.comparing.standings import BASELINE, CEILING, standings
from ifthen.evaluation.comparing.workers import runs
from ifthen.evaluation.tasks import require_learner, task_for
from ifthen.evaluation.trial import Trial, trial_of
from ifthen.formats.learners import LEARNERS
from ifthen.messages import IfthenError
from ifthen.rules.model import Label

Learners = str | Iterable[Any] | Mapping[str, Any] | None

_USUAL = {
    "class": [name for name in LEARNERS if name not in ("multilabel-lcs", "immune")],
    "number": [name for name, learner in LEARNERS.items() if learner.regressor],
    # Those that take labels as they are, and one that learns them one by one.
    "labels": ["scored", "ripper", "c45", "mmac", "multilabel-lcs"],
}


@dataclass(frozen=True, repr=False, eq=False)
class Comparison:
    task: str
    # How the rows were held out, in words, and how many there are.
    method: str
    rows: int
    # The class that `average_precision` is about.
    positive: Label | None
    _frame: pd.DataFrame

    @property
    def interrupted(self) -> bool:
        return bool((self._frame["status"] == INTERRUPTED).any())

    def to_frame(self) -> pd.DataFrame:
        """A row for each learner, the most accurate first, and then the two yardsticks."""
        return self._frame.copy()

    def records(self) -> list[dict[str, Any]]:
        """The same rows as plain values, with None where there is no figure."""
        frame = self._frame.reset_index().astype(object)
        rows = frame.to_dict("records")
        return [{str(k): None if pd.isna(v) else v for k, v in row.items()} for row in rows]

    def __repr__(self) -> str:
        all_done = not any(self._frame["note"])
        shown = self._frame.drop(columns=["kind", *["status", "note"] * all_done])
        return shown.to_string(float_format="{:.4g}".format, na_rep="-")


def compare(
    data: Any,
    target: Names,
    learners: Learners = None,
    *,
    time_limit: float | None = 300,
    rebalance: bool = False,
    **options: Any,
) -> Comparison:
    """Cross-validate learners on the same folds, beside a baseline and boosted trees.

    A learner that fails or runs out of time gets a row that says so. Ctrl-C returns what is done.

    Args:
        data: A table with the target in it.
        target: The column to predict; or several, each with one label; or one that lists labels.
        learners: Names such as "ripper", estimators, or a dict of them under names of your own.
            By default, those that fit the task.
        time_limit: The seconds that each learner has for all its folds, apart from compiling.
        rebalance: Whether rules that miss a rare class are rebalanced, as `learn` does.
        options: `folds` and `repeats`; and, as for `learn`, `task`, `ignore`, `keep`,
            `categorical`, `numeric`, `missing`, `decimal`, `date_order`, `positive`, `group`,
            `time`, `group_repeats`, `seed` and `n_jobs`.
    """
    if time_limit is not None and not (isinstance(time_limit, Real) and time_limit > 0):
        raise IfthenError(f"The time limit must be above 0 seconds, not {time_limit!r}.")
    source = source_of(data)
    trial = trial_of(source, target, options | {"rebalance": rebalance})
    answers, entrants = trial.dataset.target, _entrants(learners, trial, source)
    entrants = {BASELINE: yardsticks.baseline, CEILING: yardsticks.ceiling} | entrants
    results = dict.fromkeys(entrants, Run(INTERRUPTED, note="It was not done at Ctrl-C."))
    ending = runs(trial, entrants, time_limit or math.inf)
    with suppress(KeyboardInterrupt), closing(ending):
        for name, run in ending:
            results[name] = run
    positive = answers.outputs[trial.watch.positive] if trial.watch else None
    frame = standings(trial, results)
    return Comparison(answers.task, trial.plan.method, len(answers), positive, frame)


def _entrants(learners: Learners, trial: Trial, source: Source) -> dict[str, Any]:
    task = trial.dataset.target.task
    entrants = _named(_USUAL[task] if learners is None else learners)
    if not entrants:
        raise IfthenError("Name at least one learner to compare.")
    if taken := entrants.keys() & {BASELINE, CEILING}:
        raise IfthenError(f"{min(taken)!r} is the name of a yardstick; choose another.")
    for name, learner in entrants.items():
        if isinstance(learner, str):
            entrants[name] = estimator_for(learner, task, None, trial.holdout.seed)
        require_learner(entrants[name])
        task_for(entrants[name], task, source, source.names[:1], ())
    return entrants


def _named(learners: Any) -> dict[str, Any]:
    if isinstance(learners, Mapping):
        return {str(name): learner for name, learner in learners.items()}
    is_one = isinstance(learners, str) or not isinstance(learners, Iterable)
    return {
        known_learner(one) if isinstance(one, str) else " ".join(repr(one).split()): one
        for one in ([learners] if is_one else learners)
    }
