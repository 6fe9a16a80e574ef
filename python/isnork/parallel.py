"""One ocean as a PettingZoo parallel environment."""

from __future__ import annotations

from typing import Any

import numpy as np
import pettingzoo
from gymnasium import spaces
from gymnasium.utils import EzPickle

from . import _native
from ._errors import InputError
from ._results import Replay
from .batched import BatchedEnv, Observation

Observations = dict[str, Observation]
Infos = dict[str, dict[str, Any]]


class ParallelEnv(pettingzoo.ParallelEnv[str, Observation, int], EzPickle):  # type: ignore[misc]
    """A dive, whose agents are named `snorkeler_0` and on after their seats.

    A copy or a pickle has the same options, and no episode.
    """

    def __init__(self, **options: Any) -> None:
        EzPickle.__init__(self, **options)
        self.metadata = {"name": "isnork_v0", "render_modes": []}
        self.render_mode = None
        self._env = BatchedEnv(1, **options)
        self.features = self._env.features
        """The name of each number in an observation."""
        self.possible_agents = [f"snorkeler_{seat}" for seat in self._env.seats]
        self.agents: list[str] = []
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(-1, 1, (len(self.features),), np.float32),
                action_mask=spaces.Box(0, 1, (_native.ACTIONS,), np.int8),
            )
            for agent in self.possible_agents
        }
        self.action_spaces = {
            agent: spaces.Discrete(_native.ACTIONS) for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, Infos]:
        """Starts a dive, seeded as in Gymnasium. The option `dive_seed` picks one."""
        chosen = (options or {}).get("dive_seed")
        observations = self._split(self._env.reset(seed, dive_seed=chosen))
        self.agents = self.possible_agents[:]
        return observations, {
            agent: {"dive_seed": self._env.dive_seed} for agent in self.agents
        }

    def step(
        self, actions: dict[str, int]
    ) -> tuple[Observations, dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        """Plays a minute. After the last, each info has the score and the ceiling."""
        agents = self.possible_agents
        if self.agents and actions.keys() != set(agents):
            raise InputError(f"actions are due for {agents}, not for {list(actions)}")
        seen, rewards, is_over = self._env.step([[actions.get(it, 0) for it in agents]])
        info = {}
        if is_over:
            self.agents = []
            info["score"] = float(self._env.scores[0])
            info["ceiling"] = float(self._env.ceilings[0])
        return (
            self._split(seen),
            dict(zip(agents, rewards[0].tolist())),
            dict.fromkeys(agents, is_over),
            dict.fromkeys(agents, False),
            {agent: dict(info) for agent in agents},
        )

    def replay(self) -> Replay:
        """The replay of the finished episode."""
        return self._env.replay()

    def close(self) -> None:
        self._env.close()

    def _split(self, seen: Observation) -> Observations:
        return {
            agent: {name: array[0, place] for name, array in seen.items()}
            for place, agent in enumerate(self.possible_agents)
        }
