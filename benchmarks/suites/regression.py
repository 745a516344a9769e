"""R² and size on the tables with a numeric target, by ten-fold cross-validation."""

from argparse import Namespace

import pandas as pd

from benchmarks import tables
from benchmarks.compare import compare, show_means
from benchmarks.learners import chosen

DEFAULT = ["lcs", "tree-depth-4"]
FORMATS = {"R²": ".4f", "rules": ".1f", "conditions": ".1f", "seconds": ".3f"}


def measure(options: Namespace) -> pd.DataFrame:
    return compare(
        chosen(options.learners, DEFAULT), list(tables.REGRESSION), tables.ten_folds, options
    )


def show(figures: pd.DataFrame, options: Namespace) -> None:
    show_means("Regression, ten folds", figures, FORMATS)
