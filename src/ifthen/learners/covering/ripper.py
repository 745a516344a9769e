"""RIPPERk (Cohen, 1995), with Du's two variants."""

from typing import ClassVar, Literal

from ifthen.learners import settings
from ifthen.learners.base import ClassWeight, Ignore, Seed
from ifthen.learners.covering.base import CoveringClassifier
from ifthen.learners.covering.building import build
from ifthen.learners.covering.optimising import optimise
from ifthen.learners.covering.problem import Candidate, Problem


class RipperClassifier(CoveringClassifier):
    """A decision list built by I-REP* and improved by optimisation passes.

    Args:
        passes: How often every rule is compared with a revision and a replacement.
        abridge: Whether a rule also competes with itself less tests in any position.
        selection: Whether rivals are judged by description length or by their own accuracy.

    The other parameters are described at `RuleLearner`.
    """

    _settings: ClassVar = {
        **CoveringClassifier._settings,
        "passes": settings.whole(0),
        "abridge": settings.FLAG,
        "selection": settings.one_of("mdl", "accuracy"),
    }

    def __init__(
        self,
        *,
        passes: int = 2,
        abridge: bool = False,
        selection: Literal["mdl", "accuracy"] = "mdl",
        max_rules: int | None = None,
        max_rule_length: int | None = None,
        class_weight: ClassWeight = None,
        ignore: Ignore = "auto",
        random_state: Seed = 0,
        verbose: bool = False,
    ) -> None:
        self.passes = passes
        self.abridge = abridge
        self.selection = selection
        self.max_rules = max_rules
        self.max_rule_length = max_rule_length
        self.class_weight = class_weight
        self.ignore = ignore
        self.random_state = random_state
        self.verbose = verbose

    def _rules_for(self, problem: Problem) -> list[Candidate]:
        rules = build(problem)
        for _ in range(self.passes):
            rules = optimise(problem, rules, self.abridge, self.selection == "accuracy")
        return rules
