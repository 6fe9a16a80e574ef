"""Tests of strategies that are Python classes."""

import importlib
import random
import re
import shlex
import subprocess
import sys
from pathlib import Path
from typing import Any, ClassVar

import isnork
import pytest
from conftest import PYTHON, Command, assert_same_files

SMALL: dict[str, Any] = {"d": 8, "n": 2}

# A player that records every message that it gets. In its last turn it raises an error
# with a hash of the messages, so a test can compare what two runs of it were told.
WITNESS = """
import hashlib, json, isnork

class Witness:
    PARAMETERS = [{"name": "tide", "kind": "real", "low": 0, "high": 2, "default": 1}]

    def __init__(self, dive):
        self.told = [dive]
        print("this is no answer")

    def act(self, turn):
        self.told.append(turn)
        if turn["minute"] == 480:
            raise ValueError(hashlib.md5(repr(self.told).encode()).hexdigest())
        step = "NESW"[turn["minute"] // 20 % 4] if turn["can_step"] else None
        return {"step": step, "letter": "AB"[turn["index"]] if step else None}

if __name__ == "__main__":
    isnork.serve(Witness)
"""


def always_returning(action: Any) -> type:
    """Returns a strategy whose `act` method always returns `action`."""

    class Fixed:
        def __init__(self, dive: Any) -> None:
            pass

        def act(self, turn: Any) -> Any:
            return action

    return Fixed


@pytest.mark.parametrize("rules", ["standard", "classic"])
def test_the_starter_plays_the_same_dive_as_a_class_and_as_a_process(
    rules: str,
) -> None:
    mine = importlib.import_module("mine")
    strategies = [f"exec:{PYTHON} mine.py", "python:mine.py", mine, mine.Snorkeler]
    options = {"n": 3, "rules": rules, "set": {"return_margin": 31}}
    dives = [isnork.dive(strategy=strategy, **options) for strategy in strategies]
    assert all(dive.snorkelers == dives[0].snorkelers for dive in dives)
    page = dives[-1].replay.html.replace("python:mine.py", f"exec:{PYTHON} mine.py")
    assert page == dives[0].replay.html
    assert all(text in page for text in ["going home", ' in sight"', '"call"'])


def test_a_class_gets_the_same_messages_as_an_exec_player(command: Command) -> None:
    Path("witness.py").write_text(WITNESS)
    # piped.py plays the same class through the starter's own protocol code.
    starter = Path("mine.py").read_text()
    swap = "from witness import Witness as Snorkeler\nPARAMETERS = Snorkeler.PARAMETERS"
    Path("piped.py").write_text(starter.replace("def main(", f"{swap}\ndef main("))

    digests = set()
    for strategy in [
        "python:witness.py:Witness",
        f"exec:{PYTHON} piped.py",
        f"exec:{PYTHON} witness.py",
    ]:
        process = command("dive -d 8 -n 2 --rules classic --strategy", strategy, code=1)
        digests.add(re.findall("ValueError: ([0-9a-f]{32})", process.stderr)[0])
        assert not process.stdout
    assert len(digests) == 1


def test_a_class_is_entered_beside_built_in_strategies(command: Command) -> None:
    mine = importlib.import_module("mine")
    rivals = {"north": always_returning({}), "south": always_returning(None)}
    result = isnork.tournament(
        strategy=[mine.Snorkeler, "idle"], entry=rivals, seeds=2, out="run", **SMALL
    )
    assert result.shares["north"] == result.shares["south"] == result.shares["idle"]
    assert next(iter(result.shares)) == "mine"


def test_the_command_resumes_a_run_of_an_imported_class(command: Command) -> None:
    mine = importlib.import_module("mine")
    isnork.tournament(strategy=mine, seeds=1, out="part", **SMALL)
    isnork.tournament(strategy=mine, seeds=2, out="whole", **SMALL)
    command("tournament --out part --resume --seeds 2")
    assert_same_files("part", "whole", "dives.csv")
    Path("mine.py").write_text(Path("mine.py").read_text() + "# Edited.")
    with pytest.raises(isnork.InputError, match=r"mine\.py"):
        isnork.tournament(out="part", resume=True)


def test_a_resume_is_refused_if_a_module_of_the_main_program_has_changed() -> None:
    Path("plan.py").write_text("ACTION = {}")
    Path("study.py").write_text(
        "import isnork, plan\n"
        "class Mine:\n"
        "    def __init__(self, dive): pass\n"
        "    def act(self, turn): return plan.ACTION\n"
        "isnork.tournament(strategy=Mine, d=8, n=1, seeds=1, out='run', resume=True)"
    )
    study = [sys.executable, "study.py"]
    subprocess.run(study, check=True)
    Path("plan.py").write_text("ACTION = {}  # Edited.")
    stderr = subprocess.run(study, check=False, capture_output=True, text=True).stderr
    assert "plan.py` has changed, and `Mine` uses it" in stderr


