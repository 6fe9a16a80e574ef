"""Runs one command, shows its progress and its warnings, and handles Ctrl-C."""

from __future__ import annotations

import atexit
import json
import sys
import threading
import time
import warnings
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from . import _native
from ._errors import Error, Halted, IsnorkWarning, RunError
from ._function import Function
from ._progress import Progress
from ._strategies import PREFIX, StrategyClass

# How often a running command is polled for events and for its result.
_POLL_SECONDS = 0.05
# How long Ctrl-C waits for the trials that are under way. The run saves its progress
# well before this time is up.
_GRACE_SECONDS = 2.0

atexit.register(_native.close_gates)


class Call:
    """One call of a command.

    A quiet call issues warnings, but shows no progress. After each batch of a search,
    the `callback` gets the dives so far and the best values as JSON, and returns whether
    the search goes on.
    """

    def __init__(
        self, *, quiet: bool = False, callback: Callable[[int, str], bool] | None = None
    ) -> None:
        self._quiet = quiet
        self._callback = callback
        self._callback_exception: BaseException | None = None
        self._progress = Progress()
        # The run's folder, once the command has reported it.
        self._folder: Path | None = None
        # Whether the run has reported progress. By then `force=True` has taken effect.
        self._is_under_way = False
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
            BaseException: The callback raised this exception, or the function's first
                calls all did.
        """
        call_back = self._call_back if self._callback else None
        native = _native.Call(command, json.dumps(fields), classes, function, call_back)
        is_inline = command == "dive" or bool(fields.get("inline"))
        try:
            return json.loads(self._wait_for(native, is_inline))
        except Halted as halted:
            mistake = function.first_calls.mistake if function else None
            advice = self._how_to_continue(command, fields, classes, function)
            error = mistake or RunError(f"{halted} {advice}".rstrip())
        except BaseException as stop:
            is_interrupt = isinstance(stop, KeyboardInterrupt)
            if self._folder and (is_interrupt or stop is self._callback_exception):
                advice = self._how_to_continue(command, fields, classes, function)
                cause = "Interrupted" if is_interrupt else "Stopped by the callback"
                self._progress.note(f"{cause}. {advice}")
            raise
        # Outside the handler, the traceback does not begin with the private `Halted`.
        raise error

    def _call_back(self, dives: int, best: str) -> bool:
        """Calls the callback with the progress line out of its way."""
        try:
            with self._progress.suspended():
                return self._callback is None or self._callback(dives, best)
        except BaseException as error:
            self._callback_exception = error
            raise

    def _wait_for(self, native: _native.Call, is_inline: bool) -> str:
        """Starts the command, and returns its result. An exception stops the command."""
        try:
            if is_inline:
                self._run_on_this_thread(native)
            else:
                native.start(inline=False)
            while not (result := native.wait(_POLL_SECONDS)):
                self._handle_events(native)
                self._issue_warnings()
        except Error:
            # The command has ended with this error, so there is nothing to stop.
            raise
        except BaseException:
            self._stop(native)
            raise
        finally:
            self._handle_events(native)
            self._progress.clear()
            self._issue_warnings()
        return result

    def _how_to_continue(
        self,
        command: str,
        fields: Mapping[str, object],
        classes: Sequence[StrategyClass],
        function: Function | None,
    ) -> str:
        """Returns the advice for a run that has stopped early, if there is a run."""
        if self._folder is None:
            return ""
        # The folder may still hold the run that `force=True` was to replace.
        holds_other_run = "force" in fields and not self._is_under_way
        if holds_other_run or not (self._folder / "checkpoint.json").exists():
            return "The run has no results yet. To start it again, repeat the call."

        # These are the keywords whose Python objects the folder cannot store.
        again = []
        if function:
            again += ["objective=", "space="]
            if function.instances:
                again.append("instances=")
        if any(not strategy.name.startswith(PREFIX) for strategy in classes):
            again.append("strategies")
        if self._callback:
            again.append("callback=")

        out = repr(str(self._folder))
        call = f"isnork.{command}(out={out}, resume=True)"
        if again:
            call += f" with the same {_in_words(again)}"
        return (
            f"The progress is saved. To continue, call {call}. "
            f"To see the results so far, call isnork.load({out})."
        )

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
            elif kind == "best":
                self._progress.best = contents
            elif kind == "progress":
                self._is_under_way = True
                if not self._quiet:
                    self._progress.update(*contents)
            elif not self._quiet:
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


def _in_words(items: Sequence[str]) -> str:
    """Joins the items as a sentence would, as in "a, b and c"."""
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last


def warn(message: str) -> None:
    """Issues an `IsnorkWarning` that points at the user's line, outside this package."""
    frame = sys._getframe()
    stack_level = 1
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
        stack_level += 1
    warnings.warn(message, IsnorkWarning, stacklevel=stack_level)
