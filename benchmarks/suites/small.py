"""Accuracy, size and speed on the small tables, by ten-fold cross-validation."""

from argparse import Namespace

import numpy as np
import pandas as pd

from benchmarks import tables, yardsticks
from benchmarks.compare import by_table, compare, side_by_side
from benchmarks.learners import LEARNERS, REP_FAMILY
from benchmarks.report import print_table

DEFAULT = [*REP_FAMILY, "jrip", "jrip0", "c50"]
FORMATS = {"accuracy": ".4f", "rules": ".1f", "conditions": ".1f", "fit seconds": ".2f"}


def measure(options: Namespace) -> pd.DataFrame:
    learners = [LEARNERS[name] for name in options.learners or DEFAULT]
    return compare(learners, tables.SMALL, tables.ten_folds, options)


def show(figures: pd.DataFrame, options: Namespace) -> None:
    results = by_table(figures)
    accuracy = side_by_side(results, "accuracy")
    # Means over different tables cannot be compared, so each summary has no gaps.
    show_summary(results[results["learner"].isin(accuracy.dropna(axis=1).columns)])
    if accuracy.isna().any(axis=None):
        show_summary(results[results["table"].isin(accuracy.dropna().index)])
    yardsticks.show_ratios("Small tables: against the yardsticks", results, np.mean)
    print_table("Accuracy by table", accuracy, ".3f")


def show_summary(results: pd.DataFrame) -> None:
    groups = results.groupby("learner", sort=False)
    summary = groups[["accuracy", "rules", "conditions"]].mean()
    summary["fit seconds"] = groups["seconds"].sum()
    print_table(f"Small tables ({results['table'].nunique()}), ten folds", summary, FORMATS)
