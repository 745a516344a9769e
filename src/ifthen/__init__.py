"""Learn if-then rules that a person can read, check and deploy."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ifthen.messages import IfthenError, Remark
from ifthen.version import VERSION as __version__

if TYPE_CHECKING:
    from ifthen import datasets, multilabel
    from ifthen import plots as plots
    from ifthen.data.frames import read
    from ifthen.evaluation.comparing.comparison import compare
    from ifthen.evaluation.features import RuleFeatures
    from ifthen.evaluation.resampling import resample
    from ifthen.evaluation.sizes import size_curve
    from ifthen.evaluation.study import learn
    from ifthen.learners.association.classifiers import CBAClassifier, MMACClassifier
    from ifthen.learners.association.mining import mine_itemsets, mine_rules
    from ifthen.learners.baskets.reading import read_baskets
    from ifthen.learners.cn2.estimator import CN2Classifier
    from ifthen.learners.covering.irep import IREPClassifier
    from ifthen.learners.covering.rep import REPClassifier
    from ifthen.learners.covering.ripper import RipperClassifier
    from ifthen.learners.immune.estimator import NegativeSelectionDetector
    from ifthen.learners.lcs.agent import XCSAgent
    from ifthen.learners.lcs.estimators import LCSClassifier, LCSRegressor
    from ifthen.learners.lcs.multilabel import MultiLabelLCS
    from ifthen.learners.one_r import OneRClassifier
    from ifthen.learners.relief.selector import ReliefSelector
    from ifthen.learners.scored.estimators import ScoredRulesClassifier, ScoredRulesRegressor
    from ifthen.learners.trees.c45 import C45Classifier
    from ifthen.learners.trees.c45rules import C45RulesClassifier
    from ifthen.learners.trees.converting import rules_from_tree
    from ifthen.learners.trees.part import PartClassifier
    from ifthen.learners.trepan.estimator import TrepanClassifier
    from ifthen.reporting.page import report as report
    from ifthen.ruleset import RuleSet, load

# Imported on first use: scikit-learn and Numba take over a second, and many jobs need neither.
_HOMES = {
    "C45Classifier": "learners.trees.c45",
    "C45RulesClassifier": "learners.trees.c45rules",
    "CBAClassifier": "learners.association.classifiers",
    "CN2Classifier": "learners.cn2.estimator",
    "IREPClassifier": "learners.covering.irep",
    "LCSClassifier": "learners.lcs.estimators",
    "LCSRegressor": "learners.lcs.estimators",
    "MMACClassifier": "learners.association.classifiers",
    "MultiLabelLCS": "learners.lcs.multilabel",
    "NegativeSelectionDetector": "learners.immune.estimator",
    "OneRClassifier": "learners.one_r",
    "PartClassifier": "learners.trees.part",
    "REPClassifier": "learners.covering.rep",
    "ReliefSelector": "learners.relief.selector",
    "RipperClassifier": "learners.covering.ripper",
    "RuleFeatures": "evaluation.features",
    "RuleSet": "ruleset",
    "ScoredRulesClassifier": "learners.scored.estimators",
    "ScoredRulesRegressor": "learners.scored.estimators",
    "TrepanClassifier": "learners.trepan.estimator",
    "XCSAgent": "learners.lcs.agent",
    "compare": "evaluation.comparing.comparison",
    "learn": "evaluation.study",
    "load": "ruleset",
    "mine_itemsets": "learners.association.mining",
    "mine_rules": "learners.association.mining",
    "read": "data.frames",
    "read_baskets": "learners.baskets.reading",
    "resample": "evaluation.resampling",
    # Not in __all__, like plots, since `import *` must work without their extra.
    "report": "reporting.page",
    "rules_from_tree": "learners.trees.converting",
    "size_curve": "evaluation.sizes",
}

__all__ = [
    "C45Classifier",
    "C45RulesClassifier",
    "CBAClassifier",
    "CN2Classifier",
    "IREPClassifier",
    "IfthenError",
    "LCSClassifier",
    "LCSRegressor",
    "MMACClassifier",
    "MultiLabelLCS",
    "NegativeSelectionDetector",
    "OneRClassifier",
    "PartClassifier",
    "REPClassifier",
    "ReliefSelector",
    "Remark",
    "RipperClassifier",
    "RuleFeatures",
    "RuleSet",
    "ScoredRulesClassifier",
    "ScoredRulesRegressor",
    "TrepanClassifier",
    "XCSAgent",
    "__version__",
    "compare",
    "datasets",
    "learn",
    "load",
    "mine_itemsets",
    "mine_rules",
    "multilabel",
    "read",
    "read_baskets",
    "resample",
    "rules_from_tree",
    "size_curve",
]


def __getattr__(name: str) -> Any:
    if name in ("datasets", "environments", "multilabel", "plots"):
        return import_module(f"ifthen.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module 'ifthen' has no attribute {name!r}")
    return getattr(import_module(f"ifthen.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return list(__all__)
