"""Why each row has its labels. A row that has none is told why it lacks the likeliest."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ifthen.formats.phrases import Phrases, label
from ifthen.rules import scoring
from ifthen.rules.elections import Voter
from ifthen.rules.explaining import DEFAULT, block_reasons
from ifthen.rules.matching import Chunk, chunks
from ifthen.rules.model import Block, Label, Model
from ifthen.rules.table import Indices, Mask, Table


class LabelExplanation(NamedTuple):
    rules: dict[Label, tuple[int, ...]]
    shares: dict[Label, tuple[float, ...]]
    because: str


class _Step(NamedTuple):
    rule: int
    share: float
    words: str


def label_explanations(
    model: Model, table: Table, scores: scoring.Scores
) -> tuple[list[LabelExplanation], Indices]:
    """Each distinct explanation once, and each row's position among them."""
    given = scores.per_row(scoring.decide(model, scores))
    wanted, unlabelled = given.copy(), np.flatnonzero(~given.any(axis=1))
    wanted[unlabelled, scoring.probabilities(model, scores)[unlabelled].argmax(axis=1)] = True
    explainer, found = _Explainer(model), [[] for _ in range(table.n_rows)]  # type: ignore[var-annotated]
    for output in np.flatnonzero(wanted.any(axis=0)).tolist():
        rows = np.flatnonzero(wanted[:, output])
        steps = explainer.steps(table.take(rows), output, given[rows, output])
        for row, own in zip(rows.tolist(), steps, strict=True):
            found[row].append((output, bool(given[row, output]), tuple(own)))
    distinct: dict[tuple[tuple[int, bool, tuple[_Step, ...]], ...], int] = {}
    positions = np.fromiter((distinct.setdefault(tuple(f), len(distinct)) for f in found), np.intp)
    return [_explanation(model, each) for each in distinct], positions


def _explanation(
    model: Model, parts: tuple[tuple[int, bool, tuple[_Step, ...]], ...]
) -> LabelExplanation:
    sentences = (
        f"{'not ' * (not is_given)}{label(model.outputs[at])}: "
        + ("; ".join(step.words for step in steps) or "no rule gives it")
        for at, is_given, steps in parts
    )
    return LabelExplanation(
        {model.outputs[at]: tuple(step.rule for step in steps) for at, _, steps in parts},
        {model.outputs[at]: tuple(step.share for step in steps) for at, _, steps in parts},
        " | ".join(sentences),
    )


class _Explainer:
    def __init__(self, model: Model) -> None:
        self._model, self._phrases = model, Phrases(model)
        self._firsts = np.cumsum([1, *(len(block.rules) for block in model.blocks)]).tolist()

    def steps(self, table: Table, output: int, is_given: Mask) -> list[list[_Step]]:
        """For each row, the rules that had a say in one label."""
        steps: list[list[_Step]] = [[] for _ in range(table.n_rows)]
        for chunk in chunks(table):
            for block, first in zip(self._model.blocks, self._firsts, strict=False):
                if not block.sets or output in block.labels:
                    for row, step in self._in_block(block, first, chunk, output, is_given):
                        steps[row].append(step)
        return steps

    def _in_block(
        self, block: Block, first: int, chunk: Chunk, output: int, is_given: Mask
    ) -> Iterator[tuple[int, _Step]]:
        """A block that chooses a set explains its choice, unless it was outvoted."""
        outputs, counts = np.full(chunk.n_rows, output), np.ones(len(is_given), np.bool_)
        if block.sets:
            outputs = Voter(block).choices(chunk)
            has_label = np.array([output in each for each in block.sets])
            counts[chunk.rows] = has_label[outputs] == is_given[chunk.rows]
        found = block_reasons(block, chunk, outputs, first)
        for rule, (rows, numbers, shares) in zip(block.with_default, found, strict=True):
            if not len(rows) or (not block.sets and rule.outcome[output] is None):
                continue
            words, kept = self._phrases.reason(block, rule, output), counts[rows]
            number = int(numbers[0]) if rule.conditions else DEFAULT
            for row, share in zip(rows[kept].tolist(), shares[kept].tolist(), strict=True):
                yield row, _Step(number, share, words)
