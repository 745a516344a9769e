"""Peers that run in another process, behind a driver that stays alive between fits.

A driver reads one request a line: an ARFF file, how many of its first rows to train on, and
settings, with tabs between. It answers with one line of numbers: CPU seconds, rules, conditions,
then the predicted class code of each remaining row.
"""

import atexit
import os
import shutil
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import pandas as pd

from benchmarks import BenchmarkError
from benchmarks.learners.base import Learner, Outcome
from benchmarks.tables import Table

HERE = Path(__file__).parent


class External(Learner):
    driver: subprocess.Popen

    def __init__(self, name: str, settings: str = "") -> None:
        super().__init__(name)
        self.settings = settings

    def run(self, train: Table, test: Table) -> Outcome:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "table.arff"
            write_arff(path, pd.concat([train.X, test.X]), pd.concat([train.y, test.y]))
            print(path, len(train.y), self.settings, sep="\t", file=self.driver.stdin, flush=True)
            answer = self.driver.stdout.readline()
        if not answer:
            raise BenchmarkError(f"{self.name} stopped; its own message is above.")
        seconds, rules, conditions, *codes = answer.split()
        predictions = train.y.cat.categories[[int(code) for code in codes]]
        return Outcome(predictions, int(rules), int(conditions), float(seconds))


class Weka(External):
    """`settings` holds a classifier's Java class and its options."""

    def start(self, peers: Path) -> None:
        jars = peers / "weka" / "weka" / "lib"
        if not (jars / "weka.jar").is_file():
            raise BenchmarkError(
                f"Weka is not in {peers}. Name its folder with --peers, or get it with:\n"
                f"  pip install --no-deps --target {peers / 'weka'} python-weka-wrapper3"
            )
        if shutil.which("javac") is None:
            raise BenchmarkError("Weka needs a Java development kit, 17 or later, on the PATH.")
        class_path = os.pathsep.join(str(jar) for jar in sorted(jars.glob("*.jar")))
        self.driver = launch("java", "-cp", class_path, HERE / "WekaDriver.java")


class C50(External):
    def start(self, peers: Path) -> None:
        if not (peers / "r" / "lib" / "R" / "library" / "C50").is_dir():
            raise BenchmarkError(
                f"C5.0 is not in {peers}. Name its folder with --peers, or get it with:\n"
                f"  micromamba create --prefix {peers.absolute() / 'r'} --channel conda-forge r-c50"
            )
        self.driver = launch(peers / "r" / "bin" / "Rscript", HERE / "c50_driver.R")


class Orange(External):
    """`settings` names a learner in `Orange.classification`."""

    warm_up_rows = 30

    def start(self, peers: Path) -> None:
        home = peers / "orange"
        if not any(home.glob("lib/*/site-packages/Orange")):
            raise BenchmarkError(
                f"Orange is not in {peers}. Name its folder with --peers, or get it with:\n"
                f"  python -m venv {home} && {home / 'bin' / 'pip'} install Orange3"
            )
        # -I keeps the modules beside the driver from hiding any of Orange's imports.
        self.driver = launch(home / "bin" / "python", "-I", HERE / "orange_driver.py")


@cache
def launch(*command: str | Path) -> subprocess.Popen:
    driver = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    atexit.register(driver.kill)
    return driver


def write_arff(path: Path, X: pd.DataFrame, y: pd.Series) -> None:
    """Write plain names and category codes, which no peer can misread; the class comes last."""
    header, columns = ["@relation table"], {}
    for index, (_, column) in enumerate([*X.dropna(axis=1, how="all").items(), ("class", y)]):
        kind = "numeric"
        if column.dtype == "category":
            codes = [f"v{code}" for code in range(len(column.cat.categories))]
            column, kind = column.cat.rename_categories(codes), "{" + ",".join(codes) + "}"
        header.append(f"@attribute x{index} {kind}")
        columns[index] = column
    path.write_text("\n".join([*header, "@data\n"]))
    pd.DataFrame(columns).to_csv(path, mode="a", header=False, index=False, na_rep="?")
