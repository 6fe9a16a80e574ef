"""A starter iSnork player. Copy it, and change PARAMETERS and Snorkeler.

    isnork check-player "python3 starter.py"
    isnork dive --strategy "exec:python3 starter.py" --replay dive.html
    isnork tune --strategy "exec:python3 starter.py" -n 4 --budget 1000

It roams between random cells, calls its teammates to prizes, keeps away from
danger and turns home in time. docs/players.md describes the protocol.
"""

from __future__ import annotations

import json
import math
import random
import sys
from typing import Any

Message = dict[str, Any]
Cell = tuple[int, int]

PARAMETERS: list[Message] = [
    {
        "name": "danger_radius",
        "kind": "real",
        "low": 1.5,
        "high": 8,
        "default": 3,
        "unit": "cells",
        "meaning": "Distance from danger at which a cell starts to look bad",
    },
    {
        "name": "return_margin",
        "kind": "integer",
        "low": 0,
        "high": 120,
        "default": 20,
        "unit": "minutes",
        "meaning": "Time kept in hand for dodging on the way home",
    },
    {
        "name": "prize_share",
        "kind": "log_real",
        "low": 0.01,
        "high": 1,
        "default": 0.3,
        "meaning": "Part of the best happiness from which a species is called",
    },
]

LAST_MINUTE = 480
BOAT: Cell = (0, 0)
STEPS: dict[str, Cell] = {
    "N": (0, 1),
    "NE": (1, 1),
    "E": (1, 0),
    "SE": (1, -1),
    "S": (0, -1),
    "SW": (-1, -1),
    "W": (-1, 0),
    "NW": (-1, 1),
}
STEP_BY_OFFSET = {offset: step for step, offset in STEPS.items()}
SLACK = 6  # The minutes for any step and the way back.
LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
PAYING_INDIVIDUALS = 3
DETOUR_MINUTES_PER_CELL = 10


def sign(number: int) -> int:
    return (number > 0) - (number < 0)


def minutes_between(a: Cell, b: Cell) -> int:
    """A straight step takes 2 minutes, and a diagonal one 3."""
    across, up = abs(a[0] - b[0]), abs(a[1] - b[1])
    return 2 * across + up if across > up else 2 * up + across


