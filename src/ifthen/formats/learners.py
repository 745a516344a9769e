"""The learners that `--with` offers."""

from typing import NamedTuple


class Learner(NamedTuple):
    # Its name in print.
    title: str
    # Estimators go by name, since importing them is slow.
    classifier: str
    regressor: str | None = None


LEARNERS = {
    "scored": Learner("scored rules", "ScoredRulesClassifier", "ScoredRulesRegressor"),
    "ripper": Learner("RIPPER", "RipperClassifier"),
    "irep": Learner("I-REP", "IREPClassifier"),
    "rep": Learner("REP", "REPClassifier"),
    "cn2": Learner("CN2", "CN2Classifier"),
    "oner": Learner("1R", "OneRClassifier"),
    "c45": Learner("C4.5", "C45Classifier"),
    "c45rules": Learner("C4.5rules", "C45RulesClassifier"),
    "part": Learner("PART", "PartClassifier"),
    "cba": Learner("CBA", "CBAClassifier"),
    "mmac": Learner("MMAC", "MMACClassifier"),
    "lcs": Learner("a classifier system", "LCSClassifier", "LCSRegressor"),
    "multilabel-lcs": Learner("a multi-label classifier system", "MultiLabelLCS"),
    "immune": Learner("negative selection", "NegativeSelectionDetector"),
}
# What `--transform` offers, from `ifthen.multilabel`.
TRANSFORMATIONS = {
    "binary-relevance": Learner("binary relevance", "BinaryRelevance"),
    "powerset": Learner("label powerset", "LabelPowerset"),
    "pairwise": Learner("pairwise ranking", "PairwiseRanking"),
    "rakel": Learner("RAkEL", "RAkEL"),
    "select": Learner("selecting one label", "SelectLabel"),
}


def title_of(estimator: str) -> str | None:
    if estimator == "TrepanClassifier":
        return "TREPAN"
    every = (*LEARNERS.values(), *TRANSFORMATIONS.values())
    return next((e.title for e in every if estimator in (e.classifier, e.regressor)), None)
