"""Categories: spellings of one value are brought together, and values are put in order."""

import re
import unicodedata
from collections.abc import Iterable

import numpy as np

from ifthen.data.readings import GAP_MARKERS
from ifthen.rules.schema import BOOLEANS, category_key
from ifthen.rules.table import Coded

_GENOTYPE = re.compile(r"(\w)[/|]?\1")


def tidy(coded: Coded, exact_case: bool, missing: Iterable[str] = ()) -> Coded:
    """One value for each key, in its commonest spelling; blanks and `missing` become gaps."""
    keys = [category_key(value, exact_case) for value in coded.values]
    gaps = {"", *(category_key(code, exact_case) for code in missing)}
    kept = sorted(key for key in dict.fromkeys(keys) if key not in gaps)
    if kept == keys:
        return Coded(coded.codes, tuple(map(_trimmed, coded.values)))
    spellings = dict(zip(keys, coded.values, strict=True))
    if len(spellings) < len(keys):
        by_use = sorted(zip((-coded.counts()).tolist(), coded.values, keys, strict=True))
        spellings = {key: value for _, value, key in reversed(by_use)}
    return recode(coded, keys, kept, tuple(_trimmed(spellings[key]) for key in kept))


def recode(coded: Coded, keys: list[str], kept: Iterable[str], values: tuple[str, ...]) -> Coded:
    """Give each value the position of its key in `kept`, or make it a gap."""
    positions = {key: position for position, key in enumerate(kept)}
    new_codes = np.array([*(positions.get(key, -1) for key in keys), -1], np.int32)
    return Coded(new_codes.take(coded.codes), values)


def case_twins(values: Iterable[str]) -> tuple[str, str] | None:
    """Two values that differ only in letter case or a final full stop, if there are any."""
    seen: dict[str, str] = {}
    for value in values:
        twin = seen.setdefault(category_key(value), value)
        if twin != value and category_key(twin, True) != category_key(value, True):
            return twin, value
    return None


def are_genotypes(values: Iterable[str]) -> bool:
    """In AA, Aa and aa, letter case is all that tells the values apart."""
    keys = set(map(category_key, values)) - GAP_MARKERS
    return all(map(_GENOTYPE.fullmatch, keys))


def are_booleans(keys: Iterable[str]) -> bool:
    distinct = set(keys)
    return bool(distinct) and distinct <= set(BOOLEANS)


def _trimmed(value: str) -> str:
    return unicodedata.normalize("NFC", value).strip()
