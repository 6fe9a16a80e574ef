"""Checks `--cluster` on a Dask scheduler and two workers that it starts on 127.0.0.1.

    check.py PATH_TO_ISNORK             results, killed workers, refusals
    check.py PATH_TO_ISNORK --overhead  the time of default runs, locally and on the cluster

Run it with a Python that has Dask's `distributed`.
"""

import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

ISNORK = str(Path(sys.argv[1]).resolve())
ENVIRONMENT = {
    **os.environ,
    "PYTHONPATH": str(Path(__file__).resolve().parent),
    "ISNORK_PYTHON": sys.executable,
    "ISNORK_BINARY": ISNORK,
}
LOOPBACK = ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}

cleanup = ExitStack()


def start(*command, environment=ENVIRONMENT, **options):
    process = subprocess.Popen(command, env=environment, **options)
    cleanup.callback(process.wait)
    cleanup.callback(process.kill)
    return process


def wait_for(condition, process):
    deadline = time.monotonic() + 300
    while not condition():
        assert process.poll() is None, process.communicate()
        assert time.monotonic() < deadline, f"waited in vain for {process.args}"
        time.sleep(0.02)


def dask(part, *options, **variables):
    log = Path(tempfile.mkdtemp(dir=".")) / "log"
    with log.open("w") as file:
        command = [
            sys.executable,
            "-m",
            f"distributed.cli.dask_{part}",
            *LOOPBACK,
            *options,
        ]
        process = start(*command, environment=ENVIRONMENT | variables, stderr=file)
    ready = "Scheduler at" if part == "scheduler" else "Registered to"
    wait_for(lambda: ready in log.read_text(), process)
    return process


def worker(address, binary=ISNORK):
    return dask(
        "worker",
        address,
        "--nthreads=1",
        "--no-nanny",
        "--local-directory=.",
        ISNORK_BINARY=binary,
    )


def isnork(line):
    return start(ISNORK, *line.split(), **PIPES)


def ends(process, code, message=""):
    said = process.communicate(timeout=600)[0]
    assert process.returncode == code and message in said, (
        process.args,
        process.returncode,
        said,
    )


def assert_same(first, second, *names):
    for name in names:
        assert Path(first, name).read_bytes() == Path(second, name).read_bytes(), name
    print(f"{second}: the same bytes as a local run")


def saved(folder):
    journal = Path(folder, "journal.bin")
    return journal.stat().st_size if journal.exists() else 0


def impostor(script):
    path = Path(tempfile.mkdtemp(dir=".")).resolve() / "isnork"
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return str(path)


