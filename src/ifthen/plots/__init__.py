"""Matplotlib plots. Each draws on `ax`, or on a new figure, and returns the axis."""

from ifthen import extras

extras.require("report", "matplotlib")

from ifthen.plots.boxes import boxes  # noqa: E402
from ifthen.plots.chances import calibration, precision_recall  # noqa: E402
from ifthen.plots.learning import feature_heat_map, learning_curve, subgroups  # noqa: E402
from ifthen.plots.rules import coverage_and_precision  # noqa: E402
from ifthen.plots.sizes import accuracy_against_size  # noqa: E402
from ifthen.plots.trees import tree  # noqa: E402

__all__ = [
    "accuracy_against_size",
    "boxes",
    "calibration",
    "coverage_and_precision",
    "feature_heat_map",
    "learning_curve",
    "precision_recall",
    "subgroups",
    "tree",
]
