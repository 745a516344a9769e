"""How well the probabilities rank the rows of a rare class, by ten-fold cross-validation."""

from argparse import Namespace

import pandas as pd

from benchmarks import tables
from benchmarks.compare import compare, show_means
from benchmarks.learners import chosen

DEFAULT = ["scored-30", "lightgbm"]
TABLES = ["mammography", "sick", "telco-thinned"]
FORMATS = {"average precision": ".4f", "conditions": ".1f"}


def measure(options: Namespace) -> pd.DataFrame:
    return compare(chosen(options.learners, DEFAULT), TABLES, tables.ten_folds, options)


def show(figures: pd.DataFrame, options: Namespace) -> None:
    show_means("Rare classes, ten folds", figures, FORMATS)
