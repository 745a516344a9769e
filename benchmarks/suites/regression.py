"""R² and size of the classifier system and of a small tree, by ten-fold cross-validation."""

from argparse import Namespace

import pandas as pd

from benchmarks import tables
from benchmarks.compare import compare, side_by_side
from benchmarks.learners.ours import Ours
from benchmarks.learners.tree import RegressionTree
from benchmarks.report import print_table

FORMATS = {"R²": ".4f", "rules": ".1f", "conditions": ".1f", "seconds": ".3f"}


def measure(options: Namespace) -> pd.DataFrame:
    learners = [Ours("LCS", "LCSRegressor"), RegressionTree(depth=4)]
    return compare(learners, list(tables.REGRESSION), tables.ten_folds, options)


def show(figures: pd.DataFrame, options: Namespace) -> None:
    results = figures.groupby(["table", "learner"], sort=False, as_index=False)[
        list(FORMATS)
    ].mean()
    for figure, style in FORMATS.items():
        wide = side_by_side(results, figure)
        wide.loc["Mean"] = wide.mean()
        print_table(f"Regression, ten folds: {figure}", wide, style)
