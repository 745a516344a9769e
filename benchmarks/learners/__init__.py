"""Every learner that can be benchmarked, by its name on the command line."""

from benchmarks.learners.base import Learner
from benchmarks.learners.ensembles import Figs, LightGBM, RuleFit
from benchmarks.learners.external import C50, Orange, Weka
from benchmarks.learners.lookup import Lookup
from benchmarks.learners.ours import Budgeted, Ours
from benchmarks.learners.tree import RegressionTree
from benchmarks.learners.wittgenstein import Wittgenstein

SCORED = "ScoredRulesClassifier"
SCORED_CURVE = {
    f"scored-{most}": Ours(f"Scored rules, up to {most}", SCORED, max_conditions=most)
    for most in (5, 10, 20, 30, 40)
}
LEARNERS = {
    "scored": Ours("Scored rules", SCORED),
    "scored-accurate": Ours("Scored rules, accurate", SCORED, penalty=0.15),
    "scored-budget": Budgeted("Scored rules, budget", SCORED),
    **SCORED_CURVE,
    "ripper": Ours("RIPPER", "RipperClassifier", passes=2),
    "ripper0": Ours("RIPPER, no optimisation", "RipperClassifier", passes=0),
    "irep": Ours("I-REP", "IREPClassifier", variant="irep"),
    "irep2": Ours("I-REP2", "IREPClassifier", variant="irep2"),
    "irep-star": Ours("I-REP*", "IREPClassifier", variant="irep*"),
    "rep": Ours("REP", "REPClassifier"),
    "oner": Ours("1R", "OneRClassifier"),
    "cn2": Ours("CN2", "CN2Classifier", ordered=True),
    "cn2-unordered": Ours("CN2, unordered", "CN2Classifier", ordered=False),
    "c45": Ours("C4.5", "C45Classifier"),
    "cba": Ours("CBA", "CBAClassifier"),
    "c45rules": Ours("C4.5rules", "C45RulesClassifier"),
    "part": Ours("PART", "PartClassifier"),
    "lcs": Ours("LCS", "LCSClassifier"),
    "jrip": Weka("JRip", "weka.classifiers.rules.JRip"),
    "jrip0": Weka("JRip, no optimisation", "weka.classifiers.rules.JRip -O 0"),
    "j48": Weka("J48", "weka.classifiers.trees.J48"),
    "weka-part": Weka("Weka's PART", "weka.classifiers.rules.PART"),
    "weka-oner": Weka("Weka's OneR", "weka.classifiers.rules.OneR"),
    "c50": C50("C5.0 rules"),
    "wittgenstein": Wittgenstein("wittgenstein"),
    "orange-cn2": Orange("Orange's CN2", "CN2Learner"),
    "orange-cn2-unordered": Orange("Orange's CN2, unordered", "CN2UnorderedLearner"),
    "lightgbm": LightGBM("LightGBM"),
    "figs": Figs("FIGS"),
    "rulefit": RuleFit("RuleFit"),
    "tree-depth-4": RegressionTree("Depth-4 tree", max_depth=4),
    "tree-40": RegressionTree("Tree of 40 splits", max_leaf_nodes=41),
    "lookup": Lookup("Lookup table"),
}

REP_FAMILY = ["ripper", "ripper0", "irep", "irep2", "irep-star", "rep"]
SCORED_FAMILY = ["scored", "scored-accurate", "scored-budget"]
# Each yardstick, and the learners that are measured against it.
YARDSTICKS = {
    "jrip": [*SCORED_FAMILY, *REP_FAMILY],
    "c50": [*SCORED_FAMILY, *REP_FAMILY, "c45rules"],
    "lightgbm": SCORED_FAMILY,
    "weka-oner": ["oner"],
    "orange-cn2": ["cn2"],
    "orange-cn2-unordered": ["cn2-unordered"],
    "j48": ["c45"],
    "c45": ["c45rules"],  # The rules are meant to be much shorter than their tree.
    "weka-part": ["part"],
}


def chosen(wanted: list[str] | None, default: list[str]) -> list[Learner]:
    return [LEARNERS[name] for name in wanted or default]
