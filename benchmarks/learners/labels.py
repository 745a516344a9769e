"""Learners for rows with several labels, whose tables have a 0/1 frame for `y`."""

import json
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier

from benchmarks import BenchmarkError
from benchmarks.learners.base import Learner, Outcome, timed
from benchmarks.learners.external import HERE, launch
from benchmarks.tables import Table
from ifthen import C45Classifier, MMACClassifier, MultiLabelLCS, ScoredRulesClassifier
from ifthen.multilabel import BinaryRelevance, LabelPowerset, PairwiseRanking, RAkEL, SelectLabel

WARM_UP_ROWS = 100
WARM_UP_ITERATIONS = 10_000


class LabelLearner(Learner):
    def warm_up(self, train: Table) -> None:
        sample = train.sample(WARM_UP_ROWS)
        self.run(sample, sample)


class OursForLabels(LabelLearner):
    def __init__(self, name: str, model) -> None:
        super().__init__(name)
        # Peers get every column, so none may be set aside here.
        self.model = model.set_params(ignore=(), random_state=0)

    def warm_up(self, train: Table) -> None:
        model, sample = clone(self.model), train.sample(WARM_UP_ROWS)
        if isinstance(model, MultiLabelLCS):
            model.set_params(iterations=WARM_UP_ITERATIONS)
        model.fit(sample.X, sample.y)

    def fit(self, train: Table):
        return clone(self.model).fit(train.X, train.y)

    def run(self, train: Table, test: Table) -> Outcome:
        model, seconds = timed(self.fit, train)
        size = len(model.rules_), model.rules_.n_conditions
        return Outcome(model.predict(test.X), *size, seconds, model.predict_proba(test.X))


class Mlrl(LabelLearner):
    """BOOMER or SeCo, behind a driver that stays alive between fits.

    The driver reads a line of JSON: a file of arrays, the learner and its settings. It answers
    with another, which holds the fields of an `Outcome`.
    """

    def __init__(self, name: str, learner: str, **settings: object) -> None:
        super().__init__(name)
        self.learner = learner
        self.settings = settings

    def start(self, peers: Path) -> None:
        home = peers / "mlrl"
        if not all(any(home.glob(f"lib/*/*/mlrl/{part}")) for part in ("boosting", "seco")):
            raise BenchmarkError(
                f"BOOMER and SeCo are not in {peers}. Name their folder with --peers, or run:\n"
                f"  python -m venv {home} && {home / 'bin' / 'pip'} install mlrl-boomer mlrl-seco"
            )
        self.driver = launch(home / "bin" / "python", "-I", HERE / "mlrl_driver.py")

    def run(self, train: Table, test: Table) -> Outcome:
        nominal = np.flatnonzero(train.X.dtypes == "category")
        with tempfile.TemporaryDirectory() as folder:
            path = f"{folder}/table.npz"
            np.savez(path, coded(train.X), train.y.to_numpy(), coded(test.X), nominal)
            request = json.dumps([path, self.learner, self.settings])
            print(request, file=self.driver.stdin, flush=True)
            answer = self.driver.stdout.readline()
        if not answer:
            raise BenchmarkError(f"{self.name} stopped; its own message is above.")
        return Outcome(**json.loads(answer))


class Forest(LabelLearner):
    def run(self, train: Table, test: Table) -> Outcome:
        seen, unseen = (pd.get_dummies(part.X).to_numpy(float) for part in (train, test))
        model, seconds = timed(RandomForestClassifier(random_state=0).fit, seen, train.y)
        depths = np.concatenate([leaf_depths(tree.tree_) for tree in model.estimators_])
        # A label that no training row has gets no column for 1.
        shares = zip(model.predict_proba(unseen), model.classes_, strict=True)
        chances = np.column_stack([share @ classes for share, classes in shares])
        return Outcome(model.predict(unseen), len(depths), depths.sum(), seconds, chances)


def coded(X: pd.DataFrame) -> np.ndarray:
    codes = {name: column.cat.codes for name, column in X.select_dtypes("category").items()}
    return X.assign(**codes).to_numpy(np.float32)


def leaf_depths(tree) -> np.ndarray:
    return tree.compute_node_depths()[tree.children_left < 0] - 1


SCORED_100 = OursForLabels("Scored rules, `max_rules=100`", ScoredRulesClassifier(max_rules=100))
SYSTEMS = [
    OursForLabels(f"LCS, {fitness}", MultiLabelLCS(fitness=fitness))
    for fitness in ("strength", "accuracy")
]
OURS = [
    OursForLabels("Scored rules", ScoredRulesClassifier()),
    SCORED_100,
    *SYSTEMS,
    OursForLabels("C4.5", C45Classifier()),
    OursForLabels("MMAC", MMACClassifier()),
    OursForLabels("Binary relevance, scored rules", BinaryRelevance(ScoredRulesClassifier())),
    OursForLabels("RAkEL, scored rules", RAkEL(ScoredRulesClassifier())),
    OursForLabels("Binary relevance, RIPPER", BinaryRelevance()),
    OursForLabels("Label powerset, RIPPER", LabelPowerset()),
    OursForLabels("Pairwise ranking, RIPPER", PairwiseRanking()),
    OursForLabels("RAkEL, RIPPER", RAkEL()),
    OursForLabels("Disjoint RAkEL, RIPPER", RAkEL(overlap=False)),
    *(
        OursForLabels(f"Select `{strategy}`, RIPPER", SelectLabel(strategy=strategy))
        for strategy in ("max", "min", "random", "ignore", "copy")
    ),
]
BOOMER = Mlrl("BOOMER", "BOOMER")
PEERS = [
    BOOMER,
    Mlrl("BOOMER, `max_rules=100`", "BOOMER", max_rules=100),
    Mlrl("SeCo", "SeCo"),
    Forest("Random forest"),
]
