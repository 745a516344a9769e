"""Which rows are known to be outliers, however a column spells that."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from ifthen.data.raw import as_text
from ifthen.data.target import Numbers, Target, target_of
from ifthen.messages import IfthenError, find_name, listing, option, remark
from ifthen.rules.model import ANOMALY, Label, Task


@dataclass(frozen=True)
class Outliers(Numbers):
    """1 for a known outlier, 0 for a normal row, and NaN for a row of which it is not known."""

    task: ClassVar[Task] = "anomaly"
    # The class that marks an outlier in the column that is named.
    mark: Label | None = None

    @property
    def outputs(self) -> tuple[Label, ...]:
        return (ANOMALY,)


def no_outliers(n_rows: int) -> Outliers:
    return Outliers(None, np.zeros(n_rows))


def outliers_of(y: Any, n_rows: int, mark: Label | None = None) -> Outliers:
    """Without y every row is normal. Of -1 and 1, -1 is the outlier, as in predictions."""
    if isinstance(y, Outliers):
        return y
    if y is None:
        return no_outliers(n_rows)
    target = target_of(y)
    are_signs = all(c in (-1, 1) and not isinstance(c, bool) for c in target.classes)
    return outliers_in(target, -1 if are_signs and mark is None else mark)


def outliers_in(target: Target, mark: Label | None) -> Outliers:
    """The rows of the class `mark`, of which a batch may have none."""
    if mark is None:
        mark = _likely_mark(target)
    flags = [label == mark or as_text(label) == as_text(mark) for label in target.classes]
    if not any(flags) and len(flags) > 1:
        raise IfthenError(
            f"Outliers were marked {mark!r} in training, but these rows have "
            f"{listing(target.classes)}; name the outliers' class with {option('positive')}."
        )
    return Outliers(target.name, np.array([*flags, np.nan])[target.codes], mark)


def class_named(target: Target, name: Label) -> Label:
    names = list(map(as_text, target.classes))
    return target.classes[names.index(find_name(as_text(name), names, "class"))]


def _likely_mark(target: Target) -> Label | None:
    classes = target.classes
    if set(classes) <= {0, 1}:
        return True if any(isinstance(label, bool) for label in classes) else 1
    if ANOMALY in classes:
        return ANOMALY
    if len(classes) == 1:
        remark(f"Every row has the class {classes[0]!r}, so all are taken as normal.")
        return None
    rarest = classes[int(np.bincount(target.codes[target.codes >= 0]).argmin())]
    remark(
        f"The rarest class, {rarest!r}, is taken to mark the outliers; "
        f"{option('positive')} names another."
    )
    return rarest
