"""Candidate detectors: generated at random, censored on normal rows, cloned and mutated.

A candidate is a row of positions among the genes, padded with a blank that every row passes.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ifthen.rules.conditions import Test
from ifthen.rules.matching import chunks
from ifthen.rules.model import Rule
from ifthen.rules.table import Floats, Indices, Mask, Table
from ifthen.search.bitsets import Bits, pack, unpack, weights_within

_GENERATIONS = 4
_FRESH = 150
_CLONES = 150
_SURVIVORS = 60
# Each further condition must raise a detector's affinity by about this share.
_THRIFT = 0.3
# Matching none of a few rows is weak evidence, so each detector is charged for so many more.
_DOUBT = 2


class Rows:
    """A table as the rows that pass each gene."""

    def __init__(self, table: Table, genes: Sequence[Test]) -> None:
        self.n_rows = table.n_rows
        parts = list(chunks(table))
        masks = (np.concatenate([part.fits(Rule((gene,), ())) for part in parts]) for gene in genes)
        self._passing = np.array([*map(pack, masks), pack(np.ones(self.n_rows, np.bool_))])

    def _covers(self, candidates: Indices) -> Bits:
        covers = self._passing[candidates[:, 0]]
        for slot in candidates.T[1:]:
            covers &= self._passing[slot]
        return covers

    def weigh(self, candidates: Indices, weights: Floats) -> Floats:
        """The weight of the rows that each matches."""
        return weights_within(self._covers(candidates), self._passing[-1:], weights)[:, 0]

    def matched(self, candidate: Indices) -> Mask:
        return unpack(self._covers(candidate[None])[0], self.n_rows)

    def pass_genes(self, rows: Indices, genes: Indices) -> Mask:
        return np.asarray(self._passing[genes, rows // 64] >> (rows % 64).astype(np.uint64) & 1 > 0)


class Arena:
    """What candidates are tried on."""

    def __init__(
        self, genes: Sequence[Test], normal: Table, weights: Floats, antigens: Table
    ) -> None:
        self.genes = genes
        self.normal, self.antigens = Rows(normal, genes), Rows(antigens, genes)
        self.total = float(weights.sum())
        # Rows without weights are counted much faster.
        self._weights = weights[:0] if (weights == 1).all() else weights

    def normal_shares(self, candidates: Indices) -> Floats:
        return self.normal.weigh(candidates, self._weights) / self.total


class Pool(NamedTuple):
    candidates: Indices
    affinities: Floats


class Repertoire:
    """Its survivors carry over from one search to the next, and go on maturing."""

    def __init__(
        self, arena: Arena, tolerance: float, length: int, random: np.random.Generator
    ) -> None:
        self._arena, self._tolerance, self._length, self._random = arena, tolerance, length, random
        self._blank = len(arena.genes)
        self._sizes = np.array([*(gene.size for gene in arena.genes), 0])
        singles = np.full((self._blank, length), self._blank)
        singles[:, 0] = np.arange(self._blank)
        self._singles = self._survivors = self._censored(singles)[0]

    def evolved(self, stakes: Floats) -> Pool:
        """The fittest first. `stakes` is what each antigen is worth, and adds up to 1."""
        pool = _fittest(self._tried(np.concatenate([self._survivors, self._singles]), stakes))
        for _ in range(_GENERATIONS * (self._length > 1)):
            young = np.concatenate([self._fresh(stakes), self._clones(pool.candidates)])
            pool = _fittest(pool, self._tried(young, stakes))
        self._survivors = pool.candidates
        return pool

    def _fresh(self, stakes: Floats) -> Indices:
        """Random genes that fit an antigen which has so far escaped."""
        random, antigens = self._random, self._arena.antigens
        targets = random.choice(antigens.n_rows, (_FRESH, 1), p=stakes)
        drawn = random.integers(self._blank, size=(_FRESH, 3 * self._length))
        fit = antigens.pass_genes(targets, drawn)
        first = np.argsort(~fit, axis=1, kind="stable")[:, : self._length]
        candidates = np.take_along_axis(np.where(fit, drawn, self._blank), first, axis=1)
        lengths = random.integers(2, self._length + 1, size=(_FRESH, 1))
        return np.where(np.arange(self._length) < lengths, candidates, self._blank)

    def _clones(self, parents: Indices) -> Indices:
        """The fitter have more. In each, one gene is added, replaced, nudged or dropped."""
        if not len(parents):
            return parents
        random = self._random
        clones = parents[(random.random(_CLONES) ** 3 * len(parents)).astype(np.intp)]
        at = np.arange(_CLONES), random.integers(self._length, size=_CLONES)
        new = random.integers(self._blank, size=_CLONES)
        nudged = (clones[at] + random.choice([-3, -2, -1, 1, 2, 3], _CLONES)) % self._blank
        kinds = random.random(_CLONES)
        is_new = (kinds < 0.3) | (clones[at] == self._blank)
        clones[at] = np.select([is_new, kinds < 0.85], [new, nudged], self._blank)
        return clones

    def _censored(self, candidates: Indices) -> tuple[Indices, Floats]:
        """Negative selection: those that match few enough normal rows, and the share of each."""
        candidates = np.sort(candidates, axis=1)
        candidates[:, 1:][candidates[:, 1:] == candidates[:, :-1]] = self._blank
        sizes = self._sizes[candidates].sum(axis=1)
        candidates = candidates[(sizes > 0) & (sizes <= self._length)]
        shares = self._arena.normal_shares(candidates)
        return candidates[shares <= self._tolerance], shares[shares <= self._tolerance]

    def _tried(self, candidates: Indices, stakes: Floats) -> Pool:
        """Affinity is how well one parts antigens from normal rows: a Hellinger distance."""
        candidates, shares = self._censored(candidates)
        hit = (shares + _DOUBT / self._arena.total).clip(0, 1)
        caught = self._arena.antigens.weigh(candidates, stakes).clip(0, 1)
        distance = 1 - np.sqrt(hit * caught) - np.sqrt((1 - hit) * (1 - caught))
        cost = 1 + _THRIFT * (self._sizes[candidates].sum(axis=1) - 1)
        return Pool(candidates, np.where(caught > hit, distance / cost, 0).round(12))


def _fittest(*pools: Pool) -> Pool:
    """Candidates of equal affinity nearly always match the same rows, and count once."""
    candidates, affinities = map(np.concatenate, zip(*pools, strict=True))
    distinct, first = np.unique(-affinities, return_index=True)
    kept = first[distinct < 0][:_SURVIVORS]
    return Pool(candidates[kept], affinities[kept])
