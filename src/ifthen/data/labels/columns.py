"""Labels, and their confidences, from the columns of a table."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from ifthen.data.labels import confidences
from ifthen.data.labels.flags import flagged
from ifthen.data.labels.lists import listed, lists_in
from ifthen.data.labels.matrix import Labels
from ifthen.data.overrides import Overrides
from ifthen.data.raw import as_coded
from ifthen.data.sources import Source
from ifthen.messages import IfthenError, listing
from ifthen.rules.model import Label


def labels_in(
    source: Source,
    overrides: Overrides,
    targets: Sequence[str],
    confidence: Sequence[str] = (),
    known: Collection[Label] = (),
) -> Labels:
    """Several targets are a label each, and a single one lists them."""
    order = None
    if len(targets) > 1 or tuple(known) == tuple(targets):
        labels = flagged(source, targets, overrides)
    else:
        cells = as_coded(source.column(source.names.index(targets[0])))
        labels, order = listed(lists_in(cells, known, overrides.gap_codes(targets[0])), targets[0])
    if not confidence:
        return labels
    if order and len(confidence) == 1:
        lists = confidences.listed_in(source, confidence[0], overrides, order)
        given = confidences.beside(order, lists, len(labels.outputs))
    else:
        if order and known:
            labels = labels.among(tuple(known))
        if order and confidences.places_by_name(confidence, labels.outputs) is None:
            raise IfthenError(
                f"Cannot tell which labels {listing(confidence)} are for; name each after its "
                f"label, as in 'confidence {labels.outputs[0]}'."
            )
        given = confidences.in_columns(source, confidence, overrides, labels.outputs)
    return replace(confidences.with_confidence(labels, given), confidence_columns=tuple(confidence))
