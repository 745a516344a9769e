"""A comparison, laid out for a terminal."""

from collections.abc import Callable
from typing import Any

import typer

from ifthen.cli import terminal
from ifthen.cli.layout import Row, print_paragraph, print_table
from ifthen.evaluation.comparing.comparison import Comparison
from ifthen.formats import numerals
from ifthen.formats.phrases import label
from ifthen.messages import count

_COLUMNS: dict[str, tuple[str, Callable[[float], str]]] = {
    "accuracy": ("Accuracy", numerals.share),
    "balanced_accuracy": ("Balanced", numerals.share),
    "average_precision": ("AP", "{:.3f}".format),
    "r2": ("R²", "{:.3f}".format),
    "rmse": ("RMSE", numerals.amount),
    "hamming_loss": ("Hamming loss", "{:.4f}".format),
    "micro_f1": ("Micro F1", "{:.3f}".format),
    "macro_f1": ("Macro F1", "{:.3f}".format),
    "rules": ("Rules", "{:,.1f}".format),
    "conditions": ("Conditions", "{:,.1f}".format),
    "seconds": ("Seconds", "{:,.2f}".format),
}
_MERITS = {"class": "accuracy", "number": "R²", "labels": "Hamming loss"}
_BASELINES = {"class": "the commonest class", "number": "the mean", "labels": "the usual labels"}


def print_comparison(result: Comparison) -> None:
    records = result.records()
    shown = [name for name in _COLUMNS if name in records[0]]
    print_paragraph(f"{count(result.rows, 'row')}, held out in {result.method}", bold=True)
    header = ["Learner", *(_COLUMNS[name][0] for name in shown)]
    print_table(header, [_row(record, shown) for record in records], 0)
    for line in _legend(result, records[0]):
        typer.secho(terminal.wrapped(line, "  "), dim=True)
    for record in records:
        if record["note"]:
            print_paragraph(f"{record['learner']}: {record['note']}")


def _row(record: dict[str, Any], shown: list[str]) -> Row:
    name = f"{'*' if record['best'] else ' '}{'~' if record['within_noise'] else ' '} "
    cells = ["-" if record[n] is None else _COLUMNS[n][1](record[n]) for n in shown]
    if record["status"] != "done":
        cells[0] = record["status"]
    return [name + record["learner"], *cells]


def _legend(result: Comparison, leader: dict[str, Any]) -> list[str]:
    merit = _MERITS[result.task]
    marks = [
        f"* No other rules beat it on both {merit} and conditions.",
        f"~ Its {merit} cannot be told apart from that of {leader['learner']}, the leader.",
    ]
    rare = "" if result.positive is None else label(result.positive)
    return [
        *marks * (leader["status"] == "done"),
        *[f"AP is the average precision for {rare}."] * bool(rare),
        f"Sizes and processor seconds are for one fold. The baseline always predicts "
        f"{_BASELINES[result.task]}; boosted trees show what a black box can reach.",
    ]
