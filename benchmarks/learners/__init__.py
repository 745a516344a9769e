"""Every learner that can be benchmarked, by its name on the command line."""

from benchmarks.learners.ensembles import Figs, LightGBM, RuleFit
from benchmarks.learners.external import C50, Orange, Weka
from benchmarks.learners.ours import Ours
from benchmarks.learners.wittgenstein import Wittgenstein

LEARNERS = {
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
}

REP_FAMILY = ["ripper", "ripper0", "irep", "irep2", "irep-star", "rep"]
# Each yardstick, and the learners that are measured against it.
YARDSTICKS = {
    "jrip": REP_FAMILY,
    "c50": [*REP_FAMILY, "c45rules"],
    "weka-oner": ["oner"],
    "orange-cn2": ["cn2"],
    "orange-cn2-unordered": ["cn2-unordered"],
    "j48": ["c45"],
    "c45": ["c45rules"],  # The rules are meant to be much shorter than their tree.
    "weka-part": ["part"],
}
