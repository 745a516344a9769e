"""Learning each part of a transformed problem, and putting the parts' rules into one model."""

import hashlib
import warnings
from abc import abstractmethod
from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np
from joblib import Parallel, delayed
from msgspec.structs import replace
from sklearn.base import clone

from ifthen import progress
from ifthen.data.labels import Labels
from ifthen.data.labels.matrix import sets_in
from ifthen.data.target import MOST_CLASSES, Target
from ifthen.learners import settings
from ifthen.learners.base import Ignore, LabelLearner, Learned, RuleClassifier, Seed
from ifthen.learners.covering.ripper import RipperClassifier
from ifthen.learners.outcomes import with_statistics
from ifthen.learners.training import Training
from ifthen.messages import IfthenError, Remark
from ifthen.rules.model import Block, LabelSet, Link, Rule
from ifthen.rules.table import Indices, Mask

_ESTIMATOR = settings.Allowed(
    "one of ifthen's classifiers, or None", lambda value: isinstance(value, RuleClassifier | None)
)
_JOBS = settings.Allowed(
    "a whole number other than 0", lambda value: settings.whole(-1000).accepts(value) and value != 0
)


class Part(NamedTuple):
    """A problem with classes: some rows, each with one of some label sets."""

    sets: tuple[LabelSet, ...]
    codes: Indices
    rows: Indices


def part_of(truth: Mask, labels: Iterable[int], rows: Indices | None = None) -> Part:
    """The classes are the combinations of these labels that the rows have."""
    chosen, rows = np.sort(list(labels)), np.arange(len(truth)) if rows is None else rows
    members, codes = sets_in(truth[np.ix_(rows, chosen)])
    if len(members) > MOST_CLASSES:
        raise IfthenError(
            f"The rows have {len(members):,} different label sets, and the limit is "
            f"{MOST_CLASSES:,}; RAkEL takes a few labels at a time."
        )
    return Part(tuple(tuple(chosen[each].tolist()) for each in members), codes, rows)


@dataclass(repr=False, eq=False)
class Transformation(LabelLearner):
    """Gives each part to a copy of one classifier. Each part's rules become a block.

    Args:
        estimator: Any of ifthen's classifiers; by default RIPPER. Its limits hold for each block.
        n_jobs: How many parts are learned at once; -1 is one for each core.

    The other parameters are described at `RuleLearner`. The seed goes to every part.
    """

    _settings: ClassVar = {**LabelLearner._settings, "estimator": _ESTIMATOR, "n_jobs": _JOBS}
    _link: ClassVar[Link] = "none"
    # Tells `learn` to make do with fewer folds.
    is_slow: ClassVar = True

    estimator: RuleClassifier | None = None
    _: KW_ONLY
    n_jobs: int = 1
    ignore: Ignore = "auto"
    random_state: Seed = 0
    verbose: bool = False

    @abstractmethod
    def _parts(
        self, labels: Labels, weights: Any, random: np.random.Generator
    ) -> Iterable[Part]: ...

    def _learn(self, training: Training[Labels], seed: int) -> Learned:
        estimator = clone(self.estimator or RipperClassifier()).set_params(random_state=seed)
        if estimator.ignore != "auto":
            raise IfthenError("Give the columns to leave out to the transformation itself.")
        parts = self._parts(training.target, training.weights, np.random.default_rng(seed))
        jobs = (delayed(_learned)(estimator, training, part) for part in parts)
        blocks, digest = [], hashlib.sha256()
        # What a learner says about one part's classes would puzzle whoever gave labels.
        with warnings.catch_warnings(action="ignore", category=Remark):
            for block, own in Parallel(self.n_jobs, prefer="threads", return_as="generator")(jobs):
                blocks.append(block)
                digest.update(own.encode())
                progress.report(f"Learning blocks of rules: {len(blocks):,} done")
        return Learned(blocks, digest.hexdigest()[:16], link=self._link)


def _learned(estimator: Any, training: Training[Labels], part: Part) -> tuple[Block, str]:
    """A part's block, and the hash of its data."""
    block, digest = Block("first", (), Rule((), (1.0,))), ""
    if len(part.sets) > 1:
        is_whole = len(part.rows) == training.table.n_rows and (np.diff(part.rows) == 1).all()
        table = training.table if is_whole else training.table.take(part.rows)
        classes = Target(None, tuple(range(len(part.sets))), part.codes)
        with progress.listening(None):
            model = clone(estimator).fit(table, classes, training.weights[part.rows]).rules_.model
        block, digest = model.blocks[0], model.record.data_hash or ""
    return with_statistics(replace(block, sets=part.sets), training), digest
