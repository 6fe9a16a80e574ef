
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

PYTHON = "python" if sys.platform == "win32" else "python3"

unix_only = pytest.mark.skipif(
    sys.platform == "win32", reason="the test needs Unix's signals, fork or sh"
)

signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    for programs in (sysconfig.get_path("scripts"), Path(sys.executable).parent):
        monkeypatch.setenv("PATH", str(programs), prepend=os.pathsep)
    monkeypatch.delitem(sys.modules, "mine", raising=False)
    shutil.copy(ROOT / "players/starter.py", "mine.py")


@pytest.fixture
def command() -> Command:

    def run(line: str, *more: str, code: int = 0) -> subprocess.CompletedProcess[str]:
        words = ["isnork", *line.split(), *more]
        process = subprocess.run(
            words, capture_output=True, encoding="utf-8", check=False
        )
        assert process.returncode == code, process.stderr
        return process

    return run


def assert_same_files(one: str | Path, other: str | Path, *names: str) -> None:
    for name in names:
        assert Path(one, name).read_bytes() == Path(other, name).read_bytes(), name
