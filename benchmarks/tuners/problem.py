"""The problems, as every tuner in the benchmark sees them."""

from __future__ import annotations

import csv
import json
import math
import shlex
import subprocess
import tempfile
import tomllib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

Values = dict[str, Any]
Parameter = dict[str, Any]
# The mean result of some values over the scenarios, on a seed.
Play = Callable[[Values, int], float]

HERE = Path(__file__).parent
# Peers tune on seeds below 2^31, and isnork on seeds of 15 digits.
FIRST_SCORING_SEED = 10**10
SCORING_DIVES = 1_600
BUDGETS = (300, 1_000, 2_500, 10_000)


class Programs:
    """Where the programs are."""

    isnork = HERE.parents[1] / "target/release/isnork"
    evaluator = HERE.parents[1] / "target/release/examples/evaluator"


def output_of(*command: object) -> str:
    words = list(map(str, command))
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout


class Problem:
    """Parameters to tune in some scenarios, from a start."""

    # The gain of the best values known over the start.
    known_gain: float
    adapts = False

    @property
    def parameters(self) -> list[Parameter]:
        raise NotImplementedError

    @property
    def scenarios(self) -> int:
        return 1

    @property
    def start(self) -> Values:
        return {p["name"]: p["default"] for p in self.parameters}

    def tune_command(self) -> list[object]:
        """The arguments with which isnork tunes the problem."""
        raise NotImplementedError

    @contextmanager
    def player(self) -> Iterator[Play]:
        raise NotImplementedError

    def score(self, parameter_file: str, repeat: int) -> float:
        """The result on seeds that no tuner saw. All tuners of a repeat get the same."""
        raise NotImplementedError


@dataclass
class Diving(Problem):
    """A strategy on a suite. `start_at` puts each number that far through its range."""

    strategy: str
    suite: str
    known_gain: float
    start_at: float | None = None
    adapts: bool = False

    @property
    def suite_file(self) -> str:
        return str(HERE / "suites" / f"{self.suite}.toml")

    def options(self) -> list[object]:
        return ["--suite", self.suite_file]

    @cached_property
    def introduction(self) -> Any:
        command = [str(Programs.evaluator), self.strategy, self.suite_file]
        return json.loads(subprocess.check_output(command, stdin=subprocess.DEVNULL))

    @property
    def parameters(self) -> list[Parameter]:
        return list(self.introduction["parameters"])

    @property
    def scenarios(self) -> int:
        return int(self.introduction["scenarios"])

    @property
    def start(self) -> Values:
        return super().start | {
            p["name"]: value_at(p, self.start_at)
            for p in self.parameters
            if "low" in p and self.start_at is not None
        }

    def tune_command(self) -> list[object]:
        return ["tune", "--strategy", self.strategy, *self.options()]

    @contextmanager
    def player(self) -> Iterator[Play]:
        with subprocess.Popen(
            [Programs.evaluator, self.strategy, self.suite_file],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        ) as process:
            requests, replies = process.stdin, process.stdout
            assert requests and replies
            replies.readline()

            def play(values: Values, seed: int) -> float:
                words = [f"{name}={value}" for name, value in values.items()]
                print(seed, *words, file=requests, flush=True)
                return float(replies.readline())

            yield play

    def score(self, parameter_file: str, repeat: int) -> float:
        with tempfile.TemporaryDirectory() as folder:
            params, out = Path(folder) / "params.toml", Path(folder) / "out"
            params.write_text(parameter_file)
            output_of(
                *(Programs.isnork, "tournament", *self.options()),
                "--no-replays",
                *("--strategy", self.strategy, "--params", params),
                *("--first-seed", FIRST_SCORING_SEED + repeat * 10**6),
                *("--seeds", SCORING_DIVES // self.scenarios, "--threads", 1),
                *("--out", out, "--quiet"),
            )
            with open(out / "summary.csv") as summary:
                row = next(csv.DictReader(summary))
            return float(row["share"])


class Hartmann(Problem):
    """A noisy textbook function in a script. Its score is the value without the noise."""

    known_gain = 2.817
    script = ("awk", "-f", str(HERE / "hartmann.awk"), "--")
    space = HERE / "hartmann.toml"

    @property
    def parameters(self) -> list[Parameter]:
        return list(tomllib.loads(self.space.read_text())["parameters"])

    def tune_command(self) -> list[object]:
        return ["tune", "--objective", shlex.join(self.script), "--space", self.space]

    def call(self, options: Values) -> float:
        words = [
            word for name, value in options.items() for word in (f"--{name}", value)
        ]
        return float(output_of(*self.script, *words))

    @contextmanager
    def player(self) -> Iterator[Play]:
        yield lambda values, seed: self.call({"seed": seed, **values})

    def score(self, parameter_file: str, repeat: int) -> float:
        return self.call({"noise": 0, **tomllib.loads(parameter_file)})


PROBLEMS: dict[str, Problem] = {
    "sweep-standard": Diving("sweep", "standard", 0.18, adapts=True),
    "sweep-classic": Diving("sweep", "classic", 0.14),
    "kraken": Diving("sweep", "kraken", 0.32),
    "pod-poor-start": Diving("pod", "small", 0.09, start_at=0.9),
    "hartmann": Hartmann(),
}


def parameter_file(values: Values) -> str:
    return "".join(f"{name} = {json.dumps(value)}\n" for name, value in values.items())


def labels(parameter: Parameter) -> list[Any]:
    return list(parameter.get("labels", [False, True]))


def value_at(parameter: Parameter, position: float) -> Any:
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


def position_of(parameter: Parameter, value: Any) -> float:
    """The inverse of `value_at`."""
    if "low" not in parameter:
        return (labels(parameter).index(value) + 0.5) / len(labels(parameter))
    low, high = parameter["low"], parameter["high"]
    if parameter["kind"] == "integer":
        return float((value - low + 0.5) / (high - low + 1))
    if parameter["kind"] == "log_real":
        return math.log(value / low) / math.log(high / low)
    return float((value - low) / (high - low))
