"""The parameters that C4.5, C4.5rules and PART share."""

from dataclasses import dataclass
from typing import ClassVar

from ifthen.learners import settings
from ifthen.learners.greedy import GreedyClassifier


@dataclass(kw_only=True, repr=False, eq=False)
class PessimisticClassifier(GreedyClassifier):
    """A learner that grows by gain ratio and prunes by pessimistic error.

    Args:
        confidence: The chance that an error rate exceeds its estimate. Less prunes more.
        min_rows: The weight that at least two branches of a test must have.

    The other parameters are described at `RuleLearner`.
    """

    _settings: ClassVar = {
        **GreedyClassifier._settings,
        "confidence": settings.between(1e-9, 0.5),
        "min_rows": settings.whole(1),
    }
    confidence: float = 0.25
    min_rows: int = 2
