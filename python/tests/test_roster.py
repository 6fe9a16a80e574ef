"""Tests that a drafted roster plays a submission that is only a Python class."""

import sys
from pathlib import Path

import isnork
from conftest import Command

PLAYER = """
print("This line must not reach the protocol.")

class Sunbather:
    def __init__(self, dive):
        pass

    def act(self, turn):
        return {}
"""


def test_a_class_in_a_drafted_roster_plays_as_a_program(command: Command) -> None:
    Path("class/ann/src").mkdir(parents=True)
    Path("class/ann/src/our player.py").write_text(PLAYER)
    Path("roster.toml").write_text(command("roster class").stdout)

    is_trusted = sys.platform != "linux"
    (row,) = isnork.check(
        roster="roster.toml", d=5, n=2, rules="classic", no_sandbox=is_trusted
    )
    assert row["problems"] == []
    assert row["score"] == 0
    assert 0 < row["seconds_per_dive"] <= row["longest_seconds"]
