"""One learner on every fold, against the clock. This runs in a worker process."""

import threading
import time
import warnings
from collections.abc import Callable
from typing import Any, NamedTuple

from numba.core import event

from ifthen.evaluation.splits import Split
from ifthen.evaluation.trial import Guesses, Trial, guesses_of
from ifthen.messages import IfthenError

DONE, TOO_SLOW, FAILED, INTERRUPTED = "done", "too slow", "failed", "interrupted"


class Fold(NamedTuple):
    guesses: Guesses
    rules: int | None
    conditions: int | None
    seconds: float


class Run(NamedTuple):
    status: str
    folds: tuple[Fold, ...] = ()
    note: str = ""


class _Stopwatch(event.Listener):  # type: ignore[misc]
    """It stands still while Numba compiles a kernel or loads one."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock, self._lock = clock, threading.Lock()
        self._start, self._stopped, self._depth = clock(), 0.0, 0

    def read(self) -> float:
        with self._lock:
            return (self._stopped if self._depth else self._clock()) - self._start

    def on_start(self, _: Any) -> None:
        with self._lock:
            if not self._depth:
                self._stopped = self._clock()
            self._depth += 1

    def on_end(self, _: Any) -> None:
        with self._lock:
            self._depth -= 1
            if not self._depth:
                self._start += self._clock() - self._stopped


def run(trial: Trial, learner: Any, time_limit: float) -> Run:
    """After `TOO_SLOW` the learner is still at work, and the process must be ended."""
    # Remarks on a fold would only repeat those on the whole table.
    warnings.simplefilter("ignore")
    wall, processor = _Stopwatch(time.monotonic), _Stopwatch(time.process_time)
    folds: list[Fold] = []
    problems: list[Exception] = []

    def work() -> None:
        try:
            for split in trial.plan.splits:
                folds.append(_fold(trial, learner, split, processor))
        except Exception as error:
            problems.append(error)

    thread, compiling = threading.Thread(target=work, daemon=True), "numba:compiler_lock"
    with event.install_listener(compiling, wall), event.install_listener(compiling, processor):
        thread.start()
        while thread.is_alive() and wall.read() < time_limit:
            thread.join(0.1)
    if thread.is_alive():
        done = f"{len(folds)} of {len(trial.plan.splits)} folds done"
        return Run(TOO_SLOW, note=f"Stopped at the limit of {time_limit:g} s, with {done}.")
    return failure(problems[0]) if problems else Run(DONE, tuple(folds))


def failure(error: BaseException) -> Run:
    return Run(FAILED, note=str(error) if isinstance(error, IfthenError) else repr(error))


def _fold(trial: Trial, learner: Any, split: Split, watch: _Stopwatch) -> Fold:
    """A yardstick is a function, and has no rules."""
    table, start = trial.dataset.table, watch.read()
    if callable(learner):
        guesses = learner(trial.dataset, split, trial.holdout.seed)
        return Fold(guesses, None, None, watch.read() - start)
    model = trial.fit(learner, table.take(split.train), trial.dataset.target.take(split.train))
    guesses, size = guesses_of(model, table.take(split.test)), sum(r.size for r in model.rules)
    return Fold(guesses, len(model.rules), size, watch.read() - start)
