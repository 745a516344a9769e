"""What a rule about labels says, and how often that is so."""

from typing import NamedTuple

from ifthen.rules.combining import spoken
from ifthen.rules.model import Block, Label, Model, Rule, Statistics
from ifthen.rules.scoring import favoured


class Claim(NamedTuple):
    """Positions of labels that rows have or, if `denied`, lack."""

    labels: tuple[int, ...]
    denied: bool = False

    def given(self, model: Model) -> tuple[Label, ...]:
        return () if self.denied else tuple(model.outputs[at] for at in self.labels)

    def weight_in(self, rows: Statistics) -> float:
        """A row counts by the share of the labels that it bears out."""
        having = sum(rows.sums[at] for at in self.labels) / max(len(self.labels), 1)
        return rows.covered - having if self.denied else having


def claim_of(model: Model, block: Block, rule: Rule) -> Claim:
    """Points claim the label or the set that they move most, up or down."""
    if block.sets:
        chosen = block.sets[favoured(model, block, rule)]
        return Claim(chosen or block.labels, denied=not chosen)
    if block.combine == "add" or model.link == "logistic":
        return Claim((favoured(model, block, rule),))
    outputs = spoken(rule.outcome)
    cutoffs = [0.5 if cut is None else cut for cut in model.cutoffs or [None] * len(rule.outcome)]
    given = tuple(at for at in outputs if (rule.outcome[at] or 0) >= cutoffs[at])
    return Claim(given or tuple(outputs), denied=not given)
