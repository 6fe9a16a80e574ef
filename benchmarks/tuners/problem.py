"""A strategy on a suite, as every tuner in the benchmark sees it."""

from __future__ import annotations

import csv
import json
import math
import subprocess
import tempfile
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

Values = dict[str, Any]
# A tuner's answer after each of some numbers of dives.
Answers = dict[int, Values]

BUDGET = 20_000
CHECKPOINTS = (2_500, 5_000, 10_000, BUDGET)
SUITES = Path(__file__).parent / "suites"
# Peers tune on seeds below 2^31, and isnork on seeds of 15 digits.
FIRST_SCORING_SEED = 10**10


class Spent(Exception):
    """The budget has run out."""


@dataclass(frozen=True)
class Problem:
    strategy: str
    suite_name: str
    binaries: Path

    @property
    def name(self) -> str:
        return f"{self.strategy}-{self.suite_name}"

    @property
    def suite(self) -> Path:
        return SUITES / f"{self.suite_name}.toml"

    @cached_property
    def scenarios(self) -> int:
        suite = tomllib.loads(self.suite.read_text())
        return len(suite["boards"]) * len(suite["settings"])

    @cached_property
    def parameters(self) -> list[dict[str, Any]]:
        listing = self.isnork("strategies", "--rules", self.suite_name, "--json")
        strategies = {
            entry["name"]: entry for entry in json.loads(listing)["strategies"]
        }
        return list(strategies[self.strategy]["parameters"])

    @property
    def centre(self) -> Values:
        """Where `isnork tune --from-centre` starts."""
        return {
            p["name"]: value_at(p, 0.5) if "low" in p else p["default"]
            for p in self.parameters
        }

    def isnork(self, *arguments: object) -> str:
        command = [str(self.binaries / "isnork"), *map(str, arguments)]
        return subprocess.run(
            command, check=True, stdout=subprocess.PIPE, text=True
        ).stdout

    def run(self, command: str, *arguments: object) -> None:
        where = ("--suite", self.suite, "--strategy", self.strategy)
        self.isnork(command, *where, "--threads", 1, "--quiet", *arguments)

    def score(self, values: Values, repeat: int, seeds: int) -> float:
        """The share on seeds that no tuner saw. All tuners of a repeat get the same."""
        sets = [word for text in assignments(values) for word in ("--set", text)]
        first = FIRST_SCORING_SEED + repeat * 10**6
        with tempfile.TemporaryDirectory() as out:
            self.run(
                "tournament",
                *sets,
                "--seeds",
                seeds,
                "--first-seed",
                first,
                "--out",
                out,
            )
            with open(Path(out) / "summary.csv") as summary:
                return float(next(csv.DictReader(summary))["share"])

    @contextmanager
    def evaluator(self) -> Iterator[Evaluator]:
        command = [self.binaries / "examples/evaluator", self.suite]
        with subprocess.Popen(
            [*command, self.strategy],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        ) as process:
            yield Evaluator(process, self.scenarios)


@dataclass
class Evaluator:
    """Plays rounds, of one dive in each scenario, and counts them against the budget."""

    process: subprocess.Popen[str]
    dives_per_round: int
    dives: int = 0

    def play(self, values: Values, seed: int) -> float:
        if self.dives + self.dives_per_round > BUDGET:
            raise Spent
        self.dives += self.dives_per_round
        assert self.process.stdin and self.process.stdout
        print(seed, *assignments(values), file=self.process.stdin, flush=True)
        return float(self.process.stdout.readline())


def assignments(values: Values) -> list[str]:
    return [f"{name}={value}" for name, value in values.items()]


def labels(parameter: dict[str, Any]) -> list[Any]:
    return list(parameter.get("labels", [False, True]))


def value_at(parameter: dict[str, Any], position: float) -> Any:
    """The value that lies `position` of the way through the parameter's range."""
    if "low" not in parameter:
        choices = labels(parameter)
        return choices[min(int(position * len(choices)), len(choices) - 1)]
    low, high = parameter["low"], parameter["high"]
    if parameter["kind"] == "integer":
        value = low + math.floor(position * (high - low + 1))
    elif parameter["kind"] == "log_real":
        value = low * (high / low) ** position
    else:
        value = low + position * (high - low)
    return min(max(value, low), high)
