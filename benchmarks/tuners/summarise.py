"""Prints the tables of results.csv in Markdown, and draws its curves in curves.svg."""

from __future__ import annotations

import csv
import statistics
from collections import defaultdict
from pathlib import Path

import matplotlib.pyplot as plt
from problem import BUDGET, CHECKPOINTS
from scipy.stats import t
from tuners import TUNERS

HERE = Path(__file__).parent
# Colours that colour-blind readers can tell apart, each with a marker of its own.
STYLES = zip(("#0072b2", "#d55e00", "#009e73", "#cc79a7"), "os^v", strict=True)

# By problem, then by tuner and dives, the share in each repeat.
Results = dict[str, dict[tuple[str, int], list[float]]]


def read() -> Results:
    results: Results = defaultdict(lambda: defaultdict(list))
    with open(HERE / "results.csv") as file:
        for row in sorted(csv.DictReader(file), key=lambda row: int(row["repeat"])):
            results[row["problem"]][row["tuner"], int(row["dives"])].append(
                float(row["share"])
            )
    return results


def margin(sample: list[float]) -> float:
    """Half the width of the mean's 95% interval."""
    return float(
        t.ppf(0.975, len(sample) - 1) * statistics.stdev(sample) / len(sample) ** 0.5
    )


def lead(ours: list[float], theirs: list[float]) -> str:
    paired = [a - b for a, b in zip(ours, theirs, strict=True)]
    return f"{statistics.fmean(paired):+.3f} ± {margin(paired):.3f}"


def print_table(problem: str, shares: dict[tuple[str, int], list[float]]) -> None:
    print(f"\n**{problem}**, from {statistics.fmean(shares['start', 0]):.3f}\n")
    heading = [
        "Tuner",
        *(f"{dives:,}" for dives in CHECKPOINTS),
        "Our lead",
        "With half the dives",
    ]
    print("|", " | ".join(heading), "|\n|---|" + "--:|" * (len(heading) - 1))
    for tuner in TUNERS:
        means = [
            f"{statistics.fmean(shares[tuner, dives]):.3f}" for dives in CHECKPOINTS
        ]
        leads = [
            ""
            if tuner == "isnork"
            else lead(shares["isnork", dives], shares[tuner, BUDGET])
            for dives in (BUDGET, BUDGET // 2)
        ]
        print("|", " | ".join([tuner, *means, *leads]), "|")


def draw(results: Results) -> None:
    plt.rcParams.update(
        {"svg.fonttype": "none", "svg.hashsalt": "curves", "font.family": "sans-serif"}
    )
    figure, axes = plt.subplots(1, len(results), figsize=(11, 4), layout="constrained")
    styles = dict(zip(TUNERS, STYLES, strict=True))
    for axis, (problem, shares) in zip(axes, sorted(results.items()), strict=True):
        for tuner, (colour, marker) in styles.items():
            samples = [shares[tuner, dives] for dives in CHECKPOINTS]
            errors = [
                statistics.stdev(sample) / len(sample) ** 0.5 for sample in samples
            ]
            means = list(map(statistics.fmean, samples))
            axis.errorbar(
                CHECKPOINTS,
                means,
                errors,
                color=colour,
                marker=marker,
                capsize=2,
                label=tuner,
            )
        axis.axhline(
            statistics.fmean(shares["start", 0]),
            color="grey",
            linestyle=":",
            label="start",
        )
        axis.set(title=problem, xlabel="dives", xscale="log")
        axis.set_xticks(CHECKPOINTS, [f"{dives:,}" for dives in CHECKPOINTS])
        axis.minorticks_off()
        axis.spines[["top", "right"]].set_visible(False)
    axes[0].set_ylabel("share on untouched seeds")
    figure.legend(
        *axes[0].get_legend_handles_labels(),
        loc="outside lower center",
        ncols=6,
        frameon=False,
    )
    figure.savefig(HERE / "curves.svg", metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    measured = read()
    for name in sorted(measured):
        print_table(name, measured[name])
    draw(measured)
