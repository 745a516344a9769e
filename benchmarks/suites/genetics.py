"""Whether the classifier system finds the markers that were planted in simulated genetic data."""

import sys
from argparse import Namespace
from collections.abc import Iterator

import numpy as np
import pandas as pd

from benchmarks import tables
from benchmarks.compare import one_core, quality
from benchmarks.learners import LEARNERS
from benchmarks.learners.ours import warm_lcs
from benchmarks.report import print_table
from benchmarks.tables import Table

MEANS = {"score": ".4f", "lookup table": ".4f", "rules": ".1f", "seconds": ".2f"}
COUNTS = {"markers first": ".0f", "subgroups found": ".0f"}


def measure(options: Namespace) -> pd.DataFrame:
    chosen = tables.load_chosen(tables.GENETICS, options.tables, options.data)
    with one_core():
        return pd.DataFrame(row for name, table in chosen.items() for row in run(name, table))


def show(figures: pd.DataFrame, options: Namespace) -> None:
    how = dict.fromkeys(MEANS, "mean") | dict.fromkeys(COUNTS, "sum")
    summary = figures.groupby("table", sort=False).agg(how)
    print_table("Genetics: means and counts over four offsets", summary, MEANS | COUNTS)


def run(name: str, table: Table) -> Iterator[dict]:
    print(name, file=sys.stderr)
    learner, markers = warm_lcs(table), table.markers
    for offset, (train, test) in enumerate(tables.every_fourth(table)):
        model, seconds = learner.timed_fit(train)
        yield {
            "table": name,
            "offset": offset,
            "score": quality(model.predict(test.X), test),
            "lookup table": lookup_score(train, test),
            "rules": len(model.rules_),
            "seconds": seconds,
            "markers first": rank_first(
                pd.Series(model.feature_importances_, train.X.columns), markers
            ),
            "subgroups found": are_true_sets(model.subgroups(), markers),
        }


def lookup_score(train: Table, test: Table) -> float:
    lookup = LEARNERS["lookup"]
    return quality(lookup.run(train, test).predictions, test) if lookup.accepts(train) else np.nan


def rank_first(importances: pd.Series, markers: list[str]) -> bool:
    return importances[markers].min() > importances.drop(markers).max()


def are_true_sets(subgroups: list, markers: list[str]) -> bool:
    """M0P0 and M0P1 act together, as do M1P0 and M1P1."""
    models = {marker[:2] for marker in markers}
    truth = [[marker for marker in markers if marker.startswith(model)] for model in models]
    return sorted(sorted(group.columns) for group in subgroups) == sorted(map(sorted, truth))
