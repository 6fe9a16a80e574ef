"""Tests of interrupting a long call with Ctrl-C, of resuming it, and of its progress."""

import itertools
import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import Any

import isnork
import pytest
from conftest import assert_same_files, unix_only

# Every test here sends SIGINT to a process.
pytestmark = unix_only

SMALL: dict[str, Any] = {"d": 8, "n": 1}


def test_ctrl_c_breaks_an_endless_turn_and_the_run_resumes(capsys: Any) -> None:
    # The third dive gets stuck, and only on the first attempt.
    is_stuck_by_dive = iter([False, False, True])

    class Stuck(isnork.Policy):
        def act(self, observation: Any) -> int:
            # The first feature is `time_left`, which is 1 in a dive's first minute.
            is_first_minute = observation["observation"][0] == 1
            if is_first_minute and next(is_stuck_by_dive, False):
                os.kill(os.getpid(), signal.SIGINT)
                while True:
                    pass
            return int(self.rng.integers(9))

    handler = signal.getsignal(signal.SIGINT)
    with pytest.raises(KeyboardInterrupt):
        isnork.tournament(strategy=Stuck, seeds=5, out="part", **SMALL)
    assert "out='part', resume=True" in capsys.readouterr().err
    assert signal.getsignal(signal.SIGINT) is handler

    isnork.tournament(strategy=Stuck, seeds=5, out="part", resume=True)
    isnork.tournament(strategy=Stuck, seeds=5, out="whole", **SMALL)
    assert_same_files("part", "whole", "dives.csv", "summary.csv")


def test_an_interrupted_function_resumes_to_the_same_bytes() -> None:
    calls = itertools.count()

    def objective(values: Any, seed: int) -> Any:
        if next(calls) == 60:
            os.kill(os.getpid(), signal.SIGINT)
            while True:
                time.sleep(0.01)
        return values["x"] + seed % 3

    space = [{"name": "x", "kind": "real", "low": 0, "high": 1, "default": 0}]
    options = {"objective": objective, "space": space, "budget": 150}
    with pytest.raises(KeyboardInterrupt):
        isnork.tune(**options, out="part")
    isnork.tune(**options, out="part", resume=True)
    isnork.tune(**options, out="whole")
    assert_same_files("part", "whole", "trials.csv", "best.toml", "curves.csv")


def test_other_threads_run_while_progress_is_shown(
    monkeypatch: Any, capsys: Any
) -> None:
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    shown = ""

    def interrupt_at_the_first_progress() -> None:
        nonlocal shown
        while "of 1,000,000 dives" not in shown:
            shown += capsys.readouterr().err
            time.sleep(0.02)
        os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=interrupt_at_the_first_progress, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        isnork.tournament(strategy="idle", seeds=10**6, out="run", **SMALL)
    assert shown.startswith("\r")
    assert Path("run/summary.csv").exists()


def test_the_command_stops_on_ctrl_c_with_its_exit_code() -> None:
    line = "isnork tournament --strategy python:mine.py --seeds 1000000 --out run"
    with subprocess.Popen(line.split(), stdout=subprocess.DEVNULL) as process:
        while process.poll() is None and not Path("run/checkpoint.json").exists():
            time.sleep(0.02)
        process.send_signal(signal.SIGINT)
        assert process.wait() == 130
