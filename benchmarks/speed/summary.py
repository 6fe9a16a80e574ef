"""Prints criterion's figures as a Markdown table, beside those of the baseline `before`.

Usage: python3 benchmarks/speed/summary.py target/criterion
"""

import json
import sys
from pathlib import Path
from typing import Any


def mean(folder: Path) -> dict[str, Any] | None:
    file = folder / "estimates.json"
    return json.loads(file.read_text())["mean"] if file.exists() else None


def duration(estimate: dict[str, Any] | None) -> str:
    if estimate is None:
        return ""
    time: float = estimate["point_estimate"]
    units = [(1e9, "s"), (1e6, "ms"), (1e3, "µs"), (1, "ns")]
    size, unit = next((it for it in units if time >= it[0]), units[-1])
    return f"{time / size:.4g} {unit}"


def change(before: dict[str, Any] | None, after: dict[str, Any] | None) -> str:
    """In bold if the two 95% intervals are apart."""
    if before is None or after is None:
        return ""
    text = f"{after['point_estimate'] / before['point_estimate'] - 1:+.1%}"
    intervals = before["confidence_interval"], after["confidence_interval"]
    highest_low = max(it["lower_bound"] for it in intervals)
    is_clear = highest_low > min(it["upper_bound"] for it in intervals)
    return f"**{text}**" if is_clear else text


def main() -> None:
    print("| Benchmark | Base | This change | Difference |\n|---|--:|--:|--:|")
    for file in sorted(Path(sys.argv[1]).glob("**/after/benchmark.json")):
        name = json.loads(file.read_text())["full_id"].replace("|", "\\|")
        before, after = mean(file.parents[1] / "before"), mean(file.parent)
        cells = name, duration(before), duration(after), change(before, after)
        print(f"| {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
