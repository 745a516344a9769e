"""A yardstick for simulated tables that is told which columns decide the target."""

import pandas as pd

from benchmarks.learners.base import Learner, Outcome, timed
from benchmarks.tables import Table

GENOTYPES = 3


class Lookup(Learner):
    """Predicts the usual target for each genotype; a missing value is a genotype too."""

    def accepts(self, table: Table) -> bool:
        return table.X[table.markers].nunique().max() <= GENOTYPES

    def run(self, train: Table, test: Table) -> Outcome:
        usual = (lambda y: y.mode().iloc[0]) if train.has_classes else pd.Series.mean
        lookup, seconds = timed(train.y.groupby(genotypes(train)).agg, usual)
        predictions = genotypes(test).map(lookup.to_dict()).fillna(usual(train.y))
        return Outcome(predictions, len(lookup), len(lookup) * len(train.markers), seconds)


def genotypes(table: Table) -> pd.Series:
    return table.X[table.markers].apply(lambda row: " ".join(map(str, row)), axis=1)
