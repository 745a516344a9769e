"""scikit-learn's regression tree, as a yardstick of about the size that a person can read."""

import pandas as pd
from sklearn.tree import DecisionTreeRegressor

from benchmarks.learners.base import Learner, Outcome, timed
from benchmarks.tables import Table


class RegressionTree(Learner):
    def __init__(self, name: str, **limits: int) -> None:
        super().__init__(name)
        self.limits = limits

    def accepts(self, table: Table) -> bool:
        return not table.has_classes

    def run(self, train: Table, test: Table) -> Outcome:
        model = DecisionTreeRegressor(random_state=0, **self.limits)
        _, seconds = timed(model.fit, pd.get_dummies(train.X), train.y)
        is_leaf = model.tree_.children_left < 0
        lengths = model.tree_.compute_node_depths()[is_leaf] - 1  # The root has depth 1.
        return Outcome(model.predict(pd.get_dummies(test.X)), len(lengths), lengths.sum(), seconds)
