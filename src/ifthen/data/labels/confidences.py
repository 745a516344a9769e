"""How sure the labeller was of each label, lined up with the labels."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from ifthen.data.labels.lists import Lists, split_cells
from ifthen.data.labels.matrix import Labels
from ifthen.data.overrides import Overrides
from ifthen.data.raw import as_coded, as_text
from ifthen.data.sources import Source, arrow_source
from ifthen.data.typist import Typist
from ifthen.messages import IfthenError, count, listing, name_key, remark
from ifthen.rules.model import Label
from ifthen.rules.schema import Column
from ifthen.rules.table import Floats


def with_confidence(labels: Labels, given: Floats) -> Labels:
    """`given` has a column for each label, or one for all. A gap is full confidence."""
    if len(given) != len(labels) or given.shape[1] not in (1, len(labels.outputs)):
        shape = labels.truth.shape
        raise IfthenError(f"The confidences have shape {given.shape}, and the labels {shape}.")
    if len(wrong := np.argwhere((given < 0) | (given > 1))):
        raise IfthenError(
            f"Confidences go from 0 to 1, or 0% to 100%, but row {wrong[0, 0] + 1:,} has "
            f"{as_text(given[tuple(wrong[0])])}."
        )
    strays = int(((given > 0) & ~labels.truth)[labels.known].sum())
    if strays and given.shape[1] > 1:
        remark(f"Took {count(strays, 'confidence')} as 0, since the row lacks that label.")
    return replace(labels, confidence=np.nan_to_num(given, nan=1) * labels.truth)


def in_columns(
    source: Source, names: Sequence[str], overrides: Overrides | None, labels: Sequence[Label]
) -> Floats:
    """One column serves all labels. Several go by the labels in their names, or else by order."""
    typist = Typist(source, overrides)
    places = places_by_name(names, labels) if source.named else None
    if places is None and len(names) not in (1, len(labels)):
        raise IfthenError(
            f"There are {count(len(names), 'confidence column')} for {listing(labels)}; give one "
            "for each label, or one for all."
        )
    read = [typist.conform(source.names.index(name), Column(name, "number")) for name in names]
    numbers = np.column_stack([*map(np.asarray, read)])
    if places is None:
        return numbers
    every = np.full((source.n_rows, len(labels)), np.nan)
    every[:, places] = numbers
    return every


def places_by_name(names: Sequence[str], labels: Sequence[Label]) -> list[int] | None:
    """Such names are the labels with one prefix or suffix, as in `conf_a` and `conf_b`."""
    keys, spelt = [name_key(as_text(label)) for label in labels], list(map(name_key, names))
    places = {key: at for at, key in enumerate(keys)}
    for key in sorted(keys, key=len, reverse=True) if len(names) > 1 else ():
        before, found, after = spelt[0].rpartition(key)
        rest = [name.removeprefix(before).removesuffix(after) for name in spelt]
        if found and len(set(rest) & places.keys()) == len(names):
            return [places[each] for each in rest]
    return None


def listed_in(source: Source, name: str, overrides: Overrides | None, order: Lists) -> Lists:
    """One column that lists each row's confidences, as in `0.9; 0.4`."""
    cells = as_coded(source.column(source.names.index(name)))
    sizes = np.array([len(each or ()) for each in order.distinct])[order.codes]
    for marks in (("|", ";"), ("|", ";", ","), ("|", ";", " ")):
        split = [*split_cells(cells.values, (), marks), []]
        # A comma may be a decimal mark, so it separates only if the counts call for that.
        if (np.array(list(map(len, split)))[cells.codes] == sizes)[sizes > 1].any():
            break
    else:
        split = [*([cell] for cell in cells.values), []]
    texts = pa.table({name: pa.array([text for each in split for text in each], pa.string())})
    numbers = Typist(arrow_source(texts), overrides).conform(0, Column(name, "number"))
    parts = np.split(np.asarray(numbers), np.cumsum(list(map(len, split)))[:-1])
    return Lists([part.tolist() for part in parts], cells.codes)


def beside(order: Lists, given: Lists, n_labels: int) -> Floats:
    """Each row's confidences follow its labels; a single one serves them all."""
    every = np.full((len(order.codes), n_labels), np.nan)
    for row, codes in enumerate(zip(order.codes.tolist(), given.codes.tolist(), strict=True)):
        places: Any = order.distinct[codes[0]]
        numbers: Any = given.distinct[codes[1]]
        if len(numbers) not in (0, 1, len(places)):
            found = f"{count(len(places), 'label')} and {count(len(numbers), 'confidence')}"
            raise IfthenError(f"Row {row + 1:,} has {found}.")
        if len(numbers):
            every[row, places] = numbers
    return every
