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
from ifthen.learners.lcs.options import LabelOptions, Options, settings_for
from ifthen.learners.lcs.population import Population, Records, empty_population, living, settle
from ifthen.learners.lcs.seeding import seeds
from ifthen.learners.lcs.supervised import N_POWERS, Examples, Sets
from ifthen.learners.lcs.variation import Settings
from ifthen.learners.outcomes import readable
from ifthen.learners.steering.steer import Steer
from ifthen.learners.training import Training
from ifthen.messages import count
from ifthen.rules.model import Outcome
from ifthen.rules.table import Floats, Indices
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
    early_checkpoints: tuple[int, ...] = ()

    def __init__(self, options: Options, training: Training[Any], seed: int) -> None:
        steer = Steer(options, training)
        self.seed, self.training, self.nu = seed, training, 1.0
        self.history: list[tuple[float, ...]] = []
        self._last_batch = batch_digest(training)
        self._random = np.random.default_rng(seed)
        self.lesson = lesson_of(training, None, options, self._random)
        self._prepare(options)
        self.population = self._empty(self._settings.population_size, self._settings.longest)
        if steer.open:
            self._resettle(*seeds(steer, self.lesson, self._settings.longest))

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
        grid, earlier = self.lesson.grid, self.training
        self.training, self.lesson = training, lesson_of(training, grid, options, self._random)
        self._prepare(options)
        slots = living(self.population)
        records, tests = self.population.rules[slots], self.population.tests[slots]
        self.lesson.grid.carry_over(tests, grid)
        if len(self.lesson.priors):
            records["action"] = self._new_actions(earlier)[records["action"]]
        has_action = records["action"] >= 0
        self._resettle(records[has_action], tests[has_action])

    def _new_actions(self, earlier: Training[Any]) -> Indices:
        """What each earlier action is now called, or -1 if it is gone."""
        return np.array(list(map(self.training.target.outputs.index, earlier.target.outputs)))

    def run(self, options: Options) -> None:
        curve: list[float] = []
        last = self.iteration + (options.iterations or math.inf)
        while self.iteration < last:
            since_checkpoint = self.iteration % schedule.CHECKPOINT
            if options.nu or not since_checkpoint:
                self._set_nu(self._wanted_nu(options))
            early = (stop for stop in self.early_checkpoints if stop > self.iteration)
            regular = self.iteration + schedule.CHECKPOINT - since_checkpoint
            score = self._cycle(self._settings, int(min(regular, last, *early) - self.iteration))
            self._note(score)
            curve += [score] * (self.iteration == regular)
            if options.iterations is None and self._is_finished(curve):
                return

    def outcome(self, rule: Records) -> Outcome:
        """All for a rule's own class, or the mean of the numbers that it has fitted."""
        if len(self.lesson.priors):
            return tuple(float(at == rule["action"]) for at in range(len(self.lesson.priors)))
        mean, spread = self.training.moments
        return (readable(mean + spread * rule["payoff"] / (rule["matched"] or 1), self.training),)

    def confidence(self, slot: int) -> Outcome:
        """Only rules for labels have confidences."""
        return ()

    def _prepare(self, options: Options) -> None:
        lesson = self.lesson
        self._emphasis: str = _emphasis(options)
        self._settings = settings_for(options, lesson.grid, len(lesson.rows))
        self._powers, self._guide = _powers(self.nu), guide_from(lesson.scores)
        is_tracked = self._settings.feedback and not len(lesson.members)
        self._tracking = np.zeros(lesson.rows.shape if is_tracked else (0, 0), np.float32)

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
        lesson, scores = self.lesson, np.zeros(2)
        data = (lesson.rows, lesson.answers, lesson.weights, lesson.priors)
        examples = Examples(*data, self._tracking, self._guide, self._powers)
        sets = self._working_memory(len(lesson.priors) + 2)
        supervised.learn(self.population, settings, examples, sets, n_iterations, scores)
        return float(scores[0] / scores[1]) if scores[1] else math.nan

    def _working_memory(self, n_votes: int) -> Sets:
        matching, correct = np.empty((2, len(self.population.rules)), np.int32)
        refused = np.empty_like(self.population.alive)
        return Sets(refused, matching, correct, np.zeros(n_votes), np.zeros(len(self._guide)))

    def _sizes(self) -> tuple[int, int, float]:
        """The numbers of rules and of copies, and the copies' mean length."""
        rules = self.population.rules[:-2]
        copies, n_copies = rules["numerosity"], int(rules["numerosity"].sum())
        length = float((copies * rules["length"]).sum() / max(n_copies, 1))
        return int(np.count_nonzero(copies)), n_copies, length

    def _note(self, score: float) -> None:
        sizes = self._sizes()
        self.history.append(Checkpoint(self.iteration, score, *sizes, self.nu))
        progress.report(
            f"Evolving: iteration {self.iteration:,}, {count(sizes[0], 'rule')}, score {score:.3f}"
        )

    def _is_finished(self, curve: list[float]) -> bool:
        return schedule.is_finished(curve, self._settings.population_size, len(self.lesson.rows))

    def _wanted_nu(self, options: Options) -> float:
        return options.nu or schedule.nu_for(self.population.rules[:-2])

    def _set_nu(self, nu: float) -> None:
        if nu != self.nu:
            self.nu, self._powers, rules = float(nu), _powers(nu), self.population.rules
            rules["fitness"] = self._powers[(rules["accuracy"] * N_POWERS).astype(np.intp)]


def _powers(nu: float) -> Floats:
    return np.linspace(0, 1, N_POWERS + 1) ** nu


def _emphasis(options: Options) -> str:
    """The parameters that shape a lesson, beside its rows."""
    extras = "class_weight", *LabelOptions.__annotations__
    return repr((options.feature_scores, *(getattr(options, name, None) for name in extras)))
