"""The Python package's speed at d = 30, r = 5, n = 7 on reef, on one thread.

    python benchmarks/python/speed.py [DIVES]

CPU time includes that of the players' processes, and suffers less on a busy machine.
"""

import os
import shlex
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import isnork
import numpy as np

ROOT = Path(__file__).resolve().parents[2]
RELEASED = ROOT / "cli/tests/released/stored/starter.py"
STARTER = ROOT / "players/starter.py"


def rates(count: int, work: Callable[[int], object], unit: int = 1) -> str:
    """Per second of the clock, and of CPU time. A run of one takes out the start-up."""
    marks = []
    for size in (1, 1, count + 1):
        work(size)
        marks.append(np.array([time.perf_counter(), sum(os.times()[:4])]))
    clock, cpu = count * unit / ((marks[2] - marks[1]) - (marks[1] - marks[0]))
    return f"{clock:12,.1f} {cpu:12,.1f}"


def play(strategy: str, dives: int) -> None:
    with tempfile.TemporaryDirectory() as out:
        isnork.tournament(
            strategy=strategy,
            seeds=dives,
            threads=1,
            out=out,
            quiet=True,
            no_replays=True,
        )


def step(oceans: int, episodes: int) -> None:
    env = isnork.batched_env(oceans)
    actions = np.random.default_rng(1).integers(243, size=(480, oceans, 7))
    for _ in range(episodes):
        env.reset()
        for minute in actions:
            env.step(minute)


def main(dives: int = 40) -> None:
    print(f"{'':44} {'a second':>12} {'a CPU second':>12}")
    for name, file in [("released starter", RELEASED), ("starter", STARTER)]:
        exec_name = f"exec:{shlex.join([sys.executable, str(file)])}"
        for way, strategy in [("exec:", exec_name), ("python:", f"python:{file}")]:
            print(
                f"{f'dives, {name} as {way}':44} {rates(dives, partial(play, strategy))}"
            )
    for oceans in (1, 16, 256):
        episodes = max(2, 16 * dives // oceans)
        measured = rates(episodes, partial(step, oceans), 480 * 7 * oceans)
        print(f"{f'snorkeler-steps, in batches of {oceans}':44} {measured}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
