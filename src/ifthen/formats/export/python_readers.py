"""How an exported module reads its cells. This source is copied into it, less ifthen's imports."""

import math
import re
import unicodedata
from datetime import UTC, date, datetime

from ifthen.data.readings import GAP_MARKERS
from ifthen.data.typist import TRUTH
from ifthen.rules.schema import category_key

_NOTHING = {"nan", "nat", "<na>"}
_NUMERIC_DATE = re.compile(r"(\d{1,4})[/.-] ?(\d\d?)[/.-] ?(\d{1,4})[ t]?(.*)")


def read_cell(row: dict[str, object], name: str) -> object:
    """As in `predict`, a name's letter case and spacing matter only where they tell two apart."""
    if name in row:
        return row[name]
    alike = [own for own in row.keys() if category_key(str(own)) == category_key(name)]  # noqa: SIM118
    return row[alike[0] if len(alike) == 1 else name]


def _text(cell: object) -> str:
    """Empty for None, and for the NaN, NaT and NA of NumPy and pandas."""
    is_gap = cell is None or (not isinstance(cell, str) and str(cell).lower() in _NOTHING)
    return "" if is_gap else str(cell).strip()


def read_number(cell: object, gaps: list[object], decimal: str | None) -> float:
    text = unicodedata.normalize("NFKC", _text(cell)).lower()
    if text in ("true", "false") and not isinstance(cell, str):
        return float(text == "true")
    if text in GAP_MARKERS or text in gaps:
        return math.nan
    if isinstance(cell, str):
        text = re.sub(r"[$\xa3\xa5\u20a0-\u20bf)' \u2019]|usd|eur|gbp|chf", "", text)
        text = re.sub(r"[(\u2212]", "-", text).replace("%", "e-2")
        mark, rest = "[.]" if decimal == "," else ",", r"(\D.*)?" if decimal else r"\..*"
        if re.fullmatch(rf"[-+]?[1-9]\d?\d?({mark}\d\d\d?)*{mark}\d\d\d{rest}", text):
            text = re.sub(mark, "", text)
        text = text.replace(",", ".") if decimal == "," else text
    value = float(text if isinstance(cell, str) else cell)  # type: ignore[arg-type]
    return math.nan if value in gaps else value


def read_date(cell: object, gaps: list[object], order: str | None) -> float:
    """As seconds since 1970, in UTC."""
    text = _text(cell).lower()
    if text in GAP_MARKERS or text in gaps:
        return math.nan
    if (parts := _NUMERIC_DATE.fullmatch(text)) and (len(parts[1]) == 4 or order):
        year, month, day = map(int, parts.groups()[:3])
        if len(parts[1]) < 4:
            year, month, day = (day, month, year) if order == "dmy" else (day, year, month)
            year += 0 if year > 99 else 1900 if year > 68 else 2000
        time = re.sub(r"^(?=\d:)", "0", parts[4].upper() or "00:00")
        moment = datetime.fromisoformat(f"{date(year, month, day)}T{time}")
        seconds = (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
        return math.nan if seconds in gaps else seconds
    raise ValueError(f"Cannot read the date {cell!r}; give a datetime, or write it as 2024-01-31.")


def read_category(cell: object, gaps: list[str], exact: bool, typed: dict[str, str]) -> str | None:
    """`typed` has the categories that a loader's true, 7 or 09:30:00 stand for."""
    key = category_key(_text(cell), exact)
    if not isinstance(cell, str):
        key = typed.get(key.lower(), key.lower() if key in ("True", "False") else key)
    return None if not key or key in gaps else key


def read_boolean(cell: object, gaps: list[str]) -> str | None:
    key = category_key(_text(cell))
    return None if key in gaps else TRUTH.get(key)


def first(arms: list[tuple[bool, object]], otherwise: object) -> object:
    return next((value for holds, value in arms if holds), otherwise)
