"""A starter iSnork player for Python 3.9 or later.

To write your own player, copy this file and change PARAMETERS and Snorkeler.
You can leave everything after that class alone. Try your player with these
commands (on Windows, write `python` or `py` in place of `python3`):

    isnork check-player "python3 starter.py"
    isnork dive --strategy "exec:python3 starter.py" --replay dive.html
    isnork tune --strategy "exec:python3 starter.py" -n 4 --budget 1000

Each snorkeler follows this plan:

- She swims to one random cell after another.
- When she sees a valuable creature, she calls her teammates by pressing the
  letter of its species.
- When she hears a call for a species that she has not seen, she swims to the
  cell that the call came from.
- She swims around dangerous creatures.
- She turns back in time to reach the boat before the dive ends.

docs/players.md describes every field of the messages. docs/debugging.md shows
how to see what a snorkeler was thinking.
"""

from __future__ import annotations

import functools
import json
import math
import random
import sys
import threading
import time
from typing import Any, BinaryIO

# A JSON object from or for the host, which is the program that runs the dive.
Message = dict[str, Any]
# A position (x, y). East is +x, and north is +y.
Cell = tuple[int, int]

# The settings that `isnork tune` searches, and that `--set NAME=VALUE` changes.
# Each dive's values arrive in the "parameters" field of its `dive` message.
PARAMETERS: list[Message] = [
    {
        "name": "danger_radius",
        "kind": "real",
        "low": 1.5,
        "high": 8,
        "default": 3,
        "unit": "cells",
        "meaning": "How far she tries to stay from dangerous creatures",
    },
    {
        "name": "return_margin",
        "kind": "integer",
        "low": 0,
        "high": 120,
        "default": 20,
        "unit": "minutes",
        "meaning": "Spare time for detours on the way back to the boat",
    },
    {
        "name": "prize_share",
        "kind": "log_real",
        "low": 0.01,
        "high": 1,
        "default": 0.3,
        "meaning": "Fraction of the highest happiness that makes a species worth a call",
    },
]

# The rules of the game.
LAST_MINUTE = 480
BOAT: Cell = (0, 0)
LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
# Only the first three creatures that she sees of a species give her happiness.
PAYING_INDIVIDUALS = 3
# The change in (x, y) that each step makes.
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
# The most minutes that it can take to make one step and then undo it.
STEP_AND_RETURN_MINUTES = 6
# The most cells that an action may mark in the replay.
MAX_MARKS = 50

# How many minutes of detour she accepts to stay one cell further from a danger.
DETOUR_MINUTES_PER_CELL = 10


def sign(number: int) -> int:
    """Returns 1 for a positive number, -1 for a negative number, and 0 for 0."""
    return (number > 0) - (number < 0)


def minutes_between(start: Cell, end: Cell) -> int:
    """Returns the time that the fastest swim between two cells takes.

    A straight step takes 2 minutes, and a diagonal step takes 3. The longer of
    the two distances gives the number of steps. The shorter distance gives the
    number of those steps that are diagonal.
    """
    dx = abs(start[0] - end[0])
    dy = abs(start[1] - end[1])
    if dx > dy:
        return 2 * dx + dy
    return 2 * dy + dx


def assign_letters(species: list[Message], prize_share: float) -> dict[int, str]:
    """Returns the letter of each species that is worth a call, by species number.

    We call those species prizes. The most valuable prize gets A, the next gets
    B, and so on. Every teammate is given the same list of species, so they all
    agree on what each letter means.
    """
    worth: list[int] = [kind["happiness"] for kind in species]
    threshold = max(worth, default=0) * prize_share
    best_first = sorted(range(len(worth)), key=lambda number: -worth[number])
    prizes = [number for number in best_first if worth[number] >= threshold]
    return dict(zip(prizes, LETTERS))


