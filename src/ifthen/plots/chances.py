"""How good a model's probabilities are."""

from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes

from ifthen.data.raw import as_text
from ifthen.data.tables import conform_table
from ifthen.data.truth import rows_with_truth
from ifthen.messages import IfthenError, find_name
from ifthen.plots import canvas
from ifthen.rules import scoring
from ifthen.rules.model import Label, Model
from ifthen.rules.statistics import Truth
from ifthen.rules.table import Floats, Indices, Mask
from ifthen.rules.uncertainty import wilson_interval

_MOST_CURVES = 6
_MOST_POINTS = 300
_MOST_GROUPS = 10
# A point of fewer rows would be noise, and would tell of single rows.
LEAST_ROWS = 5


class Ranking(NamedTuple):
    """One class or label: which rows have it, how high they rank, and which are given it."""

    name: str
    colour: str
    actual: Mask
    chance: Floats
    given: Mask


def precision_recall(
    rules: Any, X: Any, y: Any, *, positive: Label | None = None, ax: Axes | None = None
) -> Axes:
    """The precision and recall of every cut-off, with a dot for the model's own decisions.

    Of two classes it shows the rarer, and otherwise the commonest six, unless `positive` names one.
    For detectors it shows the known outliers.
    """
    return draw_precision_recall(_rankings_on(canvas.model_of(rules), X, y, positive), ax)


def calibration(
    rules: Any, X: Any, y: Any, *, positive: Label | None = None, ax: Axes | None = None
) -> Axes:
    """Predicted probabilities against what happened, for the classes of `precision_recall`."""
    model = canvas.model_of(rules)
    if not model.has_probabilities:
        raise IfthenError("Only rules for classes or labels give probabilities to calibrate.")
    return draw_calibration(_rankings_on(model, X, y, positive), ax)


def position_of(model: Model, name: Label | None) -> int | None:
    names = list(map(as_text, model.outputs))
    return None if name is None else names.index(find_name(as_text(name), names, "class"))


def rankings(
    model: Model, scores: scoring.Scores, truth: Truth, positive: int | None
) -> list[Ranking]:
    """Those that some row has."""
    given = scores.per_row(scoring.decide(model, scores))
    if model.task == "anomaly":
        are_known, totals = truth.ravel() == 1, scoring.totals(model, scores)
        outliers = Ranking("Known outliers", canvas.colour(1), are_known, totals, given)
        return [outliers] if are_known.any() else []
    if model.picks_one:
        truth, given = (each[:, None] == np.arange(len(model.outputs)) for each in (truth, given))
    chances, sizes = scoring.probabilities(model, scores), truth.sum(axis=0)
    chosen = [at for at in np.argsort(-sizes, kind="stable")[:_MOST_CURVES] if sizes[at]]
    if positive is not None:
        chosen = [positive] if sizes[positive] else []
    elif model.picks_one and len(sizes) == 2:
        chosen = chosen[-1:]
    colours = canvas.colours_of(chosen)
    return [
        Ranking(
            canvas.plain(model.outputs[at]), colours[at], truth[:, at], chances[:, at], given[:, at]
        )
        for at in colours
    ]


def _rankings_on(model: Model, X: Any, y: Any, positive: Label | None) -> list[Ranking]:
    if not model.has_probabilities and model.task != "anomaly":
        raise IfthenError("Precision and recall are for classes, labels or known outliers.")
    table = conform_table(X, model.schema, model.tested_columns())
    table, truth, _ = rows_with_truth(model, table, y)
    found = rankings(model, scoring.score(model, table), truth, position_of(model, positive))
    if not found:
        raise IfthenError("No row has the class that is to be plotted.")
    return found


def draw_precision_recall(each: list[Ranking], ax: Axes | None) -> Axes:
    ax, entries = canvas.axis_for(ax), []
    for name, colour, actual, chance, given in each:
        (line,) = ax.step(*_curve(actual, chance), where="pre", color=colour)
        entries.append((name, line))
        if given.any():
            own = given[actual].mean(), actual[given].mean()
            ax.plot(*own, "o", color=colour, mec="white", ms=8, zorder=3, clip_on=False)
    entries.append(("As the rules decide", canvas.dot(canvas.GREY)))
    if len(each) == 1:
        guessing = ax.axhline(each[0].actual.mean(), color=canvas.GREY, ls=":", lw=1.2)
        entries.append(("Guessing", guessing))
    canvas.legend(ax, entries)
    return _in_unit_square(ax, "Recall: share of the real cases found", "Precision: share right")


def _curve(actual: Mask, chance: Floats) -> tuple[Floats, Floats]:
    """Recall and precision, from the highest cut-off down."""
    _, levels = np.unique(-chance, return_inverse=True)
    found, flagged = np.bincount(levels, actual).cumsum(), np.bincount(levels).cumsum()
    kept = np.linspace(0, len(found) - 1, min(len(found), _MOST_POINTS)).astype(np.intp)
    recall, precision = found[kept] / found[-1], found[kept] / flagged[kept]
    return np.append(0, recall), np.append(precision[0], precision)


def draw_calibration(each: list[Ranking], ax: Axes | None) -> Axes:
    ax, entries = canvas.axis_for(ax), []
    (ideal,) = ax.plot([0, 1], [0, 1], color=canvas.GREY, ls=":", lw=1.2)
    for name, colour, actual, chance, _ in each:
        tenths = np.minimum(chance * _MOST_GROUPS, _MOST_GROUPS - 1).astype(np.intp)
        sizes, said, seen = group_means(tenths, chance, actual)
        (line,) = ax.plot(said, seen, "o-", color=colour, ms=5, lw=1, clip_on=False)
        entries.append((name, line))
        low, high = np.reshape(list(map(wilson_interval, seen, sizes)), (-1, 2)).T
        ax.vlines(said, low, high, color=colour, alpha=0.35, lw=2)
    canvas.legend(ax, [*entries, ("Perfect", ideal)])
    return _in_unit_square(ax, "Probability that the rules give", "How often it was so")


def group_means(groups: Indices, *columns: Floats | Mask) -> list[Any]:
    """The size of each group that has enough rows, and then its mean of each column."""
    sizes = np.bincount(groups)
    kept = sizes >= LEAST_ROWS
    return [sizes[kept], *(np.bincount(groups, each)[kept] / sizes[kept] for each in columns)]


def _in_unit_square(ax: Axes, x: str, y: str) -> Axes:
    ax.set(xlim=(0, 1.02), ylim=(0, 1.03))
    canvas.in_percent(ax.xaxis, ax.yaxis)
    return canvas.label_axes(ax, x, y)
