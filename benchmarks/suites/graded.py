"""Nazmi's experiments: Iris, and two generated problems with graded confidence."""

from argparse import Namespace
from collections.abc import Callable, Iterator
from pathlib import Path

import pandas as pd
from sklearn.base import clone
from sklearn.datasets import load_iris
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC

from benchmarks import tables
from benchmarks.compare import one_core
from benchmarks.picture import OTHERS, OURS
from benchmarks.report import print_table
from benchmarks.tables import Table
from ifthen import MultiLabelLCS, datasets, multilabel

IRIS_RUNS = 10
GRADED_RUNS = 5
COMPACTED, WHOLE = "LCS, strength", "LCS, strength, whole population"
PEERS = {
    "SVM": SVC(),
    "MLP": MLPClassifier(max_iter=2_000),
    "Logistic regression": LogisticRegression(max_iter=2_000),
    "Random forest": RandomForestClassifier(),
}
PUBLISHED = {WHOLE: 0.98} | dict(zip(PEERS, [0.9733, 0.9948, 0.98, 1.0], strict=True))
PROBLEMS = {"Five bits": datasets.make_graded_bits, "Four numbers": datasets.make_graded_numbers}
COLORS = {"strength": OURS, "accuracy": OTHERS}
LOSSES = {"hamming_loss": "Hamming loss", "confidence_error": "confidence error"}
ACCURACIES = ["training accuracy", "published", "cross-validated accuracy"]


def measure(options: Namespace) -> pd.DataFrame:
    with one_core():
        return pd.DataFrame([*iris_runs(), *graded_runs()])


def show(figures: pd.DataFrame, options: Namespace) -> None:
    parts = dict(list(figures.rename(columns=LOSSES).groupby("part")))
    iris = parts["iris"].groupby("method", sort=False).mean(numeric_only=True)
    iris["published"] = pd.Series(PUBLISHED)
    print_table("Iris", iris, dict.fromkeys(ACCURACIES, ".2%") | {"rules": ".1f"})
    fresh = parts["fresh"].groupby(["problem", "fitness"], sort=False).mean(numeric_only=True)
    fresh.index = fresh.index.map(", ".join).rename("problem, fitness")
    formats = dict.fromkeys(LOSSES.values(), ".4f") | {"rules": ".1f"}
    print_table("Graded confidence, on fresh rows", fresh, formats)
    if options.plot:
        plot(parts["curve"], options.plot)


def iris_runs() -> Iterator[dict]:
    X, y = load_iris(return_X_y=True, as_frame=True)
    iris = Table(X, y.astype(str).astype("category"))
    for seed in range(IRIS_RUNS):
        for method, accuracy, rules in iris_fits(iris, iris, seed):
            yield {"part": "iris", "method": method, "training accuracy": accuracy, "rules": rules}
    for seed, (train, test) in enumerate(tables.ten_folds(iris, 0)):
        for method, accuracy, _ in iris_fits(train, test, seed):
            yield {"part": "iris", "method": method, "cross-validated accuracy": accuracy}


def iris_fits(train: Table, test: Table, seed: int) -> Iterator[tuple[str, float, int | None]]:
    """Each class is a label to the classifier system, which must give that label and no other."""
    model = MultiLabelLCS(fitness="strength", random_state=seed)
    model.fit(train.X, pd.get_dummies(train.y))
    for method, compaction in {COMPACTED: "select", WHOLE: None}.items():
        measures = multilabel.evaluate(model.compact(compaction), test.X, pd.get_dummies(test.y))
        yield method, measures["subset_accuracy"], len(model.rules_)
    for method, peer in PEERS.items():
        fitted = clone(peer).set_params(random_state=seed).fit(train.X, train.y)
        yield method, fitted.score(test.X, test.y), None


def graded_runs() -> Iterator[dict]:
    for problem, make in PROBLEMS.items():
        for fitness in COLORS:
            for seed in range(GRADED_RUNS):
                about = {"problem": problem, "fitness": fitness, "seed": seed}
                yield from (about | figures for figures in graded_fit(make, fitness, seed))


def graded_fit(make: Callable, fitness: str, seed: int) -> Iterator[dict]:
    model = MultiLabelLCS(fitness=fitness, random_state=seed).fit(*make(random_state=seed))
    measures = multilabel.evaluate(model, *make(tables.FRESH_ROWS, random_state=GRADED_RUNS + seed))
    yield {"part": "fresh", "rules": len(model.rules_)} | {key: measures[key] for key in LOSSES}
    yield from model.history_[["iteration", *LOSSES]].assign(part="curve").to_dict("records")


def plot(curves: pd.DataFrame, path: Path) -> None:
    """A line for each run, since runs stop at different iterations."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 6), dpi=100, layout="constrained")
    panels = figure.subplots(len(LOSSES), len(PROBLEMS), sharex="col")
    for row, loss in zip(panels, LOSSES.values(), strict=True):
        for panel, problem in zip(row, PROBLEMS, strict=True):
            draw(panel, curves[curves["problem"] == problem], loss)
            panel.set_title(f"{problem}: {loss}")
    panels[0, 0].legend(title="Fitness")
    figure.supxlabel("Iterations", size="medium")
    figure.savefig(path)


def draw(panel, curves: pd.DataFrame, loss: str) -> None:
    for (fitness, seed), curve in curves.groupby(["fitness", "seed"], sort=False):
        style = {"color": COLORS[fitness], "linewidth": 1, "alpha": 0.7}
        panel.plot(curve["iteration"], curve[loss], label=None if seed else fitness, **style)
    panel.set(xscale="log", ylim=(0, None))
    panel.xaxis.set_major_formatter("{x:,.0f}")
    panel.spines[["top", "right"]].set_visible(False)
    panel.grid(alpha=0.25)
