"""Accuracy, size and speed of the classifier system on multiplexers."""

import sys
from argparse import Namespace

import pandas as pd

from benchmarks import tables
from benchmarks.compare import one_core, quality
from benchmarks.learners.ours import warm_lcs
from benchmarks.report import print_table
from benchmarks.tables import Table

WIDE = {"nu": 10, "feature_scores": "multisurf*"}
# Bits: (training rows, the settings that differ from the defaults).
PROBLEMS = {
    6: (500, {}),
    11: (2_000, {}),
    20: (5_000, {}),
    37: (10_000, {}),
    70: (20_000, {}),
    135: (40_000, WIDE | {"population_size": 10_000, "iterations": 2_000_000}),
    264: (160_000, WIDE | {"population_size": 25_000, "iterations": 10_000_000}),
}
FORMATS = {
    "rows": ",.0f",
    "accuracy": ".3%",  # Enough digits to show a single wrong row.
    "rules": ".1f",
    "ideal rules": ".0f",
    "iterations": ",.0f",
    "seconds": ".2f",
}


def measure(options: Namespace) -> pd.DataFrame:
    with one_core():
        return pd.DataFrame(
            run(bits, seed) for bits in options.bits or PROBLEMS for seed in range(options.seeds)
        )


def show(figures: pd.DataFrame, options: Namespace) -> None:
    print_table("Multiplexers", figures.groupby("bits").mean(), FORMATS)
    if options.seeds > 1:
        worst = dict.fromkeys(["rules", "seconds"], "max") | {"accuracy": "min"}
        print_table("Multiplexers: worst of the seeds", figures.groupby("bits").agg(worst), FORMATS)


def run(bits: int, seed: int) -> dict:
    print(f"{bits} bits, seed {seed}", file=sys.stderr)
    rows, settings = PROBLEMS[bits]
    address_bits = bits.bit_length() - 1
    about = {"bits": bits, "seed": seed, "rows": rows, "ideal rules": 2 ** (address_bits + 1)}
    return about | evolve(*tables.multiplexer(bits, rows, seed), **settings)


def evolve(train: Table, test: Table, **settings: object) -> dict:
    model, seconds = warm_lcs(train, **settings).timed_fit(train)
    return {
        "accuracy": quality(model.predict(test.X), test),
        "rules": len(model.rules_),
        "iterations": model.history_["iteration"].iloc[-1],
        "seconds": seconds,
    }
