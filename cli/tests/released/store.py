"""Fills stored/ with what a released isnork writes. Usage: python3 store.py PATH/TO/isnork

The suites, the typed boards and starter.py are inputs, and stay as they are. Each line of runs.txt
is played to its end, and once more until it is killed. Pages are left out for their size.
"""

import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

ISNORK = Path(sys.argv[1]).resolve()
HERE = Path(__file__).resolve().parent
SAVE_INTERVAL = 0.5


def isnork(*arguments: str) -> bytes:
    return subprocess.run([ISNORK, *arguments], check=True, stdout=subprocess.PIPE).stdout


def saved_bytes(folder: Path) -> int:
    checkpoint = folder / "checkpoint.json"
    return int(json.loads(checkpoint.read_text())["journal"]["length"]) if checkpoint.exists() else -1


def kill_midway(arguments: list[str], folder: Path, whole: int) -> None:
    """A run this short ends before its first save is due, so it is paused until then."""
    for attempt in range(100):
        shutil.rmtree(folder, ignore_errors=True)
        command = [str(ISNORK), *arguments, "--threads", "1", "--out", str(folder)]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as run:
            while saved_bytes(folder) < 0:
                pass
            time.sleep(attempt % 5 / 1000)
            run.send_signal(signal.SIGSTOP)
            time.sleep(SAVE_INTERVAL + 0.1)
            run.send_signal(signal.SIGCONT)
            while saved_bytes(folder) == 0:
                pass
            run.kill()
        if saved_bytes(folder) < whole:
            return
    sys.exit(f"{folder} always ended before it could be killed")


os.chdir(HERE / "stored")
shutil.rmtree("runs", ignore_errors=True)
for extension in ("toml", "csv", "xml"):
    isnork("board", "convert", "kraken", f"boards/cove.{extension}")
isnork("tune", "-d", "8", "-n", "2", "--budget", "40", "--set", "return_margin=7", "--out", "runs/pod")
shutil.move("runs/pod/best.toml", "pod.toml")
shutil.rmtree("runs/pod")
Path("dive.json").write_bytes(isnork("dive", "--board", "boards/cove.xml", "--params", "pod.toml", "--json"))

for line in (HERE / "runs.txt").read_text().splitlines():
    name, command = line.split(": ")
    finished = Path("runs", name)
    isnork(*shlex.split(command), "--out", str(finished))
    kill_midway(shlex.split(command), Path("runs", f"{name}-killed"), saved_bytes(finished))
for page in Path("runs").glob("*/report.html"):
    page.unlink()
