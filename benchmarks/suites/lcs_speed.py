"""Iterations a second of the classifier system and of xcsf, on the same multiplexer."""

import time
from argparse import Namespace
from collections.abc import Iterator
from importlib.util import find_spec

import numpy as np
import pandas as pd

from benchmarks import BenchmarkError, tables
from benchmarks.compare import one_core, quality
from benchmarks.report import print_table
from benchmarks.suites import multiplexers
from benchmarks.tables import Table

BITS, ROWS = 20, 10_000
POPULATION, GA_THRESHOLD = 2_000, 25
LONG_RUN = 1_000_000
# xcsf is timed in stages, and stops after an even number so that it has a second half.
STAGE, MOST_STAGES = 5_000, 20
XCSF = {
    "y_dim": 1,
    "n_actions": 1,
    "omp_num_threads": 1,
    "random_state": 1,
    "max_trials": STAGE,
    "pop_size": POPULATION,
    "pop_init": False,
    "loss_func": "mae",
    "e0": 0.01,
    "alpha": 0.1,
    "nu": 5,
    "beta": 0.2,
    "theta_sub": 20,
    "set_subsumption": False,
    "condition": {"type": "ternary", "args": {"bits": 1, "p_dontcare": 0.5}},
    "prediction": {"type": "constant"},
    "ea": {
        "select_type": "tournament",
        "select_size": 0.4,
        "theta_ea": GA_THRESHOLD,
        "lambda": 2,
        "p_crossover": 0.8,
        "subsumption": True,
    },
}
WHOLE, SECOND_HALF = "xcsf, whole run", "xcsf, second half"
FORMATS = multiplexers.FORMATS | {
    "iterations a second": ",.0f",
    "speed against whole run": ".1f",
    "speed against second half": ".1f",
}


def measure(options: Namespace) -> pd.DataFrame:
    if find_spec("xcsf") is None:
        raise BenchmarkError("xcsf is missing. Get it with: pip install xcsf")
    with one_core():
        return pd.DataFrame(row for seed in range(options.seeds) for row in race(seed))


def show(figures: pd.DataFrame, options: Namespace) -> None:
    summary = figures.groupby("run", sort=False).mean()
    summary["iterations a second"] = rate = summary["iterations"] / summary["seconds"]
    summary["speed against whole run"] = rate / rate[WHOLE]
    summary["speed against second half"] = rate / rate[SECOND_HALF]
    title = f"Speed on the {BITS}-bit multiplexer, N {POPULATION:,}, θGA {GA_THRESHOLD}"
    print_table(title, summary, FORMATS)


def race(seed: int) -> Iterator[dict]:
    train, test = tables.multiplexer(BITS, ROWS, seed)
    runs = run_xcsf(train, test)
    shared = {"population_size": POPULATION, "ga_threshold": GA_THRESHOLD}
    for name, iterations in {
        "as long as xcsf": runs[WHOLE]["iterations"],
        "long": LONG_RUN,
    }.items():
        figures = multiplexers.evolve(train, test, iterations=iterations, **shared)
        runs[f"ifthen, whole fit, {name}"] = figures
    return ({"run": name, "seed": seed} | figures for name, figures in runs.items())


def run_xcsf(train: Table, test: Table) -> dict[str, dict]:
    """Learn until every test row is right, or the stages run out."""
    import xcsf

    model = xcsf.XCS(x_dim=BITS, **XCSF)
    X, y = as_floats(train.X), as_floats(train.y.cat.codes.to_frame())
    times, accuracy = [], 0.0
    while accuracy < 1 and len(times) < MOST_STAGES:
        times += [time_stage(model, X, y) for _ in range(2)]
        codes = model.predict(as_floats(test.X)).ravel() > 0.5
        accuracy = quality(train.y.cat.categories[codes.astype(int)], test)
    end = {"accuracy": accuracy, "rules": model.pset_size()}
    return {
        name: end | {"iterations": STAGE * len(part), "seconds": sum(part)}
        for name, part in {WHOLE: times, SECOND_HALF: times[len(times) // 2 :]}.items()
    }


def time_stage(model, X: np.ndarray, y: np.ndarray) -> float:
    start = time.process_time()
    model.fit(X, y, warm_start=True, verbose=False)
    return time.process_time() - start


def as_floats(frame: pd.DataFrame) -> np.ndarray:
    return np.ascontiguousarray(frame, dtype=float)
