"""Dates as people write them, as seconds since 1970. Times with a zone become UTC."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ifthen.rules.table import Floats

_TIME = (
    r"(?:[ T]\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[AP]M)?(?: ?(?:Z|UTC|GMT|[+-]\d\d:?(?:\d\d)?))?)?"
)
OFFSET = r":\d\d(?:\.\d+)? ?[+-](?:0[1-9]|1\d)"
ZONES_REMARK = "Times with a zone are compared, and printed in rules, in UTC."
_MONTHS = ("JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC")
_MONTH = rf"((?:{'|'.join(_MONTHS)}))(?:[A-Z]*[YHLETR])?\.?"
_DAY, _YEAR = r"(\d{1,2})(?:ST|ND|RD|TH|\.)?", r"(\d{4}|\d\d)"
_GAP = r"(?:[/.-]|\. )"
_ISO = rf"^\d{{4}}-\d{{1,2}}-\d{{1,2}}{_TIME}$"
_YEAR_LAST = rf"^(\d{{1,2}}){_GAP}(\d{{1,2}}){_GAP}{_YEAR}({_TIME})$"

# Each rewrites one spelling as year-month-day.
_UNAMBIGUOUS = [
    (r"^(?:MON|TUE|WED|THU|FRI|SAT|SUN)[A-Z]*\.? ", ""),
    (rf"^(\d{{4}}){_GAP}(\d{{1,2}}){_GAP}(\d{{1,2}})", r"\1-\2-\3"),
    (rf"^{_DAY}[ /-]?{_MONTH}[ /-]?{_YEAR}({_TIME})$", r"Y\3-\2-\1\4"),
    (rf"^{_MONTH}[ /-]{_DAY}[ /-]{_YEAR}({_TIME})$", r"Y\3-\1-\2\4"),
    (r"^(\d{4})[/-](\d\d)$", r"\1-\2-01"),
    (r"^(\d\d?)/(\d{4})$", r"\2-\1-01"),
    (rf"^{_MONTH}[ /-](\d{{4}})$", r"\2-\1-01"),
    *((f"-{name}-", f"-{number}-") for number, name in enumerate(_MONTHS, 1)),
]
_ORDERS = {"dmy": r"Y\3-\2-\1\4", "mdy": r"Y\3-\1-\2\4"}
# Two-digit years run from 1969 to 2068, as in POSIX, so that they never depend on today's date.
_CENTURIES = [(r"^Y(69|[7-9]\d)-", r"19\1-"), (r"^Y(\d\d)-", r"20\1-"), ("^Y", "")]


def date_readings(texts: pa.Array) -> dict[str, Floats]:
    """The texts' values with the day first and with the month first; NaN where unreadable."""
    if not pc.all(pc.match_substring_regex(texts, _ISO)).as_py():
        texts = pc.utf8_upper(pc.utf8_normalize(texts, "NFKC"))
        texts = _rewrite(texts, [(r"[,\s]+", " "), *_UNAMBIGUOUS])
    if not pc.any(pc.match_substring_regex(texts, _YEAR_LAST)).as_py():
        return dict.fromkeys(_ORDERS, _read(texts))
    return {order: _read(_rewrite(texts, [(_YEAR_LAST, iso)])) for order, iso in _ORDERS.items()}


def seconds_of(moments: NDArray[Any]) -> Floats:
    since = moments.astype("datetime64[us]") - np.datetime64(0, "us")
    return np.asarray(since / np.timedelta64(1, "s"))


def moments_of(seconds: Floats) -> NDArray[Any]:
    return np.asarray(np.round(seconds * 1e6).astype("timedelta64[us]") + np.datetime64(0, "us"))


def _rewrite(texts: pa.Array, rewrites: list[tuple[str, str]]) -> pa.Array:
    for pattern, replacement in rewrites:
        texts = pc.replace_substring_regex(texts, pattern, replacement)
    return texts


def _read(texts: pa.Array) -> Floats:
    texts = _rewrite(texts, _CENTURIES)
    seconds = np.full(len(texts), np.nan)
    shaped = np.asarray(pc.match_substring_regex(texts, _ISO))
    worded = np.asarray(pc.match_substring_regex(texts, "[AP]M|UTC|GMT"))
    for chosen, layout in ((shaped & ~worded, "ISO8601"), (shaped & worded, "mixed")):
        if chosen.any():
            written = texts.filter(chosen).to_pandas()
            moments = pd.to_datetime(written, format=layout, utc=True, errors="coerce")
            seconds[chosen] = seconds_of(moments.dt.tz_localize(None).to_numpy())
    return seconds
