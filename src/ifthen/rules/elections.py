"""Labels from blocks that each choose one of their label sets, and so vote for its labels."""

from typing import NamedTuple

import numpy as np

from ifthen.rules.combining import Combination, as_shares, shift_for
from ifthen.rules.matching import Chunk, chunks
from ifthen.rules.model import Block, Model
from ifthen.rules.table import Floats, Indices, Table


class Result(NamedTuple):
    # A label is given where its lead, in votes, is above 0.
    leads: Floats
    chances: Floats


class Voter:
    def __init__(self, block: Block) -> None:
        self._shift = 0 if block.combine == "first" else shift_for(block)
        self._combination, self._adds = Combination(block, self._shift), block.combine == "add"
        self.labels = block.labels
        # For each set: whether it has each of the block's labels, and lastly whether it is empty.
        self._members = np.array(
            [[*(label in each for label in self.labels), not each] for each in block.sets], float
        )

    def choices(self, chunk: Chunk) -> Indices:
        return np.asarray(self._combination.outputs(chunk).argmax(axis=1))

    def ballots(self, chunk: Chunk) -> Floats:
        """The chosen set's members, and then each member's probability."""
        outputs = self._combination.outputs(chunk)
        shares = as_shares(outputs / 10.0**self._shift, self._adds)
        return np.array([self._members[outputs.argmax(axis=1)], shares @ self._members])


def election(model: Model, table: Table) -> Result:
    n_labels, voters = len(model.outputs), list(map(Voter, model.blocks))
    # The last column counts the votes for the empty set.
    totals = np.zeros((2, table.n_rows, n_labels + 1))
    for chunk in chunks(table):
        for voter in voters:
            totals[:, chunk.rows, [*voter.labels, n_labels]] += voter.ballots(chunk)
    votes, expected = totals[..., :-1]
    if model.link == "calibrated":
        against, expected_against = totals[..., -1:]
        return Result(votes - against, expected / (expected + expected_against).clip(min=1e-300))
    n_voters = np.bincount([at for voter in voters for at in voter.labels], minlength=n_labels)
    return Result(2 * votes - n_voters, (expected / n_voters.clip(min=1)).clip(max=1))
