"""Numbers as people write them: 1,234.5 and 1.234,5, $2.39, 12% and (40)."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ifthen.rules.table import Floats

_CURRENCY = r"\p{Sc}|USD|EUR|GBP|CHF"


def _pattern(mark: str, grouping: str) -> str:
    # Groups of two are the Indian way: 12,34,567.
    grouped = rf"[1-9]\d{{0,2}}(?:(?:{grouping}\d{{3}})*|(?:{grouping}\d\d)*){grouping}\d{{3}}"
    digits = rf"(?:\d+|{grouped})(?:{mark}\d*)?|{mark}\d+"
    return rf"^[+-]?(?:(?:{digits})(?:[eE][+-]?\d+)?|(?i:inf|infinity))$"


_GROUPING = {".": "[, '\u2019]", ",": "[. '\u2019]"}
_PATTERNS = {mark: _pattern(f"[{mark}]", grouping) for mark, grouping in _GROUPING.items()}


def number_readings(texts: pa.Array, expected: str | None = None) -> dict[str, Floats]:
    """The texts' values under each decimal mark that could be meant; NaN where unreadable."""
    try:
        plain = np.asarray(texts.cast(pa.float64()))
    except pa.ArrowInvalid:
        bare = _undecorated(texts)
        return {mark: _read(bare, mark) for mark in _PATTERNS}
    # One value such as 2.5 rules out the comma, and it nearly always comes early.
    if (
        expected != ","
        and not pc.all(pc.match_substring_regex(texts[:1000], _PATTERNS[","])).as_py()
    ):
        return {".": plain}
    return {".": plain, ",": _read(texts, ",") if contain(texts, r"\.") else plain}


def are_codes(texts: pa.Array) -> bool:
    """Whether digits would be changed by reading them as numbers, as 007 would."""
    return contain(texts, r"^(?:0\d+|\d{17,})$")


def contain(texts: pa.Array, pattern: str) -> bool:
    return bool(pc.any(pc.match_substring_regex(texts, pattern)).as_py())


def _undecorated(texts: pa.Array) -> pa.Array:
    texts = pc.replace_substring(pc.utf8_normalize(texts, "NFKC"), "\u2212", "-")
    currencies = pc.extract_regex(texts, f"(?P<sign>{_CURRENCY})").drop_null()
    # Amounts in different currencies cannot be compared, so they stay unreadable.
    if len(pc.unique(currencies.field("sign"))) == 1:
        texts = pc.replace_substring_regex(texts, rf"^([-+(]?)(?:{_CURRENCY}) ?", r"\1")
        texts = pc.replace_substring_regex(texts, rf" ?(?:{_CURRENCY})(\)?)$", r"\1")
    texts = pc.replace_substring_regex(texts, r"^\((.*)\)$|^(.*\d)-$", r"-\1\2")
    # A spreadsheet holds 12% as 0.12, and its exports must agree with it.
    return pc.replace_substring_regex(texts, r" ?%$", "e-2")


def _read(texts: pa.Array, mark: str) -> Floats:
    readable = pc.if_else(pc.match_substring_regex(texts, _PATTERNS[mark]), texts, None)
    ungrouped = pc.replace_substring_regex(readable, _GROUPING[mark], "")
    numbers = pc.replace_substring(ungrouped, ",", ".").cast(pa.float64())
    return np.asarray(numbers.fill_null(np.nan))
