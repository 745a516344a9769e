"""A supervised classifier system between calls: all that it needs to go on where it stopped."""

import copy
import math
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ifthen import progress
from ifthen.learners.lcs import schedule, supervised
from ifthen.learners.lcs.guidance import guide_from
from ifthen.learners.lcs.lesson import batch_digest, lesson_of, with_earlier
from ifthen.learners.lcs.options import Options, settings_for
from ifthen.learners.lcs.population import Population, Records, empty_population, living, settle
from ifthen.learners.lcs.supervised import N_POWERS, Examples, Sets
from ifthen.learners.lcs.variation import Settings
from ifthen.learners.outcomes import readable
from ifthen.learners.training import Training
from ifthen.messages import count
from ifthen.rules.model import Outcome
from ifthen.rules.table import Floats
from ifthen.search.bitsets import Ints

# Room for the children of one iteration, before deletion.
_SPARE_COPIES = 2
_MANY_ROWS = 20


class Checkpoint(NamedTuple):
    iteration: int
    # Accuracy, or R² for a number, on training rows just before they were learned from.
    score: float
    rules: int
    copies: int
    mean_length: float
    nu: float


class System:
    def __init__(self, options: Options, training: Training[Any], seed: int) -> None:
        self.seed, self.training, self.nu = seed, training, 1.0
        self.history: list[Checkpoint] = []
        self._last_batch = batch_digest(training)
        self._random = np.random.default_rng(seed)
        self.lesson = lesson_of(training, None, options, self._random)
        self._prepare(options)
        self.population = self._empty(self._settings.population_size, self._settings.longest)

    @property
    def iteration(self) -> int:
        return int(self.population.counters["iteration"][0])

    def taking_in(self, options: Options, batch: Training[Any]) -> "System":
        """With more rows, and their new categories, values and classes.

        The result is a copy, so that an interruption cannot leave rules and bins at odds.
        """
        digest = batch_digest(batch)
        # A few rows may well recur by chance; many are the same table again, and add nothing.
        is_again = digest == self._last_batch and batch.table.n_rows >= _MANY_ROWS
        settings = settings_for(options, self.lesson.grid, len(self.lesson.rows))
        if is_again and (settings, _emphasis(options)) == (self._settings, self._emphasis):
            return self
        system = copy.copy(self)
        system._last_batch, system._random = digest, copy.deepcopy(self._random)
        kept = self.training
        same_rows = replace(batch, table=kept.table, target=kept.target, weights=kept.weights)
        system._switch_to(same_rows if is_again else with_earlier(batch, kept), options)
        return system

    def _switch_to(self, training: Training[Any], options: Options) -> None:
        grid, classes = self.lesson.grid, self.training.target.outputs
        self.training, self.lesson = training, lesson_of(training, grid, options, self._random)
        self._prepare(options)
        slots = living(self.population)
        records, tests = self.population.rules[slots], self.population.tests[slots]
        self.lesson.grid.carry_over(tests, grid)
        if len(self.lesson.priors):
            records["action"] = np.array(list(map(training.target.outputs.index, classes)))[
                records["action"]
            ]
        self._resettle(records, tests)

    def run(self, options: Options) -> None:
        size, n_rows, curve = self._settings.population_size, len(self.lesson.rows), list[float]()
        last = self.iteration + (options.iterations or math.inf)
        while self.iteration < last:
            since_checkpoint = self.iteration % schedule.CHECKPOINT
            if options.nu or not since_checkpoint:
                self._set_nu(options.nu or schedule.nu_for(self.population.rules[:-2]))
            n_iterations = min(schedule.CHECKPOINT - since_checkpoint, last - self.iteration)
            curve.append(self._cycle(self._settings, int(n_iterations)))
            self._note(curve[-1])
            if options.iterations is None and schedule.is_finished(curve, size, n_rows):
                return

    def outcome(self, rule: Records) -> Outcome:
        """All for a rule's own class, or the mean of the numbers that it has fitted."""
        if len(self.lesson.priors):
            return tuple(float(at == rule["action"]) for at in range(len(self.lesson.priors)))
        mean, spread = self.training.moments
        return (readable(mean + spread * rule["payoff"] / (rule["matched"] or 1), self.training),)

    def _prepare(self, options: Options) -> None:
        lesson = self.lesson
        self._emphasis: str = _emphasis(options)
        self._settings = settings_for(options, lesson.grid, len(lesson.rows))
        tracking = np.zeros(lesson.rows.shape if self._settings.feedback else (0, 0), np.float32)
        powers = _powers(self.nu)
        data = (lesson.rows, lesson.answers, lesson.weights, lesson.priors)
        self._examples = Examples(*data, tracking, guide_from(lesson.scores), powers)

    def _empty(self, n_copies: int, longest: int) -> Population:
        grid, capacity = self.lesson.grid, n_copies + _SPARE_COPIES
        return empty_population(capacity, longest, grid.n_bins, grid.ordered, self.seed)

    def _resettle(self, records: Records, tests: Ints) -> None:
        """Index the rules afresh, and recount them in one pass over the rows without breeding."""
        old, n_rows = self.population, len(self.lesson.rows)
        for field in ("matched", "payoff", "error", "accuracy", "fitness", "may_subsume"):
            records[field] = 0
        records["counted_until"] = self.iteration + n_rows
        n_copies = max(self._settings.population_size, records["numerosity"].sum())
        longest = max(self._settings.longest, records["length"].max(initial=0))
        self.population = self._empty(n_copies, longest)
        self.population.counters["iteration"] = old.counters["iteration"]
        self.population.random[:] = old.random
        settle(self.population, records, tests)
        for start in range(0, n_rows, schedule.CHECKPOINT):
            counting = self._settings._replace(ga_threshold=math.inf)
            self._cycle(counting, min(schedule.CHECKPOINT, n_rows - start))

    def _cycle(self, settings: Settings, n_iterations: int) -> float:
        population, examples, scores = self.population, self._examples, np.zeros(2)
        matching, correct = np.empty((2, len(population.rules)), np.int32)
        votes, guide = np.zeros(len(examples.priors) + 2), np.zeros(len(examples.guide))
        sets = Sets(np.empty_like(population.alive), matching, correct, votes, guide)
        supervised.learn(population, settings, examples, sets, n_iterations, scores)
        return float(scores[0] / scores[1]) if scores[1] else math.nan

    def _note(self, score: float) -> None:
        rules = self.population.rules[:-2]
        copies = rules["numerosity"]
        n_rules, n_copies = int(np.count_nonzero(copies)), int(copies.sum())
        length = float((copies * rules["length"]).sum() / max(n_copies, 1))
        self.history.append(Checkpoint(self.iteration, score, n_rules, n_copies, length, self.nu))
        progress.report(
            f"Evolving: iteration {self.iteration:,}, {count(n_rules, 'rule')}, score {score:.3f}"
        )

    def _set_nu(self, nu: float) -> None:
        if nu != self.nu:
            self.nu, rules, powers = float(nu), self.population.rules, self._examples.powers
            powers[:] = _powers(self.nu)
            rules["fitness"] = powers[(rules["accuracy"] * N_POWERS).astype(np.intp)]


def _powers(nu: float) -> Floats:
    return np.linspace(0, 1, N_POWERS + 1) ** nu


def _emphasis(options: Options) -> str:
    """The parameters that shape a lesson, beside its rows."""
    return repr((options.feature_scores, getattr(options, "class_weight", None)))
