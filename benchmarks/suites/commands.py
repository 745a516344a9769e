"""Wall and processor time of the `ifthen` command, as its user meets it."""

import os
import shutil
import subprocess
import sysconfig
import tempfile
import time
from argparse import Namespace
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks import BenchmarkError, tables
from benchmarks.report import print_table

REPEATS = 5


def measure(options: Namespace) -> pd.DataFrame:
    table = tables.find(options.data / "wild" / "titanic.csv").absolute()
    learn = ["learn", table, "--target", "Survived", "-o", "model.json"]
    telco = tables.find(options.data / "wild" / "telco-churn.csv.gz").absolute()
    compare = ["compare", telco, "--target", "Churn", "--jobs", "2"]
    warm = {
        "ifthen --help": ["--help"],
        "ifthen learn, warm": learn,
        "ifthen predict, warm": ["predict", "model.json", table, "-o", "predictions.csv"],
    }
    with tempfile.TemporaryDirectory() as folder:
        times = [("ifthen learn, first ever", *run(learn, folder))]
        for name, arguments in warm.items():
            run(arguments, folder)  # It may still have something to compile.
            times += [(name, *run(arguments, folder)) for _ in range(REPEATS)]
    with tempfile.TemporaryDirectory() as folder:
        for state in ("first ever", "warm"):
            times.append((f"ifthen compare, {state}", *run(compare, folder)))
        sizes = {}
        for name, model in write_scorecards(Path(folder)).items():
            report = ["report", model, "rows.csv", "-o", "report.html"]
            times += [(name, *run(report, folder)) for _ in range(REPEATS)]
            sizes[name] = Path(folder, "report.html").stat().st_size / 1e6
    figures = pd.DataFrame(times, columns=["command", "seconds", "processor"])
    return figures.assign(megabytes=figures["command"].map(sizes))


def write_scorecards(folder: Path) -> dict[str, str]:
    """100,000 generated rows of 20 numbers, and random rules of three conditions each."""
    random = np.random.default_rng(0)
    rows = pd.DataFrame(random.random((100_000, 20)).round(3)).add_prefix("x")
    is_high = rows["x0"] + rows["x1"] + random.normal(0, 0.2, len(rows)) > 1.3
    rows.assign(y=np.where(is_high, "yes", "no")).to_csv(folder / "rows.csv", index=False)
    lines = ["predict class y: no, yes link softmax combine add base yes: -1"]
    for _ in range(1000):
        names = random.choice(rows.columns, 3, replace=False)
        tests = " and ".join(f"{name} > {random.random():.3f}" for name in names)
        lines.append(f"if {tests} then yes: {random.normal(0, 0.2):+.2f}")
    for n_rules in (20, 1000):
        (folder / f"{n_rules}.txt").write_text("\n".join(lines[: 1 + n_rules]))
    return {f"ifthen report, {n:,} rules": f"{n}.txt" for n in (20, 1000)}


def show(figures: pd.DataFrame, options: Namespace) -> None:
    commands = figures.groupby("command", sort=False)
    summary = commands["seconds"].agg(runs="size", median="median", fastest="min", slowest="max")
    summary["processor"] = commands["processor"].median()
    summary["megabytes"] = commands["megabytes"].max()
    formats = dict.fromkeys(summary, ".2f") | {"runs": ".0f"}
    print_table("Commands: wall seconds, and median processor seconds", summary, formats)


def run(arguments: list[str | Path], folder: str) -> tuple[float, float]:
    """Wall and processor seconds of a command that keeps its files and its cache in `folder`."""
    program = shutil.which("ifthen", path=sysconfig.get_path("scripts"))
    if program is None:
        raise BenchmarkError("The ifthen command is missing. Get it with: pip install -e .")
    environment = os.environ | {"NUMBA_CACHE_DIR": folder}
    start, used = time.perf_counter(), processor_seconds()
    done = subprocess.run([program, *arguments], cwd=folder, env=environment, capture_output=True)
    seconds = time.perf_counter() - start
    if done.returncode:
        raise BenchmarkError(f"ifthen {arguments[0]} failed:\n{done.stderr.decode()}")
    return seconds, processor_seconds() - used


def processor_seconds() -> float:
    """Of the processes that have ended, their workers included."""
    times = os.times()
    return times.children_user + times.children_system
