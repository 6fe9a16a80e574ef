"""Prints the tables of results.csv in Markdown, and draws its curves in curves.svg."""

from __future__ import annotations

import argparse
import csv
from collections import defaultdict
from pathlib import Path
from statistics import fmean, stdev

import matplotlib.pyplot as plt
from peers import PEERS
from problem import HERE, PROBLEMS
from scipy.stats import t

# Colours that colour-blind readers can tell apart, each with a marker of its own.
STYLES = {
    "isnork": ("#0072b2", "o"),
    "isnork-adapt": ("#56b4e9", "*"),
    "isnork-evolution": ("#999999", "x"),
    "irace": ("#d55e00", "s"),
    "optuna": ("#009e73", "^"),
    "pycma": ("#cc79a7", "v"),
    "smac3": ("#e69f00", "D"),
}

# By tuner and dives, then by repeat.
Scores = dict[tuple[str, int], dict[int, float]]


def read(path: Path) -> dict[str, Scores]:
    results: dict[str, Scores] = defaultdict(lambda: defaultdict(dict))
    with open(path) as file:
        for row in csv.DictReader(file):
            repeats = results[row["problem"]][row["tuner"], int(row["dives"])]
            repeats[int(row["repeat"])] = float(row["score"])
    return {name: dict(results[name]) for name in PROBLEMS if name in results}


def mean(repeats: dict[int, float] | None) -> str:
    return f"{fmean(repeats.values()):.3f}" if repeats else ""


def lead(ours: dict[int, float], theirs: dict[int, float], sign: int) -> str:
    """The mean difference over the repeats that both have, with its 95% interval."""
    paired = [sign * (ours[k] - theirs[k]) for k in ours if k in theirs]
    if len(paired) < 2:
        return ""
    margin = t.ppf(0.975, len(paired) - 1) * stdev(paired) / len(paired) ** 0.5
    return f"{fmean(paired):+.3f} ± {margin:.3f}"


def print_table(heading: list[str], rows: list[list[str]]) -> None:
    print("\n|", " | ".join(heading), "|\n|---|" + "--:|" * (len(heading) - 1))
    for row in rows:
        print("|", " | ".join(row), "|")


def against_best_peer(name: str, scores: Scores) -> list[str]:
    budget, sign = PROBLEMS[name].budget, PROBLEMS[name].sign
    finals = {peer: scores[peer, budget] for peer in PEERS if (peer, budget) in scores}
    peer = max(finals, key=lambda peer: sign * fmean(finals[peer].values()))
    row = [name, mean(scores["start", 0]), f"{peer} {mean(finals[peer])}"]
    for dives in (budget // 4, budget):
        ours = scores.get(("isnork", dives), {})
        row += [mean(ours), lead(ours, finals[peer], sign)]
    return row


def print_problem(name: str, scores: Scores) -> None:
    problem = PROBLEMS[name]
    better = "higher" if problem.sign > 0 else "lower"
    print(f"\n**{name}**: {problem.measure}; {better} is better")
    rows = [
        [
            tuner,
            str(len(scores[tuner, problem.budget])),
            *(mean(scores.get((tuner, dives))) for dives in problem.checkpoints),
        ]
        for tuner in STYLES
        if (tuner, problem.budget) in scores
    ]
    print_table(["Tuner", "Runs", *(f"{d:,}" for d in problem.checkpoints)], rows)


def draw(results: dict[str, Scores], path: Path) -> None:
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "curves"})
    figure, axes = plt.subplots(2, 3, figsize=(10, 5.6), layout="constrained")
    lines = {}
    for axis in axes.flat[len(results) :]:
        axis.axis("off")
    for axis, (name, scores) in zip(axes.flat, results.items(), strict=False):
        problem = PROBLEMS[name]
        start = fmean(scores["start", 0].values())
        lines["start"] = axis.axhline(start, color="grey", linestyle=":")
        for tuner, (colour, marker) in STYLES.items():
            if dives := [d for d in problem.checkpoints if (tuner, d) in scores]:
                means = [fmean(scores[tuner, d].values()) for d in dives]
                width = 1 if tuner in PEERS else 2
                [lines[tuner]] = axis.plot(
                    dives, means, color=colour, marker=marker, linewidth=width
                )
        axis.set(title=name, xlabel="dives", ylabel=problem.measure, xscale="log")
        axis.set_xticks(problem.checkpoints, [f"{d:,}" for d in problem.checkpoints])
        axis.yaxis.set_inverted(problem.sign < 0)
        axis.minorticks_off()
        axis.spines[["top", "right"]].set_visible(False)
    axes.flat[-1].legend(lines.values(), lines, loc="center", frameon=False)
    figure.savefig(path, metadata={"Date": None, "Creator": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--results", type=Path, default=HERE / "results.csv")
    path = parser.parse_args().results
    results = read(path)
    print_table(
        ["Problem", "Start", "Best peer", "A quarter", "Lead", "All", "Lead"],
        [against_best_peer(name, scores) for name, scores in results.items()],
    )
    for name, scores in results.items():
        print_problem(name, scores)
    draw(results, path.with_name("curves.svg"))


if __name__ == "__main__":
    main()
