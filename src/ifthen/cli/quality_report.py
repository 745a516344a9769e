"""How well a model did, laid out for a terminal."""

from ifthen.cli.layout import print_paragraph, print_table
from ifthen.formats.quality_words import Grid, Headline, against_baseline, quality_words
from ifthen.rules.model import Model
from ifthen.rules.quality import AnyQuality, Fidelity, Quality


def print_quality(model: Model, quality: AnyQuality, heading: str) -> None:
    headlines, verdict, details = quality_words(model, quality)
    print()
    print_paragraph(heading, bold=True)
    _print_headlines(headlines)
    if verdict:
        print_paragraph(verdict)
    for detail in details:
        print()
        if isinstance(detail, Grid):
            print_table(detail.header, detail.rows, 0)
        else:
            print_paragraph(detail)


def print_against_baseline(
    model: Model, measure: str, figure: float, quality: Quality | Fidelity
) -> None:
    _print_headlines(against_baseline(model, measure, figure, quality))


def _print_headlines(lines: list[Headline]) -> None:
    names = max((len(line.name) for line in lines), default=0)
    # Every share has the room of 100.0%.
    figures = max((6 if "%" in line.figure else len(line.figure) for line in lines), default=0)
    for name, figure, note in lines:
        print_paragraph(f"{name:{names}}  {figure:>{figures}}  {note}")
