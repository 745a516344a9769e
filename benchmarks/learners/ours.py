"""ifthen's own estimators."""

from typing import ClassVar

import ifthen
from benchmarks.learners.base import Learner, Outcome, probabilities, timed
from benchmarks.tables import Table


class Ours(Learner):
    """`estimator` names a classifier; its namesake among the regressors takes numeric targets."""

    warm_up_rows = None  # A sample might leave a kernel to be compiled in the timed fit.

    def __init__(self, name: str, estimator: str, **settings: object) -> None:
        super().__init__(name)
        self.estimator = estimator
        self.regressor = estimator.replace("Classifier", "Regressor")
        self.regresses = hasattr(ifthen, self.regressor)
        self.settings = settings

    def settings_for(self, table: Table) -> dict[str, object]:
        return self.settings

    def fit(self, train: Table):
        estimator = getattr(ifthen, self.estimator if train.has_classes else self.regressor)
        # Peers get every column, so none may be set aside here.
        model = estimator(ignore=(), random_state=0, **self.settings_for(train))
        return model.fit(train.X, train.y)

    def timed_fit(self, train: Table) -> tuple:
        return timed(self.fit, train)

    def run(self, train: Table, test: Table) -> Outcome:
        model, seconds = self.timed_fit(train)
        size = len(model.rules_), model.rules_.n_conditions
        return Outcome(model.predict(test.X), *size, seconds, probabilities(model, test.X))


class Budgeted(Ours):
    """Allowed at most a fifth of C5.0's conditions on each large table, but never under 50."""

    budgets: ClassVar = {"bank-full": 112, "connect-4": 1673, "letter": 1081, "synthetic-100k": 172}

    def settings_for(self, table: Table) -> dict[str, object]:
        return self.settings | {"max_conditions": self.budgets.get(table.name, 50)}


def warm_lcs(train: Table, **settings: object) -> Ours:
    """The classifier system that suits `train`, after a brief fit that loads its kernels."""
    Ours("LCS", "LCSClassifier", **settings | {"iterations": 20_000}).fit(train.sample(2_000))
    return Ours("LCS", "LCSClassifier", **settings)
