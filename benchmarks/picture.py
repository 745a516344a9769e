"""Accuracy against size, with scored rules as a curve and the other learners as points."""

from pathlib import Path

import pandas as pd

from benchmarks.learners import LEARNERS, SCORED_CURVE

OURS, OTHERS = "#0b62a4", "#555555"
CURVE = {learner.name: str(learner.settings["max_conditions"]) for learner in SCORED_CURVE.values()}
MARKED = {LEARNERS["scored"].name: "default", LEARNERS["scored-accurate"].name: "accurate"}
LINE = LEARNERS["lightgbm"].name  # Too large for the axis.


def accuracy_against_size(summaries: dict[str, pd.DataFrame], path: Path) -> None:
    """One panel for each title, from a frame of each learner's mean conditions and accuracy."""
    from matplotlib.figure import Figure
    from matplotlib.ticker import LogLocator

    figure = Figure(figsize=(5.5 * len(summaries), 5), dpi=100, layout="constrained")
    panels = figure.subplots(1, len(summaries), squeeze=False)[0]
    for panel, (title, summary) in zip(panels, summaries.items(), strict=True):
        draw(panel, summary[["conditions", "accuracy"]])
        panel.set(title=title, xscale="log", xlabel="Mean conditions", ylabel="Mean accuracy")
        panel.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        panel.xaxis.set_major_formatter("{x:,.0f}")
        panel.margins(x=0.12, y=0.08)
        panel.spines[["top", "right"]].set_visible(False)
        panel.grid(alpha=0.25)
        panel.legend(loc="lower right", bbox_to_anchor=(1, 0.12), fontsize=9)
    figure.savefig(path)


def draw(panel, points: pd.DataFrame) -> None:
    curve = points.filter(list(CURVE), axis=0).rename(CURVE)
    marked = points.filter(list(MARKED), axis=0).rename(MARKED)
    others = points.drop([*CURVE, *MARKED, LINE], errors="ignore")
    mark(panel, curve, "o-", OURS, (4, -11), label="Scored rules, by max_conditions")
    mark(panel, marked, "D", OURS, (-6, 0), label="Scored rules, by penalty", mfc="white")
    mark(panel, others, "s", OTHERS, (6, -1))
    if LINE in points.index:
        conditions, accuracy = points.loc[LINE]
        label = f"{LINE}, {conditions:,.0f} conditions"
        panel.axhline(accuracy, color=OTHERS, linestyle="--", linewidth=0.8, label=label, zorder=1)


def mark(panel, points: pd.DataFrame, style: str, color: str, offset: tuple, **settings) -> None:
    panel.plot(*points.to_numpy().T, style, color=color, markersize=5, **settings)
    text = {"ha": "left" if offset[0] > 0 else "right", "size": 9, "color": color}
    text["bbox"] = {"facecolor": "white", "linewidth": 0, "pad": 0}
    for name, point in points.iterrows():
        panel.annotate(name, tuple(point), offset, textcoords="offset points", **text)
