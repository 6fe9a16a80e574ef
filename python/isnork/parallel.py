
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
        dive_seed = options.get("dive_seed") if options else None
        batched = self._env.reset(seed, dive_seed=dive_seed)
        self.agents = list(self.possible_agents)
        infos = {agent: {"dive_seed": self._env.dive_seed} for agent in self.agents}
        return self._split_by_agent(batched), infos

    def step(
        self, actions: dict[str, int]
    ) -> tuple[Observations, dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        agents = self.possible_agents
        if self.agents and actions.keys() != set(agents):
            raise InputError(f"actions are due for {agents}, not for {list(actions)}")

        ordered_actions = [actions.get(agent, 0) for agent in agents]
        batched, rewards, is_over = self._env.step([ordered_actions])

        info = {}
        if is_over:
            self.agents = []
            info["score"] = float(self._env.scores[0])
            info["ceiling"] = float(self._env.ceilings[0])

        observations = self._split_by_agent(batched)
        rewards_by_agent = dict(zip(agents, rewards[0].tolist()))
        terminations = dict.fromkeys(agents, is_over)
        truncations = dict.fromkeys(agents, False)
        infos = {agent: dict(info) for agent in agents}
        return observations, rewards_by_agent, terminations, truncations, infos

    def replay(self) -> Replay:
        return self._env.replay()

    def close(self) -> None:
        self._env.close()

    def _split_by_agent(self, batched: Observation) -> Observations:
        observations = {}
        for index, agent in enumerate(self.possible_agents):
            observations[agent] = {
                name: array[0, index] for name, array in batched.items()
            }
        return observations
