"""The other tuners. Each takes a budget's account and a repeat's number, and records answers."""

from __future__ import annotations

import json
import logging
import os
import random
import statistics
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from problem import (
    HERE,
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
# SMAC's defaults (2,000, 8 and 10) would take it hours.
SMAC_ROUNDS, SMAC_RETRAIN_AFTER, SMAC_LOCAL_SEARCHES = 100, 32, 3


class Spent(Exception):
    """The budget has run out."""


@dataclass
class Account:
    """Counts a tuner's dives against the budget, and keeps its answer after each number of them."""

    problem: Problem
    play: Play
    dives: int = 0
    answers: dict[int, Values] = field(default_factory=dict)

    def gain(self, values: Values, seed: int) -> float:
        """Plays a round, of one dive in each scenario. Higher is better."""
        if self.dives + self.problem.scenarios > self.problem.budget:
            raise Spent
        self.dives += self.problem.scenarios
        return self.problem.sign * self.play(values, seed)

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

    def suggest(trial: Any, p: Parameter) -> Any:
        if "low" not in p:
            return trial.suggest_categorical(p["name"], labels(p))
        if p["kind"] == "integer":
            return trial.suggest_int(p["name"], p["low"], p["high"])
        return trial.suggest_float(
            p["name"], p["low"], p["high"], log=p["kind"] == "log_real"
        )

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


def irace(account: Account, repeat: int) -> None:
    """Elitist irace with the t-test. `irace.R` asks for its rounds through this process."""
    problem = account.problem
    command = [os.environ.get("RSCRIPT", "Rscript"), str(HERE / "irace.R")]
    command += [str(repeat), str(problem.budget // problem.scenarios)]
    for p in problem.parameters:
        domain = (p["low"], p["high"]) if "low" in p else labels(p)
        fields = (p["name"], p["kind"], problem.start[p["name"]], *domain)
        command.append(",".join(map(str, fields)))

    def read(p: Parameter, word: str) -> Any:
        if "low" not in p:
            return next(label for label in labels(p) if str(label) == word)
        return min(max(json.loads(word), p["low"]), p["high"])

    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as r:
        assert r.stdin and r.stdout
        for line in r.stdout:
            if line.startswith(("play ", "answer ")):
                verb, number, *words = line.split()
                pairs = zip(problem.parameters, words, strict=True)
                values = {p["name"]: read(p, word) for p, word in pairs}
                if verb == "play":
                    print(account.gain(values, int(number)), file=r.stdin, flush=True)
                else:
                    account.answers[int(number) * problem.scenarios] = values
    if r.returncode != 0:
        raise RuntimeError("irace failed")


def smac3(account: Account, repeat: int) -> None:
    """SMAC3's facade for algorithm configuration, through ask and tell. A trial is a round."""
    import ConfigSpace as cs
    from smac import AlgorithmConfigurationFacade as Facade
    from smac import Scenario
    from smac.acquisition.maximizer import LocalAndSortedRandomSearch
    from smac.runhistory import TrialValue

    problem = account.problem

    def declare(p: Parameter) -> Any:
        name, start = p["name"], problem.start[p["name"]]
        if "low" not in p:
            return cs.Categorical(name, labels(p), default=start)
        if p["kind"] == "integer":
            return cs.Integer(name, (p["low"], p["high"]), default=start)
        is_log = p["kind"] == "log_real"
        return cs.Float(name, (p["low"], p["high"]), default=start, log=is_log)

    def read(configuration: Any) -> Values:
        return {
            p["name"]: value_at(p, position_of(p, configuration[p["name"]]))
            for p in problem.parameters
        }

    space = cs.ConfigurationSpace(seed=repeat)
    space.add(list(map(declare, problem.parameters)))
    with tempfile.TemporaryDirectory() as out:
        scenario = Scenario(
            space,
            n_trials=problem.budget,
            seed=repeat,
            output_directory=Path(out),
        )
        model = Facade.get_model(scenario)
        # Time only: each tree would reserve a million leaves, and each prediction start threads.
        model._rf_opts.update(max_leaf_nodes=problem.budget, n_jobs=1)
        smac = Facade(
            scenario,
            model=model,
            intensifier=Facade.get_intensifier(scenario, max_config_calls=SMAC_ROUNDS),
            config_selector=Facade.get_config_selector(
                scenario, retrain_after=SMAC_RETRAIN_AFTER
            ),
            acquisition_maximizer=LocalAndSortedRandomSearch(
                space, local_search_iterations=SMAC_LOCAL_SEARCHES, seed=repeat
            ),
            logging_level=logging.ERROR,
        )
        while True:
            trial = smac.ask()
            gain = account.gain(read(trial.config), trial.seed)
            smac.tell(trial, TrialValue(cost=-gain), save=False)
            account.answer(read(smac.intensifier.get_incumbent()))


PEERS: dict[str, Callable[[Account, int], None]] = {
    "irace": irace,
    "optuna": optuna_tpe,
    "pycma": pycma,
    "smac3": smac3,
}
