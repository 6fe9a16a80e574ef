"""Adds a release's runs to stored/. Usage: python3 store.py PATH/TO/isnork runs-COMMIT.txt

Each line of the list is played to its end, and once more until it is killed. Pages are cut down to
the tag that marks a handout, for their size.
"""

import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ISNORK = Path(sys.argv[1]).resolve()
RUNS = Path(sys.argv[2]).read_text().splitlines()
STORED = Path(__file__).resolve().parent / "stored"
SAVE_INTERVAL = 0.5


def saved_bytes(folder: Path) -> int:
    checkpoint = folder / "checkpoint.json"
    return int(json.loads(checkpoint.read_text())["journal"]["length"]) if checkpoint.exists() else -1


def kill_midway(arguments: list[str], folder: Path, whole: int, seconds: float) -> None:
    """A run this short ends before its first save is due, so it is paused until then."""
    for attempt in range(100):
        shutil.rmtree(folder, ignore_errors=True)
        command = [str(ISNORK), *arguments, "--threads", "1", "--out", str(folder)]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as run:
            while saved_bytes(folder) < 0:
                pass
            time.sleep(seconds * (attempt % 8 + 2) / 10)
            run.send_signal(signal.SIGSTOP)
            time.sleep(SAVE_INTERVAL + 0.1)
            run.send_signal(signal.SIGCONT)
            while saved_bytes(folder) == 0 and run.poll() is None:
                pass
            run.kill()
        if whole / 5 < saved_bytes(folder) < whole * 2 / 3:
            return
    sys.exit(f"{folder} could never be killed midway")


# A run stores its working folder, which should not be anybody's own.
with tempfile.TemporaryDirectory() as scratch:
    shutil.copytree(STORED, scratch, dirs_exist_ok=True, ignore=shutil.ignore_patterns("runs"))
    os.chdir(scratch)
    for line in RUNS:
        name, command = line.split(": ")
        finished = Path("runs", name)
        started = time.monotonic()
        subprocess.run([ISNORK, *shlex.split(command), "--out", finished], check=True)
        seconds, killed = time.monotonic() - started, Path("runs", f"{name}-killed")
        kill_midway(shlex.split(command), killed, saved_bytes(finished), seconds)
    for page in Path("runs").rglob("*.html"):
        if page.name == "report.html":
            page.unlink()
        else:
            page.write_text("<section data-handout>\n" if page.name == "index.html" else "replay\n")
    shutil.copytree("runs", STORED / "runs", dirs_exist_ok=True)
