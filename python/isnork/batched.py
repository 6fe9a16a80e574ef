"""A reinforcement-learning environment that steps many dives together in Rust."""

from __future__ import annotations

import json
import threading
from collections.abc import Iterable
from numbers import Integral
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._call import warn
from ._errors import InputError
from ._keywords import EnvironmentKeywords
from ._requests import Request
from ._results import Replay

Observation = dict[str, NDArray[Any]]
"""A dict with the arrays "observation" and "action_mask"."""

# The compiled module takes whole numbers as 64-bit integers without a sign.
_INTEGER_LIMIT = 2**64
# The range from which the dives' seeds are drawn. It lies above the seeds of tournaments
# and tuning runs, so that a policy is not ranked on the dives that it trained on. It
# ends below 2**53, so that a replay's JavaScript holds each seed exactly.
_DRAWN_SEEDS_START = 10**15
_DRAWN_SEEDS_END = 9 * 10**15


class BatchedEnv:
    """Dives in several oceans, which start together and all end after 480 steps.

    Create one with `isnork.batched_env`, which describes the arguments. The first two
    axes of the observations, actions and rewards are the ocean and the agent. Every
    array that a method returns is new, so you can keep it without copying it.
    """

    def __init__(
        self,
        oceans: int,
        *,
        strategy_seats: Iterable[SupportsIndex] = (),
        creatures: SupportsIndex = _native.DEFAULT_CREATURES,
        seed: SupportsIndex | None = None,
        **options: object,
    ) -> None:
        if not isinstance(strategy_seats, Iterable):
            raise InputError("strategy_seats= is a list of seats, such as [4, 5, 6]")
        seats = [_whole_number("a seat", seat) for seat in strategy_seats]
        _check_options(options, seats)

        request = Request(EnvironmentKeywords, options)
        self._native = _native.Environment(
            json.dumps(request.fields),
            request.classes,
            seats,
            _whole_number("creatures", creatures),
        )
        for warning in self._native.warnings:
            warn(warning)

        self.oceans = _whole_number("oceans", oceans)
        """The number of dives that are played at once."""
        self.seats = self._native.agents
        """The seat of each agent, which is her index in the team."""
        self.features = self._native.features
        """The name of each number in an observation."""
        self.dive_seed: int | None = None
        """The seed of the first ocean's dive, or None before the first `reset`.

        Ocean number k plays the seed `dive_seed + k`.
        """
        self._generator = None if seed is None else _new_generator(seed)
        self._batch: _native.Batch | None = None
        self._thread = threading.current_thread()

    def reset(
        self, seed: int | None = None, *, dive_seed: int | None = None
    ) -> Observation:
        """Starts a new dive in every ocean, and returns the first observations.

        Args:
            seed: Reseeds the random generator that picks the dives. If the environment
                has never had a seed, the operating system's entropy is used.
            dive_seed: Picks the dives directly. The first ocean plays the same dive as
                `isnork.dive(seed=dive_seed)`, and the others play the next seeds.

        Raises:
            InputError: A seed is not a whole number from 0 to 2^64 - 1, or the number
                of oceans is out of range.
        """
        if seed is not None or self._generator is None:
            self._generator = _new_generator(seed)
        if dive_seed is None:
            drawn = self._generator.integers(_DRAWN_SEEDS_START, _DRAWN_SEEDS_END)
            dive_seed = int(drawn)

        self.close()
        self.dive_seed = _whole_number("the seed", dive_seed)
        self._batch = self._native.start(self.dive_seed, self.oceans)
        self._thread = threading.current_thread()
        return self._observe()

    def step(self, actions: ArrayLike) -> tuple[Observation, NDArray[np.float64], bool]:
        """Plays one minute in every ocean.

        Args:
            actions: The number of each agent's action, in the shape (oceans, agents).

        Returns:
            The next observations, the rewards, and whether the dives have ended.

        Raises:
            InputError: The actions are wrong, no episode is under way, or `reset` was
                called on another thread.
            RunError: The strategy that plays `strategy_seats` failed.
        """
        batch = self._current_batch()
        try:
            given = np.asarray(actions)
        except ValueError:
            # The rows differ in length, which the check below reports.
            given = np.asarray(actions, dtype=object)

        shape = (self.oceans, len(self.seats))
        are_integers = given.dtype.kind in "iu"  # Signed or unsigned.
        if given.shape != shape or not are_integers:
            raise InputError(
                f"the actions must be whole numbers in the shape {shape}, one for each "
                f"ocean and agent, but are {given.dtype} in the shape {given.shape}"
            )

        rewards = batch.step(given.astype(np.int64).ravel())
        is_over = batch.outcomes() is not None
        return self._observe(), rewards.reshape(shape), is_over

    @property
    def scores(self) -> NDArray[np.float64]:
        """The score in each ocean. Raises `InputError` until the dives have ended."""
        return self._outcomes()[:, 0]

    @property
    def ceilings(self) -> NDArray[np.float64]:
        """The ceiling in each ocean. Raises `InputError` until the dives have ended."""
        return self._outcomes()[:, 1]

    def replay(self, ocean: int = 0) -> Replay:
        """Returns the replay of the dive in the ocean with this index.

        Raises:
            InputError: The dives have not ended, or there is no such ocean.
        """
        return Replay(self._current_batch().replay(_whole_number("the ocean", ocean)))

    def close(self) -> None:
        """Frees the memory of the current dives. `reset` can still start new ones."""
        self._batch = None

    def _current_batch(self) -> _native.Batch:
        """Returns the dives, or raises `InputError` if this thread has started none."""
        if self._batch is None:
            raise InputError("no episode has started; call reset() first")
        if threading.current_thread() is not self._thread:
            raise InputError("an episode must stay on the thread that called reset()")
        return self._batch

    def _observe(self) -> Observation:
        """Returns the current observations, with axes for the ocean and the agent."""
        flat = self._current_batch().observe()
        shape = (self.oceans, len(self.seats), -1)
        return {name: array.reshape(shape) for name, array in flat.items()}

    def _outcomes(self) -> NDArray[np.float64]:
        """Returns an array with a row of the score and the ceiling for each ocean."""
        outcomes = self._current_batch().outcomes()
        if outcomes is None:
            raise InputError("the episode has not reached its last minute")
        return np.array(outcomes)


def _check_options(options: dict[str, object], strategy_seats: list[int]) -> None:
    """Raises `InputError` for an option of `dive` that would have no effect here."""
    for name, value in options.items():
        if value is None:
            continue
        if name in ("strategy", "params", "set") and not strategy_seats:
            raise InputError(f"{name}= needs strategy_seats=, the seats to give away")
        if name in ("replay", "trace", "open", "json"):
            raise InputError(f"an environment takes no {name}=; see its replay()")


def _new_generator(seed: SupportsIndex | None) -> np.random.Generator:
    """Returns a random generator with this seed, or one that is seeded from entropy."""
    if seed is None:
        return np.random.default_rng()
    return np.random.default_rng(_whole_number("the seed", seed))


def _whole_number(what: str, value: object) -> int:
    """Returns `value` as an int, or raises an `InputError` that calls it `what`."""
    if not isinstance(value, Integral) or not 0 <= int(value) < _INTEGER_LIMIT:
        raise InputError(
            f"{what} must be a whole number from 0 to 2^64 - 1, not {value!r}"
        )
    return int(value)
