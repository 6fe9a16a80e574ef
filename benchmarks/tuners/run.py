"""Runs the tuners on the problems, and keeps their answers' scores in results.csv.

A peer's run that the file has is skipped, so the benchmark can be stopped and continued. The runs
of isnork are always played again.
"""

from __future__ import annotations

import argparse
import csv
import functools
import os
import tempfile
import time
import warnings
from contextlib import suppress
from pathlib import Path

from peers import PEERS, Account, Spent
from problem import (
    BUDGETS,
    HERE,
    PROBLEMS,
    Problem,
    Programs,
    output_of,
    parameter_file,
)

COLUMNS = ("problem", "tuner", "repeat", "dives", "score")
OURS = {
    "isnork": [],
    "isnork-adapt": ["--adapt"],
}


def our_answers(
    problem: Problem, tuner: str, repeat: int, budgets: list[int]
) -> dict[int, str]:
    """A whole run for each budget, its final test included."""
    answers = {}
    for budget in budgets:
        with tempfile.TemporaryDirectory() as folder:
            start, out = Path(folder) / "start.toml", Path(folder) / "out"
            start.write_text(parameter_file(problem.start))
            output_of(
                *(Programs.isnork, *problem.tune_command(), *OURS[tuner]),
                *("--params", start, "--seed", repeat, "--budget", budget),
                *("--out", out, "--quiet"),
            )
            answers[budget] = (out / "best.toml").read_text()
    return answers


def peer_answers(
    problem: Problem, tuner: str, repeat: int, budgets: list[int]
) -> dict[int, str]:
    """One run, and the answer that it held after each budget."""
    with problem.player() as play, suppress(Spent):
        account = Account(problem, play, max(budgets))
        account.answer(problem.start)
        PEERS[tuner](account, repeat)
    return {
        checkpoint: parameter_file(
            account.answers[max(d for d in account.answers if d <= checkpoint)]
        )
        for checkpoint in budgets
    }


def measure(
    problem: Problem, tuner: str, repeat: int, budgets: list[int]
) -> dict[int, float]:
    if tuner == "start":
        answers = {0: parameter_file(problem.start)}
    else:
        answers = (our_answers if tuner in OURS else peer_answers)(
            problem, tuner, repeat, budgets
        )
    score = functools.cache(problem.score)
    return {dives: score(answer, repeat) for dives, answer in answers.items()}


def read_rows(path: Path) -> list[list[str]]:
    return list(csv.reader(path.read_text().splitlines()))[1:] if path.exists() else []


def record(path: Path, run: list[str], scores: dict[int, float]) -> None:
    """Puts a run's rows in the file, in place of any for the same budgets."""
    rows = [
        row for row in read_rows(path) if row[:3] != run or int(row[3]) not in scores
    ]
    rows += [[*run, str(dives), f"{score:.5f}"] for dives, score in scores.items()]
    rows.sort(key=lambda row: (row[:2], int(row[2]), int(row[3])))
    draft = path.with_suffix(".new")
    draft.write_text("".join(",".join(row) + "\n" for row in [COLUMNS, *rows]))
    draft.replace(path)


def main() -> None:
    tuners = ["start", *PEERS, *OURS]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--problems", nargs="+", default=PROBLEMS, choices=PROBLEMS)
    parser.add_argument("--tuners", nargs="+", default=tuners, choices=tuners)
    parser.add_argument("--budgets", nargs="+", type=int, default=BUDGETS[:3])
    parser.add_argument("--repeats", type=int, default=20)
    parser.add_argument("--isnork", type=Path, default=Programs.isnork)
    parser.add_argument("--evaluator", type=Path, default=Programs.evaluator)
    parser.add_argument("--results", type=Path, default=HERE / "results.csv")
    options = parser.parse_args()
    Programs.isnork, Programs.evaluator = options.isnork, options.evaluator
    os.environ["OMP_NUM_THREADS"] = "1"
    warnings.filterwarnings("ignore", message=".*experimental")
    warnings.filterwarnings("ignore", message=r"\s*tell: .* round int archive")

    for repeat in range(1, options.repeats + 1):
        for name in options.problems:
            for tuner in options.tuners:
                run = [name, tuner, str(repeat)]
                last = [*run, "0" if tuner == "start" else str(max(options.budgets))]
                is_done = any(row[:4] == last for row in read_rows(options.results))
                if is_done and tuner not in OURS:
                    continue
                if tuner == "isnork-adapt" and not PROBLEMS[name].adapts:
                    continue
                began = time.monotonic()
                scores = measure(PROBLEMS[name], tuner, repeat, options.budgets)
                record(options.results, run, scores)
                figures = (f"{score:.3f}" for score in scores.values())
                print(*run, *figures, f"({time.monotonic() - began:.0f} s)", flush=True)


if __name__ == "__main__":
    main()
