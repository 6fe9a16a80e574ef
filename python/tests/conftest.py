"""Each test runs in an empty folder, with the installed package."""

import shutil
import signal
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
Command = Callable[..., subprocess.CompletedProcess[str]]

# A shell's background job starts with Ctrl-C ignored, and a test that sends it would never end.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=":")
    monkeypatch.delitem(sys.modules, "mine", raising=False)
    shutil.copy(ROOT / "players/starter.py", "mine.py")


@pytest.fixture
def command() -> Command:
    """The `isnork` that the wheel installs."""

    def run(line: str, *more: str, code: int = 0) -> subprocess.CompletedProcess[str]:
        words = ["isnork", *line.split(), *more]
        ended = subprocess.run(words, capture_output=True, text=True, check=False)
        assert ended.returncode == code, ended.stderr
        return ended

    return run


def assert_same_files(one: str | Path, other: str | Path, *names: str) -> None:
    for name in names:
        assert Path(one, name).read_bytes() == Path(other, name).read_bytes(), name
