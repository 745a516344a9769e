"""TREPAN's disagreements with two black boxes, beside a scikit-learn tree of as many nodes."""

import time
import warnings
from argparse import Namespace
from collections.abc import Iterator
from itertools import product

import numpy as np
import pandas as pd
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.impute import SimpleImputer
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits

import ifthen
from benchmarks import tables
from benchmarks.report import print_table

TABLES = """
    balance-scale breast-w credit-a credit-g diabetes heart-c ionosphere kr-vs-kp segment splice
    tic-tac-toe vehicle vote adult bank-full
""".split()  # noqa: SIM905
SAMPLERS = ("vary", "independent")
TEST_SHARE = 0.3
RECOVERY_RUNS = 20


def network(rows: int):
    numbers = make_pipeline(SimpleImputer(), StandardScaler())
    categories = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    encoder = make_column_transformer(
        (numbers, make_column_selector(dtype_include="number")), remainder=categories
    )
    mlp = MLPClassifier((32,), max_iter=300, early_stopping=rows > 10_000, random_state=0)
    return make_pipeline(encoder, mlp)


def boosting(rows: int):
    return HistGradientBoostingClassifier(random_state=0)


ORACLES = {"network": network, "boosting": boosting}


class Timed:
    """An oracle that keeps its own time."""

    def __init__(self, model) -> None:
        self.model, self.seconds = model, 0.0

    def __call__(self, X: pd.DataFrame) -> np.ndarray:
        start = time.process_time()
        answers = self.model.predict(X)
        self.seconds += time.process_time() - start
        return answers


def measure(options: Namespace) -> pd.DataFrame:
    loaded = tables.load_chosen(TABLES, options.tables, options.data)
    with threadpool_limits(1):
        figures = [
            {"table": "3 of 5", "recovered": recovers(seed)} for seed in range(RECOVERY_RUNS)
        ]
        for name, kind, seed in product(loaded, ORACLES, range(options.seeds)):
            train, test = split(loaded[name], seed)
            runs = compared(fitted_oracle(kind, train), train.X, test.X)
            figures += [{"table": name, "oracle": kind, "seed": seed, **run} for run in runs]
    return pd.DataFrame(figures)


def split(table: tables.Table, seed: int) -> tuple[tables.Table, tables.Table]:
    order = np.random.default_rng(seed).permutation(len(table.y))
    cut = int(TEST_SHARE * len(order))
    return table.take(order[cut:]), table.take(order[:cut])


def fitted_oracle(kind: str, train: tables.Table):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        return ORACLES[kind](len(train.y)).fit(train.X, train.y.to_numpy(str))


def compared(oracle, train: pd.DataFrame, test: pd.DataFrame) -> Iterator[dict]:
    for sampler in SAMPLERS:
        yield {"sampler": sampler, **run(oracle, train, test, sampler=sampler)}


def run(oracle, train: pd.DataFrame, test: pd.DataFrame, **settings) -> dict:
    timed, start = Timed(oracle), time.process_time()
    trepan = ifthen.TrepanClassifier(timed, **settings).fit(train)
    seconds = time.process_time() - start - timed.seconds
    n_nodes, answers = trepan.tree_.n_internal_nodes, oracle.predict(test)
    peer = DecisionTreeClassifier(max_leaf_nodes=max(n_nodes + 1, 2), random_state=0)
    peer.fit(pd.get_dummies(train), oracle.predict(train))
    is_leaf = peer.tree_.children_left < 0
    return {
        "disagreement": np.mean(trepan.predict(test) != answers),
        "tree's disagreement": np.mean(peer.predict(pd.get_dummies(test)) != answers),
        "nodes": n_nodes,
        "conditions in nodes": sum(n.condition.size for n in trepan.tree_.nodes if n.condition),
        "conditions in rules": trepan.rules_.n_conditions,
        "tree's conditions in rules": (peer.tree_.compute_node_depths()[is_leaf] - 1).sum(),
        "queries": trepan.n_queries_,
        "seconds": seconds,
    }


def recovers(seed: int) -> bool:
    """Whether 500 rows of 12 true/false columns give exactly the one node that made the labels."""
    random = np.random.default_rng(seed)
    X = pd.DataFrame(random.random((500, 12)) < 0.5).add_prefix("flag")
    chosen = list(random.choice(X.columns, 5, replace=False))
    trepan = ifthen.TrepanClassifier(lambda rows: rows[chosen].sum(axis=1) >= 3, random_state=seed)
    every = pd.DataFrame(product([False, True], repeat=12), columns=X.columns)
    is_exact = (trepan.fit(X).predict(every) == trepan.oracle(every)).all()
    return bool(is_exact and trepan.tree_.n_internal_nodes == 1 and trepan.rules_.n_conditions == 5)


def show(figures: pd.DataFrame, options: Namespace) -> None:
    formats = {
        **dict.fromkeys(["disagreement", "tree's disagreement"], ".2%"),
        "fewer": ".0%",
        **dict.fromkeys(["nodes", "conditions in nodes", "conditions in rules"], ".1f"),
        "tree's conditions in rules": ".1f",
        "queries": ",.0f",
        "seconds": ".2f",
    }
    for (sampler, oracle), rows in figures.groupby(["sampler", "oracle"], sort=False):
        means = rows.groupby("table", sort=False).mean(numeric_only=True)
        means.loc["Mean"] = means.mean()
        means["fewer"] = 1 - means["disagreement"] / means["tree's disagreement"]
        print_table(f"TREPAN with {oracle} as the oracle, sampler={sampler}", means, formats)
    recovered = figures["recovered"].dropna().sum()
    print(f"\nAt least 3 of 5 was recovered as one node in {recovered} of {RECOVERY_RUNS} runs.")
