"""Learners run in processes of their own, since a thread can be neither stopped nor survived."""

import os
import signal
from collections.abc import Generator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import suppress
from typing import Any

from joblib import effective_n_jobs
from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor

from ifthen import progress
from ifthen.evaluation.comparing.child import follow
from ifthen.evaluation.comparing.running import DONE, FAILED, Run, failure, run
from ifthen.evaluation.trial import Trial

# One thread each keeps the seconds comparable, and the figures the same for any number of jobs.
_ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")}


class _Worker:
    """A pool of one, so that ending it disturbs no other learner."""

    def __init__(self) -> None:
        parent = (os.getpid(),)
        self.pool = ProcessPoolExecutor(1, initializer=follow, initargs=parent, env=_ONE_THREAD)
        self._id = self.pool.submit(os.getpid)

    def end(self, is_busy: bool) -> None:
        if is_busy:
            with suppress(OSError, BrokenProcessPool):
                os.kill(self._id.result(), signal.SIGTERM)
        self.pool.shutdown()


def runs(
    trial: Trial, learners: Mapping[str, Any], time_limit: float
) -> Generator[tuple[str, Run], None, None]:
    """Each learner's run, as it ends. Closing the iterator stops the others."""
    n_jobs, waiting = effective_n_jobs(trial.holdout.n_jobs), list(learners)
    if n_jobs > 1:
        # A slow learner that began last would leave the other cores idle.
        waiting.sort(key=lambda name: not getattr(learners[name], "is_slow", False))
    idle: list[_Worker] = []
    busy: dict[Future[Run], tuple[str, _Worker]] = {}
    try:
        while waiting or busy:
            while waiting and len(busy) < n_jobs:
                name = _next(waiting, [name for name, _ in busy.values()], learners)
                waiting.remove(name)
                worker = idle.pop() if idle else _Worker()
                busy[worker.pool.submit(run, trial, learners[name], time_limit)] = name, worker
            _report([name for name, _ in busy.values()], len(waiting), len(learners))
            for future in wait(busy, return_when=FIRST_COMPLETED).done:
                (name, worker), result = busy.pop(future), _result(future)
                if result.status == DONE:
                    idle.append(worker)
                else:
                    worker.end(is_busy=not isinstance(future.exception(), BrokenProcessPool))
                yield name, result
    finally:
        for worker in [*idle, *(worker for _, worker in busy.values())]:
            worker.end(is_busy=True)


def _next(waiting: list[str], running: list[str], learners: Mapping[str, Any]) -> str:
    """Learners of one package share kernels, which two at once would both have to compile."""
    packages = {name: type(one).__module__.rpartition(".")[0] for name, one in learners.items()}
    taken = {packages[name] for name in running} - {""}
    return min(waiting, key=lambda name: packages[name] in taken)


def _result(future: Future[Run]) -> Run:
    error = future.exception()
    if isinstance(error, BrokenProcessPool):
        return Run(FAILED, note="Its process ended without an answer; it may have lacked memory.")
    return failure(error) if error else future.result()


def _report(running: list[str], n_waiting: int, n_all: int) -> None:
    n_done = n_all - n_waiting - len(running)
    progress.report(f"Comparing: {n_done} of {n_all} done; now {', '.join(running)}")
