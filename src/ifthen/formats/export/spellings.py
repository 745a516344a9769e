"""How a column's values and gaps may be spelt once another system has loaded its file."""

import re
import unicodedata
from contextlib import suppress
from functools import cache

import numpy as np

from ifthen.data.readings import GAP_MARKERS
from ifthen.data.typist import TRUTH, code_values
from ifthen.rules.conditions import Category
from ifthen.rules.model import Model
from ifthen.rules.schema import Column, category_key

_ASCII_LOWER = {code: code + 32 for code in range(ord("A"), ord("Z") + 1)}


class Spellings:
    """Other systems trim a text, space it evenly, drop a final stop and lower at least A to Z."""

    def __init__(self, model: Model) -> None:
        self._columns = model.schema.by_name()
        self._keys = {
            name: {category_key(value, column.exact_case) for value in column.categories}
            for name, column in self._columns.items()
        }
        for test in model.tests():
            if isinstance(test, Category):
                exact = self._columns[test.column].exact_case
                self._keys[test.column].update(category_key(v, exact) for v in test.values)
        self.typed = cache(self._typed)

    def of(self, name: str, values: tuple[str, ...]) -> list[str]:
        """What these categories may have become."""
        column = self._columns[name]
        if column.kind == "boolean":
            return [text for value in values for text in _truths(value)]
        found = [text for value in values for text in _cases(value, column.exact_case)]
        keys = {category_key(value, column.exact_case) for value in values}
        found += [text for text, key in self.typed(name).items() if key in keys]
        return list(dict.fromkeys(found))

    def _typed(self, name: str) -> dict[str, str]:
        """A loader may take yes for true, or 007 for 7, but never for another of the categories."""
        keys = self._keys[name]
        are_answers = len(keys) <= 2 and all(key.lower() in TRUTH for key in keys)
        return {
            text: key
            for key in sorted(keys)
            for text in (
                *_retyped(key),
                *(_truths(TRUTH[key.lower()], True) if are_answers else ()),
            )
            if (own := category_key(text)) == key or own not in keys
        }

    def gaps(self, name: str) -> list[str]:
        column = self._columns[name]
        codes = [text for code in column.missing for text in _cases(code, column.exact_case)]
        return list(dict.fromkeys(["", *codes, *(n for code in codes for n in _retyped(code))]))


def gap_words(column: Column) -> list[str]:
    """The texts, in lower case, that stand for a gap among numbers or dates."""
    return sorted(GAP_MARKERS | {code.strip().lower() for code in column.missing})


def gap_values(column: Column) -> list[float]:
    """The numbers, or seconds, that stand for a gap."""
    if not column.missing:
        return []
    return [float(value) for value in code_values(column) if np.isfinite(value)]


def _truths(truth: str, retyped: bool = False) -> list[str]:
    digit = str(int(truth == "true"))
    words = [truth, digit] if retyped else [word for word in TRUTH if TRUTH[word] == truth]
    return [*words, f"{digit}.0"]


def _cases(value: str, exact: bool) -> list[str]:
    """Beyond ASCII, systems differ in what they lower, so each usual case is listed."""
    text = " ".join(value.split())
    forms = [text, *(unicodedata.normalize(form, text) for form in ("NFKC", "NFD"))]
    if exact:
        return list(dict.fromkeys(forms))
    cased = [each for form in forms for each in (form, form.upper(), form.lower(), form.title())]
    lowered = [each for form in cased for each in _lowerings(form)]
    return list(dict.fromkeys(each.removesuffix(".") or each for each in lowered))


def _lowerings(text: str) -> list[str]:
    """Letter by letter, İ gives no dot of its own and a last Σ no final form."""
    return [text.lower(), text.translate(_ASCII_LOWER), "".join(each.lower()[0] for each in text)]


def _retyped(key: str) -> list[str]:
    """What a loader makes of a category that looks like a time or a number."""
    if re.fullmatch(r"\d\d?:\d\d", key):
        return [f"{key:0>5}:00"]
    with suppress(ValueError):
        if key.lstrip("-").replace(".", "", 1).isdecimal() and abs(number := float(key)) < 2**53:
            whole = [str(int(number)), f"{number:.2f}"] * number.is_integer()
            return [*whole, repr(number)]
    return []
