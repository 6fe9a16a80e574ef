"""Compares pod's results on the course's suite with those of the course's students.

Usage: compare.py DIVES.CSV

DIVES.CSV is the dives.csv of a tournament in which pod played that suite. The students' results
are in students.csv, beside this script. The output is the rows of a Markdown table, with pod's
share and the best student's share in each scenario, followed by a summary for docs/pod.md.
"""

import csv
import sys
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

Row = dict[str, str]
# The sum of each of SUMMED_COLUMNS over the dives of one scenario.
Totals = dict[str, float]

SUMMED_COLUMNS = ("score", "ceiling", "earned", "danger", "never_found", "stranded")
# pod is clearly behind if it trails by this much share, plus two of the student's standard errors.
CLEAR_MARGIN = 0.03


class Scenario(NamedTuple):
    """A board with a setting, as the CSV files spell them."""

    board: str
    d: str
    r: str
    n: str


def read_csv(path: Path) -> list[Row]:
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def scenario_of(row: Row) -> Scenario:
    return Scenario(row["board"], row["d"], row["r"], row["n"])


def totals_by_scenario(dives: list[Row]) -> dict[Scenario, Totals]:
    totals: dict[Scenario, Totals] = defaultdict(lambda: defaultdict(float))
    for dive in dives:
        for column in SUMMED_COLUMNS:
            totals[scenario_of(dive)][column] += float(dive[column])
    return totals


def is_clearly_behind(share: float, students: Row) -> bool:
    """Returns whether `share` is lower than the best student's by more than noise explains."""
    standard_error = float(students["best_standard_error"])
    return share < float(students["best"]) - CLEAR_MARGIN - 2 * standard_error


def print_table(shares: dict[Scenario, float], students: dict[Scenario, Row]) -> None:
    """Prints a row for each board. A cell has pod's share, and the best student's in brackets."""
    cells_by_board: dict[str, list[str]] = defaultdict(list)
    for scenario, row in students.items():
        cells_by_board[scenario.board].append(f"{shares[scenario]:.2f} ({float(row['best']):.2f})")
    for board, cells in cells_by_board.items():
        print(f"| {board} | {' | '.join(cells)} |")


def print_losses(totals: dict[Scenario, Totals]) -> None:
    """Prints pod's mean share, and where the rest of the ceiling was lost."""

    def mean_fraction(column: str) -> float:
        """Returns the column as a fraction of the ceiling, averaged over the scenarios."""
        return sum(total[column] / total["ceiling"] for total in totals.values()) / len(totals)

    print(f"share {mean_fraction('score'):.3f}")
    print(f"never found {mean_fraction('never_found'):.3f}")
    print(f"found but not reached {1 - mean_fraction('earned') - mean_fraction('never_found'):.3f}")
    print(f"penalties {mean_fraction('danger'):.3f}")
    print(f"stranded {sum(total['stranded'] for total in totals.values()):.0f}")


def main() -> None:
    dives = [dive for dive in read_csv(Path(sys.argv[1])) if dive["strategy"] == "pod"]
    totals = totals_by_scenario(dives)
    shares = {scenario: total["score"] / total["ceiling"] for scenario, total in totals.items()}
    students = {scenario_of(row): row for row in read_csv(Path(__file__).with_name("students.csv"))}

    print_table(shares, students)
    print_losses(totals)
    print(f"lowest share {min(shares.values()):.3f}")
    behind = [
        tuple(scenario)
        for scenario, row in students.items()
        if is_clearly_behind(shares[scenario], row)
    ]
    print("clearly behind the best student:", behind)


if __name__ == "__main__":
    main()
