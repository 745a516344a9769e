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
from ifthen.messages import IfthenError, count, listing, option
from ifthen.rules.schema import category_key

_NO, _YES, _BLANK, _GAP = 0, 1, 2, 3
_MEANINGS = {
    **dict.fromkeys(GAP_MARKERS, _GAP),
    **{word: int(truth == "true") for word, truth in TRUTH.items()},
    **dict.fromkeys(("x", "✓", "✔", "✔\ufe0f", "✅", "present", "+1", "1,0"), _YES),
    **dict.fromkeys(("absent", "-1", "0,0"), _NO),
    **dict.fromkeys(("", "-", "\u2013", "\u2014"), _BLANK),
}


def flagged(source: Source, names: Sequence[str], overrides: Overrides | None = None) -> Labels:
    require_few(len(names))
    overrides = overrides or Overrides()
    cells = np.column_stack([_flags(source, name, overrides.gap_codes(name)) for name in names])
    return Labels(tuple(names), cells == _YES, np.asarray((cells != _GAP).all(axis=1)), "columns")


def are_flags(cells: Raw) -> bool:
    return all(category_key(value) in _MEANINGS for value in as_coded(cells).values)


def says_yes(value: str) -> bool:
    return _MEANINGS.get(category_key(value)) == _YES


def _flags(source: Source, name: str, gap_codes: Sequence[str]) -> NDArray[np.int8]:
    coded = as_coded(source.column(source.names.index(name)))
    meanings = _MEANINGS | dict.fromkeys(map(category_key, gap_codes), _GAP)
    found = [meanings.get(category_key(value), -1) for value in coded.values]
    flags = np.array([*found, _BLANK], np.int8)[coded.codes]
    if len(wrong := np.flatnonzero(flags < 0)):
        value = coded.values[coded.codes[wrong[0]]]
        is_graded = value.startswith(("0.", "0,"))
        remedy = (
            f"; if those are grades, give them as {option('confidence')} too" if is_graded else ""
        )
        raise IfthenError(
            f"A label's column holds 0 and 1, or yes and no, but {name!r} has "
            f"{listing([value])} in row {wrong[0] + 1:,}{remedy}."
        )
    return _without_blanks(flags, name)


def _without_blanks(flags: NDArray[np.int8], name: str) -> NDArray[np.int8]:
    """Where no cell says no, a blank does. Beside many that do, it is a gap."""
    n_no, n_blank = np.count_nonzero(flags == _NO), np.count_nonzero(flags == _BLANK)
    if 0 < n_no < n_blank:
        raise IfthenError(
            f"Column {name!r} says no in {count(int(n_no), 'row')} and is blank in "
            f"{n_blank:,}; write 0 where the label is absent, and ? where that is not known."
        )
    flags[flags == _BLANK] = _GAP if n_no else _NO
    return flags
