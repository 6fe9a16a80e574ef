"""Measures the speed of `batched_env`, for the table in docs/python.md.

Usage: python benchmarks/python/speed.py [DIVES]

It plays the board `reef` with d = 30, r = 5 and n = 7, on one thread. Each rate is given per second
of wall-clock time and per second of CPU time. CPU time is less affected by a busy machine.
"""

import sys
import time
from collections.abc import Callable
from functools import partial

import isnork
import numpy as np
from numpy.typing import NDArray

MINUTES = 480
SNORKELERS = 7
# An action combines one of 9 moves (8 directions, or waiting) with one of 26 letters or silence.
ACTIONS = 9 * 27


def read_clocks() -> NDArray[np.float64]:
    """Returns the wall-clock time and the CPU time, in seconds."""
    return np.array([time.perf_counter(), time.process_time()])


def rates(count: int, work: Callable[[int], object], units_each: int) -> str:
    """Times `count` repetitions, and formats the units of work per wall-clock and per CPU second.

    `work(n)` must do n repetitions, each of which counts as `units_each` units of work.
    """

    def seconds_for(repetitions: int) -> NDArray[np.float64]:
        start = read_clocks()
        work(repetitions)
        return read_clocks() - start

    # The first call warms up caches. Subtracting a short run then removes the start-up cost.
    work(1)
    short_run = seconds_for(1)
    long_run = seconds_for(count + 1)
    wall_rate, cpu_rate = count * units_each / (long_run - short_run)
    return f"{wall_rate:12,.1f} {cpu_rate:12,.1f}"


def run_episodes(oceans: int, episodes: int) -> None:
    """Steps a batched environment of `oceans` oceans through whole dives, with random actions."""
    env = isnork.batched_env(oceans)
    generator = np.random.default_rng(1)
    actions_by_minute = generator.integers(ACTIONS, size=(MINUTES, oceans, SNORKELERS))
    for _ in range(episodes):
        env.reset()
        for actions in actions_by_minute:
            env.step(actions)


def main(dives: int = 40) -> None:
    print(f"{'':44} {'a second':>12} {'a CPU second':>12}")

    for oceans in (1, 16, 256):
        episodes = max(2, 16 * dives // oceans)
        steps_per_episode = MINUTES * SNORKELERS * oceans
        measured = rates(episodes, partial(run_episodes, oceans), steps_per_episode)
        label = f"snorkeler-steps, in batches of {oceans}"
        print(f"{label:44} {measured}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
