"""Wall time and memory of every method for several labels, on many inputs and labels."""

import multiprocessing
import sys
import time
from argparse import Namespace
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pandas as pd

from benchmarks import tables
from benchmarks.compare import one_core
from benchmarks.learners.base import timed
from benchmarks.learners.labels import OURS, OursForLabels
from benchmarks.report import print_table
from benchmarks.suites.scale import memory
from ifthen import multilabel

WARM_UP_LABELS = 8
FORMATS = {"rules": ",.0f", "wall seconds": ".1f", "CPU seconds": ".1f", "peak MB": ",.0f"}


def measure(options: Namespace) -> pd.DataFrame:
    path = tables.find(options.data / "multilabel" / "meka-Enron.arff")
    with one_core():
        return pd.DataFrame(fit_in_fresh_process(learner, path) for learner in OURS)


def show(figures: pd.DataFrame, options: Namespace) -> None:
    print_table("Enron", figures.set_index("learner"), FORMATS)


def fit_in_fresh_process(learner: OursForLabels, path: Path) -> dict:
    print(f"enron: {learner.name}", file=sys.stderr)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(fit, learner, path).result()


def fit(learner: OursForLabels, path: Path) -> dict:
    X, Y = multilabel.read(path)
    learner.warm_up(tables.Table(X, Y.iloc[:, :WARM_UP_LABELS]))
    start = time.perf_counter()
    model, seconds = timed(learner.fit, tables.Table(X, Y))
    return {
        "learner": learner.name,
        "rules": len(model.rules_),
        "wall seconds": time.perf_counter() - start,
        "CPU seconds": seconds,
        "peak MB": memory("VmHWM"),
    }
