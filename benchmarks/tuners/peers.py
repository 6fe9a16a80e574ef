"""Runs other tuners on the benchmark's problems, and prints a row of CSV for each result.

The rows have the same columns as those of the benchmark's own `run` command.
"""

from __future__ import annotations

import argparse
import contextlib
import csv
import itertools
import random
import statistics
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from math import inf
from types import SimpleNamespace
from typing import Any

from problem import Parameter, Problem, Values, labels, position_of, serve, value_at

# Optuna compares trials on a fixed set of instances, each one round of the scenarios.
OPTUNA_INSTANCES = 20
# The first step of CMA-ES, as a part of each range.
CMA_SIGMA = 0.25
# The least number of dives that each of these tuners spends on one point.
GP_DIVES = 8
RANDOM_DIVES = 16


class Spent(Exception):
    """The budget has run out."""


@dataclass
class Account:
    """Counts a tuner's dives against the budget, and keeps its answer after each number of them."""

    problem: Problem
    budget: int
    dives: int = 0
    answers: dict[int, Values] = field(default_factory=dict)

    def gain(self, values: Values, seed: int) -> float:
        """Plays a round, of one dive in each scenario. Higher is better."""
        if self.dives + self.problem.scenarios > self.budget:
            raise Spent
        self.dives += self.problem.scenarios
        return self.problem.play(values, seed)

    def answer(self, values: Values) -> None:
        """Records the tuner's present answer."""
        self.answers[self.dives] = values

    def answer_within(self, budget: int) -> Values:
        """Returns the last answer that the tuner gave before it had spent more than `budget`."""
        affordable = [dives for dives in self.answers if dives <= budget]
        return self.answers[max(affordable)] if affordable else self.problem.start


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


def suggest(trial: Any, parameter: Parameter) -> Any:
    """Asks an Optuna trial for a value of one parameter."""
    if "low" not in parameter:
        return trial.suggest_categorical(parameter["name"], labels(parameter))
    if parameter["kind"] == "integer":
        return trial.suggest_int(parameter["name"], parameter["low"], parameter["high"])
    return trial.suggest_float(
        parameter["name"],
        parameter["low"],
        parameter["high"],
        log=parameter["kind"] == "log_real",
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
        values = {
            parameter["name"]: suggest(trial, parameter)
            for parameter in account.problem.parameters
        }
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
        values = {
            parameter["name"]: suggest(trial, parameter)
            for parameter in problem.parameters
        }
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
    values, best = problem.start, -inf
    while True:
        result = statistics.fmean(account.gain(values, seed) for seed in seeds)
        if result > best:
            best = result
            account.answer(values)
        values = {
            parameter["name"]: value_at(parameter, generator.random())
            for parameter in problem.parameters
        }


def pycma(account: Account, repeat: int) -> None:
    """CMA-ES with its noise handler, used as that handler's documentation shows.

    A generation shares its seeds, and the answer is the distribution's mean.
    """
    import cma

    parameters = account.problem.parameters
    # pycma wants integers on a scale of 1. The other variables run from 0 to 1.
    counts = [
        len(labels(parameter))
        if "low" not in parameter
        else parameter["high"] - parameter["low"] + 1
        if parameter["kind"] == "integer"
        else 0
        for parameter in parameters
    ]
    lows = [-0.5 if count else 0.0 for count in counts]
    widths = [count or 1.0 for count in counts]

    def decode(x: Any) -> Values:
        return {
            parameter["name"]: value_at(parameter, float((at - low) / width))
            for parameter, at, low, width in zip(
                parameters, x, lows, widths, strict=True
            )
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
        low + width * position_of(parameter, account.problem.start[parameter["name"]])
        for parameter, low, width in zip(parameters, lows, widths, strict=True)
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tuners", nargs="+", choices=PEERS, default=["optuna"])
    parser.add_argument("--problems", nargs="+", required=True)
    parser.add_argument("--starts", nargs="+", default=["guessed", "tuned"])
    parser.add_argument("--budgets", nargs="+", type=int, default=[300, 1000, 2000])
    parser.add_argument("--runs", type=int, default=10)
    options = parser.parse_args()

    output = csv.writer(sys.stdout, lineterminator="\n")
    output.writerow(["tuner", "problem", "group", "start", "budget", "run", "figure"])
    for run, tuner, name, start in itertools.product(
        range(1, options.runs + 1), options.tuners, options.problems, options.starts
    ):
        with serve(name, start) as problem:
            # None of these tuners plans for its budget, so one run serves all the budgets.
            account = Account(problem, max(options.budgets))
            with contextlib.suppress(Spent):
                PEERS[tuner](account, run)
            for budget in options.budgets:
                figure = problem.figure(account.answer_within(budget), run)
                output.writerow(
                    [tuner, name, problem.group, start, budget, run, figure]
                )
        sys.stdout.flush()


if __name__ == "__main__":
    main()
