"""Summaries of many rows, in which no single row can be seen."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from ifthen.plots import canvas
from ifthen.plots.chances import LEAST_ROWS, group_means
from ifthen.rules.table import Floats, Mask

_MOST_BARS = 12


def draw_bars(shares: dict[str, float], meaning: str, ax: Axes) -> Axes:
    ax, names = canvas.axis_for(ax), sorted(shares, key=lambda name: -shares[name])[:_MOST_BARS]
    ax.barh(range(len(names)), [shares[name] for name in names], 0.65, color=canvas.colour(0))
    ax.set_yticks(range(len(names)), [canvas.plain(name, 22) for name in names])
    ax.invert_yaxis()
    ax.tick_params(axis="y", length=0)
    canvas.in_percent(ax.xaxis)
    ax.grid(axis="x", color=canvas.PALE, linewidth=0.6)
    more = f" (the top {len(names)} of {len(shares):,})" * (len(shares) > len(names))
    return canvas.label_axes(ax, meaning + more, "", grid=False)


def draw_histogram(values: Floats, meaning: str, ax: Axes) -> Axes:
    ax, edges = canvas.axis_for(ax), _edges(values)
    ax.stairs(_shares(values, edges), edges, fill=True, color=canvas.colour(0), alpha=0.85)
    return _as_shares_of_rows(ax, meaning)


def draw_scores(totals: Floats, are_outliers: Mask, cutoff: float, ax: Axes) -> Axes:
    ax, edges = canvas.axis_for(ax), _edges(totals, cutoff)
    kinds = {"Other rows" if are_outliers.any() else "Rows": ~are_outliers}
    kinds["Known outliers"] = are_outliers
    entries = [
        (name, ax.stairs(_shares(totals[rows], edges), edges, fill=True, color=shade, alpha=0.6))
        for (name, rows), shade in zip(kinds.items(), canvas.COLOURS, strict=False)
        if rows.any()
    ]
    canvas.legend(ax, [*entries, ("Alarm from here", ax.axvline(cutoff, color="black", ls="--"))])
    return _as_shares_of_rows(ax, "Anomaly score")


def draw_fit(predicted: Floats, actual: Floats, name: str, ax: Axes) -> Axes:
    """Rows are grouped by their predictions, and each group is one point."""
    n_groups = max(min(len(actual) // (2 * LEAST_ROWS), 15), 1)
    cuts = np.quantile(predicted, np.linspace(0, 1, n_groups + 1)[1:-1])
    _, said, seen, squares = group_means(
        cuts.searchsorted(predicted), predicted, actual, (actual - actual.mean()) ** 2
    )
    spread = np.sqrt(np.maximum(squares - (seen - actual.mean()) ** 2, 0))
    ax, blue = canvas.axis_for(ax), canvas.colour(0)
    bars = ax.vlines(said, seen - spread, seen + spread, color=blue, alpha=0.35, lw=2)
    (dots,) = ax.plot(said, seen, "o", color=blue, ms=5)
    centre = float(predicted.mean())
    ideal = ax.axline((centre, centre), slope=1, color=canvas.GREY, ls=":", lw=1.2)
    canvas.legend(ax, {"Mean of a group": dots, "Usual spread": bars, "Perfect": ideal})
    ax.xaxis.set_major_locator(MaxNLocator(5))
    canvas.in_numbers(ax.xaxis)
    canvas.in_numbers(ax.yaxis)
    return canvas.label_axes(ax, f"Predicted {canvas.plain(name)}", f"True {canvas.plain(name)}")


def _edges(values: Floats, *marks: float) -> Floats:
    """Round numbers, within which the extremes count under the outermost bars."""
    ends = [*np.quantile(values, [0.005, 0.995]), *marks]
    room = (max(ends) - min(ends)) / 20 or abs(ends[0]) / 10 or 1
    return np.array(MaxNLocator(24, steps=[1, 2, 5, 10]).tick_values(min(ends), max(ends) + room))


def _shares(values: Floats, edges: Floats) -> Floats:
    sizes, _ = np.histogram(values.clip(edges[0], edges[-1]), edges)
    return np.asarray(sizes / len(values))


def _as_shares_of_rows(ax: Axes, meaning: str) -> Axes:
    ax.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    canvas.in_numbers(ax.xaxis)
    canvas.in_percent(ax.yaxis)
    return canvas.label_axes(ax, meaning, "Share of the rows")
