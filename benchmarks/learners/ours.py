"""ifthen's own estimators."""

import ifthen
from benchmarks.learners.base import Learner, Outcome, timed
from benchmarks.tables import Table


class Ours(Learner):
    warm_up_rows = None  # A sample might leave a kernel to be compiled in the timed fit.

    def __init__(self, name: str, estimator: str, **settings: object) -> None:
        super().__init__(name)
        self.estimator = estimator
        self.settings = settings

    def fit(self, train: Table):
        # Peers get every column, so none may be set aside here.
        model = getattr(ifthen, self.estimator)(ignore=(), random_state=0, **self.settings)
        return model.fit(train.X, train.y)

    def timed_fit(self, train: Table) -> tuple:
        return timed(self.fit, train)

    def run(self, train: Table, test: Table) -> Outcome:
        model, seconds = self.timed_fit(train)
        return Outcome(model.predict(test.X), len(model.rules_), model.rules_.n_conditions, seconds)


def warm_lcs(train: Table, **settings: object) -> Ours:
    """The classifier system that suits `train`, after a brief fit that loads its kernels."""
    estimator = "LCSClassifier" if train.has_classes else "LCSRegressor"
    Ours("LCS", estimator, **settings | {"iterations": 20_000}).fit(train.sample(2_000))
    return Ours("LCS", estimator, **settings)