class Snorkeler:
    """One snorkeler in one dive.

    Keep everything that changes in this object, and nothing in global variables.
    Teammates run in the same process, but the rules let them communicate only
    through the iSnork. The process is also reused for later dives.
    """

    def __init__(self, dive: Message) -> None:
        """Prepares for a dive, given the host's `dive` message."""
        # Her position in the team, from 0.
        self.index: int = dive["index"]
        # The ocean reaches from -d to d, in both x and y.
        self.d: int = dive["d"]
        self.species: list[Message] = dive["species"]
        self.parameters: Message = dive["parameters"]
        # Whether anyone will see her thoughts, as in a dive with --replay.
        self.is_watched: bool = dive.get("watched", False)
        # Take all randomness from here, so that the same seed gives the same dive.
        self.random = random.Random(dive["key"])

        self.letter_of = assign_letters(self.species, self.parameters["prize_share"])
        # For each prize's letter, the ids of the creatures that she has seen.
        self.seen_ids: dict[str, set[int]] = {letter: set() for letter in LETTERS}
        # The cells from which teammates have called, and that she has yet to visit.
        self.calls: set[Cell] = set()
        # The random cell that she swims to while there is no call to answer.
        self.waypoint = BOAT
        self.going_home = False
        # The cell that she is swimming to, and a few words that say why.
        self.goal = BOAT
        self.note = ""

    def act(self, turn: Message) -> Message:
        """Returns her action for one minute, given the host's `turn` message.

        Every field of an action is optional. An empty action means "wait".
        """
        # Sleeping until the next minute skips the turns in which she is in the
        # middle of a step, which makes dives run faster. A teammate's letter or
        # a new creature still wakes her.
        action: Message = {"sleep_until": turn["minute"] + 1}

        letter = self.look_for_prizes(turn)
        if letter:
            action["letter"] = letter
        if any(turn["letters"]):
            self.listen_for_calls(turn)

        if turn["can_step"]:
            x, y = turn["cells"][self.index]
            here = (x, y)
            minutes_left = LAST_MINUTE - turn["minute"]
            self.goal, self.note = self.choose_goal(here, minutes_left)
            action["step"] = self.choose_step(
                here, self.goal, minutes_left, turn["creatures"]
            )

        if self.is_watched:
            action.update(self.thoughts(letter))
            # An unfinished line would otherwise end up in a teammate's log.
            sys.stderr.flush()
        return action

    def thoughts(self, letter: str | None) -> Message:
        """Returns the fields of her action that only the replay shows, to help you debug.

        The replay also shows whatever she prints.
        """
        marks = [{"cell": call, "text": "call"} for call in sorted(self.calls)]
        fields: Message = {
            "note": self.note,
            "goal": self.goal,
            "marks": marks[:MAX_MARKS],
        }
        for number, its_letter in self.letter_of.items():
            if its_letter == letter:
                fields["meaning"] = f"{self.species[number]['name']} in sight"
        return fields

    def look_for_prizes(self, turn: Message) -> str | None:
        """Records the prizes in sight, and returns the letter of a new one, if any."""
        letter_to_press = None
        for creature in turn["creatures"]:
            letter = self.letter_of.get(creature["species"])
            if letter is None:
                continue
            ids = self.seen_ids[letter]
            if len(ids) < PAYING_INDIVIDUALS and creature["id"] not in ids:
                ids.add(creature["id"])
                letter_to_press = letter
        return letter_to_press

    def listen_for_calls(self, turn: Message) -> None:
        """Records the cell of each teammate who calls a prize that she has not seen."""
        for caller, letter in enumerate(turn["letters"]):
            if letter and caller != self.index and not self.seen_ids[letter]:
                x, y = turn["cells"][caller]
                self.calls.add((x, y))

    def choose_goal(self, here: Cell, minutes_left: int) -> tuple[Cell, str]:
        """Returns the cell that she should swim to, and a few words that say why."""
        minutes_needed = minutes_between(here, BOAT) + self.parameters["return_margin"]
        if minutes_needed >= minutes_left:
            self.going_home = True
        if self.going_home:
            return BOAT, "going home"

        self.calls.discard(here)
        if self.calls:
            nearest = min(self.calls, key=lambda call: minutes_between(here, call))
            return nearest, "answering a call"

        if here == self.waypoint:
            self.pick_waypoint()
        return self.waypoint, "roaming"

    def pick_waypoint(self) -> None:
        """Picks a new waypoint at random, anywhere in the ocean."""
        x = self.random.randint(-self.d, self.d)
        y = self.random.randint(-self.d, self.d)
        self.waypoint = (x, y)

    def choose_step(
        self, here: Cell, goal: Cell, minutes_left: int, creatures: list[Message]
    ) -> str | None:
        """Returns her next step towards the goal, such as "NE", or None to wait."""
        dangers = []
        for creature in creatures:
            if self.species[creature["species"]]["dangerous"]:
                dangers.append(creature["cell"])

        spare_minutes = minutes_left - minutes_between(here, BOAT)
        if not dangers and spare_minutes >= STEP_AND_RETURN_MINUTES:
            # Any step is safe, so she heads straight for the goal.
            offset = (sign(goal[0] - here[0]), sign(goal[1] - here[1]))
            return STEP_BY_OFFSET.get(offset)

        step = self.cheapest_step(here, goal, minutes_left, dangers)
        if step is None:
            # Danger blocks the way to this goal, so she will try another.
            self.calls.discard(goal)
            self.pick_waypoint()
        return step

    def cheapest_step(
        self, here: Cell, goal: Cell, minutes_left: int, dangers: list[list[int]]
    ) -> str | None:
        """Returns the step with the lowest cost, or None if waiting costs least.

        The cost is the time to reach the goal by way of that step, plus a penalty
        for danger. She never makes a choice that leaves too little time to get back
        to the boat.
        """
        best_step = None
        best_cost = math.inf
        if minutes_between(here, BOAT) < minutes_left:
            # She has time to wait, which takes 1 minute.
            best_cost = 1 + minutes_between(here, goal) + self.danger_cost(here, dangers)

        for step, (dx, dy) in STEPS.items():
            there = (here[0] + dx, here[1] + dy)
            step_minutes = 3 if dx and dy else 2
            minutes_to_goal = step_minutes + minutes_between(there, goal)
            if minutes_to_goal >= best_cost:
                continue  # This step is no better, even before its penalty.
            if abs(there[0]) > self.d or abs(there[1]) > self.d:
                continue  # This step leaves the ocean.
            if step_minutes + minutes_between(there, BOAT) > minutes_left:
                continue  # This step would strand her.

            cost = minutes_to_goal + self.danger_cost(there, dangers)
            if cost < best_cost:
                best_step = step
                best_cost = cost
        return best_step

    def danger_cost(self, cell: Cell, dangers: list[list[int]]) -> float:
        """Returns the penalty, in minutes, for being in a cell near these dangers."""
        radius: float = self.parameters["danger_radius"]
        cells_too_close = 0.0
        for danger in dangers:
            distance = math.dist(cell, danger)
            if distance < radius:
                cells_too_close += radius - distance
        return DETOUR_MINUTES_PER_CELL * cells_too_close


