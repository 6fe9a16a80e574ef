"""Records what isnork sends to a player, and replays it under Python's debugger.

A player's stdin and stdout carry the protocol, so pdb cannot use them during a
dive. Record the dive first, and then debug the player on the recording:

    isnork dive --strategy "exec:python3 debug_player.py record host.jsonl python3 my_player.py"
    python3 debug_player.py replay host.jsonl my_player.py

The replay stops at each call of breakpoint(), and at an uncaught exception.
On Windows, write `python` or `py` in place of `python3`.
"""

from __future__ import annotations

import argparse
import bdb
import contextlib
import os
import pdb  # noqa: T100 - running the debugger is this script's job
import runpy
import subprocess
import sys
import threading
import traceback
from pathlib import Path
from typing import IO


def record(recording: Path, command: list[str]) -> int:
    """Runs a player, saves all of its input in a file, and returns its exit code."""
    # A breakpoint() that is meant for the replay must not stop the recorded dive.
    environment = {**os.environ, "PYTHONBREAKPOINT": "0"}
    player = subprocess.Popen(command, stdin=subprocess.PIPE, env=environment)

    # Another thread copies the input, so that this one notices when the player ends.
    copier = threading.Thread(
        target=copy_input, args=(recording, player.stdin), daemon=True
    )
    copier.start()
    return player.wait()


def copy_input(recording: Path, player_stdin: IO[bytes]) -> None:
    """Copies this process's stdin to both the recording and the player."""
    # The pipe breaks if the player crashes, which isnork will report.
    with contextlib.suppress(BrokenPipeError), player_stdin, recording.open("wb") as file:
        # A thread that is still reading from sys.stdin would upset Python's exit.
        while data := os.read(sys.stdin.fileno(), 65536):
            for destination in (file, player_stdin):
                destination.write(data)
                destination.flush()


def replay(recording: Path, player: Path, arguments: list[str]) -> int:
    """Runs a Python player on a recording. Returns 1 if the player raises an exception."""
    terminal_input = sys.stdin
    terminal_output = sys.stdout
    debugger = pdb.Pdb(stdin=terminal_input, stdout=terminal_output)

    def stop_in_caller(*_arguments: object, **_keywords: object) -> None:
        debugger.set_trace(sys._getframe(1))

    sys.breakpointhook = stop_in_caller

    # The player sees the same arguments and imports as when Python runs it directly.
    sys.argv = [str(player), *arguments]
    sys.path.insert(0, str(player.resolve().parent))

    with recording.open() as messages, open(os.devnull, "w") as discarded_answers:
        sys.stdin = messages
        sys.stdout = discarded_answers
        try:
            runpy.run_path(str(player), run_name="__main__")
            return 0
        except bdb.BdbQuit:
            return 0
        except Exception as error:  # noqa: BLE001 - any crash is shown in pdb
            traceback.print_exc()
            crash = error.__traceback__
        finally:
            sys.stdin = terminal_input
            sys.stdout = terminal_output

    pdb.post_mortem(crash)
    return 1


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("mode", choices=["record", "replay"])
    parser.add_argument("recording", type=Path, help="the file of isnork's messages")
    parser.add_argument("player", help="the program to record, or the file to replay")
    parser.add_argument("arguments", nargs=argparse.REMAINDER, help="its arguments")
    options = parser.parse_args()

    if options.mode == "record":
        if not options.recording.parent.is_dir():
            parser.error(f"there is no folder {options.recording.parent}")
        return record(options.recording, [options.player, *options.arguments])

    for file in (options.recording, Path(options.player)):
        if not file.is_file():
            parser.error(f"there is no file {file}")
    return replay(options.recording, Path(options.player), options.arguments)


if __name__ == "__main__":
    sys.exit(main())
