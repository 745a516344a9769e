"""How often a learner finds no rules once the labels are shuffled."""

from argparse import Namespace
from collections.abc import Iterator

import numpy as np
import pandas as pd

from benchmarks.compare import compare, show_means
from benchmarks.learners import chosen
from benchmarks.tables import Table

DEFAULT = ["scored"]
TABLES = ["hcc-survival", "epi2_a1000_h0.4"]
RUNS = 20
FORMATS = {"no rules": ".0%", "rules": ".2f"}


def measure(options: Namespace) -> pd.DataFrame:
    return compare(chosen(options.learners, DEFAULT), TABLES, shuffles, options)


def show(figures: pd.DataFrame, options: Namespace) -> None:
    show_means("Shuffled labels", figures.assign(**{"no rules": figures["rules"] == 0}), FORMATS)


def shuffles(table: Table, seed: int) -> Iterator[tuple[Table, Table]]:
    """Only the model's size matters, so it is tested on its own training rows."""
    random = np.random.default_rng(seed)
    for _ in range(RUNS):
        shuffled = Table(
            table.X, table.y.sample(frac=1, random_state=random).set_axis(table.X.index)
        )
        yield shuffled, shuffled
