"""The functions that create reinforcement-learning environments.

They import NumPy and PettingZoo only when they are called. `import isnork` therefore
stays fast, and works without PettingZoo.
"""

from __future__ import annotations

from string import ascii_uppercase
from typing import TYPE_CHECKING

from ._errors import InputError
from ._keywords import EnvironmentKeywords, with_keywords

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from .batched import BatchedEnv
    from .parallel import ParallelEnv

# The steps and the letters, in the order in which actions are numbered.
_STEPS = (None, "N", "NE", "E", "SE", "S", "SW", "W", "NW")
_LETTERS = (None, *ascii_uppercase)


@with_keywords(EnvironmentKeywords)
def parallel_env(**options: Unpack[EnvironmentKeywords]) -> ParallelEnv:
    """Returns a PettingZoo parallel environment, in which an episode is one dive.

    The keywords are those of `batched_env`, except for `oceans`.

    Raises:
        InputError: A keyword, or a file that it names, is wrong.
        ModuleNotFoundError: PettingZoo is missing. The extra `pettingzoo` installs it.
    """
    try:
        from .parallel import ParallelEnv
    except ModuleNotFoundError as error:
        hint = "parallel_env needs PettingZoo: pip install pettingzoo"
        raise ModuleNotFoundError(hint, name=error.name) from error
    return ParallelEnv(**options)


@with_keywords(EnvironmentKeywords)
def batched_env(oceans: int, **options: Unpack[EnvironmentKeywords]) -> BatchedEnv:
    """Returns an environment that steps many dives together, with NumPy arrays.

    The keywords `board`, `d`, `r`, `n`, `rules`, `rescue_penalty` and `mute` mean the
    same as in `dive`.

    Args:
        oceans: The number of dives that are played at once.
        seed: Seeds the random generator that picks the dives.
        strategy_seats: The seats that `strategy` plays, with the values in `params` and
            `set`. Your agents play the other seats.
        creatures: How many of the nearest creatures an observation lists.

    Raises:
        InputError: An argument, or a file that it names, is wrong.
    """
    from .batched import BatchedEnv

    return BatchedEnv(oceans, **options)


def action(step: str | None = None, letter: str | None = None) -> int:
    """Returns the number of the action that takes a step and presses a letter.

    Args:
        step: A compass direction such as "NE", or None to wait.
        letter: A letter from "A" to "Z", or None to press no letter.

    Raises:
        InputError: The step or the letter is not one of those values.
    """
    if step not in _STEPS:
        raise InputError(
            f"illegal step {step!r}: use N, NE, E, SE, S, SW, W, NW or None"
        )
    if letter not in _LETTERS:
        raise InputError(f"illegal letter {letter!r}: use one of A to Z, or None")
    return _STEPS.index(step) + len(_STEPS) * _LETTERS.index(letter)
