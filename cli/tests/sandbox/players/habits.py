"""A player that stays on the boat, and has the habit that its argument names.

It acts on the habit before each dive. Some habits are tidy, and others use something up.
"""

import contextlib
import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path

# What a careless habit keeps, so that it is not freed.
KEPT: list[object] = []
# How long a habit that has gone over a limit waits to be stopped, in seconds.
PATIENCE = 60


def tidy() -> None:
    with tempfile.TemporaryFile() as file:
        file.write(bytes(50_000))
    thread = threading.Thread()
    thread.start()
    thread.join()


def tidy_and_silent() -> None:
    try:
        tidy()
    except (OSError, RuntimeError):
        sys.exit(1)


def until_refused(action: Callable[[], object], most: int) -> None:
    with contextlib.suppress(OSError):
        for _ in range(most):
            KEPT.append(action())


def fill_disk() -> None:
    until_refused(lambda: os.write(tempfile.mkstemp()[0], bytes(1 << 20)), 20)


def fill_disk_with_deleted_file() -> None:
    descriptor, name = tempfile.mkstemp()
    os.remove(name)
    until_refused(lambda: os.write(descriptor, bytes(1 << 20)), 20)


def use_up_inodes() -> None:
    until_refused(tempfile.mkdtemp, 200)


def leak_processes() -> None:
    until_refused(lambda: subprocess.Popen(["sleep", "600"]), 100)


def pass_thread_limit() -> None:
    threading.stack_size(1 << 16)
    for _ in range(520):
        threading.Thread(target=time.sleep, args=[PATIENCE], daemon=True).start()
    time.sleep(PATIENCE)


def pass_file_limit() -> None:
    until_refused(tempfile.mkdtemp, 10_010)
    time.sleep(PATIENCE)


def pass_descriptor_limit() -> None:
    until_refused(lambda: os.dup(0), 1000)
    for _ in range(17):
        if os.fork() == 0:
            break
    time.sleep(PATIENCE)


def pass_memory_limit() -> None:
    # Each of the two processes stays within the limit.
    os.fork()
    KEPT.append(b"x" * (1100 << 20))
    time.sleep(PATIENCE)


def leave_busy_processes() -> None:
    # The test runs on one core, and these processes yield it to anything else.
    for _ in range(6):
        KEPT.append(
            subprocess.Popen(["nice", "-n", "19", "sh", "-c", "while :; do :; done"])
        )


def be_late_in_second_dive() -> None:
    if KEPT:
        time.sleep(PATIENCE)
    KEPT.append("a dive")


def claim_shortage() -> None:
    sys.exit("can't start new thread: Resource temporarily unavailable")


def leave_locked_files() -> None:
    folder = Path.home() / "locked"
    folder.mkdir()
    (folder / "file").touch()
    folder.chmod(0o500)


def leave_locked_files_and_hang() -> None:
    leave_locked_files()
    print("hanging", file=sys.stderr)
    time.sleep(PATIENCE)


for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "hello":
        answer = {"type": "hello", "protocol": 1, "features": ["sleep"]}
    elif message["type"] == "dive":
        globals()[sys.argv[1]]()
        answer = {"type": "ready"}
    else:
        answer = {"type": "action", "minute": message["minute"], "sleep_until": 480}
    print(json.dumps(answer), flush=True)
