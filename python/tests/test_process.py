"""Tests that a run shares the user's process well: its threads, forks and exit."""

import os
import signal
import sqlite3
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import isnork
import pytest
from conftest import unix_only

SPACE = [{"name": "x", "kind": "real", "low": 0, "high": 1, "default": 0}]


def run_python(program: str) -> str:
    """Runs a program that can use `isnork` and `SPACE`, and returns what it printed."""
    Path("main.py").write_text(f"import isnork\nSPACE = {SPACE}\n{program}")
    process = subprocess.run(
        [sys.executable, "main.py"], capture_output=True, text=True, check=False
    )
    assert process.returncode == 0, process.stderr
    return process.stdout


def test_with_one_thread_python_code_runs_on_the_callers_thread() -> None:
    # A SQLite connection raises an error if any other thread uses it.
    database = sqlite3.connect(":memory:")

    def objective(values: Any, seed: int) -> Any:
        return database.execute("select 7").fetchone()[0]

    class Clerk(isnork.Policy):
        def act(self, observation: Any) -> Any:
            return objective({}, 0) - 7

    ranking = isnork.tournament(objective=objective, space=SPACE, seeds=3, threads=1)
    assert ranking.shares == {"function": 7}
    ranking = isnork.tournament(strategy=Clerk, n=1, seeds=2, threads=1)
    assert ranking.summary[0]["failures"] == 0
    assert isnork.dive(strategy=Clerk, n=1).replay.html


@pytest.mark.parametrize("threads", [1, 2])
def test_an_objective_recurses_as_deep_as_on_the_main_thread(threads: int) -> None:
    # `lru_cache` is written in C, so each level of the recursion uses the native stack.
    program = f"""
import functools, sys
sys.setrecursionlimit(20_000)
@functools.lru_cache(maxsize=0)
def depth(left):
    return left and 1 + depth(left - 1)
run = isnork.tournament(objective=lambda *_: depth(5000), space=SPACE, threads={threads})
print(run.shares["function"])
"""
    assert float(run_python(program)) == 5000


@pytest.mark.parametrize("threads", [1, 2])
def test_the_interpreter_exits_while_a_run_is_inside_a_class(threads: int) -> None:
    program = f"""
import threading
inside = threading.Event()
class Busy(isnork.Policy):
    def act(self, observation):
        while True:
            inside.set()
options = dict(strategy=Busy, threads={threads})
threading.Thread(target=isnork.tournament, kwargs=options, daemon=True).start()
inside.wait()
print("done")
"""
    # An edit of the main program does not prevent a resume.
    assert run_python(program) == "done\n"


@unix_only
@pytest.mark.filterwarnings("ignore:.*fork.*")
def test_a_forked_child_does_not_keep_the_folder_locked() -> None:
    children: list[int] = []

    def objective(values: Any, seed: int) -> float:
        if not children:
            process_id = os.fork()
            children.append(process_id)
            if process_id == 0:
                # This is the child, which outlives the first run.
                time.sleep(60)
                os._exit(0)
        return 1.0

    options = {"objective": objective, "space": SPACE, "out": "run"}
    try:
        isnork.tournament(**options, seeds=2)
        assert len(isnork.tournament(**options, seeds=3, resume=True).dives) == 3
    finally:
        os.kill(children[0], signal.SIGKILL)


def test_a_function_whose_module_has_changed_is_not_resumed() -> None:
    program = """
from helper import BONUS
try:
    isnork.tournament(objective=lambda *_: BONUS, space=SPACE, out="run", resume=True)
except isnork.InputError as error:
    print(error)
"""
    Path("helper.py").write_text("BONUS = 1")
    # An edit of the main program does not prevent a resume.
    assert run_python(program) == run_python(f"# edited\n{program}") == ""
    Path("helper.py").write_text("BONUS = 1 # edited")
    assert "helper.py` has changed" in run_python(program)
