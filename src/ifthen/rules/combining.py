"""One block's outputs, from the rules of it that fit."""

import numpy as np

from ifthen.rules.decimals import places, shifted
from ifthen.rules.matching import Chunk
from ifthen.rules.model import Block, Outcome, Rule
from ifthen.rules.table import Floats


class Combination:
    def __init__(self, block: Block, shift: int) -> None:
        """Outputs are times 10 ** `shift`."""
        self._block = block
        self._outcomes = outcome_matrix(block.with_default, shift)
        weight_shift = places(rule.weight for rule in block.rules)
        self._weights = [shifted(rule.weight, weight_shift) for rule in block.rules]

    def outputs(self, chunk: Chunk) -> Floats:
        if self._block.combine == "first":
            return self._outcomes[chunk.first_fit(self._block.rules)]
        default: Floats = self._outcomes[-1]
        sums, says = np.zeros((2, len(default), chunk.n_rows))
        for rule, outcome, weight in zip(
            self._block.rules, self._outcomes[:-1], self._weights, strict=True
        ):
            rows = np.flatnonzero(chunk.fits(rule))
            for output in spoken(rule.outcome):
                sums[output][rows] += weight * outcome[output]
                says[output][rows] += weight
        if self._block.combine == "add":
            return np.add(default, sums.T)
        return np.where(says.T > 0, sums.T / np.where(says > 0, says, 1).T, default)


def shift_for(*blocks: Block) -> int:
    """The power of ten that makes every outcome a whole number."""
    every = (rule for block in blocks for rule in block.with_default)
    return places(number for rule in every for number in rule.outcome if number)


def outcome_matrix(rules: tuple[Rule, ...], shift: int = 0) -> Floats:
    """A row for each rule, with 0 where it is silent."""
    return np.array([[shifted(number or 0, shift) for number in rule.outcome] for rule in rules])


def spoken(outcome: Outcome) -> list[int]:
    return [output for output, number in enumerate(outcome) if number is not None]


def as_shares(outputs: Floats, by_softmax: bool) -> Floats:
    """The probabilities of outputs of which one is chosen."""
    # NumPy is slow along short rows, so this works down whole columns.
    columns = np.ascontiguousarray(outputs.T)
    if by_softmax:
        columns = np.exp(columns - columns.max(axis=0))
    columns = columns.clip(min=0)
    columns[:, ~columns.any(axis=0)] = 1
    return np.asarray(columns / sum(columns)).T
