"""The package's exceptions, and the formatting of exceptions in a user's code."""

import os
import traceback
from types import TracebackType

_PACKAGE_FOLDER = os.path.dirname(__file__)
# A run stores a traceback for every failed dive, so each traceback has these limits.
_MAX_FRAMES = 15
_MAX_CHARACTERS = 5000


class Error(Exception):
    """The base class of the exceptions that isnork defines."""

    # Tracebacks then show the public name `isnork.Error`, and not this private module.
    __module__ = "isnork"


class InputError(Error, ValueError):
    """An option or a file is wrong. The `isnork` command would exit with code 2."""

    __module__ = "isnork"


class RunError(Error, RuntimeError):
    """A dive or a run failed. The `isnork` command would exit with code 1."""

    __module__ = "isnork"


class Halted(RunError):
    """A run cannot go on, but can be resumed. `Call` turns this into a `RunError`."""


class IsnorkWarning(UserWarning):
    """A warning that the `isnork` command would print, such as one of failed dives."""

    __module__ = "isnork"


def users_frames(error: BaseException) -> TracebackType | None:
    """Returns a traceback without this package's frames that lead up to the user's code."""
    frames = error.__traceback__
    while frames:
        file = frames.tb_frame.f_code.co_filename
        if os.path.dirname(file) != _PACKAGE_FOLDER:
            break
        frames = frames.tb_next
    return frames


def format_traceback(error: BaseException) -> str:
    """Returns the shortened traceback of an exception in a user's code.

    The compiled module uses the text as the message of a failed dive or call.
    """
    frames = users_frames(error)

    # If this package raised the error itself, the message says everything.
    if isinstance(error, InputError) and not frames:
        return str(error)

    # A negative limit keeps the innermost frames.
    lines = traceback.format_exception(type(error), error, frames, limit=-_MAX_FRAMES)
    text = "".join(lines).rstrip()
    if len(text) <= _MAX_CHARACTERS:
        return text
    half = _MAX_CHARACTERS // 2
    return f"{text[:half]} ... {text[-half:]}"
