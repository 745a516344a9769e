"""ifthen's own estimators."""

import time

import ifthen
from benchmarks.learners.base import Learner, Outcome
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

    def run(self, train: Table, test: Table) -> Outcome:
        start = time.process_time()
        model = self.fit(train)
        seconds = time.process_time() - start
        return Outcome(model.predict(test.X), len(model.rules_), model.rules_.n_conditions, seconds)
