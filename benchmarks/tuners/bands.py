"""Checks the bands of curves.csv against dives on fresh seeds.

After each tuning run, `isnork scan` plays some points of each curve beside the tuned values. The
scan's own noise counts against the bands, so their true coverage is a little higher.
"""

from __future__ import annotations

import argparse
import csv
import itertools
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

from problem import (
    FIRST_SCORING_SEED,
    PROBLEMS,
    Diving,
    Programs,
    output_of,
    parameter_file,
)

POINTS_PER_CURVE = 4
Row = dict[str, str]


def rows_of(path: Path) -> list[Row]:
    return list(csv.DictReader(path.read_text().splitlines()))


def measured(problem: Diving, run: Path, points: list[Row], seeds: int) -> list[float]:
    """The share at each point of one curve."""
    values = ",".join(point["value"] for point in points)
    output_of(
        *(Programs.isnork, "scan", "--strategy", problem.strategy, *problem.options()),
        *(
            "--params",
            run / "best.toml",
            "--vary",
            f"{points[0]['parameter']}={values}",
        ),
        *("--first-seed", FIRST_SCORING_SEED, "--seeds", seeds),
        *("--out", run / "scan", "--force", "--quiet"),
    )
    return [float(row["share"]) for row in rows_of(run / "scan/overall.csv")]


def checks(
    problem: Diving, budget: int, repeat: int, seeds: int
) -> Iterator[tuple[bool, float]]:
    """For some points of a run's curves, whether the band holds, and half its width."""
    with tempfile.TemporaryDirectory() as folder:
        start, run = Path(folder) / "start.toml", Path(folder) / "run"
        start.write_text(parameter_file(problem.start))
        output_of(
            *(Programs.isnork, *problem.tune_command(), "--params", start),
            *("--budget", budget, "--seed", repeat, "--out", run, "--quiet"),
        )
        rows = rows_of(run / "curves.csv")
        for _, group in itertools.groupby(rows, lambda row: row["parameter"]):
            curve = list(group)
            [tuned] = [it for it in curve if it["change_low"] == it["change_high"]]
            curve.remove(tuned)
            step = -(-len(curve) // POINTS_PER_CURVE)
            points = curve[repeat % step :: step]
            base, *shares = measured(problem, run, [tuned, *points], seeds)
            for point, share in zip(points, shares, strict=True):
                low, high = float(point["change_low"]), float(point["change_high"])
                yield low <= share - base <= high, (high - low) / 2


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--dives", type=int, default=2_000)
    parser.add_argument("--isnork", type=Path, default=Programs.isnork)
    parser.add_argument("--evaluator", type=Path, default=Programs.evaluator)
    options = parser.parse_args()
    Programs.isnork, Programs.evaluator = options.isnork, options.evaluator

    print(
        "| Problem | Budget | Points | Covered | Mean half-width |\n|---|--:|--:|--:|--:|"
    )
    for name, budget in itertools.product(
        ("sweep-standard", "sweep-classic", "kraken"), (300, 1_000, 10_000)
    ):
        problem = PROBLEMS[name]
        assert isinstance(problem, Diving)
        repeats = range(1, options.repeats + 1)
        found = [
            it
            for k in repeats
            for it in checks(problem, budget, k, options.dives // problem.scenarios)
        ]
        covered, width = (fmean(column) for column in zip(*found, strict=True))
        print(
            f"| {name} | {budget:,} | {len(found)} | {covered:.0%} | {width:.3f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
