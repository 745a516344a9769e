"""The RIPPER of the wittgenstein package, which learns two classes only."""

import warnings

import numpy as np

from benchmarks.learners.base import Imported, Outcome, timed
from benchmarks.tables import Table


class Wittgenstein(Imported):
    packages = ("wittgenstein",)
    warm_up_rows = 100

    def accepts(self, table: Table) -> bool:
        return table.y.nunique() == 2

    def run(self, train: Table, test: Table) -> Outcome:
        from wittgenstein import RIPPER

        common, rare = train.y.value_counts().index
        as_objects = dict.fromkeys(train.X.select_dtypes("category"), object)
        X, y = train.X.astype(as_objects), (train.y == rare).to_numpy()
        model = RIPPER(random_state=0)
        with warnings.catch_warnings(action="ignore"):
            _, seconds = timed(model.fit, X, y, pos_class=True)
            predictions = np.where(model.predict(test.X.astype(as_objects)), rare, common)
        rules = model.ruleset_.rules
        tests = [condition for rule in rules for condition in rule.conds]
        # A bin with two ends is written "low - high".
        second_ends = sum(t.feature not in as_objects and " - " in str(t.val) for t in tests)
        return Outcome(predictions, len(rules), len(tests) + second_ends, seconds)
