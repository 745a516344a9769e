"""Run several learners on the same splits, on one core."""

import os
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.metrics import r2_score
from threadpoolctl import threadpool_limits

from benchmarks import BenchmarkError, tables
from benchmarks.learners.base import Learner
from benchmarks.tables import Table

Splitter = Callable[[Table, int], Iterator[tuple[Table, Table]]]


@contextmanager
def one_core() -> Iterator[None]:
    """Confine this process, and those that it starts, to one core."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        with threadpool_limits(1):
            yield
    finally:
        os.sched_setaffinity(0, cores)


def compare(
    learners: Sequence[Learner], offered: Sequence[str], split: Splitter, options: Namespace
) -> pd.DataFrame:
    """One row of figures for each table, learner, seed and fold."""
    chosen = tables.load_chosen(offered, options.tables, options.data)
    rows = []
    with one_core():
        for learner in learners:
            learner.start(options.peers)
        for number, (name, table) in enumerate(chosen.items(), 1):
            print(f"{number}/{len(chosen)} {name}", file=sys.stderr)
            about = {"table": name, "kind": "nominal" if table.mostly_nominal else "numeric"}
            rows += [about | row for row in run_table(learners, table, split, options.seeds)]
    if not rows:
        raise BenchmarkError("None of these learners can learn any of these tables.")
    return pd.DataFrame(rows)


def run_table(
    learners: Sequence[Learner], table: Table, split: Splitter, seeds: int
) -> Iterator[dict]:
    able = [learner for learner in learners if learner.accepts(table)]
    train, test = next(split(table, 0))
    for learner in able:
        learner.run(train.sample(learner.warm_up_rows), test)
    # Learners take turns, so that a slow spell of the machine hits them all alike.
    for seed in range(seeds):
        for fold, (train, test) in enumerate(split(table, seed)):
            for learner in able:
                yield {"seed": seed, "fold": fold} | score(learner, train, test)


def score(learner: Learner, train: Table, test: Table) -> dict:
    outcome = learner.run(train, test)
    return {
        "learner": learner.name,
        "accuracy" if test.has_classes else "R²": quality(outcome.predictions, test),
        "rules": outcome.rules,
        "conditions": outcome.conditions,
        "seconds": outcome.seconds,
    }


def quality(predictions: ArrayLike, test: Table) -> float:
    """Accuracy for classes, and R² for numbers."""
    if test.has_classes:
        return np.mean(np.asarray(predictions) == np.asarray(test.y))
    return r2_score(test.y, predictions)


def by_table(figures: pd.DataFrame) -> pd.DataFrame:
    """Means over folds and seeds for each table and learner; seconds are summed over folds."""
    groups = figures.groupby(["table", "kind", "learner"], sort=False)
    means = groups[["accuracy", "rules", "conditions"]].mean()
    return means.assign(seconds=groups["seconds"].sum() / groups["seed"].nunique()).reset_index()


def side_by_side(results: pd.DataFrame, figure: str) -> pd.DataFrame:
    """One figure of `by_table`, with a row for each table and a column for each learner."""
    wide = results.pivot(index="table", columns="learner", values=figure)
    return wide.loc[results["table"].unique(), results["learner"].unique()]
