"""RIPPERk (Cohen, 1995), with Du's two variants."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from ifthen.learners import settings
from ifthen.learners.covering.base import CoveringClassifier
from ifthen.learners.covering.building import build
from ifthen.learners.covering.optimising import optimise
from ifthen.learners.covering.problem import Candidate, Problem
from ifthen.learners.steering.options import STEERING, Steered


@dataclass(kw_only=True, repr=False, eq=False)
class RipperClassifier(Steered, CoveringClassifier):
    """A decision list built by I-REP* and improved by optimisation passes.

    Args:
        passes: How often every rule is compared with a revision and a replacement.
        abridge: Whether a rule also competes with itself less tests in any position.
        selection: Whether rivals are judged by description length or by their own accuracy.

    The other parameters are described at `Steered` and `RuleLearner`.
    """

    _settings: ClassVar = {
        **CoveringClassifier._settings,
        **STEERING,
        "passes": settings.whole(0),
        "abridge": settings.FLAG,
        "selection": settings.one_of("mdl", "accuracy"),
    }
    passes: int = 2
    abridge: bool = False
    selection: Literal["mdl", "accuracy"] = "mdl"

    def _rules_for(self, problem: Problem) -> list[Candidate]:
        rules = build(problem, problem.start())
        for _ in range(self.passes):
            rules = optimise(problem, rules, self.abridge, self.selection == "accuracy")
        return rules
