"""The held-out estimate. Whatever is chosen from the target is chosen again in each fold."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

import numpy as np
from joblib import Parallel, delayed

from ifthen import progress
from ifthen.data.labels import Labels
from ifthen.data.outliers import Outliers
from ifthen.data.overrides import Overrides
from ifthen.data.sources import source_of
from ifthen.data.target import Numbers
from ifthen.evaluation import checks
from ifthen.evaluation.alarms import alarm_quality_of, alarms_of
from ifthen.evaluation.dataset import Dataset
from ifthen.evaluation.labels import label_answers_of, label_quality_of
from ifthen.evaluation.residuals import number_quality_of, residuals_of
from ifthen.evaluation.splits import Plan, Split, later_periods, shuffled_folds
from ifthen.evaluation.testing import tested_on
from ifthen.messages import IfthenError, option
from ifthen.rules.metrics import answers_of, quality_of
from ifthen.rules.model import Model
from ifthen.rules.quality import AnyQuality
from ifthen.rules.table import Indices, Table

Fit = Callable[[Table, Any], Model]
T = TypeVar("T")

# On fewer cells than this a quick fit is mostly Python, and threads only get in each other's way.
_THREADED_CELLS = 200_000


@dataclass(frozen=True)
class Holdout:
    group: str | None
    time: str | None
    test: Any
    group_repeats: bool
    estimate: bool
    seed: int
    n_jobs: int
    # A slow learner gets fewer folds. It says so itself, since a clock would not be repeatable.
    is_slow: bool
    # By default, the number of rows decides these.
    folds: int | None = None
    repeats: int | None = None

    def __post_init__(self) -> None:
        given = [name for name in ("group", "time", "test") if getattr(self, name) is not None]
        ways = [*map(option, given), *[option("group_repeats", True)] * self.group_repeats]
        ways += [option("estimate", False)] * (not self.estimate)
        if len(ways) > 1:
            raise IfthenError(f"{ways[0]} and {ways[1]} each decide what is held out; give one.")
        if self.time is not None and (self.folds or self.repeats):
            raise IfthenError(f"{option('time')} holds out periods, and takes no folds or repeats.")

    def quality(
        self, model: Model, dataset: Dataset, fit: Fit, overrides: Overrides, positive: int | None
    ) -> AnyQuality | None:
        if not self.estimate:
            return None
        if self.test is not None:
            source = source_of(self.test)
            return tested_on(model, source, overrides, positive=positive).quality
        target, (plan, groups) = dataset.target, self.plan(dataset)
        if isinstance(target, Outliers):
            alarms = self.answers(dataset, plan, fit, alarms_of)
            return alarm_quality_of(alarms, target, plan.method, groups)
        if isinstance(target, Numbers):
            residuals = self.answers(dataset, plan, fit, partial(residuals_of, truth=target.values))
            return number_quality_of(residuals, target.values, plan.method, groups)
        if isinstance(target, Labels):
            given = self.answers(dataset, plan, fit, partial(label_answers_of, truth=target.truth))
            return label_quality_of(given, target, plan.method, groups)
        answers = self.answers(dataset, plan, fit, partial(answers_of, positive=positive))
        return quality_of(answers, target.codes, len(model.outputs), plan.method, positive, groups)

    def plan(self, dataset: Dataset) -> tuple[Plan, Indices | None]:
        """The splits, and the groups of rows that they keep together."""
        if dataset.times is not None:
            return later_periods(dataset.times, self.time or ""), None
        target, (groups, by) = dataset.target, self._groups(dataset)
        strata: Indices = np.zeros(len(target), np.intp)
        if isinstance(target, Outliers):
            strata = target.values.astype(np.intp)
        elif not isinstance(target, Numbers):
            strata = target.sets.codes if isinstance(target, Labels) else target.codes
        effort = self.is_slow, self.folds, self.repeats
        return shuffled_folds(strata, self.seed, groups, by, *effort), groups

    def _groups(self, dataset: Dataset) -> tuple[Indices | None, str]:
        """The rows that stay together, and the words for them."""
        if dataset.groups is not None:
            return dataset.groups, f"each {self.group!r}"
        if self.group_repeats:
            return checks.repeat_groups(dataset.table), "identical rows"
        checks.remark_on_repeats(dataset.table)
        return None, ""

    def answers(
        self, dataset: Dataset, plan: Plan, fit: Fit, ask: Callable[[Model, Table, Indices], T]
    ) -> list[T]:
        table, target = dataset.table, dataset.target

        def answer(split: Split) -> T:
            with progress.listening(None):
                model = fit(table.take(split.train), target.take(split.train))
            return ask(model, table.take(split.test), split.test)

        is_large = table.n_rows * len(table.values) >= _THREADED_CELLS
        n_jobs = self.n_jobs if is_large or self.is_slow else 1
        threads = Parallel(n_jobs, backend="threading", return_as="generator")
        progress.report(f"Estimating on held-out rows: 0 of {len(plan.splits)} folds done")
        answers = []
        for one in threads(map(delayed(answer), plan.splits)):
            answers.append(one)
            progress.report(
                f"Estimating on held-out rows: {len(answers)} of {len(plan.splits)} folds done"
            )
        return answers
