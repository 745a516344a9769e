"""Classifier systems for rows with several labels, each with its labeller's confidence."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from ifthen.data.labels import labels_of
from ifthen.learners import settings
from ifthen.learners.base import LabelLearner
from ifthen.learners.lcs.compaction import CLASSIC
from ifthen.learners.lcs.estimators import ClassifierSystem
from ifthen.learners.lcs.label_system import LabelSystem
from ifthen.learners.lcs.options import ALLOWED, LabelOptions


@dataclass(kw_only=True, repr=False, eq=False)
class MultiLabelLCS(LabelOptions, LabelLearner, ClassifierSystem):
    """Evolves rules that give label sets, and estimate the confidence of each label.

    The parameters are described at `LabelOptions`, `Options` and `RuleLearner`.
    """

    _settings: ClassVar = {
        **LabelLearner._settings,
        **ALLOWED,
        "compaction": settings.one_of("select", *CLASSIC, None),
        "fitness": settings.one_of("strength", "accuracy"),
        "agreement": settings.one_of("exact", "hamming", None),
        "error_weight": settings.between(0, 100),
        "learning_rate": settings.between(1e-6, 1),
        "tax": settings.between(1e-6, 1),
        "bid_tax": settings.between(0, 1),
    }
    _kind_of_system: ClassVar = LabelSystem
    takes_confidence: ClassVar = True

    def fit(  # type: ignore[override]
        self, X: Any, y: Any, confidence: Any = None, sample_weight: Any = None
    ) -> Self:
        """`confidence` has y's shape, and goes from 0 to 1. Without it, every given label has 1."""
        return super().fit(X, y if confidence is None else labels_of(y, confidence), sample_weight)

    def partial_fit(
        self, X: Any, y: Any, confidence: Any = None, sample_weight: Any = None, classes: Any = None
    ) -> Self:
        """Go on from the population, with these rows and the latest of those seen before.

        New labels are welcome at any time; where y lists names, `classes` names them in advance.
        """
        known = self.rules_.classes if hasattr(self, "rules_") else ()
        labels = labels_of(self._checked(y), confidence, known)
        if classes is not None and labels.form == "lists":
            labels = labels_of([set(classes)]).take(np.arange(0)).followed_by(labels)
        return self._continue(X, labels, sample_weight)