def test_a_class_is_added_to_a_finished_tournament() -> None:
    isnork.tournament(strategy="idle", seeds=2, out="run", **SMALL)
    late = {"late": importlib.import_module("mine")}
    result = isnork.tournament(out="run", resume=True, add=late)
    assert list(result.shares) == ["late", "idle"]
    assert set(result.rankings.column("strategy")) == {"late", "idle"}


def test_a_class_is_tuned() -> None:
    class Stray:
        """Needs a rescue if `leaves` is true, so the best value is false."""

        PARAMETERS: ClassVar = [{"name": "leaves", "kind": "boolean", "default": True}]

        def __init__(self, dive: Any) -> None:
            self.step = "N" if dive["parameters"]["leaves"] else None

        def act(self, turn: Any) -> Any:
            if turn["minute"] == 0:
                return {"step": self.step, "sleep_until": 480}
            return {}

    tuning = isnork.tune(strategy=Stray, budget=100, d=8, n=1)
    assert (tuning.verdict, tuning.best) == ("improved", {"leaves": False})


def test_shared_state_gives_the_same_results_on_any_threads() -> None:
    class Careless:
        """Uses the global generator, which all dives in the process share."""

        def __init__(self, dive: Any) -> None:
            random.seed(dive["key"])

        def act(self, turn: Any) -> Any:
            return {"step": random.choice("NESW")} if turn["can_step"] else {}

    for threads in (1, 4):
        isnork.tournament(
            strategy=Careless, seeds=8, threads=threads, out=str(threads), **SMALL
        )
    assert_same_files("1", "4", "dives.csv")


def test_an_exception_is_a_failed_dive_with_its_traceback(command: Command) -> None:
    # Make the starter divide by zero in minute 9.
    with Path("mine.py").open("a") as file:
        file.write(
            "\ndef act(self, turn): 1 / (9 - turn['minute'])\nSnorkeler.act = act"
        )
    mine = importlib.import_module("mine")
    with pytest.warns(isnork.IsnorkWarning, match="`mine` failed in 2 dives") as warned:
        result = isnork.tournament(strategy=[mine, "idle"], seeds=2, **SMALL)
    assert warned[0].filename == __file__
    assert result.summary.column("failures") == [0, 2]

    failed = next(row for row in result.dives if row["failure"])
    assert re.search(
        r'mine.py", line \d+, in act.*ZeroDivision', failed["failure"], re.DOTALL
    )
    again = command("", *shlex.split(failed["reproduce"])[1:], code=1)
    assert "ZeroDivisionError" in again.stderr


@pytest.mark.parametrize(
    ("action", "message"),
    [
        ({"step": "up"}, 'illegal step "up"'),
        ({"step": "N"}, "minute 1: illegal move"),
        ({"stepp": "N"}, "unknown field `stepp`"),
        ({"letter": 3}, "`letter`"),
        ({"step": object()}, "`step`: invalid type"),
        ("N", "`act` returned 'N'"),
    ],
)
def test_a_wrong_action_fails_the_dive(action: Any, message: str) -> None:
    with pytest.raises(isnork.RunError, match=message):
        isnork.dive(strategy=always_returning(action), **SMALL)


def test_an_action_that_contains_itself_fails_the_dive() -> None:
    action: dict[str, Any] = {}
    action["step"] = action
    with pytest.raises(isnork.RunError, match="minute 0"):
        isnork.dive(strategy=always_returning(action), **SMALL)


def test_an_exit_at_the_start_ends_only_the_dive() -> None:
    class Quitter(isnork.Policy):
        def __init__(self, dive: Any) -> None:
            raise SystemExit(3)

    with pytest.raises(isnork.RunError, match="SystemExit: 3"):
        isnork.dive(strategy=Quitter, **SMALL)


def test_the_replay_of_a_dive_that_does_not_repeat_comes_with_a_warning() -> None:
    steps = iter([0, 1])

    class Moody(isnork.Policy):
        """Waits in its first dive, and swims north in its second."""

        def __init__(self, dive: Any) -> None:
            self.step = next(steps)

        def act(self, observation: Any) -> int:
            return self.step

    dive = isnork.dive(strategy=Moody, n=1)
    with pytest.warns(isnork.IsnorkWarning, match="does not repeat"):
        dive.replay.save("dive.html")


def test_a_wrong_declaration_is_refused() -> None:
    class Vague(isnork.Policy):
        PARAMETERS: ClassVar = [{"name": "depth", "kind": "real", "default": 1}]

    with pytest.raises(
        isnork.InputError, match="Vague: parameter `depth` needs numbers"
    ):
        isnork.dive(strategy=Vague)
