"""The environments' front door, which imports NumPy and PettingZoo only on use."""

from __future__ import annotations

from string import ascii_uppercase
from typing import TYPE_CHECKING

from ._errors import InputError
from ._keywords import EnvironmentKeywords, taking

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from .batched import BatchedEnv
    from .parallel import ParallelEnv

_STEPS = (None, "N", "NE", "E", "SE", "S", "SW", "W", "NW")
_LETTERS = (None, *ascii_uppercase)


@taking(EnvironmentKeywords)
def parallel_env(**options: Unpack[EnvironmentKeywords]) -> ParallelEnv:
    """A PettingZoo parallel environment. It needs the extra `pettingzoo`.

    It takes the options of `batched_env`, but for oceans.
    """
    try:
        from .parallel import ParallelEnv
    except ModuleNotFoundError as error:
        hint = "parallel_env needs PettingZoo: pip install pettingzoo"
        raise ModuleNotFoundError(hint, name=error.name) from error
    return ParallelEnv(**options)


@taking(EnvironmentKeywords)
def batched_env(oceans: int, **options: Unpack[EnvironmentKeywords]) -> BatchedEnv:
    """Many oceans that are stepped together, as NumPy arrays.

    It takes the options of `dive`: board, d, r, n, rules, rescue_penalty and mute.
    `seed` starts the generator that draws the dives. The seats in strategy_seats go
    to strategy, with its params and set. An observation lists the nearest `creatures`.
    """
    from .batched import BatchedEnv

    return BatchedEnv(oceans, **options)


def action(step: str | None = None, letter: str | None = None) -> int:
    """The number of the action with this step, such as "NE", and this letter."""
    if step not in _STEPS:
        raise InputError(
            f"illegal step {step!r}: use N, NE, E, SE, S, SW, W, NW or None"
        )
    if letter not in _LETTERS:
        raise InputError(f"illegal letter {letter!r}: use one of A to Z, or None")
    return _STEPS.index(step) + len(_STEPS) * _LETTERS.index(letter)
