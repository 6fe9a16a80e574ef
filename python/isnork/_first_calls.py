"""Notices an objective that has a mistake in its code, from its first few calls."""

from __future__ import annotations

import threading
from collections.abc import Callable

from ._errors import InputError, users_frames


class NoNumber(InputError):
    """The objective returned something other than a number."""


# These exceptions usually mean a slip in the code, such as a misspelt name. Others,
# such as `ValueError` and `ZeroDivisionError`, often mean only that some values are bad.
_MISTAKES = (
    AttributeError,
    ImportError,
    KeyError,
    NameError,
    NotImplementedError,
    SyntaxError,
    TypeError,
    InputError,
)
_WATCHED_CALLS = 5


class FirstCalls:
    """Watches whether an objective's first calls all raise the same exception.

    The calls are counted in the order in which they begin. With several threads, the
    calls that fail are often the first to end, and would otherwise be judged alone.
    """

    def __init__(self) -> None:
        self.mistake: BaseException | None = None
        """The exception that all the first calls raised, once they have all ended."""
        self._is_watching = True
        self._calls_begun = 0
        self._exceptions: list[BaseException] = []
        self._lock = threading.Lock()

    def watch(self, call: Callable[[], float]) -> float:
        """Makes one call of the objective, and notes how it ends."""
        if not self._is_watching:
            return call()
        with self._lock:
            self._calls_begun += 1
            is_among_first = self._calls_begun <= _WATCHED_CALLS
        try:
            result = call()
        except BaseException as error:
            if is_among_first:
                self._add(error)
            raise
        self._is_watching = False
        return result

    def _add(self, error: BaseException) -> None:
        with self._lock:
            self._exceptions.append(error)
            first = self._exceptions[0]
            is_same_mistake = (
                isinstance(error, _MISTAKES)
                and type(error) is type(first)
                and str(error) == str(first)
            )
            if not is_same_mistake:
                self._is_watching = False
            elif self._is_watching and len(self._exceptions) == _WATCHED_CALLS:
                self.mistake = _for_the_user(first)


def _for_the_user(error: BaseException) -> BaseException:
    """Returns the exception to raise. isnork's own must say what it is about."""
    if isinstance(error, NoNumber):
        return InputError(f"objective=: {error}")
    return error.with_traceback(users_frames(error))
