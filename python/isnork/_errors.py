"""The package's exceptions, and how those of a user's code are reported."""

import os
import traceback

_PACKAGE = os.path.dirname(__file__)
_FRAMES = 15
_CHARACTERS = 5000


class Error(Exception):
    """Any error of isnork's."""

    __module__ = "isnork"


class InputError(Error, ValueError):
    """An option or a file is wrong. The command would exit with 2."""

    __module__ = "isnork"


class RunError(Error, RuntimeError):
    """A dive or a run failed. The command would exit with 1."""

    __module__ = "isnork"


class IsnorkWarning(UserWarning):
    """What the command would print as a warning, such as an entry's failed dives."""

    __module__ = "isnork"


def describe(error: BaseException) -> str:
    """The end of the traceback, short enough to keep for every failed dive."""
    frames = error.__traceback__
    while frames and os.path.dirname(frames.tb_frame.f_code.co_filename) == _PACKAGE:
        frames = frames.tb_next
    if isinstance(error, InputError) and not frames:
        return str(error)
    lines = traceback.format_exception(type(error), error, frames, limit=-_FRAMES)
    text, half = "".join(lines).rstrip(), _CHARACTERS // 2
    return text if len(text) <= _CHARACTERS else f"{text[:half]} ... {text[-half:]}"
