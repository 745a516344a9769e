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

    def fits(self, task: str, n_outputs: int) -> bool:
        has_rare = not self.rare or 0 <= self.rare.positive < n_outputs
        return task == "class" and len(self.classes) == n_outputs and has_rare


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

    def fits(self, task: str, n_outputs: int) -> bool:
        return task == "number"


class LabelQuality(Plain, frozen=True, tag_field="task", tag="labels"):
    method: str
    rows: int
    hamming_loss: float
    interval: tuple[float, float]
    # The Hamming loss of always giving the labels that most training rows have.
    baseline: float
    against_baseline: Verdict
    ranking_loss: float
    subset_accuracy: float
    micro_f1: float
    macro_f1: float
    # The mean over rows and labels; None where the rows have no confidences.
    confidence_error: float | None
    labels: tuple[ClassQuality, ...]

    def fits(self, task: str, n_outputs: int) -> bool:
        return task == "labels" and len(self.labels) == n_outputs


class OutlierQuality(Plain, frozen=True):
    rows: int
    recall: float
    # None where there is no alarm, and where there is no normal row to compare with.
    precision: float | None
    roc_auc: float | None


class AlarmQuality(Plain, frozen=True, tag_field="task", tag="anomaly"):
    method: str
    # Those that are not known to be outliers, and the share of them that raise the alarm.
    rows: int
    alarm_rate: float | None
    interval: tuple[float, float] | None
    outliers: OutlierQuality | None

    def fits(self, task: str, n_outputs: int) -> bool:
        return task == "anomaly"


AnyQuality = Quality | NumberQuality | LabelQuality | AlarmQuality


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
