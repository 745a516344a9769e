"""Accuracy where two columns decide the class together, and neither says anything alone."""

from argparse import Namespace

import pandas as pd

from benchmarks import tables
from benchmarks.compare import compare, show_means
from benchmarks.learners import chosen

DEFAULT = ["scored", "lookup", "lightgbm"]
TABLES = ["xor", "epi2_a100_h0.4"]
FORMATS = {"accuracy": ".4f", "conditions": ".1f"}


def measure(options: Namespace) -> pd.DataFrame:
    return compare(
        chosen(options.learners, DEFAULT),
        TABLES,
        lambda table, seed: tables.every_fourth(table),
        options,
    )


def show(figures: pd.DataFrame, options: Namespace) -> None:
    show_means("Interactions, four offsets", figures, FORMATS)