# The rest of this file talks to the host.

# The longest time that the host lets a finished answer wait in a buffer.
FLUSH_SECONDS = 0.05
# A value that JSON lacks is sent as text, so that the host can report it.
ENCODER = json.JSONEncoder(check_circular=False, default=repr)


def to_line(answer: Message) -> bytes:
    """Returns the line that sends an answer to the host."""
    return ENCODER.encode(answer).encode() + b"\n"


@functools.lru_cache(maxsize=10_000, typed=True)
def action_line(minute: int, /, **action: Any) -> bytes:
    """Returns the line for an action. Most actions recur, so the lines are cached."""
    return to_line({"type": "action", "minute": minute, **action})


def split_batch(batch: Message) -> list[Message]:
    """Returns the `turn` messages for which one `turns` message stands."""
    return [
        {
            "type": "turn",
            "index": index,
            "minute": batch["minute"],
            "can_step": can_step,
            # Each snorkeler gets lists of her own, so she is free to change them.
            "cells": list(map(list.copy, batch["cells"])),
            "letters": batch["letters"].copy(),
            "creatures": creatures,
        }
        for index, can_step, creatures in batch["turns"]
    ]


def flush_regularly(answers: BinaryIO) -> None:
    """Sends the finished answers even while a teammate is slow or hangs.

    The host blames the first snorkeler whose answer is missing.
    """
    while True:
        time.sleep(FLUSH_SECONDS)
        answers.flush()


def answer_turn(turn: Message, team: dict[int, Snorkeler]) -> bytes:
    """Lets a snorkeler act, and returns the line with her action."""
    action = team[turn["index"]].act(turn)
    try:
        return action_line(turn["minute"], **action)
    except TypeError:
        # An action that holds a list cannot be cached.
        return action_line.__wrapped__(turn["minute"], **action)


def answer_messages(answers: BinaryIO) -> None:
    """Answers the host's messages, until the input ends."""
    # A dive has thousands of turns, and this is faster than json.loads.
    decode = json.JSONDecoder().raw_decode

    # This process plays the whole team. Each message says which snorkeler it is for.
    team: dict[int, Snorkeler] = {}
    host_features: list[str] = []
    for line in sys.stdin.buffer:
        message, _ = decode(line.decode())
        if message["type"] == "turn":
            answers.write(answer_turn(message, team))
        elif message["type"] == "turns":
            for turn in split_batch(message):
                answer = answer_turn(turn, team)
                answers.write(answer)
        elif message["type"] == "dive":
            # A host that does not say whether the dive is watched may be recording it.
            message.setdefault("watched", "thoughts" in host_features)
            team[message["index"]] = Snorkeler(message)
            answers.write(to_line({"type": "ready"}))
        else:
            # The only other message is `hello`, which comes once, at the start.
            host_features = message.get("features", [])
            features = ["team", "sleep"]
            if "batch" in host_features:
                features.append("batch")
            hello = {"type": "hello", "protocol": 1, "features": features}
            answers.write(to_line({**hello, "parameters": PARAMETERS}))

        # Waking the host is slow, so the answers to one line are sent together.
        answers.flush()


def main() -> None:
    """Plays as a process that the host has started."""
    # The host reads stdout, and accepts nothing there but answers. So this
    # function keeps the real stdout for itself, and sends print() to stderr.
    answers = open(sys.stdout.fileno(), "wb", closefd=False)  # noqa: SIM115
    sys.stdout = sys.stderr

    threading.Thread(target=flush_regularly, args=[answers], daemon=True).start()
    try:
        answer_messages(answers)
    finally:
        # If a snorkeler crashes, the host still needs her teammates' answers.
        answers.flush()


if __name__ == "__main__":
    main()
