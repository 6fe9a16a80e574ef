"""Helps `src/watchdog.rs` to find out where a strategy's class hangs."""

from __future__ import annotations

import itertools
import os
import signal
import sys
import threading
import traceback
from types import FrameType

_PACKAGE_FOLDER = os.path.dirname(__file__)
_SHOWN_FRAMES = 8
# The modules in which pdb, and the debuggers of VS Code and PyCharm, wait for the user.
_DEBUGGER_MODULES = {"bdb", "pydevd"}


class Hang(BaseException):
    """Ends a call that has taken too long. `except Exception` does not catch it."""


def prepare_to_wake() -> int:
    """Lets `wake` reach the calling thread if it can, and returns the thread's identifier.

    Python runs signal handlers only on its main thread. SIGURG is ignored by default, so
    a handler that does nothing can stay in place.
    """
    is_main = threading.current_thread() is threading.main_thread()
    if (
        sys.platform != "win32"
        and is_main
        and signal.getsignal(signal.SIGURG) == signal.SIG_DFL
    ):
        signal.signal(signal.SIGURG, _do_nothing)
    return threading.get_ident()


def wake(thread: int) -> None:
    """Makes a thread that waits, as in `time.sleep`, notice its pending exception."""
    if sys.platform != "win32" and signal.getsignal(signal.SIGURG) is _do_nothing:
        signal.pthread_kill(thread, signal.SIGURG)


def _do_nothing(_signal: int, _frame: FrameType | None) -> None:
    """Handles a signal. Python raises a thread's pending exception in any Python code."""


def is_being_debugged(thread: int) -> bool:
    """Returns whether a debugger is in control of the thread with this identifier."""
    modules = (frame.f_globals.get("__name__") for frame in _frames_of(thread))
    return any(module in _DEBUGGER_MODULES for module in modules)


def describe_stack(thread: int) -> str:
    """Returns the frames of the user's class that a thread is in, the innermost first."""
    # This package's frames lead up to the class, and may be on top while it prints.
    frames = itertools.dropwhile(_is_ours, _frames_of(thread))
    users_frames = itertools.takewhile(lambda frame: not _is_ours(frame), frames)
    lines = [
        f'  | File "{frame.f_code.co_filename}", line {frame.f_lineno} '
        f"in {frame.f_code.co_name}"
        for frame in itertools.islice(users_frames, _SHOWN_FRAMES)
    ]
    return "\n".join(["it was busy:", *lines])


def report_blocked(message: str) -> None:
    """Tells the user about a call that `Hang` has failed to end."""
    advice = "It is blocked, or catches every exception, so isnork cannot stop it."
    print(f"{message}\n{advice} Press Ctrl-C.", file=sys.stderr, flush=True)


def _frames_of(thread: int) -> list[FrameType]:
    innermost = sys._current_frames().get(thread)
    if innermost is None:
        return []
    return [frame for frame, _ in traceback.walk_stack(innermost)]


def _is_ours(frame: FrameType) -> bool:
    return os.path.dirname(frame.f_code.co_filename) == _PACKAGE_FOLDER
