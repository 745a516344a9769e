"""Rows that carry several labels, each perhaps with its labeller's confidence."""

from ifthen.data.labels.given import has_several_labels, labels_of
from ifthen.data.labels.matrix import Labels

__all__ = ["Labels", "has_several_labels", "labels_of"]
