"""From real rows and a black box's answers to a model, step by step."""

from dataclasses import dataclass, replace

import numpy as np

from ifthen.data.target import Target
from ifthen.learners.base import Learned
from ifthen.learners.finishing import finished_model
from ifthen.learners.outcomes import tree_block, with_statistics
from ifthen.learners.training import ClassTraining, Training
from ifthen.learners.trepan.fidelity import fidelity_of
from ifthen.learners.trepan.growing import Grower, Limits, TopUp
from ifthen.learners.trepan.holding import cases_of, held_out_rows
from ifthen.learners.trepan.oracle import Oracle, Questioner
from ifthen.learners.trepan.pruning import pruned
from ifthen.learners.trepan.samplers import SAMPLERS, Path
from ifthen.learners.trepan.samples import Drawn, Sample
from ifthen.learners.trepan.writing import Writer
from ifthen.rules.model import Model, Record
from ifthen.rules.quality import Fidelity
from ifthen.rules.table import Floats, Indices
from ifthen.search.encoding import encode


@dataclass(frozen=True)
class Answers(Target):
    """The black box's answers, which remember their rows through skipping and repeating."""

    positions: Indices

    def take(self, rows: Indices) -> "Answers":
        return replace(self, codes=self.codes[rows], positions=self.positions[rows])


@dataclass(frozen=True)
class Subject(ClassTraining):
    """The real rows, labelled with the black box's `Answers`."""

    oracle: Oracle | None
    # By the rows' positions in the user's table.
    truth: Target | None

    def weights_at(self, positions: Indices) -> Floats:
        assert isinstance(self.target, Answers)
        return self.weights[self.target.positions.searchsorted(positions)]


class Distillation:
    def __init__(self, subject: Subject, holdout: float, seed: int) -> None:
        self._subject, self._random = subject, np.random.default_rng(seed)
        self._factors = dict(zip(subject.target.classes, subject.class_weights, strict=True))
        # Class weights come later, since drawn rows get them too.
        table, answers, weights = Training.as_repeated_rows(subject)
        assert isinstance(answers, Answers)
        # In the order of their content, so that the order of the input decides nothing.
        encoded = encode(table, answers.codes, weights)
        table = replace(table, values={c.name: table.values[c.name] for c in encoded.columns})
        positions = answers.positions[encoded.order]
        cases = cases_of(encoded, positions, subject.weights_at(positions))
        is_held_out = held_out_rows(encoded.labels, cases, holdout, self._random)
        kept, held_out = encoded.order[~is_held_out], encoded.order[is_held_out]
        self._data_hash, self._positions = encoded.digest, answers.positions[kept]
        self._held_out = table.take(held_out), answers.take(held_out), cases[is_held_out]
        self._real = Sample(
            table.take(kept), np.arange(len(kept)), answers.take(kept), weights[kept], len(kept)
        )

    def run(self, limits: Limits, sampler: str) -> Learned:
        real, oracle = self._real, self._subject.oracle
        top_up = self._top_up(oracle, sampler) if oracle else lambda sample, path, n_rows: sample
        root = replace(real, weights=real.weights * self._class_factors(real.target))
        branches = Grower(limits, top_up).grow(root)
        # Drawn rows may have shown classes that no real row has.
        samples = (branch.sample for branch in branches if branch.sample)
        classes = tuple(sorted({label for each in samples for label in each.target.classes}))
        tree, outcomes = Writer(real.table).tree(pruned(branches, classes, limits.nodes))
        target = Target(real.target.name, classes, real.target.among(classes))
        training = Training(real.table, target, real.weights)
        block = with_statistics(tree_block(tree, outcomes), training)
        fidelity = self._fidelity(finished_model([block], training, Record()))
        details = {"queries": oracle.n_queries if oracle else 0, "fidelity": fidelity}
        return Learned(block, self._data_hash, tree=tree, details=details, training=training)

    def _fidelity(self, model: Model) -> Fidelity | None:
        (table, answers, cases), truth = self._held_out, self._subject.truth
        if not table.n_rows:
            return None
        labels = truth.take(answers.positions) if truth else None
        return fidelity_of(model, table, answers, cases, labels)

    def _top_up(self, oracle: Oracle, sampler_name: str) -> TopUp:
        questioner = Questioner(oracle, self._real.table, self._positions)
        sampler = SAMPLERS[sampler_name](self._real, questioner.number_types(), self._random)

        def top_up(sample: Sample, path: Path, n_rows: int) -> Sample:
            if len(sample) >= n_rows:
                return sample
            drawn = sampler.draw(n_rows - len(sample), sample, path)
            return self._extended(sample, drawn, questioner.ask(drawn)) if drawn.table else sample

        return top_up

    def _extended(self, sample: Sample, drawn: Drawn, answers: Target) -> Sample:
        rows = np.flatnonzero(answers.codes >= 0)
        drawn, answers = Drawn(drawn.table.take(rows), drawn.origins[rows]), answers.take(rows)
        weights = self._real.weights[drawn.origins] * self._class_factors(answers)
        return sample.with_drawn(drawn, answers, weights)

    def _class_factors(self, target: Target) -> Floats:
        return np.array([self._factors.get(label, 1.0) for label in target.classes])[target.codes]
