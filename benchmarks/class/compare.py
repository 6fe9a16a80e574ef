"""Sets pod's dives on the class suite beside the students' results.

Usage: compare.py DIVES.CSV
"""

import csv
import sys
from collections import defaultdict
from pathlib import Path

Scenario = tuple[str, str, str, str]
COLUMNS = ("score", "ceiling", "earned", "danger", "never_found", "stranded")


def read(path: Path) -> list[dict[str, str]]:
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def scenario_of(row: dict[str, str]) -> Scenario:
    return (row["board"], row["d"], row["r"], row["n"])


def add_up(dives: list[dict[str, str]]) -> dict[Scenario, dict[str, float]]:
    totals: dict[Scenario, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for dive in dives:
        for column in COLUMNS:
            totals[scenario_of(dive)][column] += float(dive[column])
    return totals


def main() -> None:
    totals = add_up([dive for dive in read(Path(sys.argv[1])) if dive["strategy"] == "pod"])
    students = {scenario_of(row): row for row in read(Path(__file__).with_name("students.csv"))}
    shares = {scenario: total["score"] / total["ceiling"] for scenario, total in totals.items()}

    def mean(column: str) -> float:
        return sum(total[column] / total["ceiling"] for total in totals.values()) / len(totals)

    def trails(scenario: Scenario) -> bool:
        row = students[scenario]
        return shares[scenario] < float(row["best"]) - 0.03 - 2 * float(row["best_standard_error"])

    cells: dict[str, list[str]] = defaultdict(list)
    for scenario, row in students.items():
        cells[scenario[0]].append(f"{shares[scenario]:.2f} ({float(row['best']):.2f})")
    for board, line in cells.items():
        print(f"| {board} | {' | '.join(line)} |")
    print(f"share {mean('score'):.3f}")
    print(f"never found {mean('never_found'):.3f}")
    print(f"found but not reached {1 - mean('earned') - mean('never_found'):.3f}")
    print(f"penalties {mean('danger'):.3f}")
    print(f"stranded {sum(total['stranded'] for total in totals.values()):.0f}")
    print(f"lowest share {min(shares.values()):.3f}")
    print("clearly behind the best student:", [scenario for scenario in students if trails(scenario)])


if __name__ == "__main__":
    main()
