"""Every method for several labels, and its peers, on Mulan's standard splits."""

import sys
from argparse import Namespace

import numpy as np
import pandas as pd

from benchmarks import tables
from benchmarks.compare import one_core
from benchmarks.learners.labels import BOOMER, OURS, PEERS, SCORED_100, SYSTEMS, LabelLearner
from benchmarks.report import print_table
from benchmarks.tables import Table
from ifthen import multilabel

MEASURES = {
    "hamming_loss": "Hamming loss",
    "micro_f1": "micro F1",
    "macro_f1": "macro F1",
    "subset_accuracy": "subset accuracy",
    "ranking_loss": "ranking loss",
}
SIZES = {"rules": ",.0f", "conditions": ",.0f"}
MEANS = dict.fromkeys(MEASURES.values(), ".3f") | {"Hamming loss": ".4f"} | SIZES
FORMATS = MEANS | {"fit seconds": ".1f", "slowest fit": ".1f"}
CELL = "{Hamming loss:.3f}, {micro F1:.3f}, {rules:,.0f}"


def measure(options: Namespace) -> pd.DataFrame:
    names = tables.choose(tables.LABELLED, options.tables)
    splits = [tables.standard_split(name, options.data) for name in names]
    with one_core():
        for peer in PEERS:
            peer.start(options.peers)
        return pd.DataFrame(run(learner, *split) for split in splits for learner in OURS + PEERS)


def show(figures: pd.DataFrame, options: Namespace) -> None:
    learners = figures.groupby("learner", sort=False)
    seconds = {"fit seconds": learners["seconds"].sum(), "slowest fit": learners["seconds"].max()}
    summary = learners[list(MEANS)].mean().assign(**seconds)
    print_table("Several labels", summary, FORMATS)
    better = summary.loc[[system.name for system in SYSTEMS], "Hamming loss"].idxmin()
    cells = figures.set_index(["table", "learner"]).apply(CELL.format_map, axis=1).unstack()
    chosen = cells[[SCORED_100.name, better, BOOMER.name]]
    print_table("Hamming loss, micro F1 and rules", chosen, "")


def run(learner: LabelLearner, train: Table, test: Table) -> dict:
    print(f"{train.name}: {learner.name}", file=sys.stderr)
    learner.warm_up(train)
    outcome = learner.run(train, test)
    predicted = pd.DataFrame(np.asarray(outcome.predictions), columns=test.y.columns)
    measures = multilabel.measures(test.y, predicted, outcome.probabilities)
    if outcome.probabilities is None:
        measures["ranking_loss"] = np.nan
    return {
        "table": train.name,
        "learner": learner.name,
        **{title: measures[key] for key, title in MEASURES.items()},
        "rules": outcome.rules,
        "conditions": outcome.conditions,
        "seconds": outcome.seconds,
    }
