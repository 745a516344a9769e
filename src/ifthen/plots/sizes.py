"""What size buys."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import NullLocator

from ifthen.messages import IfthenError
from ifthen.plots import canvas

_MEASURES = {
    "accuracy": "Held-out accuracy",
    "rmse": "Held-out RMSE (lower is better)",
    "hamming_loss": "Held-out Hamming loss (lower is better)",
}


def accuracy_against_size(result: Any, *, ax: Axes | None = None) -> Axes:
    """The result of `ifthen.size_curve` or `ifthen.compare`, or its `to_frame()`."""
    frame = result.to_frame() if hasattr(result, "to_frame") else result
    columns = frame.columns if isinstance(frame, pd.DataFrame) else ()
    measure = next((name for name in _MEASURES if name in columns), None)
    if measure is None or "conditions" not in columns:
        raise IfthenError("Expected the result of ifthen.size_curve or ifthen.compare.")
    frame = frame.set_index("learner") if "learner" in frame else frame
    # A learner that failed has no figure.
    frame = frame.astype({measure: float, "conditions": float}).dropna(subset=measure)
    ax = canvas.axis_for(ax)
    _size_axis(ax, frame["conditions"].fillna(0))
    if measure != "rmse":
        canvas.in_percent(ax.yaxis)
    (_draw_learners if "best" in frame else _draw_curve)(ax, frame, measure)
    return canvas.label_axes(ax, "Conditions in all the rules", _MEASURES[measure])


def _size_axis(ax: Axes, sizes: "pd.Series[float]") -> None:
    """Logarithmic, with room for a model that has no conditions."""
    low, high = min(sizes, default=0), max([*sizes, 2])
    ax.set_xscale("symlog", linthresh=1, linscale=0.3)
    steps = (1, 2, 5) if high < 1000 else (1,)
    ax.set_xticks([0, *(step * 10**power for power in range(8) for step in steps)])
    ax.xaxis.set_minor_locator(NullLocator())
    canvas.in_numbers(ax.xaxis)
    ax.set_xlim(low / 1.3 if low else -0.3, high * 1.5)


def _draw_curve(ax: Axes, frame: pd.DataFrame, measure: str) -> None:
    frame, blue = frame.sort_values("conditions", kind="stable"), canvas.colour(0)
    (line,) = ax.plot(frame["conditions"], frame[measure], "o-", color=blue)
    band = ax.fill_between(frame["conditions"], frame["low"], frame["high"], alpha=0.15, fc=blue)
    canvas.legend(ax, {"Scored rules": line, "95% interval": band})


def _draw_learners(ax: Axes, frame: pd.DataFrame, measure: str) -> None:
    sized = frame.dropna(subset="conditions")
    is_best, blue = sized["best"].astype(bool), canvas.colour(0)
    best, others = sized[is_best].sort_values("conditions"), sized[~is_best]
    ax.step(best["conditions"], best[measure], where="post", color=blue, alpha=0.35)
    entries: dict[str, Any] = {
        "Unbeaten for its size": ax.scatter(best["conditions"], best[measure], c=blue, zorder=3),
        "Others": ax.scatter(
            others["conditions"], others[measure], fc="white", ec=canvas.GREY, zorder=3
        ),
    }
    # A black box has no size, so it is a level to reach.
    for at, (name, level) in enumerate(frame[frame["conditions"].isna()][measure].items(), 1):
        entries[canvas.plain(name)] = ax.axhline(level, ls="--", lw=1, color=canvas.colour(at))
    canvas.legend(ax, entries)
    ax.margins(y=0.1)
    in_order = pd.concat([best, others])
    names = map(canvas.plain, in_order.index)
    canvas.name_points(ax, list(zip(names, in_order["conditions"], in_order[measure], strict=True)))
