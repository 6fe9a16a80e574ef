"""Runs the tuners on the problems, and adds their scores to results.csv.

Runs that the file already has are skipped, so the benchmark can be stopped and continued.
"""

from __future__ import annotations

import argparse
import csv
import warnings
from pathlib import Path

from problem import BUDGET, CHECKPOINTS, Problem
from tuners import TUNERS

HERE = Path(__file__).parent
PROBLEMS = ("pod-standard", "pod-classic", "sweep-standard")
COLUMNS = ("problem", "tuner", "repeat", "dives", "share")
# Seeds on which an answer is scored, in each scenario. The last two checkpoints decide the targets.
SEEDS, DECIDING_SEEDS = 50, 200


def measure(problem: Problem, tuner: str, repeat: int) -> list[tuple[int, float]]:
    if tuner == "start":
        return [(0, problem.score(problem.centre, repeat, DECIDING_SEEDS))]
    answers = {0: problem.centre, **TUNERS[tuner](problem, repeat)}
    curve = []
    for checkpoint in CHECKPOINTS:
        answer = answers[max(dives for dives in answers if dives <= checkpoint)]
        is_deciding = checkpoint == BUDGET or (tuner, checkpoint) == (
            "isnork",
            BUDGET // 2,
        )
        seeds = DECIDING_SEEDS if is_deciding else SEEDS
        curve.append((checkpoint, problem.score(answer, repeat, seeds)))
    return curve


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--problems", nargs="+", default=PROBLEMS, choices=PROBLEMS)
    parser.add_argument(
        "--tuners", nargs="+", default=["start", *TUNERS], choices=["start", *TUNERS]
    )
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument(
        "--binaries", type=Path, default=HERE.parents[1] / "target/release"
    )
    parser.add_argument("--results", type=Path, default=HERE / "results.csv")
    options = parser.parse_args()
    warnings.filterwarnings("ignore", message=".*experimental")
    warnings.filterwarnings("ignore", message=r"\s*tell: .* round int archive")

    with open(options.results, "a+", newline="") as file:
        file.seek(0)
        done = {tuple(row[:3]) for row in csv.reader(file)}
        results = csv.writer(file, lineterminator="\n")
        if not done:
            results.writerow(COLUMNS)
        for repeat in range(1, options.repeats + 1):
            for name in options.problems:
                strategy, suite = name.split("-")
                problem = Problem(strategy, suite, options.binaries)
                for tuner in options.tuners:
                    if (name, tuner, str(repeat)) not in done:
                        curve = measure(problem, tuner, repeat)
                        results.writerows(
                            (name, tuner, repeat, dives, f"{share:.5f}")
                            for dives, share in curve
                        )
                        file.flush()
                        print(
                            name,
                            tuner,
                            repeat,
                            *(f"{share:.3f}" for _, share in curve),
                            flush=True,
                        )


if __name__ == "__main__":
    main()
