"""The ways of turning labels into classes."""

import math
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from itertools import combinations
from typing import ClassVar

import numpy as np

from ifthen.data.labels import Labels
from ifthen.learners import settings
from ifthen.learners.multilabel.base import Part, Transformation, part_of
from ifthen.messages import IfthenError
from ifthen.rules.model import LabelSet
from ifthen.rules.table import Floats, Indices, Mask

Random = np.random.Generator
# Pairs grow with the square of the labels.
MOST_PAIRED_LABELS = 200


class BinaryRelevance(Transformation):
    """A block for each label, which says whether a row has it."""

    def _parts(self, labels: Labels, weights: Floats, random: Random) -> Iterator[Part]:
        return (part_of(labels.truth, [at]) for at in range(len(labels.outputs)))


class LabelPowerset(Transformation):
    """One block, whose classes are the label sets that training rows have."""

    def _parts(self, labels: Labels, weights: Floats, random: Random) -> Iterator[Part]:
        yield part_of(labels.truth, range(len(labels.outputs)))


class PairwiseRanking(Transformation):
    """A block for each pair of labels, learned from the rows that have just one of the two.

    Each label also has a block against the empty set, and is given if it wins more votes than
    that set does: the calibrated cut of Fürnkranz and others (2008).
    """

    _link: ClassVar = "calibrated"

    def _parts(self, labels: Labels, weights: Floats, random: Random) -> Iterator[Part]:
        truth, every = labels.truth, range(len(labels.outputs))
        if len(every) > MOST_PAIRED_LABELS:
            raise IfthenError(
                f"Pairwise ranking takes up to {MOST_PAIRED_LABELS} labels, and there are "
                f"{len(every):,}; binary relevance takes more."
            )
        yield from (part_of(truth, [at]) for at in every)
        for first, second in combinations(every, 2):
            rows = np.flatnonzero(truth[:, first] != truth[:, second])
            if len(rows):
                yield part_of(truth, [first, second], rows)


@dataclass(repr=False, eq=False)
class RAkEL(Transformation):
    """Label powersets on small random groups of labels (Tsoumakas and others, 2011).

    Args:
        k: How many labels a group has.
        overlap: Whether groups may share labels, which then go by majority.
        n_groups: How many overlapping groups there are; by default, twice the labels.

    The other parameters are described at `Transformation`.
    """

    _settings: ClassVar = {
        **Transformation._settings,
        "k": settings.whole(1),
        "overlap": settings.FLAG,
        "n_groups": settings.whole(1, or_none=True, most=10_000),
    }
    _: KW_ONLY
    k: int = 3
    overlap: bool = True
    n_groups: int | None = None

    def _parts(self, labels: Labels, weights: Floats, random: Random) -> Iterator[Part]:
        n_labels = len(labels.outputs)
        k, n_least = min(self.k, n_labels), math.ceil(n_labels / self.k)
        if self.n_groups is not None and (self.n_groups < n_least or not self.overlap):
            raise IfthenError(
                f"n_groups is for overlapping groups, and it takes {n_least:,} to hold every label."
            )
        if self.overlap:
            n_groups = min(self.n_groups or 2 * n_labels, math.comb(n_labels, k))
            groups = _overlapping(n_labels, k, n_groups, random)
        else:
            in_turn = random.permutation(n_labels).tolist()
            groups = {tuple(sorted(in_turn[at : at + k])) for at in range(0, n_labels, k)}
        return (part_of(labels.truth, group) for group in sorted(groups))


def _overlapping(n_labels: int, k: int, n_groups: int, random: Random) -> set[LabelSet]:
    """The least used labels come first, so that none is left out, and all have a like say."""
    groups: set[LabelSet] = set()
    uses, slack = np.zeros(n_labels), 1.0
    while len(groups) < n_groups:
        group = tuple(sorted(np.argsort(uses + slack * random.random(n_labels))[:k].tolist()))
        slack = 1.2 * slack if group in groups else 1.0
        uses[list(group)] += group not in groups
        groups.add(group)
    return groups


@dataclass(repr=False, eq=False)
class SelectLabel(Transformation):
    """Keeps one label for each row, so that one block predicts one label, or none.

    Args:
        strategy: A row with several labels keeps the commonest ("max"), the rarest ("min") or a
            "random" one; "ignore" leaves the row out, and "copy" repeats it for each label.

    The other parameters are described at `Transformation`.
    """

    _settings: ClassVar = {
        **Transformation._settings,
        "strategy": settings.one_of("max", "min", "random", "ignore", "copy"),
    }
    _: KW_ONLY
    strategy: str = "max"

    def _parts(self, labels: Labels, weights: Floats, random: Random) -> Iterator[Part]:
        truth, sizes = labels.truth, labels.truth.sum(axis=1)
        # The last column stands for the empty set.
        options = np.column_stack([truth, sizes == 0])
        kept: Indices
        if self.strategy in ("copy", "ignore"):
            is_used = (sizes <= 1) | (self.strategy == "copy")
            rows, kept = np.nonzero(options & is_used[:, None])
        else:
            rows, kept = np.arange(len(truth)), self._best(options, weights, random)
        if not len(rows):
            raise IfthenError("Every row has several labels, so strategy='ignore' leaves none.")
        single = part_of(kept[:, None] == np.arange(truth.shape[1]), range(truth.shape[1]))
        yield single._replace(rows=rows)

    def _best(self, options: Mask, weights: Floats, random: Random) -> Indices:
        if self.strategy == "random":
            merits = random.random(options.shape)
        else:
            merits = (weights @ options).round(6) * (1 if self.strategy == "max" else -1)
        return np.asarray(np.where(options, merits, -np.inf).argmax(axis=1))
