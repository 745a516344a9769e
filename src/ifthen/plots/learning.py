"""How a classifier system learned, and what it found."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from ifthen.messages import IfthenError, count
from ifthen.plots import canvas
from ifthen.rules.table import Floats

_MOST_BANDS = 300


def learning_curve(model: Any, *, measure: str | None = None, ax: Axes | None = None) -> Axes:
    """A fitted system's or agent's `history_`. `measure` names another column, such as "rules"."""
    history = _found(model, "history_", "a fitted classifier system or agent")
    if history.empty:
        raise IfthenError("Nothing has been learned yet, so there is no curve.")
    usual = next(name for name in ("score", "hamming_loss", "reward") if name in history)
    measure = measure or usual
    if measure not in history:
        raise IfthenError(f"The history has {', '.join(history.columns)}, and not {measure!r}.")
    ax, values, blue = canvas.axis_for(ax), history[measure], canvas.colour(0)
    name = measure.replace("_", " ").capitalize()
    if "iteration" in history:
        ax.plot(history["iteration"], values, color=blue, marker="o" * (len(values) < 30), ms=4)
    else:
        _draw_episodes(ax, values)
    if measure == "score":
        name = "R²" if canvas.model_of(model).task == "number" else "Accuracy"
    if name in ("Accuracy", "Hamming loss"):
        canvas.in_percent(ax.yaxis)
    ax.set_xlim(left=0)
    ax.xaxis.set_major_locator(MaxNLocator(5))
    canvas.in_numbers(ax.xaxis)
    return canvas.label_axes(ax, "Rows presented" if "iteration" in history else "Episode", name)


def _draw_episodes(ax: Axes, values: "pd.Series[float]") -> None:
    window, blue = max(len(values) // 25, 1), canvas.colour(0)
    episodes = np.arange(1, len(values) + 1)
    (each,) = ax.plot(episodes, values, color=blue, alpha=0.2, lw=0.6)
    (mean,) = ax.plot(episodes, values.rolling(window, min_periods=1).mean(), color=blue)
    canvas.legend(ax, {"Each episode": each, f"Mean of the last {window:,}": mean})


def feature_heat_map(model: Any, *, max_columns: int = 15, ax: Axes | None = None) -> Axes:
    """For the most important columns, the share of the population that tests each pair."""
    pairs = _found(model, "cooccurrence_", "a fitted classifier system")
    names = _leading(pd.Series(model.feature_importances_, model.rules_.schema.inputs), max_columns)
    shares = pairs.pivot_table("share", "first", "second").reindex(index=names, columns=names)
    cells = shares.fillna(0).to_numpy(np.float64)
    cells = np.where(np.eye(len(names)), np.nan, cells + cells.T)
    ax = canvas.axis_for(ax, (5.6, 4.6))
    _heat(ax, cells, names, "Share of the rules that test both")
    ax.set_yticks(range(len(names)), list(map(canvas.plain, names)), fontsize="small")
    return ax


def subgroups(
    model: Any, n_groups: int | None = None, *, max_columns: int = 15, ax: Axes | None = None
) -> Axes:
    """The training rows by subgroup, and each column's share in getting them right."""
    tracking = _found(model, "attribute_tracking_", "a fitted LCSClassifier or LCSRegressor")
    groups = model.subgroups(n_groups)
    if not groups:
        raise IfthenError("No rule did better than luck, so there are no subgroups.")
    explaining = [name for group in groups for name in group.columns]
    names = list(dict.fromkeys(explaining + _leading(tracking.sum(), max_columns)))[:max_columns]
    n_rows, bands = sum(len(group.rows) for group in groups), []
    for group in groups:
        # Rows go from the clearest members down, and neighbours are averaged to fit the picture.
        own = tracking.iloc[group.rows]
        in_order = own[names].to_numpy()[np.argsort(-own[list(group.columns)].sum(axis=1).values)]
        n_bands = min(max(_MOST_BANDS * len(own) // n_rows, 1), len(own))
        bands.append([part.mean(axis=0) for part in np.array_split(in_order, n_bands)])
    ax, ends = canvas.axis_for(ax, (5.6, 4.6)), np.cumsum(list(map(len, bands))) - 0.5
    _heat(ax, np.concatenate(bands), names, "Share in getting the row right")
    ax.hlines(ends[:-1], -0.5, len(names) - 0.5, color=canvas.colour(1), lw=1.5)
    labels = [f"Group {at}\n{count(len(g.rows), 'row')}" for at, g in enumerate(groups, 1)]
    ax.set_yticks(ends - np.array(list(map(len, bands))) / 2, labels, fontsize="small")
    return ax


def _found(model: Any, attribute: str, wanted: str) -> pd.DataFrame:
    if not hasattr(type(model), attribute) or not hasattr(model, "rules_"):
        raise IfthenError(f"This plot takes {wanted}, not this {type(model).__name__}.")
    frame: pd.DataFrame = getattr(model, attribute)
    return frame


def _leading(shares: "pd.Series[float]", most: int) -> list[str]:
    if not isinstance(most, int) or most < 1:
        raise IfthenError(f"max_columns must be a whole number from 1 up, not {most!r}.")
    return list(shares.nlargest(most).index)


def _heat(ax: Axes, cells: Floats, columns: list[str], meaning: str) -> None:
    highest = np.nan_to_num(cells).max() or 1
    image = ax.imshow(cells, "Blues", vmin=0, vmax=highest, aspect="auto", interpolation="none")
    slant: dict[str, Any] = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}
    ax.set_xticks(range(len(columns)), list(map(canvas.plain, columns)), fontsize="small", **slant)
    ax.tick_params(length=0)
    ax.set_facecolor(canvas.PALE)
    ax.spines[:].set_visible(False)
    # An inset, so that the user's other axes stay where they are.
    bar = ax.figure.colorbar(image, cax=ax.inset_axes((1.03, 0, 0.035, 1)), label=meaning)
    bar.ax.spines[:].set_visible(False)
    canvas.in_percent(bar.ax.yaxis)
