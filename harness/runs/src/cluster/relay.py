"""Relays batches of dives between isnork and a Dask cluster.

The arguments are the scheduler's address, and isnork's version, name and path.

The first line of standard input is the preamble, which describes the run. The second
line is the probe, a trial whose result each worker must reproduce. Every further line
is a batch. This script passes those lines on to the workers without parsing them.

Each line of standard output is one of these JSON objects:

    {"slots": N}
        The cluster can run N batches at once. This is the first message, and it is
        sent again whenever N changes.
    {"done": {"batch": NUMBER, "worker": ADDRESS, "reply": TEXT}}
        A worker has answered a batch. Batches are numbered from 0.
    {"error": TEXT}
        The script cannot go on, and exits.
"""

from __future__ import annotations

import functools
import json
import logging
import os
import shutil
import subprocess
import sys
import threading
import time
import uuid
import warnings
import zlib
from typing import Any, NoReturn

CONNECT_SECONDS = 4
# How often Dask retries a task that raises an exception.
RETRIES = 2
# Dask gives up on a task once a few workers have died while running it, however many
# retries are left. The batch is then submitted again, up to this many times in all.
SUBMISSIONS = 4

output_lock = threading.Lock()


def play(
    run: str, program: list[str], preamble: bytes, probe: bytes, batch: bytes
) -> tuple[str, str]:
    """Plays one batch on a worker, and returns the worker's address and the reply."""
    import distributed

    worker: Any = distributed.get_worker()
    version, name, path = program
    on_path = shutil.which(os.path.basename(name))
    binary = os.environ.get("ISNORK_BINARY") or on_path or path

    # Each worker is checked once in a run, by its version and by playing the probe.
    is_checked = getattr(worker, "isnork_run", None) == run
    refusal = None if is_checked else check_binary(binary, version)
    if refusal:
        return worker.address, json.dumps({"refused": refusal})

    lines = zlib.decompress(preamble) + (b"" if is_checked else probe) + batch
    done = subprocess.run(
        [binary, "worker"], input=lines, capture_output=True, check=False
    )
    if done.returncode != 0:
        stderr = done.stderr.decode(errors="replace")[-2000:].strip()
        raise RuntimeError(f"{binary} ended with status {done.returncode}: {stderr}")

    # The reply is the last line, since a player may have printed other lines.
    reply = done.stdout.decode().rstrip().rpartition("\n")[2]
    if reply.startswith('{"trials"'):
        worker.isnork_run = run
    return worker.address, reply


def check_binary(binary: str, version: str) -> str | None:
    """Returns the reason why this worker's isnork cannot be used, or None if it can."""
    try:
        done = subprocess.run(
            [binary, "--version"], capture_output=True, text=True, check=False
        )
    except OSError as error:
        return f"it cannot run {binary} ({error}); put it on PATH or in ISNORK_BINARY"
    if version not in done.stdout.split():
        return f"{binary} is `{done.stdout.strip()}`, and the run has version {version}"
    return None


def send(**message: object) -> None:
    """Writes one message to isnork. Any thread may call this."""
    with output_lock:
        print(json.dumps(message), flush=True)


def fail(problem: str) -> NoReturn:
    """Reports an error to isnork, and ends the whole process from any thread."""
    try:
        send(error=problem)
    finally:
        os._exit(1)


def connect(address: str) -> Any:
    """Returns a Dask client that is connected to the scheduler at `address`."""
    try:
        from distributed import Client
    except ImportError as error:
        fail(
            f"--cluster needs Dask, which {sys.executable} lacks ({error}); run "
            "`pip install distributed`, or set ISNORK_PYTHON to a Python that has it"
        )
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    warnings.filterwarnings("ignore", message="Sending large graph")
    try:
        return Client(address, timeout=CONNECT_SECONDS)
    except Exception as error:  # noqa: BLE001 - every cause is reported alike
        fail(f"cannot reach the Dask scheduler at {address}: {error}")


def watch_slots(client: Any, address: str) -> NoReturn:
    """Counts the workers' threads every second, and reports each change to isnork."""
    known = None
    while True:
        try:
            slots = sum(client.nthreads().values())
        except Exception as error:  # noqa: BLE001 - every cause is reported alike
            fail(f"lost the Dask scheduler at {address}: {error}")
        if slots != known:
            send(slots=slots)
        known = slots
        time.sleep(1)


def main(address: str, *program: str) -> None:
    """Submits each batch from standard input as a task, until the input is closed."""
    client = connect(address)
    threading.Thread(target=watch_slots, args=(client, address), daemon=True).start()

    run = uuid.uuid4().hex
    # Dask drops a task when nobody holds its future, so each is kept until it ends.
    pending: dict[int, Any] = {}
    lines = sys.stdin.buffer
    # The preamble goes out with every task, and may hold many boards.
    preamble = zlib.compress(lines.readline())
    probe = lines.readline()

    def submit(number: int, batch: bytes, attempt: int) -> None:
        arguments = (run, list(program), preamble, probe, batch)
        # Earlier batches go first, since results are used in order.
        future = pending[number] = client.submit(
            play,
            *arguments,
            key=f"isnork-{run}-{number}-{attempt}",
            retries=RETRIES,
            priority=-number,
        )
        future.add_done_callback(functools.partial(hand_back, number, batch, attempt))

    def hand_back(number: int, batch: bytes, attempt: int, future: Any) -> None:
        """Sends a task's reply to isnork, or resubmits the batch if workers died."""
        from distributed import KilledWorker

        try:
            worker, reply = future.result()
        except KilledWorker as error:
            if attempt == SUBMISSIONS:
                deaths = SUBMISSIONS * (error.allowed_failures + 1)
                fail(
                    f"{deaths} workers of the cluster at {address} died on one batch, "
                    f"the last at {error.last_worker.address}; see its log"
                )
            submit(number, batch, attempt + 1)
            return
        except BaseException as error:  # noqa: BLE001 - a cancellation is no Exception
            fail(f"the cluster at {address} could not play a batch: {error!r}")
        send(done={"batch": number, "worker": worker, "reply": reply})
        del pending[number]

    for number, batch in enumerate(lines):
        submit(number, batch, 1)
    os._exit(0)


if __name__ == "__main__":
    main(*sys.argv[1:])
