"""Accuracy, size and speed on the large tables, with a fifth of the rows held out."""

from argparse import Namespace

import pandas as pd
from scipy.stats import gmean

from benchmarks import tables, yardsticks
from benchmarks.compare import by_table, compare, side_by_side
from benchmarks.learners import chosen
from benchmarks.report import print_table

DEFAULT = ["ripper", "ripper0", "irep", "irep2", "irep-star", "jrip", "jrip0", "c50"]


def measure(options: Namespace) -> pd.DataFrame:
    return compare(chosen(options.learners, DEFAULT), tables.LARGE, tables.holdout, options)


def show(figures: pd.DataFrame, options: Namespace) -> None:
    results = by_table(figures)
    seconds = side_by_side(results, "seconds")
    print_table("Large tables: accuracy", side_by_side(results, "accuracy"), ".4f")
    print_table("Large tables: conditions", side_by_side(results, "conditions"), ",.0f")
    print_table("Large tables: fit seconds", seconds, ".3f")
    for yardstick, learners in yardsticks.in_run(results).items():
        speed = seconds[learners].rdiv(seconds[yardstick], axis=0)
        print_table(f"Large tables: speed against {yardstick}", speed, ".2f")
    yardsticks.show_ratios("Large tables: against the yardsticks, geometric means", results, gmean)
