"""Plays runs with a release of isnork, and adds their folders to stored/ for the tests to open.

Usage: python3 store.py PATH/TO/isnork runs-COMMIT.txt

Each line of the list has the form `NAME: ARGUMENTS`. Its run is played twice: to the end in
runs/NAME, and until it is killed part of the way through in runs/NAME-killed. HTML pages are too
large to store, so they are removed or replaced by placeholders.

The script needs Unix, because it pauses runs with signals.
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

STORED = Path(__file__).resolve().parent / "stored"

# The time between two checkpoints of a run, in seconds.
SAVE_INTERVAL = 0.5


def saved_bytes(folder: Path) -> int:
    """Returns the journal's length at the run's last checkpoint, or -1 if there is no checkpoint."""
    checkpoint = folder / "checkpoint.json"
    if not checkpoint.exists():
        return -1
    return int(json.loads(checkpoint.read_text())["journal"]["length"])


def kill_midway(command: list[str], folder: Path, finished_bytes: int, seconds: float) -> None:
    """Leaves a killed run in `folder` that has saved between a fifth and two thirds of its journal.

    `finished_bytes` and `seconds` are the journal's length and the duration of the finished run.
    These runs are so short that they would end before they first save any results. So the run is
    paused until a save is due, and killed right after that save.
    """
    command = [*command, "--threads", "1", "--out", str(folder)]
    for attempt in range(100):
        shutil.rmtree(folder, ignore_errors=True)
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as run:
            while saved_bytes(folder) < 0:
                pass

            # The attempts cycle through pauses at 20% to 90% of the run's duration.
            time.sleep(seconds * (attempt % 8 + 2) / 10)
            run.send_signal(signal.SIGSTOP)
            time.sleep(SAVE_INTERVAL + 0.1)
            run.send_signal(signal.SIGCONT)

            while saved_bytes(folder) == 0 and run.poll() is None:
                pass
            run.kill()

        if finished_bytes / 5 < saved_bytes(folder) < finished_bytes * 2 / 3:
            return
    sys.exit(f"{folder} could never be killed midway")


def play(isnork: Path, line: str) -> None:
    """Plays one line of the list into runs/, first to its end and then until it is killed."""
    name, arguments = line.split(": ")
    command = [str(isnork), *shlex.split(arguments)]

    finished = Path("runs", name)
    started = time.monotonic()
    subprocess.run([*command, "--out", str(finished)], check=True)
    seconds = time.monotonic() - started

    kill_midway(command, Path("runs", f"{name}-killed"), saved_bytes(finished), seconds)


def shrink_pages(runs: Path) -> None:
    """Removes the reports, and replaces handouts and replays by placeholders."""
    for page in runs.rglob("*.html"):
        if page.name == "report.html":
            page.unlink()
        elif page.name == "index.html":
            # isnork recognises a handout by this tag.
            page.write_text("<section data-handout>\n")
        else:
            page.write_text("replay\n")


def main() -> None:
    isnork = Path(sys.argv[1]).resolve()
    lines = Path(sys.argv[2]).read_text().splitlines()

    # A run stores the path of its working folder. A temporary folder keeps personal paths out of
    # the repository.
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copytree(STORED, scratch, dirs_exist_ok=True, ignore=shutil.ignore_patterns("runs"))
        os.chdir(scratch)
        for line in lines:
            play(isnork, line)
        shrink_pages(Path("runs"))
        shutil.copytree("runs", STORED / "runs", dirs_exist_ok=True)


if __name__ == "__main__":
    main()
