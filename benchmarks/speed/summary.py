"""Prints criterion's results as a Markdown table that compares two saved baselines.

Usage: python3 benchmarks/speed/summary.py target/criterion

criterion.sh saves the base commit's results as `before`, and the working tree's as `after`.
"""

import json
import sys
from pathlib import Path
from typing import NamedTuple


class Estimate(NamedTuple):
    """A benchmark's mean time and the ends of its 95% confidence interval, in nanoseconds."""

    mean: float
    low: float
    high: float


def read_estimate(folder: Path) -> Estimate | None:
    """Reads one benchmark's result in one baseline. Returns None if there is no such result."""
    file = folder / "estimates.json"
    if not file.exists():
        return None
    mean = json.loads(file.read_text(encoding="utf-8"))["mean"]
    interval = mean["confidence_interval"]
    return Estimate(mean["point_estimate"], interval["lower_bound"], interval["upper_bound"])


def format_time(estimate: Estimate | None) -> str:
    """Formats the mean time in the largest unit that fits, such as `1.25 ms`."""
    if estimate is None:
        return ""
    for nanoseconds, unit in [(1e9, "s"), (1e6, "ms"), (1e3, "µs")]:
        if estimate.mean >= nanoseconds:
            return f"{estimate.mean / nanoseconds:.4g} {unit}"
    return f"{estimate.mean:.4g} ns"


def format_change(before: Estimate | None, after: Estimate | None) -> str:
    """Formats the relative change in time. It is in bold if the two intervals do not overlap."""
    if before is None or after is None:
        return ""
    text = f"{after.mean / before.mean - 1:+.1%}"
    is_clear = after.low > before.high or before.low > after.high
    return f"**{text}**" if is_clear else text


def main() -> None:
    print("| Benchmark | Base | This change | Difference |")
    print("|---|--:|--:|--:|")
    for file in sorted(Path(sys.argv[1]).glob("**/after/benchmark.json")):
        name = json.loads(file.read_text(encoding="utf-8"))["full_id"]
        benchmark_folder = file.parents[1]
        before = read_estimate(benchmark_folder / "before")
        after = read_estimate(benchmark_folder / "after")
        cells = [
            name.replace("|", "\\|"),
            format_time(before),
            format_time(after),
            format_change(before, after),
        ]
        print(f"| {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
