"""Du's experiment: what each optimisation pass does, for RIPPER and his two variants."""

from argparse import Namespace
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks import tables
from benchmarks.compare import by_table, compare
from benchmarks.learners.ours import Ours
from benchmarks.report import print_table

VARIANTS = {
    "original": {},
    "abridgment": {"abridge": True},
    "accuracy selection": {"selection": "accuracy"},
}
# Each run is a learner with a name of its own.
RUNS = {f"{variant} {passes}": (variant, passes) for variant in VARIANTS for passes in range(11)}
FORMATS = {"accuracy": ".4f", "gain": "+.2%", "rules": ".2f", "conditions per rule": ".2f"}
LENGTHS = {"up to 2": 2, "over 2, up to 3": 3, "over 3": np.inf}


def measure(options: Namespace) -> pd.DataFrame:
    learners = [
        Ours(name, "RipperClassifier", passes=passes, **VARIANTS[variant])
        for name, (variant, passes) in RUNS.items()
    ]
    return compare(learners, tables.SMALL, tables.ten_folds, options)


def show(figures: pd.DataFrame, options: Namespace) -> None:
    results = by_table(figures)
    results[["variant", "passes"]] = [RUNS[name] for name in results["learner"]]
    results["conditions per rule"] = results["conditions"] / results["rules"]
    for variant, rows in results.groupby("variant", sort=False):
        summary = rows.groupby("passes").mean(numeric_only=True)
        summary["gain"] = summary["accuracy"].pct_change()  # Relative, like Du's "profit".
        print_table(f"Passes: {variant}", summary, FORMATS)
    curves = convergence(results)
    for kind, accuracy in curves.items():
        print_table(f"Accuracy on {kind}", accuracy, ".4f")
    formats = {"tables": ".0f", "gain in points": "+.2f", "better": ".0f", "worse": ".0f"}
    print_table("Abridgment by rule length, over 1 to 10 passes", abridgment(results), formats)
    if options.plot:
        plot(curves, options.plot)


def convergence(results: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """Accuracy by passes and variant, for each kind of table."""
    return {
        f"mostly {kind} tables ({rows['table'].nunique()})": rows.pivot_table(
            "accuracy", "passes", "variant", sort=False
        )
        for kind, rows in results.groupby("kind")
    }


def abridgment(results: pd.DataFrame) -> pd.DataFrame:
    """Its gain over the original, with tables grouped by their rules' length before any pass."""
    accuracy = results.query("passes > 0").pivot_table("accuracy", "table", "variant")
    gain = 100 * (accuracy["abridgment"] - accuracy["original"]).round(9)
    unoptimised = results.query("passes == 0 and variant == 'original'").set_index("table")
    length = unoptimised["conditions per rule"]
    band = pd.cut(length, [0, *LENGTHS.values()], labels=list(LENGTHS))
    outcomes = pd.DataFrame({"tables": 1, "better": gain > 0, "worse": gain < 0})
    summary = outcomes.groupby(band, observed=True).sum()
    summary["gain in points"] = gain.groupby(band, observed=True).mean()
    return summary


def plot(curves: dict[str, pd.DataFrame], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(4.5 * len(curves), 3.5), dpi=150, layout="constrained")
    panels = figure.subplots(1, len(curves), sharey=True, squeeze=False)[0]
    for panel, (kind, accuracy) in zip(panels, curves.items(), strict=True):
        gain = 100 * (accuracy - accuracy.loc[0])
        panel.plot(gain, marker=".", label=list(gain.columns))
        panel.set(title=kind.capitalize(), xlabel="Optimisation passes", xticks=gain.index)
        panel.grid(alpha=0.3)
    panels[0].set_ylabel("Accuracy gained over no pass, points")
    panels[0].legend()
    figure.savefig(path)
