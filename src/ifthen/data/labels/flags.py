"""Labels that have a column each, filled with 0 and 1, yes and no, or ticks and blanks."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ifthen.data.labels.matrix import Labels, require_few
from ifthen.data.overrides import Overrides
from ifthen.data.raw import Raw, as_coded
from ifthen.data.readings import GAP_MARKERS
from ifthen.data.sources import Source
from ifthen.data.typist import TRUTH
from ifthen.messages import IfthenError, listing, option
from ifthen.rules.schema import category_key

_NO, _YES, _BLANK, _GAP = 0, 1, 2, 3
_MEANINGS = {
    **dict.fromkeys(GAP_MARKERS, _GAP),
    **{word: int(truth == "true") for word, truth in TRUTH.items()},
    **dict.fromkeys(("x", "✓", "✔", "present", "+1", "1,0"), _YES),
    **dict.fromkeys(("absent", "-1", "0,0"), _NO),
    **dict.fromkeys(("", "-", "\u2013", "\u2014"), _BLANK),
}


def flagged(source: Source, names: Sequence[str], overrides: Overrides | None = None) -> Labels:
    """Where no cell says no, a blank does. Otherwise it is a gap."""
    require_few(len(names))
    overrides = overrides or Overrides()
    cells = np.column_stack([_flags(source, name, overrides.gap_codes(name)) for name in names])
    if cells.size and (cells == _BLANK).all():
        raise IfthenError(f"No row has a value for {listing(names)}.")
    known = (cells < (_BLANK if (cells == _NO).any() else _GAP)).all(axis=1)
    return Labels(tuple(names), cells == _YES, np.asarray(known), "columns")


def are_flags(cells: Raw) -> bool:
    return all(category_key(value) in _MEANINGS for value in as_coded(cells).values)


def _flags(source: Source, name: str, gap_codes: Sequence[str]) -> NDArray[np.int8]:
    coded = as_coded(source.column(source.names.index(name)))
    meanings = _MEANINGS | dict.fromkeys(map(category_key, gap_codes), _GAP)
    found = [meanings.get(category_key(value), -1) for value in coded.values]
    flags = np.array([*found, _BLANK], np.int8)[coded.codes]
    if len(wrong := np.flatnonzero(flags < 0)):
        value = coded.values[coded.codes[wrong[0]]]
        is_graded = value.startswith(("0.", "0,"))
        remedy = f"; grades go in {option('confidence')}" if is_graded else ""
        raise IfthenError(
            f"A label's column holds 0 and 1, or yes and no, but {name!r} has "
            f"{listing([value])} in row {wrong[0] + 1:,}{remedy}."
        )
    return flags
