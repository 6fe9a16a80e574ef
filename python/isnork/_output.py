"""Copies what a strategy's class prints into the replay of a recorded dive.

The method `write` of sys.stdout and sys.stderr is wrapped, and the streams themselves
stay in place. That also catches code that kept a reference to a stream, as the handlers
of the module `logging` do. The text still reaches its stream, so a debugger's prompt
works in a recorded dive.
"""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Any

# For each thread whose output is being copied, the function that takes the copy.
_sinks: dict[int, Callable[[str], None]] = {}
# Undoes the wrapping of the streams, which lasts for as long as there are sinks.
_wrapping = ExitStack()
_lock = threading.Lock()


def start_copying(sink: Callable[[str], None]) -> None:
    """Passes whatever the calling thread prints to `sink`, until `stop_copying`."""
    with _lock:
        if not _sinks:
            _wrap(sys.stdout)
            if sys.stderr is not sys.stdout:
                _wrap(sys.stderr)
        _sinks[threading.get_ident()] = sink


def stop_copying() -> None:
    """Stops copying what the calling thread prints."""
    with _lock:
        _sinks.pop(threading.get_ident(), None)
        if not _sinks:
            _wrapping.close()


def _wrap(stream: Any) -> None:
    """Makes `stream` pass each thread's text to that thread's sink as well."""
    # A stream may be None, or may be of a type whose methods cannot be replaced.
    with suppress(AttributeError):
        original = stream.write

        def write(text: str) -> Any:
            written = original(text)
            if sink := _sinks.get(threading.get_ident()):
                sink(text)
            return written

        stream.write = write
        _wrapping.callback(setattr, stream, "write", original)
