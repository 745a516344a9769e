"""Raw figures that earlier runs saved with --csv."""

from argparse import Namespace
from pathlib import Path

import pandas as pd

from benchmarks import BenchmarkError
from benchmarks.learners import LEARNERS


def load(suite: str, options: Namespace) -> pd.DataFrame:
    """Each learner's figures come from the first file that has any."""
    figures = pd.concat([read(file).assign(file=str(file)) for file in options.load])
    figures = figures[figures.index == suite].reset_index(drop=True).dropna(axis=1, how="all")
    if "learner" in figures:
        figures = figures[figures["file"] == figures.groupby("learner")["file"].transform("first")]
        if options.learners:
            figures = figures[
                figures["learner"].isin(LEARNERS[key].name for key in options.learners)
            ]
    if figures.empty:
        raise BenchmarkError(f"The files of --load hold no such run of the suite {suite}.")
    return figures.drop(columns="file")


def read(file: Path) -> pd.DataFrame:
    if not file.is_file():
        raise BenchmarkError(f"There is no {file}; save a run with --csv first.")
    return pd.read_csv(file, index_col=0)
