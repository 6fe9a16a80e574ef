"""The other tuners. Each takes a budget's account and a repeat's number, and records answers."""

from __future__ import annotations

import math
import random
import statistics
from collections.abc import Callable
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Any

from problem import (
    Parameter,
    Play,
    Problem,
    Values,
    labels,
    position_of,
    value_at,
)

# Optuna compares trials on a fixed set of instances, each one round of the scenarios.
OPTUNA_INSTANCES = 20
CMA_SIGMA = 0.25
# The fewest dives for one point.
GP_DIVES, RANDOM_DIVES = 8, 16


class Spent(Exception):
    """The budget has run out."""


@dataclass
class Account:
    """Counts a tuner's dives against the budget, and keeps its answer after each number of them."""

    problem: Problem
    play: Play
    budget: int
    dives: int = 0
    answers: dict[int, Values] = field(default_factory=dict)

    def gain(self, values: Values, seed: int) -> float:
        """Plays a round, of one dive in each scenario. Higher is better."""
        if self.dives + self.problem.scenarios > self.budget:
            raise Spent
        self.dives += self.problem.scenarios
        return self.play(values, seed)

    def answer(self, values: Values) -> None:
        self.answers[self.dives] = values


def signed_rank_test(differences: Any, alternative: str, zero_method: str) -> Any:
    """SciPy's exact Wilcoxon test, which takes SciPy a second when there are ties."""
    import numpy as np

    assert (alternative, zero_method) == ("less", "zsplit")
    sizes = np.abs(differences)
    ordered = np.sort(sizes)
    doubled_ranks: Any = 1 + sum(
        np.searchsorted(ordered, sizes, side) for side in ("left", "right")
    )
    chances = np.ones(1)
    for rank in doubled_ranks[differences != 0]:
        padding = np.zeros(rank)
        chances = (np.append(chances, padding) + np.append(padding, chances)) / 2
    return SimpleNamespace(
        pvalue=chances[: doubled_ranks[differences > 0].sum() + 1].sum()
    )


def suggest(trial: Any, p: Parameter) -> Any:
    if "low" not in p:
        return trial.suggest_categorical(p["name"], labels(p))
    if p["kind"] == "integer":
        return trial.suggest_int(p["name"], p["low"], p["high"])
    return trial.suggest_float(
        p["name"], p["low"], p["high"], log=p["kind"] == "log_real"
    )


def optuna_tpe(account: Account, repeat: int) -> None:
    """TPE with the Wilcoxon pruner, used as that pruner's documentation shows."""
    import optuna

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    # Two savings of time: the pruner's test, and the copy of the best trial that it reads.
    optuna.pruners._wilcoxon.ss = SimpleNamespace(wilcoxon=signed_rank_test)
    optuna.Study.best_trial = property(
        lambda study: study._get_best_trial(deepcopy=False)
    )
    generator = random.Random(repeat)
    seeds = [generator.getrandbits(31) for _ in range(OPTUNA_INSTANCES)]

    def objective(trial: Any) -> float:
        values = {p["name"]: suggest(trial, p) for p in account.problem.parameters}
        shares = []
        for instance in generator.sample(range(len(seeds)), len(seeds)):
            shares.append(account.gain(values, seeds[instance]))
            trial.report(shares[-1], instance)
            if trial.should_prune():
                break
        return statistics.fmean(shares)

    study = optuna.create_study(
        direction="maximize",
        sampler=optuna.samplers.TPESampler(seed=repeat, multivariate=True),
        pruner=optuna.pruners.WilcoxonPruner(p_threshold=0.1),
    )
    study.enqueue_trial(account.problem.start)
    while True:
        study.optimize(objective, n_trials=1)
        account.answer(study.best_params)


def optuna_gp(account: Account, repeat: int) -> None:
    """Optuna's Gaussian process sampler. It has no pruner, so a trial has one fresh round or more."""
    import optuna

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    generator, problem = random.Random(repeat), account.problem

    def objective(trial: Any) -> float:
        values = {p["name"]: suggest(trial, p) for p in problem.parameters}
        rounds = range(-(-GP_DIVES // problem.scenarios))
        return statistics.fmean(
            account.gain(values, generator.getrandbits(31)) for _ in rounds
        )

    sampler = optuna.samplers.GPSampler(seed=repeat)
    study = optuna.create_study(direction="maximize", sampler=sampler)
    study.enqueue_trial(problem.start)
    while True:
        study.optimize(objective, n_trials=1)
        account.answer(study.best_params)


def random_search(account: Account, repeat: int) -> None:
    """The best of the start and uniform points, each on the same rounds."""
    generator, problem = random.Random(repeat), account.problem
    rounds = range(-(-RANDOM_DIVES // problem.scenarios))
    seeds = [generator.getrandbits(31) for _ in rounds]
    values, best = problem.start, -math.inf
    while True:
        result = statistics.fmean(account.gain(values, seed) for seed in seeds)
        if result > best:
            best = result
            account.answer(values)
        values = {
            p["name"]: value_at(p, generator.random()) for p in problem.parameters
        }


def pycma(account: Account, repeat: int) -> None:
    """CMA-ES with its noise handler, used as that handler's documentation shows.

    A generation shares its seeds, and the answer is the distribution's mean.
    """
    import cma

    parameters = account.problem.parameters
    # pycma wants integers on a scale of 1. The other variables run from 0 to 1.
    counts = [
        len(labels(p))
        if "low" not in p
        else p["high"] - p["low"] + 1
        if p["kind"] == "integer"
        else 0
        for p in parameters
    ]
    lows = [-0.5 if count else 0.0 for count in counts]
    widths = [count or 1.0 for count in counts]

    def decode(x: Any) -> Values:
        return {
            p["name"]: value_at(p, float((at - low) / width))
            for p, at, low, width in zip(parameters, x, lows, widths, strict=True)
        }

    options = {
        "bounds": [
            lows,
            [low + width for low, width in zip(lows, widths, strict=True)],
        ],
        "CMA_stds": widths,
        "integer_variables": [index for index, count in enumerate(counts) if count],
        "seed": repeat,
        "verbose": -9,
    }
    start = [
        low + width * position_of(p, account.problem.start[p["name"]])
        for p, low, width in zip(parameters, lows, widths, strict=True)
    ]
    strategy = cma.CMAEvolutionStrategy(start, CMA_SIGMA, options)
    handler = cma.NoiseHandler(
        len(start), maxevals=[1, 1, 30], aggregate=statistics.fmean
    )
    generator = random.Random(repeat)

    def cost(x: Any, seed: int | None = None) -> float:
        return -account.gain(decode(x), seed or generator.getrandbits(31))

    while True:
        seeds = [generator.getrandbits(31) for _ in range(int(handler.evaluations))]
        points = strategy.ask()
        costs = [statistics.fmean(cost(x, seed) for seed in seeds) for x in points]
        strategy.tell(points, costs)
        account.answer(decode(strategy.result.xfavorite))
        strategy.sigma *= handler(points, costs, cost, strategy.ask)


PEERS: dict[str, Callable[[Account, int], None]] = {
    "optuna": optuna_tpe,
    "optuna-gp": optuna_gp,
    "random": random_search,
    "pycma": pycma,
}
