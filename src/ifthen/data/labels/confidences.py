"""How sure the labeller was of each label, lined up with the labels."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ifthen.data.labels.lists import Lists
from ifthen.data.labels.matrix import Labels
from ifthen.data.overrides import Overrides
from ifthen.data.raw import as_coded, as_text
from ifthen.data.sources import Source, source_of
from ifthen.data.typist import Typist
from ifthen.messages import IfthenError, count, listing, name_key, remark
from ifthen.rules.model import Label
from ifthen.rules.schema import Column
from ifthen.rules.table import Floats

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z][a-z]+|[^\W\d_A-Z]+|\d+|[^\w\s.:-]")
_CALLED = re.compile(r" (?:conf|confidences?|certainty|sure) ")
_SEPARATOR = re.compile(
    r"""\s*[|;\n]\s* | ,\s+ | (?<=[\d%])\s+(?=\d)
    | (?<!\b[01]), | (?<=\.[01]),  # A comma after a lone 0 or 1 is a decimal mark,
    | (?<=\b1),(?!0+\b(?![.,]))  # unless that would make more than 1.""",
    re.VERBOSE,
)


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
    if labels.truth.any() and np.isnan(given).all():
        remark("No confidence is given in any row, so every label has 1.")
    strays = int(((given > 0) & ~labels.truth)[labels.known].sum())
    if strays and given.shape[1] > 1:
        remark(f"Took {count(strays, 'confidence')} as 0, since the row lacks that label.")
    return replace(labels, confidence=np.nan_to_num(given, nan=1) * labels.truth)


def graded(source: Source, names: Sequence[str], overrides: Overrides | None = None) -> Labels:
    """Columns of confidences that stand for their labels too: 0 or a blank is absent."""
    grades = np.nan_to_num(in_columns(source, names, overrides, names))
    labels = Labels(tuple(names), grades > 0, np.ones(len(grades), np.bool_), "columns")
    return with_confidence(labels, grades)


def in_columns(
    source: Source, names: Sequence[str], overrides: Overrides | None, labels: Sequence[Label]
) -> Floats:
    """One column serves all labels. Several go by the labels in their names, or else by order."""
    typist = Typist(source, overrides)
    places = places_by_name(names, labels) if source.named and list(names) != list(labels) else None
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
    keys, spelt = [_words(as_text(label)) for label in labels], list(map(_words, names))
    places = {key.strip(): at for at, key in enumerate(keys)}
    for key in sorted(keys, key=len, reverse=True):
        before, found, after = spelt[0].rpartition(key)
        rest = [name.removeprefix(before).removesuffix(after).strip() for name in spelt]
        if found and len(set(rest) & places.keys()) == len(names):
            return [places[each] for each in rest]
    return None


def likely_columns(names: Sequence[str], labels: Sequence[Label]) -> list[str]:
    """Those called `confidence`, `conf_a` or the like."""
    keys = {"", *(name_key(as_text(label)) for label in labels)}
    bare = (_CALLED.subn(" ", _words(name), 1) for name in names)
    return [
        n for n, (rest, found) in zip(names, bare, strict=True) if found and name_key(rest) in keys
    ]


def _words(name: str) -> str:
    """Between spaces, so that `sad` is not found in `dosado`."""
    return f" {' '.join(_WORD.findall(name)).casefold() or name} "


def listed_in(source: Source, name: str, overrides: Overrides | None) -> Lists:
    """One column that lists each row's confidences, as in `0.9; 0.4`."""
    cells = as_coded(source.column(source.names.index(name)))
    texts = [text.strip().strip("[]()").strip() for text in cells.values]
    split = [*(_SEPARATOR.split(text) if text else [] for text in texts), []]
    # A column for each place in the lists, so that an error names the right row.
    typists = (
        Typist(
            source_of(
                {
                    name: np.array([[*each, ""][min(at, len(each))] for each in split], object)[
                        cells.codes
                    ]
                }
            ),
            overrides,
        )
        for at in range(max(1, *map(len, split)))
    )
    numbers = np.column_stack([np.asarray(t.conform(0, Column(name, "number"))) for t in typists])
    sizes = np.array(list(map(len, split)))[cells.codes].tolist()
    return Lists(
        [row[:n] for row, n in zip(numbers.tolist(), sizes, strict=True)], np.arange(len(sizes))
    )


def beside(order: Lists, given: Lists, n_labels: int) -> Floats:
    """Each row's confidences follow its labels; a single one serves them all."""
    every = np.full((len(order.codes), n_labels), np.nan)
    for row, codes in enumerate(zip(order.codes.tolist(), given.codes.tolist(), strict=True)):
        places: Any = order.distinct[codes[0]]
        numbers: Any = given.distinct[codes[1]]
        # A separator at the end may stand for nothing, or for a gap.
        numbers = numbers[:-1] if len(numbers) > len(places) and np.isnan(numbers[-1]) else numbers
        if len(numbers) not in (0, 1, len(places)):
            found = f"{count(len(places), 'label')} and {count(len(numbers), 'confidence')}"
            raise IfthenError(f"Row {row + 1:,} has {found}.")
        if len(numbers):
            every[row, places] = numbers
    return every
