"""Checks `--cluster` against a Dask scheduler and two workers, which it starts on 127.0.0.1.

    check.py PATH_TO_ISNORK             Check the results, lost workers and refused workers.
    check.py PATH_TO_ISNORK --overhead  Time two long runs, locally and on the cluster.

Run this script with a Python that has Dask's package `distributed`. The checks need Linux, because
they use shell scripts and the sandbox.
"""

from __future__ import annotations

import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from subprocess import Popen
from typing import Any

ISNORK = str(Path(sys.argv[1]).resolve())
ENVIRONMENT = {
    **os.environ,
    # This makes Python load sitecustomize.py, which keeps Dask on the loopback interface.
    "PYTHONPATH": str(Path(__file__).resolve().parent),
    "ISNORK_PYTHON": sys.executable,
    "ISNORK_BINARY": ISNORK,
}
LOOPBACK = ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]

# The exit codes of isnork.
SUCCESS = 0
FAILED = 1
BAD_INPUT = 2

# A tournament that lasts long enough for a process to be killed in the middle of it.
LONG_TOURNAMENT = "tournament --board reef,swarm -n 3 --strategy sweep,random --seeds 6000"

# Kills every process that the script has started, when the script ends.
cleanup = ExitStack()


def start(*command: str, environment: dict[str, str] = ENVIRONMENT, **options: Any) -> Popen:
    """Starts a process that is killed when the script ends. `options` go to Popen."""
    process = Popen(command, env=environment, **options)
    cleanup.callback(process.wait)
    cleanup.callback(process.kill)
    return process


def wait_for(condition: Callable[[], bool], process: Popen) -> None:
    """Waits until `condition` holds. Fails if `process` exits first, or after five minutes."""
    deadline = time.monotonic() + 300
    while not condition():
        assert process.poll() is None, process.communicate()
        assert time.monotonic() < deadline, f"timed out while waiting for {process.args}"
        time.sleep(0.02)


def start_dask(role: str, *options: str, **variables: str) -> Popen:
    """Starts a Dask "scheduler" or "worker" with extra environment variables, and waits for it."""
    log = Path(tempfile.mkdtemp(dir=".")) / "log"
    command = [sys.executable, "-m", f"distributed.cli.dask_{role}", *LOOPBACK, *options]
    with log.open("w") as file:
        process = start(*command, environment=ENVIRONMENT | variables, stderr=file)

    ready = "Scheduler at" if role == "scheduler" else "Registered to"
    wait_for(lambda: ready in log.read_text(), process)
    return process


def start_worker(address: str, binary: str = ISNORK) -> Popen:
    """Starts a Dask worker with one thread, which plays its batches with `binary`."""
    options = ["--nthreads=1", "--no-nanny", "--local-directory=."]
    return start_dask("worker", address, *options, ISNORK_BINARY=binary)


