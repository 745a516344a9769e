"""Lists and votes that begin with the fixed rules."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from ifthen.formats.phrases import label
from ifthen.learners.outcomes import fitted_block
from ifthen.learners.steering.reading import Written
from ifthen.learners.steering.steer import Conditions, Steer
from ifthen.messages import remark
from ifthen.rules.model import Block, Combine, Rule


def steered_block(combine: Combine, learned: Sequence[Conditions], steer: Steer) -> Block:
    """The fixed rules, and then those of the learned ones that cover enough."""
    fixed = [rule.conditions for rule in steer.fixed]
    new = [each for each in learned if frozenset(each) not in map(frozenset, fixed)]
    wide = steer.wide_in_turn(new) if combine == "first" else filter(steer.covers_enough, new)
    block = fitted_block(combine, [*fixed, *wide], steer.training, n_fixed=len(fixed))
    own = (_as_claimed(*pair, steer) for pair in zip(block.rules, steer.fixed, strict=False))
    return replace(block, rules=(*own, *block.rules[len(fixed) :]))


def _as_claimed(rule: Rule, written: Written, steer: Steer) -> Rule:
    """The rows give a fixed rule its probabilities, but do not change its class."""
    assert rule.statistics
    has_rows, likeliest = rule.statistics.covered, int(np.argmax(np.array(rule.outcome)))
    if written.claim is None or (has_rows and written.claim == likeliest):
        return rule
    if has_rows:
        other = label(steer.training.target.outputs[likeliest])
        remark(f"{written.name} keeps its outcome as written, though its rows favour {other}.")
    return replace(rule, outcome=written.shares)
