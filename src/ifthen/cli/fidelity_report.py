"""How well a tree imitates a black box, laid out for a terminal."""

from ifthen.cli.layout import print_paragraph, print_table
from ifthen.cli.quality_report import print_against_baseline
from ifthen.formats import numerals
from ifthen.formats.numerals import share
from ifthen.formats.phrases import label
from ifthen.formats.quality_words import FIDELITY_VERDICTS
from ifthen.messages import count
from ifthen.rules.model import Model
from ifthen.rules.quality import Fidelity

_MOST_CLASSES = 20


def print_fidelity(model: Model) -> None:
    fidelity, queries = model.record.fidelity, model.record.queries
    print()
    if fidelity:
        _print_agreement(model, fidelity)
    else:
        print_paragraph("No rows were held out, so agreement with the black box is unknown.")
    if queries:
        print_paragraph(f"Queries: the black box was asked about {count(queries, 'row')}.")
    else:
        print_paragraph("Queries: none; the tree was learned from the given predictions.")
    if fidelity and (accuracies := fidelity.accuracies):
        print_paragraph(
            f"Against the true labels of {count(accuracies.rows, 'held-out row')}, the black box's "
            f"accuracy is {share(accuracies.oracle)} and the tree's {share(accuracies.tree)}. "
            "Both are flattered if the black box was trained on these rows."
        )


def _print_agreement(model: Model, fidelity: Fidelity) -> None:
    print_paragraph(f"Fidelity to the black box, on {fidelity.rows:,} held-out rows", bold=True)
    print_against_baseline(model, "Agreement", fidelity.agreement, fidelity)
    print_paragraph(FIDELITY_VERDICTS[fidelity.against_baseline])
    print()
    _print_classes(model, fidelity)
    print()


def _print_classes(model: Model, fidelity: Fidelity) -> None:
    sizes = [each.rows for each in fidelity.classes]
    given = sorted((at for at, size in enumerate(sizes) if size), key=lambda at: -sizes[at])
    rows = [
        [label(model.outputs[at]), numerals.rows(sizes[at]), share(fidelity.classes[at].recall)]
        for at in sorted(given[:_MOST_CLASSES])
    ]
    print_table(["Black box's answer", "Rows", "Agreement"], rows, 0)
    if rarer := given[_MOST_CLASSES:]:
        print_paragraph(f"And {count(len(rarer), 'rarer answer')}, which --json lists.")
