"""Rows on which the same rules act get the same answers, so one of each kind stands for all."""

import numpy as np
import pandas as pd

from ifthen.rules.matching import Chunk, chunks
from ifthen.rules.model import Model
from ifthen.rules.table import Indices, Table


def typical_rows(model: Model, table: Table) -> tuple[Table, Indices]:
    """One row for each pattern of rules, and each row's position among them."""
    keys = [_key(model, chunk) for chunk in chunks(table)]
    positions, n_kinds = np.zeros(table.n_rows, np.intp), 1
    # Words of 32 bits leave room for the kinds that the earlier words told apart.
    for words in zip(*keys, strict=True):
        positions, kinds = pd.factorize(positions << 32 | np.concatenate(words))
        n_kinds = len(kinds)
    examples = np.zeros(min(n_kinds, table.n_rows), np.intp)
    examples[positions] = np.arange(table.n_rows)
    return table.take(examples), positions


def _key(model: Model, chunk: Chunk) -> list[Indices]:
    words: list[Indices] = []
    for block in model.blocks:
        if block.combine == "first":
            words.append(chunk.first_fit(block.rules))
            continue
        for start in range(0, len(block.rules), 32):
            word = np.zeros(chunk.n_rows, np.uint32)
            for rule in block.rules[start : start + 32]:
                word += word
                word += chunk.fits(rule)
            words.append(word)
    return words
