"""How well a model did on rows whose classes are known."""

from typing import Literal

from ifthen.rules.plain import Plain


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


class Quality(Plain, frozen=True):
    # How the rows were chosen, in words.
    method: str
    rows: int
    accuracy: float
    # With 95% confidence.
    interval: tuple[float, float]
    # The accuracy of always predicting the commonest class.
    baseline: float
    against_baseline: Literal["better", "worse", "unclear"]
    classes: tuple[ClassQuality, ...]
    rare: RareQuality | None = None
