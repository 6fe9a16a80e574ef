"""Tests that a call never overwrites its inputs, and reports a lack of threads."""

import subprocess
import sys
from pathlib import Path
from typing import Any

import isnork
import pytest

SMALL: dict[str, Any] = {"d": 8, "n": 1, "out": "run"}
SPACE = "[[parameters]]\nname = 'x'\nkind = 'real'\nlow = 0\nhigh = 1\ndefault = 0.1\n"

# A program that limits its own memory so that no new thread can get a stack. It then
# makes a call, and prints the error.
WITHOUT_THREADS = """
import re, resource, threading, isnork
threading.stack_size(8 << 20)
kilobytes = int(re.search(r"VmData:\\s*(\\d+)", open("/proc/self/status").read())[1])
limit = (kilobytes << 10) + (4 << 20)
resource.setrlimit(resource.RLIMIT_DATA, (limit, limit))
try:
    isnork.{call}
except isnork.RunError as error:
    print(error)
"""


def test_force_keeps_the_tuning_that_a_call_starts_from() -> None:
    tuning = isnork.tune(strategy="sweep", budget=60, **SMALL)
    best = Path("run/best.toml").read_bytes()
    with pytest.raises(isnork.InputError, match="would delete or overwrite"):
        isnork.compare("sweep", ("sweep", tuning), force=True, **SMALL)
    with pytest.raises(isnork.InputError, match="would delete or overwrite"):
        isnork.tune(strategy="sweep", from_=tuning, force=True, **SMALL)
    assert Path("run/best.toml").read_bytes() == best


def test_force_keeps_the_space_of_a_function() -> None:
    space = Path("run/best.toml")
    space.parent.mkdir()
    space.write_text(SPACE)
    with pytest.raises(isnork.InputError, match="would delete or overwrite"):
        isnork.tune(
            objective=lambda values, seed: 1.0, space=space, out="run", force=True
        )
    assert space.read_text() == SPACE


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
@pytest.mark.parametrize("call", ["dive()", "tournament(seeds=2)"])
def test_a_lack_of_threads_is_a_run_error(call: str) -> None:
    program = [sys.executable, "-c", WITHOUT_THREADS.format(call=call)]
    process = subprocess.run(program, capture_output=True, text=True, check=False)
    assert "the machine cannot start a thread" in process.stdout, process.stderr