def start_isnork(line: str) -> Popen:
    """Starts isnork with the arguments in `line`, which are split at spaces."""
    return start(ISNORK, *line.split(), stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def assert_exits(process: Popen, code: int, message: str = "") -> None:
    """Waits for a process, and asserts that it exits with `code` and has printed `message`."""
    printed, _ = process.communicate(timeout=600)
    details = (process.args, process.returncode, printed)
    assert process.returncode == code and message in printed, details


def run_isnork(line: str, code: int = SUCCESS, message: str = "") -> None:
    """Runs isnork, and asserts that it exits with `code` and prints `message`."""
    assert_exits(start_isnork(line), code, message)


def assert_same(local: str, clustered: str, *names: str) -> None:
    """Asserts that each named file is identical in the folders of two runs."""
    for name in names:
        assert Path(local, name).read_bytes() == Path(clustered, name).read_bytes(), name
    print(f"{clustered}: the same bytes as a local run")


def journal_size(folder: str) -> int:
    """Returns the number of bytes in a run's journal, or 0 if the run has no journal yet."""
    journal = Path(folder, "journal.bin")
    return journal.stat().st_size if journal.exists() else 0


def fake_isnork(script: str) -> str:
    """Writes a shell script that a worker can run in place of isnork, and returns its path."""
    path = Path(tempfile.mkdtemp(dir=".")).resolve() / "isnork"
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return str(path)


def check_same_results(address: str) -> None:
    """Checks that every kind of run gives the same files on the cluster as it does locally."""

    def play_both(name: str, line: str, *files: str) -> None:
        run_isnork(f"{line} --out {name}")
        run_isnork(f"{line} --out cluster-{name} --cluster {address}")
        assert_same(name, f"cluster-{name}", *files)

    tune = "tune --board reef,whale -d 15 -n 2 --strategy sweep --budget 3000"
    play_both("tune", tune, "best.toml", "trials.csv", "summary.json")

    # A file in the user's folder must not shadow a module of Python's standard library.
    Path("random.py").write_text("raise ImportError('not the standard library')")
    Path("cases.toml").write_text('[[case]]\nwhen = "n > 2"\ncaution = 30\n')
    for name, line in [
        ("cases", "tournament -n 2,3 --strategy sweep --params cases.toml"),
        ("rendezvous", "rendezvous tournament --board 9x9 -n 3 --lineup single,mixed"),
        ("submarines", "submarines tournament --turns 20"),
    ]:
        play_both(name, f"{line} --seeds 5", "dives.csv", "summary.csv")
    Path("random.py").unlink()

    play_both("compare", "compare random sweep -n 2", "summary.json", "losses.csv")


def check_sandbox(address: str) -> None:
    """Checks that a roster's player cannot read outside its own folder on a worker."""
    Path("team").mkdir()
    hello = """read a; echo '{"type":"hello","protocol":1}'; read b"""
    Path("team/p.sh").write_text(f"{hello}; cat ../roster.toml >&2")
    Path("roster.toml").write_text(
        "[[entry]]\nlabel = 'a'\nstrategy = 'exec:sh p.sh'\nfolder = 'team'"
    )

    run_isnork(f"tournament --roster roster.toml --seeds 2 --out class --cluster {address}")
    assert Path("class/dives.csv").read_text().count("Permission denied") == 2


def check_killed_worker(address: str, worker: Popen) -> None:
    """Kills `worker` during a run, and checks that the results match the local run in `match`."""
    run = start_isnork(f"{LONG_TOURNAMENT} --out one-worker-killed --cluster {address}")
    wait_for(lambda: journal_size("one-worker-killed") > 0, run)
    worker.kill()
    assert journal_size("one-worker-killed") < journal_size("match"), "the kill came too late"

    assert_exits(run, SUCCESS)
    assert_same("match", "one-worker-killed", "dives.csv", "summary.csv")


def check_repeated_losses(address: str) -> None:
    """Checks that a run survives four workers that die in turn. The cluster must have no workers."""
    short = "tournament --strategy sweep -n 1 --seeds 3"
    run_isnork(f"{short} --out short")

    run = start_isnork(f"{short} --out four-workers-lost --cluster {address}")
    for _ in range(4):
        # This fake isnork kills the worker that starts it.
        start_worker(address, fake_isnork("kill -9 $PPID")).wait(timeout=300)
    sound_worker = start_worker(address)
    assert_exits(run, SUCCESS)
    sound_worker.kill()
    assert_same("short", "four-workers-lost", "dives.csv")


def check_mismatched_workers(address: str) -> None:
    """Checks that a run refuses a worker of another version, or one that gives other results."""
    # This fake isnork has the right version, but plays every batch under the classic rules.
    other_rules = (
        f'[ "$1" = worker ] || exec "{ISNORK}" "$1"\nsed s/standard/classic/g | "{ISNORK}" worker'
    )
    for script, message in [
        ("echo isnork 0.0.1", "isnork 0.0.1"),
        (other_rules, "another result"),
    ]:
        worker = start_worker(address, fake_isnork(script))
        run_isnork(f"{LONG_TOURNAMENT} --out refused --force --cluster {address}", FAILED, message)
        worker.kill()
    print("workers of another version, or with other results, are refused")


def check_killed_scheduler(address: str, scheduler: Popen) -> None:
    """Kills the scheduler during a run, and checks that a local resume matches the run in `match`."""
    run = start_isnork(f"{LONG_TOURNAMENT} --out scheduler-killed --cluster {address}")
    wait_for(Path("scheduler-killed/checkpoint.json").exists, run)
    scheduler.kill()
    assert_exits(run, FAILED, "--resume")

    run_isnork("tournament --out scheduler-killed --resume")
    assert_same("match", "scheduler-killed", "dives.csv")


def check_unreachable_scheduler() -> None:
    """Checks that an address at which nothing listens is reported as bad input."""
    # The socket reserves a port, but accepts no connections.
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        _, port = reserved.getsockname()
        address = f"tcp://127.0.0.1:{port}"
        began = time.monotonic()
        run_isnork(f"tune --out nowhere --cluster {address}", BAD_INPUT, address)
    print(f"an unreachable scheduler is an error after {time.monotonic() - began:.1f} s")


def check_all(address: str, scheduler: Popen, workers: list[Popen]) -> None:
    """Runs all checks. Their order matters, because they take the cluster apart step by step."""
    check_same_results(address)
    check_sandbox(address)

    run_isnork(f"{LONG_TOURNAMENT} --out match")
    check_killed_worker(address, workers[0])

    workers[1].kill()
    check_repeated_losses(address)
    check_mismatched_workers(address)
    check_killed_scheduler(address, scheduler)
    check_unreachable_scheduler()


def measure_overhead(address: str) -> None:
    """Prints how much longer two runs take on two workers than on two local threads."""

    def seconds(line: str) -> float:
        began = time.monotonic()
        run_isnork(f"{line} --force --out timed")
        return time.monotonic() - began

    # Choose the number of seeds for which the tournament takes about 60 seconds locally.
    seconds_for_50_seeds = seconds("tournament --suite builtin --seeds 50 --threads 2")
    seeds = round(60 * 50 / seconds_for_50_seeds)

    for line in ("tune --solver evolution", f"tournament --suite builtin --seeds {seeds}"):
        local = seconds(f"{line} --threads 2")
        cluster = seconds(f"{line} --cluster {address}")
        print(
            f"{line}: {local:.1f} s on 2 threads, {cluster:.1f} s on 2 workers, "
            f"{cluster / local - 1:+.1%}"
        )


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, cleanup:
        os.chdir(folder)
        scheduler = start_dask("scheduler", "--port=0", "--scheduler-file=scheduler.json")
        file = Path("scheduler.json")
        wait_for(lambda: file.exists() and file.read_text().endswith("}"), scheduler)
        address = json.loads(file.read_text())["address"]
        workers = [start_worker(address), start_worker(address)]

        if "--overhead" in sys.argv:
            measure_overhead(address)
        else:
            check_all(address, scheduler, workers)


if __name__ == "__main__":
    main()