def check(address, scheduler, workers):
    tune = "tune --board reef,whale -d 15 -n 2 --strategy sweep --budget 3000"
    ends(isnork(f"{tune} --out tune"), 0)
    ends(isnork(f"{tune} --out cluster-tune --cluster {address}"), 0)
    assert_same("tune", "cluster-tune", "best.toml", "trials.csv", "summary.json")

    # A file of the user's must not pass for one of Python's own.
    Path("random.py").write_text("raise ImportError('not the standard library')")
    Path("cases.toml").write_text('[[case]]\nwhen = "n > 2"\ncaution = 30\n')
    for name, line in [
        ("cases", "tournament -n 2,3 --strategy sweep --params cases.toml"),
        ("rendezvous", "rendezvous tournament --board 9x9 -n 3 --lineup single,mixed"),
        ("submarines", "submarines tournament --turns 20"),
    ]:
        ends(isnork(f"{line} --seeds 5 --out {name}"), 0)
        ends(isnork(f"{line} --seeds 5 --out cluster-{name} --cluster {address}"), 0)
        assert_same(name, f"cluster-{name}", "dives.csv", "summary.csv")
    Path("random.py").unlink()

    compare = "compare random sweep -n 2"
    ends(isnork(f"{compare} --out compare"), 0)
    ends(isnork(f"{compare} --out cluster-compare --cluster {address}"), 0)
    assert_same("compare", "cluster-compare", "summary.json", "losses.csv")

    Path("team").mkdir()
    hello = """read a; echo '{"type":"hello","protocol":1}'; read b"""
    Path("team/p.sh").write_text(f"{hello}; cat ../roster.toml >&2")
    Path("roster.toml").write_text(
        "[[entry]]\nlabel = 'a'\nstrategy = 'exec:sh p.sh'\nfolder = 'team'"
    )
    ends(isnork(f"tournament --roster roster.toml --seeds 2 --out class --cluster {address}"), 0)
    assert Path("class/dives.csv").read_text().count("Permission denied") == 2

    match = "tournament --board reef,swarm -n 3 --strategy sweep,random --seeds 6000"
    ends(isnork(f"{match} --out match"), 0)
    run = isnork(f"{match} --out one-worker-killed --cluster {address}")
    wait_for(lambda: saved("one-worker-killed"), run)
    workers[0].kill()
    assert saved("one-worker-killed") < saved("match"), "the kill came too late"
    ends(run, 0)
    assert_same("match", "one-worker-killed", "dives.csv", "summary.csv")

    workers[1].kill()
    short = "tournament --strategy sweep -n 1 --seeds 3"
    ends(isnork(f"{short} --out short"), 0)
    run = isnork(f"{short} --out four-workers-lost --cluster {address}")
    for _ in range(4):
        worker(address, impostor("kill -9 $PPID")).wait(timeout=300)
    last = worker(address)
    ends(run, 0)
    last.kill()
    assert_same("short", "four-workers-lost", "dives.csv")

    other_rules = f'[ "$1" = worker ] || exec "{ISNORK}" "$1"\nsed s/standard/classic/g | "{ISNORK}" worker'
    for script, message in [
        ("echo isnork 0.0.1", "isnork 0.0.1"),
        (other_rules, "another result"),
    ]:
        stranger = worker(address, impostor(script))
        ends(isnork(f"{match} --out refused --force --cluster {address}"), 1, message)
        stranger.kill()
    print("workers of another version, or with other results, are refused")

    run = isnork(f"{match} --out scheduler-killed --cluster {address}")
    wait_for(Path("scheduler-killed/checkpoint.json").exists, run)
    scheduler.kill()
    ends(run, 1, "--resume")
    ends(isnork("tournament --out scheduler-killed --resume"), 0)
    assert_same("match", "scheduler-killed", "dives.csv")

    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        nowhere = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        began = time.monotonic()
        ends(isnork(f"tune --out nowhere --cluster {nowhere}"), 2, nowhere)
    print(
        f"an unreachable scheduler is an error after {time.monotonic() - began:.1f} s"
    )


def overhead(address):
    def seconds(line):
        began = time.monotonic()
        ends(isnork(f"{line} --force --out timed"), 0)
        return time.monotonic() - began

    seeds = round(
        60 * 50 / seconds("tournament --suite builtin --seeds 50 --threads 2")
    )
    for line in ("tune --solver evolution", f"tournament --suite builtin --seeds {seeds}"):
        local, cluster = (
            seconds(f"{line} --threads 2"),
            seconds(f"{line} --cluster {address}"),
        )
        print(
            f"{line}: {local:.1f} s on 2 threads, {cluster:.1f} s on 2 workers, {cluster / local - 1:+.1%}"
        )


def main():
    with tempfile.TemporaryDirectory() as folder, cleanup:
        os.chdir(folder)
        scheduler = dask("scheduler", "--port=0", "--scheduler-file=scheduler.json")
        file = Path("scheduler.json")
        wait_for(lambda: file.exists() and file.read_text().endswith("}"), scheduler)
        address = json.loads(file.read_text())["address"]
        workers = [worker(address), worker(address)]
        if "--overhead" in sys.argv:
            overhead(address)
        else:
            check(address, scheduler, workers)


if __name__ == "__main__":
    main()
