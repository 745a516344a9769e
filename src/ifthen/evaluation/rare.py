"""With a rare class, rules that flag nobody are accurate and useless."""

from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from ifthen.data.raw import as_text
from ifthen.data.target import Target
from ifthen.formats.phrases import label, percent
from ifthen.messages import find_name, option, remark
from ifthen.rules.decimals import number_between, smoothed_shares
from ifthen.rules.model import Label, Model, Rule, Statistics
from ifthen.rules.scoring import favoured
from ifthen.rules.table import Floats, Table

# As parts of an even share: with two classes, 20% and 35% of the rows.
_RARE, _SMALL = 0.4, 0.7
# Among many classes, one with fewer rows than this is a stray, not the point of the table.
_LEAST_ROWS = 30
# Powers of the ratio of the classes' sizes, mildest first. Full balance makes each rare row
# look like many, which gives several times the rules and a lower held-out F1.
_STRENGTHS = (1 / 3, 2 / 3, 1)


class Watch(NamedTuple):
    """The class that must not be missed, and the training recall that leaves the rules alone."""

    positive: int
    least_recall: float


def class_to_watch(classes: tuple[Label, ...], counts: Floats, named: Label | None) -> Watch | None:
    if named is not None:
        names = list(map(as_text, classes))
        return Watch(names.index(find_name(as_text(named), names, "class")), 0.5)
    rarest = int(counts.argmin())
    part = counts[rarest] / counts.mean()
    if part >= _SMALL or (len(classes) > 2 and counts[rarest] < _LEAST_ROWS):
        return None
    return Watch(rarest, 0.5 if part < _RARE else 0.0)


def fit_watching(estimator: Any, table: Table, target: Target, watch: Watch | None) -> Model:
    """Learn as usual; if that misses the watched class, rebalance and choose a cut-off."""
    from sklearn.base import clone

    plain: Model = clone(estimator).fit(table, target).rules_.model
    counts = target.counts()
    if watch is None or not 0 < counts[watch.positive] < counts.max():
        return plain
    positive, total = watch.positive, counts[watch.positive]
    found, _ = _flagged(plain, positive)
    if found > 0 and found >= watch.least_recall * total:
        return plain
    for strength in _STRENGTHS:
        weight = {target.classes[positive]: round(float(counts.max() / total) ** strength, 2)}
        weighted = clone(estimator).set_params(class_weight=weight).fit(table, target).rules_.model
        rebalanced = _with_best_cutoff(_at_true_rates(weighted), positive, total)
        if _f1(rebalanced, positive, total) > _f1(plain, positive, total):
            return rebalanced
    return plain


def _f1(model: Model, positive: int, total: float) -> float:
    found, flagged = _flagged(model, positive)
    return 2 * found / (flagged + total)


def remark_on_rare_class(model: Model, positive: int) -> None:
    name = label(model.outputs[positive])
    if model.record.settings.get("class_weight"):
        cutoff = model.cutoffs[positive] if model.cutoffs else None
        flagging = f" and flag it from a probability of {percent(cutoff)}" if cutoff else ""
        remark(
            f"Plain rules miss most of class {name}, so these were learned with the classes "
            f"rebalanced{flagging}; {option('rebalance', False)} gives the plain ones."
        )
    elif not _flagged(model, positive)[1]:
        remark(f"No rule finds class {name}, even with the classes rebalanced.")


def _flagged(model: Model, positive: int) -> tuple[float, float]:
    """The training rows that are rightly given the class, and all that are given it."""
    (block,) = model.blocks
    own = [_statistics(r) for r in block.with_default if favoured(model, block, r) == positive]
    return sum(rule.sums[positive] for rule in own), sum(rule.covered for rule in own)


def _statistics(rule: Rule) -> Statistics:
    assert rule.statistics is not None
    return rule.statistics


def _at_true_rates(model: Model) -> Model:
    """Weights helped to find the rules, but probabilities should be those of the real rows."""

    def unweighted(rule: Rule) -> Rule:
        own = _statistics(rule)
        assert model.training is not None
        return replace(rule, outcome=smoothed_shares((own if own.covered else model.training).sums))

    (block,) = model.blocks
    rules, default = tuple(map(unweighted, block.rules)), unweighted(block.default)
    return replace(model, blocks=(replace(block, rules=rules, default=default),))


def _with_best_cutoff(model: Model, positive: int, total: float) -> Model:
    """The cut-off with the best F1 on the training rows, short of flagging everybody."""
    rules = model.blocks[0].with_default
    chances = np.array([rule.outcome[positive] for rule in rules])
    levels, level_of_rule = np.unique(chances, return_inverse=True)
    if len(levels) < 2:
        return model
    rows = np.array([(own.sums[positive], own.covered) for own in map(_statistics, rules)])
    # From each level up.
    found, flagged = (np.bincount(level_of_rule, part)[::-1].cumsum()[::-1] for part in rows.T)
    best = 1 + int(np.argmax(found[1:] / (flagged[1:] + total)))
    cutoff = number_between(levels[best - 1], levels[best])
    return replace(
        model, cutoffs=tuple(cutoff if i == positive else None for i in range(len(model.outputs)))
    )
