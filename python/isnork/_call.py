"""Running a command: its progress, its warnings, and Ctrl-C."""

from __future__ import annotations

import atexit
import json
import sys
import threading
import time
import warnings
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from . import _native
from ._errors import Error, IsnorkWarning, RunError
from ._function import Function
from ._strategies import Entrant

_POLL_SECONDS = 0.05
# How long trials under way may hold up Ctrl-C. Progress is saved well before that.
_GRACE_SECONDS = 2.0

atexit.register(_native.close_gates)


class Progress:
    """A line on stderr that is rewritten, or in a log a new one now and then."""

    def __init__(self) -> None:
        self.is_live = "ipykernel" in sys.modules or sys.stderr.isatty()
        self.started = self.shown = time.monotonic()
        self.width = 0

    def update(self, done: int, total: int | None, unit: str) -> None:
        now = time.monotonic()
        if now - self.shown < (0.25 if self.is_live else 10):
            return
        self.shown = now
        line = f"{done:,} of {total:,} {unit}" if total else f"{done:,} {unit}"
        line += f" in {now - self.started:.0f} s"
        if self.is_live:
            print("\r" + line.ljust(self.width), end="", file=sys.stderr, flush=True)
            self.width = len(line)
        else:
            self.note(line)

    def note(self, text: str) -> None:
        self.clear()
        print(text, file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self.width:
            print("\r" + " " * self.width, end="\r", file=sys.stderr, flush=True)
            self.width = 0


class Call:
    """One command, played to its end by `run`."""

    def __init__(self, quiet: bool = False) -> None:
        self.folder: Path | None = None
        self._quiet = quiet
        self._progress = Progress()
        self._warnings: list[str] = []

    def run(
        self,
        command: str,
        fields: Mapping[str, object],
        entrants: Sequence[Entrant] = (),
        function: Function | None = None,
    ) -> Any:
        """Gives the command's result."""
        native = _native.Call(command, json.dumps(fields), entrants, function)
        try:
            if fields.get("inline") or command == "dive":
                self._run_here(native)
            else:
                native.start(inline=False)
            while not (result := native.wait(_POLL_SECONDS)):
                self._follow(native)
                self._warn()
        except Error:
            raise
        except BaseException as error:
            self._stop(native)
            if isinstance(error, KeyboardInterrupt) and self.folder:
                self._progress.note(
                    "Interrupted, with progress saved. To continue, call it again "
                    f"with out={str(self.folder)!r}, resume=True"
                )
            raise
        finally:
            self._follow(native)
            self._progress.clear()
            self._warn()
        return json.loads(result)

    def _run_here(self, native: _native.Call) -> None:
        """This thread plays, so another shows the progress."""
        ended = threading.Event()

        def follow() -> None:
            while not ended.wait(_POLL_SECONDS):
                self._follow(native)

        follower = threading.Thread(target=follow, daemon=True)
        try:
            follower.start()
        except RuntimeError as error:
            raise RunError(f"the machine cannot start a thread: {error}") from error
        try:
            native.start(inline=True)
        finally:
            ended.set()
            follower.join()

    def _warn(self) -> None:
        while self._warnings:
            self._progress.clear()
            warn(self._warnings.pop(0))

    def _follow(self, native: _native.Call) -> None:
        for kind, contents in native.events():
            if kind == "folder":
                self.folder = Path(contents)
            elif kind == "warning":
                self._warnings.append(contents)
            elif kind == "progress" and not self._quiet:
                self._progress.update(*contents)
            elif not self._quiet:
                self._progress.note(contents)

    def _stop(self, native: _native.Call) -> None:
        deadline = time.monotonic() + _GRACE_SECONDS
        with suppress(Error, KeyboardInterrupt):
            while time.monotonic() < deadline:
                native.stop()
                if native.wait(_POLL_SECONDS):
                    break
            else:
                self._progress.note(
                    "What was under way has not ended, and keeps any folder until it does."
                )
        self._follow(native)


def warn(message: str) -> None:
    """Warns at the user's own line."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, IsnorkWarning, stacklevel=level)
