"""Columns that name rows rather than describe them. Rules on these would only memorise."""

import re

import numpy as np

from ifthen.rules.schema import Column
from ifthen.rules.table import Coded, Floats, Values

_FEW_VALUES = 20
_LONG_TEXT = 40
_ID_NAME = re.compile(r"(?i:(?:^|[\W_])(?:id|uuid|guid)$|^id[\W_])|[a-z](?:Id|ID)$")
_COUNTER_NAME = re.compile(
    r"(?i)(?:id|index|key|no\.?|nr|num|number|row|rownames|serial|#|^x0|^unnamed: 0)$"
)


def reason_to_set_aside(column: Column, values: Values, named: bool) -> str | None:
    if isinstance(values, Coded):
        return _text_reason(column.name, values)
    if named and column.kind == "number" and _is_numeric_identifier(column.name, values):
        return "an identifier"
    return None


def _text_reason(name: str, coded: Coded) -> str | None:
    if len(coded.values) < _FEW_VALUES // 2:
        return None
    uses = coded.counts()
    n_distinct, n_known = np.count_nonzero(uses), int(uses.sum())
    if n_distinct <= _FEW_VALUES:
        return "an identifier" if n_distinct == n_known >= _FEW_VALUES // 2 else None
    texts = [text for text, used in zip(coded.values, uses, strict=True) if used][:1000]
    is_long = n_distinct > 5 * _FEW_VALUES and np.mean(list(map(len, texts))) > _LONG_TEXT
    if 2 * n_distinct > n_known or is_long or _ID_NAME.search(name):
        is_prose = np.mean([text.count(" ") for text in texts]) >= 2
        return "free text" if is_prose else "an identifier"
    return None


def _is_numeric_identifier(name: str, values: Floats) -> bool:
    # Numbers alone prove nothing: ages from 1 to 60 look just like row numbers.
    is_called_id = bool(_ID_NAME.search(name))
    if not is_called_id and not _COUNTER_NAME.search(name):
        return False
    distinct = np.unique(values[~np.isnan(values)])
    if len(distinct) < 2 or (distinct != np.round(distinct)).any():
        return False
    if is_called_id:
        return len(distinct) > _FEW_VALUES or len(distinct) == len(values)
    return len(distinct) == len(values) and bool(np.ptp(distinct) == len(values) - 1)
