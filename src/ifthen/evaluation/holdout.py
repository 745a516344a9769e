"""The held-out estimate. Whatever is chosen from the classes is chosen again in each fold."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from joblib import Parallel, delayed

from ifthen import progress
from ifthen.data.overrides import Overrides
from ifthen.data.sources import source_of
from ifthen.data.target import Target
from ifthen.evaluation import checks
from ifthen.evaluation.dataset import Dataset
from ifthen.evaluation.metrics import Answers, answers_of, quality_of
from ifthen.evaluation.splits import Plan, Split, later_periods, shuffled_folds
from ifthen.evaluation.testing import tested_on
from ifthen.messages import IfthenError, option
from ifthen.rules.model import Model
from ifthen.rules.quality import Quality
from ifthen.rules.table import Indices, Table

Fit = Callable[[Table, Target], Model]

# On fewer cells than this a fit is mostly Python, and threads only get in each other's way.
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

    def __post_init__(self) -> None:
        given = [name for name in ("group", "time", "test") if getattr(self, name) is not None]
        ways = [*map(option, given), *[option("group_repeats", True)] * self.group_repeats]
        ways += [option("estimate", False)] * (not self.estimate)
        if len(ways) > 1:
            raise IfthenError(f"{ways[0]} and {ways[1]} each decide what is held out; give one.")

    def quality(
        self, model: Model, dataset: Dataset, fit: Fit, overrides: Overrides, positive: int | None
    ) -> Quality | None:
        if not self.estimate:
            return None
        if self.test is not None:
            source = source_of(self.test)
            return tested_on(model, source, overrides, model.target or "", positive).quality
        plan, groups = self._plan(dataset)
        answers = self._answers(dataset, plan, fit, positive)
        truth = dataset.target.codes
        return quality_of(answers, truth, len(model.outputs), plan.method, positive, groups)

    def _plan(self, dataset: Dataset) -> tuple[Plan, Indices | None]:
        labels = dataset.target.codes
        if dataset.times is not None:
            return later_periods(dataset.times, self.time or ""), None
        if dataset.groups is not None:
            by = f"each {self.group!r}"
            return shuffled_folds(labels, self.seed, dataset.groups, by), dataset.groups
        if self.group_repeats:
            groups = checks.repeat_groups(dataset.table)
            return shuffled_folds(labels, self.seed, groups, "identical rows"), groups
        checks.remark_on_repeats(dataset.table)
        return shuffled_folds(labels, self.seed), None

    def _answers(
        self, dataset: Dataset, plan: Plan, fit: Fit, positive: int | None
    ) -> list[Answers]:
        table, target = dataset.table, dataset.target

        def answer(split: Split) -> Answers:
            with progress.listening(None):
                model = fit(table.take(split.train), target.take(split.train))
            return answers_of(model, table.take(split.test), split.test, positive)

        n_jobs = self.n_jobs if table.n_rows * len(table.values) >= _THREADED_CELLS else 1
        threads = Parallel(n_jobs, backend="threading", return_as="generator")
        progress.report(f"Estimating on held-out rows: 0 of {len(plan.splits)} folds done")
        answers = []
        for one in threads(map(delayed(answer), plan.splits)):
            answers.append(one)
            progress.report(
                f"Estimating on held-out rows: {len(answers)} of {len(plan.splits)} folds done"
            )
        return answers
