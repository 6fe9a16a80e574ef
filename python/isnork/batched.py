"""Many oceans, stepped together in Rust."""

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

_SEEDS = 2**64
# Above those of tournaments and tuning runs, and exact in a page's script.
_DRAWN_SEEDS = (10**15, 9 * 10**15)


class BatchedEnv:
    """Episodes that start together, and all end after 480 steps.

    Every array is new, and its first two axes are the ocean and the agent.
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
        seats = [_whole("a seat", seat) for seat in strategy_seats]
        for name in (name for name, value in options.items() if value is not None):
            if name in ("strategy", "params", "set") and not seats:
                raise InputError(
                    f"{name}= needs strategy_seats=, the seats to give away"
                )
            if name in ("replay", "trace", "open", "json"):
                raise InputError(f"an environment takes no {name}=; see its replay()")
        request = Request(EnvironmentKeywords, options)
        self._native = _native.Environment(
            json.dumps(request.fields),
            list(request.entrants.values()),
            seats,
            _whole("creatures", creatures),
        )
        for warning in self._native.warnings:
            warn(warning)
        self.oceans = _whole("oceans", oceans)
        self.seats = self._native.agents
        """Each agent's index in the team."""
        self.features = self._native.features
        """The name of each number in an observation."""
        self.dive_seed: int | None = None
        """The seed of the first ocean's dive, once it has started. The others' follow it."""
        self._generator = None if seed is None else _generator(seed)
        self._batch: _native.Batch | None = None
        self._thread = threading.current_thread()

    def reset(
        self, seed: int | None = None, *, dive_seed: int | None = None
    ) -> Observation:
        """Starts new dives, drawn by a generator which `seed` starts anew.

        One that was never given a seed starts from entropy. `dive_seed` picks the
        dives instead, as the seed of `isnork.dive` does.
        """
        if seed is not None or self._generator is None:
            self._generator = _generator(seed)
        if dive_seed is None:
            dive_seed = int(self._generator.integers(*_DRAWN_SEEDS))
        self.close()
        self.dive_seed = _whole("the seed", dive_seed)
        self._batch = self._native.start(self.dive_seed, self.oceans)
        self._thread = threading.current_thread()
        return self._observe()

    def step(self, actions: ArrayLike) -> tuple[Observation, NDArray[np.float64], bool]:
        """Plays a minute. Gives the observations, the rewards, and whether it was the last."""
        batch = self._started()
        try:
            given = np.asarray(actions)
        except ValueError:
            given = np.asarray(actions, dtype=object)
        shape = (self.oceans, len(self.seats))
        if given.shape != shape or given.dtype.kind not in "iu":
            raise InputError(
                f"the actions must be whole numbers in the shape {shape}, one for each "
                f"ocean and agent, but are {given.dtype} in the shape {given.shape}"
            )
        rewards = batch.step(given.astype(np.int64).ravel())
        return self._observe(), rewards.reshape(shape), batch.outcomes() is not None

    @property
    def scores(self) -> NDArray[np.float64]:
        """Each finished dive's score."""
        return self._outcomes()[:, 0]

    @property
    def ceilings(self) -> NDArray[np.float64]:
        """Each finished dive's ceiling."""
        return self._outcomes()[:, 1]

    def replay(self, ocean: int = 0) -> Replay:
        """The replay of one finished dive."""
        return Replay(self._started().replay(_whole("the ocean", ocean)))

    def close(self) -> None:
        """Frees the oceans, until the next reset."""
        self._batch = None

    def _started(self) -> _native.Batch:
        if self._batch is None:
            raise InputError("no episode has started; call reset() first")
        if threading.current_thread() is not self._thread:
            raise InputError("an episode must stay on the thread that called reset()")
        return self._batch

    def _observe(self) -> Observation:
        flat, shape = self._started().observe(), (self.oceans, len(self.seats), -1)
        return {name: array.reshape(shape) for name, array in flat.items()}

    def _outcomes(self) -> NDArray[np.float64]:
        outcomes = self._started().outcomes()
        if outcomes is None:
            raise InputError("the episode has not reached its last minute")
        return np.array(outcomes)


def _generator(seed: SupportsIndex | None) -> np.random.Generator:
    return np.random.default_rng(None if seed is None else _whole("the seed", seed))


def _whole(what: str, value: object) -> int:
    if not isinstance(value, Integral) or not 0 <= int(value) < _SEEDS:
        raise InputError(
            f"{what} must be a whole number from 0 to 2^64 - 1, not {value!r}"
        )
    return int(value)
