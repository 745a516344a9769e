"""Accuracy, size and speed on the small tables, by ten-fold cross-validation."""

from argparse import Namespace

import numpy as np
import pandas as pd

from benchmarks import picture, tables, yardsticks
from benchmarks.compare import by_table, comparable, compare, side_by_side
from benchmarks.learners import REP_FAMILY, chosen
from benchmarks.report import print_table

DEFAULT = [*REP_FAMILY, "jrip", "jrip0", "c50"]
FORMATS = {
    "accuracy": ".4f",
    "log loss": ".3f",
    "rules": ".1f",
    "conditions": ".1f",
    "fit seconds": ".2f",
}


def measure(options: Namespace) -> pd.DataFrame:
    return compare(chosen(options.learners, DEFAULT), tables.SMALL, tables.ten_folds, options)


def show(figures: pd.DataFrame, options: Namespace) -> None:
    summaries = {scope(part): summarise(part) for part in comparable(figures) if len(part)}
    for title, summary in summaries.items():
        print_table(title, summary, FORMATS)
    results = by_table(figures)
    yardsticks.show_ratios("Small tables: against the yardsticks", results, np.mean)
    print_table("Accuracy by table", side_by_side(results, "accuracy"), ".3f")
    if options.plot:
        picture.accuracy_against_size(summaries, options.plot)


def scope(figures: pd.DataFrame) -> str:
    kind = "two-class" if figures["classes"].max() == 2 else "small"
    return f"{figures['table'].nunique()} {kind} tables, {figures['fold'].nunique()} folds each"


def summarise(figures: pd.DataFrame) -> pd.DataFrame:
    groups = by_table(figures).groupby("learner", sort=False)
    summary = groups.mean(numeric_only=True).dropna(axis=1, how="all")
    summary["fit seconds"] = groups["seconds"].sum()
    return summary
