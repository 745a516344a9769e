"""The benchmark tables, and how each is split into training and test rows."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.datasets import make_classification
from sklearn.model_selection import KFold, StratifiedKFold

import ifthen
from benchmarks import BenchmarkError
from ifthen import multilabel

SMALL = """
    anneal audiology autos balance-scale breast-cancer breast-w colic credit-a credit-g diabetes
    glass heart-c hepatitis hypothyroid ionosphere iris kr-vs-kp labor lymph mushroom primary-tumor
    segment sick sonar soybean splice tic-tac-toe vehicle vote vowel zoo
""".split()  # noqa: SIM905
LARGE_FILES = {
    "adult": ["adult.data", "adult.test"],
    "bank-full": ["bank-full.csv"],
    "connect-4": ["connect-4.csv"],
    "letter": ["letter.arff"],
    "shuttle": ["shuttle.trn", "shuttle.tst"],
    "skin-segmentation": ["skin-segmentation.arff"],
}
GENERATED_ROWS = {"synthetic-10k": 10_000, "synthetic-100k": 100_000}
LARGE = [*LARGE_FILES, *GENERATED_ROWS]
GENETICS = """
    epi2_a20_h0.4 epi2_a20_h0.1 epi2_a100_h0.4 epi2_a1000_h0.4 epi2_a20_h0.4_missing10
    epi2_a20_h0.4_imbalanced epi2_a20_h0.4_mixed epi2_a20_h0.4_continuous-endpoint epi3_a20_h0.2
    het2x2_a20_h0.4_50-50 het2x2_a20_h0.4_75-25
""".split()  # noqa: SIM905
REGRESSION = {"abalone": "abalone.arff", "autompg": "autompg.arff", "concrete": "concrete.csv"}
ANOMALIES = ["annthyroid", "chess-krkopt", "mammography"]
OTHER_FILES = {
    "annthyroid": "anomaly/annthyroid.csv",
    "chess-krkopt": "anomaly/chess-krkopt.arff",
    "hcc-survival": "wild/hcc-survival.csv",
    "mammography": "anomaly/mammography.csv",
    "telco-thinned": "wild/telco-churn.csv",
}
LABELLED = ["emotions", "scene", "yeast", "flags", "birds", "medical"]
NAMES = [*SMALL, *LARGE, *GENETICS, *REGRESSION, *LABELLED, *OTHER_FILES, "xor"]
NUMERIC_TARGETS = {*REGRESSION, "epi2_a20_h0.4_continuous-endpoint"}
FRESH_ROWS = 20_000
IDENTIFIERS = {
    "splice": ["Instance_name"],
    "zoo": ["animal"],
    "hcc-survival": ["InstanceID"],
    "telco-thinned": ["customerID"],
}
RARE_SHARES = {"telco-thinned": 0.015}
XOR_SHAPE = (2_000, 50)


@dataclass(frozen=True)
class Table:
    """Inputs, each numeric or categorical, and a target of categorical text labels or numbers.

    With several labels, the target is a frame of 0 and 1.
    """

    X: pd.DataFrame
    y: pd.Series | pd.DataFrame
    name: str = ""

    def take(self, rows: np.ndarray | slice) -> "Table":
        return Table(self.X.iloc[rows], self.y.iloc[rows], self.name)

    def sample(self, size: int | None) -> "Table":
        """Random rows, since some files are sorted by class. None takes them all."""
        return self.take(np.random.default_rng(0).permutation(len(self.y))[:size])

    @property
    def mostly_nominal(self) -> bool:
        return 2 * self.X.select_dtypes("category").shape[1] > self.X.shape[1]

    @property
    def has_classes(self) -> bool:
        return self.y.dtype == "category"

    @property
    def rarest_class(self) -> str:
        return self.y.value_counts().idxmin()

    @property
    def markers(self) -> list[str]:
        """The columns that decide the target of a simulated table."""
        return [column for column in self.X if column.startswith("M")]


def choose(offered: Sequence[str], wanted: Sequence[str] | None) -> list[str]:
    chosen = [name for name in offered if wanted is None or name in wanted]
    if not chosen:
        raise BenchmarkError(f"--tables names none of this suite's tables: {', '.join(offered)}.")
    return chosen


def load_chosen(
    offered: Sequence[str], wanted: Sequence[str] | None, data: Path
) -> dict[str, Table]:
    """All at once, so that a missing file stops a run before it measures anything."""
    return {name: replace(load(name, data), name=name) for name in choose(offered, wanted)}


def find(path: Path) -> Path:
    for candidate in (path, path.with_name(f"{path.name}.gz")):
        if candidate.is_file():
            return candidate
    raise BenchmarkError(f"There is no {path}; benchmarks/README.md says what --data must hold.")


def standard_split(name: str, data: Path) -> tuple[Table, Table]:
    """Mulan's training and test rows."""
    paths = (find(data / "multilabel" / f"{name}-{part}.arff") for part in ("train", "test"))
    train, test = (Table(*multilabel.read(path), name) for path in paths)
    return train, test


