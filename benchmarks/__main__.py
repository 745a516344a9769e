"""The command line: run suites, print their tables and save their raw figures."""

import argparse
import sys
import warnings
from importlib.util import find_spec
from pathlib import Path

import pandas as pd

import ifthen
from benchmarks import BenchmarkError, report, tables
from benchmarks.learners import LEARNERS
from benchmarks.suites import SUITES, multiplexers


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be 1 or more")
    return int(text)


def output_file(text: str) -> Path:
    """Refuse a path now, not after an hour of measuring."""
    if Path(text).is_dir() or not Path(text).parent.is_dir():
        raise argparse.ArgumentTypeError("must be a file in a folder that exists")
    return Path(text)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks",
        description="Print benchmark tables in Markdown; see benchmarks/README.md.",
    )
    add = parser.add_argument
    names = {"nargs": "+", "metavar": "NAME"}
    add("suites", nargs="+", choices=SUITES, metavar="SUITE", help="%(choices)s")
    add("--data", type=Path, default="data", metavar="FOLDER", help="holds uci/, large/ and so on")
    add("--peers", type=Path, default="peers", metavar="FOLDER", help="holds weka/, r/, orange/")
    add("--tables", **names, choices=tables.NAMES, help="only these tables")
    add("--learners", **names, choices=LEARNERS, help="only these learners: %(choices)s")
    add("--seeds", type=positive, default=1, metavar="N", help="average over N splits or samples")
    add("--folds", type=positive, metavar="N", help="only the first N folds of each table")
    add("--rows", type=positive, nargs="+", metavar="N", help="for scale: the sizes to fit")
    sizes = {"type": int, "nargs": "+", "metavar": "N", "choices": multiplexers.PROBLEMS}
    add("--bits", **sizes, help="for multiplexers: %(choices)s")
    add("--csv", type=output_file, metavar="FILE", help="save the raw figures")
    add("--load", type=Path, nargs="+", metavar="FILE", help="report figures that --csv saved")
    add("--plot", type=output_file, metavar="FILE", help="for small and passes: draw a picture")
    options = parser.parse_args()
    if options.plot and find_spec("matplotlib") is None:
        parser.error("--plot needs matplotlib. Get it with: pip install matplotlib")
    return options


def saved(suite: str, files: list[Path]) -> pd.DataFrame:
    """Each learner's figures come from the first file that has any."""
    parts, seen = [], set()
    for file in files:
        if not file.is_file():
            raise BenchmarkError(f"There is no {file}; save a run with --csv first.")
        part = pd.read_csv(file, index_col=0)
        part = part[part.index == suite].dropna(axis=1, how="all")
        if "learner" in part:
            part = part[~part["learner"].isin(seen)]
            seen.update(part["learner"])
        parts.append(part)
    figures = pd.concat(parts, ignore_index=True)
    if figures.empty:
        raise BenchmarkError(f"--load names no file with figures of the suite {suite}.")
    return figures


def main() -> None:
    options = parse_options()
    warnings.simplefilter("ignore", ifthen.Remark)
    if not options.load:
        print(report.machine())
    figures = {}
    for name in options.suites:
        figures[name] = saved(name, options.load) if options.load else SUITES[name].measure(options)
        if options.csv:
            pd.concat(figures, names=["suite", None]).droplevel(1).to_csv(options.csv)
        SUITES[name].show(figures[name], options)


if __name__ == "__main__":
    try:
        main()
    except BenchmarkError as error:
        sys.exit(str(error))
