"""A model, laid out for a terminal."""

import typer

from ifthen.cli import terminal
from ifthen.cli.fidelity_report import print_fidelity
from ifthen.cli.layout import print_paragraph
from ifthen.cli.quality_report import print_quality
from ifthen.cli.rule_table import Records, print_rule_table
from ifthen.formats import model_words
from ifthen.rules.model import Model, Record


def print_model(model: Model) -> None:
    print_paragraph(model_words.inputs(model))
    if target := model_words.target(model):
        print_paragraph(target)
    imitates = model.record.queries is not None
    print_rules(model, "training figures", "Agreement" if imitates else "Precision")
    if importances := model_words.importances(model.record):
        print()
        print_paragraph(importances)
    if quality := model.record.held_out:
        print_quality(model, quality, f"Held out: {quality.method}")
    if imitates:
        print_fidelity(model)


def print_rules(
    model: Model, figures_from: str, rightness: str = "Precision", records: Records | None = None
) -> None:
    print()
    print_paragraph(model_words.size(model), bold=True)
    print_rule_table(model, figures_from if model.training else "", rightness, records)
    if footnote := model_words.footnote(model):
        typer.secho(terminal.wrapped(footnote), dim=True)
    for sentence in model_words.decisions(model):
        print_paragraph(sentence)


def print_record(record: Record) -> None:
    if sentences := list(model_words.making(record)):
        print()
        print_paragraph("How it was made", bold=True)
    for sentence in sentences:
        print_paragraph(sentence)
