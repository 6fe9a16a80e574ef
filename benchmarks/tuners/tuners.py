"""The tuners. Each takes a problem and a repeat's number, and returns its answers."""

from __future__ import annotations

import os
import random
import statistics
import subprocess
import tempfile
import tomllib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from problem import (
    BUDGET,
    CHECKPOINTS,
    Answers,
    Problem,
    Spent,
    Values,
    labels,
    value_at,
)

# Optuna compares trials on a fixed set of instances, each one round of the suite.
OPTUNA_INSTANCES = 20
CMA_SIGMA = 0.2


def isnork(problem: Problem, repeat: int) -> Answers:
    """A whole run for each budget, final test included; resuming only saves time."""
    answers = {}
    with tempfile.TemporaryDirectory() as out:
        for budget in CHECKPOINTS:
            options = ("--from-centre", "--seed", repeat, "--budget", budget)
            problem.run("tune", *options, "--out", out, "--resume")
            answers[budget] = tomllib.loads((Path(out) / "best.toml").read_text())
            del answers[budget]["format_version"]
    return answers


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


def optuna_tpe(problem: Problem, repeat: int) -> Answers:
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

    def suggest(trial: Any, p: dict[str, Any]) -> Any:
        if "low" not in p:
            return trial.suggest_categorical(p["name"], labels(p))
        if p["kind"] == "integer":
            return trial.suggest_int(p["name"], p["low"], p["high"])
        return trial.suggest_float(
            p["name"], p["low"], p["high"], log=p["kind"] == "log_real"
        )

    def objective(trial: Any) -> float:
        values = {p["name"]: suggest(trial, p) for p in problem.parameters}
        shares = []
        for instance in generator.sample(range(len(seeds)), len(seeds)):
            shares.append(evaluator.play(values, seeds[instance]))
            trial.report(shares[-1], instance)
            if trial.should_prune():
                break
        return statistics.fmean(shares)

    study = optuna.create_study(
        direction="maximize",
        sampler=optuna.samplers.TPESampler(seed=repeat, multivariate=True),
        pruner=optuna.pruners.WilcoxonPruner(p_threshold=0.1),
    )
    study.enqueue_trial(problem.centre)
    answers = {}
    with problem.evaluator() as evaluator, suppress(Spent):
        while True:
            study.optimize(objective, n_trials=1)
            answers[evaluator.dives] = study.best_params
    return answers


def pycma(problem: Problem, repeat: int) -> Answers:
    """CMA-ES with its noise handler, used as that handler's documentation shows.

    A generation shares its seeds, and the answer is the distribution's mean.
    """
    import cma

    parameters = problem.parameters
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
    centre = [low + width / 2 for low, width in zip(lows, widths, strict=True)]
    strategy = cma.CMAEvolutionStrategy(centre, CMA_SIGMA, options)
    handler = cma.NoiseHandler(
        len(centre), maxevals=[1, 1, 30], aggregate=statistics.fmean
    )
    generator = random.Random(repeat)

    def cost(x: Any, seed: int | None = None) -> float:
        return -evaluator.play(decode(x), seed or generator.getrandbits(31))

    answers = {}
    with problem.evaluator() as evaluator, suppress(Spent):
        while True:
            seeds = [generator.getrandbits(31) for _ in range(int(handler.evaluations))]
            points = strategy.ask()
            costs = [statistics.fmean(cost(x, seed) for seed in seeds) for x in points]
            strategy.tell(points, costs)
            answers[evaluator.dives] = decode(strategy.result.xfavorite)
            strategy.sigma *= handler(points, costs, cost, strategy.ask)
    return answers


def irace(problem: Problem, repeat: int) -> Answers:
    """Elitist irace with the t-test. `irace.R` asks for its rounds through this process."""
    rounds = BUDGET // problem.scenarios
    centre = problem.centre
    script = Path(__file__).with_name("irace.R")
    command = [
        os.environ.get("RSCRIPT", "Rscript"),
        str(script),
        str(repeat),
        str(rounds),
    ]
    for p in problem.parameters:
        domain = (p["low"], p["high"]) if "low" in p else labels(p)
        command.append(
            ",".join(map(str, (p["name"], p["kind"], centre[p["name"]], *domain)))
        )
    answers = {}
    with (
        problem.evaluator() as evaluator,
        subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        ) as r,
    ):
        assert r.stdin and r.stdout
        for line in r.stdout:
            if line.startswith(("play ", "answer ")):
                verb, number, *words = line.split()
                values = dict(word.split("=") for word in words)
                if verb == "play":
                    print(evaluator.play(values, int(number)), file=r.stdin, flush=True)
                else:
                    answers[int(number) * problem.scenarios] = values
    if r.returncode != 0:
        raise RuntimeError("irace failed")
    return answers


TUNERS: dict[str, Callable[[Problem, int], Answers]] = {
    "isnork": isnork,
    "irace": irace,
    "optuna": optuna_tpe,
    "pycma": pycma,
}
