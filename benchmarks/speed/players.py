"""Times the commands of a student's loop with the starter players, for docs/players.md.

Usage: python3 benchmarks/speed/players.py ISNORK PLAYERS [ISNORK PLAYERS ...]

ISNORK is an `isnork` command, and PLAYERS is a folder with starter.py and Starter.java. Several
such pairs, such as an old version and a new one, take turns, so that a busy machine slows them
alike. Only the command that pip installs can play the starter as a class.

Each figure is the median time of a whole command in seconds, with its start-up, its report and its
replays. It is processor time, which includes the players' processes, unless you pass --wall. The
script needs Linux or macOS.
"""

import argparse
import os
import resource
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

PLAYERS = {
    "exec": "exec:python3 starter.py",
    "class": "python:starter.py",
    "java": "exec:java Starter",
}
SCENARIOS = {
    "default": "",
    "pair": "-n 2",
    "crowd": "-n 30",
    "small": "-d 10",
    "large": "-d 100 -r 10",
}
# Each command except `dive` plays about DIVES dives, and `tune` then plays its final test.
COMMANDS = {
    "dive": "dive --strategy {player}",
    "tournament": "tournament --strategy {player} --seeds {dives} {run}",
    "compare": "compare {player} {player}@other.toml --seeds {half} {run}",
    "tune": "tune --strategy {player} --budget {dives} {run}",
}


@dataclass(frozen=True)
class Version:
    """An `isnork` command, and a scratch folder with the starters that it plays."""

    isnork: str
    folder: Path
    plays_classes: bool


def prepare(isnork: str, players: Path, folder: Path) -> Version:
    """Copies the starters into a new folder, and compiles the Java starter there."""
    folder.mkdir()
    for name in ["starter.py", "Starter.java"]:
        shutil.copy(players / name, folder)
    (folder / "other.toml").write_text("danger_radius = 4.0\n")
    subprocess.run(["javac", "Starter.java"], cwd=folder, check=True)

    isnork = os.path.abspath(shutil.which(isnork) or isnork)
    trial = [isnork, "dive", "-n", "1", "--strategy", PLAYERS["class"]]
    status = subprocess.run(trial, cwd=folder, capture_output=True, check=False).returncode
    return Version(isnork, folder, plays_classes=status == 0)


def processor_time() -> float:
    """Returns the seconds that all finished children and their descendants have used."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def time_command(version: Version, words: list[str], options: argparse.Namespace) -> float:
    """Runs one command, and returns the seconds that it took."""
    clock = time.perf_counter if options.wall else processor_time
    start = clock()
    command = [version.isnork, *words]
    subprocess.run(command, cwd=version.folder, stdout=subprocess.DEVNULL, check=True)
    return clock() - start


def measure(
    versions: list[Version], command: str, scenario: str, player: str, options: argparse.Namespace
) -> list[str]:
    """Returns each version's median time as text, or "-" if it cannot play this player."""
    line = COMMANDS[command].format(
        player=shlex.quote(PLAYERS[player]),
        dives=options.dives,
        half=options.dives // 2,
        run=f"--threads {options.threads} --out run --force --quiet",
    )
    words = shlex.split(f"{line} {SCENARIOS[scenario]}")

    times: dict[Version, list[float]] = {version: [] for version in versions}
    for _ in range(options.repeats):
        for version in versions:
            if player != "class" or version.plays_classes:
                times[version].append(time_command(version, words, options))
    return [f"{statistics.median(runs):.3f}" if runs else "-" for runs in times.values()]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("pairs", nargs="+", metavar="ISNORK PLAYERS")
    parser.add_argument("--commands", nargs="+", choices=COMMANDS, default=list(COMMANDS))
    parser.add_argument("--scenarios", nargs="+", choices=SCENARIOS, default=list(SCENARIOS))
    parser.add_argument("--players", nargs="+", choices=PLAYERS, default=list(PLAYERS))
    parser.add_argument("--dives", type=int, default=100)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--wall", action="store_true", help="measure wall-clock time")
    options = parser.parse_args()
    if len(options.pairs) % 2:
        parser.error("give a folder of players after each isnork command")

    # The players get this interpreter, and not a slow wrapper such as pyenv's.
    os.environ["PATH"] = os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]

    with tempfile.TemporaryDirectory() as scratch:
        pairs = zip(options.pairs[::2], options.pairs[1::2])
        versions = [
            prepare(isnork, Path(players), Path(scratch, str(number)))
            for number, (isnork, players) in enumerate(pairs)
        ]
        for command in options.commands:
            for scenario in options.scenarios:
                for player in options.players:
                    figures = measure(versions, command, scenario, player, options)
                    row = [command, scenario, player, *figures]
                    print("".join(f"{cell:12}" for cell in row).rstrip(), flush=True)


if __name__ == "__main__":
    main()
