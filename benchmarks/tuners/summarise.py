"""Prints the benchmark's results as Markdown tables.

Usage: summarise.py [--against BASELINE.csv] RESULTS.csv ...

Each table has a row for each tuner and budget, and a column for each problem. With --against, the
cells show how much the results gain over the baseline's.
"""

from __future__ import annotations

import argparse
import csv
import math
import statistics
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

CORE_FOUR = ["sweep-standard", "sweep-classic", "kraken", "pod-poor-start"]


class Setting(NamedTuple):
    """The runs that make one row of a table."""

    start: str
    budget: int
    tuner: str


class Mean(NamedTuple):
    """A mean, with the variance of that mean."""

    value: float
    variance: float


class Results:
    """The figures in some CSV files, by setting and problem."""

    def __init__(self, paths: list[Path]) -> None:
        self.figures: dict[Setting, dict[str, list[float]]] = defaultdict(
            lambda: defaultdict(list)
        )
        self.groups: dict[str, set[str]] = defaultdict(set)
        for path in paths:
            with path.open(encoding="utf-8", newline="") as file:
                for row in csv.DictReader(file):
                    setting = Setting(row["start"], int(row["budget"]), row["tuner"])
                    self.figures[setting][row["problem"]].append(float(row["figure"]))
                    self.groups[row["group"]].add(row["problem"])

    def mean(self, setting: Setting, problem: str) -> Mean | None:
        """Returns the mean figure of a problem, if it has at least two runs."""
        figures = self.figures.get(setting, {}).get(problem, [])
        if len(figures) < 2:
            return None
        return Mean(
            statistics.fmean(figures), statistics.variance(figures) / len(figures)
        )


def cell(
    results: Results, baseline: Results | None, setting: Setting, problem: str
) -> Mean | None:
    """Returns the mean figure of a problem, less the baseline's if there is a baseline."""
    mean = results.mean(setting, problem)
    if mean is None or baseline is None:
        return mean
    before = baseline.mean(setting, problem)
    if before is None:
        return None
    return Mean(mean.value - before.value, mean.variance + before.variance)


def print_table(
    title: str, problems: list[str], results: Results, baseline: Results | None
) -> None:
    """Prints the settings that have results for all of these problems."""
    print(f"\n### {title}\n")
    print("| Start | Dives | Tuner | Runs |", " | ".join(problems), "| Mean |")
    print("|---|--:|---|--:|" + "--:|" * (len(problems) + 1))
    for setting in sorted(results.figures):
        cells = [cell(results, baseline, setting, problem) for problem in problems]
        means = [mean for mean in cells if mean is not None]
        if not means or len(means) < len(problems):
            continue
        runs = min(len(results.figures[setting][problem]) for problem in problems)
        overall = statistics.fmean(mean.value for mean in means)
        margin = 1.96 * math.sqrt(sum(mean.variance for mean in means)) / len(means)
        columns = [setting.start, f"{setting.budget:,}", setting.tuner, str(runs)]
        columns += [f"{mean.value:.2f}" for mean in means]
        print("|", " | ".join(columns), f"| **{overall:.2f}** ± {margin:.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", nargs="+", type=Path)
    parser.add_argument("--against", type=Path)
    options = parser.parse_args()

    results = Results(options.results)
    baseline = Results([options.against]) if options.against else None
    design = sorted(results.groups["design"])
    others = [problem for problem in design if problem not in CORE_FOUR]
    print_table("The core four", CORE_FOUR, results, baseline)
    print_table("The other design problems", others, results, baseline)
    print_table("All design problems", design, results, baseline)
    held_out = sorted(results.groups["held-out"])
    print_table("The held-out problems", held_out, results, baseline)


if __name__ == "__main__":
    main()
