"""Labels, and their confidences, from the columns of a table."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from ifthen.data.labels import confidences
from ifthen.data.labels.flags import are_flags, flagged
from ifthen.data.labels.lists import Lists, listed, lists_in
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
    """Several targets are a label each, and so is one of 0 and 1. Any other lists labels."""
    cells = source.column(source.names.index(targets[0]))
    if set(confidence) == set(targets) and (len(targets) > 1 or isinstance(cells, np.ndarray)):
        labels = confidences.graded(source, targets, overrides)
    elif both := set(targets) & set(confidence):
        raise IfthenError(f"Column {min(both)!r} cannot be both a label and a confidence.")
    elif len(targets) > 1 or (targets[0] in known if known else are_flags(cells)):
        labels = flagged(source, targets, overrides)
        if confidence:
            given = confidences.in_columns(source, confidence, overrides, labels.outputs)
            labels = confidences.with_confidence(labels, given)
    else:
        lists = lists_in(as_coded(cells), known, overrides.gap_codes(targets[0]))
        labels, order = listed(lists, targets[0])
        if confidence:
            labels = _beside_lists(source, overrides, confidence, labels, order, tuple(known))
    return replace(labels, confidence_columns=tuple(confidence))


def _beside_lists(
    source: Source,
    overrides: Overrides,
    names: Sequence[str],
    labels: Labels,
    order: Lists,
    known: tuple[Label, ...],
) -> Labels:
    if confidences.places_by_name(names, known or labels.outputs) is not None:
        labels = labels.among(known) if known else labels
        given = confidences.in_columns(source, names, overrides, labels.outputs)
    elif len(names) == 1:
        lists = confidences.listed_in(source, names[0], overrides)
        given = confidences.beside(order, lists, len(labels.outputs))
    else:
        raise IfthenError(
            f"Cannot tell which labels {listing(names)} are for; name each after its label, as in "
            "conf_sport."
        )
    return confidences.with_confidence(labels, given)
