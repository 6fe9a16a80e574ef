
import os
import traceback

_PACKAGE_FOLDER = os.path.dirname(__file__)
_MAX_FRAMES = 15
_MAX_CHARACTERS = 5000


class Error(Exception):

    __module__ = "isnork"


class InputError(Error, ValueError):

    __module__ = "isnork"


class RunError(Error, RuntimeError):

    __module__ = "isnork"


class IsnorkWarning(UserWarning):

    __module__ = "isnork"


def format_traceback(error: BaseException) -> str:
    frames = error.__traceback__
    while frames:
        file = frames.tb_frame.f_code.co_filename
        if os.path.dirname(file) != _PACKAGE_FOLDER:
            break
        frames = frames.tb_next

    if isinstance(error, InputError) and not frames:
        return str(error)

    lines = traceback.format_exception(type(error), error, frames, limit=-_MAX_FRAMES)
    text = "".join(lines).rstrip()
    if len(text) <= _MAX_CHARACTERS:
        return text
    half = _MAX_CHARACTERS // 2
    return f"{text[:half]} ... {text[-half:]}"