class Snorkeler:
    """One snorkeler in one dive. Keep all state here, and none in globals."""

    def __init__(self, dive: Message) -> None:
        self.index: int = dive["index"]
        self.d: int = dive["d"]
        self.species: list[Message] = dive["species"]
        self.parameters: Message = dive["parameters"]
        # The only source of randomness, so that a seed replays exactly.
        self.random = random.Random(dive["key"])

        # Teammates get the same briefing, so all agree on what a letter means.
        worth: list[int] = [species["happiness"] for species in self.species]
        least = max(worth, default=0) * self.parameters["prize_share"]
        ranked = sorted(range(len(worth)), key=lambda species: -worth[species])
        prizes = [species for species in ranked if worth[species] >= least]
        self.letter_of = dict(zip(prizes, LETTERS))

        self.seen: dict[str, set[int]] = {letter: set() for letter in LETTERS}
        self.calls: set[Cell] = set()
        self.waypoint = BOAT
        self.going_home = False

    def act(self, turn: Message) -> Message:
        """Decides one minute. Any field of the action may be left out."""
        # Skip the minutes under way. A letter or a new creature still wakes her.
        action: Message = {"sleep_until": turn["minute"] + 1}
        if letter := self.look(turn):
            action["letter"] = letter
        if any(turn["letters"]):
            self.listen(turn)
        if turn["can_step"]:
            x, y = turn["cells"][self.index]
            minutes_left = LAST_MINUTE - turn["minute"]
            goal, action["note"] = self.choose_goal((x, y), minutes_left)
            action["goal"] = goal
            action["step"] = self.steer((x, y), goal, minutes_left, turn["creatures"])
        return action

    def look(self, turn: Message) -> str | None:
        """Notes the prizes in sight, and gives the letter of a new one."""
        call = None
        for creature in turn["creatures"]:
            letter = self.letter_of.get(creature["species"])
            if (
                letter
                and self.wants(letter)
                and creature["id"] not in self.seen[letter]
            ):
                self.seen[letter].add(creature["id"])
                call = letter
        return call

    def wants(self, letter: str) -> bool:
        return len(self.seen[letter]) < PAYING_INDIVIDUALS

    def listen(self, turn: Message) -> None:
        """Remembers where teammates were when they called a prize."""
        for caller, letter in enumerate(turn["letters"]):
            if letter and caller != self.index and not self.seen[letter]:
                x, y = turn["cells"][caller]
                self.calls.add((x, y))

    def choose_goal(self, here: Cell, minutes_left: int) -> tuple[Cell, str]:
        margin = self.parameters["return_margin"]
        self.going_home |= minutes_between(here, BOAT) + margin >= minutes_left
        if self.going_home:
            return BOAT, "going home"
        self.calls.discard(here)
        if self.calls:
            nearest = min(self.calls, key=lambda call: minutes_between(here, call))
            return nearest, "answering a call"
        if here == self.waypoint:
            self.roam()
        return self.waypoint, "roaming"

    def roam(self) -> None:
        d = self.d
        self.waypoint = self.random.randint(-d, d), self.random.randint(-d, d)

    def steer(
        self, here: Cell, goal: Cell, minutes_left: int, creatures: list[Message]
    ) -> str | None:
        """The step, or the wait, with the least time to the goal plus unease."""
        dangers = [
            creature["cell"]
            for creature in creatures
            if self.species[creature["species"]]["dangerous"]
        ]
        if not dangers and minutes_between(here, BOAT) + SLACK <= minutes_left:
            return STEP_BY_OFFSET.get(
                (sign(goal[0] - here[0]), sign(goal[1] - here[1]))
            )

        best, least_cost = None, math.inf
        if minutes_between(here, BOAT) < minutes_left:
            least_cost = 1 + minutes_between(here, goal) + self.unease(here, dangers)
        for step, (across, up) in STEPS.items():
            there = here[0] + across, here[1] + up
            minutes = 3 if across and up else 2
            cost: float = minutes + minutes_between(there, goal)
            if cost >= least_cost or max(abs(there[0]), abs(there[1])) > self.d:
                continue
            cost += self.unease(there, dangers)
            if (
                cost < least_cost
                and minutes + minutes_between(there, BOAT) <= minutes_left
            ):
                best, least_cost = step, cost
        if best is None:
            # Danger bars the way, so try somewhere else.
            self.calls.discard(goal)
            self.roam()
        return best

    def unease(self, cell: Cell, dangers: list[list[int]]) -> float:
        """The minutes of detour that staying out of this cell is worth."""
        radius: float = self.parameters["danger_radius"]
        intrusion = 0.0
        for danger in dangers:
            intrusion += max(0.0, radius - math.dist(cell, danger))
        return DETOUR_MINUTES_PER_CELL * intrusion


def main() -> None:
    """Answers each line from the host with one line, until the input ends."""
    # Only answers may go to stdout, so send print() to stderr.
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    # A dive has thousands of turns, and these cost less than loads and dumps.
    decode = json.JSONDecoder().raw_decode
    encode = json.JSONEncoder(check_circular=False).encode
    # One process plays the whole team, but each message is for one snorkeler.
    team: dict[int, Snorkeler] = {}
    for line in sys.stdin.buffer:
        message, _ = decode(line.decode())
        if message["type"] == "turn":
            action = team[message["index"]].act(message)
            answer = {"type": "action", "minute": message["minute"], **action}
        elif message["type"] == "dive":
            team[message["index"]] = Snorkeler(message)
            answer = {"type": "ready"}
        else:
            answer = {
                "type": "hello",
                "protocol": 1,
                "features": ["team", "sleep"],
                "parameters": PARAMETERS,
            }
        answers.write(encode(answer).encode() + b"\n")
        answers.flush()


if __name__ == "__main__":
    main()
