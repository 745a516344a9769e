"""Negative selection beside Isolation Forest, both trained on normal rows only."""

import time
from argparse import Namespace
from collections.abc import Iterator

import numpy as np
import pandas as pd
from sklearn.ensemble import IsolationForest
from sklearn.metrics import roc_auc_score

import ifthen
from benchmarks import tables
from benchmarks.compare import one_core
from benchmarks.report import print_table
from benchmarks.tables import Table

TRAINING_SHARE = 0.7
FORMATS = {
    "negative selection": ".3f",
    "Isolation Forest": ".3f",
    "false alarms": ".1%",
    "rules": ".0f",
    "conditions": ".0f",
    "seconds": ".2f",
    "forest's seconds": ".2f",
}


def measure(options: Namespace) -> pd.DataFrame:
    chosen = tables.load_chosen(tables.ANOMALIES, options.tables, options.data)
    with one_core():
        return pd.DataFrame(row for table in chosen.values() for row in runs(table, options.seeds))


def show(figures: pd.DataFrame, options: Namespace) -> None:
    means = figures.groupby("table", sort=False)[list(FORMATS)].mean()
    means.loc["Mean"] = means.mean()
    print_table("Anomalies: ROC AUC", means, FORMATS)


def runs(table: Table, n_seeds: int) -> Iterator[dict]:
    """The test rows are the other normal rows, and every outlier."""
    is_outlier = (table.y == table.rarest_class).to_numpy()
    # The forest takes only numbers.
    numbers = pd.get_dummies(table.X).to_numpy(float)
    ifthen.NegativeSelectionDetector().fit(table.X[:100])
    for seed in range(n_seeds):
        normal = np.random.default_rng(seed).permutation(np.flatnonzero(~is_outlier))
        train, held_out = np.split(normal, [int(TRAINING_SHARE * len(normal))])
        test = np.concatenate([held_out, np.flatnonzero(is_outlier)])
        ours, seconds = timed(ifthen.NegativeSelectionDetector(), table.X.iloc[train])
        forest, forest_seconds = timed(IsolationForest(random_state=seed), numbers[train])
        truth = is_outlier[test]
        yield {
            "table": table.name,
            "seed": seed,
            "negative selection": roc_auc_score(truth, -ours.score_samples(table.X.iloc[test])),
            "Isolation Forest": roc_auc_score(truth, -forest.score_samples(numbers[test])),
            "false alarms": np.mean(ours.predict(table.X.iloc[held_out]) == -1),
            "rules": len(ours.rules_),
            "conditions": ours.rules_.n_conditions,
            "seconds": seconds,
            "forest's seconds": forest_seconds,
        }


def timed(estimator, X) -> tuple:
    start = time.process_time()
    return estimator.fit(X), time.process_time() - start
