"""Runs one command, shows its progress and its warnings, and handles Ctrl-C."""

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
from ._strategies import StrategyClass

# How often a running command is polled for events and for its result.
_POLL_SECONDS = 0.05
# How long Ctrl-C waits for the trials that are under way. The run saves its progress
# well before this time is up.
_GRACE_SECONDS = 2.0
# How often progress is shown in a terminal or a notebook, and how often in a log.
_LIVE_UPDATE_SECONDS = 0.25
_LOG_UPDATE_SECONDS = 10.0

atexit.register(_native.close_gates)


class Progress:
    """Shows a run's progress on stderr.

    In a terminal or a notebook, one line is overwritten again and again. Anywhere else,
    such as in a log file, a new line is added now and then.
    """

    def __init__(self) -> None:
        self._is_live = "ipykernel" in sys.modules or sys.stderr.isatty()
        self._started_at = time.monotonic()
        self._shown_at = self._started_at
        # The length of the progress line on the screen, or 0 if there is none.
        self._line_width = 0

    def update(self, done: int, total: int | None, unit: str) -> None:
        """Shows how much is done, unless the last update was too recent."""
        now = time.monotonic()
        interval = _LIVE_UPDATE_SECONDS if self._is_live else _LOG_UPDATE_SECONDS
        if now - self._shown_at < interval:
            return
        self._shown_at = now

        count = f"{done:,} of {total:,}" if total else f"{done:,}"
        line = f"{count} {unit} in {now - self._started_at:.0f} s"
        if self._is_live:
            padded = line.ljust(self._line_width)
            print("\r" + padded, end="", file=sys.stderr, flush=True)
            self._line_width = len(line)
        else:
            self.note(line)

    def note(self, text: str) -> None:
        """Prints a line that later updates will not overwrite."""
        self.clear()
        print(text, file=sys.stderr, flush=True)

    def clear(self) -> None:
        """Erases the progress line, if there is one."""
        if self._line_width:
            print("\r" + " " * self._line_width, end="\r", file=sys.stderr, flush=True)
            self._line_width = 0


class Call:
    """One call of a command. A quiet call issues warnings, but shows no progress."""

    def __init__(self, *, quiet: bool = False) -> None:
        self._quiet = quiet
        self._progress = Progress()
        # The run's folder, once the command has reported it.
        self._folder: Path | None = None
        # Warnings wait here so that the user's own thread can issue them.
        self._pending_warnings: list[str] = []

    def run(
        self,
        command: str,
        fields: Mapping[str, object],
        classes: Sequence[StrategyClass] = (),
        function: Function | None = None,
    ) -> Any:
        """Runs the command to its end, and returns its result as parsed JSON.

        Args:
            command: The command's name, such as "tune".
            fields: The fields of the command's request.
            classes: The classes that the fields name as strategies.
            function: The function to evaluate instead of playing dives.

        Raises:
            InputError: The request, or a file that it names, is wrong.
            RunError: A dive or the run failed.
            KeyboardInterrupt: The user interrupted the command. A run is saved first.
        """
        native = _native.Call(command, json.dumps(fields), classes, function)
        try:
            if fields.get("inline") or command == "dive":
                self._run_on_this_thread(native)
            else:
                native.start(inline=False)
            while not (result := native.wait(_POLL_SECONDS)):
                self._handle_events(native)
                self._issue_warnings()
        except Error:
            # The command has ended with this error, so there is nothing to stop.
            raise
        except BaseException as error:
            self._stop(native)
            if isinstance(error, KeyboardInterrupt) and self._folder:
                self._progress.note(
                    "Interrupted, with progress saved. To continue, call it again "
                    f"with out={str(self._folder)!r}, resume=True"
                )
            raise
        finally:
            self._handle_events(native)
            self._progress.clear()
            self._issue_warnings()
        return json.loads(result)

    def _run_on_this_thread(self, native: _native.Call) -> None:
        """Runs the command on this thread, while a second thread shows the progress."""
        has_ended = threading.Event()

        def show_progress() -> None:
            while not has_ended.wait(_POLL_SECONDS):
                self._handle_events(native)

        progress_thread = threading.Thread(target=show_progress, daemon=True)
        try:
            progress_thread.start()
        except RuntimeError as error:
            raise RunError(f"the machine cannot start a thread: {error}") from error

        try:
            native.start(inline=True)
        finally:
            has_ended.set()
            progress_thread.join()

    def _issue_warnings(self) -> None:
        while self._pending_warnings:
            self._progress.clear()
            warn(self._pending_warnings.pop(0))

    def _handle_events(self, native: _native.Call) -> None:
        """Shows or stores each event that the command has sent since the last poll."""
        for kind, contents in native.events():
            if kind == "folder":
                self._folder = Path(contents)
            elif kind == "warning":
                self._pending_warnings.append(contents)
            elif self._quiet:
                continue
            elif kind == "progress":
                self._progress.update(*contents)
            else:
                self._progress.note(contents)

    def _stop(self, native: _native.Call) -> None:
        """Stops the command, and waits a short time for it to end."""
        deadline = time.monotonic() + _GRACE_SECONDS
        # A stopped command normally ends by raising KeyboardInterrupt from `wait`.
        with suppress(Error, KeyboardInterrupt):
            while time.monotonic() < deadline:
                native.stop()
                if native.wait(_POLL_SECONDS):
                    break
            else:
                self._progress.note(
                    "What was under way has not ended, and keeps any folder until it does."
                )
        self._handle_events(native)


def warn(message: str) -> None:
    """Issues an `IsnorkWarning` that points at the user's line, outside this package."""
    frame = sys._getframe()
    stack_level = 1
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
        stack_level += 1
    warnings.warn(message, IsnorkWarning, stacklevel=stack_level)
