"""Fixtures and helpers for the tests, which run against the installed package."""

import os
import shutil
import signal
import subprocess
import sys
import sysconfig
from collections.abc import Callable
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
Command = Callable[..., subprocess.CompletedProcess[str]]

# The command that starts Python. Windows usually has no `python3`.
PYTHON = "python" if sys.platform == "win32" else "python3"

unix_only = pytest.mark.skipif(
    sys.platform == "win32", reason="the test needs Unix's signals, fork or sh"
)

# A shell starts a background job with SIGINT ignored. Restore Python's handler, because
# a test that interrupts itself would otherwise never end.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    """Runs each test in a new folder, which holds the starter as `mine.py`."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    # The commands `isnork` and `python` must be those of this installation.
    for programs in (sysconfig.get_path("scripts"), Path(sys.executable).parent):
        monkeypatch.setenv("PATH", str(programs), prepend=os.pathsep)
    # Forget the copy of `mine` that an earlier test imported, and may have edited.
    monkeypatch.delitem(sys.modules, "mine", raising=False)
    shutil.copy(ROOT / "players/starter.py", "mine.py")


@pytest.fixture
def command() -> Command:
    """Returns a function that runs the installed `isnork` command.

    The function splits `line` at spaces, appends the arguments in `more` unchanged, and
    asserts that the command exits with `code`.
    """

    def run(line: str, *more: str, code: int = 0) -> subprocess.CompletedProcess[str]:
        words = ["isnork", *line.split(), *more]
        process = subprocess.run(
            words, capture_output=True, encoding="utf-8", check=False
        )
        assert process.returncode == code, process.stderr
        return process

    return run


def assert_same_files(one: str | Path, other: str | Path, *names: str) -> None:
    """Asserts that each named file has the same bytes in both folders."""
    for name in names:
        assert Path(one, name).read_bytes() == Path(other, name).read_bytes(), name
