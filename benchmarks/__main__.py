"""The command line: run suites, print their tables and save their raw figures."""

import argparse
import sys
import warnings
from importlib.util import find_spec
from pathlib import Path

import pandas as pd

import ifthen
from benchmarks import BenchmarkError, report, saved, tables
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
    add("--peers", type=Path, default="peers", metavar="FOLDER", help="holds weka/, r/ and so on")
    add("--tables", **names, choices=tables.NAMES, help="only these tables")
    add("--learners", **names, choices=LEARNERS, help="only these learners: %(choices)s")
    add("--seeds", type=positive, default=1, metavar="N", help="average over N splits or samples")
    add("--folds", type=positive, metavar="N", help="only the first N folds of each table")
    add("--rows", type=positive, nargs="+", metavar="N", help="for scale and streaming: the sizes")
    sizes = {"type": int, "nargs": "+", "metavar": "N", "choices": multiplexers.PROBLEMS}
    add("--bits", **sizes, help="for multiplexers: %(choices)s")
    add("--csv", type=output_file, metavar="FILE", help="save the raw figures")
    add("--load", type=Path, nargs="+", metavar="FILE", help="report figures that --csv saved")
    add("--plot", type=output_file, metavar="FILE", help="for small, passes, graded: a picture")
    options = parser.parse_args()
    if options.plot and find_spec("matplotlib") is None:
        parser.error("--plot needs matplotlib. Get it with: pip install matplotlib")
    if options.load and (options.tables or options.folds):
        parser.error("--load reports whole runs, so it cannot take --tables or --folds.")
    return options


def main() -> None:
    options = parse_options()
    warnings.simplefilter("ignore", ifthen.Remark)
    if not options.load:
        print(report.machine())
    figures = {}
    for name in options.suites:
        figures[name] = saved.load(name, options) if options.load else SUITES[name].measure(options)
        if options.csv:
            pd.concat(figures, names=["suite", None]).droplevel(1).to_csv(options.csv)
        SUITES[name].show(figures[name], options)


if __name__ == "__main__":
    try:
        main()
    except BenchmarkError as error:
        sys.exit(str(error))
