"""Every learner that can be benchmarked, by its name on the command line."""

from benchmarks.learners.external import C50, Weka
from benchmarks.learners.ours import Ours
from benchmarks.learners.wittgenstein import Wittgenstein

LEARNERS = {
    "ripper": Ours("RIPPER", "RipperClassifier", passes=2),
    "ripper0": Ours("RIPPER, no optimisation", "RipperClassifier", passes=0),
    "irep": Ours("I-REP", "IREPClassifier", variant="irep"),
    "irep2": Ours("I-REP2", "IREPClassifier", variant="irep2"),
    "irep-star": Ours("I-REP*", "IREPClassifier", variant="irep*"),
    "rep": Ours("REP", "REPClassifier"),
    "lcs": Ours("LCS", "LCSClassifier"),
    "jrip": Weka("JRip", "weka.classifiers.rules.JRip"),
    "jrip0": Weka("JRip, no optimisation", "weka.classifiers.rules.JRip -O 0"),
    "c50": C50("C5.0 rules"),
    "wittgenstein": Wittgenstein("wittgenstein"),
}
