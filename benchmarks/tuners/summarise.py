"""Prints the tables of results.csv in Markdown: the part of the known gain that each tuner finds."""

from __future__ import annotations

import argparse
import csv
from collections import defaultdict
from pathlib import Path
from statistics import fmean, variance

from problem import BUDGETS, HERE, PROBLEMS

# By dives and tuner, then by problem.
Parts = dict[tuple[int, str], dict[str, list[float]]]


def read(path: Path) -> Parts:
    rows = list(csv.DictReader(path.read_text().splitlines()))
    starts = {
        (row["problem"], row["repeat"]): float(row["score"])
        for row in rows
        if row["tuner"] == "start"
    }
    parts: Parts = defaultdict(lambda: defaultdict(list))
    for row in rows:
        gain = float(row["score"]) - starts[row["problem"], row["repeat"]]
        part = gain / PROBLEMS[row["problem"]].known_gain
        parts[int(row["dives"]), row["tuner"]][row["problem"]].append(part)
    return parts


def mean_of_all(by_problem: dict[str, list[float]]) -> str:
    """With its 95% margin, unless a problem lacks runs."""
    runs = [by_problem.get(name, []) for name in PROBLEMS]
    if min(map(len, runs)) < 2:
        return ""
    margin = 2 * sum(variance(it) / len(it) for it in runs) ** 0.5 / len(runs)
    return f"**{fmean(map(fmean, runs)):.2f}** ± {margin:.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--results", type=Path, default=HERE / "results.csv")
    parts = read(parser.parse_args().results)
    heading = ["Dives", "Tuner", "Runs", *PROBLEMS, "Mean"]
    print("|", " | ".join(heading), "|\n|--:|---|" + "--:|" * (len(heading) - 2))
    for (dives, tuner), by_problem in sorted(parts.items()):
        if dives in BUDGETS:
            runs = [by_problem.get(name) for name in PROBLEMS]
            cells = [f"{fmean(it):.2f} ({min(it):.2f})" if it else "" for it in runs]
            count = str(min(map(len, by_problem.values())))
            row = [f"{dives:,}", tuner, count, *cells, mean_of_all(by_problem)]
            print("|", " | ".join(row), "|")


if __name__ == "__main__":
    main()
