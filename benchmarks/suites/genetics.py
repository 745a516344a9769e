"""Whether the classifier system finds the markers that were planted in simulated genetic data."""

import sys
from argparse import Namespace
from collections.abc import Iterator

import numpy as np
import pandas as pd

from benchmarks import tables
from benchmarks.compare import one_core, quality
from benchmarks.learners.ours import warm_lcs
from benchmarks.report import print_table
from benchmarks.tables import Table

GENOTYPES = 3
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
    learner = warm_lcs(table)
    markers = [column for column in table.X if column.startswith("M")]
    for offset, (train, test) in enumerate(tables.every_fourth(table)):
        model, seconds = learner.timed_fit(train)
        yield {
            "table": name,
            "offset": offset,
            "score": quality(model.predict(test.X), test),
            "lookup table": lookup_score(train, test, markers),
            "rules": len(model.rules_),
            "seconds": seconds,
            "markers first": rank_first(
                pd.Series(model.feature_importances_, train.X.columns), markers
            ),
            "subgroups found": are_true_sets(model.subgroups(), markers),
        }


def lookup_score(train: Table, test: Table, markers: list[str]) -> float:
    """The score of the usual target for each genotype; a missing value is a genotype too."""
    if train.X[markers].nunique().max() > GENOTYPES:
        return np.nan
    usual = (lambda y: y.mode().iloc[0]) if train.has_classes else pd.Series.mean
    seen, asked = (part.X[markers].fillna(-1).apply(tuple, axis=1) for part in (train, test))
    lookup = {genotype: usual(y) for genotype, y in train.y.groupby(seen)}
    otherwise = usual(train.y)
    return quality([lookup.get(genotype, otherwise) for genotype in asked], test)


def rank_first(importances: pd.Series, markers: list[str]) -> bool:
    return importances[markers].min() > importances.drop(markers).max()


def are_true_sets(subgroups: list, markers: list[str]) -> bool:
    """M0P0 and M0P1 act together, as do M1P0 and M1P1."""
    models = {marker[:2] for marker in markers}
    truth = [[marker for marker in markers if marker.startswith(model)] for model in models]
    return sorted(sorted(group.columns) for group in subgroups) == sorted(map(sorted, truth))
