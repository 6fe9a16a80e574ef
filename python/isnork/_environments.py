
from __future__ import annotations

from string import ascii_uppercase
from typing import TYPE_CHECKING

from ._errors import InputError
from ._keywords import EnvironmentKeywords, with_keywords

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from .batched import BatchedEnv
    from .parallel import ParallelEnv

_STEPS = (None, "N", "NE", "E", "SE", "S", "SW", "W", "NW")
_LETTERS = (None, *ascii_uppercase)


@with_keywords(EnvironmentKeywords)
def parallel_env(**options: Unpack[EnvironmentKeywords]) -> ParallelEnv:
    try:
        from .parallel import ParallelEnv
    except ModuleNotFoundError as error:
        hint = "parallel_env needs PettingZoo: pip install pettingzoo"
        raise ModuleNotFoundError(hint, name=error.name) from error
    return ParallelEnv(**options)


@with_keywords(EnvironmentKeywords)
def batched_env(oceans: int, **options: Unpack[EnvironmentKeywords]) -> BatchedEnv:
    from .batched import BatchedEnv

    return BatchedEnv(oceans, **options)


def action(step: str | None = None, letter: str | None = None) -> int:
    if step not in _STEPS:
        raise InputError(
            f"illegal step {step!r}: use N, NE, E, SE, S, SW, W, NW or None"
        )
    if letter not in _LETTERS:
        raise InputError(f"illegal letter {letter!r}: use one of A to Z, or None")
    return _STEPS.index(step) + len(_STEPS) * _LETTERS.index(letter)
