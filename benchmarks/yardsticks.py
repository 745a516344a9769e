"""Each of our learners beside the peers that it is meant to match."""

from collections.abc import Callable

import pandas as pd

from benchmarks.learners import LEARNERS, YARDSTICKS
from benchmarks.report import print_table

FORMATS = {"accuracy gap": "+.4f", "rules ratio": ".2f", "conditions ratio": ".2f", "speed": ".2f"}


def in_run(results: pd.DataFrame) -> dict[str, list[str]]:
    """Each yardstick in `results` with its learners there, all by their printed names."""
    ran = set(results["learner"])
    names = {key: learner.name for key, learner in LEARNERS.items() if learner.name in ran}
    return {
        names[yardstick]: present
        for yardstick, keys in YARDSTICKS.items()
        if yardstick in names and (present := [names[key] for key in keys if key in names])
    }


def show_ratios(title: str, results: pd.DataFrame, average: Callable) -> None:
    """One row for each pair; `average` takes sizes and seconds over the tables that both ran."""
    figures = results.set_index(["learner", "table"]).sort_index()
    rows = {
        f"{learner} against {yardstick}": ratios(
            figures.loc[learner], figures.loc[yardstick], average
        )
        for yardstick, learners in in_run(results).items()
        for learner in learners
    }
    if rows:
        print_table(title, pd.DataFrame(rows).T.rename_axis("pair"), FORMATS)


def ratios(ours: pd.DataFrame, theirs: pd.DataFrame, average: Callable) -> dict[str, float]:
    ours, theirs = ours.align(theirs, join="inner")
    return {
        "accuracy gap": (ours["accuracy"] - theirs["accuracy"]).mean(),
        "rules ratio": average(ours["rules"]) / average(theirs["rules"]),
        "conditions ratio": average(ours["conditions"]) / average(theirs["conditions"]),
        "speed": average(theirs["seconds"]) / average(ours["seconds"]),
    }
