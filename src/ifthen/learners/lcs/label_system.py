"""A classifier system for label sets, between calls."""

import math
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ifthen import progress
from ifthen.learners.lcs import affinity, label_accuracy, labelled, schedule, strength
from ifthen.learners.lcs.labelled import DISTANCE, WEIGHT, WRONG, Examples
from ifthen.learners.lcs.options import LabelOptions, Options
from ifthen.learners.lcs.population import Population, Records
from ifthen.learners.lcs.system import System
from ifthen.learners.lcs.variation import Settings
from ifthen.learners.training import Training
from ifthen.messages import count
from ifthen.rules.model import Outcome
from ifthen.rules.table import Indices
from ifthen.search.bitsets import pack

_PRIOR_ROWS = 2000
# Small problems are learned long before the first regular checkpoint.
_EARLY_CHECKPOINTS = (20, 50, 100, 200, 500, 1000, 2000, 5000)
_NU = 10
_MOST_A_COPY, _MOST_PASSES = 200, 5


class Checkpoint(NamedTuple):
    iteration: int
    # Of the match set's vote, on training rows just before they were learned from; for each label.
    hamming_loss: float
    confidence_error: float
    rules: int
    copies: int
    mean_length: float


class LabelSystem(System):
    early_checkpoints = _EARLY_CHECKPOINTS

    @property
    def is_flawless(self) -> bool:
        """Whether the vote has lately got every label of every row right."""
        return not self._losses[0]

    def outcome(self, rule: Records) -> Outcome:
        return tuple(map(float, self.lesson.members[rule["action"]]))

    def confidence(self, slot: int) -> Outcome:
        return tuple((self._estimates[slot].clip(0, 1).round(3) + 0.0).tolist())

    def _prepare(self, options: Options) -> None:
        assert isinstance(options, LabelOptions)
        super()._prepare(options)
        lesson, answers = self.lesson, self.lesson.answers.astype(np.int32)
        self._economy = None
        if options.fitness == "strength":
            rates = options.error_weight, options.learning_rate, options.tax, options.bid_tax
            self._economy = strength.Economy(*map(float, rates))
        self._labelled = Examples(
            lesson.rows,
            answers,
            lesson.members,
            np.array(list(map(pack, lesson.members))),
            lesson.confidences,
            lesson.weights,
            (options.agreement or ("exact" if self._economy else "hamming")) == "exact",
            np.empty(len(lesson.members)),
            self._guide,
            affinity.as_chances(lesson.affinities, len(lesson.scores)),
            np.zeros((0, 0)),
        )
        labelled.fill_priors(self._labelled, min(len(answers), _PRIOR_ROWS))
        self.lesson = replace(lesson, priors=self._labelled.priors)
        shares = np.average(lesson.targets(slice(None)), axis=0, weights=lesson.weights)
        self._baseline = float(np.minimum(shares, 1 - shares).mean())

    def _empty(self, n_copies: int, longest: int) -> Population:
        population = super()._empty(n_copies, longest)
        self._estimates = np.zeros((len(population.rules), self.lesson.members.shape[1]))
        return population

    def _new_actions(self, earlier: Training[Any]) -> Indices:
        """Later batches add their new labels at the end."""
        n_new = len(self.training.target.outputs) - len(earlier.target.outputs)
        places = {each.tobytes(): at for at, each in enumerate(self.lesson.members)}
        old = np.pad(earlier.target.sets.members, [(0, 0), (0, n_new)])
        return np.array([places.get(each.tobytes(), -1) for each in old])

    def _cycle(self, settings: Settings, n_iterations: int) -> float:
        """Returns 1 for a perfect vote, and 0.75 for one that ignores the inputs."""
        examples, scores = self._labelled._replace(estimates=self._estimates), np.zeros(3)
        rest = self._working_memory(2 * examples.members.shape[1]), n_iterations, scores
        if self._economy:
            strength.learn(self.population, settings, examples, self._economy, *rest)
        else:
            label_accuracy.learn(self.population, settings, examples, self._powers, *rest)
        self._losses = (scores[[WRONG, DISTANCE]] / (scores[WEIGHT] or math.nan)).tolist()
        return float(1 - self._losses[0] / max(4 * self._baseline, 1e-9))

    def _note(self, score: float) -> None:
        sizes, (loss, error) = self._sizes(), self._losses
        self.history.append(Checkpoint(self.iteration, loss, error, *sizes))
        progress.report(
            f"Evolving: iteration {self.iteration:,}, {count(sizes[0], 'rule')}, "
            f"Hamming loss {loss:.3f}"
        )

    def _is_finished(self, curve: list[float]) -> bool:
        """Beyond a point, the slow gains that go on are those of learning the rows by heart."""
        enough = max(
            _MOST_A_COPY * self._settings.population_size, _MOST_PASSES * len(self.lesson.rows)
        )
        return len(curve) * schedule.CHECKPOINT >= enough or super()._is_finished(curve)

    def _wanted_nu(self, options: Options) -> float:
        """Strength has no use for it."""
        return self.nu if self._economy else options.nu or _NU