def load(name: str, data: Path) -> Table:
    if name in GENERATED_ROWS:
        return from_arrays(*generate(GENERATED_ROWS[name]))
    if name == "xor":
        return xor()
    frame = pd.concat([ifthen.read(find(data / file)) for file in files(name)], ignore_index=True)
    X = frame.iloc[:, :-1].drop(columns=IDENTIFIERS.get(name, []))
    nominal = {name: as_categories(X[name]) for name in X.select_dtypes(exclude="number")}
    y = frame.iloc[:, -1]
    table = Table(X.assign(**nominal), y if name in NUMERIC_TARGETS else as_categories(y))
    return thinned(table, RARE_SHARES[name]) if name in RARE_SHARES else table


def files(name: str) -> list[str]:
    if name in LARGE_FILES:
        return [f"large/{file}" for file in LARGE_FILES[name]]
    if name in OTHER_FILES:
        return [OTHER_FILES[name]]
    if name in REGRESSION:
        return [f"regression/{REGRESSION[name]}"]
    return [f"genetics/{name}.tsv" if name in GENETICS else f"uci/{name}.arff"]


def thinned(table: Table, share: float) -> Table:
    """Drop random rows of the rarer class, until it is `share` of those left."""
    is_rare = (table.y == table.rarest_class).to_numpy()
    kept = round(share / (1 - share) * np.sum(~is_rare))
    dropped = np.random.default_rng(0).permutation(np.flatnonzero(is_rare))[kept:]
    return table.take(np.delete(np.arange(len(is_rare)), dropped))


def xor() -> Table:
    """True/false columns, named like the genetic markers: the class is whether M0 and M1 differ."""
    X = pd.DataFrame(np.random.default_rng(0).random(XOR_SHAPE) < 0.5).add_prefix("N")
    X = X.rename(columns={"N17": "M0", "N36": "M1"})
    return Table(X.apply(as_categories), as_categories(X["M0"] != X["M1"]))


def multiplexer(bits: int, rows: int, seed: int) -> tuple[Table, Table]:
    """Training rows and fresh ones, drawn together so that their columns are shuffled alike."""
    X, y = ifthen.datasets.make_multiplexer(
        bits, rows + FRESH_ROWS, shuffle_columns=True, random_state=seed
    )
    table = Table(X, as_categories(y))
    return table.take(slice(rows)), table.take(slice(rows, None))


def generate(rows: int) -> tuple[np.ndarray, np.ndarray]:
    X, y = make_classification(rows, 20, n_informative=8, flip_y=0.05, random_state=0)
    return np.asfortranarray(X), y  # Column by column, like a frame read from a file.


def from_arrays(X: np.ndarray, y: np.ndarray) -> Table:
    names = [f"x{index}" for index in range(X.shape[1])]
    return Table(pd.DataFrame(X, columns=names, copy=False), as_categories(pd.Series(y)))


def as_categories(column: pd.Series) -> pd.Series:
    """The values that occur, as sorted text: ties fall alike whatever the file declares."""
    text = column.astype("category").cat.remove_unused_categories().cat.rename_categories(str)
    return text.cat.reorder_categories(sorted(text.cat.categories))


def ten_folds(table: Table, seed: int) -> Iterator[tuple[Table, Table]]:
    splitter = StratifiedKFold if table.has_classes else KFold
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class")
        folds = list(splitter(10, shuffle=True, random_state=seed).split(table.X, table.y))
    for train, test in folds:
        yield table.take(train), table.take(test)


def every_fourth(table: Table) -> Iterator[tuple[Table, Table]]:
    offsets = np.arange(len(table.y)) % 4
    for offset in range(4):
        yield table.take(offsets != offset), table.take(offsets == offset)


def holdout(table: Table, seed: int) -> Iterator[tuple[Table, Table]]:
    order = np.random.default_rng(seed).permutation(len(table.y))
    cut = int(0.8 * len(order))
    yield table.take(np.sort(order[:cut])), table.take(order[cut:])
