"""Speed and peak memory of `ifthen predict`, from Parquet to Parquet."""

import subprocess
import sys
import tempfile
import time
from argparse import Namespace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from benchmarks.report import print_table
from benchmarks.suites.commands import processor_seconds, write_scorecards

SIZES = (2_000_000, 8_000_000, 20_000_000)
GROUP_ROWS = 1_000_000
# The system's own count of a child's peak includes what its parent held.
PREDICT = """
import atexit, pathlib
from ifthen.cli.main import main
status = pathlib.Path("/proc/self/status")
atexit.register(lambda: print(status.read_text().split("VmHWM:")[1].split()[0]))
main()
"""


def measure(options: Namespace) -> pd.DataFrame:
    figures = []
    with tempfile.TemporaryDirectory() as folder:
        write_scorecards(Path(folder))
        for n_rows in options.rows or SIZES:
            write_rows(Path(folder, "rows.parquet"), n_rows)
            figures.append((n_rows, *predict(folder)))
            Path(folder, "out.parquet").unlink()
    return pd.DataFrame(figures, columns=["rows", "seconds", "processor", "megabytes"])


def write_rows(path: Path, n_rows: int) -> None:
    """Twenty columns of random floats, which do not compress."""
    random = np.random.default_rng(0)
    schema = pa.schema({f"x{at}": pa.float64() for at in range(20)})
    with pq.ParquetWriter(path, schema) as writer:
        for start in range(0, n_rows, GROUP_ROWS):
            columns = random.random((len(schema), min(GROUP_ROWS, n_rows - start)))
            writer.write_table(pa.table(list(columns), schema=schema))


def predict(folder: str) -> tuple[float, float, float]:
    arguments = ["predict", "20.txt", "rows.parquet", "-o", "out.parquet"]
    start, used = time.perf_counter(), processor_seconds()
    kibibytes = subprocess.check_output([sys.executable, "-c", PREDICT, *arguments], cwd=folder)
    return time.perf_counter() - start, processor_seconds() - used, int(kibibytes) * 1024 / 1e6


def show(figures: pd.DataFrame, options: Namespace) -> None:
    summary = figures.assign(rate=figures["rows"] / figures["seconds"]).set_index("rows")
    formats = {"seconds": ".1f", "processor": ".1f", "megabytes": ",.0f", "rate": ",.0f"}
    print_table("Predict: wall and processor seconds, peak memory, rows a second", summary, formats)
