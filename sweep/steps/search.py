"""The search: train networks on the validation task, and store their trials in the order they were proposed."""

import math
import time
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from lstmsweep.objectives import Arrays, Cost, Scores, SearchJob, Trial
from lstmsweep.reports import Work
from lstmsweep.search_spaces import METRICS, Config, Network, StudyError
from lstmsweep.storage import Plan

from ..execution.scheduler import Failure, Runner
from .proposals import Proposer

_HOPELESS_AFTER = 4
"""The search gives up once this many networks have failed, if none has been scored."""
_QUEUED_PER_WORKER = 8


@dataclass(frozen=True)
class _Order:
    job: SearchJob
    trials: tuple[tuple[int, ...], ...]
    """For each trial that the job becomes, the epochs values to take the best of.

    A grid makes a trial of each value, as in ((4,), (8,)). A sampler makes one trial of them all: ((4, 8),).
    """


def search(
    runner: Runner, plan: Plan, stored: list[Trial], store: Callable[[Trial], Trial], timeout: float | None
) -> list[Trial]:
    """Add trials until the space has `plan.trials` of them, is used up, or the time is up. Returns all trials."""
    deadline = None if timeout is None else time.monotonic() + timeout
    protocol, trials = runner.task.protocol, list(stored)
    counted = [trial for trial in stored if trial.config in plan.space]
    orders = _orders(plan, protocol.seed, counted)
    ahead = plan.ahead if plan.sampler_learns else _QUEUED_PER_WORKER * runner.workers.size
    best = min((trial.score for trial in counted if trial.score is not None), default=None)
    waiting: deque[_Order] = deque()

    size = plan.space.config_count if plan.sampler == "grid" else plan.space.network_count
    total = max(min(plan.trials, size), len(counted))
    work = [Work(1 / len(plan.space.values["epochs"]) if plan.sampler == "grid" else 1)] * total

    with runner.progress.stage("search", total, len(counted), work, deadline) as advance:
        while True:
            while len(waiting) < ahead and (order := next(orders, None)):
                runner.start(order.job)
                waiting.append(order)
            if not waiting:
                break
            order = waiting.popleft()
            try:
                outcome = runner.outcome(order.job, None if best is None else deadline)
            except TimeoutError:
                runner.abandon()
                break
            for epochs in order.trials:
                trial = store(_trial(order.job, epochs, outcome))
                trials.append(trial)
                counted.append(trial)
                if trial.score is not None:
                    best = trial.score if best is None else min(best, trial.score)
                advance("" if best is None else f"best validation {METRICS[protocol.metric].label} {best:.4g}")
            runner.forget(order.job)
            if best is None and len({trial.config.network for trial in trials[len(stored) :]}) >= _HOPELESS_AFTER:
                break

    if best is None:
        raise StudyError(f"Every trial failed. The last one: {counted[-1].failure}.")
    return trials


def wants_trials(plan: Plan, seed: int, stored: list[Trial]) -> bool:
    return any(_orders(plan, seed, [trial for trial in stored if trial.config in plan.space]))


def _orders(plan: Plan, seed: int, counted: list[Trial]) -> Iterator[_Order]:
    return (_grid if plan.sampler == "grid" else _sampled)(plan, seed, counted)


def _grid(plan: Plan, seed: int, counted: list[Trial]) -> Iterator[_Order]:
    """One trial for each config that has none."""
    done = {trial.config for trial in counted}
    room = plan.trials - len(counted)
    for network, epochs in plan.space.grid():
        wanted = [(each,) for each in epochs if Config(network, each) not in done][: max(room, 0)]
        if wanted:
            yield _Order(SearchJob(network, epochs, network.seed(seed)), tuple(wanted))
        room -= len(wanted)
        if room <= 0:
            return


def _sampled(plan: Plan, seed: int, counted: list[Trial]) -> Iterator[_Order]:
    """One trial for each new network.

    The caller adds to `counted` as results come in. A proposal sees only those that are at least `ahead` places before
    it: with an `ahead` of 4, trial 10 sees trials 0 to 6. So no proposal depends on which worker was quicker.
    """
    epochs = plan.space.values["epochs"]
    recorded = {trial.config for trial in counted}
    offered: dict[Network, set[int]] = {}
    for trial in counted:
        offered.setdefault(trial.config.network, set()).update(trial.curves)
    # A network is worth another run if the space has since gained epochs values.
    taken = {network for network, seen in offered.items() if seen >= set(epochs)}
    proposer = Proposer(plan, seed)
    for position in range(len(counted), plan.trials):
        network = proposer.propose(position, counted[: max(0, position - plan.ahead + 1)], taken)
        if network is None:
            return
        taken.add(network)
        free = tuple(each for each in epochs if Config(network, each) not in recorded)
        yield _Order(SearchJob(network, epochs, network.seed(seed)), (free,))


def _trial(job: SearchJob, epochs: tuple[int, ...], outcome: Arrays | Failure) -> Trial:
    """The trial at the best of these epochs values. It is numbered when it is stored."""
    if isinstance(outcome, Failure):
        return Trial(-1, Config(job.network, epochs[0]), {each: {} for each in epochs}, failure=outcome.reason)
    rows = dict(zip(job.epochs, outcome["scores"].tolist(), strict=True))
    if not all(math.isfinite(value) for each in epochs for value in rows[each]):
        diverged = "training diverged, so its forecasts are not finite"
        return Trial(-1, Config(job.network, epochs[0]), {each: {} for each in epochs}, Cost.of(outcome), diverged)
    curves: dict[int, Scores] = {
        each: dict(zip(outcome["categories"].tolist(), rows[each], strict=True)) for each in epochs
    }
    return Trial(-1, Config(job.network, min(epochs, key=lambda each: rows[each][0])), curves, Cost.of(outcome))
