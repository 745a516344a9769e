"""Wall time and memory of RIPPER on many generated rows, and the speed of answers."""

import multiprocessing
import re
import statistics
import tempfile
import time
import timeit
from argparse import Namespace
from concurrent.futures import ProcessPoolExecutor
from functools import partial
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
FIT_FORMATS = COMMON | {"seconds": ".2f", "input MB": ",.0f", "peak MB beyond the input": ",.0f"}
SPEED_FORMATS = COMMON | {"seconds": ".5f", "million rows a second": ".1f"}


def measure(options: Namespace) -> pd.DataFrame:
    sizes = options.rows or SIZES
    with one_core():
        return pd.DataFrame([*map(fit_in_fresh_process, sizes), *speeds(max(sizes))])


def show(figures: pd.DataFrame, options: Namespace) -> None:
    steps = figures.set_index("step")
    print_table("Generated rows of 20 numbers: fit", steps.loc[["fit"]], FIT_FORMATS)
    print_table("Answers, in CPU time", steps.drop("fit"), SPEED_FORMATS)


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


def speeds(rows: int) -> list[dict]:
    table = tables.from_arrays(*tables.generate(rows))
    learner = Ours("RIPPER", "RipperClassifier", max_rules=20)
    listed = learner.fit(table.take(slice(100_000))).rules_
    sample = table.take(slice(SAMPLE_ROWS))
    card = Ours("Scored", "ScoredRulesClassifier", max_rules=20).fit(sample).rules_
    vote = Ours("CN2", "CN2Classifier", ordered=False, max_rules=20).fit(sample).rules_
    kinds = {"a list": listed, "a scorecard": card, "a vote": vote}
    explained = (speed(f"explain {kind}", table, own, own.explain) for kind, own in kinds.items())
    return [speed("predict", table, listed, listed.predict), *explained, *lone_rows(table, listed)]


def lone_rows(table: tables.Table, rules) -> list[dict]:
    one, figures = table.take(slice(1)), []
    for kind, row in {"a dict": one.X.iloc[0].to_dict(), "an array": one.X.to_numpy()}.items():
        times = timeit.repeat(partial(rules.predict, row), timer=time.process_time, number=200)
        figures.append(describe(f"predict {kind}", one, rules, statistics.median(times) / 200))
    return figures


def speed(step: str, table: tables.Table, rules, answer) -> dict:
    times = timeit.repeat(lambda: answer(table.X), timer=time.process_time, number=1, repeat=5)
    seconds = statistics.median(times)
    rate = {"million rows a second": len(table.y) / seconds / 1e6}
    return describe(step, table, rules, seconds) | rate


def describe(step: str, table: tables.Table, rules, seconds: float) -> dict:
    size = {"rows": len(table.y), "rules": len(rules), "conditions": rules.n_conditions}
    return {"step": step, **size, "seconds": seconds}
