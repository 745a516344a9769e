"""Wall time and memory of RIPPER on many generated rows, and the speed of prediction."""

import multiprocessing
import re
import statistics
import tempfile
import time
import timeit
from argparse import Namespace
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks import tables
from benchmarks.compare import one_core
from benchmarks.learners import LEARNERS
from benchmarks.learners.ours import Ours
from benchmarks.report import print_table

SIZES = [10_000, 100_000, 300_000, 1_000_000]
SAMPLE_ROWS = 20_000
COMMON = {"rows": ",.0f", "rules": ".0f", "conditions": ",.0f"}
FORMATS = {
    "fit": COMMON | {"seconds": ".2f", "input MB": ",.0f", "peak MB beyond the input": ",.0f"},
    "predict": COMMON | {"seconds": ".4f", "million rows a second": ".1f"},
}


def measure(options: Namespace) -> pd.DataFrame:
    sizes = options.rows or SIZES
    with one_core():
        return pd.DataFrame([*map(fit_in_fresh_process, sizes), predict(max(sizes))])


def show(figures: pd.DataFrame, options: Namespace) -> None:
    for step, rows in figures.set_index("step").groupby("step"):
        print_table(f"Generated rows of 20 numbers: {step}", rows, FORMATS[step])


def fit_in_fresh_process(rows: int) -> dict:
    # Generating takes more memory than the rows themselves, which would hide the fit's peak.
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.npz"
        np.savez(path, *tables.generate(rows))
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            return pool.submit(fit, path).result()


def fit(path: Path) -> dict:
    ripper = LEARNERS["ripper"]
    ripper.fit(tables.from_arrays(*tables.generate(SAMPLE_ROWS)))
    table = tables.from_arrays(*np.load(path).values())
    before, start = memory("VmRSS"), time.perf_counter()
    rules = ripper.fit(table).rules_
    return {
        **describe("fit", table, rules, time.perf_counter() - start),
        "peak MB beyond the input": memory("VmHWM") - before,
        "input MB": table.X.memory_usage().sum() / 1e6,
    }


def memory(field: str) -> float:
    """In MB: what this process holds now (VmRSS) or the most it ever held (VmHWM)."""
    status = Path("/proc/self/status").read_text()
    return int(re.search(rf"{field}:\s*(\d+) kB", status)[1]) * 1024 / 1e6


def predict(rows: int) -> dict:
    table = tables.from_arrays(*tables.generate(rows))
    learner = Ours("RIPPER", "RipperClassifier", max_rules=20)
    rules = learner.fit(table.take(slice(100_000))).rules_
    seconds = statistics.median(timeit.repeat(lambda: rules.predict(table.X), number=1, repeat=9))
    speed = {"million rows a second": rows / seconds / 1e6}
    return describe("predict", table, rules, seconds) | speed


def describe(step: str, table: tables.Table, rules, seconds: float) -> dict:
    size = {"rows": len(table.y), "rules": len(rules), "conditions": rules.n_conditions}
    return {"step": step, **size, "seconds": seconds}
