"""One of the benchmark's problems as the other tuners see it, played by the `serve` command."""

from __future__ import annotations

import json
import math
import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

# A parameter's declaration, with its `name` and `kind`, and its `low` and `high` or its `labels`.
Parameter = dict[str, Any]
# A value for each parameter, by name.
Values = dict[str, Any]

ROOT = Path(__file__).resolve().parents[2]
BENCHMARK = os.environ.get("BENCHMARK", ROOT / "target/release/isnork-tuner-benchmark")


class Problem:
    """The parameters to tune, and a connection to the process that plays their dives."""

    def __init__(self, requests: IO[str], replies: IO[str]) -> None:
        self._requests = requests
        self._replies = replies
        introduction = json.loads(replies.readline())
        listed = introduction["parameters"]
        self.group: str = introduction["group"]
        self.scenarios: int = introduction["scenarios"]
        self.parameters: list[Parameter] = [entry["declaration"] for entry in listed]
        self.start: Values = {
            entry["declaration"]["name"]: entry["start"] for entry in listed
        }

    def play(self, values: Values, seed: int) -> float:
        """Plays one dive in each scenario, and returns the share. Higher is better."""
        return self._ask("play", seed, values)

    def figure(self, values: Values, run: int) -> float:
        """Returns the part of the known gain that the values have, on fresh seeds."""
        return self._ask("score", run, values)

    def _ask(self, request: str, number: int, values: Values) -> float:
        assignments = [f"{name}={value}" for name, value in values.items()]
        print(request, number, *assignments, file=self._requests, flush=True)
        return float(self._replies.readline())


@contextmanager
def serve(name: str, start: str) -> Iterator[Problem]:
    """Starts the process that plays a problem, from its `guessed` or its `tuned` start."""
    with subprocess.Popen(
        [BENCHMARK, "serve", name, start],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        assert process.stdin and process.stdout
        yield Problem(process.stdin, process.stdout)


def labels(parameter: Parameter) -> list[Any]:
    """Returns the values of a choice or a switch."""
    return list(parameter.get("labels", [False, True]))


def value_at(parameter: Parameter, position: float) -> Any:
    """Returns the value that lies `position` of the way through the parameter's range."""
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
    """Returns the position of a value in its range. This is the inverse of `value_at`."""
    if "low" not in parameter:
        return (labels(parameter).index(value) + 0.5) / len(labels(parameter))
    low, high = parameter["low"], parameter["high"]
    if parameter["kind"] == "integer":
        return float((value - low + 0.5) / (high - low + 1))
    if parameter["kind"] == "log_real":
        return math.log(value / low) / math.log(high / low)
    return float((value - low) / (high - low))
