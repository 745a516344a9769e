"""How well a model did on rows whose answers are known."""

from typing import Literal

from ifthen.rules.plain import Plain

Verdict = Literal["better", "worse", "unclear"]


class ClassQuality(Plain, frozen=True):
    rows: int
    # None where no row has the class, or none is predicted to.
    recall: float | None
    precision: float | None


class RareQuality(Plain, frozen=True):
    # A position among the classes.
    positive: int
    share: float
    average_precision: float | None


class Quality(Plain, frozen=True, tag_field="task", tag="class"):
    # How the rows were chosen, in words.
    method: str
    rows: int
    accuracy: float
    # With 95% confidence.
    interval: tuple[float, float]
    # The accuracy of always predicting the commonest class.
    baseline: float
    against_baseline: Verdict
    classes: tuple[ClassQuality, ...]
    rare: RareQuality | None = None


class NumberQuality(Plain, frozen=True, tag_field="task", tag="number"):
    method: str
    rows: int
    rmse: float
    interval: tuple[float, float]
    mae: float
    # None where every row has the same number.
    r2: float | None
    # The RMSE of always predicting the training rows' mean.
    baseline: float
    baseline_mae: float
    against_baseline: Verdict


class Accuracies(Plain, frozen=True):
    """Against the true labels, on the held-out rows that have one."""

    rows: int
    oracle: float
    tree: float


class Fidelity(Plain, frozen=True):
    """How often rules agree with a black box, on real rows that had no part in making them."""

    rows: int
    agreement: float
    interval: tuple[float, float]
    # The agreement of always giving the black box's commonest answer.
    baseline: float
    against_baseline: Verdict
    # By the black box's answer: its rows, and the share of them on which the rules agree (recall).
    classes: tuple[ClassQuality, ...]
    accuracies: Accuracies | None = None
