"""Shows a run's progress on stderr."""

from __future__ import annotations

import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

# How often progress is shown in a terminal or a notebook, and how often in a log.
_LIVE_UPDATE_SECONDS = 0.25
_LOG_UPDATE_SECONDS = 10.0


class Progress:
    """The progress line of one run. Any thread may use it.

    In a terminal or a notebook, one line is overwritten again and again. Anywhere else,
    such as in a log file, a new line is added now and then.
    """

    def __init__(self) -> None:
        self.best = ""
        """A few words on a search's best values so far, which end the line."""
        self._is_terminal = sys.stderr.isatty()
        self._is_live = self._is_terminal or "ipykernel" in sys.modules
        self._started_at = time.monotonic()
        self._shown_at = self._started_at
        # The progress line on the screen, which is empty if there is none.
        self._line = ""
        self._lock = threading.RLock()

    def update(self, done: int, total: int | None, unit: str) -> None:
        """Shows how much is done, unless the last update was too recent."""
        now = time.monotonic()
        interval = _LIVE_UPDATE_SECONDS if self._is_live else _LOG_UPDATE_SECONDS
        if now - self._shown_at < interval:
            return
        self._shown_at = now

        count = f"{done:,} of {total:,}" if total else f"{done:,}"
        line = f"{count} {unit} in {now - self._started_at:.0f} s"
        if self.best:
            line += f"; {self.best}"
        if self._is_live:
            self._draw(_fit_to_terminal(line))
        else:
            self.note(line)

    def note(self, text: str) -> None:
        """Prints a line that later updates will not overwrite."""
        with self._lock:
            self.clear()
            print(text, file=sys.stderr, flush=True)

    def clear(self) -> None:
        """Erases the progress line, if there is one."""
        with self._lock:
            if self._line:
                blank = " " * len(self._line)
                print("\r" + blank, end="\r", file=sys.stderr, flush=True)
                self._line = ""

    @contextmanager
    def suspended(self) -> Iterator[None]:
        """Takes the line off a terminal while the user's code may print there."""
        if not self._is_terminal:
            yield
            return
        with self._lock:
            line = self._line
            self.clear()
            yield
            if line:
                self._draw(line)

    def _draw(self, line: str) -> None:
        with self._lock:
            padded = line.ljust(len(self._line))
            print("\r" + padded, end="", file=sys.stderr, flush=True)
            self._line = line


def _fit_to_terminal(line: str) -> str:
    """Shortens a line that would wrap, because a wrapped line cannot be overwritten."""
    try:
        width = os.get_terminal_size(sys.stderr.fileno()).columns
    except (AttributeError, OSError, ValueError):
        # A notebook has no width.
        return line
    if 4 < width <= len(line):
        return line[: width - 4] + "..."
    return line
