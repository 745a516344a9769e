"""Run several learners on the same splits, on one core."""

import os
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.metrics import average_precision_score, r2_score
from threadpoolctl import threadpool_limits

from benchmarks import BenchmarkError, tables
from benchmarks.learners.base import Learner
from benchmarks.report import print_table
from benchmarks.tables import Table

Splitter = Callable[[Table, int], Iterator[tuple[Table, Table]]]
LEAST_PROBABILITY = 1e-15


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
            if table.has_classes:
                about["classes"] = table.y.nunique()
            rows += [about | row for row in run_table(learners, table, split, options)]
    if not rows:
        raise BenchmarkError("None of these learners can learn any of these tables.")
    return pd.DataFrame(rows)


def run_table(
    learners: Sequence[Learner], table: Table, split: Splitter, options: Namespace
) -> Iterator[dict]:
    able = [learner for learner in learners if learner.accepts(table)]
    train, test = next(split(table, 0))
    for learner in able:
        learner.run(train.sample(learner.warm_up_rows), test)
    # Learners take turns, so that a slow spell of the machine hits them all alike.
    for seed in range(options.seeds):
        for fold, (train, test) in enumerate(islice(split(table, seed), options.folds)):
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
        **probability_scores(outcome.probabilities, train, test),
    }


def probability_scores(probabilities: pd.DataFrame | None, train: Table, test: Table) -> dict:
    if probabilities is None:
        return {}
    every = probabilities.reindex(columns=list(test.y.cat.categories), fill_value=0.0)
    of_truth = every.to_numpy()[np.arange(len(every)), test.y.cat.codes]
    scores = {"log loss": -np.log(of_truth.clip(LEAST_PROBABILITY)).mean()}
    if every.shape[1] == 2:
        rare = train.rarest_class
        scores["average precision"] = average_precision_score(test.y == rare, every[rare])
    return scores


def quality(predictions: ArrayLike, test: Table) -> float:
    """Accuracy for classes, and R² for numbers."""
    if test.has_classes:
        return np.mean(np.asarray(predictions) == np.asarray(test.y))
    return r2_score(test.y, predictions)


def by_table(figures: pd.DataFrame) -> pd.DataFrame:
    """Means over folds and seeds for each table and learner; seconds are summed over folds."""
    groups = figures.groupby(["table", "kind", "learner"], sort=False)
    means = groups.mean(numeric_only=True).drop(columns=["seed", "fold"])
    return means.assign(seconds=groups["seconds"].sum() / groups["seed"].nunique()).reset_index()


def comparable(figures: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """The learners that ran on every split; then, if some did not, the splits that all ran on."""
    splits = figures.groupby(["table", "seed", "fold"])["learner"]
    ran_all = figures.groupby("learner")["learner"].transform("size") == splits.ngroups
    yield figures[ran_all]
    if not ran_all.all():
        yield figures[splits.transform("size") == figures["learner"].nunique()]


def show_means(title: str, figures: pd.DataFrame, formats: dict[str, str]) -> None:
    """For each figure in `formats`, its mean for one fit of each learner on each table."""
    groups = figures.groupby(["table", "learner"], sort=False, as_index=False)
    results = groups[list(formats)].mean()
    for figure, style in formats.items():
        wide = side_by_side(results, figure)
        wide.loc["Mean"] = wide.mean()
        print_table(f"{title}: {figure}", wide, style)


def side_by_side(results: pd.DataFrame, figure: str) -> pd.DataFrame:
    """One figure of `by_table`, with a row for each table and a column for each learner."""
    wide = results.pivot(index="table", columns="learner", values=figure)
    return wide.loc[results["table"].unique(), results["learner"].unique()]
