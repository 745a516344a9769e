"""A black box's answers as classes, where it may give probabilities instead."""

from typing import Any

import numpy as np
import pandas as pd

from ifthen.data.target import Target, target_of
from ifthen.messages import IfthenError, remark


def are_chances(answers: Any) -> bool:
    """Whether there is a value for each class, or else a probability of class 1."""
    if answers.ndim == 2 or answers.dtype.kind != "f":
        return bool(answers.ndim == 2)
    known = answers[~np.isnan(answers)]
    return bool(((known >= 0) & (known <= 1)).all() and (known != known.round()).any())


def likeliest(chances: Any, classes: Any, name: str) -> Target:
    """A row with a NaN has no answer. Without `classes`, they are numbered from 0."""
    if chances.ndim == 1:
        chances, classes = np.column_stack([1 - chances, chances]), None
    is_known = ~pd.isna(chances).any(axis=1)
    known = chances[is_known]
    if chances.dtype.kind not in "fiub" or not np.allclose(known.sum(axis=1), 1, atol=0.01):
        raise IfthenError(
            f"The oracle gave {chances.shape[1]} values for each row, which are not "
            "probabilities that add up to 1; it must give one class for each row."
        )
    is_named = classes is not None and len(classes) == chances.shape[1]
    labels = np.asarray(classes if is_named else range(chances.shape[1])).astype(object)
    return target_of(pd.Series(np.where(is_known, labels[chances.argmax(axis=1)], None), name=name))


def remark_on_chances() -> None:
    remark("The black box gives probabilities, so the tree imitates the likeliest class.")
