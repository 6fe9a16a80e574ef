"""Adapts a batched environment with one ocean to PettingZoo's parallel API."""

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
    """A PettingZoo parallel environment, in which an episode is one dive.

    Create one with `isnork.parallel_env`. The agents are named after their seats:
    `snorkeler_0`, `snorkeler_1` and so on. A copied or unpickled environment has the
    same options, but does not keep the current episode.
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
        """Returns the space of an agent's observations, with their action masks."""
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        """Returns the space of an agent's 243 numbered actions."""
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, Infos]:
        """Starts a new dive.

        Args:
            seed: Reseeds the random generator that picks the dives, as in Gymnasium.
            options: With `{"dive_seed": K}`, the dive is that of `isnork.dive(seed=K)`.

        Returns:
            The observations and the infos, by agent. Each info has the `dive_seed`.

        Raises:
            InputError: A seed is not a whole number from 0 to 2^64 - 1.
        """
        dive_seed = options.get("dive_seed") if options else None
        batched = self._env.reset(seed, dive_seed=dive_seed)
        self.agents = list(self.possible_agents)
        infos = {agent: {"dive_seed": self._env.dive_seed} for agent in self.agents}
        return self._split_by_agent(batched), infos

    def step(
        self, actions: dict[str, int]
    ) -> tuple[Observations, dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        """Plays one minute, given the number of each agent's action.

        Returns:
            The observations, rewards, terminations, truncations and infos, by agent.
            After the last minute, each info has the dive's `score` and `ceiling`. An
            episode is never truncated.

        Raises:
            InputError: An action is missing or wrong, or no episode is under way.
            RunError: The strategy that plays `strategy_seats` failed.
        """
        agents = self.possible_agents
        if self.agents and actions.keys() != set(agents):
            raise InputError(f"actions are due for {agents}, not for {list(actions)}")

        # An action can be missing only outside an episode, which `step` then reports.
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
        """Returns the replay of the episode that has just ended.

        Raises:
            InputError: The episode has not ended.
        """
        return self._env.replay()

    def close(self) -> None:
        """Frees the memory of the current dive. `reset` can still start a new one."""
        self._env.close()

    def _split_by_agent(self, batched: Observation) -> Observations:
        """Returns each agent's own part of the observations of the only ocean."""
        observations = {}
        for index, agent in enumerate(self.possible_agents):
            observations[agent] = {
                name: array[0, index] for name, array in batched.items()
            }
        return observations
