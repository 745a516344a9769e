"""With a rare class, rules that flag nobody are accurate and useless."""

from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from ifthen.data.raw import as_text
from ifthen.data.target import Target
from ifthen.editing.cutoffs import cut_at, ladder_of
from ifthen.formats.phrases import label
from ifthen.formats.text import cutoff_in_words
from ifthen.learners.steering.options import fixed_rules
from ifthen.messages import IfthenError, find_name, option, remark
from ifthen.rules import scoring
from ifthen.rules.decimals import smoothed_shares
from ifthen.rules.model import Label, Model, Rule, Task
from ifthen.rules.table import Floats, Mask, Table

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


class _Trial(NamedTuple):
    """A model, and how it does on the watched class in the training rows."""

    model: Model
    recall: float
    f1: float

    def finds_enough(self, watch: Watch) -> bool:
        return self.recall > 0 and self.recall >= watch.least_recall


def class_to_watch(classes: tuple[Label, ...], counts: Floats, named: Label | None) -> Watch | None:
    if named is not None:
        names = list(map(as_text, classes))
        return Watch(names.index(find_name(as_text(named), names, "class")), 0.5)
    rarest = int(counts.argmin())
    part = counts[rarest] / counts.mean()
    if part >= _SMALL or (len(classes) > 2 and counts[rarest] < _LEAST_ROWS):
        return None
    return Watch(rarest, 0.5 if part < _RARE else 0.0)


def require_no_class(named: Label | None, task: Task) -> None:
    if named is not None:
        what = "several labels" if task == "labels" else "a number"
        raise IfthenError(
            f"{option('positive', named)} names a class, but these rules predict {what}."
        )


def fitted(estimator: Any, table: Table, target: Any, **settings: Any) -> Model:
    from sklearn.base import clone

    model: Model = clone(estimator).set_params(**settings).fit(table, target).rules_.model
    return model


def fit_watching(estimator: Any, table: Table, target: Target, watch: Watch) -> Model:
    """Learn as usual; if that misses the watched class, try a cut-off, and then rebalancing."""
    model, counts, positive = fitted(estimator, table, target), target.counts(), watch.positive
    if not 0 < counts[positive] < counts.max():
        return model
    is_positive = target.codes == positive
    plain = _trial(model, table, is_positive, positive)
    if plain.finds_enough(watch):
        return model
    # A list's probabilities come in a few coarse steps, so a cut-off alone flags far too many.
    cut = plain if model.is_list else _with_best_cutoff(model, table, is_positive, positive)
    best = cut if cut.f1 > plain.f1 else plain
    # Points already follow every row's probability, and weights would only distort them.
    if best.finds_enough(watch) or model.link == "softmax":
        return best.model
    for strength in _STRENGTHS:
        factor = round(float(counts.max() / counts[positive]) ** strength, 2)
        weighted = fitted(estimator, table, target, class_weight={target.classes[positive]: factor})
        unweighted = _at_true_rates(weighted, model, len(fixed_rules(estimator)))
        rebalanced = _with_best_cutoff(unweighted, table, is_positive, positive)
        if rebalanced.f1 > best.f1:
            return rebalanced.model
    return best.model


def remark_on_rare_class(model: Model, table: Table, positive: int) -> None:
    name = label(model.outputs[positive])
    changes = []
    if model.record.settings.get("class_weight"):
        changes.append("were learned with the classes rebalanced")
    if model.cutoffs and (cutoff := model.cutoffs[positive]) is not None:
        changes.append(f"flag it from {cutoff_in_words(model, cutoff)}")
    if changes:
        remark(
            f"Plain rules miss most of class {name}, so these {' and '.join(changes)}; "
            f"{option('rebalance', False)} gives the plain ones."
        )
    elif not _flagged(model, table, positive).any():
        remark(f"No rule finds class {name}, even when it is favoured.")


def _flagged(model: Model, table: Table, positive: int) -> Mask:
    scores = scoring.score(model, table)
    return scores.per_row(scoring.decide(model, scores) == positive)


def _trial(model: Model, table: Table, is_positive: Mask, positive: int) -> _Trial:
    flagged = _flagged(model, table, positive)
    found, total = int((flagged & is_positive).sum()), int(is_positive.sum())
    return _Trial(model, found / total, 2 * found / (int(flagged.sum()) + total))


def _at_true_rates(model: Model, plain: Model, n_fixed: int) -> Model:
    """Weights helped to find the rules, but probabilities should be those of the real rows.

    An expert's fixed rules come first, and keep the outcomes that they have in the plain model.
    """

    def unweighted(rule: Rule) -> Rule:
        own = rule.statistics
        assert own is not None and model.training is not None
        return replace(rule, outcome=smoothed_shares((own if own.covered else model.training).sums))

    (block,) = model.blocks
    pairs = zip(block.rules, plain.rules[:n_fixed], strict=False)
    fixed = (replace(rule, outcome=own.outcome) for rule, own in pairs)
    rules, default = (*fixed, *map(unweighted, block.rules[n_fixed:])), unweighted(block.default)
    return replace(model, blocks=(replace(block, rules=rules, default=default),))


def _with_best_cutoff(model: Model, table: Table, is_positive: Mask, positive: int) -> _Trial:
    """The cut-off with the best F1, short of flagging everybody."""
    ladder = ladder_of(model, table, is_positive, positive)
    if len(ladder.levels) > 1:
        best = 1 + int(np.argmax(ladder.found[1:] / (ladder.flagged[1:] + ladder.found[0])))
        model = cut_at(model, positive, ladder.cutoff(best))
    return _trial(model, table, is_positive, positive)
